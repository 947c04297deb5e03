package judge

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"reviewer/internal/text"
	"reviewer/review/result"
	"reviewer/review/source"
	"reviewer/review/view"
)

// maxEvidence bounds the citations that are kept. All are checked.
const maxEvidence = 4

var (
	// scaffolding matches a line that only opens or closes a block.
	scaffolding = regexp.MustCompile(`(?i)^\W*(?:(?:else|end|endif|fi|done|esac|do|then|try|finally|begin)\b\W*)+$`)
	// comment matches a line that is a comment in most languages. #include and *p are code.
	comment = regexp.MustCompile(`^\s*(?://|/\*|<!--|(?:\*|#+|--|;+)(?:\s|$))`)
)

// A proof is what the program found of the lines that a verdict cites.
type proof struct {
	evidence []result.Evidence // the citations that are in the code, those with a whole line first
	places   []view.Place      // where those with a whole line stand
	flaw     string            // why they prove nothing, or ""
}

// checkProof checks a verdict's citations. They count only if one has a whole line of code and none is invented.
func (j *Judge) checkProof(claim *Claim, v verdict) proof {
	var p proof
	var fragments []result.Evidence
	invented := v.garbled
	for _, e := range v.Evidence {
		if strings.TrimSpace(e.Quote) == "" {
			continue
		}
		citation, ok := j.cite(claim, e)
		switch {
		case !ok:
			invented = true
		case slices.ContainsFunc(citation.Whole, func(row view.Row) bool { return j.canProve(claim, row) }):
			p.evidence = append(p.evidence, evidenceAt(citation.Place))
			p.places = append(p.places, citation.Place)
		default:
			fragments = append(fragments, evidenceAt(citation.Place))
		}
	}
	p.evidence = append(p.evidence, fragments...)
	p.evidence = p.evidence[:min(len(p.evidence), maxEvidence)]
	switch {
	case invented:
		p.flaw = "cited lines are not in the code"
	case len(p.places) == 0:
		p.flaw = "no whole line of the code as it stands was cited"
	}
	return p
}

// cite looks for a citation in the file that it names, before or after the change, and then in the claim's own. A name
// may also be that of a file beside the claim's.
func (j *Judge) cite(claim *Claim, e result.Evidence) (view.Citation, bool) {
	for _, name := range []string{e.File, path.Join(path.Dir(claim.File), e.File), claim.File} {
		whole, _ := j.Change.Resolve(name) // a file that is not there has no rows
		if citation, ok := whole.Cite(e.Quote, e.Line); ok {
			return citation, true
		}
		old, _ := j.Change.Before(name) // a skipped file's listing has no removed rows
		if citation, ok := old.Cite(e.Quote, e.Line); ok {
			citation.OldLine = citation.Line
			for i := range citation.Whole {
				citation.Whole[i].Mark = view.Removed
			}
			return citation, true
		}
	}
	return view.Citation{}, false
}

// canProve reports whether a whole row can decide a claim.
func (j *Judge) canProve(claim *Claim, row view.Row) bool {
	switch {
	case !view.HasWord(row.Text), scaffolding.MatchString(row.Text):
		return false
	case comment.MatchString(row.Text) && !claim.isAboutProse():
		return false // a comment only promises
	case row.Mark == view.Removed && claim.State == result.Open:
		// Only what stands now can close an earlier finding, unless nothing of its file does.
		whole, _ := j.Change.Listing(claim.File)
		return whole.LastLine() == 0
	}
	return true
}

func (c *Claim) isAboutProse() bool { return c.Category == "docs" || comment.MatchString(c.Quote) }

func evidenceAt(place view.Place) result.Evidence {
	const maxQuoteBytes = 400
	return result.Evidence{
		File: place.Path, Line: cmp.Or(place.OldLine, place.Line), OldSide: place.OldLine > 0,
		Quote: text.Clip(source.Plain(strings.TrimSpace(place.Text)), maxQuoteBytes),
	}
}

// Cited returns the citations that can be found in the code, before or after the change, at their true lines.
func Cited(change *view.Change, cited []result.Evidence) []result.Evidence {
	var found []result.Evidence
	for _, e := range cited[:min(len(cited), maxEvidence)] {
		place, ok := locate(change.Resolve, e)
		if !ok { // a skipped file's listing has no removed rows
			place, ok = locate(change.Before, e)
			place.OldLine = place.Line
		}
		if ok {
			found = append(found, evidenceAt(place))
		}
	}
	return found
}

func locate(open func(string) (view.Listing, error), e result.Evidence) (view.Place, bool) {
	whole, err := open(e.File)
	if err != nil {
		return view.Place{}, false
	}
	return whole.Locate(e.Quote, e.Line)
}
