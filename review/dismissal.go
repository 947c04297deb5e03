package review

import (
	"maps"
	"slices"

	"reviewer/internal/redact"
	"reviewer/review/judge"
	"reviewer/review/result"
	"reviewer/review/view"
)

// DismissalsMergeRule is the git attribute that comes with a file of dismissals.
const DismissalsMergeRule = "dismissed.toml merge=union"

// A Dismissal is a claim that the team has read and declined.
type Dismissal struct {
	ID      string
	Finding result.Finding // where it stood, its code and its words
	Reason  string
	// OnBranch says that the change under review added it, and Accepted that it may pass the gate all the same.
	OnBranch, Accepted bool
}

// A declined claim is a dismissal whose code is still there.
type declined struct {
	Dismissal
	claim *judge.Claim
}

// declinedNear returns the dismissals that hold in the files of claims. The others have lapsed or do not matter.
func (r *run) declinedNear(claims []*judge.Claim) []declined {
	inFile := byFile(claims)
	search := r.account.view.SearchIn(slices.Sorted(maps.Keys(inFile)))
	var all []declined
	for _, d := range r.Dismissals {
		claim := &judge.Claim{Finding: d.Finding, Dismissal: d.ID}
		if (inFile[claim.File] != nil || search(claim.Quote) != nil) && r.placeDismissed(claim, inFile[claim.File], search) {
			all = append(all, declined{d, claim})
		}
	}
	return all
}

// placeDismissed moves a dismissed claim to where its code stands now, and reports whether that is still the same.
func (r *run) placeDismissed(claim *judge.Claim, ofItsFile []*judge.Claim, search view.Search) bool {
	if redact.Withheld(claim.File) { // it has no code to go by
		at := slices.IndexFunc(ofItsFile, func(c *judge.Claim) bool { return c.SecretCheck == claim.SecretCheck })
		if at >= 0 {
			claim.Line, claim.EndLine = ofItsFile[at].Line, ofItsFile[at].EndLine
		}
		return at >= 0
	}
	place, ok := relocate(r.account.view, claim.Finding, search)
	if !ok || secretCheck(r.account.view, place) != claim.SecretCheck {
		return claim.Quote == ""
	}
	moveTo(claim, r.account.view, place)
	return true
}

func byFile(claims []*judge.Claim) map[string][]*judge.Claim {
	inFile := map[string][]*judge.Claim{}
	for _, claim := range claims {
		inFile[claim.File] = append(inFile[claim.File], claim)
	}
	return inFile
}

// foldPlainly folds the claims that need no judge to be known for a dismissed one, and notes for the others what they
// are known to differ from.
func (r *run) foldPlainly(claims []*judge.Claim, dismissed []declined) {
	inFile := byFile(claims)
	for _, d := range dismissed {
		for _, claim := range judge.Standing(inFile[d.claim.File]) {
			if !claim.Near(d.claim, 0) {
				continue
			}
			sameWords := claim.Title == d.claim.Title && claim.Rationale == d.claim.Rationale
			byWording := (r.Judge == nil || claim.Mechanical) && judge.SameWording(claim.Finding, d.claim.Finding)
			if !sameWords && !byWording && claim.DismissedAs != d.ID {
				continue
			}
			claim.FoldInto(d.claim, result.ByMerge, "it repeats a dismissed finding")
			for _, other := range judge.Standing(inFile[claim.File]) {
				if claim.State == result.Open && other.State == result.Open && other.MayMatch(d.claim) && !slices.Contains(other.Unlike, d.ID) {
					other.Unlike = append(other.Unlike, d.ID) // the earlier run listed them side by side
				}
			}
		}
	}
}

// dismiss sets aside what was folded into a dismissal. One claim stands for each, and the others repeat that one.
func dismiss(claims []*judge.Claim, dismissed []declined) {
	folded := map[*judge.Claim][]*judge.Claim{}
	for _, claim := range claims {
		claim.DismissedAs, folded[claim.SameAs] = "", append(folded[claim.SameAs], claim)
	}
	for _, d := range dismissed {
		repeats := folded[d.claim]
		if repeats == nil {
			continue
		}
		holder := repeats[max(0, slices.IndexFunc(repeats, func(c *judge.Claim) bool { return c.State == result.Open }))]
		holder.Severity = slices.MinFunc(repeats, judge.BySeverity).Severity // the gate may see it alone
		d.claim.SameAs, holder.SameAs, holder.DismissedAs = holder, nil, d.ID
		by, reason := result.ByDismissal, d.Reason
		switch {
		case d.OnBranch && d.Accepted:
			reason += " (on this branch)"
		case d.OnBranch:
			by = result.ByBranchDismissal
		}
		holder.SetAside(by, holder.Truth, reason)
	}
}
