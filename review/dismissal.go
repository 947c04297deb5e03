package review

import (
	"slices"

	"reviewer/review/judge"
	"reviewer/review/result"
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
	var paths []string
	for _, claim := range claims {
		paths = append(paths, claim.File)
	}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	var all []declined
	for _, d := range r.Dismissals {
		claim := &judge.Claim{Finding: d.Finding, Dismissal: d.ID}
		place, ok := relocate(r.account.view, d.Finding, paths)
		if ok && secretCheck(r.account.view, place) == d.Finding.SecretCheck {
			moveTo(claim, r.account.view, place)
		} else if d.Finding.Quote != "" { // a finding in a withheld file has no code to go by
			continue
		}
		all = append(all, declined{d, claim})
	}
	return all
}

// foldPlainly folds the claims that need no judge to be known for a dismissed one, and notes for the others what they
// are known to differ from.
func (r *run) foldPlainly(claims []*judge.Claim, dismissed []declined) {
	for _, d := range dismissed {
		for _, claim := range judge.Standing(claims) {
			sameWords := claim.Title == d.claim.Title && claim.Rationale == d.claim.Rationale
			byWording := (r.Judge == nil || claim.Mechanical) && judge.SameWording(claim.Finding, d.claim.Finding)
			if !claim.Near(d.claim, 0) || !sameWords && !byWording && claim.DismissedAs != d.ID {
				continue
			}
			claim.FoldInto(d.claim, result.ByMerge, "it repeats a dismissed finding")
			for _, other := range judge.Standing(claims) {
				if claim.State == result.Open && other.State == result.Open && other.MayMatch(d.claim) && !slices.Contains(other.Unlike, d.ID) {
					other.Unlike = append(other.Unlike, d.ID) // the earlier run listed them side by side
				}
			}
		}
	}
}

// dismiss sets aside what was folded into a dismissal. One claim stands for each, and the others repeat that one.
func dismiss(claims []*judge.Claim, dismissed []declined) {
	for _, claim := range claims {
		claim.DismissedAs = ""
	}
	for _, d := range dismissed {
		var holder *judge.Claim
		for _, claim := range claims {
			if claim.SameAs == d.claim && (holder == nil || claim.State == result.Open && holder.State != result.Open) {
				holder = claim
			}
		}
		if holder == nil {
			continue
		}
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
