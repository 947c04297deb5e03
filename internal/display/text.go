// Package display lays out runs and findings as lines for a terminal. All text that it is given is made printable.
package display

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"reviewer/report"
	"reviewer/review/result"
)

// A Tone is an ANSI select-graphic-rendition code. Only the 16 basic colours are used, which follow the user's theme.
type Tone string

// The tones.
const (
	Plain  Tone = ""
	Bold   Tone = "1"
	Faint  Tone = "2"
	Red    Tone = "31"
	Green  Tone = "32"
	Yellow Tone = "33"
	Cyan   Tone = "36"
	Alarm  Tone = "1;31"
)

// ToneOf returns the tone of a severity.
func ToneOf(severity result.Severity) Tone {
	return map[result.Severity]Tone{result.Blocker: Alarm, result.Major: Red, result.Minor: Yellow, result.Nit: Cyan}[severity]
}

// A Pen writes for one terminal.
type Pen report.Style

// Paint returns text as one printable line in a tone.
func (p Pen) Paint(tone Tone, text string) string {
	if text = report.Printable(text); !p.Color || tone == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(tone) + "m" + text + "\x1b[0m"
}

// Wrap breaks text into lines that fit, each after indent. It keeps the text's own line breaks and indentation.
func (p Pen) Wrap(indent string, tone Tone, text string) []string {
	var lines []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		line = report.Printable(expandTabs(strings.TrimRight(line, "\r\n")))
		if room := p.Width - ansi.StringWidth(indent); room > 0 {
			line = ansi.Wrap(line, room, "")
		}
		for part := range strings.SplitSeq(line, "\n") {
			lines = append(lines, indent+p.Paint(tone, part))
		}
	}
	return lines
}

func expandTabs(s string) string { return strings.ReplaceAll(s, "\t", "    ") }

// Fit cuts or pads painted text to a number of columns.
func Fit(painted string, width int) string {
	painted = ansi.Truncate(painted, max(0, width), "…")
	return painted + strings.Repeat(" ", max(0, width-ansi.StringWidth(painted)))
}

// Table aligns painted cells under a faint heading. Columns that numeric accepts are aligned to the right.
func (p Pen) Table(heading []string, rows [][]string, numeric func(column int) bool) []string {
	widths, top := make([]int, len(heading)), make([]string, len(heading))
	for i, title := range heading {
		top[i] = p.Paint(Faint, title)
	}
	rows = append([][]string{top}, rows...)
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			gap := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
			if numeric != nil && numeric(i) {
				cell, gap = gap+cell, ""
			}
			line.WriteString(cell + gap + "  ")
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
