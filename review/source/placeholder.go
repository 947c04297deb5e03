package source

import (
	"crypto/sha256"
	"encoding/base32"
	"fmt"
	"regexp"
	"sort"
	"strings"

	"reviewer/internal/redact"
)

// The words that open a placeholder.
const (
	secretWord  = "REDACTED"
	payloadWord = "OMITTED"
)

// placeholder matches what stands for one secret or payload in a view, and its plain form.
var placeholder = regexp.MustCompile(`\[(` + secretWord + `|` + payloadWord + `)[-0-9a-z]*\]`)

// Plain makes all placeholders of secrets in s alike, and those of payloads too. Their labels hold only within one
// run, so text that is stored, or compared with that of another run, goes through Plain first.
func Plain(s string) string {
	if !mayHoldPlaceholder(s) {
		return s
	}
	return placeholder.ReplaceAllString(s, "[$1]")
}

func mayHoldPlaceholder(s string) bool {
	return strings.Contains(s, "["+secretWord) || strings.Contains(s, "["+payloadWord)
}

// IsLiteral reports whether s holds no placeholder and no escape, and so means in a file what it says.
func IsLiteral(s string) bool { return !placeholder.MatchString(s) && !escape.MatchString(s) }

// MayMatchPlaceholder reports whether piece could match, in any letter case, part of a placeholder or an escape. A
// search for it must then look at the view, and not only at the text. The piece must not hold a square bracket.
func MayMatchPlaceholder(piece string) bool {
	piece = strings.ToUpper(piece)
	overlaps := func(word string) bool { return strings.Contains(word, piece) || strings.HasPrefix(piece, word+"-") }
	return overlaps(secretWord) || overlaps(payloadWord) || overlaps(escapedCR) ||
		strings.ContainsAny(piece, escapeOpen+escapeClose)
}

// A mask is a part of a text, within one line, that the view leaves out.
type mask struct {
	redact.Span
	word string
}

// masksOf returns the secrets and payloads of a text, in order and without overlap.
func masksOf(path, text string) []mask {
	escapes := escapesIn(text)
	secrets := withWholeEscapes(secretsOf(path, text), escapes)
	data := withWholeEscapes(payloads(text), escapes)
	var masks []mask
	for len(secrets) > 0 || len(data) > 0 {
		var next mask
		if len(data) == 0 || len(secrets) > 0 && secrets[0].Start <= data[0].Start {
			next = mask{secrets[0], secretWord}
			secrets = secrets[1:]
		} else {
			next = mask{data[0], payloadWord}
			data = data[1:]
		}
		if last := len(masks) - 1; last >= 0 && next.Start < masks[last].End {
			masks[last].End = max(masks[last].End, next.End)
		} else {
			masks = append(masks, next)
		}
	}
	return masks
}

func escapesIn(text string) [][]int {
	if !strings.Contains(text, escapeOpen) {
		return nil
	}
	return escape.FindAllStringIndex(text, -1)
}

// withWholeEscapes widens the spans that begin or end inside an escape, whose digits can look like a secret.
func withWholeEscapes(spans []redact.Span, escapes [][]int) []redact.Span {
	around := func(offset int) (start, end int) {
		i := sort.Search(len(escapes), func(i int) bool { return escapes[i][1] > offset })
		if i < len(escapes) && escapes[i][0] < offset {
			return escapes[i][0], escapes[i][1]
		}
		return offset, offset
	}
	for i := range spans {
		spans[i].Start, _ = around(spans[i].Start)
		_, spans[i].End = around(spans[i].End)
	}
	return spans
}

// secretsOf looks past NUL characters, which stand between the letters of UTF-16 that nothing declares.
func secretsOf(path, text string) []redact.Span {
	spans := redact.Spans(path, strings.ReplaceAll(text, "\x00", ""))
	at := 0
	passed := 0
	offsetOf := func(n int) int { // of the nth byte that is not NUL, for rising n
		for ; passed < n || text[at] == 0; at++ {
			if text[at] != 0 {
				passed++
			}
		}
		return at
	}
	for i, span := range spans {
		spans[i] = redact.Span{Start: offsetOf(span.Start), End: offsetOf(span.End-1) + 1}
	}
	return spans
}

// labels give each hidden value of a file its placeholder, such as [REDACTED-2-k3f7x2ab]. The number counts values in
// the order in which they were met. The tag comes from the path alone, so a placeholder means nothing in another file.
type labels struct {
	path    string
	byValue map[string]string
	last    int
}

// of returns the placeholder for a value. A new one is never one of those that the file spells out itself.
func (l *labels) of(value, word string, spelledOut map[string]bool) string {
	for l.byValue[value] == "" || spelledOut[l.byValue[value]] {
		l.last++
		sum := sha256.Sum256([]byte(l.path))
		tag := strings.ToLower(base32.StdEncoding.EncodeToString(sum[:5]))
		l.byValue[value] = fmt.Sprintf("[%s-%d-%s]", word, l.last, tag)
	}
	return l.byValue[value]
}

// placeholdersIn returns the parts of text that look like placeholders.
func placeholdersIn(text string) map[string]bool {
	found := map[string]bool{}
	if mayHoldPlaceholder(text) {
		for _, label := range placeholder.FindAllString(text, -1) {
			found[label] = true
		}
	}
	return found
}
