package view

import (
	"slices"
	"strings"

	"reviewer/internal/text"
)

// Occurrences returns each place where the very lines of quote stand, spacing aside: among the removed rows, or
// among the others.
func (l Listing) Occurrences(quote string, removed bool) []Place {
	lines := quoteLines(quote, func(line string) string { return line })
	if len(lines) == 0 {
		return nil
	}
	clipped := strings.HasSuffix(quote, "…")
	folded := l.folded()
	var places []Place
	for i, row := range l.Rows {
		if (row.Mark == Removed) != removed || !strings.HasPrefix(folded[i], lines[0]) {
			continue
		}
		if end, ok := l.continues(folded, lines[1:], i); ok {
			if p := l.place(i, end); clipped || slices.Equal(quoteLines(p.Text, strings.TrimSpace), lines) {
				places = append(places, p)
			}
		}
	}
	return places
}

func (l Listing) folded() []string {
	folded := make([]string, len(l.Rows))
	for i, row := range l.Rows {
		folded[i] = text.OneLine(row.Text)
	}
	return folded
}

// Within returns the name of the declaration that holds a line of the head, or "".
func (c *Change) Within(path string, line int) string {
	file, err := c.Head.File(path)
	if err != nil {
		return ""
	}
	symbol, _ := file.Enclosing(line)
	return symbol.Name
}
