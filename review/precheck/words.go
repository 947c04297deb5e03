package precheck

import (
	"iter"
	"strings"
)

func isWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// wordsOf yields the runs of letters, digits and underscores in s, with their offsets.
func wordsOf(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(s); i++ {
			start := i
			for i < len(s) && isWordByte(s[i]) {
				i++
			}
			if i > start && !yield(start, s[start:i]) {
				return
			}
		}
	}
}

var wordBoundary = lazyPattern(`[^_]_[^_]|[a-z0-9][A-Z]|[A-Z]{2}[a-z]`)

// isCompound reports whether a name is made of several words, and so is unlikely to mean two things.
func isCompound(name string) bool { return wordBoundary().MatchString(name) }

func containsAny(s string, parts ...string) bool {
	for _, part := range parts {
		if strings.Contains(s, part) {
			return true
		}
	}
	return false
}
