package code

import (
	"math"
	"strings"
)

// Sizes of excerpts, in lines.
const (
	wholeFunctionLines = 50 // a longer definition is cut to its opening
	wholeUserLines     = 30 // a longer function is cut to the lines around the use
	openingLines       = 20
	briefLines         = 6
	linesBeforeUse     = 4
	linesAfterUse      = 6
	shortCommentLines  = 3 // a longer one above a definition is left out

)

// A lead is code that may be worth its bytes.
type lead struct {
	file        *File
	name        string // what links it to the change; "" if only its place does
	line        int    // where name stands
	full, brief Span   // brief serves when full does not fit
	why         string
	best, total float64 // of the scores of the reasons to show it
	worth       float64 // the score, given the size and what is chosen already
}

// score grows with every further reason, but never to twice the best one.
func (l *lead) score() float64 { return l.best * (2 - math.Sqrt(l.best/l.total)) }

func (g *gathering) offer(l lead, score float64) {
	if g.shown.has(l.file.Path, l.line) || score <= 0 {
		return
	}
	l.best, l.total = score, score
	if old := g.leads[l.full]; old != nil {
		if old.best >= score {
			l = *old
		}
		l.total = old.total + score
	}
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
	// A bare field or prototype tells little that its use does not.
	if d.bodiless() || d.Kind == Value && d.owner != "" && !strings.Contains(f.codeOf(d.Start, d.End), "=") {
		score /= 2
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
