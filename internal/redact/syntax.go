package redact

import (
	"path"
	"slices"
	"strings"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// unquotedIn returns what a word without quotes is in a file, or in the file that a template of that name makes.
func unquotedIn(file string) lang.Unquoted {
	name := strings.ToLower(path.Base(file))
	for _, wrapper := range []string{".j2", ".tmpl", ".tpl", ".erb", ".template", ".in"} {
		name = strings.TrimSuffix(name, wrapper)
	}
	if known := lang.Of(name).Unquoted; known != lang.Either {
		return known
	}
	if hasSuffix(name, "rc") || hasPrefix(name, "dockerfile", "containerfile", "makefile", "procfile", ".env") {
		return lang.Literal
	}
	return lang.Either
}

var (
	translationFolder = lex.LazyPattern(`(?:^|/)(?:i18n|l10n|locales?|lang|translations)/|\.strings$`)
	// A file such as messages_de.properties or messages/pt-BR.json.
	translationFile = lex.LazyPattern(
		`(?:i18n|l10n|locale|translation|messages)(?:[^/]*|.*/[a-z]{2}(?:[-_][a-z]+)?(?:\.\w+|/[^/]+))$`)
)

// holdsTranslations reports whether a file holds labels. Code does so only in a folder that is kept for them.
func holdsTranslations(file string) bool {
	file = strings.ToLower(file)
	if !contains(file, "i18n", "l10n", "locale", "lang/", "translation", "messages", ".strings") {
		return false
	}
	return translationFolder().MatchString(file) ||
		lang.Of(file).Unquoted != lang.Identifier && translationFile().MatchString(file)
}

// openQuote returns the quote of the string that is open at the end of a line's first part, or 0.
func openQuote(before string) byte {
	if len(before) >= maxStatement { // the start of the line is out of sight
		return 0
	}
	var open byte
	for i := 0; i < len(before); i++ {
		switch c := before[i]; {
		case c == '\\':
			i++
		case c == open:
			open = 0
		case open == 0 && isQuote(c) && !isApostrophe(before, i):
			open = c
		}
	}
	return open
}

// inLongString reports whether offset is between triple quotes or backticks, where code keeps settings and scripts.
func (s *scanner) inLongString(offset int) bool {
	if s.longQuotes == nil {
		s.longQuotes = longQuotesOf(s.text)
	}
	passed, _ := slices.BinarySearch(s.longQuotes, offset)
	return passed%2 == 1 && passed < len(s.longQuotes)
}

// longQuotesOf returns the offsets of the quotes that open and close strings of several lines.
func longQuotesOf(text string) []int {
	quotes := []int{}
	open := ""
	for i := 0; i < len(text); i++ {
		if !isQuote(text[i]) {
			continue
		}
		quote := text[i : i+1]
		switch {
		case hasPrefix(text[i:], `"""`, `'''`):
			quote = text[i : i+3]
		case quote != "`":
			continue
		}
		if open == quote {
			open = ""
			quotes = append(quotes, i)
		} else if before := lineBefore(text, i); open == "" && openQuote(before) == 0 && !inComment(before) {
			open = quote
			quotes = append(quotes, i)
		}
		i += len(quote) - 1
	}
	return quotes
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// isApostrophe tells the mark in "don't" and Rust's &'a from the quote in b'text'.
func isApostrophe(text string, i int) bool {
	if text[i] != '\'' || hasSuffix(text[:i], " rb", " br", "=rb", "=br", "(rb", "(br") {
		return false
	}
	return i > 0 && text[i-1] == '&' || i > 1 && lex.IsLower(text[i-1]) && lex.IsLower(text[i-2]|0x20)
}

// skipStringPrefix returns the offset of the quote in a string such as b"text" or @"text", or else offset.
func skipStringPrefix(text string, offset int) int {
	for _, prefix := range []string{"b", "r", "u", "L", "@", "rb", "br", "u8"} {
		quote := offset + len(prefix)
		if quote < len(text) && isQuote(text[quote]) && text[offset:quote] == prefix {
			return quote
		}
	}
	return offset
}

// inComment reports whether a comment has begun in a line's first part.
func inComment(before string) bool {
	return hasPrefix(strings.TrimSpace(before), "#", "//", "* ", "/*", "-- ") || contains(before, " // ", " # ")
}

// A literal is the content text[start:end] of a string, and the offset after its closing quote.
type literal struct{ start, end, next int }

// quotedAt reads the string that opens at offset. Its quotes may be tripled, or escaped because it stands in another.
func quotedAt(text string, offset int) (literal, bool) {
	quote := ahead(text, offset, 1)
	switch {
	case hasPrefix(text[offset:], `"""`, `'''`):
		quote = ahead(text, offset, 3)
	case hasPrefix(text[offset:], `\"`, `\'`):
		quote = ahead(text, offset, 2)
	case quote == "" || !isQuote(quote[0]):
		return literal{}, false
	}
	multiline := len(quote) == 3 || quote == "`"
	start := offset + len(quote)
	for end := start; end < min(len(text), start+maxValue); end++ {
		switch c := text[end]; {
		case c == quote[0] && strings.HasPrefix(text[end:], quote):
			return literal{start, end, end + len(quote)}, true
		case c == '\\' && !hasPrefix(text[end+1:], "\n"):
			end++
		case c == '\n' && !multiline:
			return literal{}, false
		}
	}
	return literal{}, false
}
