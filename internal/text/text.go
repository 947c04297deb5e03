// Package text turns files into text, and cuts text to size.
package text

import (
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8 with LF line ends. UTF-16 needs its byte order mark; other bytes become U+FFFD.
func Decode(data []byte) string {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // replaces, never fails
	return strings.ReplaceAll(strings.ToValidUTF8(string(decoded), "\uFFFD"), "\r\n", "\n")
}

// Clip cuts s to about limit bytes, between characters, and marks the cut.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:max(0, limit)], "") + "…"
}

// OneLine folds every run of white space in s into one space.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
