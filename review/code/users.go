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
	maxUses       = 8  // offered for one name
)

// A use is a line that refers to a declaration.
type use struct {
	reference
	line      int
	certainty float64
}

// offerUsers offers the most telling uses of d.
func (g *gathering) offerUsers(d *decl, weight float64) {
	g.offerUses(g.usesOf(d, func(reference) bool { return true }), weight, "uses "+d.Name)
}

// usesOf returns the wanted references to d in the files nearest to it. For a type, only those that make or extend it.
func (g *gathering) usesOf(d *decl, wanted func(reference) bool) (uses []use) {
	if d.file.lang.is(d.Name, builtinWord) || !d.file.shows(d.Name, d.Start) {
		return nil
	}
	for _, f := range nearest(d.file, g.kin(d.file), d.Name) {
		if !d.visibleIn(f) {
			continue
		}
		for offset := range firstOccurrences(f.code(), d.Name) {
			u := use{reference: f.referenceAt(offset, d.Name), line: f.lineAt(offset)}
			if !wanted(u.reference) || f.imports().lines[u.line] || f.declares(d.Name, u.line) ||
				f == d.file && d.Start <= u.line && u.line <= d.End || d.Kind == Type && !u.makesOrExtends(offset) {
				continue
			}
			if u.certainty = math.Pow(g.refersTo(u.reference, d), 1.5); u.certainty > 0 {
				uses = append(uses, u)
			}
		}
	}
	return uses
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

// offerUses offers the best of uses. The more there are, the less each one says.
func (g *gathering) offerUses(uses []use, weight float64, why string) {
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(b.certainty, a.certainty) })
	var chosen []use
	rank, crowd := 1, max(1, float64(len(uses))/4)
	for _, u := range uses {
		repeats := slices.ContainsFunc(chosen, func(c use) bool {
			return c.file == u.file && c.within == u.within && max(c.line-u.line, u.line-c.line) <= partLines/2
		})
		shown := g.shown.has(u.file.Path, u.line)
		// A use that is shown already is only worth following, and only once.
		spent := shown && (u.within == nil || u.within.Kind == Type || g.followed[u.within])
		if repeats || spent || len(chosen) == 4*maxUses || rank > maxUses {
			continue
		}
		chosen = append(chosen, u)
		if g.offerUse(u, weight*u.certainty/math.Cbrt(float64(rank)*crowd), why); !shown {
			rank++
		}
	}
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
