package redact

import (
	"strings"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// maxBare bounds a value without quotes. Only base64 is read further.
const maxBare = 200

// maxEquals is how many equals signs a bare value may hold. With more it is a chain of assignments.
const maxEquals = 6

var (
	base64Bytes = byteSet(alphanumerics + "+/_-.")

	// A call, an index or a member, or the start of a longer expression.
	codeShape = lex.LazyPattern(`^[&*!(-]*[A-Za-z_$@][A-Za-z_$]*\d{0,2}(?:[(\[{<]|(?:\??\.|::|->)[A-Za-z_(])|` +
		`[({\[]$|^[(\[{]`)
	// A type, or a variable such as password2 or token_v2.
	codeWord = lex.LazyPattern(`^(?:str|bytes|bool|number|[iuf]\d+|[A-Z_]+|(?:[A-Z][a-z]+(?:8|16|32|64|256)?)+|` +
		`(?i:\w*(?:password|passwd|pass|pwd|secret|token|key)(?:_?v?\d)?))$`)
	lineEnd = lex.LazyPattern(`^(?:[ \t]*(?:$|[\r\n])|[ \t]+[#;\\])`)
)

// bareValue offers the value at offset if it has no quotes and may be a literal, and reports whether it was masked.
func (s *scanner) bareValue(n name, before string, offset int) bool {
	if offset == len(s.text) || isQuote(s.text[offset]) || hasPrefix(s.text[offset:], `\"`) {
		return false
	}
	if hasPrefix(s.text[offset:], "{{") {
		s.offerUpTo(n, offset, "}}")
		return false
	}
	quote := openQuote(lineBefore(s.text, offset))
	tight := s.text[n.end:offset] == "=" || hasSuffix(before, ";") && quote != 0
	value := s.bareWord(before, offset, quote, tight)
	end := offset + len(value)
	if strings.Count(value, "=") > maxEquals {
		return false
	}
	alone := lineEnd().MatchString(ahead(s.text, end, 80))
	if len(value) < 4 || s.isCode(value, quote, alone && startsLine(before)) {
		return false
	}
	inFlowMap := strings.Contains(before, ": {") && hasPrefix(s.text[end:], ",", "}", " }")
	switch {
	case s.unquoted == lang.Identifier && quote == 0 && !inComment(before) && (!alone || !s.inLongString(offset)):
		// It is an identifier, unless the line is part of a here-document.
		return isRandom(value) && hasDigit(value) && (alone || tight) && s.offer(n, offset, end, given)
	case s.unquoted == lang.Literal && (alone || tight || inFlowMap),
		tight && (quote != 0 || isSetting(before, s.text[n.start:n.end])):
		return s.offer(n, offset, end, given)
	case s.unquoted == lang.Literal && startsLine(before) && s.offerRestOfLine(n, offset):
		return true
	case codeWord().MatchString(value):
		return false
	case alone && startsLine(before) && s.text[n.end] == ':' && !strings.ContainsAny(value, "_"+capitals):
		return s.offer(n, offset, end, given) // code seldom has a line of a key and one small word
	case alone && isRandom(value):
		return s.offer(n, offset, end, given)
	}
	return s.offer(n, offset, end, nearby)
}

// isCode reports whether a bare value is a call, an index or a member. Settings may hold scripts, and so code too.
func (s *scanner) isCode(value string, quote byte, fillsLine bool) bool {
	switch {
	case !codeShape().MatchString(value):
		return false
	case s.unquoted == lang.Identifier && quote == 0:
		return true
	case s.unquoted == lang.Literal && fillsLine && hasDigit(value) && !strings.ContainsAny(value, "(["):
		return secretWord().MatchString(value)
	}
	return !isRandom(value) || hasSuffix(value, "(", ")") && strings.Contains(value, ".")
}

// bareWord returns the word at offset, without the signs that end it where it stands.
func (s *scanner) bareWord(before string, offset int, quote byte, tight bool) string {
	value := ahead(s.text, offset, max(maxBare, skip(ahead(s.text, offset, maxValue), 0, base64Bytes)+len("==")))
	enders := " \t\r\n\"'`"
	if quote != 0 {
		enders += `\`
	} else if s.unquoted == lang.Literal && hasLoneQuote(restOfLine(value, 0, maxBare)) && startsLine(before) {
		enders = "\r\n"
	}
	if end := strings.IndexAny(value, enders); end >= 0 {
		value = value[:end]
	}
	value, _, _ = strings.Cut(value, "</")
	if tight { // a query or a connection string goes on after its value
		cut := strings.IndexAny(value, "&;,")
		if cut > 0 && (hasSuffix(before, ";", "?", "&") || startsParameter().MatchString(value[cut:])) {
			value = value[:cut]
		}
	}
	if s.unquoted != lang.Literal || !startsLine(before) || strings.HasSuffix(value, ";") {
		value = strings.TrimRight(value, ",;")
		if !strings.ContainsAny(value, "({[") {
			value = strings.TrimRight(value, ")}]")
		}
	}
	return value
}

// hasLoneQuote reports whether the rest of a line is one word with a quote in it that nothing closes.
func hasLoneQuote(rest string) bool {
	return strings.Count(rest, `"`)+strings.Count(rest, "'")+strings.Count(rest, "`") == 1 &&
		!strings.ContainsAny(rest, " \t") && !isQuote(rest[0]) && !isQuote(rest[len(rest)-1])
}

var (
	startsParameter = lex.LazyPattern(`^[&;,][A-Za-z_]{3,}(?:=|$)`)
	nextItem        = lex.LazyPattern(`^\s+- +`)
	encodingType    = lex.LazyPattern(`^[057] `) // as in a router's "password 0 x"
	lineStart       = lex.LazyPattern(`^[ \t]*(?:[-#] *|export |ENV |ARG )?[\w.-]*$`)
)

// startsLine reports whether the name that follows before is the first thing on its line.
func startsLine(before string) bool {
	return len(before) < maxStatement && lineStart().MatchString(before)
}

// isSetting reports whether name=value, after the text before, is in the style of a shell, a flag, a properties file
// or a query rather than of a keyword argument.
func isSetting(before, name string) bool {
	return name == strings.ToUpper(name) || name[0] == '-' || before == "" || hasSuffix(before, ".", "?", "&", ";")
}

// offerRestOfLine offers a value of several words.
func (s *scanner) offerRestOfLine(n name, offset int) bool {
	value, _, _ := strings.Cut(restOfLine(s.text, offset, maxStatement), " #")
	return s.offer(n, offset, offset+len(strings.TrimRight(value, " \t")), given)
}

// directive reads a value that only a space parts from its name: a flag, a macro, or a line of a server's settings.
func (s *scanner) directive(n name, before string, offset int) {
	flag := s.text[n.start] == '-'
	if flag && hasSuffix(before, "- ") { // each argument is an item of a list
		offset += len(nextItem().FindString(ahead(s.text, offset, maxName)))
	}
	if !blankBytes[s.text[offset-1]] {
		return
	}
	offset += len(encodingType().FindString(ahead(s.text, offset, 2)))
	if _, quoted := quotedAt(s.text, offset); quoted {
		t := nearby
		if flag || startsLine(before) ||
			hasSuffix(before, "define ", "@", ":", "set ", "WITH ", "with ", "ENCRYPTED ") {
			t = given
		}
		s.quotedValue(n, offset, t)
		if hasSuffix(n.words[len(n.words)-1], "auth") {
			s.positional(n, offset, userAndPassword)
		}
		return
	}
	quote := openQuote(before)
	if s.unquoted == lang.Identifier && quote == 0 && !inComment(before) && (!flag || !hasSuffix(before, " ")) {
		return
	}
	value := s.bareWord(before, offset, quote, false)
	end := offset + len(value)
	if hasPrefix(value, "-") || codeShape().MatchString(value) {
		return
	}
	t := nearby
	isLine := startsLine(before) && !inComment(before) && lineEnd().MatchString(ahead(s.text, end, 80))
	if s.unquoted == lang.Literal && (isLine || flag && !inComment(before)) {
		t = given
	}
	inSettings := s.unquoted == lang.Literal && n.level == tokenName && !hasDigit(s.text[n.start:n.end])
	if flag || n.level == passwordName || isLine || inSettings {
		s.offer(n, offset, end, t)
	}
}
