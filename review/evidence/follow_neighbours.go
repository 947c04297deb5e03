package evidence

import (
	"math"
	"slices"

	"reviewer/review/code"
	"reviewer/review/lang"
)

const (
	sameFunctionWeight = 0.5
	sameFileWeight     = 0.15
	halvingLines       = 150 // a neighbour this far from the focus counts for half
	maxNeighbourLines  = 900
)

// followNeighbours offers the rest of the focus's functions, and then of its file, the nearest parts first. Much of
// what a change must agree with stands beside it, with no name to link the two.
func (c *collector) followNeighbours(s *focus) {
	f := s.file
	lines := slices.Sorted(slices.Values(slices.Concat(s.lines, s.deletions)))
	if len(lines) == 0 || f.Partition.Tier != code.ProductTier {
		return
	}
	for _, d := range f.Declarations().All {
		switch away := distance(lines, d.Start, d.End); {
		case d.Local || away > maxNeighbourLines+shortCommentLines:
		case away == 0 && d.Kind != lang.Type:
			c.offerParts(d, lines, sameFunctionWeight, "more of the changed "+d.Kind.String())
		case !s.claim:
			c.offerParts(d, lines, sameFileWeight, "near the change")
		}
	}
}

// offerParts offers d, in parts if it is long. Each counts for less the further it is from some sorted lines.
func (c *collector) offerParts(d *code.Declaration, lines []int, weight float64, why string) {
	offer := func(part code.Span) {
		if away := distance(lines, part.Start, part.End); away <= maxNeighbourLines {
			score := weight / math.Sqrt(1+3*float64(away)/halvingLines)
			c.offer(candidate{file: d.File, line: part.Start, full: part, why: why}, score)
		}
	}
	// The methods of a type are declarations of their own.
	if d.Kind == lang.Type || d.Length() <= wholeLines {
		offer(spanAround(d, d.Start))
		return
	}
	for first := d.Start; first <= d.End; first += partLines {
		offer(d.File.Span(first, min(d.End, first+partLines-1)))
	}
}

// distance returns how far first to last is from the nearest of some sorted lines.
func distance(lines []int, first, last int) int {
	next, _ := slices.BinarySearch(lines, first)
	away := math.MaxInt
	if next < len(lines) {
		away = max(0, lines[next]-last)
	}
	if next > 0 {
		away = min(away, first-lines[next-1])
	}
	return away
}
