package result

import "slices"

// An Amendment gathers what was decided after a result was written, which is how a later review learns of it.
// The lists are copied once, however many findings move. The result itself stays as it is.
type Amendment struct {
	original *Result
	repeats  map[string][]Aside // by the id of the finding that stands for them
	moves    []Aside
	lastMove map[string]int // an index into moves, by the finding's id
}

// Amend starts an amendment of the result.
func (r *Result) Amend() *Amendment {
	a := &Amendment{original: r, repeats: map[string][]Aside{}, lastMove: map[string]int{}}
	for _, aside := range r.SetAside {
		if aside.DuplicateOf != "" {
			a.repeats[aside.DuplicateOf] = append(a.repeats[aside.DuplicateOf], aside)
		}
	}
	return a
}

// Move sets a finding, known by its id, aside as given. An empty aside.By puts it on the list instead.
func (a *Amendment) Move(aside Aside) {
	a.lastMove[aside.ID] = len(a.moves)
	a.moves = append(a.moves, aside)
}

// Rebut sets f aside as rebutted. It lists those of its reworded repeats that have not moved yet, for the next review
// to judge.
func (a *Amendment) Rebut(f Finding, rebuttal Rebuttal) {
	f.Rebuttal = &rebuttal
	a.Move(Aside{Finding: f, By: ByRebuttal, Reason: rebuttal.Reason})
	for _, repeat := range rewordedAmong(a.repeats[f.ID], f) {
		if !a.hasMoved(repeat) {
			a.Move(Aside{Finding: repeat.Unjudged()})
		}
	}
}

func (a *Amendment) hasMoved(f Finding) bool {
	_, moved := a.lastMove[f.ID]
	return moved
}

// Result returns an amended copy of the result. Moved findings come last in their lists, in the order of their moves.
func (a *Amendment) Result() *Result {
	amended := *a.original
	amended.Findings = slices.DeleteFunc(slices.Clone(amended.Findings), a.hasMoved)
	amended.SetAside = slices.DeleteFunc(slices.Clone(amended.SetAside), func(aside Aside) bool {
		return a.hasMoved(aside.Finding)
	})
	for i, move := range a.moves {
		switch {
		case a.lastMove[move.ID] != i: // it moved again
		case move.By == "":
			amended.Findings = append(amended.Findings, move.Finding)
		default:
			amended.SetAside = append(amended.SetAside, move)
		}
	}
	return &amended
}
