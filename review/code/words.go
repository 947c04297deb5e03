package code

import (
	"iter"
	"strings"
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// isWordByte accepts the bytes of an identifier. A $ is not one, so PHP's $name and Svelte's $store match their
// declarations.
func isWordByte(c byte) bool { return wordBytes[c] }

var wordBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = c == '_' || c >= 0x80 || isDigit(byte(c)) || isUpper(byte(c)) || isLower(byte(c))
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// byteAt returns s[i], or 0 outside s.
func byteAt(s string, i int) byte {
	if i < 0 || i >= len(s) {
		return 0
	}
	return s[i]
}

func oneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func firstWord(s string) string {
	end := 0
	for end < len(s) && isWordByte(s[end]) {
		end++
	}
	return s[:end]
}

func lastWord(s string) string {
	start := len(s)
	for start > 0 && isWordByte(s[start-1]) {
		start--
	}
	return s[start:]
}

// words yields the identifiers of s with their offsets.
func words(s string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for i := 0; i < len(s); i++ {
			if isWordByte(s[i]) {
				word := firstWord(s[i:])
				if !isDigit(s[i]) && !yield(i, word) {
					return
				}
				i += len(word)
			}
		}
	}
}

// occurrences yields the offsets at which term stands in s without being part of a longer word.
func occurrences(s, term string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; term != ""; {
			i := strings.Index(s[from:], term)
			if i < 0 {
				return
			}
			start, end := from+i, from+i+len(term)
			joined := isWordByte(s[start]) && isWordByte(byteAt(s, start-1)) ||
				isWordByte(s[end-1]) && isWordByte(byteAt(s, end))
			if !joined && !yield(start) {
				return
			}
			from = end
		}
	}
}

func mentions(s, term string) bool {
	for range occurrences(s, term) {
		return true
	}
	return false
}

// isCompound reports whether name is made of several words, and so is unlikely to mean two things.
func isCompound(name string) bool {
	name = strings.Trim(name, "_./-")
	for i := 1; i < len(name); i++ {
		if oneOf(name[i], "_./-:") || isUpper(name[i]) && (isLower(name[i-1]) || isLower(byteAt(name, i+1))) {
			return true
		}
	}
	return false
}

// closing returns the offset after the bracket that closes the one at the start of s, or 0 if s lacks it.
func closing(s string) int {
	open := s[0]
	shut := ")]}>"[strings.IndexByte("([{<", open)]
	depth := 0
	for i := range len(s) {
		switch {
		case s[i] == open:
			depth++
		case s[i] == shut && (shut != '>' || !oneOf(s[i-1], "-=")):
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

func clip(s string, n int) string { return s[:min(len(s), n)] }

func trimLeft(s string) string {
	for s != "" && (s[0] == ' ' || s[0] == '\t' || s[0] == '\n') {
		s = s[1:]
	}
	return s
}

func trimRight(s string) string {
	for s != "" && oneOf(s[len(s)-1], " \t\n") {
		s = s[:len(s)-1]
	}
	return s
}
