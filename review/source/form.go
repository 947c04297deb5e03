package source

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// IsBinary reports whether the start of a file holds the character NUL, which is git's test too.
func IsBinary(data []byte, charset string) bool {
	const probeBytes = 8000
	probe := string(data[:min(len(data), probeBytes)])
	charBytes := len(codecFor(probe, charset).lf)
	nul := strings.Repeat("\x00", charBytes)
	if !strings.Contains(probe, nul) {
		return false
	}
	for at := 0; at < len(probe); at += charBytes {
		if strings.HasPrefix(probe[at:], nul) {
			return true
		}
	}
	return false
}

// Verbatim reports whether the 1-based lines first to last are stored just as the view shows them, in UTF-8 and with
// one kind of line end. Only then can a tool that knows nothing of views replace them.
func (f *File) Verbatim(first, last int) (crlf, ok bool) {
	if f.codec.charset != nil || !utf8.ValidString(f.stored) || first == 1 && f.codec.mark != "" {
		return false, false
	}
	end := f.endNear(first - 1)
	for i := first - 1; i < last; i++ {
		if f.lines()[i].Bytes != f.Lines()[i] || f.endNear(i) != end || len(f.Lines()[i]) > hugeLineBytes {
			return false, false
		}
	}
	return end == "\r\n", true
}

// Legend explains the escapes and payloads that the view has, in phrases for a model.
func (f *File) Legend() []string {
	var legend []string
	if strings.Contains(f.text, escapeOpen+"x") {
		legend = append(legend, escapeOpen+"x…"+escapeClose+" is bytes, in hex, that cannot be shown as "+f.codec.name)
	}
	if strings.Contains(f.text, "\r") {
		legend = append(legend, escapedCR+" is a carriage return")
	}
	if slices.ContainsFunc(f.masks(), func(m mask) bool { return m.word == payloadWord }) {
		legend = append(legend, "["+payloadWord+"-…] is base64 or hex data that is left out here")
	}
	return legend
}

// lineEnds describes the ends of the lines: "LF", "CRLF", "" if there is none, or a mix with its rarer kind's lines.
func (f *File) lineEnds() string {
	const maxListed = 10
	var lf, crlf []int
	for i, line := range f.lines() {
		switch line.End {
		case "\n":
			lf = append(lf, i+1)
		case "\r\n":
			crlf = append(crlf, i+1)
		}
	}
	usual := "LF"
	rare := "CRLF"
	rareLines := crlf
	switch {
	case len(lf)+len(crlf) == 0:
		return ""
	case f.usualEnd() == "\r\n":
		usual = "CRLF"
		rare = "LF"
		rareLines = lf
	}
	if len(rareLines) == 0 {
		return usual
	}
	var numbers []string
	for _, line := range rareLines[:min(len(rareLines), maxListed)] {
		numbers = append(numbers, strconv.Itoa(line))
	}
	if len(rareLines) > maxListed {
		numbers = append(numbers, fmt.Sprintf("and %d more", len(rareLines)-maxListed))
	}
	return fmt.Sprintf("%s (but %s on line %s)", usual, rare, strings.Join(numbers, ", "))
}

// usualEnd returns the end that most lines have.
func (f *File) usualEnd() string {
	counts := map[string]int{}
	for _, line := range f.lines() {
		counts[line.End]++
	}
	if counts["\r\n"] > counts["\n"] {
		return "\r\n"
	}
	return "\n"
}

func (f *File) lacksFinalEnd() bool { return f.text != "" && !strings.HasSuffix(f.text, "\n") }

// isPlain reports whether the text is the stored bytes themselves.
func (f *File) isPlain() bool { return f.codec.charset == nil && f.text == f.stored }
