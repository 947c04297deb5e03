package review

import (
	"context"
	"iter"
	"slices"

	"reviewer/review/judge"
	"reviewer/review/result"
)

// fewShards is how many shards end at about the same time. Stage 1 waits for the first claims of all of so few, and can
// then verify a cause once though several shards have raised it.
const fewShards = 4

// verifyAsTheyArrive has stage 1 work while finders still do. It returns all claims, riskiest shard first, once stage 1
// is idle. A claim that plainly repeats an earlier one is folded into that, and not verified.
func (j *judging) verifyAsTheyArrive(ctx context.Context, arrivals iter.Seq[shardClaims], shards int) []*judge.Claim {
	byRank := make([][]*judge.Claim, shards)
	waiting := make([][]*judge.Claim, shards)
	earlier := earlierClaims{}
	originalOf := map[*judge.Claim]*judge.Claim{}
	missing := shards
	for arrived := range arrivals {
		rank := arrived.rank
		byRank[rank] = append(byRank[rank], arrived.claims...)
		for _, claim := range judge.Standing(arrived.claims) {
			if original := earlier.repeatedBy(claim); original != nil {
				originalOf[claim] = original
				continue
			}
			earlier.add(claim)
			waiting[rank] = append(waiting[rank], claim)
		}
		if !arrived.added {
			missing--
		}
		switch {
		case shards > fewShards:
			j.startVerifying(ctx, waiting[rank], rank)
			waiting[rank] = nil
		case missing == 0:
			j.startVerifying(ctx, slices.Concat(waiting...), 0)
			clear(waiting)
		}
	}
	j.verifying.Wait()

	claims := slices.Concat(byRank...)
	for _, claim := range claims {
		if original := originalOf[claim]; original != nil {
			claim.FoldInto(original, result.ByMerge, plainRepeat)
		}
	}
	return claims
}

// earlierClaims are the claims that have arrived so far, by file.
type earlierClaims map[string][]earlierClaim

// An earlierClaim is a claim that stage 1 may be changing, with a copy that is safe to read meanwhile.
type earlierClaim struct {
	claim    *judge.Claim
	asRaised result.Finding
}

func (earlier earlierClaims) add(claim *judge.Claim) {
	if claim.TiedToCode() {
		earlier[claim.File] = append(earlier[claim.File], earlierClaim{claim, claim.Finding})
	}
}

// repeatedBy returns the earlier claim that claim plainly repeats, or nil.
func (earlier earlierClaims) repeatedBy(claim *judge.Claim) *judge.Claim {
	for _, e := range earlier[claim.File] {
		if result.PlainlyRepeats(claim.Finding, e.asRaised) {
			return e.claim
		}
	}
	return nil
}
