package source

import (
	"encoding/base64"
	"encoding/hex"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reviewer/internal/redact"
)

const (
	minPayloadBytes = 512  // longer than any name, hash or key that a reviewer needs to see
	maxScriptBytes  = 8192 // encoded text up to this size is shown, since it may be a script
)

// payloads returns the long runs of base64 or hex in text. A run has no space, bracket, quote or dot in it, so it
// cannot hold a statement or a call.
func payloads(text string) []redact.Span {
	spans := wrappedPayloads(text)
	for run := range base64Runs(text, minPayloadBytes) {
		if isPayload(text[run.Start:run.End], text[:run.Start]) {
			spans = append(spans, run)
		}
	}
	slices.SortFunc(spans, func(a, b redact.Span) int { return a.Start - b.Start })
	return spans
}

// base64Runs yields the runs of base64 characters that have at least minBytes.
func base64Runs(text string, minBytes int) iter.Seq[redact.Span] {
	return func(yield func(redact.Span) bool) {
		// A run that is long enough covers one of the bytes that are probed.
		for probe := minBytes - 1; probe < len(text); probe += minBytes {
			start := probe
			end := probe
			for end < len(text) && isBase64(text[end]) {
				end++
			}
			for end > probe && start > 0 && isBase64(text[start-1]) {
				start--
			}
			if end-start >= minBytes && !yield(redact.Span{Start: start, End: end}) {
				return
			}
			probe = end
		}
	}
}

func isBase64(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c == '+' || c == '/' || c == '-' || c == '_'
}

func isPayload(run, before string) bool {
	if len(run) <= maxScriptBytes && encodesText(run) {
		return false
	}
	return strings.HasSuffix(before, ";base64,") || isHex(run) || looksRandom(run)
}

func isHex(run string) bool {
	run = strings.TrimPrefix(run, "0x")
	return strings.Trim(run, "0123456789abcdefABCDEF") == "" && strings.ContainsAny(run, "0123456789")
}

// looksRandom tells base64 from a long path or sum of names, which has fewer symbols or capitals, or more separators.
func looksRandom(run string) bool {
	var used [256]bool
	var symbols, capitals, separators int
	for _, c := range []byte(run) {
		if !used[c] {
			used[c] = true
			symbols++
		}
		switch {
		case 'A' <= c && c <= 'Z':
			capitals++
		case c == '+' || c == '/' || c == '-' || c == '_':
			separators++
		}
	}
	// Random base64 has all 64 symbols, 41% capitals and 3% separators.
	return symbols >= 48 && capitals*100 >= 30*len(run) && separators*100 <= 7*len(run)
}

var fromURLSafe = strings.NewReplacer("-", "+", "_", "/")

func encodesText(run string) bool {
	decoded, err := hex.DecodeString(strings.TrimPrefix(run, "0x"))
	if err != nil {
		decoded, err = base64.RawStdEncoding.DecodeString(fromURLSafe.Replace(run))
	}
	isBinary := func(r rune) bool { return r == utf8.RuneError || unicode.IsControl(r) && !unicode.IsSpace(r) }
	// A wrapped value lacks its last piece, and so may stop inside a character.
	whole := strings.TrimRight(string(decoded), string(utf8.RuneError))
	return err == nil && !strings.ContainsFunc(whole, isBinary)
}
