package code

import "context"

// A Span is lines of a file in the head.
type Span struct {
	Path       string
	Start, End int // 1-based, inclusive
}

// An Excerpt is a Span worth showing beside a change.
type Excerpt struct {
	Span
	Why string // "defines Parse", "calls Load", "still uses the removed oldName"
}

// A Query says what evidence is wanted for: a shard's changes, or a claim's lines and names.
type Query struct {
	Changed []Diff   // each with its Edits cut down to those in the shard
	Spans   []Span   // the lines of a claim
	Names   []string // identifiers that the claim mentions
	Shown   []Span   // already in the prompt, and never repeated
	Bytes   int      // the allowance, counted over the excerpts' lines and their ends
}

// Evidence returns the code that bears most on q, best first and with no overlaps. The tree must be the head.
func (t *Tree) Evidence(ctx context.Context, q Query) ([]Excerpt, error) {
	return nil, ctx.Err()
}
