package evidence

import (
	"maps"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// Sizes of a gist's parts, in lines.
const (
	shortLines     = 30 // a definition this short is its own gist
	minSavedLines  = 8  // a gist must leave out more of a function, or else it has all of it
	headerLines    = 6  // of a signature
	statementLines = 5  // below a statement's first
	argumentLines  = 10 // below a call that has each argument on a line
	flowReach      = 30 // how far from a use its inputs and its result are looked for
	flowLines      = 3  // taken on each side of a use
	outcomeLines   = 14 // of a long definition's exits and writes
	maxGuards      = 2  // conditions and loops around a use
)

var (
	exitWords  = setOf("return throw raise panic yield assert bail")
	checkWords = setOf("if unless guard while assert switch match")
)

// A gist is the lines of a candidate that tell most. It is shown first, and the rest only if that earns its bytes too.
type gist struct {
	file  *code.File
	limit code.Span // no line outside it is taken
	lines map[int]bool
}

// gist returns the runs of lines that the candidate is wanted for.
func (cand *candidate) gist() []code.Span {
	d := cand.decl
	isFunction := d != nil && d.Kind == lang.Function
	isLong := isFunction && d.Length() > shortLines
	if cand.defines && !isLong || !cand.defines && len(cand.uses) == 0 {
		return []code.Span{cand.full}
	}
	g := gist{file: cand.file, limit: cand.full, lines: map[int]bool{}}
	if d != nil {
		g.limit = d.File.Span(d.Start, d.End)
		g.add(d.Start, min(d.SignatureEnd(), d.Start+headerLines-1))
	}
	if cand.defines {
		g.addOutcomes(d)
	}
	for _, line := range cand.uses {
		g.add(line-1, line+1)
		g.addStatement(line)
		if isFunction {
			g.addGuards(line, maxGuards)
			g.addInputs(line)
			g.addConsumers(line)
		}
	}
	// The gaps in a short function would save little, and leave a reader in doubt.
	if d != nil && d.Length() <= wholeLines && d.Length()-len(g.lines) <= minSavedLines {
		g.add(cand.full.Start, cand.full.End)
	}
	return g.runs()
}

func (g gist) add(first, last int) {
	for line := max(first, g.limit.Start); line <= min(last, g.limit.End); line++ {
		g.lines[line] = true
	}
}

// runs returns the lines as spans. A gap of one line is closed, since marking it would take about as much room.
func (g gist) runs() (runs []code.Span) {
	for _, line := range slices.Sorted(maps.Keys(g.lines)) {
		if last := len(runs) - 1; last >= 0 && line <= runs[last].End+2 {
			runs[last].End = line
		} else {
			runs = append(runs, g.file.Span(line, line))
		}
	}
	return runs
}

// indent returns the bytes of white space that a line starts with.
func (g gist) indent(line int) int {
	text := g.file.RawTextOf(line, line)
	return len(text) - len(strings.TrimLeft(text, " \t"))
}

// endOfStatement returns the last of the first few lines that are indented under a line.
func (g gist) endOfStatement(line int) int {
	reach := statementLines
	if strings.HasSuffix(codeOn(g.file, line), "(") {
		reach = argumentLines
	}
	last := line
	for last < min(g.limit.End, line+reach) && g.indent(last+1) > g.indent(line) {
		last++
	}
	return last
}

func (g gist) addStatement(line int) { g.add(line, g.endOfStatement(line)) }

// addOpening adds a statement's first two lines, such as a condition and what it leads to.
func (g gist) addOpening(line int) { g.add(line, min(line+1, g.endOfStatement(line))) }

// addGuards adds the lines that open the innermost blocks around a line, or the statement that it continues.
func (g gist) addGuards(line, blocks int) {
	inner := line
	for above := line - 1; above > max(g.limit.Start, line-functionLines) && blocks > 0; above-- {
		opensBlock := lex.FirstWord(strings.TrimLeft(codeOn(g.file, above), "} ")) != ""
		if opensBlock && g.indent(above) < g.indent(inner) {
			g.add(above, above)
			inner = above
			blocks--
		}
	}
}

// addInputs adds the nearest statements above a use that set or check the variables which go into it.
func (g gist) addInputs(use int) {
	inputs := map[string]bool{}
	for line := use; line <= g.endOfStatement(use); line++ {
		maps.Copy(inputs, variablesOn(g.file, line))
	}
	for name := range targetsOn(g.file, use) {
		delete(inputs, name)
	}
	left := flowLines
	for line := use - 1; line > max(g.limit.Start, use-flowReach) && left > 0; line-- {
		first := lex.FirstWord(codeOn(g.file, line))
		alters := inputs[first] && g.file.IsUnmasked(first, line) && !g.isReceiverOf(use, first)
		checks := checkWords[first] && overlap(inputs, variablesOn(g.file, line))
		if alters || checks || overlap(inputs, targetsOn(g.file, line)) {
			g.addOpening(line)
			g.addGuards(line, 1)
			left--
		}
	}
}

// isReceiverOf reports whether a line calls a method of the variable. Its other calls are no input to that one.
func (g gist) isReceiverOf(line int, variable string) bool {
	return strings.Contains(codeOn(g.file, line), variable+".")
}

// addConsumers adds the nearest statements below a use that read its result.
func (g gist) addConsumers(use int) {
	results := targetsOn(g.file, use)
	left := flowLines
	for line := use + 1; line <= min(g.limit.End, use+flowReach) && left > 0 && len(results) > 0; line++ {
		// A variable that is set again no longer holds the result.
		_, value, _ := strings.Cut(codeOn(g.file, line), "=")
		for name := range targetsOn(g.file, line) {
			if !lex.ContainsWord(value, name) {
				delete(results, name)
			}
		}
		if overlap(results, variablesOn(g.file, line)) {
			g.addOpening(line)
			left--
		}
	}
}

// addOutcomes adds the first lines that leave a function or write a field, each with its condition, and its end.
func (g gist) addOutcomes(d *code.Declaration) {
	for line := d.SignatureEnd() + 1; line <= min(d.End, d.Start+functionLines) && len(g.lines) < outcomeLines; line++ {
		target := assignedOn(g.file, line)
		writesField := strings.Contains(target, ".") || strings.Contains(target, "->")
		// Handing on the error of a call is what any reader expects.
		exits := exitWords[lex.FirstWord(codeOn(g.file, line))] && codeOn(g.file, line-1) != "if err != nil {"
		if writesField || exits {
			g.addOpening(line)
			g.addGuards(line, 1)
		}
	}
	g.add(d.End-2, d.End)
}
