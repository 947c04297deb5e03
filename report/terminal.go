package report

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"reviewer/review/result"
)

// Style is what a terminal can show.
type Style struct {
	Color bool
	Width int // in columns; 0 means do not wrap
}

// A terminal summary stays short; the report files have the whole lists.
const (
	shownOmissions = 8
	shownPaths     = 3
)

// ANSI select-graphic-rendition codes.
const (
	plain  = ""
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
	cyan   = "36"
)

var severityColors = map[result.Severity]string{result.Blocker: red, result.Major: red, result.Minor: yellow, result.Nit: cyan}

// Terminal writes the verdict, the ranked findings, what was not read, and what the run took.
func Terminal(w io.Writer, r *result.Result, s Style) error {
	t := &terminal{Style: s}
	v := verdictOf(r)
	color := yellow
	if v.clean {
		color = green
	}
	t.paragraph("", color, v.headline)
	t.paragraph("", plain, v.detail)
	if len(r.Problems) > 0 {
		t.WriteString("\n")
		t.paragraph("", bold, "What went wrong")
	}
	for _, problem := range r.Problems {
		t.paragraph("  ", plain, problem)
	}
	for _, f := range r.Findings {
		t.finding(f)
	}
	t.omissions(omissions(r))
	if r.Usage.Requests > 0 {
		t.WriteString("\n")
		t.paragraph("", faint, usageLine(r))
	}
	_, err := io.WriteString(w, t.String())
	return err
}

type terminal struct {
	strings.Builder
	Style
}

// finding opens with a line in the form of a compiler's, which editors follow and which is never wrapped.
func (t *terminal) finding(f result.Finding) {
	labels := []string{f.ID}
	for _, c := range caveats(f) {
		labels = append(labels, c.label)
	}
	fmt.Fprintf(t, "\n%s: %s: %s %s\n", t.paint(bold, f.Location()), t.paint(severityColors[f.Severity], string(f.Severity)),
		Printable(f.Title), t.paint(faint, "["+strings.Join(labels, ", ")+"]"))
	t.paragraph("    ", plain, f.Rationale)
}

func (t *terminal) omissions(all []omission) {
	if len(all) == 0 {
		return
	}
	t.WriteString("\n")
	t.paragraph("", bold, "Not reviewed")
	rest := 0
	for i, o := range all {
		if i >= shownOmissions {
			rest += len(o.paths)
			continue
		}
		paths := strings.Join(o.paths[:min(len(o.paths), shownPaths)], ", ")
		if more := len(o.paths) - shownPaths; more > 0 {
			paths += fmt.Sprintf(" and %d more", more)
		}
		t.paragraph("  ", plain, o.String())
		t.paragraph("    ", faint, paths)
	}
	if rest > 0 {
		t.paragraph("  ", plain, "and "+Count(rest, "more file")+", listed in findings.json")
	}
}

// paragraph wraps text at blanks. Each line is made printable last, since wrapping may bring :: to its start.
func (t *terminal) paragraph(indent, color, text string) {
	var line []string
	columns := len(indent)
	flush := func() {
		if len(line) > 0 {
			t.WriteString(indent + t.paint(color, strings.Join(line, " ")) + "\n")
		}
		line, columns = line[:0], len(indent)
	}
	for word := range strings.FieldsSeq(oneLine(text)) {
		width := utf8.RuneCountInString(word)
		if t.Width > 0 && columns+width > t.Width {
			flush()
		}
		line, columns = append(line, word), columns+width+1
	}
	flush()
}

func (t *terminal) paint(color, text string) string {
	if !t.Color || color == plain {
		return Printable(text)
	}
	return "\x1b[" + color + "m" + Printable(text) + "\x1b[0m"
}
