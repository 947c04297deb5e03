package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// Printable returns s as one line that is safe for a terminal and for a CI log.
func Printable(s string) string { return defuse(oneLine(s)) }

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\t", " ")

func oneLine(s string) string { return visible(lineBreaks.Replace(s)) }

// hidden reports whether r steers a display, or carries text that a reader cannot see.
func hidden(r rune) bool {
	const firstTag, lastTag = 0xE0000, 0xE007F
	return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) ||
		firstTag <= r && r <= lastTag
}

// visible spells hidden characters out: they may be the very defect that a finding shows.
func visible(s string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if hidden(r) {
			b.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// CI runners obey :: at the start of a line, and the ##[ family anywhere in one.
var (
	leadingCommand = regexp.MustCompile(`(?m)^([\t\pZ\p{Cf}]*:)(\p{Cf}*:)`)
	inlineCommand  = regexp.MustCompile(`(?i)##(?:vso|teamcity)?\[`)
)

// defuse breaks up every command to a CI runner with a space.
func defuse(s string) string {
	s = leadingCommand.ReplaceAllString(s, "$1 $2")
	return inlineCommand.ReplaceAllStringFunc(s, func(command string) string {
		return strings.TrimSuffix(command, "[") + " ["
	})
}

// because returns "what: reason", or what alone.
func because(what, reason string) string { return strings.TrimSuffix(what+": "+reason, ": ") }

// Count returns n with an English noun in the right number: "1 file", "3 files", "2 retries".
func Count(n int, noun string) string {
	if n != 1 {
		if stem, ok := strings.CutSuffix(noun, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
			noun = stem + "ie"
		}
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Tokens abbreviates a count of tokens: "950", "12.3K", "1.2M".
func Tokens(n int) string {
	short := func(unit float64) string { return strings.TrimSuffix(fmt.Sprintf("%.1f", float64(n)/unit), ".0") }
	switch {
	case n < 1000:
		return fmt.Sprint(n)
	case n < 999_950: // from here on, the K form would round to 1000K
		return short(1e3) + "K"
	default:
		return short(1e6) + "M"
	}
}
