package code

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

const (
	minScore     = 0.05 // a weaker lead is not worth its bytes even when there is room
	maxLeads     = 400  // weighed against each other
	fixedCost    = 1000 // bytes added to every lead, so that scraps do not crowd out whole functions
	headingBytes = 8    // beyond the path and the reason
	fillerLines  = 16   // a comment this long is left out
	maxLineBytes = 500  // a longer line is data

	sameNameDiscount = 0.8 // for each lead taken for the same name
)

func (g *gathering) promising() []*lead {
	return slices.DeleteFunc(slices.Collect(maps.Values(g.leads)), func(l *lead) bool { return l.score() < minScore })
}

// choose returns the leads that give most for their size, as far as the allowance goes.
func (g *gathering) choose(allowance int) (excerpts []Excerpt) {
	leads := slices.DeleteFunc(g.promising(), func(l *lead) bool { return g.shown.covers(l.full) })
	for _, l := range leads {
		l.worth = l.score() / math.Sqrt(float64(fixedCost+len(l.file.textOf(l.full.Start, l.full.End))))
	}
	slices.SortFunc(leads, byWorth)
	for leads = leads[:min(len(leads), maxLeads)]; len(leads) > 0; {
		best := slices.MinFunc(leads, byWorth)
		leads = slices.DeleteFunc(leads, func(l *lead) bool { return l == best })
		parts, size := g.fit(best, allowance)
		if len(parts) == 0 {
			continue
		}
		allowance -= size
		for _, part := range parts {
			excerpts = g.join(excerpts, part, best.file)
		}
		for _, l := range leads {
			if l.name == best.name && l.name != "" {
				l.worth *= sameNameDiscount
			}
		}
	}
	return excerpts
}

func byWorth(a, b *lead) int {
	if a.worth != b.worth {
		return cmp.Compare(b.worth, a.worth)
	}
	return cmp.Or(strings.Compare(a.full.Path, b.full.Path), a.full.Start-b.full.Start, a.full.End-b.full.End)
}

// fit returns the fullest form of a lead that is within the allowance, and its size.
func (g *gathering) fit(l *lead, allowance int) ([]Excerpt, int) {
	// The first test spares the masking of a file that has no chance.
	if len(l.full.Path)+len(l.why)+len(l.file.textOf(l.brief.Start, l.brief.End)) > allowance || !l.fitToShow() {
		return nil, 0
	}
	for _, span := range []Span{l.full, l.brief} {
		if parts, size := g.excerpts(l, span); size <= allowance {
			return parts, size
		}
	}
	return nil, 0
}

// join adds part to excerpts. It extends one that it touches, or all but touches, which saves a heading.
func (g *gathering) join(excerpts []Excerpt, part Excerpt, f *File) []Excerpt {
	g.shown.add(part.Span)
	for i, e := range excerpts {
		gap := Span{f.Path, min(e.End, part.End) + 1, max(e.Start, part.Start) - 1}
		if e.Path != f.Path || gap.End > gap.Start ||
			gap.End == gap.Start && (g.shown.has(f.Path, gap.Start) || len(f.Lines()[gap.Start-1]) > headingBytes/2) {
			continue
		}
		if e.Why != part.Why && !strings.Contains(e.Why, "; ") {
			e.Why += "; " + part.Why
		}
		g.shown.add(gap)
		excerpts[i] = Excerpt{Span{f.Path, min(e.Start, part.Start), max(e.End, part.End)}, e.Why}
		return excerpts
	}
	return append(excerpts, part)
}

// excerpts returns the runs of span that are worth showing and not shown yet, and their size.
func (g *gathering) excerpts(l *lead, span Span) (parts []Excerpt, size int) {
	f := l.file
	for start, end := span.Start, 0; start <= span.End; start = end + 1 {
		for end = start; end <= span.End && !g.shown.has(f.Path, end) && !f.isFiller(end); {
			end++
		}
		run := Span{f.Path, start, end - 1}
		for run.Start <= run.End && trimLeft(f.textOf(run.Start, run.Start)) == "" {
			run.Start++
		}
		for run.Start <= run.End && trimLeft(f.textOf(run.End, run.End)) == "" {
			run.End--
		}
		if lastWord(strings.TrimRightFunc(f.codeOf(run.Start, run.End), isPunctuation)) == "" && (l.line < run.Start || run.End < l.line) {
			continue
		}
		parts, size = append(parts, Excerpt{run, l.why}), size+len(f.Path)+len(l.why)+headingBytes
		for _, line := range f.Lines()[run.Start-1 : run.End] {
			size += len(line) + 1
		}
	}
	return parts, size
}

func isPunctuation(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }

// isFiller reports whether a line is data, or part of a long comment.
func (f *File) isFiller(line int) bool {
	if !f.isComment(line) {
		return len(f.textOf(line, line)) > maxLineBytes
	}
	first, last := line, line
	for last-first < fillerLines-1 && f.isComment(first-1) {
		first--
	}
	for last-first < fillerLines-1 && f.isComment(last+1) {
		last++
	}
	return last-first >= fillerLines-1
}

func (f *File) looksGenerated() bool {
	opening := clip(f.text, 400)
	return strings.Contains(opening, "DO NOT EDIT") || strings.Contains(opening, "@generated")
}

// A coverage is spans by path.
type coverage map[string][]Span

func (c coverage) add(s Span) { c[s.Path] = append(c[s.Path], s) }

func (c coverage) has(path string, line int) bool { return c.covers(Span{path, line, line}) }

// covers reports whether one span holds all of s.
func (c coverage) covers(s Span) bool {
	return slices.ContainsFunc(c[s.Path], func(held Span) bool { return held.Start <= s.Start && s.End <= held.End })
}
