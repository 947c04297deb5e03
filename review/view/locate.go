package view

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reviewer/internal/text"
	"reviewer/review/source"
)

// A Place is where a quote stands.
type Place struct {
	Path string
	// In the new version. For removed code it is the nearest surviving line, or the old one in a deleted file.
	Line, EndLine int
	OldLine       int    // where removed code stood; 0 for code that is there now
	Row, EndRow   int    // in the file's whole listing
	Text          string // the whole lines
}

const (
	// oldSidePenalty, in lines, makes a quote that fits a line and its replacement land on the replacement.
	oldSidePenalty = 5
	// fragmentPenalty, in lines, prefers a whole line nearby to a part of a nearer one.
	fragmentPenalty = 3
	// minLoneLine is the length from which one line of a longer quote is enough to place it.
	minLoneLine = 12
	// maxLoneLines bounds the lines of a quote that are tried alone.
	maxLoneLines = 3
)

// Resolve returns the path of the file that a model means by name, and its listing.
func (c *Change) Resolve(name string) (Listing, error) {
	whole, err := c.Listing(name)
	if err == nil {
		return whole, nil
	}
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	name = strings.TrimPrefix(path.Clean("/"+strings.ReplaceAll(strings.TrimSpace(name), `\`, "/")), "/")
	for _, candidate := range []string{name, strings.TrimPrefix(name, "a/"), strings.TrimPrefix(name, "b/")} {
		if whole, err := c.Listing(candidate); err == nil {
			return whole, nil
		}
	}
	paths, _ := c.Head.Paths("**/" + name)
	isEndOfOnePath := len(paths) == 1 && path.Ext(name) != "" && strings.HasSuffix(paths[0], "/"+name)
	if isEndOfOnePath {
		return c.Listing(paths[0])
	}
	return Listing{}, err
}

// EndingIn returns those of paths that are name, or end in it after a slash.
func EndingIn(paths []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool { return !strings.HasSuffix("/"+p, "/"+name) })
}

// Locate finds a quote in a whole listing. The quote decides the place; the stated line only breaks ties.
// Spacing, gutters and the like do not count, and the quote may be of removed code.
func (l Listing) Locate(quote string, stated int) (Place, bool) {
	if place, ok := l.locateAll(quote, stated); ok {
		return place, true
	}
	// A model that leaves lines out, or retypes one, usually gets the rest right.
	lines := strings.Split(strings.TrimSpace(quote), "\n")
	slices.SortStableFunc(lines, func(a, b string) int { return len(text.OneLine(b)) - len(text.OneLine(a)) })
	for _, line := range lines[:min(len(lines), maxLoneLines)] {
		if len(lines) == 1 || len(text.OneLine(gutter.ReplaceAllString(line, ""))) < minLoneLine {
			break
		}
		if place, ok := l.locateAll(line, stated); ok {
			return place, true
		}
	}
	return Place{}, false
}

// locateAll finds all the lines of a quote.
func (l Listing) locateAll(quote string, stated int) (Place, bool) {
	folded := l.folded()
	for _, reading := range quoteVariants(quote) {
		lines := quoteLines(reading, strings.TrimSpace)
		first, last, ok := l.nearest(folded, lines, stated)
		if ok && (HasWord(reading) || folded[first] == lines[0]) {
			return l.place(first, last), true
		}
	}
	citation, ok := l.Cite(quote, stated)
	return citation.Place, ok && (HasWord(quote) || len(citation.Whole) > 0)
}

// HasWord reports whether code is more than brackets and other signs.
func HasWord(code string) bool {
	return strings.ContainsFunc(code, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func quoteLines(quote string, strip func(string) string) []string {
	var lines []string
	for line := range strings.Lines(quote) {
		line = strings.TrimSuffix(text.OneLine(source.Plain(strip(line))), "…")
		if line != "" && line != "..." && !strings.HasPrefix(line, "```") {
			lines = append(lines, line)
		}
	}
	return lines
}

func (l Listing) nearest(folded, lines []string, stated int) (first, last int, ok bool) {
	best := 0
	for i, row := range l.Rows {
		if len(lines) == 0 || !strings.Contains(folded[i], lines[0]) {
			continue
		}
		end, fits := l.continues(folded, lines[1:], i)
		if !fits {
			continue
		}
		distance := gap(stated, row.At, l.Rows[end].At)
		if row.Mark == Removed {
			distance = min(distance, gap(stated, row.Line, row.Line)) + oldSidePenalty
		}
		if folded[i] != lines[0] {
			distance += fragmentPenalty
		}
		if !ok || distance < best || distance == best && row.Changed() && !l.Rows[first].Changed() {
			first = i
			last = end
			best = distance
			ok = true
		}
	}
	return first, last, ok
}

// continues reports whether lines follow the row at start, passing over blank rows and those of the diff's other side.
func (l Listing) continues(folded, lines []string, start int) (end int, ok bool) {
	const maxPassed = 50
	otherSide := Removed
	if l.Rows[start].Mark == Removed {
		otherSide = Added
	}
	end = start
	for i := start + 1; len(lines) > 0 && i < min(len(l.Rows), end+maxPassed); i++ {
		switch {
		case strings.Contains(folded[i], lines[0]):
			lines = lines[1:]
			end = i
		case folded[i] != "" && l.Rows[i].Mark != otherSide:
			return 0, false
		}
	}
	return end, len(lines) == 0
}

func gap(line, start, end int) int { return max(0, start-line, line-end) }

// PlaceAt returns the place of a line that no quote supports, moved into the file if it lies outside.
func (l Listing) PlaceAt(line int) Place {
	if len(l.Rows) == 0 {
		return Place{Path: l.Path, Line: 1, EndLine: 1, EndRow: -1}
	}
	row := min(max(line, 1), len(l.Rows)) - 1
	if last := l.LastLine(); last > 0 {
		row = l.IndexOf(min(max(line, 1), last)+1) - 1
	}
	return l.place(row, row)
}

func (l Listing) place(first, last int) Place {
	start := l.Rows[first]
	p := Place{Path: l.Path, Line: start.Line, EndLine: start.Line, Row: first, EndRow: last}
	var lines []string
	for _, row := range l.Rows[first : last+1] {
		if (row.Mark == Removed) == (start.Mark == Removed) {
			lines = append(lines, row.Text)
			p.EndLine = row.Line
		}
	}
	p.Text = strings.Join(lines, "\n")
	if start.Mark == Removed {
		p.OldLine = start.Line
		if survivors := l.LastLine(); survivors > 0 {
			p.Line = min(start.At, survivors)
			p.EndLine = p.Line
		}
	}
	return p
}
