package review

import (
	"cmp"
	"iter"
	"slices"

	"reviewer/review/judge"
	"reviewer/review/result"
)

const plainRepeat = "it repeats another finding on the same lines"

// mergeEach merges each shard's claims as they arrive.
func mergeEach(found <-chan shardClaims) iter.Seq[shardClaims] {
	return func(yield func(shardClaims) bool) {
		for shard := range found {
			shard.claims = merge(shard.claims)
			if !yield(shard) {
				return
			}
		}
	}
}

// merge folds the claims that plainly repeat another, and returns all claims in order of place. A claim that only one
// finder has raised stays like any other.
func merge(claims []*judge.Claim) []*judge.Claim {
	slices.SortStableFunc(claims, func(a, b *judge.Claim) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line)
	})
	var kept []*judge.Claim // those that share a line with the current claim
	for _, claim := range judge.Standing(claims) {
		kept = slices.DeleteFunc(kept, func(c *judge.Claim) bool { return !c.Near(claim, 0) })
		at := slices.IndexFunc(kept, func(c *judge.Claim) bool { return result.PlainlyRepeats(claim.Finding, c.Finding) })
		if at < 0 {
			kept = append(kept, claim)
			continue
		}
		repeat := claim
		if outranks(claim, kept[at]) {
			repeat = kept[at]
			kept[at] = claim
		}
		repeat.FoldInto(kept[at], result.ByMerge, plainRepeat)
	}
	return claims
}

// outranks reports whether a should stand for b: it is tied to code, or the better established, or already ranked, or
// else the more severe.
func outranks(a, b *judge.Claim) bool {
	if a.TiedToCode() != b.TiedToCode() {
		return a.TiedToCode()
	}
	if judge.ByCertainty(a, b) == 0 && a.Ranked != b.Ranked {
		return a.Ranked
	}
	return cmp.Or(judge.ByCertainty(a, b), judge.BySeverity(a, b)) < 0
}
