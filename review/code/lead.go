package code

import (
	"math"
	"strings"
)

// Sizes of excerpts, in lines.
const (
	wholeLines        = 50 // a longer declaration is cut
	partLines         = 24 // what is left of it
	briefLines        = 6
	shortCommentLines = 3 // a longer one above a definition is left out
)

// A lead is code that may be worth its bytes.
type lead struct {
	file        *File
	name        string // what links it to the change; "" if only its place does
	line        int    // where name stands
	decl        *decl  // the function or value that it is, or is part of; may be nil
	caller      bool   // it uses name, as opposed to defining it
	full, brief Span   // brief serves when full does not fit
	why         string
	best, total float64 // of the scores of the reasons to show it
	worth       float64 // the score, given the size and what is chosen already
}

// score grows with every further reason, but never to twice the best one.
func (l *lead) score() float64 { return l.best * (2 - math.Sqrt(l.best/l.total)) }

// fitToShow reports whether the lead is code that is neither generated nor data, and is not linked by a secret.
func (l *lead) fitToShow() bool {
	return !l.file.looksGenerated() && len(l.file.textOf(l.line, l.line)) <= maxLineBytes && (l.name == "" || l.file.shows(l.name, l.line))
}

func (g *gathering) offer(l lead, score float64) {
	if score <= 0 {
		return
	}
	l.best, l.total = score, score
	if old := g.leads[l.full]; old != nil {
		// A name is a better reason to give than a place.
		if l.name == "" || old.name != "" && old.best >= score {
			l = *old
		}
		l.best = max(old.best, score)
		l.total = old.total + score
	}
	g.leads[l.full] = &l
}

func (g *gathering) offerDefinition(d *decl, score float64, why string) {
	f := d.file
	l := lead{file: f, name: d.Name, line: d.Start, why: why, full: d.passage(d.Start)}
	l.brief = Span{f.Path, d.Start, min(l.full.End, d.Start+briefLines-1)}
	if d.Kind != Type {
		l.decl = d
	}
	// A prototype or the heading of a class tells little that its use does not.
	if d.bodiless() || d.Kind == Type && l.full.End < d.End {
		score /= 2
	}
	g.offer(l, score)
}

// passage returns what to show of d for the sake of one of its lines: all of it, unless it is long.
func (d *decl) passage(line int) Span {
	f, first, last := d.file, d.Start, d.End
	switch {
	case d.Kind == Type && d.length() > partLines:
		last = min(d.lastBeforeMethods(), first+wholeLines-1)
	case d.length() <= wholeLines:
	case line == d.Start:
		last = first + partLines - 1
	default:
		return Span{f.Path, max(first, line-partLines/2), min(last, line+partLines/2)}
	}
	for first > 1 && d.Start-first <= shortCommentLines && f.introduces(first-1) {
		first--
	}
	if d.Start-first > shortCommentLines {
		first = d.Start
	}
	return Span{f.Path, first, last}
}

// lastBeforeMethods returns the line on which a type's heading and fields end.
func (d *decl) lastBeforeMethods() int {
	for line := d.Start + 1; line <= min(d.End, d.Start+wholeLines); line++ {
		if member := d.file.decls().at(line); member != nil && member.Kind == Function && !member.bodiless() {
			for line--; line > d.Start && d.file.introduces(line); {
				line--
			}
			return line
		}
	}
	return d.End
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
	l := lead{file: f, name: u.name, line: u.line, caller: true, why: why}
	l.full = Span{f.Path, max(1, u.line-briefLines/2), min(f.lineCount(), u.line+briefLines)}
	if d := u.within; d != nil && d.Kind != Type {
		l.full, l.decl = d.passage(u.line), d
		if d.Start < l.full.Start && f.shows(d.Name, d.Start) {
			l.why += ", in " + d.Name
		}
	}
	l.brief = Span{f.Path, max(l.full.Start, u.line-briefLines/2), min(l.full.End, u.line+briefLines/2)}
	g.offer(l, score)
}
