package evidence

import (
	"maps"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang/lex"
)

// maxAlteredCalls is how many are followed for one file's changes.
const maxAlteredCalls = 20

// followAlteredCalls offers the calls that still pass a function a constant which the focus has stopped passing to it.
// A change that corrects one call often misses its twin.
func (c *collector) followAlteredCalls(s *focus) {
	if s.file == nil || len(s.removed) == 0 {
		return
	}
	before := argumentsByCallee(s.before, s.removed)
	after := argumentsByCallee(s.file, s.lines)
	followed := 0
	for _, m := range s.references {
		dropped := before[m.name]
		if !m.call || after[m.name] == nil || followed == maxAlteredCalls {
			continue
		}
		delete(before, m.name)
		maps.DeleteFunc(dropped, func(word string, _ bool) bool { return after[m.name][word] })
		resolutions := c.resolve(m.reference)
		if len(dropped) == 0 || len(resolutions) != 1 {
			continue
		}
		followed++
		passesDropped := func(r reference) bool { return overlap(dropped, r.constantArguments()) }
		c.offerUses(c.usesOf(resolutions[0].Declaration, passesDropped), 1, "still calls "+m.name+" the old way")
	}
}

// argumentsByCallee returns, for each name that some lines call, the constants that they pass to it.
func argumentsByCallee(f *code.File, lines []int) map[string]map[string]bool {
	arguments := map[string]map[string]bool{}
	for _, line := range lines {
		for r := range referencesOn(f, line) {
			if !r.call {
				continue
			}
			if arguments[r.name] == nil {
				arguments[r.name] = map[string]bool{}
			}
			maps.Copy(arguments[r.name], r.constantArguments())
		}
	}
	return arguments
}

var literalWords = setOf("true false True False nil null None NULL")

// constantArguments returns the numbers, literals and upper-case names that a call passes, if it takes one line.
func (r reference) constantArguments() map[string]bool {
	if !r.call {
		return nil
	}
	constants := map[string]bool{}
	line := r.file.LineAt(r.offset)
	_, end := r.file.Offsets(line, line)
	list := lex.Clip(r.file.Code()[r.offset+len(r.name):end], maxLineBytes)
	list = strings.TrimPrefix(list, "!") // of a macro
	list = list[:lex.ClosingBracket(list)]
	for _, word := range strings.FieldsFunc(list, isPunctuation) {
		if (literalWords[word] || word == strings.ToUpper(word)) && r.file.IsUnmasked(word, line) {
			constants[word] = true
		}
	}
	return constants
}
