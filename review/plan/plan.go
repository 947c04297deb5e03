// Package plan packs the files that wait for a model into shards: groups of related code that fit one prompt.
package plan

import (
	"cmp"
	"slices"
	"strings"

	"reviewer/review/account"
	"reviewer/review/view"
)

// A layout is how files of one kind are put before a model.
type layout struct {
	reach view.Reach // how much unchanged code is shown around a change
	limit Size       // of a shard
}

var layouts = map[account.Kind]layout{
	account.Product: {
		reach: view.Reach{File: 40, Function: 60, Margin: 8},
		limit: Size{Files: 12, Changed: 400, Bytes: 36 << 10},
	},
	account.Tests: {
		reach: view.Reach{Function: 20, Margin: 3},
		limit: Size{Files: 24, Changed: 800, Bytes: 48 << 10},
	},
	account.OnePass: {
		reach: view.Reach{Margin: 3},
		limit: Size{Files: 24, Changed: 800, Bytes: 48 << 10},
	},
}

// smallPush is the changed lines up to which an addition to a reviewed change gets one finder for all items. For so
// little code, a prompt is mostly what every finder would repeat.
const smallPush = 200

// Capacity is what the finders can take on.
type Capacity struct {
	Room        int // the bytes that a prompt has for code
	Items       int // how many checklist items run
	Concurrency int // how many requests can be open at once
}

// Shards packs the waiting files, riskiest shard first.
func Shards(a *account.Account, capacity Capacity) []*Shard {
	var shards []*Shard
	for _, kind := range []account.Kind{account.Product, account.Tests, account.OnePass} {
		pieces := wholePieces(a, kind)
		packed := pack(kind, pieces, changedLimit(kind, pieces, capacity), capacity.Room)
		shards = append(shards, byRisk(packed)...)
	}
	shards = packTrivial(shards, capacity.Room)
	changed := 0
	for _, s := range shards {
		changed += s.Size.Changed
	}
	followUp := slices.ContainsFunc(a.Files, (*account.File).HasUnitReadEarlier)
	for rank, s := range shards {
		s.risky = s.kind == account.Product && rank < riskiest
		s.FollowUp = followUp
		s.joint = followUp && changed <= smallPush
	}
	return shards
}

// wholePieces returns one piece for each waiting file of a kind.
func wholePieces(a *account.Account, kind account.Kind) []Piece {
	var pieces []Piece
	for _, f := range a.Waiting() {
		if f.Kind == kind {
			changes := a.View.Changes(f.Diff, layouts[kind].reach)
			pieces = append(pieces, newPiece(f, f.RowsToRead(changes.Rows)))
		}
	}
	return pieces
}

// changedLimit returns the most changed lines of a shard. A run lasts as long as its largest shard, so where a single
// item would leave most request slots idle, a change that needs several shards anyway gets smaller ones.
func changedLimit(kind account.Kind, pieces []Piece, capacity Capacity) int {
	usual := layouts[kind].limit.Changed
	total := 0
	for _, p := range pieces {
		total += p.Size.Changed
	}
	if capacity.Items > 1 || total <= usual {
		return usual
	}
	perSlot := 2 * total / max(1, capacity.Concurrency) // half the slots are for the judge
	return min(usual, max(usual/2, perSlot))
}

// limitOf returns the size of a shard that leaves a quarter of room to related code.
func limitOf(kind account.Kind, maxChanged, room int) Size {
	limit := layouts[kind].limit
	limit.Changed = maxChanged
	limit.Bytes = max(1, min(limit.Bytes, room*3/4))
	return limit
}

// pack puts pieces into shards, for prompts that have room bytes for code.
func pack(kind account.Kind, whole []Piece, maxChanged, room int) []*Shard {
	limit := limitOf(kind, maxChanged, room)
	var pieces []Piece
	for _, p := range whole {
		pieces = append(pieces, p.cutTo(limit)...)
	}
	var shards []*Shard
	for _, cluster := range clusters(kind, pieces, limit) {
		if home := lastWithRoom(shards, cluster.Size, limit); home != nil {
			home.add(cluster.Pieces...)
		} else {
			shards = append(shards, cluster)
		}
	}
	for _, s := range shards {
		s.maxChanged = maxChanged
		slices.SortStableFunc(s.Pieces, func(a, b Piece) int {
			return cmp.Or(strings.Compare(a.Path, b.Path), a.Rows[0].Index-b.Rows[0].Index)
		})
	}
	return shards
}

// lastWithRoom returns the latest shard that can take more, or nil. Shards are in order of path, so the latest is the
// nearest. Looking only a little way back keeps packing linear.
func lastWithRoom(shards []*Shard, more, limit Size) *Shard {
	const lookBack = 4
	for _, s := range slices.Backward(shards[max(0, len(shards)-lookBack):]) {
		if s.Size.plus(more).within(limit) {
			return s
		}
	}
	return nil
}
