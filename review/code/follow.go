package code

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	wrapperLines = 8 // a function this short says little without its own callers and callees
	secondHand   = 0.5
)

// followReferences offers the definitions of what the subject calls or uses.
func (g *gathering) followReferences(s *subject) {
	for _, m := range s.mentions {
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
		wrappers := slices.DeleteFunc(g.offerUsers(touched.decl, touched.weight), func(u use) bool {
			return u.within == nil || u.within.Kind != Function || u.within.length() > wrapperLines
		})
		for _, u := range wrappers {
			g.offerUsers(u.within, touched.weight*u.certainty*secondHand/math.Sqrt(float64(len(wrappers))))
		}
		g.offerClients(touched)
		g.offerCounterparts(touched)
		if touched.owner == "" || owners[touched.owner] {
			continue
		}
		// A method's behaviour rests on its type's fields, and on what the makers of that type put in them.
		owners[touched.owner] = true
		for _, m := range g.resolve(reference{file: s.file, name: touched.owner}) {
			g.offerDefinition(m.decl, touched.weight*m.certainty*0.6, "defines "+m.Name)
			g.offerUsers(m.decl, touched.weight*m.certainty*s.relianceOn(m.decl))
		}
	}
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
			g.offerUses(matches(r.file, g.kin(r.file), name), 0.8, "mentions "+name)
		}
	}
}
