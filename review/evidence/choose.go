package evidence

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang/lex"
)

const (
	minScore      = 0.1 // a weaker candidate is not worth its bytes even when there is room
	maxCandidates = 400 // weighed against each other
	fixedCost     = 800 // bytes added to every candidate, so that scraps do not crowd out whole functions
	headingBytes  = 8   // beyond the path and the reason
	fillerLines   = 16  // a comment this long is left out
	maxLineBytes  = 500 // a longer line is data

	scorePerKB    = 0.017 // what a candidate needs beyond minScore, for each KB that is chosen already
	alikeDiscount = 0.9   // for each candidate taken for the same name, or from the same function
	restShare     = 0.4   // of a candidate's score, for what its gist leaves out
)

func (c *collector) worthShowing() []*candidate {
	all := slices.Collect(maps.Values(c.candidates))
	return slices.DeleteFunc(all, func(cand *candidate) bool { return cand.score() < minScore })
}

// choose returns the candidates that give most for their size, as far as the allowance goes. The more it has
// chosen, the better the next must be, so that room alone does not bring weak ones in.
func (c *collector) choose(allowance int) (excerpts []Excerpt) {
	candidates := c.shortlist()
	spent := 0
	for len(candidates) > 0 {
		best := slices.MinFunc(candidates, byPriority)
		if best.priority < minScore+scorePerKB*float64(spent)/1024 {
			break
		}
		candidates = slices.DeleteFunc(candidates, func(cand *candidate) bool { return cand == best })
		parts, size, fits := c.fit(best, allowance-spent)
		if !fits {
			continue
		}
		spent += size
		for _, part := range parts {
			excerpts = c.join(excerpts, part, best.file)
		}
		for _, cand := range candidates {
			alike := cand.name == best.name && cand.name != "" || cand.decl == best.decl && cand.decl != nil
			if alike && size > 0 {
				cand.priority *= alikeDiscount
			}
		}
		if !slices.Contains(best.next, best.full) {
			c.propose(best, []code.Span{best.full}, restShare)
			candidates = append(candidates, best)
		}
	}
	return excerpts
}

// shortlist returns the best candidates that have something to add, each with its gist proposed.
func (c *collector) shortlist() []*candidate {
	candidates := slices.DeleteFunc(c.worthShowing(), func(cand *candidate) bool { return c.shown.covers(cand.full) })
	for _, cand := range candidates {
		cand.priority = cand.score()
	}
	slices.SortFunc(candidates, byPriority)
	candidates = candidates[:min(len(candidates), maxCandidates)]
	for _, cand := range candidates {
		c.propose(cand, cand.gist(), 1)
	}
	return candidates
}

// propose makes spans the next thing to show of a candidate. They earn a share of its score, less the more bytes they
// add.
func (c *collector) propose(cand *candidate, spans []code.Span, share float64) {
	size := 0
	for _, span := range spans {
		for line := span.Start; line <= span.End; line++ {
			if !c.shown.has(span.Path, line) {
				size += len(cand.file.RawTextOf(line, line))
			}
		}
	}
	cand.next = spans
	cand.priority = share * cand.score() / math.Sqrt(1+float64(size)/fixedCost)
}

func byPriority(a, b *candidate) int {
	if a.priority != b.priority {
		return cmp.Compare(b.priority, a.priority)
	}
	return cmp.Or(strings.Compare(a.full.Path, b.full.Path), a.full.Start-b.full.Start, a.full.End-b.full.End)
}

// fit returns what is proposed of a candidate and its size, if that is within the allowance.
func (c *collector) fit(cand *candidate, allowance int) (parts []Excerpt, size int, fits bool) {
	// The first test spares the masking of a file that has no chance.
	if len(cand.full.Path)+len(cand.why)+headingBytes > allowance || !cand.fitToShow() {
		return nil, 0, false
	}
	for _, span := range cand.next {
		parts = append(parts, c.excerpts(cand, span)...)
	}
	for _, part := range parts {
		size += headingBytes
		for _, line := range cand.file.Lines()[part.Start-1 : part.End] {
			size += len(line) + 1
		}
	}
	if len(parts) > 0 {
		size += len(cand.full.Path) + len(cand.why)
	}
	return parts, size, size <= allowance
}

// join adds part to excerpts. It takes in those that it touches, or all but touches, which saves their headings.
func (c *collector) join(excerpts []Excerpt, part Excerpt, f *code.File) []Excerpt {
	c.shown.add(part.Span)
	at := len(excerpts)
	for i, e := range slices.Backward(excerpts) {
		gap := f.Span(min(e.End, part.End)+1, max(e.Start, part.Start)-1)
		if e.Path != f.Path || gap.End > gap.Start ||
			gap.End == gap.Start && (c.shown.has(f.Path, gap.Start) || len(f.Lines()[gap.Start-1]) > headingBytes/2) {
			continue
		}
		if !strings.Contains(part.Why, e.Why) && !strings.Contains(e.Why+part.Why, "; ") {
			e.Why += "; " + part.Why
		}
		c.shown.add(gap)
		part = Excerpt{f.Span(min(e.Start, part.Start), max(e.End, part.End)), e.Why}
		excerpts = slices.Delete(excerpts, i, i+1)
		at = i
	}
	return slices.Insert(excerpts, at, part)
}

// excerpts returns the runs of span that are worth showing and not shown yet.
func (c *collector) excerpts(cand *candidate, span code.Span) (parts []Excerpt) {
	f := cand.file
	end := 0
	for start := span.Start; start <= span.End; start = end + 1 {
		for end = start; end <= span.End && !c.shown.has(f.Path, end) && !isFiller(f, end); {
			end++
		}
		run := f.Span(start, end-1)
		for run.Start <= run.End && lex.TrimLeft(f.RawTextOf(run.Start, run.Start)) == "" {
			run.Start++
		}
		for run.Start <= run.End && lex.TrimLeft(f.RawTextOf(run.End, run.End)) == "" {
			run.End--
		}
		if !cand.saysSomething(run) {
			continue
		}
		parts = append(parts, Excerpt{run, cand.why})
	}
	return parts
}

// saysSomething reports whether a run of the candidate's lines is more than brackets and comments. The line that
// holds its name always is.
func (cand *candidate) saysSomething(run code.Span) bool {
	if cand.name != "" && run.Start <= cand.line && cand.line <= run.End {
		return true
	}
	for _, word := range lex.Words(cand.file.CodeOf(run.Start, run.End)) {
		if word != "end" && word != "else" {
			return true
		}
	}
	return false
}

func isPunctuation(r rune) bool { return r < 0x80 && !lex.IsWordByte(byte(r)) }

// isFiller reports whether a line is data, an import, or part of a long comment.
func isFiller(f *code.File, line int) bool {
	if !f.IsComment(line) {
		return len(f.RawTextOf(line, line)) > maxLineBytes || f.Imports().Lines[line]
	}
	first := line
	last := line
	for last-first < fillerLines-1 && f.IsComment(first-1) {
		first--
	}
	for last-first < fillerLines-1 && f.IsComment(last+1) {
		last++
	}
	return last-first >= fillerLines-1
}

func looksGenerated(f *code.File) bool {
	opening := lex.Clip(f.RawText, 400)
	return strings.Contains(opening, "DO NOT EDIT") || strings.Contains(opening, "@generated")
}
