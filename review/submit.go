package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"reviewer/internal/redact"
	"reviewer/internal/text"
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
	maxSpanLines  = 30
)

// categories are fixed, because report formats take them for rule ids.
var categories = []string{"correctness", "error-handling", "concurrency", "api-contract", "security", "data", "performance", "tests", "docs", "design"}

// severityWords are what models say in place of our severities.
var severityWords = map[string]result.Severity{
	"critical": result.Blocker, "high": result.Major, "error": result.Major, "medium": result.Minor, "low": result.Minor, "info": result.Nit,
}

func submitTool() provider.Tool {
	return provider.Tool{
		Name:        "submit_findings",
		Description: "Report the defects that you found, or an empty list, and finish.",
		Parameters: agent.Object(1,
			agent.List("findings", agent.Object(7,
				agent.Text("file", ""),
				agent.Number("line"),
				agent.Text("quote", "The line or few lines at fault, copied exactly, without numbers or marks"),
				agent.Text("title", "One short line: what goes wrong"),
				agent.Text("rationale", "The trigger, then the consequence, in two or three sentences"),
				agent.OneOf("severity", result.Severities...),
				agent.OneOf("category", categories...),
				agent.Text("suggestion", "The fix, in a sentence"),
				agent.Text("replacement", "Only if that alone is the whole fix: the exact code to put in place of quote"),
				agent.Number("end_line"),
			)),
			agent.Text("summary", "A few words"),
		),
	}
}

// A report is a finding as a model submits it.
type report struct {
	File        string `json:"file"`
	Line        int    `json:"line"`
	EndLine     int    `json:"end_line"`
	Quote       string `json:"quote"`
	Severity    string `json:"severity"`
	Category    string `json:"category"`
	Title       string `json:"title"`
	Rationale   string `json:"rationale"`
	Suggestion  string `json:"suggestion"`
	Replacement string `json:"replacement"`
}

// An inbox takes what one finder submits, and is the one place where that is validated.
type inbox struct {
	change *view.Change
	shard  *shard
	item   string

	claims    []*judge.Claim
	returned  []*judge.Claim // sent back because their quotes were found nowhere
	submitted bool
}

func (in *inbox) accept(arguments json.RawMessage) string {
	var submission struct {
		Findings *[]report `json:"findings"`
	}
	if err := json.Unmarshal(arguments, &submission); err != nil {
		return "The arguments do not fit the schema: " + err.Error()
	}
	if submission.Findings == nil {
		return "findings is required. Send an empty list if you found nothing."
	}
	if slices.ContainsFunc(*submission.Findings, func(r report) bool { return strings.TrimSpace(r.Title+r.Rationale) == "" }) {
		return "Every finding needs a title and a rationale. Submit them all again."
	}
	earlier, complaint := in.returned, ""
	in.returned = nil
	for _, r := range *submission.Findings {
		claim := in.anchor(r)
		earlier = slices.DeleteFunc(earlier, func(c *judge.Claim) bool { return c.Title == claim.Title })
		if claim.Placement == result.Unplaced && !in.submitted {
			in.returned = append(in.returned, claim)
			complaint += fmt.Sprintf("The quote of %q is not in %s.\n", claim.Title, view.Name(r.File))
		} else {
			in.claims = append(in.claims, claim)
		}
	}
	for _, withdrawn := range earlier {
		withdrawn.SetAside(result.ByMerge, result.Unverified, "its quote is not in the code, and the finder did not stand by it")
	}
	in.claims, in.submitted = append(in.claims, earlier...), true
	if complaint == "" {
		return ""
	}
	return complaint + "Any others are recorded. Submit only these again, with the right file and an exact quote, or leave them out."
}

// anchor places a report by its quote: in the file that it names, else in another of the shard.
func (in *inbox) anchor(r report) *judge.Claim {
	claim := &judge.Claim{Finding: r.finding(in.item)}
	named, err := in.change.Resolve(r.File)
	listings := []view.Listing{named}
	for _, p := range in.shard.pieces {
		whole, _ := in.change.Listing(p.Path) // a changed file's listing cannot fail
		listings = append(listings, whole)
	}
	for _, whole := range listings {
		if place, ok := whole.Locate(r.Quote, r.Line); ok {
			claim.Settle(place)
			claim.Replacement = replacementAt(in.change, place, r.Quote, r.Replacement)
			if place.OldLine == 0 && r.Line > 0 {
				claim.EndLine = max(place.EndLine, min(place.Line+min(r.EndLine-r.Line, maxSpanLines), whole.LastLine()))
			}
			return claim
		}
	}
	if err != nil {
		named = listings[1]
		claim.Rationale += " (The finder named " + view.Name(r.File) + ", which it cannot have read.)"
	}
	claim.Settle(named.PlaceAt(r.Line))
	claim.Placement = result.Unplaced
	return claim
}

func (r report) finding(item string) result.Finding {
	prose := func(s string) string { return text.Clip(redact.Mask(strings.TrimSpace(s)), maxProseBytes) }
	word := strings.ToLower(strings.TrimSpace(r.Severity))
	severity := cmp.Or(severityWords[word], result.Severity(word))
	if severity.Rank() < 0 {
		severity = result.Major
	}
	category := categories[max(0, slices.Index(categories, strings.ToLower(strings.TrimSpace(r.Category))))]
	return result.Finding{
		Severity: severity, Category: category, Verdict: result.Unverified, RaisedBy: []string{item},
		Title:     text.Clip(text.OneLine(cmp.Or(prose(r.Title), prose(r.Rationale))), maxTitleBytes),
		Rationale: prose(r.Rationale), Suggestion: prose(r.Suggestion),
	}
}
