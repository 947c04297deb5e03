package judge

import (
	"fmt"
	"slices"

	"reviewer/internal/text"
	"reviewer/review/result"
	"reviewer/review/source"
	"reviewer/review/view"
)

// A Claim is a finding on its way to the report. Its verdict, and whether it is still on the list, change only through
// the methods in state.go.
type Claim struct {
	result.Finding
	Place view.Place // zero if its code cannot be shown

	Dismissal string     // the id of the dismissal that it stands for; such a claim is only there to be compared with
	Misquote  string     // what its finder quoted, if that is not in the code
	Unchecked string     // a step that its finder could not check; it is out of date once there is a verdict
	Seen      *view.Seen // the lines that its finder had been shown; nil if it comes from elsewhere
	Objection string     // why the author thinks it wrong

	sameCause *Claim // the claim that stage 1 called it a repeat of, or nil
	edit      edit
	removal   *removal // nil while it stands
}

// PutAt puts the claim at a place, and takes its quote from there.
func (c *Claim) PutAt(place view.Place) {
	const maxQuoteBytes = 4000
	if c.Quote != "" && c.Placement != result.Unplaced {
		c.WasPlaced = true // this matters if the caller goes on to mark the claim unplaced
	}
	c.Place = place
	c.File = place.Path
	c.Line = place.Line
	c.EndLine = place.EndLine
	c.OldLine = place.OldLine
	c.Quote = text.Clip(source.Plain(place.Text), maxQuoteBytes)
	c.Placement = ""
	if place.OldLine > 0 {
		c.Placement = result.OldSide
	}
}

// Standing returns the claims that are still on the list.
func Standing(claims []*Claim) []*Claim {
	return slices.DeleteFunc(slices.Clone(claims), func(c *Claim) bool { return !c.Stands() })
}

// BySeverity orders claims, worst first.
func BySeverity(a, b *Claim) int { return a.Severity.Rank() - b.Severity.Rank() }

// ByCertainty orders claims by their verdicts, the best established first.
func ByCertainty(a, b *Claim) int {
	order := []result.Verdict{
		result.Confirmed, result.Unsure, result.Unverified, result.Nitpick, result.FalsePositive, result.Duplicate,
	}
	return slices.Index(order, a.Verdict) - slices.Index(order, b.Verdict)
}

// Near is result.Near for claims.
func (c *Claim) Near(other *Claim, gap int) bool { return result.Near(c.Finding, other.Finding, gap) }

// MayRepeat is result.MayRepeat for claims.
func (c *Claim) MayRepeat(other *Claim) bool { return result.MayRepeat(c.Finding, other.Finding) }

func claimID(index int) string { return fmt.Sprintf("C%03d", index+1) }

// heading is a claim on one line. Its severity stays out, so that the judge sets it afresh.
func (c *Claim) heading(id string) string {
	return fmt.Sprintf("%s: %s (%s:%d)\n", id, text.OneLine(c.Title), view.Name(c.File), c.Line)
}

func (c *Claim) statement(id string) string { return c.heading(id) + view.Quoted(c.Rationale) }

// words returns all that has been said for and against the claim.
func (c *Claim) words() string {
	return c.Title + "\n" + c.Rationale + "\n" + c.Unchecked + "\n" + c.Objection
}
