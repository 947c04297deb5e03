// Package view is the change as a model sees it: numbered rows of code, and the way back from a quote to its row.
package view

import (
	"sort"
	"strconv"
	"strings"
	"sync"

	"reviewer/internal/text"
	"reviewer/review/code"
	"reviewer/review/source"
)

// A Mark says what the change did to a row.
type Mark string

// The marks, as a diff writes them.
const (
	Added     Mark = "+"
	Removed   Mark = "-"
	Unchanged Mark = " "
)

// maxContextBytes bounds a row that is shown only as context. A row under review keeps all that changed.
const maxContextBytes = 300

// A Row is one line of a file's diff.
type Row struct {
	Mark  Mark
	Line  int    // 1-based; in the old version for a removed row
	At    int    // the new line that the row is, or stood before
	Index int    // position among all rows of the file; a jump is a gap
	Text  string // masked
}

// Changed reports whether the row was added or removed.
func (r Row) Changed() bool { return r.Mark != Unchanged }

// AsContext returns the row cut to the length that context may take.
func (r Row) AsContext() Row {
	r.Text = text.Clip(r.Text, maxContextBytes)
	return r
}

// A Listing is rows of one file, in order. Those that Change returns are whole and shared: do not modify them.
type Listing struct {
	Path string
	Rows []Row

	// A whole listing is searched many times, so it keeps these.
	foldedRows    func() []string
	squeezedSides func() []side
}

func wholeListing(path string, before, after *code.File, d *code.Diff) Listing {
	var old, current []string
	if before != nil {
		old = before.Lines()
	}
	if after != nil {
		current = after.Lines()
	}
	rows := make([]Row, 0, len(current))
	next := 0
	keepUpTo := func(end int) {
		for ; next < end; next++ {
			rows = append(rows, Row{Unchanged, next + 1, next + 1, len(rows), current[next]})
		}
	}
	if d != nil {
		for _, edit := range d.Edits {
			keepUpTo(edit.NewStart)
			removed, added := source.Narrow(old[edit.OldStart:edit.OldEnd], current[edit.NewStart:edit.NewEnd])
			for i, line := range removed {
				rows = append(rows, Row{Removed, edit.OldStart + i + 1, next + 1, len(rows), line})
			}
			for _, line := range added {
				next++
				rows = append(rows, Row{Added, next, next, len(rows), line})
			}
		}
	}
	keepUpTo(len(current))
	return Listing{
		Path:          path,
		Rows:          rows,
		foldedRows:    sync.OnceValue(func() []string { return fold(rows) }),
		squeezedSides: sync.OnceValue(Listing{Path: path, Rows: rows}.sides),
	}
}

// Lines returns the rows that are new lines start to end, as context.
func (l Listing) Lines(start, end int) Listing {
	part := Listing{Path: l.Path}
	for _, row := range l.Rows[l.IndexOf(start):l.IndexOf(end+1)] {
		if row.Mark != Removed {
			row.Index = row.Line
			part.Rows = append(part.Rows, row.AsContext())
		}
	}
	return part
}

// IndexOf returns the position of the first row at or after a new line. Rows removed just before the line count.
func (l Listing) IndexOf(line int) int {
	return sort.Search(len(l.Rows), func(i int) bool { return l.Rows[i].At >= line })
}

// LastLine returns the number of the last new line, or 0 if there is none.
func (l Listing) LastLine() int {
	if len(l.Rows) == 0 {
		return 0
	}
	last := l.Rows[len(l.Rows)-1]
	if last.Mark == Removed {
		return last.At - 1
	}
	return last.At
}

// Count returns how many rows have a mark.
func (l Listing) Count(mark Mark) (n int) {
	for _, row := range l.Rows {
		if row.Mark == mark {
			n++
		}
	}
	return n
}

// Bytes is about the length of String.
func (l Listing) Bytes() int {
	const rowOverhead = len("123+ \n")
	n := len(l.Path)
	for _, row := range l.Rows {
		n += rowOverhead + len(row.Text)
	}
	return n
}

// String renders the rows. Each starts with a number or a mark, so that code can never pass for the prompt around it.
func (l Listing) String() string {
	var b strings.Builder
	for i, row := range l.Rows {
		if i > 0 && row.Index != l.Rows[i-1].Index+1 {
			b.WriteString("...\n")
		}
		if row.Mark != Removed {
			b.WriteString(strconv.Itoa(row.Line))
		}
		line := string(row.Mark) + " " + row.Text
		if !row.Changed() || row.Text == "" { // blanks at the end of a changed row may be the change
			line = strings.TrimRight(line, " ")
		}
		b.WriteString(line)
		b.WriteByte('\n')
	}
	return b.String()
}

// Name returns a path as prompts write it: as it is, unless it could break a line.
func Name(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsGraphic(r) }) {
		return strconv.Quote(path)
	}
	return path
}

// Quoted renders untrusted prose with every line prefixed, so that none can pass for the prompt around it.
func Quoted(prose string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(prose), "\n", "\n> ") + "\n"
}
