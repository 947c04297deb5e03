package plan

import (
	"slices"
	"strings"

	"reviewer/checklist"
	"reviewer/review/view"
)

// trivialBytes is the size up to which a shard costs less than the instructions that would come with it.
const trivialBytes = 4 << 10

// packTrivial moves each trivial shard into an earlier one that the same items read, if one has room.
func packTrivial(shards []*Shard, room int) []*Shard {
	var packed []*Shard
	for _, s := range shards {
		home := -1
		if s.Size.Bytes <= trivialBytes {
			home = slices.IndexFunc(packed, func(host *Shard) bool { return host.canTake(s, room) })
		}
		if home < 0 {
			packed = append(packed, s)
		} else {
			packed[home].add(s.Pieces...)
		}
	}
	return packed
}

func (s *Shard) canTake(guest *Shard, room int) bool {
	limit := limitOf(s.kind, s.maxChanged, room)
	limit.Files *= 2
	return s.Size.plus(guest.Size).within(limit) && slices.Equal(s.readers(), guest.readers())
}

// readers returns the ids of the items that are for any of the shard's files, sorted.
func (s *Shard) readers() []string {
	var ids []string
	for _, p := range s.Pieces {
		ids = append(ids, p.File.Readers...)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// withoutIdle leaves out the items that have nothing to do. The built-in ones look for faults in what code does, so
// where a shard changes no code, the first of them is enough. A team's own item may be about anything, and stays.
func (s *Shard) withoutIdle(items []checklist.Item) []checklist.Item {
	if slices.ContainsFunc(s.Pieces, Piece.changesCode) {
		return items
	}
	var busy []checklist.Item
	hasReader := false
	for _, item := range items {
		plain := item.Source == "" && item.MemberOf == "" && item.Role == (checklist.Role{}) && !item.Scoped()
		if !plain || !hasReader {
			busy = append(busy, item)
		}
		hasReader = hasReader || plain
	}
	return busy
}

// changesCode reports whether any changed row may be more than a comment or an empty line.
func (p Piece) changesCode() bool {
	d := p.File.Diff
	if d.Before == nil || d.After == nil {
		return true
	}
	for _, row := range p.Rows {
		side := d.After
		if row.Mark == view.Removed {
			side = d.Before
		}
		// Code has no comments, and no contents of strings: so the changed rows must be empty in it too.
		if row.Changed() && (row.Line > side.LineCount() || strings.TrimSpace(side.CodeOf(row.Line, row.Line)) != "") {
			return true
		}
	}
	// The marks of a block comment can switch off the unchanged lines between them.
	return !p.File.HasSameCode()
}
