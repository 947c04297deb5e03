package code

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
)

// Sizes of excerpts, in lines unless named otherwise.
const (
	wholeFunctionLines = 40 // a longer definition is cut to its opening
	wholeUserLines     = 24 // a longer function is cut to the lines around the use
	openingLines       = 20
	briefLines         = 6
	linesBeforeUse     = 4
	linesAfterUse      = 6
	shortCommentLines  = 3   // a longer comment is left out
	maxLineBytes       = 500 // a longer line is data
	headingBytes       = 8   // beyond the path and the reason
	minScore           = 0.12
)

// A lead is code that may be worth its bytes.
type lead struct {
	file        *File
	name        string // what links it to the change
	line        int    // where name stands
	full, brief Span   // brief serves when full does not fit
	why         string
	best, total float64 // of the scores of the reasons to show it
}

// score grows with every further reason, but never to twice the best one.
func (l *lead) score() float64 { return l.best * (2 - math.Sqrt(l.best/l.total)) }

func (g *gathering) offer(l lead, score float64) {
	if g.shown.has(l.file.Path, l.line) || score <= 0 {
		return
	}
	if old := g.leads[l.full]; old != nil && old.best >= score {
		old.total += score
		return
	} else if old != nil {
		l.total = old.total
	}
	l.best, l.total = score, l.total+score
	g.leads[l.full] = &l
}

func (g *gathering) offerDefinition(d *decl, score float64, why string) {
	f, last := d.file, d.End
	if d.length() > wholeFunctionLines || d.Kind != Function && d.length() > openingLines {
		last = d.Start + openingLines - 1
		if d.Kind != Function {
			last = d.Start + briefLines - 1
		}
	}
	first := d.Start
	for first > 1 && d.Start-first <= shortCommentLines && f.introduces(first-1) {
		first--
	}
	if d.Start-first > shortCommentLines {
		first = d.Start
	}
	g.offer(lead{
		file: f, name: d.Name, line: d.Start, why: why,
		full: Span{f.Path, first, last}, brief: Span{f.Path, d.Start, min(d.End, d.Start+briefLines-1)},
	}, score)
}

// introduces reports whether a line is a comment or an annotation.
func (f *File) introduces(line int) bool {
	return f.isComment(line) || hasAnyPrefix(trimLeft(f.codeOf(line, line)), []string{"@", "#["})
}

// isComment reports whether a line holds only a comment, or only a part of a docstring.
func (f *File) isComment(line int) bool {
	code := trimLeft(f.codeOf(line, line))
	return trimLeft(f.textOf(line, line)) != "" && (code == "" || f.lang.indented && strings.Trim(code, "\x01\"\n") == "")
}

func (g *gathering) offerUse(u use, score float64, why string) {
	f := u.file
	bounds := Span{f.Path, max(1, u.line-2), min(f.lineCount(), u.line+2)}
	full := bounds
	if d := u.within; d != nil && d.Kind == Function {
		if bounds = (Span{f.Path, d.Start, d.End}); d.length() <= wholeUserLines {
			full = bounds
		} else {
			full = Span{f.Path, max(d.Start, u.line-linesBeforeUse), min(d.End, u.line+linesAfterUse)}
		}
	}
	if d := u.within; d != nil && d.Start < full.Start && f.shows(d.Name, d.Start) {
		why += ", in " + d.Name
	}
	brief := Span{f.Path, max(bounds.Start, u.line-1), min(bounds.End, u.line+2)}
	g.offer(lead{file: f, name: u.name, line: u.line, full: full, brief: brief, why: why}, score)
}

// choose returns the leads that give most for their size, as far as the allowance goes.
func (g *gathering) choose(allowance int) (excerpts []Excerpt) {
	const fixedCost = 400 // keeps one-line leads from crowding out whole functions
	leads := slices.DeleteFunc(slices.Collect(maps.Values(g.leads)), func(l *lead) bool { return l.score() < minScore })
	worth := make(map[*lead]float64, len(leads))
	for _, l := range leads {
		worth[l] = l.score() / math.Sqrt(float64(fixedCost+len(l.file.textOf(l.full.Start, l.full.End))))
	}
	slices.SortFunc(leads, func(a, b *lead) int {
		return cmp.Or(cmp.Compare(worth[b], worth[a]), strings.Compare(a.full.Path, b.full.Path),
			a.full.Start-b.full.Start, a.full.End-b.full.End)
	})
	for _, l := range leads {
		// The first test spares the masking of a file that has no chance.
		if len(l.full.Path)+len(l.why)+len(l.file.textOf(l.brief.Start, l.brief.End)) > allowance ||
			l.file.looksGenerated() || !l.file.shows(l.name, l.line) {
			continue
		}
		for _, span := range []Span{l.full, l.brief} {
			if parts, size := g.excerpts(l, span); size <= allowance {
				for _, part := range parts {
					g.shown.add(part.Span)
				}
				excerpts, allowance = append(excerpts, parts...), allowance-size
				break
			}
		}
	}
	return excerpts
}

// excerpts returns the runs of span that are worth showing and not shown yet, and their size.
func (g *gathering) excerpts(l *lead, span Span) (parts []Excerpt, size int) {
	f := l.file
	for start, end := span.Start, 0; start <= span.End; start = end + 1 {
		for end = start; end <= span.End && !g.shown.has(f.Path, end) && (end == l.line || !f.isFiller(end)); {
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
	for last-first < shortCommentLines && f.isComment(first-1) {
		first--
	}
	for last-first < shortCommentLines && f.isComment(last+1) {
		last++
	}
	return last-first >= shortCommentLines
}

func (f *File) looksGenerated() bool {
	opening := clip(f.text, 400)
	return strings.Contains(opening, "DO NOT EDIT") || strings.Contains(opening, "@generated")
}

// A coverage is spans by path.
type coverage map[string][]Span

func (c coverage) add(s Span) { c[s.Path] = append(c[s.Path], s) }

func (c coverage) has(path string, line int) bool {
	return slices.ContainsFunc(c[path], func(s Span) bool { return s.Start <= line && line <= s.End })
}
