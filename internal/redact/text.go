package redact

import (
	"slices"
	"strings"
	"unicode"
)

const (
	capitals      = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	alphanumerics = capitals + "abcdefghijklmnopqrstuvwxyz0123456789"
)

var (
	wordBytes      = byteSet(alphanumerics + "_-")
	longValueBytes = byteSet(alphanumerics + "_-+/=.%")
)

func byteSet(members string) *[256]bool {
	var set [256]bool
	for i := range len(members) {
		set[members[i]] = true
	}
	return &set
}

// skip returns the offset of the first byte from offset on that is not in set.
func skip(text string, offset int, set *[256]bool) int {
	for offset < len(text) && set[text[offset]] {
		offset++
	}
	return offset
}

// A trigram is a hash of three bytes that ignores letter case.
type trigram uint16

const trigrams = 1 << 15

// next drops the first of the three bytes and appends c.
func (t trigram) next(c byte) trigram { return (t<<5 | trigram(c&31)) % trigrams }

// trigramOf hashes the first three bytes of word.
func trigramOf(word string) trigram {
	var t trigram
	for i := range min(3, len(word)) {
		t = t.next(word[i])
	}
	return t
}

// firstGroup returns the bounds of the first group that took part in a match, or of the match if none did.
func firstGroup(match []int) (start, end int) {
	for i := 2; i < len(match); i += 2 {
		if match[i] >= 0 {
			return match[i], match[i+1]
		}
	}
	return match[0], match[1]
}

// ahead returns at most n bytes of text from offset on.
func ahead(text string, offset, n int) string { return text[offset:min(offset+n, len(text))] }

// statementAt returns maxStatement bytes from offset on. If they end in a long value, it returns that value whole, and
// a little of what follows it.
func statementAt(text string, offset int) string {
	end := min(offset+maxStatement, len(text))
	valueEnd := skip(ahead(text, 0, end+maxValue), end, longValueBytes)
	return ahead(text, offset, valueEnd-offset+maxName)
}

// restOfLine returns at most n bytes from offset to the end of its line.
func restOfLine(text string, offset, n int) string {
	line, _, _ := strings.Cut(ahead(text, offset, n), "\n")
	return strings.TrimSuffix(line, "\r")
}

// lineBefore returns the part of a line that stands before offset, up to maxStatement bytes of it.
func lineBefore(text string, offset int) string {
	before := text[max(0, offset-maxStatement):offset]
	return strings.TrimPrefix(before[strings.LastIndexByte(before, '\n')+1:], "\uFEFF")
}

func hasDigit(s string) bool  { return strings.ContainsFunc(s, unicode.IsDigit) }
func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func hasSuffix(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}

func contains(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
