package view

import (
	"maps"
	"slices"

	"reviewer/review/code"
)

// Seen is the lines of one snapshot that a conversation holds, so that none is sent twice. Its zero value is empty.
type Seen struct {
	lines map[string]map[int]bool
	hits  []code.Hit // lines that a search has listed, perhaps in part
}

// Add records the rows of l that are not removed ones.
func (s *Seen) Add(l Listing) {
	if s.lines == nil {
		s.lines = map[string]map[int]bool{}
	}
	if s.lines[l.Path] == nil {
		s.lines[l.Path] = map[int]bool{}
	}
	for _, row := range l.Rows {
		if row.Mark != Removed {
			s.lines[l.Path][row.Line] = true
		}
	}
}

// Has reports whether the conversation holds a line.
func (s *Seen) Has(path string, line int) bool { return s.lines[path][line] }

// AddHit records a line that a search has listed.
func (s *Seen) AddHit(hit code.Hit) { s.hits = append(s.hits, hit) }

// PathsWithLine returns the files of which the conversation has met a line of that number, in full or as a hit.
func (s *Seen) PathsWithLine(line int) []string {
	paths := slices.DeleteFunc(s.Paths(), func(path string) bool { return !s.Has(path, line) })
	for _, hit := range s.hits {
		if hit.Line == line {
			paths = append(paths, hit.Path)
		}
	}
	return paths
}

// Clone returns a copy for a conversation that starts from the same prompt.
func (s *Seen) Clone() *Seen {
	clone := &Seen{lines: map[string]map[int]bool{}, hits: slices.Clone(s.hits)}
	for path, lines := range s.lines {
		clone.lines[path] = maps.Clone(lines)
	}
	return clone
}

// Spans returns the lines as runs, in order.
func (s *Seen) Spans() []code.Span {
	var spans []code.Span
	for _, path := range slices.Sorted(maps.Keys(s.lines)) {
		for i, line := range slices.Sorted(maps.Keys(s.lines[path])) {
			if i > 0 && spans[len(spans)-1].End == line-1 {
				spans[len(spans)-1].End = line
			} else {
				spans = append(spans, code.Span{Path: path, Start: line, End: line})
			}
		}
	}
	return spans
}

// Paths returns the files of which the conversation holds something, in order.
func (s *Seen) Paths() []string { return slices.Sorted(maps.Keys(s.lines)) }
