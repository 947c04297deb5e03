package code

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"reviewer/review/repo"
)

// A Span is lines of a file in the head.
type Span struct {
	Path       string
	Start, End int // 1-based, inclusive
}

// An Excerpt is a Span worth showing beside a change.
type Excerpt struct {
	Span
	Why string // "defines Parse", "uses Load, in run", "still uses the removed oldName"
}

// A Query says what evidence is wanted for: a shard's changes, or a claim's lines and names.
type Query struct {
	Changed []Diff   // each with its Edits cut down to those in the shard
	Spans   []Span   // the lines of a claim
	Names   []string // identifiers that the claim mentions
	Shown   []Span   // already in the prompt, and never repeated
	Direct  bool     // only what a name links to the lines, and nothing that merely stands near or looks alike
	Bytes   int      // the allowance, counted over the excerpts' paths, reasons, and masked lines with their ends
}

// Evidence returns the code that bears most on q, best first and with no overlaps. The tree must be the head.
func (t *Tree) Evidence(ctx context.Context, q Query) ([]Excerpt, error) {
	if q.Bytes <= 0 {
		return nil, ctx.Err()
	}
	g := &gathering{
		ctx: ctx, tree: t, shown: coverage{},
		leads: map[Span]*lead{}, followed: map[*decl]bool{}, meanings: map[reference][]meaning{},
	}
	for _, span := range q.Shown {
		g.shown.add(span)
	}
	subjects := t.subjects(q)
	for _, s := range subjects {
		for _, touched := range s.impacts {
			g.followed[touched.decl] = true
		}
	}
	for _, s := range subjects {
		g.followReferences(s)
		g.followChanges(s)
		if !q.Direct {
			g.followSharedState(s)
			g.followNeighbours(s)
			g.followTerms(s)
		}
		g.followRemovals(s)
		g.followNames(s, q.Names)
		if g.err != nil {
			return nil, g.err
		}
	}
	if !q.Direct {
		g.followLeads()
	}
	return g.choose(q.Bytes), cmp.Or(g.err, ctx.Err())
}

// A gathering is one call of Evidence.
type gathering struct {
	ctx  context.Context
	tree *Tree
	err  error // the first failure to read

	shown    coverage
	leads    map[Span]*lead
	followed map[*decl]bool // those whose references are offered already
	meanings map[reference][]meaning
}

// shelves returns the wanted shelves, but for those too large to hold.
func (g *gathering) shelves(wanted func(shelfKey) bool) []*shelf {
	all, err := g.tree.shelves()
	g.fail(err)
	return slices.DeleteFunc(slices.Clone(all), func(s *shelf) bool {
		if g.err != nil || !wanted(s.shelfKey) {
			return true
		}
		err := g.tree.load(g.ctx, s)
		g.fail(err)
		return err != nil
	})
}

func (g *gathering) fail(err error) {
	if g.err == nil && !errors.Is(err, repo.ErrTooLarge) {
		g.err = err
	}
}

// kin returns the shelves whose names f can use. Tests use the product's names, but not the other way round.
func (g *gathering) kin(f *File) []*shelf {
	return g.shelves(func(k shelfKey) bool {
		return k.family == f.shelf.family && k.tier <= min(f.shelf.tier, testTier)
	})
}
