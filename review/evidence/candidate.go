package evidence

import (
	"math"
	"slices"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// Sizes of excerpts, in lines.
const (
	wholeLines        = 50 // a longer declaration is cut
	partLines         = 24 // what is left of it
	briefLines        = 6
	shortCommentLines = 3 // a longer one above a definition is left out
)

// A candidate is code that may be worth its bytes.
type candidate struct {
	file        *code.File
	name        string            // what links it to the change; "" if only its place does
	line        int               // where name stands
	decl        *code.Declaration // the function or value that it is, or is part of; may be nil
	caller      bool              // it uses name, as opposed to defining it
	defines     bool              // it is wanted as a definition
	uses        []int             // the lines for which it is wanted as a user
	full        code.Span
	next        []code.Span // what choose would show of it next: its gist, and then all of it
	why         string
	best, total float64 // of the scores of the reasons to show it
	priority    float64 // the score, given the size and what is chosen already
}

// score grows with every further reason, but never to twice the best one.
func (cand *candidate) score() float64 { return cand.best * (2 - math.Sqrt(cand.best/cand.total)) }

// fitToShow reports whether the candidate is code that is neither generated nor data, and is not linked by a secret.
func (cand *candidate) fitToShow() bool {
	isData := len(cand.file.RawTextOf(cand.line, cand.line)) > maxLineBytes
	return !looksGenerated(cand.file) && !isData && (cand.name == "" || cand.file.IsUnmasked(cand.name, cand.line))
}

func (c *collector) offer(cand candidate, score float64) {
	if score <= 0 {
		return
	}
	cand.best = score
	cand.total = score
	if old := c.candidates[cand.full]; old != nil {
		defines := cand.defines || old.defines
		uses := slices.Concat(old.uses, cand.uses)
		// A name is a better reason to give than a place.
		if cand.name == "" || old.name != "" && old.best >= score {
			cand = *old
		}
		cand.defines = defines
		cand.uses = uses
		cand.best = max(old.best, score)
		cand.total = old.total + score
	}
	c.candidates[cand.full] = &cand
}

func (c *collector) offerDefinition(d *code.Declaration, score float64, why string) {
	f := d.File
	cand := candidate{file: f, name: d.Name, line: d.Start, why: why, defines: true, full: spanAround(d, d.Start)}
	if d.Kind != lang.Type {
		cand.decl = d
	}
	// A prototype or the heading of a class tells little that its use does not.
	if d.Bodiless() || d.Kind == lang.Type && cand.full.End < d.End {
		score /= 2
	}
	c.offer(cand, score*surprise(d))
}

// spanAround returns what to show of d for the sake of one of its lines: all of it, unless it is long.
func spanAround(d *code.Declaration, line int) code.Span {
	f := d.File
	first := d.Start
	last := d.End
	switch {
	case d.Kind == lang.Type && d.Length() > partLines:
		last = min(lastBeforeMethods(d), first+wholeLines-1)
	case d.Length() <= wholeLines:
	case line == d.Start:
		last = first + partLines - 1
	default:
		return f.Span(max(first, line-partLines/2), min(last, line+partLines/2))
	}
	for first > 1 && d.Start-first <= shortCommentLines && isCommentOrAnnotation(f, first-1) {
		first--
	}
	if d.Start-first > shortCommentLines {
		first = d.Start
	}
	return f.Span(first, last)
}

// lastBeforeMethods returns the line on which a type's heading and fields end.
func lastBeforeMethods(d *code.Declaration) int {
	for line := d.Start + 1; line <= min(d.End, d.Start+wholeLines); line++ {
		member := d.File.Declarations().At(line)
		if member != nil && member.Kind == lang.Function && !member.Bodiless() {
			for line--; line > d.Start && isCommentOrAnnotation(d.File, line); {
				line--
			}
			return line
		}
	}
	return d.End
}

// isCommentOrAnnotation reports whether a line is a comment or an annotation.
func isCommentOrAnnotation(f *code.File, line int) bool {
	return f.IsComment(line) || lex.HasAnyPrefix(lex.TrimLeft(f.CodeOf(line, line)), []string{"@", "#["})
}

func (c *collector) offerUse(u use, score float64, why string) {
	f := u.file
	cand := candidate{file: f, name: u.name, line: u.line, caller: true, uses: []int{u.line}, why: why}
	cand.full = f.Span(max(1, u.line-briefLines/2), min(f.LineCount(), u.line+briefLines))
	if d := u.within; d != nil && d.Kind != lang.Type {
		cand.full = spanAround(d, u.line)
		cand.decl = d
	}
	c.offer(cand, score)
}
