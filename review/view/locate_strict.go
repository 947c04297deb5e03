package view

import (
	"path"
	"sort"
	"strings"
	"unicode"

	"reviewer/review/source"
)

// enoughOfALine is how much of a long line counts as all of it, since listings cut such lines.
const enoughOfALine = 150

// A Citation is a quote of which every part is in the code.
type Citation struct {
	Place
	Whole []Row // the rows that it gives from start to end
}

// Cite is Locate for evidence: it finds a quote only if all of it is there, in that order. Spacing, line breaks,
// kinds of quotation mark and the labels of placeholders do not count.
func (l Listing) Cite(quote string, stated int) (Citation, bool) {
	sides := l.sides()
	for _, reading := range quoteVariants(quote) {
		if citation, ok := l.citeParts(sides, omission.Split(reading, -1), stated); ok {
			return citation, true
		}
	}
	return Citation{}, false
}

// citeParts finds each part of a quote that has omissions. The first part gives the place.
func (l Listing) citeParts(sides []side, parts []string, stated int) (citation Citation, ok bool) {
	for _, part := range parts {
		wanted := squeeze(part)
		if wanted == "" {
			continue
		}
		var best *match
		for _, s := range sides {
			best = s.improve(best, wanted, stated)
		}
		if best == nil {
			return Citation{}, false
		}
		if !ok {
			citation.Place = l.place(best.first, best.last)
			ok = true
		}
		citation.Whole = append(citation.Whole, best.whole...)
	}
	return citation, ok
}

// squeeze keeps only those characters of code that a model copies reliably.
func squeeze(code string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return -1
		case strings.ContainsRune("'“”‘’", r):
			return '"'
		}
		return r
	}, source.Plain(code))
}

// A side is one version of a file, squeezed into a single string.
type side struct {
	Listing
	text  string
	spans []span // of the rows that are not blank
}

// A span is where a row stands in a side's text.
type span struct{ row, start, end int }

// sides returns the new version and, if anything was removed, the old one and the diff itself.
func (l Listing) sides() []side {
	if l.squeezedSides != nil {
		return l.squeezedSides()
	}
	squeezed := make([]string, len(l.Rows))
	for i, row := range l.Rows {
		squeezed[i] = squeeze(row.Text)
	}
	sides := []side{l.sideWithout(Removed, squeezed)}
	if l.Count(Removed) > 0 {
		sides = append(sides, l.sideWithout(Added, squeezed), l.sideWithout("", squeezed))
	}
	return sides
}

func (l Listing) sideWithout(mark Mark, squeezedRows []string) side {
	s := side{Listing: l}
	var b strings.Builder
	for i, row := range l.Rows {
		if squeezed := squeezedRows[i]; row.Mark != mark && squeezed != "" {
			s.spans = append(s.spans, span{i, b.Len(), b.Len() + len(squeezed)})
			b.WriteString(squeezed)
		}
	}
	s.text = b.String()
	return s
}

type match struct {
	first, last int // rows
	whole       []Row
	distance    int // from the stated line
}

// beats prefers whole lines, then code that is there now, then the nearer.
func (m *match) beats(other *match, rows []Row) bool {
	switch {
	case other == nil:
		return true
	case len(m.whole) != len(other.whole):
		return len(m.whole) > len(other.whole)
	case rows[m.first].Mark == Removed != (rows[other.first].Mark == Removed):
		return rows[other.first].Mark == Removed
	}
	return m.distance < other.distance
}

// improve returns the best of the occurrences of wanted, or best if none beats it.
func (s side) improve(best *match, wanted string, stated int) *match {
	for from := 0; ; {
		offset := strings.Index(s.text[from:], wanted)
		if offset < 0 {
			return best
		}
		start := from + offset
		from = start + len(wanted)
		if m := s.matchAt(start, from, stated); m.beats(best, s.Rows) {
			best = m
		}
	}
}

func (s side) matchAt(start, end, stated int) *match {
	at := sort.Search(len(s.spans), func(i int) bool { return s.spans[i].end > start })
	m := &match{first: s.spans[at].row}
	for _, span := range s.spans[at:] {
		if span.start >= end {
			break
		}
		m.last = span.row
		reachesEnd := span.end <= end || end-span.start >= enoughOfALine || s.opensComment(s.text[end:span.end])
		if span.start >= start && reachesEnd {
			m.whole = append(m.whole, s.Rows[span.row])
		}
	}
	m.distance = gap(stated, s.Rows[m.first].At, s.Rows[m.last].At)
	return m
}

// opensComment reports whether the rest of a line is a comment, which a quote may leave out.
func (l Listing) opensComment(rest string) bool {
	slashesDivide := path.Ext(l.Path) == ".py"
	return strings.HasPrefix(rest, "#") || strings.HasPrefix(rest, "/*") ||
		strings.HasPrefix(rest, "//") && !slashesDivide
}
