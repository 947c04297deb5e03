package view

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"reviewer/review/code"
	"reviewer/review/evidence"
	"reviewer/review/result"
)

// SpanBases gives the bases of lines in the head, and traces each only once. It is safe for concurrent use.
type SpanBases struct {
	tracer *evidence.Tracer

	mu      sync.Mutex
	digests map[code.Span]string
	used    map[code.Span]bool
}

func newSpanBases(head *code.Tree) *SpanBases {
	return &SpanBases{
		tracer:  evidence.NewTracer(context.Background(), head, nil), // a stopped run records its verdicts too
		digests: map[code.Span]string{},
		used:    map[code.Span]bool{},
	}
}

// Of returns a digest of the definitions and imports that lines first to last of f use.
func (b *SpanBases) Of(f *code.File, first, last int) string {
	b.mu.Lock()
	defer b.mu.Unlock()
	span := f.Span(first, last)
	b.used[span] = true
	if b.digests[span] == "" {
		b.digests[span] = b.tracer.Basis(f, first, last).Digest
	}
	return b.digests[span]
}

// Reuse takes over a basis that an earlier run traced. The caller has proved that it still holds.
func (b *SpanBases) Reuse(basis result.SpanBasis) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.digests[code.Span{Path: basis.File, Start: basis.Line, End: basis.EndLine}] = basis.Digest
}

// Used returns the bases that Of has given, in order.
func (b *SpanBases) Used() (bases []result.SpanBasis) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for span := range b.used {
		bases = append(bases, result.SpanBasis{File: span.Path, Line: span.Start, EndLine: span.End, Digest: b.digests[span]})
	}
	slices.SortFunc(bases, func(a, b result.SpanBasis) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, a.EndLine-b.EndLine)
	})
	return bases
}
