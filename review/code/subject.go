package code

import (
	"cmp"
	"maps"
	"slices"
)

// Weights of the unchanged lines of a changed function, where a changed one has 1.
const (
	contextLines   = 12 // on each side of a change
	contextWeight  = 0.35
	functionLines  = 80
	functionWeight = 0.2
)

// A subject is the lines of one file that evidence is wanted for.
type subject struct {
	file     *File // nil if the file was deleted
	before   *File // nil if it is new, and for a claim
	claim    bool
	lines    []int           // added or claimed, in order
	seams    []int           // of file: each is the line above some that were removed and not replaced
	removed  []int           // of before
	weights  map[int]float64 // of those lines of file that matter
	mentions []mention
	impacts  []impact
}

func (t *Tree) subjects(q Query) []*subject {
	var subjects []*subject
	for _, d := range q.Changed {
		s := &subject{file: d.After, before: d.Before}
		for _, e := range d.Edits {
			s.lines = append(s.lines, d.After.linesBetween(e.NewStart+1, e.NewEnd)...)
			s.removed = append(s.removed, d.Before.linesBetween(e.OldStart+1, e.OldEnd)...)
			if e.NewStart == e.NewEnd {
				s.seams = append(s.seams, d.After.linesBetween(e.NewStart, e.NewStart)...)
			}
		}
		if d.After != nil || d.Before != nil {
			subjects = append(subjects, s)
		}
	}
	for _, span := range q.Spans {
		// A claim about a file that is gone or has no text has nothing to follow.
		if f, err := t.File(span.Path); err == nil {
			subjects = append(subjects, &subject{file: f, claim: true, lines: f.linesBetween(span.Start, max(span.Start, span.End))})
		}
	}
	for _, s := range subjects {
		s.weights = s.weigh()
		s.mentions, s.impacts = s.findMentions(), s.findImpacts()
	}
	return subjects
}

// linesBetween returns the numbers from first to last that are lines of f, which may be nil.
func (f *File) linesBetween(first, last int) (lines []int) {
	for line := max(first, 1); f != nil && line <= min(last, f.lineCount()); line++ {
		lines = append(lines, line)
	}
	return lines
}

// weigh returns the weight of each line of the subject, and of the lines around them.
func (s *subject) weigh() map[int]float64 {
	weights := map[int]float64{}
	lines := slices.Sorted(slices.Values(slices.Concat(s.lines, s.seams)))
	reached := 0
	for _, line := range lines {
		d := s.file.enclosing(line)
		if d == nil || d.Kind != Function {
			continue
		}
		for near := max(d.Start, line-functionLines, reached+1); near <= min(d.End, line+functionLines); near++ {
			if reached, weights[near] = near, functionWeight; distance(lines, near, near) <= contextLines {
				weights[near] = contextWeight
			}
		}
	}
	for _, line := range s.lines {
		weights[line] = 1
	}
	return weights
}

// either returns the file as it is, else as it was.
func (s *subject) either() *File { return cmp.Or(s.file, s.before) }

// A mention is a reference that a subject makes, and how much it matters there.
type mention struct {
	reference
	weight float64
}

// findMentions returns each reference of the subject once, in order. One that the change brings in or takes out matters
// more than one that it only moves.
func (s *subject) findMentions() []mention {
	var found []mention
	index, old, current := map[reference]int{}, map[string]bool{}, map[string]bool{}
	note := func(r reference, weight float64) {
		if i, ok := index[r]; ok {
			found[i].weight = max(found[i].weight, weight)
		} else {
			index[r], found = len(found), append(found, mention{r, weight})
		}
	}
	for _, line := range s.removed {
		for r := range s.before.references(line) {
			old[r.name] = true
		}
	}
	for _, line := range slices.Sorted(maps.Keys(s.weights)) {
		for r := range s.file.references(line) {
			weight := s.weights[line]
			if current[r.name] = true; old[r.name] {
				weight *= 0.7
			}
			note(r, weight)
		}
	}
	for _, line := range s.removed {
		for r := range s.before.references(line) {
			if !current[r.name] {
				note(r, 0.6)
			}
		}
	}
	return found
}

// relianceOn rates how much the subject's lines depend on what is in the fields of a type.
func (s *subject) relianceOn(t *decl) float64 {
	for _, m := range s.mentions {
		if m.weight > contextWeight && !m.call && (m.onSelf() || m.qualifier == "" && m.file.lang.implicitSelf) &&
			slices.ContainsFunc(t.file.decls().byName[m.name], func(d *decl) bool { return d.owner == t.Name }) {
			return 1
		}
	}
	return 0.5
}

// An impact is a declaration that a subject touches, and how likely that is to affect its users.
type impact struct {
	*decl
	weight    float64
	signature bool
}

// findImpacts returns the touched declarations in order.
func (s *subject) findImpacts() []impact {
	var found []impact
	index := map[*decl]int{}
	for i, line := range slices.Concat(s.lines, s.seams) {
		added := i < len(s.lines)
		d := s.file.decls().at(line)
		for d != nil && d.local {
			d = d.parent
		}
		if d == nil || added && !s.file.holdsCode(line) || !added && line == d.End {
			continue
		}
		touch := impact{decl: d, weight: 0.8}
		switch {
		case s.claim:
		case s.before == nil || len(s.before.decls().byName[d.Name]) == 0:
			touch.weight, touch.signature = 0.5, d.bodiless()
		case d.Kind == Value || added && line <= d.signatureEnd():
			touch.weight, touch.signature = 1.2, true
		case d.Kind == Type:
			touch.weight = 0.5
		}
		if at, ok := index[d]; !ok {
			index[d], found = len(found), append(found, touch)
		} else if touch.weight > found[at].weight {
			found[at] = touch
		}
	}
	return found
}
