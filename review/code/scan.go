package code

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"reviewer/internal/glob"
	"reviewer/review/lang/lex"
	"reviewer/review/repo"
)

// A streamed search reads in batches that grow, so that one which ends early has read little.
const (
	firstBatch   = 256
	largestBatch = 8192
	openAtOnce   = 32 // files of a batch that matched
)

// A scan is a pass over the files that may hold something.
type scan struct {
	partitions []*Partition
	glob       string
	required   literals
	term       string              // if it is set, only files that hold its words are wanted
	cost       func(Place) float64 // files are visited by cost, then by path
	visit      func(*File)         // never called concurrently, and must start no scan

	// These two are optional, and only spare work on streamed files.
	worthVisit func(*File) bool // is called concurrently
	enough     func() bool      // whether no further file needs reading
}

// A candidate is a file that a scan may visit.
type candidate struct {
	cost  float64
	file  *File      // if it is held
	in    *Partition // else it is this partition's entry
	index int
}

func (c candidate) path() string {
	if c.file != nil {
		return c.file.Path
	}
	return c.in.Entries[c.index].Path
}

// scan visits the wanted files. It takes them from memory where a partition can be held, and streams the others.
func (t *Tree) scan(ctx context.Context, q scan) error {
	for _, word := range lex.Words(q.term) {
		if len(word) > q.required.shortest() {
			q.required = literals{{text: word}}
		}
	}
	if q.term != "" && q.required == nil {
		return ctx.Err()
	}
	candidates, streamed, err := t.heldCandidates(ctx, q)
	if err != nil {
		return err
	}
	if len(streamed) > 0 {
		if err := t.streaming.Acquire(ctx, 1); err != nil {
			return err
		}
		defer t.streaming.Release(1)
	}
	for _, s := range streamed {
		candidates = t.appendStreamed(candidates, s, q)
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		if a.cost != b.cost {
			return cmp.Compare(a.cost, b.cost)
		}
		return strings.Compare(a.path(), b.path())
	})
	for size := firstBatch; len(candidates) > 0; size = min(4*size, largestBatch) {
		batch := candidates[:min(size, len(candidates))]
		candidates = candidates[len(batch):]
		if err := t.visitBatch(ctx, batch, q); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// heldCandidates returns the candidates that are in memory, and the partitions that have to be streamed.
func (t *Tree) heldCandidates(ctx context.Context, q scan) (held []candidate, streamed []*Partition, err error) {
	if t.isLarge() {
		return nil, q.partitions, nil
	}
	useTrigrams := q.term == "" && t.greps.Add(1) > worthIndexing
	for _, s := range q.partitions {
		if !slices.ContainsFunc(s.Entries, func(e repo.Entry) bool { return q.selects(e.Path) }) {
			continue
		}
		if err := t.load(ctx, s); errors.Is(err, errNotHeld) {
			streamed = append(streamed, s)
			continue
		} else if err != nil {
			return nil, nil, err
		}
		files := s.Files
		if q.term != "" {
			files = s.FilesWith(q.term)
		} else if useTrigrams {
			files = q.required.dropByTrigrams(slices.Clone(files))
		}
		for _, f := range files {
			if q.selects(f.Path) {
				held = append(held, candidate{cost: q.cost(f.Place), file: f})
			}
		}
	}
	return held, streamed, nil
}

func (q scan) selects(path string) bool { return q.glob == "" || glob.Match(q.glob, path) }

// appendStreamed adds the entries of s, but for those that an earlier scan has shown not to hold what is required.
func (t *Tree) appendStreamed(candidates []candidate, s *Partition, q scan) []candidate {
	if s.sketches == nil {
		all, _ := t.snapshot.Entries() // the partitions were made of them
		s.sketches = newSketches(len(s.Entries), len(all))
	}
	wanted := q.required.folded()
	for i, e := range s.Entries {
		if s.sketches.mayContainAny(i, wanted) && q.selects(e.Path) {
			place := Place{Path: e.Path, Folder: folderOf(e.Path), Partition: s.PartitionKey}
			candidates = append(candidates, candidate{cost: q.cost(place), in: s, index: i})
		}
	}
	return candidates
}

// visitBatch reads a batch twice: all of it to learn which files match, and then those, a few at a time and in order.
func (t *Tree) visitBatch(ctx context.Context, batch []candidate, q scan) error {
	matches := make([]bool, len(batch))
	err := t.peekStreamed(ctx, batch, q, func(i int, f *File) {
		batch[i].in.sketches.record(batch[i].index, f.RawText)
		matches[i] = q.required.foundIn(f.RawText) && (q.worthVisit == nil || q.worthVisit(f))
	})
	if err != nil {
		return err
	}
	var matching []candidate
	for i, c := range batch {
		if c.file != nil || matches[i] {
			matching = append(matching, c)
		}
	}
	for some := range slices.Chunk(matching, openAtOnce) {
		opened := make([]*File, len(some))
		err := t.peekStreamed(ctx, some, q, func(i int, f *File) { opened[i] = f })
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for i, c := range some {
			if f := cmp.Or(c.file, opened[i]); f != nil {
				q.visit(f)
			}
		}
	}
	return nil
}

// peekStreamed is peekEach for the candidates that are not held. It reads nothing once the scan has enough.
func (t *Tree) peekStreamed(ctx context.Context, candidates []candidate, q scan, each func(int, *File)) error {
	if q.enough != nil && q.enough() {
		return nil
	}
	var entries []repo.Entry
	var indexes []int
	for i, c := range candidates {
		if c.file == nil {
			entries = append(entries, c.in.Entries[c.index])
			indexes = append(indexes, i)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	return t.peekEach(ctx, entries, func(i int, f *File) { each(indexes[i], f) })
}
