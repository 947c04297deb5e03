package redact

import (
	"slices"
	"strings"
	"unicode"
)

var (
	reference = lazyPattern(`^[$@%!*&:][A-Za-z_][A-Za-z_.:/-]*%?$|^\$[A-Z_0-9]+$|^[<\[{(].*[>\]})]$|^__\w+__$|` +
		`\$[{(]|\{\{|#\{|\{\w*\}|%[sdvq(]|\\\(|<%|^[~.]{0,2}/[a-z_./-]*$|^\w+://|\.\.\.|^ENC[(\[]`)
	standIn = lazyPattern(`(?i)^(x+|\*+|\.+|-+|pass|pwd|passwd|password|secret|token|true|false|null|none|nil|undefined|` +
		`required|optional|inherit|include|omit|same-origin|read|write|hidden|masked|redacted|string|text)$`)
	sampleWord = lazyPattern(`(?i)example|sample|dummy|fake|placeholder|change_?me|your|redacted|xxxx|\.\.\.`)
	sampleRun  = lazyPattern(`(?i)test|mock|secret|passw|token|12345|abcde|00000|aaaaa|deadbeef`)
)

// isReference reports whether a value is a variable, a template or a path, which says where the secret is kept.
func isReference(value string) bool {
	return strings.Contains(value, Placeholder) || reference().MatchString(value)
}

// isStandIn reports whether a value is a keyword, or a blank that is left for the secret.
func isStandIn(value string) bool { return standIn().MatchString(value) }

func hasSampleWord(value string) bool { return sampleWord().MatchString(value) }

// isSample reports whether a person made the value up.
func isSample(value string) bool {
	distinct := len(slices.Compact(slices.Sorted(strings.SplitSeq(value, ""))))
	return distinct < min(len(value)/2, 10) || hasSampleWord(value) || sampleRun().MatchString(value)
}

// isRandom reports whether a value looks generated: it is long, and changes between digits, capitals and small
// letters far more often than words do.
func isRandom(value string) bool {
	if len(value) < 16 || !hasLetter(value) || strings.ContainsAny(strings.TrimRight(value, "="), " \t=") {
		return false
	}
	changes := 0
	for i := 1; i < len(value); i++ {
		a, b := rune(value[i-1]), rune(value[i])
		if unicode.IsDigit(a) && unicode.IsLetter(b) || unicode.IsLetter(a) && unicode.IsDigit(b) ||
			unicode.IsLower(a) && unicode.IsUpper(b) {
			changes++
		}
	}
	return changes*4 >= len(value) && (hasDigit(value) || changes >= 8)
}

func hasDigit(s string) bool  { return strings.ContainsFunc(s, unicode.IsDigit) }
func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

func contains(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
