package evidence

import (
	"regexp"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// construction matches the start of a constructor's call.
var construction = regexp.MustCompile(`\bnew \w+\(`)

// surprise rates, up to 1, how much a definition may tell that its name and its use do not.
func surprise(d *code.Declaration) float64 {
	switch {
	case isBareName(d):
		return 0.1
	case onlyPassesValues(d):
		return 0.35
	}
	return 1
}

// isBareName reports whether a value is declared by its name alone, as the members of an enumeration are.
func isBareName(d *code.Declaration) bool {
	return d.Kind == lang.Value && d.Start == d.End && strings.TrimRight(codeOn(d.File, d.Start), ",;") == d.Name
}

// onlyPassesValues reports whether a function's body has no condition, call or arithmetic. Such are accessors,
// constructors that store their parameters, and tables that give each case a constant.
func onlyPassesValues(d *code.Declaration) bool {
	if d.Kind != lang.Function || d.Length() > wholeLines || d.SignatureEnd() >= d.End {
		return false
	}
	body := strings.ReplaceAll(d.File.CodeOf(d.SignatureEnd()+1, d.End), "->", ".")
	body = construction.ReplaceAllString(body, "")
	for _, word := range lex.Words(body) {
		if word == "if" || word == "for" || word != "return" && exitWords[word] {
			return false
		}
	}
	return !strings.ContainsAny(body, "([+-*/%<>!?|")
}
