package evidence

import (
	"cmp"
	"maps"
	"slices"

	"reviewer/review/code"
	"reviewer/review/lang"
)

// Weights of the unchanged lines of a changed function, where a changed one has 1.
const (
	supplierWeight = 0.8 // it sets a variable that a changed line reads
	contextLines   = 12  // on each side of a change
	contextWeight  = 0.35
	functionLines  = 80
	functionWeight = 0.2
)

// A focus is the lines of one file that evidence is wanted for.
type focus struct {
	file       *code.File // nil if the file was deleted
	before     *code.File // nil if it is new, and for a claim
	claim      bool
	lines      []int           // added or claimed, in order
	deletions  []int           // of file: each is the line above some that were removed and not replaced
	removed    []int           // of before
	weights    map[int]float64 // of those lines of file that matter
	references []weightedReference
	touched    []touchedDeclaration
}

func focusesOf(t *code.Tree, q Query) []*focus {
	var focuses []*focus
	for _, d := range q.Changed {
		s := &focus{file: d.After, before: d.Before}
		for _, e := range d.Edits {
			s.lines = append(s.lines, d.After.LinesBetween(e.NewStart+1, e.NewEnd)...)
			s.removed = append(s.removed, d.Before.LinesBetween(e.OldStart+1, e.OldEnd)...)
			if e.NewStart == e.NewEnd {
				s.deletions = append(s.deletions, d.After.LinesBetween(e.NewStart, e.NewStart)...)
			}
		}
		if d.After != nil || d.Before != nil {
			focuses = append(focuses, s)
		}
	}
	for _, span := range q.Spans {
		// A claim about a file that is gone or has no text has nothing to follow.
		if f, err := t.File(span.Path); err == nil {
			lines := f.LinesBetween(span.Start, max(span.Start, span.End))
			focuses = append(focuses, &focus{file: f, claim: true, lines: lines})
		}
	}
	for _, s := range focuses {
		s.weights = s.weigh()
		s.references = s.findReferences()
		s.touched = s.findTouched()
	}
	return focuses
}

// weigh returns the weight of each line of the focus, and of the lines around them.
func (s *focus) weigh() map[int]float64 {
	weights := map[int]float64{}
	lines := slices.Sorted(slices.Values(slices.Concat(s.lines, s.deletions)))
	reached := 0
	for _, line := range lines {
		d := s.file.EnclosingDeclaration(line)
		if d == nil || d.Kind != lang.Function {
			continue
		}
		for near := max(d.Start, line-functionLines, reached+1); near <= min(d.End, line+functionLines); near++ {
			reached = near
			weights[near] = functionWeight
			if distance(lines, near, near) <= contextLines {
				weights[near] = contextWeight
			}
		}
	}
	for _, line := range s.suppliers(weights) {
		weights[line] = supplierWeight
	}
	for _, line := range s.lines {
		weights[line] = 1
	}
	return weights
}

// suppliers returns the lines in weights that last set a variable before a line of the focus reads it.
func (s *focus) suppliers(weights map[int]float64) (lines []int) {
	setOn := map[string]int{}
	var function *code.Declaration
	for _, line := range slices.Sorted(maps.Keys(weights)) {
		if d := s.file.EnclosingDeclaration(line); d != function {
			function = d
			clear(setOn)
		}
		targets := targetsOn(s.file, line)
		if _, inFocus := slices.BinarySearch(s.lines, line); inFocus {
			for name := range variablesOn(s.file, line) {
				if setOn[name] > 0 && !targets[name] {
					lines = append(lines, setOn[name])
				}
			}
		}
		for name := range targets {
			setOn[name] = line
		}
	}
	return lines
}

// newestFile returns the file as it is, else as it was.
func (s *focus) newestFile() *code.File { return cmp.Or(s.file, s.before) }

// A weightedReference is a reference that a focus makes, and how much it matters there.
type weightedReference struct {
	reference
	weight float64
}

// findReferences returns each reference of the focus once, in order. One that the change brings in or takes out matters
// more than one that it only moves.
func (s *focus) findReferences() []weightedReference {
	var found []weightedReference
	index := map[reference]int{}
	old := map[string]bool{}
	current := map[string]bool{}
	note := func(r reference, weight float64) {
		anywhere := r
		anywhere.offset = 0
		if i, ok := index[anywhere]; !ok {
			index[anywhere] = len(found)
			found = append(found, weightedReference{r, weight})
		} else if weight > found[i].weight {
			found[i] = weightedReference{r, weight}
		}
	}
	for _, line := range s.removed {
		for r := range referencesOn(s.before, line) {
			old[r.name] = true
		}
	}
	for _, line := range slices.Sorted(maps.Keys(s.weights)) {
		for r := range referencesOn(s.file, line) {
			weight := s.weights[line]
			current[r.name] = true
			if old[r.name] {
				weight *= 0.7
			}
			note(r, weight)
		}
	}
	for _, line := range s.removed {
		for r := range referencesOn(s.before, line) {
			if !current[r.name] {
				note(r, 0.6)
			}
		}
	}
	return found
}

// relianceOn rates how much the focus's lines depend on what is in the fields of a type.
func (s *focus) relianceOn(t *code.Declaration) float64 {
	isMember := func(d *code.Declaration) bool { return d.Owner == t.Name }
	for _, m := range s.references {
		if m.weight > contextWeight && !m.call && (m.onSelf() || m.qualifier == "" && m.file.Syntax.ImplicitSelf) &&
			slices.ContainsFunc(t.File.Declarations().ByName[m.name], isMember) {
			return 1
		}
	}
	return 0.3
}

// A touchedDeclaration is a declaration that a focus touches, and how likely that is to affect its users.
type touchedDeclaration struct {
	*code.Declaration
	weight    float64
	signature bool
	isNew     bool
}

// findTouched returns the touched declarations in order.
func (s *focus) findTouched() []touchedDeclaration {
	var found []touchedDeclaration
	index := map[*code.Declaration]int{}
	for i, line := range slices.Concat(s.lines, s.deletions) {
		added := i < len(s.lines)
		d := s.file.Declarations().At(line)
		for d != nil && d.Local {
			d = d.Parent
		}
		if d == nil || added && !s.file.HoldsCode(line) || !added && line == d.End {
			continue
		}
		touch := touchedDeclaration{Declaration: d, weight: 0.8}
		switch {
		case s.claim:
		case s.before == nil || len(s.before.Declarations().ByName[d.Name]) == 0:
			touch.weight = 0.5
			touch.isNew = true
			touch.signature = d.Bodiless()
		case d.Kind == lang.Value || added && line <= d.SignatureEnd():
			touch.weight = 1.2
			touch.signature = true
		case d.Kind == lang.Type:
			touch.weight = 0.5
		}
		if at, ok := index[d]; !ok {
			index[d] = len(found)
			found = append(found, touch)
		} else if touch.weight > found[at].weight {
			found[at] = touch
		}
	}
	return found
}
