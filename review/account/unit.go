package account

import (
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/result"
	"reviewer/review/source"
	"reviewer/review/view"
)

// A Unit is a function with changes in it, or a stretch of changed rows outside functions. A later run need not read a
// unit again while it stays the same.
type Unit struct {
	From, To      int    // rows of the file's whole listing; To is exclusive
	Line, EndLine int    // of the head, where those rows stand
	Digest        string // of its rows and what they stand in, but of no line number or path
	IsFunction    bool

	ReadEarlier bool // an earlier run read it, and that reading still holds
	Outdated    bool // an earlier run read it, but code that it depends on has changed since

	missed bool // an item did not read all of it
}

// BlankDigest is that of every unit of blank lines, which mean the same anywhere.
var BlankDigest = result.Digest()

// IsBlank reports whether the unit has only blank lines.
func (u Unit) IsBlank() bool { return u.Digest == BlankDigest }

// Holds reports whether a row of the file's listing is part of the unit.
func (u Unit) Holds(row int) bool { return u.From <= row && row < u.To }

// unitsOf splits a file's change into units. salt goes into their digests.
func unitsOf(whole view.Listing, d *code.Diff, salt string) []Unit {
	var units []Unit
	for at := 0; at < len(whole.Rows); at++ {
		if !whole.Rows[at].Changed() {
			continue
		}
		u := unitAt(whole, d.After, at)
		last := len(units) - 1
		if u.IsFunction && last >= 0 && !units[last].IsFunction {
			u.takeHeading(&units[last], whole.Rows)
			if units[last].From == units[last].To {
				units = units[:last]
			}
		}
		units = append(units, u)
		at = u.To - 1
	}
	around := SurroundingsOf(whole.Rows, d.After)
	for i, u := range units {
		units[i].Line = whole.Rows[u.From].At
		units[i].EndLine = whole.Rows[u.To-1].At
		units[i].Digest = u.digest(around, d, salt)
	}
	return units
}

// unitAt returns the unit whose first changed row is at.
func unitAt(whole view.Listing, file *code.File, at int) Unit {
	if function, ok := FunctionAt(file, whole.Rows[at].At); ok {
		from := min(at, whole.IndexOf(function.Start))
		to := max(at+1, whole.IndexOf(function.End+1))
		return Unit{From: from, To: to, IsFunction: true}
	}
	to := at + 1
	for to < len(whole.Rows) && whole.Rows[to].Changed() && !inFunction(file, whole.Rows[to].At) {
		to++
	}
	return Unit{From: at, To: to}
}

// takeHeading moves the comments and annotations above a function, and then the blank lines above those, from the
// previous unit into the function's.
func (u *Unit) takeHeading(previous *Unit, rows []view.Row) {
	for _, blank := range []bool{false, true} {
		for previous.To == u.From && previous.To > previous.From && isBlank(rows[u.From-1]) == blank {
			previous.To--
			u.From--
		}
	}
}

func (u Unit) digest(around Surroundings, d *code.Diff, salt string) string {
	rows := around.rows[u.From:u.To]
	first := slices.IndexFunc(rows, func(row view.Row) bool { return !isBlank(row) })
	if first < 0 {
		return BlankDigest
	}
	parts := append(around.Headings(u.From+first), salt, strings.Join(d.FormChanges, "\n"))
	if !u.IsFunction {
		parts = append(parts, around.above(u.From), around.unchanged(u.To))
	}
	for _, row := range rows[first:] {
		parts = append(parts, RowKey(row, d.Before, d.After))
	}
	return result.Digest(parts...)
}

// RowKey returns what a digest takes of a row: its mark and its stored bytes, less any secret.
func RowKey(row view.Row, before, after *code.File) string {
	side := after
	if row.Mark == view.Removed {
		side = before
	}
	if side == nil || row.Line > len(side.Lines()) {
		return string(row.Mark) + source.Plain(row.Text)
	}
	return string(row.Mark) + side.Source.LineKey(row.Line)
}

func isBlank(row view.Row) bool { return strings.TrimSpace(row.Text) == "" }

// FunctionAt returns the function that holds a line. file may be nil.
func FunctionAt(file *code.File, line int) (lang.Symbol, bool) {
	if file == nil {
		return lang.Symbol{}, false
	}
	symbol, ok := file.Enclosing(line)
	return symbol, ok && symbol.Kind == lang.Function
}

func inFunction(file *code.File, line int) bool {
	_, ok := FunctionAt(file, line)
	return ok
}
