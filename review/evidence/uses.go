package evidence

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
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
func (c *collector) offerUsers(d *code.Declaration, weight float64) {
	c.offerUses(c.usersOf(d), weight, "uses "+d.Name)
}

// usersOf returns all the references to d in the files nearest to it.
func (c *collector) usersOf(d *code.Declaration) []use {
	if _, known := c.users[d]; !known {
		c.users[d] = c.usesOf(d, func(reference) bool { return true })
	}
	return c.users[d]
}

// usesOf returns the wanted references to d in the files nearest to it. For a type, only those that make or extend it.
func (c *collector) usesOf(d *code.Declaration, wanted func(reference) bool) (uses []use) {
	if d.File.Syntax.IsKeyword(d.Name, lang.BuiltinWord) || !d.File.IsUnmasked(d.Name, d.Start) {
		return nil
	}
	for _, f := range nearest(d.File, c.mayUse(d), d.Name) {
		if !visibleIn(d, f) {
			continue
		}
		mentions := c.shared.mentionsIn(f, d.Name)
		for i := range mentions {
			m := &mentions[i]
			u := use{reference: m.reference, line: m.line}
			isOwn := f == d.File && d.Start <= u.line && u.line <= d.End
			if !wanted(u.reference) || isOwn || d.Kind == lang.Type && !u.makesOrExtends(u.offset) {
				continue
			}
			u.certainty = math.Pow(c.refersTo(m, d), 1.5)
			if u.certainty > 0 {
				uses = append(uses, u)
			}
		}
	}
	return uses
}

// mayUse returns the partitions in which the uses of d are sought.
func (c *collector) mayUse(d *code.Declaration) []*code.Partition {
	if c.newSignature[d] {
		return c.usersAnywhere(d, visibleFrom(d.File))
	}
	return c.visiblePartitions(d.File)
}

func firstOccurrences(blanked, name string) iter.Seq[int] {
	return firstFew(lex.Occurrences(blanked, name))
}

// firstFew yields as many of the offsets as are read in one file.
func firstFew(offsets iter.Seq[int]) iter.Seq[int] {
	return func(yield func(int) bool) {
		left := maxFileUses
		for offset := range offsets {
			left--
			if left < 0 || !yield(offset) {
				return
			}
		}
	}
}

// refersTo returns how certain it is that a mention means d, or a method that d implements.
func (c *collector) refersTo(at *mention, d *code.Declaration) (certainty float64) {
	for _, m := range c.resolveMention(at) {
		switch {
		case m.Declaration == d, m.Owner == d.Name && d.Kind == lang.Type:
			return m.certainty
		case d.Kind == lang.Function && c.standsFor(m.Declaration, d):
			certainty = m.certainty * ifCompound(d.Name, 0.8, 0.6)
		}
	}
	return certainty
}

// standsFor reports whether a call of promise may run d: it is d's prototype, or a method that d overrides.
func (c *collector) standsFor(promise, d *code.Declaration) bool {
	switch {
	case promise.Kind != lang.Function || (promise.Owner == "") != (d.Owner == ""):
		return false
	case d.Owner == "" || promise.Owner == d.Owner:
		return promise.Bodiless() && promise.File.Path != d.File.Path
	case d.Parent == nil: // as in Go and Rust, where a type's heading does not say what it implements
		return promise.Bodiless() && countItems(afterName(promise)) == countItems(afterName(d)) &&
			(lex.IsCompound(d.Name) || promise.File.Folder == d.File.Folder || d.File.Words()[promise.Owner])
	}
	return slices.Contains(c.lineage(d.Parent), promise.Parent)
}

// makesOrExtends reports whether a use of a type builds a value of it or derives another type from it.
func (u use) makesOrExtends(offset int) bool {
	blanked := u.file.CodeOf(u.line, u.line)
	after := lex.Clip(u.file.Code()[offset+len(u.name):], maxLineBytes)
	switch {
	case lex.ByteAt(after, 0) == '>': // a type argument
		return false
	case u.within != nil && u.within.Start == u.line && u.within.Kind != lang.Value:
		return u.within.Kind == lang.Type
	case u.file.Syntax.IsKeyword(lex.FirstWord(lex.TrimLeft(blanked)), lang.ExtenderWord):
		rest, _, _ := strings.Cut(after, "\n")
		return lex.ContainsWord(rest, "for") || strings.HasSuffix(u.file.Code()[:offset], ": ")
	}
	return u.call || lex.HasAnyPrefix(after, []string{"{", " {", "::new", ".new", "<>("})
}

// offerUses offers the best of uses. The more there are, the less each one says.
func (c *collector) offerUses(uses []use, weight float64, why string) {
	slices.SortStableFunc(uses, func(a, b use) int { return cmp.Compare(b.certainty, a.certainty) })
	var chosen []use
	rank := 1
	crowd := max(1, float64(len(uses))/4)
	for _, u := range uses {
		repeats := slices.ContainsFunc(chosen, func(other use) bool {
			apart := max(other.line-u.line, u.line-other.line)
			return other.file == u.file && other.within == u.within && apart <= partLines/2
		})
		shown := c.shown.has(u.file.Path, u.line)
		// A use that is shown already is only worth following, and only once.
		spent := shown && (u.within == nil || u.within.Kind == lang.Type || c.followed[u.within])
		if repeats || spent || len(chosen) == 4*maxUses || rank > maxUses {
			continue
		}
		chosen = append(chosen, u)
		c.offerUse(u, weight*u.certainty/math.Cbrt(float64(rank)*crowd), why)
		if !shown {
			rank++
		}
	}
}

// nearest returns the files that hold term, the closest to from first, and no more than can be read quickly.
func nearest(from *code.File, partitions []*code.Partition, term string) []*code.File {
	type ranked struct {
		file      *code.File
		closeness float64
	}
	var best []ranked
	for _, s := range partitions {
		holding := s.FilesWith(term)
		// Path order keeps neighbours together.
		at, _ := slices.BinarySearchFunc(holding, from.Path, func(f *code.File, path string) int {
			return strings.Compare(f.Path, path)
		})
		for _, f := range holding[max(0, at-4*maxUsingFiles):min(len(holding), at+4*maxUsingFiles)] {
			closeness := nearness(from, f) - float64(f.Partition.Tier)
			place := sort.Search(len(best), func(i int) bool { return best[i].closeness < closeness })
			if place < maxUsingFiles {
				best = slices.Insert(best[:min(len(best), maxUsingFiles-1)], place, ranked{f, closeness})
			}
		}
	}
	files := make([]*code.File, len(best))
	for i, r := range best {
		files[i] = r.file
	}
	return files
}
