package code

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	followedLeads = 16  // the best are followed a step further
	wrapperLines  = 8   // a function this short says little without its own callers and callees
	wrapperWeight = 0.5 // of what lies beyond one; less for a longer function
)

// followReferences offers the definitions of what the subject calls or uses.
func (g *gathering) followReferences(s *subject) {
	for _, m := range s.mentions {
		g.offerMeanings(m.reference, m.weight)
	}
}

// followLeads goes a step beyond the best leads so far: to what they refer to, and to their callers' callers.
func (g *gathering) followLeads() {
	leads := slices.DeleteFunc(g.promising(), func(l *lead) bool { return l.decl == nil || l.name == "" || g.followed[l.decl] })
	for _, l := range leads {
		l.worth = l.score()
	}
	slices.SortFunc(leads, byWorth)
	for _, l := range leads[:min(len(leads), followedLeads)] {
		if g.followed[l.decl] || !l.fitToShow() {
			continue
		}
		g.followed[l.decl] = true
		weight := l.worth * wrapperWeight / math.Cbrt(max(1, float64(l.decl.length())/wrapperLines))
		offered := map[string]bool{l.name: true}
		for _, line := range l.file.linesBetween(l.full.Start, l.full.End) {
			for r := range l.file.references(line) {
				if !offered[r.name] {
					offered[r.name] = true
					g.offerMeanings(r, weight)
				}
			}
		}
		if l.decl.length() > wholeLines && l.file.shows(l.decl.Name, l.decl.Start) {
			g.offerParts(l.decl, []int{l.line}, l.worth/2, "more of "+l.decl.Name)
		}
		if l.caller {
			g.offerUsers(l.decl, weight*0.7)
		}
	}
}

var kindWeights = [...]float64{Function: 1, Type: 0.6, Value: 0.6}

func (g *gathering) offerMeanings(r reference, weight float64) {
	for _, m := range g.resolve(r) {
		// What the whole project uses, a reader can guess.
		familiarity := math.Log2(2 + float64(g.spread(r.file, r.name))/16)
		g.offerDefinition(m.decl, weight*m.certainty*kindWeights[m.Kind]/math.Sqrt(familiarity), "defines "+m.Name)
	}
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
	for _, touched := range s.impacts {
		g.offerUsers(touched.decl, touched.weight)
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
	heading := reference{file: touched.file, within: touched.decl}.heading()
	var found []*decl
	for _, d := range g.definitions(touched.file, touched.Name) {
		if d == touched.decl || d.Kind != Function || d.local || (d.owner == "") != (touched.owner == "") {
			continue
		}
		related := mentions(heading, d.owner) || mentions(reference{file: d.file, within: d}.heading(), touched.owner)
		promised := (touched.bodiless() || d.bodiless()) && (isCompound(d.Name) || d.file.folder == touched.file.folder)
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
