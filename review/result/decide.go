package result

import (
	"slices"
	"strconv"
	"strings"
)

// A Rebuttal is the judge's agreement with an author's objection. It holds while the lines that it cites are there.
type Rebuttal struct {
	Reason   string     `json:"reason"`
	Evidence []Evidence `json:"evidence,omitempty"`
}

// Number returns 3 for the id F003. It returns 0 for a claim that was never listed as a finding, such as S003.
func (f Finding) Number() int {
	digits, ok := strings.CutPrefix(f.ID, "F")
	number, err := strconv.Atoi(digits)
	if !ok || err != nil {
		return 0
	}
	return max(0, number)
}

// All returns the findings, and after them those that were set aside.
func (r *Result) All() []Finding {
	all := slices.Clone(r.Findings)
	for _, aside := range r.SetAside {
		all = append(all, aside.Finding)
	}
	return all
}

// HighestNumber returns the highest Number that the run, or any that it built on, has given. r may be nil.
func (r *Result) HighestNumber() int {
	if r == nil {
		return 0
	}
	highest := r.LastNumber
	for _, f := range r.All() {
		highest = max(highest, f.Number())
	}
	return highest
}

// Reworded returns the repeats that a judge folded into a finding although they have other words or another place.
// Each may yet be a different defect, so it must not end with that finding unless a judge has looked at it.
func (r *Result) Reworded(original Finding) []Finding {
	var repeats []Finding
	for _, aside := range r.SetAside {
		if aside.By == ByRule && aside.DuplicateOf == original.ID && !SameClaim(aside.Finding, original) {
			repeats = append(repeats, aside.Finding)
		}
	}
	return repeats
}

// With returns a copy of the result in which a finding, known by its id, is set aside as given. An empty aside.By puts
// it on the list instead. This is how a later review learns what was decided after the result was written.
func (r *Result) With(aside Aside) *Result {
	changed := *r
	changed.Findings = slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.ID == aside.ID })
	changed.SetAside = slices.DeleteFunc(slices.Clone(r.SetAside), func(a Aside) bool { return a.ID == aside.ID })
	if aside.By == "" {
		changed.Findings = append(changed.Findings, aside.Finding)
	} else {
		changed.SetAside = append(changed.SetAside, aside)
	}
	return &changed
}

// WithRebuttal returns a copy of the result in which f is rebutted. Its reworded repeats are listed, for the next
// review to judge.
func (r *Result) WithRebuttal(f Finding, rebuttal Rebuttal) *Result {
	f.Rebuttal = &rebuttal
	changed := r.With(Aside{Finding: f, By: ByRebuttal, Reason: rebuttal.Reason})
	for _, repeat := range r.Reworded(f) {
		changed = changed.With(Aside{Finding: repeat.Unjudged()})
	}
	return changed
}

// Unjudged returns the finding as it was before any judge ruled on it.
func (f Finding) Unjudged() Finding {
	f.Verdict = Unverified
	f.Judgement = ""
	f.Evidence = []Evidence{}
	f.Ranked = false
	return f
}
