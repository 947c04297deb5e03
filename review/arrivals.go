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
// is idle.
func (j *judging) verifyAsTheyArrive(ctx context.Context, arrivals iter.Seq[shardClaims], shards int) []*judge.Claim {
	byRank := make([][]*judge.Claim, shards)
	waiting := make([][]*judge.Claim, shards)
	firsts := make([][]firstClaim, shards)
	originalOf := map[*judge.Claim]*judge.Claim{}
	missing := shards
	for arrived := range arrivals {
		rank := arrived.rank
		byRank[rank] = append(byRank[rank], arrived.claims...)
		for _, claim := range judge.Standing(arrived.claims) {
			if original := repeatedBy(claim, firsts[rank]); original != nil {
				originalOf[claim] = original
				continue
			}
			waiting[rank] = append(waiting[rank], claim)
		}
		if !arrived.added {
			firsts[rank] = firstClaims(waiting[rank])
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

// A firstClaim is a claim that stage 1 may be changing, with a copy that is safe to read meanwhile.
type firstClaim struct {
	claim    *judge.Claim
	asRaised result.Finding
}

func firstClaims(claims []*judge.Claim) []firstClaim {
	var firsts []firstClaim
	for _, claim := range claims {
		if claim.TiedToCode() {
			firsts = append(firsts, firstClaim{claim, claim.Finding})
		}
	}
	return firsts
}

// repeatedBy returns the one of firsts that claim plainly repeats, or nil.
func repeatedBy(claim *judge.Claim, firsts []firstClaim) *judge.Claim {
	for _, first := range firsts {
		if result.PlainlyRepeats(claim.Finding, first.asRaised) {
			return first.claim
		}
	}
	return nil
}
