// Package submit is the tool with which a finder reports its findings. It is the one place where they are validated:
// the quote decides the line, and each finding becomes a claim.
package submit

import (
	"encoding/json"
	"fmt"
	"slices"

	"reviewer/provider"
	"reviewer/review/agent"
	"reviewer/review/judge"
	"reviewer/review/result"
	"reviewer/review/view"
)

// Bounds of what a model may put in a finding.
const (
	maxTitleBytes = 300
	maxProseBytes = 4000
	// MaxSpanLines bounds the lines of one finding.
	MaxSpanLines = 30
)

// categories are fixed, because report formats take them for rule ids.
var categories = []string{
	"correctness", "error-handling", "concurrency", "api-contract", "security",
	"data", "performance", "tests", "docs", "design",
}

// Tool returns the definition of submit_findings.
func Tool() provider.Tool {
	return provider.Tool{
		Name:        "submit_findings",
		Description: "Report the defects that you found, or an empty list, and finish.",
		Parameters: agent.Object(1,
			agent.List("findings", agent.Object(7,
				agent.Text("file", "Its name, or its path if that is shared"),
				agent.Number("line"),
				agent.Text("quote", "The line at fault, copied exactly, without its number or mark"),
				agent.Text("title", "What goes wrong, in about ten words"),
				agent.Text("rationale", "The trigger, then the consequence, in at most 40 words"),
				agent.OneOf("severity", result.Severities...),
				agent.OneOf("category", categories...),
				agent.Text("suggestion", "The fix, in at most 12 words"),
				agent.Text("replacement", "Only if a line or two are the whole fix: the code to put in place of quote"),
				agent.Number("end_line"),
				agent.Text("unchecked", "A step that you could not check, for the verifier"),
			)),
			agent.Text("summary", "What these changes do, in one short sentence; not twice"),
		),
	}
}

// A Collector takes what one finder submits.
type Collector struct {
	Seen *view.Seen // what the finder has been shown, which tells what a short name means

	change *view.Change
	paths  []string // of the files that the finder was given
	items  []string // the ids of those that it works on

	claims    []*judge.Claim
	answered  int      // how many of the claims the finder has had an answer to
	arrived   []report // in order, repeats included
	lost      []lostFinding
	submitted bool
	summary   string
}

// NewCollector returns the collector for a finder that reads some files of a change. paths must not be empty.
func NewCollector(change *view.Change, paths []string, items ...string) *Collector {
	return &Collector{Seen: &view.Seen{}, change: change, paths: paths, items: items}
}

// Claims returns what the finder has reported so far.
func (c *Collector) Claims() []*judge.Claim { return c.claims }

// Summary returns what the finder says the changes do.
func (c *Collector) Summary() string { return c.summary }

// Submitted reports whether the finder has made a usable call of the tool.
func (c *Collector) Submitted() bool { return c.submitted }

// Accept records every finding of a call that can be read. It complains only about the first call.
func (c *Collector) Accept(arguments json.RawMessage) string {
	var submission struct {
		Findings []json.RawMessage `json:"findings"`
		Summary  json.RawMessage   `json:"summary"`
	}
	if err := json.Unmarshal(arguments, &submission); err != nil {
		return "The arguments do not fit the schema: " + err.Error()
	}
	_ = json.Unmarshal(submission.Summary, &c.summary)                  // a bad one must cost no finding
	if len(submission.Findings) == 0 && findingStart.Match(arguments) { // they stand under another key
		c.NoteUnread(provider.Unread{Kind: provider.BrokenCall, Text: string(arguments)})
	}
	var complaint string
	var unusable []json.RawMessage
	for _, entry := range submission.Findings {
		r := readReport(entry)
		if !r.hasWords() {
			unusable = append(unusable, entry)
		} else if claim := c.take(r); claim != nil && claim.Placement == result.Unplaced {
			complaint += fmt.Sprintf("The quote of %q is not in %s. ", claim.Title, view.Name(r.File)) +
				"Give the right file and an exact quote.\n"
		}
	}
	for _, entry := range unusable {
		c.noteUnusable(entry)
	}
	if c.LostAny() {
		complaint += "Some of what you reported could not be read. " +
			"Give each such finding its file, line, quote, title and rationale.\n"
	}
	again := c.submitted
	c.submitted = true
	c.answered = len(c.claims)
	if again || complaint == "" {
		return ""
	}
	return complaint + "Any others are recorded. Submit only these again."
}

// take makes a claim of a report, and returns it unless the report has come before. A claim whose quote was not found
// gives way to a later one of the same title; otherwise it goes to the judge as it is.
func (c *Collector) take(r report) *judge.Claim {
	known := slices.Contains(c.arrived, r)
	c.arrived = append(c.arrived, r)
	if known {
		return nil
	}
	claim := c.place(r)
	corrected := slices.IndexFunc(c.claims[:c.answered], func(earlier *judge.Claim) bool {
		return earlier.Placement == result.Unplaced && earlier.Title == claim.Title
	})
	if corrected >= 0 {
		c.claims = slices.Delete(c.claims, corrected, corrected+1)
		c.answered--
	}
	c.claims = append(c.claims, claim)
	return claim
}

// place makes a claim of a report, at its quote: in the file that it names, else in another of the shard.
func (c *Collector) place(r report) *judge.Claim {
	claim := &judge.Claim{Finding: r.finding(c.items), Unchecked: prose(r.Unchecked), Seen: c.Seen}
	named, err := c.change.Resolve(c.pathOf(r.File))
	listings := []view.Listing{named}
	for _, path := range c.paths {
		whole, _ := c.change.Listing(path) // a changed file's listing cannot fail
		listings = append(listings, whole)
	}
	for _, whole := range listings {
		if place, ok := whole.Locate(r.Quote, r.Line); ok {
			claim.PutAt(place)
			claim.Replacement = replacementAt(c.change, place, r.Quote, r.Replacement)
			if place.OldLine == 0 && r.Line > 0 {
				claim.EndLine = max(place.EndLine, min(place.Line+min(r.EndLine-r.Line, MaxSpanLines), whole.LastLine()))
			}
			return claim
		}
	}
	if err != nil {
		named = listings[1]
		claim.Rationale += " (The finder named " + view.Name(r.File) + ", which it cannot have read.)"
	}
	claim.PutAt(named.PlaceAt(r.Line))
	claim.Placement = result.Unplaced
	claim.Misquote = judge.Sanitize(r.Quote)
	return claim
}

// pathOf returns the only path that ends in name, among the files that the finder was given or else those that it has
// seen. If there is none, it returns name.
func (c *Collector) pathOf(name string) string {
	for _, paths := range [][]string{c.paths, c.Seen.Paths()} {
		if matches := view.EndingIn(paths, name); len(matches) == 1 {
			return matches[0]
		}
	}
	return name
}
