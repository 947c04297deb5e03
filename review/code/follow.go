package code

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	maxUsingFiles = 40 // read for the uses of one name, the nearest first
	maxUses       = 6  // offered for one name
	wrapperLines  = 8  // a function this short says little without its own callers and callees
	secondHand    = 0.5
)

// followReferences offers the definitions of what the subject calls or uses.
func (g *gathering) followReferences(s *subject) {
	for _, m := range s.mentions() {
		for _, d := range g.offerMeanings(m.reference, m.weight) {
			if d.Kind == Type || d.length() > wrapperLines {
				continue
			}
			for _, line := range d.file.linesBetween(d.Start, d.End) {
				for r := range d.file.references(line) {
					g.offerMeanings(r, m.weight*d.certainty*secondHand)
				}
			}
		}
	}
}

var kindWeights = [...]float64{Function: 1, Type: 0.6, Value: 0.6}

func (g *gathering) offerMeanings(r reference, weight float64) []meaning {
	meanings := g.resolve(r)
	for _, m := range meanings {
		// What the whole project uses, a reader can guess.
		familiarity := math.Log2(2 + float64(g.spread(r.file, r.name))/16)
		g.offerDefinition(m.decl, weight*m.certainty*kindWeights[m.Kind]/math.Sqrt(familiarity), "defines "+m.Name)
	}
	return meanings
}

// spread counts the files around f that hold name.
func (g *gathering) spread(f *File, name string) (files int) {
	for _, s := range g.kin(f) {
		files += len(s.holding(name))
	}
	return files
}

// followChanges offers the users and implementers of the declarations that the subject touches.
func (g *gathering) followChanges(s *subject) {
	owners := map[string]bool{}
	for _, touched := range s.impacts() {
		for _, u := range g.offerUsers(touched.decl, touched.weight) {
			if d := u.within; d != nil && d.Kind == Function && d.length() <= wrapperLines {
				g.offerUsers(d, touched.weight*u.certainty*secondHand)
			}
		}
		g.offerCounterparts(touched)
		if touched.owner == "" || owners[touched.owner] {
			continue
		}
		// A method's behaviour rests on its type's fields, and on what the makers of that type put in them.
		owners[touched.owner] = true
		for _, m := range g.resolve(reference{file: s.file, name: touched.owner}) {
			g.offerDefinition(m.decl, touched.weight*m.certainty*0.6, "defines "+m.Name)
			g.offerUsers(m.decl, touched.weight*m.certainty*0.6)
		}
	}
}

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
		for offset := range occurrences(f.code(), d.Name) {
			u := use{reference: f.referenceAt(offset, d.Name), line: f.lineAt(offset)}
			if u.within == nil && f.imports()[d.Name] != "" && f.lang.style != nameFirst && !u.call && !mentions(f.codeOf(u.line, u.line), "for") ||
				f == d.file && d.Start <= u.line && u.line <= d.End || f.declares(d.Name, u.line) {
				continue
			}
			if u.certainty = g.refersTo(u.reference, d); u.certainty > 0 {
				if d.Kind == Type && !u.makesOrExtends(offset) {
					u.certainty *= 0.4
				}
				uses = append(uses, u)
			}
		}
	}
	return g.offerUses(uses, weight, "uses "+d.Name)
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
	code := u.file.codeOf(u.line, u.line)
	if u.within != nil && u.within.Start == u.line {
		return u.within.Kind == Type
	}
	after := u.file.code()[offset+len(u.name):]
	return u.call || byteAt(after, 0) == '{' || hasAnyPrefix(after, []string{" {", "::new", ".new", "<>("}) ||
		u.file.lang.is(firstWord(trimLeft(code)), extenderWord)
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
		if repeats || len(chosen) == 2*maxUses || offered == maxUses {
			continue
		}
		if chosen = append(chosen, u); !g.shown.has(u.file.Path, u.line) {
			offered++
			g.offerUse(u, weight*u.certainty/math.Sqrt(float64(offered)), why)
		}
	}
	return chosen
}

// offerCounterparts offers the methods that must agree with a touched one: what it implements, and what implements it.
func (g *gathering) offerCounterparts(touched impact) {
	if touched.Kind != Function || touched.file.lang.is(touched.Name, builtinWord) {
		return
	}
	here := reference{file: touched.file, within: touched.decl}
	var found []*decl
	for _, d := range g.definitions(touched.file, touched.Name) {
		if d == touched.decl || d.Kind != Function || d.local || (d.owner == "") != (touched.owner == "") {
			continue
		}
		related := here.inherits(d.owner) || reference{file: d.file, within: d}.inherits(touched.owner)
		promised := (touched.bodiless() || d.bodiless()) && (isCompound(d.Name) || d.file.folder() == touched.file.folder())
		if related && d.owner != touched.owner || promised {
			found = append(found, d)
		}
	}
	slices.SortStableFunc(found, func(a, b *decl) int {
		return cmp.Compare(nearness(touched.file, b.file), nearness(touched.file, a.file))
	})
	weight := touched.weight
	if !touched.signature {
		weight /= 2
	}
	for i, d := range found[:min(len(found), maxUses)] {
		g.offerDefinition(d, weight/math.Sqrt(float64(i+1)), "also declares "+d.Name)
	}
}

// followNames offers the definitions and users of what a claim names.
func (g *gathering) followNames(s *subject, names []string) {
	for _, name := range names {
		name = strings.TrimSuffix(name, "()")
		r := reference{file: s.either(), name: lastWord(name)}
		r.qualifier = lastWord(strings.TrimRight(strings.TrimSuffix(name, r.name), ".:->#"))
		meanings := g.resolve(r)
		if all := g.definitions(r.file, r.name); len(meanings) == 0 {
			// Prose leaves out qualifiers and imports.
			r.qualifier = unknownReceiver
			if meanings = g.resolve(r); len(meanings) == 0 && len(all) <= maxMeanings {
				for _, d := range all {
					meanings = append(meanings, meaning{d, 1 / float64(len(all))})
				}
			}
		}
		for _, m := range meanings {
			g.offerDefinition(m.decl, 1.5*math.Sqrt(m.certainty), "defines "+m.Name)
			g.offerUsers(m.decl, 0.5*m.certainty)
		}
		if len(meanings) == 0 && isCompound(name) {
			g.offerMatches(r.file, g.kin(r.file), name, 0.8, "mentions "+name)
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
