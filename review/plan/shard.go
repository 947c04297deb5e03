package plan

import (
	"slices"

	"reviewer/checklist"
	"reviewer/review/account"
)

// A Shard is related pieces of files that are read together, by one finder for each checklist item.
type Shard struct {
	Pieces   []Piece
	Size     Size
	FollowUp bool // it adds to a change that an earlier run has read

	kind       account.Kind
	maxChanged int  // the changed lines that it could have
	risky      bool // it is among the riskiest
	joint      bool // one finder works on all the items that can share one
}

// Kind returns the kind of the shard's files.
func (s *Shard) Kind() account.Kind { return s.kind }

func (s *Shard) add(pieces ...Piece) {
	for _, p := range pieces {
		s.Pieces = append(s.Pieces, p)
		s.Size = s.Size.plus(p.Size)
	}
}

// Items returns the checklist items that read the shard, one for each finder. There is at least one.
func (s *Shard) Items(all []checklist.Item) []checklist.Item {
	items := slices.DeleteFunc(slices.Clone(all), func(item checklist.Item) bool {
		return !slices.ContainsFunc(s.Pieces, func(p Piece) bool { return slices.Contains(p.File.Readers, item.ID) })
	})
	items = s.withoutIdle(items)
	if s.joint {
		return checklist.Join(items)
	}
	return checklist.JoinMarked(items)
}

// Paths returns the shard's files, each once.
func (s *Shard) Paths() []string {
	var paths []string
	for _, p := range s.Pieces {
		paths = append(paths, p.Path)
	}
	return slices.Compact(paths)
}

// Names is Paths with the old paths of renamed files.
func (s *Shard) Names() []string {
	var names []string
	for _, p := range s.Pieces {
		names = append(names, p.File.Names()...)
	}
	return names
}

// CanSplit reports whether the shard has more than a single row.
func (s *Shard) CanSplit() bool { return len(s.Pieces) > 1 || len(s.Pieces[0].Rows) > 1 }

// Split packs the shard's code anew, for prompts that have room bytes for code.
func (s *Shard) Split(room int) []*Shard { return pack(s.kind, s.Pieces, s.Size.Changed, room) }
