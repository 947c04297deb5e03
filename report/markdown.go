package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"reviewer/review/result"
)

// Markdown writes report.md: the verdict, the findings, what was not reviewed, what was set aside, and usage.
func Markdown(w io.Writer, r *result.Result) error {
	_, err := io.WriteString(w, strings.Join(markdownOf(r).blocks, "\n\n")+"\n")
	return err
}

func markdownOf(r *result.Result) document {
	var d document
	d.opening(r)
	for _, list := range stepLists(r) {
		d.steps(list)
	}
	if len(r.Findings) > 0 {
		d.add("## Findings")
	}
	for _, f := range r.Findings {
		d.finding(f)
	}
	closed, rest := groupAsides(r)
	for _, s := range closed {
		d.asideGroup(s)
	}
	d.notReviewed(r)
	d.asideGroup(rest)
	d.usage(r)
	return d
}

// A document is blocks of Markdown. It can be cut after any of them.
type document struct{ blocks []string }

func (d *document) add(block string) {
	if block != "" {
		d.blocks = append(d.blocks, defuse(block))
	}
}

// addList adds a bulleted list, under a heading if it has items.
func addList[T any](d *document, heading string, items []T, render func(T) string) {
	if len(items) == 0 {
		return
	}
	lines := make([]string, len(items))
	for i, item := range items {
		lines[i] = "- " + render(item)
	}
	d.add(heading)
	d.add(strings.Join(lines, "\n"))
}

// addLabelled adds a model's text after a label, on the same line unless the text opens with a code block.
func (d *document) addLabelled(label, text string) {
	switch body := prose(text); {
	case strings.HasPrefix(body, "```"):
		d.add("**" + label + "**\n\n" + body)
	case body != "":
		d.add("**" + label + "** " + body)
	}
}

func (d *document) opening(r *result.Result) {
	v := verdictOf(r)
	d.add("# " + v.headline)
	d.add(v.detail)
	d.add(prose(r.Summary))
	scope := "Change: "
	if r.Kind == result.Analysis {
		scope = "Analysis: "
	}
	scope += Subject(r.Kind, revision(r.HeadName, r.Head, codeSpan), revision(r.BaseName, r.Base, codeSpan)) + "."
	if r.Depth != "" {
		scope += " Depth: " + inline(r.Depth) + "."
	}
	d.add(scope)
	addList(d, "**What went wrong:**", r.Problems, inline)
	addList(d, "**Notes:**", r.Notes, inline)
}

// revision names one side of the change, with each part passed through quote.
func revision(name, commit string, quote func(string) string) string {
	const abbreviated = 10
	short := commit[:min(len(commit), abbreviated)]
	if name == "" || short == "" || strings.HasPrefix(commit, name) {
		return quote(cmp.Or(short, name, "empty tree"))
	}
	return quote(name) + " (" + quote(short) + ")"
}

func (d *document) steps(list stepList) {
	addList(d, "## "+inline(list.Heading), list.Steps, func(s step) string { return inline(s.String()) })
	for _, s := range list.Steps {
		if s.Output != "" {
			d.add("The output of " + codeSpan(s.Name) + " ends:")
			d.add(codeBlock("", []string{strings.TrimRight(s.Output, "\r\n")}))
		}
	}
}

func (d *document) finding(f result.Finding) {
	d.add(fmt.Sprintf("### %s · %s · %s", inline(f.ID), inline(string(f.Severity)), inline(f.Title)))
	facts := []string{codeSpan(lineRange(f))}
	if state := stateLabels[f.State]; state != "" {
		facts = append(facts, "**"+state+"**")
	}
	if f.Category != "" {
		facts = append(facts, inline(f.Category))
	}
	if len(f.RaisedBy) > 0 {
		facts = append(facts, "raised by "+inline(strings.Join(f.RaisedBy, ", ")))
	}
	d.add(strings.Join(facts, " · "))
	d.caveats(f)
	d.add(prose(f.Rationale))
	d.code(excerpt(f))
	d.addLabelled("Judge:", f.Judgement)
	d.evidence(f)
	d.addLabelled("Suggested fix:", f.Suggestion)
	if diff := replacementDiff(f); len(diff) > 0 {
		d.add("**Replacement:**")
		d.code(diff)
	}
}

func (d *document) caveats(f result.Finding) {
	for _, c := range caveats(f) {
		d.add("> **" + strings.ToUpper(c.Label[:1]) + c.Label[1:] + ".** " + c.Explanation)
	}
}

func (d *document) evidence(f result.Finding) {
	addList(d, "**Also at:**", f.OtherPlaces, func(p result.Place) string { return codeSpan(p.Location()) })
	addList(d, "**Evidence:**", f.Evidence, func(e result.Evidence) string {
		place := codeSpan(e.File + ":" + strconv.Itoa(e.Line))
		if e.OldSide {
			place += " (before the change)"
		}
		return place + ": " + codeSpan(e.Quote)
	})
}

// code adds rows as a diff with its line numbers, or plainly if they have none.
func (d *document) code(rows []row) {
	if len(rows) == 0 {
		return
	}
	language := ""
	lines := gutters(rows)
	for i, number := range lines {
		lines[i] = rows[i].Text
		if number != "" {
			language = "diff"
			lines[i] = strings.TrimRight(rows[i].Mark+" "+number+" | "+rows[i].Text, " ")
		}
	}
	d.add(codeBlock(language, lines))
}

func (d *document) notReviewed(r *result.Result) {
	const maxPaths = 100 // for each reason; more would bury the rest of the report
	addList(d, "## Not reviewed", omissions(r), func(o omission) string {
		lines := []string{inline(o.String())}
		for _, path := range o.paths[:min(len(o.paths), maxPaths)] {
			lines = append(lines, codeSpan(path))
		}
		if more := len(o.paths) - maxPaths; more > 0 {
			lines = append(lines, fmt.Sprintf("and %d more, listed in findings.json", more))
		}
		return strings.Join(lines, "\n  - ")
	})
}

func (d *document) asideGroup(s asideGroup) {
	addList(d, "## "+s.Heading, s.Asides, func(a result.Aside) string {
		return fmt.Sprintf("%s · %s · %s · %s  \n  %s", inline(a.ID), inline(string(a.Severity)), codeSpan(a.Location()),
			inline(a.Title), inline(whyAside(a)))
	})
}

func (d *document) usage(r *result.Result) {
	d.add("## Usage")
	d.add(usageLine(r))
	if len(r.Usage.Ledger) == 0 {
		return
	}
	// Renderers disagree on escaped bars in cells.
	cell := func(text string) string { return inline(strings.ReplaceAll(text, "|", "¦")) }
	rows := []string{
		"| Stage | Item | Model | Requests | Retries | Prompt | Cached | Output | Cost |",
		"|---|---|---|--:|--:|--:|--:|--:|--:|",
	}
	for _, e := range r.Usage.Ledger {
		rows = append(rows, fmt.Sprintf("| %s | %s | %s | %d | %d | %s | %s | %s | %s |",
			cell(string(e.Stage)), cell(e.Item), cell(e.Model), e.Requests, e.Retries,
			tokensOf(e.Spend, e.PromptTokens), cachedShare(e.Spend), tokensOf(e.Spend, e.OutputTokens), cost(e.Spend)))
	}
	d.add(strings.Join(rows, "\n"))
}
