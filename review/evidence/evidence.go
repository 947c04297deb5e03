// Package evidence works out what a name refers to, and uses that in two ways.
//
// Find chooses the excerpts that a prompt gets beside a change or a claim. The changed or claimed lines of a file are a
// focus. Each follow method offers candidates for it with a score, and choose takes those that give most for their
// size: first a candidate's gist, the few lines that tell most, and the rest of it only if that is worth its bytes too.
//
// A Tracer digests the code that some lines depend on, so that a later run can tell whether an earlier reading holds.
package evidence

import (
	"cmp"
	"context"

	"reviewer/review/code"
)

// An Excerpt is a Span worth showing beside a change.
type Excerpt struct {
	code.Span
	Why string // "defines Parse", "uses Load, in run", "still uses the removed oldName"
}

// A Query says what evidence is wanted for: a shard's changes, or a claim's lines and names.
type Query struct {
	Changed []code.Diff // each with its Edits cut down to those in the shard
	Spans   []code.Span // the lines of a claim
	Names   []string    // identifiers that the claim mentions
	Shown   []code.Span // already in the prompt, and never repeated
	Direct  bool        // only what a name links to the lines, and nothing that merely stands near or looks alike
	Bytes   int         // the allowance, counted over each candidate's path and reason, and masked lines with their ends
}

// Find returns the code that bears most on q, best first and with no overlaps.
func Find(ctx context.Context, head *code.Tree, q Query) ([]Excerpt, error) {
	if q.Bytes <= 0 {
		return nil, ctx.Err()
	}
	c := newCollector(ctx, head)
	for _, span := range q.Shown {
		c.shown.add(span)
	}
	focuses := focusesOf(head, q)
	for _, s := range focuses {
		if s.file != nil {
			c.isFocused[s.file] = true
		}
		for _, touched := range s.touched {
			c.followed[touched.Declaration] = true
			if touched.signature && !touched.isNew {
				c.newSignature[touched.Declaration] = true
			}
		}
	}
	for _, s := range focuses {
		c.followReferences(s)
		c.followChanges(s)
		if !q.Direct {
			c.followSharedState(s)
			c.followNeighbours(s)
			c.followKeys(s)
			c.followAlteredCalls(s)
			c.followRoutes(s)
		}
		c.followRemovals(s)
		c.followNames(s, q.Names)
		if c.err != nil {
			return nil, c.err
		}
	}
	if !q.Direct {
		c.followCandidates()
	}
	return c.choose(q.Bytes), cmp.Or(c.err, ctx.Err())
}

// A collector is one call of Find.
type collector struct {
	ctx  context.Context
	tree *code.Tree
	err  error // the first failure to read

	shown        spanSet
	candidates   map[code.Span]*candidate
	followed     map[*code.Declaration]bool // those whose references are offered already
	newSignature map[*code.Declaration]bool // those whose heading or value the change edits

	imports   *Tracer // reads import statements, and finds the modules that they name
	resolved  map[reference][]resolution
	parents   map[*code.Declaration][]*code.Declaration
	isFocused map[*code.File]bool // holds the head's side of each focus
	shared    *shared
	visible   map[*code.File][]*code.Partition
	users     map[*code.Declaration][]use
	depth     int // of resolve within itself
}

func newCollector(ctx context.Context, head *code.Tree) *collector {
	return &collector{
		ctx: ctx, tree: head, shown: spanSet{},
		candidates:   map[code.Span]*candidate{},
		followed:     map[*code.Declaration]bool{},
		newSignature: map[*code.Declaration]bool{},
		isFocused:    map[*code.File]bool{},
		shared:       sharedBy(head),
		imports:      NewTracer(ctx, head, nil),
		users:        map[*code.Declaration][]use{},
		resolved:     map[reference][]resolution{},
		parents:      map[*code.Declaration][]*code.Declaration{},
		visible:      map[*code.File][]*code.Partition{},
	}
}
