package judge

import (
	"context"
	"regexp"
	"slices"

	"reviewer/review/code"
	"reviewer/review/evidence"
	"reviewer/review/view"
)

// mentioned matches the words of a claim that look like code: quoted, called, qualified or in mixed case.
var mentioned = regexp.MustCompile("[`.]([A-Za-z_]\\w{2,})|([A-Za-z_]\\w{2,})\\(|\\b(\\w+[a-z][A-Z_]\\w+)")

// excerptFor renders the code that stage 1 sees: the lines around the claims, the places that they name, and, as far as
// those leave any of allowance bytes, what that code and their words refer to.
func (j *Judge) excerptFor(
	ctx context.Context, claims []*Claim, reach view.Reach, allowance int, seen *view.Seen,
) (string, error) {
	query := evidence.Query{Bytes: allowance, Direct: true}
	words := ""
	for _, claim := range claims {
		words += claim.words() + "\n"
	}
	query.Names = namesIn(words)
	rendered := ""
	for _, run := range runsOf(claims) {
		place := run[0].Place
		for _, claim := range run {
			place.Row = min(place.Row, claim.Place.Row)
			place.EndRow = max(place.EndRow, claim.Place.EndRow)
		}
		around := j.Change.Around(place, reach)
		seen.Add(around)
		for _, claim := range run {
			if around.LastLine() > 0 { // or else the file is gone
				query.Spans = append(query.Spans, code.Span{Path: claim.File, Start: claim.Line, End: claim.EndLine})
			}
		}
		if allowance > 0 {
			around = j.Change.WithRemoved(around, query.Names)
		}
		rendered += j.Change.Heading(around.Path) + around.String()
	}
	if allowance > 0 {
		named := j.namedPlaces(claims, seen)
		rendered += named
		query.Bytes -= len(named) // what a finder points at tells more than what we can guess
	}
	related, err := j.Change.Related(ctx, query, seen)
	return "<code>\n" + rendered + "</code>\n" + related, err
}

// runsOf splits claims into those that are close enough to be shown in one stretch of code.
func runsOf(claims []*Claim) [][]*Claim {
	const gap = 30
	var runs [][]*Claim
	for _, claim := range claims {
		at := slices.IndexFunc(runs, func(run []*Claim) bool { return run[0].Near(claim, gap) })
		if at < 0 {
			at = len(runs)
			runs = append(runs, nil)
		}
		runs[at] = append(runs[at], claim)
	}
	return runs
}
