package judge

import (
	"cmp"
	"slices"

	"reviewer/review/result"
)

// foldRepeats folds the claims that stage 2 called duplicates, as far as that loses nothing.
func (list claimList) foldRepeats(claims []*Claim, rulings map[string]verdict) {
	// Repeats of dismissals go first, so that no other claim is dismissed unchecked by way of one of them.
	for _, ofDismissals := range []bool{true, false} {
		// Last to first, so that of two that name each other the earlier stays.
		for _, claim := range slices.Backward(claims) {
			v := rulings[list.id(claim)]
			original := list.byID[v.DuplicateOf]
			isRepeat := v.Verdict == result.Duplicate && original != nil
			if isRepeat && (original.Dismissal != "") == ofDismissals && claim.Stands() {
				claim.foldAsRuled(original.Root(), v.Reason)
			}
		}
	}
}

// foldAsRuled leaves one of two repeats on the list: the original, unless c is more severe or better placed.
func (c *Claim) foldAsRuled(original *Claim, reason string) {
	switch {
	case original.Dismissal != "":
		if c.MayRepeat(original) {
			c.FoldInto(original, result.ByRule, reason)
		}
	case !original.Stands(), !c.relatesTo(original):
	case !c.outweighs(original):
		c.FoldInto(original, result.ByRule, reason)
	case !original.Mechanical && original.Verdict != result.Unverified:
		original.FoldInto(c, result.ByRule, reason)
	}
}

func (c *Claim) outweighs(other *Claim) bool {
	if c.TiedToCode() != other.TiedToCode() {
		return c.TiedToCode()
	}
	return BySeverity(c, other) < 0
}

// relatesTo reports whether anything but the word of stage 2 links two claims: stage 1, their places, their evidence,
// their titles, or the code that they name.
func (c *Claim) relatesTo(other *Claim) bool {
	names := namesIn(other.Title + "\n" + other.Rationale)
	named := func(name string) bool { return slices.Contains(names, name) }
	return c.sameCause == other || other.sameCause == c ||
		c.MayRepeat(other) || c.cites(other) || other.cites(c) ||
		result.WordsOf(c.Title).Overlap(result.WordsOf(other.Title)) >= likelyRepeat ||
		slices.ContainsFunc(namesIn(c.Title+"\n"+c.Rationale), named)
}

// cites reports whether the evidence for c lies by the lines of other.
func (c *Claim) cites(other *Claim) bool {
	return slices.ContainsFunc(c.Evidence, func(e result.Evidence) bool {
		return other.MayRepeat(&Claim{Finding: result.Finding{File: e.File, Line: e.Line, EndLine: e.Line}})
	})
}

// NoteOtherPlaces gives each finding the places of the claims that were folded into it, where those lie elsewhere.
func NoteOtherPlaces(claims []*Claim) {
	for _, claim := range claims {
		claim.OtherPlaces = nil // those of an earlier run may have moved
	}
	for _, claim := range claims {
		root := claim.Root()
		place := result.Place{File: claim.File, Line: claim.Line}
		if claim.TiedToCode() && !claim.Near(root, 0) && !slices.Contains(root.OtherPlaces, place) {
			root.OtherPlaces = append(root.OtherPlaces, place)
		}
	}
}

// namesIn returns the words of prose that look like code, each once.
func namesIn(prose string) []string {
	var names []string
	for _, match := range mentioned.FindAllStringSubmatch(prose, -1) {
		if name := cmp.Or(match[1:]...); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
