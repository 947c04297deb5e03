package report

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Style is what a terminal can show.
type Style struct {
	Color bool
	Width int // in columns; 0 means do not wrap
}

// ANSI select-graphic-rendition codes.
const (
	plain   = ""
	bold    = "1"
	faint   = "2"
	red     = "1;31"
	green   = "1;32"
	yellow  = "1;33"
	cyan    = "36"
	added   = "32"
	removed = "31"
)

// maxMeasure is the longest line of prose that is still easy to read.
const maxMeasure = 110

// Wrap returns text as printable lines that fit the window.
func (s Style) Wrap(text string) string {
	t := screen{Style: s}
	t.paragraph("", plain, text)
	return t.String()
}

// A screen lays text out for a terminal or a log.
type screen struct {
	strings.Builder
	Style
}

func (t *screen) fits(line string) bool {
	return t.Width <= 0 || uniseg.StringWidth(oneLine(line)) <= t.Width
}

func (t *screen) heading(text string) {
	t.WriteString("\n")
	t.paragraph("", bold, text)
}

// paragraph wraps text at blanks. Each line is made printable last, since wrapping may bring :: to its start.
func (t *screen) paragraph(indent, color, text string) {
	var line []string
	columns := len(indent)
	flush := func() {
		if len(line) > 0 {
			t.WriteString(indent + t.paint(color, strings.Join(line, " ")) + "\n")
		}
		line, columns = line[:0], len(indent)
	}
	for word := range strings.FieldsSeq(oneLine(text)) {
		width := uniseg.StringWidth(word)
		if t.Width > 0 && columns+width > min(t.Width, maxMeasure) {
			flush()
		}
		line, columns = append(line, word), columns+width+1
	}
	flush()
}

// clip cuts text to what is left of a line whose first columns are taken.
func (t *screen) clip(text string, taken int) string {
	if t.Width <= 0 || taken+uniseg.StringWidth(text) <= t.Width {
		return text
	}
	end := 0
	for characters := uniseg.NewGraphemes(text); characters.Next(); _, end = characters.Positions() {
		if taken += characters.Width(); taken >= t.Width {
			break
		}
	}
	return text[:end] + "…"
}

func (t *screen) paint(color, text string) string {
	if !t.Color || color == plain {
		return Printable(text)
	}
	return "\x1b[" + color + "m" + Printable(text) + "\x1b[0m"
}
