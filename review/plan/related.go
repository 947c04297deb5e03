package plan

import (
	"reviewer/checklist"
	"reviewer/review/account"
)

// fullRelatedBytes is the allowance of related code for a full shard of each kind.
var fullRelatedBytes = map[account.Kind]int{
	account.Product: 4500,
	account.Tests:   1200,
}

// riskiest is how many shards get more related code. In a larger change, that would mostly be other shards' code.
const riskiest = 4

// RelatedBytes is how much related code, such as definitions and callers, the shard's prompt may have. room is the
// prompt's bytes for all code.
func (s *Shard) RelatedBytes(items []checklist.Item, room int) int {
	full := fullRelatedBytes[s.kind]
	// Even a one-line change gets half of what a full shard does, since it can reach as far as a long one.
	allowance := full * (s.maxChanged + min(s.Size.Changed, s.maxChanged)) / 2 / layouts[s.kind].limit.Changed
	// Where several finders read the shard, this code saves look-ups for each of them.
	if s.risky && len(s.Items(items)) > 1 {
		allowance += full
	}
	return min(allowance, room-s.Size.Bytes)
}
