package evidence

import (
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang/lex"
)

// codeOn returns a line's code without its indentation, or "" if the line is data.
func codeOn(f *code.File, line int) string {
	blanked := f.CodeOf(line, line)
	if len(blanked) > maxLineBytes {
		return ""
	}
	return strings.TrimSpace(blanked)
}

// assignedOn returns the code before a line's assignment, or "".
func assignedOn(f *code.File, line int) string {
	blanked := codeOn(f, line)
	at := strings.IndexAny(blanked, "=(")
	if at <= 0 || !lex.IsAssignment(blanked[at:]) || lex.OneOf(blanked[at-1], "!<>") {
		return ""
	}
	return blanked[:at]
}

// targetsOn returns the variables that a line assigns to.
func targetsOn(f *code.File, line int) map[string]bool {
	return variablesIn(f, line, assignedOn(f, line))
}

// variablesOn returns the variables that a line reads or assigns to.
func variablesOn(f *code.File, line int) map[string]bool {
	return variablesIn(f, line, codeOn(f, line))
}

// variablesIn returns the words in part of a line that may be variables: not calls, members, keywords or types.
func variablesIn(f *code.File, line int, part string) map[string]bool {
	names := map[string]bool{}
	for i, word := range lex.Words(part) {
		isName := lex.IsLower(word[0]) && f.Syntax.Keywords[word] == 0 && !commonWords[word] && !lex.IsSelf(word)
		isOwn := lex.ByteAt(part, i-1) != '.' && lex.ByteAt(part, i+len(word)) != '('
		if isName && isOwn && f.IsUnmasked(word, line) {
			names[word] = true
		}
	}
	return names
}

func overlap(a, b map[string]bool) bool {
	for name := range a {
		if b[name] {
			return true
		}
	}
	return false
}
