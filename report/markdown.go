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
	var d document
	d.opening(r)
	if len(r.Findings) > 0 {
		d.add("## Findings")
	}
	for _, f := range r.Findings {
		d.finding(f)
	}
	d.notReviewed(r)
	d.setAside(r.SetAside)
	d.usage(r)
	_, err := io.WriteString(w, defuse(strings.Join(d.blocks, "\n\n")+"\n"))
	return err
}

type document struct{ blocks []string }

func (d *document) add(block string) {
	if block != "" {
		d.blocks = append(d.blocks, block)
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
	scope := "Change: " + revision(r.HeadName, r.Head) + " against " + revision(r.BaseName, r.Base) + "."
	if r.Depth != "" {
		scope += " Depth: " + inline(r.Depth) + "."
	}
	d.add(scope)
	addList(d, "**What went wrong:**", r.Problems, inline)
	addList(d, "**Notes:**", r.Notes, inline)
}

func revision(name, commit string) string {
	const abbreviated = 10
	short := commit[:min(len(commit), abbreviated)]
	if name == "" || short == "" || strings.HasPrefix(commit, name) {
		return codeSpan(cmp.Or(short, name, "empty tree"))
	}
	return codeSpan(name) + " (" + codeSpan(short) + ")"
}

func (d *document) finding(f result.Finding) {
	d.add(fmt.Sprintf("### %s · %s · %s", inline(f.ID), inline(string(f.Severity)), inline(f.Title)))
	facts := []string{codeSpan(f.Location())}
	if f.EndLine > f.Line {
		facts[0] = codeSpan(f.Location() + "-" + strconv.Itoa(f.EndLine))
	}
	if f.Category != "" {
		facts = append(facts, inline(f.Category))
	}
	if len(f.RaisedBy) > 0 {
		facts = append(facts, "raised by "+inline(strings.Join(f.RaisedBy, ", ")))
	}
	d.add(strings.Join(facts, " · "))
	for _, c := range caveats(f) {
		d.add("> **" + strings.ToUpper(c.label[:1]) + c.label[1:] + ".** " + c.explanation)
	}
	d.add(prose(f.Rationale))
	d.add(excerpt(f))
	d.addLabelled("Judge:", f.Judgement)
	addList(d, "**Evidence:**", f.Evidence, func(e result.Evidence) string {
		place := codeSpan(e.File + ":" + strconv.Itoa(e.Line))
		if e.OldSide {
			place += " (before the change)"
		}
		return place + ": " + codeSpan(e.Quote)
	})
	d.addLabelled("Suggested fix:", f.Suggestion)
}

// excerpt shows the diff around a finding with its line numbers, or else the finding's quote.
func excerpt(f result.Finding) string {
	if len(f.Code) == 0 {
		if strings.TrimSpace(f.Quote) == "" {
			return ""
		}
		return codeBlock("", []string{strings.TrimRight(f.Quote, "\r\n")})
	}
	digits := 0
	for _, row := range f.Code {
		digits = max(digits, len(strconv.Itoa(row.Line)))
	}
	rows := make([]string, len(f.Code))
	for i, row := range f.Code {
		rows[i] = strings.TrimRight(fmt.Sprintf("%s %*d | %s", row.Mark, digits, row.Line, row.Text), " ")
	}
	return codeBlock("diff", rows)
}

func (d *document) notReviewed(r *result.Result) {
	addList(d, "## Not reviewed", omissions(r), func(o omission) string {
		lines := []string{inline(o.String())}
		for _, path := range o.paths {
			lines = append(lines, codeSpan(path))
		}
		return strings.Join(lines, "\n  - ")
	})
}

var removers = map[result.Remover]string{
	result.ByMerge:  "Merged",
	result.ByVerify: "Refuted by the judge",
	result.ByRule:   "Ruled out by the judge",
	result.ByLimit:  "Still a finding, hidden by a display limit",
}

func (d *document) setAside(asides []result.Aside) {
	addList(d, "## Set aside", asides, func(a result.Aside) string {
		why := cmp.Or(removers[a.By], string(a.By))
		if a.DuplicateOf != "" {
			why = "Repeats " + a.DuplicateOf
		}
		return fmt.Sprintf("%s · %s · %s · %s  \n  %s", inline(a.ID), inline(string(a.Severity)), codeSpan(a.Location()),
			inline(a.Title), inline(strings.TrimSuffix(why+": "+a.Reason, ": ")))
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
			Tokens(e.PromptTokens), cachedShare(e.Spend), Tokens(e.OutputTokens), cost(e.Spend)))
	}
	d.add(strings.Join(rows, "\n"))
}
