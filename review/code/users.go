package code

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
)

const (
	maxUsingFiles = 40 // read for the uses of one name, the nearest first
	maxFileUses   = 50 // read in one file
	maxUses       = 6  // offered for one name
)

// A use is a line that refers to a declaration.
type use struct {
	reference
	line      int
	certainty float64
}

// offerUsers offers and returns the most telling uses of d.
func (g *gathering) offerUsers(d *decl, weight float64) []use {
	if d.file.lang.is(d.Name, builtinWord) || !d.file.shows(d.Name, d.Start) {
		return nil
	}
	var uses []use
	for _, f := range nearest(d.file, g.kin(d.file), d.Name) {
		for offset := range firstOccurrences(f.code(), d.Name) {
			u := use{reference: f.referenceAt(offset, d.Name), line: f.lineAt(offset)}
			if f.imports().lines[u.line] || f.declares(d.Name, u.line) || f == d.file && d.Start <= u.line && u.line <= d.End {
				continue
			}
			if u.certainty = math.Pow(g.refersTo(u.reference, d), 1.5); u.certainty > 0 {
				if d.Kind == Type && !u.makesOrExtends(offset) {
					u.certainty *= 0.3
				}
				uses = append(uses, u)
			}
		}
	}
	return g.offerUses(uses, weight, "uses "+d.Name)
}

func firstOccurrences(code, name string) iter.Seq[int] {
	return func(yield func(int) bool) {
		left := maxFileUses
		for offset := range occurrences(code, name) {
			if left--; left < 0 || !yield(offset) {
				return
			}
		}
	}
}

// refersTo returns how certain it is that r means d, or a method that d implements.
func (g *gathering) refersTo(r reference, d *decl) (certainty float64) {
	for _, m := range g.resolve(r) {
		switch {
		case m.decl == d, m.owner == d.Name && d.Kind == Type:
			return m.certainty
		case m.bodiless() && d.Kind == Function && (m.owner == "") == (d.owner == ""):
			certainty = m.certainty * distinctive(d.Name, 0.8, 0.4)
		}
	}
	return certainty
}

// makesOrExtends reports whether a use of a type builds a value of it or derives another type from it.
func (u use) makesOrExtends(offset int) bool {
	code, after := u.file.codeOf(u.line, u.line), clip(u.file.code()[offset+len(u.name):], maxLineBytes)
	switch {
	case byteAt(after, 0) == '>': // a type argument
		return false
	case u.within != nil && u.within.Start == u.line && u.within.Kind != Value:
		return u.within.Kind == Type
	case u.file.lang.is(firstWord(trimLeft(code)), extenderWord):
		rest, _, _ := strings.Cut(after, "\n")
		return mentions(rest, "for") || strings.HasSuffix(u.file.code()[:offset], ": ")
	}
	return u.call || hasAnyPrefix(after, []string{"{", " {", "::new", ".new", "<>("})
}

// offerUses offers and returns the best of uses. The more there are, the less each one says.
func (g *gathering) offerUses(uses []use, weight float64, why string) []use {
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(b.certainty, a.certainty) })
	var chosen []use
	offered := 0
	for _, u := range uses {
		repeats := slices.ContainsFunc(chosen, func(c use) bool {
			return c.file == u.file && c.within == u.within && max(c.line-u.line, u.line-c.line) <= linesAfterUse
		})
		if repeats || len(chosen) == 4*maxUses || offered == maxUses {
			continue
		}
		if chosen = append(chosen, u); !g.shown.has(u.file.Path, u.line) {
			offered++
			g.offerUse(u, weight*u.certainty/math.Cbrt(float64(offered)), why)
		}
	}
	return chosen
}

// nearest returns the files that hold term, the closest to from first, and no more than can be read quickly.
func nearest(from *File, shelves []*shelf, term string) []*File {
	var files []*File
	for _, s := range shelves {
		holding := s.holding(term)
		// Path order keeps neighbours together.
		at, _ := slices.BinarySearchFunc(holding, from.Path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
		files = append(files, holding[max(0, at-4*maxUsingFiles):min(len(holding), at+4*maxUsingFiles)]...)
	}
	closeness := make(map[*File]float64, len(files))
	for _, f := range files {
		closeness[f] = nearness(from, f) - float64(f.shelf.tier)
	}
	slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(closeness[b], closeness[a]) })
	return files[:min(len(files), maxUsingFiles)]
}
