package evidence

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

const (
	followedCandidates = 16  // the best are followed a step further
	wrapperLines       = 8   // a function this short says little without its own callers and callees
	wrapperWeight      = 0.5 // of what lies beyond one; less for a longer function
)

// followReferences offers the definitions of what the focus calls or uses.
func (c *collector) followReferences(s *focus) {
	for _, m := range s.references {
		c.offerDefinitions(m.reference, m.weight)
	}
}

// followCandidates goes a step beyond the best candidates so far: to what they refer to, and to their callers' callers.
func (c *collector) followCandidates() {
	candidates := slices.DeleteFunc(c.worthShowing(), func(cand *candidate) bool {
		return cand.decl == nil || cand.name == "" || c.followed[cand.decl]
	})
	for _, cand := range candidates {
		cand.priority = cand.score()
	}
	slices.SortFunc(candidates, byPriority)
	for _, cand := range candidates[:min(len(candidates), followedCandidates)] {
		if c.followed[cand.decl] || !cand.fitToShow() {
			continue
		}
		c.followed[cand.decl] = true
		weight := cand.priority * wrapperWeight / math.Cbrt(max(1, float64(cand.decl.Length())/wrapperLines))
		offered := map[string]bool{cand.name: true}
		lines := cand.file.LinesBetween(cand.full.Start, cand.full.End)
		if cand.caller { // of a caller, only what goes into the call matters
			lines = cand.file.LinesBetween(max(cand.full.Start, cand.line-briefLines/2), cand.line)
		}
		for _, line := range lines {
			for r := range referencesOn(cand.file, line) {
				if !offered[r.name] {
					offered[r.name] = true
					c.offerDefinitions(r, weight)
				}
			}
		}
		isCut := cand.defines && cand.decl.Length() > wholeLines
		if isCut && cand.file.IsUnmasked(cand.decl.Name, cand.decl.Start) {
			c.offerParts(cand.decl, []int{cand.line}, cand.priority*restShare, "more of "+cand.decl.Name)
		}
		switch {
		case cand.caller && isThin(cand.decl): // what it passes on comes from its own callers
			c.offerUsers(cand.decl, cand.priority*behindWeight)
		case cand.caller:
			c.offerUsers(cand.decl, weight*0.7)
		}
	}
}

var kindWeights = [...]float64{lang.Function: 1, lang.Type: 0.6, lang.Value: 0.6}

func (c *collector) offerDefinitions(r reference, weight float64) {
	for _, m := range c.resolve(r) {
		// In Prices.round(), it is round that matters.
		if m.Kind == lang.Type && r.isQualifier() {
			continue
		}
		// What the whole project uses, a reader can guess.
		familiarity := math.Log2(2 + float64(c.countFilesWith(r.file, r.name))/16)
		score := weight * m.certainty * kindWeights[m.Kind] / math.Sqrt(familiarity)
		c.offerDefinition(m.Declaration, score, "defines "+m.Name)
		c.followWrapper(m.Declaration, score, maxWrappers)
	}
}

// countFilesWith counts the files around f that hold name.
func (c *collector) countFilesWith(f *code.File, name string) (files int) {
	for _, s := range c.visiblePartitions(f) {
		files += len(s.FilesWith(name))
	}
	return files
}

// followChanges offers the users and implementers of the declarations that the focus touches.
func (c *collector) followChanges(s *focus) {
	owners := map[string]bool{}
	for _, touched := range s.touched {
		c.offerUsers(touched.Declaration, touched.weight)
		c.offerCounterparts(touched)
		if touched.Owner == "" || owners[touched.Owner] {
			continue
		}
		// A method's behaviour rests on its type's fields, and on what the makers of that type put in them.
		owners[touched.Owner] = true
		for _, m := range c.resolve(reference{file: s.file, name: touched.Owner}) {
			weight := touched.weight * m.certainty * s.relianceOn(m.Declaration)
			if touched.Kind == lang.Value && touched.isNew { // whoever makes or copies the type may have to set it
				weight = m.certainty * 0.8
			}
			c.offerDefinition(m.Declaration, weight/2, "defines "+m.Name)
			c.offerUsers(m.Declaration, weight)
		}
	}
}

// offerCounterparts offers the methods that must agree with a touched one: what it implements, and what implements it.
func (c *collector) offerCounterparts(touched touchedDeclaration) {
	if touched.Kind != lang.Function || touched.File.Syntax.IsKeyword(touched.Name, lang.BuiltinWord) {
		return
	}
	heading := reference{file: touched.File, within: touched.Declaration}.heading()
	var found []*code.Declaration
	for _, d := range c.definitions(touched.File, touched.Name) {
		if d == touched.Declaration || d.Kind != lang.Function || d.Local || (d.Owner == "") != (touched.Owner == "") {
			continue
		}
		itsHeading := reference{file: d.File, within: d}.heading()
		related := lex.ContainsWord(heading, d.Owner) || lex.ContainsWord(itsHeading, touched.Owner)
		promised := (touched.Bodiless() || d.Bodiless()) &&
			(lex.IsCompound(d.Name) || d.File.Folder == touched.File.Folder)
		if related && d.Owner != touched.Owner || promised {
			found = append(found, d)
		}
	}
	slices.SortStableFunc(found, func(a, b *code.Declaration) int {
		return cmp.Compare(nearness(touched.File, b.File), nearness(touched.File, a.File))
	})
	weight := touched.weight
	if !touched.signature {
		weight /= 2
	}
	for i, d := range found[:min(len(found), maxUses)] {
		c.offerDefinition(d, weight/math.Sqrt(float64(i+1)), "also declares "+d.Name)
	}
}

// followNames offers the definitions and users of what a claim names.
func (c *collector) followNames(s *focus, names []string) {
	for _, name := range names {
		name = strings.TrimSuffix(name, "()")
		r := reference{file: s.newestFile(), name: lex.LastWord(name)}
		r.qualifier = lex.LastWord(strings.TrimRight(strings.TrimSuffix(name, r.name), ".:->#"))
		resolutions := c.resolve(r)
		all := c.definitions(r.file, r.name)
		if len(resolutions) == 0 {
			// Prose leaves out qualifiers and imports.
			r.qualifier = unknownReceiver
			resolutions = c.resolve(r)
			if len(resolutions) == 0 && len(all) <= maxResolutions {
				for _, d := range all {
					resolutions = append(resolutions, resolution{d, 1 / float64(len(all))})
				}
			}
		}
		for _, m := range resolutions {
			c.offerDefinition(m.Declaration, 1.5*math.Sqrt(m.certainty), "defines "+m.Name)
			c.offerUsers(m.Declaration, 0.5*m.certainty)
		}
		if len(resolutions) == 0 && lex.IsCompound(name) {
			c.offerUses(c.textMatches(r.file, c.visiblePartitions(r.file), name), 0.8, "mentions "+name)
		}
	}
}
