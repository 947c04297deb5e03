package code

import (
	"context"
	"slices"
	"strings"
)

// A Definition is a Symbol and the file that declares it.
type Definition struct {
	Path string
	Symbol
}

// Definitions returns the declarations of name, those outside tests first.
func (t *Tree) Definitions(ctx context.Context, name string) ([]Definition, error) {
	shelves, err := t.loadShelves(ctx, func(s *shelf) bool { return languageOf(s.entries[0].Path) != plain })
	var found []Definition
	for _, s := range shelves {
		for _, d := range s.defining(strings.Trim(name, "$")) {
			if d.file.shows(d.Name, d.Start) {
				found = append(found, Definition{d.file.Path, d.Symbol})
			}
		}
	}
	return found, err
}

// Uses returns up to limit lines that hold name as a whole word, and how many there are. Files outside tests come
// first, source before prose. Lines that define the name are left out, and so are comments and strings in the
// languages of the table.
func (t *Tree) Uses(ctx context.Context, name string, limit int) (hits []Hit, total int, err error) {
	shelves, err := t.loadShelves(ctx, func(*shelf) bool { return true })
	if err != nil {
		return nil, 0, err
	}
	var files []*File
	for _, s := range shelves {
		files = append(files, s.holding(name)...)
	}
	slices.SortFunc(files, bySignificance)
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		for _, line := range f.linesUsing(name) {
			// Counting a match inside a secret would confirm a guess at it.
			if f.shows(name, line) {
				if total++; total <= limit {
					hits = append(hits, Hit{f.Path, line, f.Lines()[line-1]})
				}
			}
		}
	}
	return hits, total, nil
}

func bySignificance(a, b *File) int {
	rank := func(f *File) int {
		if f.shelf.family == proseFamily {
			return 2*int(f.shelf.tier) + 1
		}
		return 2 * int(f.shelf.tier)
	}
	if d := rank(a) - rank(b); d != 0 {
		return d
	}
	return strings.Compare(a.Path, b.Path)
}

func (f *File) linesUsing(name string) []int {
	var lines []int
	for offset := range occurrences(f.code(), name) {
		if line := f.lineAt(offset); !f.declares(name, line) {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}

func (f *File) declares(name string, line int) bool {
	d := f.decls().at(line)
	return d != nil && d.Start == line && d.Name == name
}
