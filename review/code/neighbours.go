package code

import (
	"math"
	"slices"
)

const (
	sameFunctionWeight = 0.5
	sameFileWeight     = 0.2
	halvingLines       = 150 // a neighbour this far from the subject counts for half
	maxNeighbourLines  = 900
)

// followNeighbours offers the rest of the subject's functions, and then of its file, the nearest parts first. Much of
// what a change must agree with stands beside it, with no name to link the two.
func (g *gathering) followNeighbours(s *subject) {
	f, lines := s.file, slices.Sorted(slices.Values(slices.Concat(s.lines, s.seams)))
	if len(lines) == 0 || f.shelf.tier != mainTier {
		return
	}
	for _, d := range f.decls().all {
		switch touched := distance(lines, d.Start, d.End) == 0; {
		case d.local:
		case touched && d.Kind != Type:
			g.offerParts(d, lines, sameFunctionWeight, "more of the changed "+d.Kind.String())
		case !s.claim:
			g.offerParts(d, lines, sameFileWeight, "near the change")
		}
	}
}

// offerParts offers d, in parts if it is long. Each counts for less the further it is from some sorted lines.
func (g *gathering) offerParts(d *decl, lines []int, weight float64, why string) {
	offer := func(part Span) {
		if away := distance(lines, part.Start, part.End); away <= maxNeighbourLines {
			g.offer(lead{file: d.file, line: part.Start, full: part, brief: part, why: why}, weight/math.Sqrt(1+3*float64(away)/halvingLines))
		}
	}
	// The methods of a type are declarations of their own.
	if d.Kind == Type || d.length() <= wholeLines {
		offer(d.passage(d.Start))
		return
	}
	for first := d.Start; first <= d.End; first += partLines {
		offer(Span{d.file.Path, first, min(d.End, first+partLines-1)})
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
