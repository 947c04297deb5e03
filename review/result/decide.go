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
	if !ok {
		return 0
	}
	number, err := strconv.Atoi(digits)
	if err != nil {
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
	for i := range r.Findings {
		highest = max(highest, r.Findings[i].Number())
	}
	for i := range r.SetAside {
		highest = max(highest, r.SetAside[i].Number())
	}
	return highest
}

// Reworded returns the repeats that a judge folded into a finding although they have other words or another place.
// Each may yet be a different defect, so it must not end with that finding unless a judge has looked at it.
func (r *Result) Reworded(original Finding) []Finding { return rewordedAmong(r.SetAside, original) }

func rewordedAmong(asides []Aside, original Finding) []Finding {
	var repeats []Finding
	for _, aside := range asides {
		if aside.By == ByRule && aside.DuplicateOf == original.ID && !SameClaim(aside.Finding, original) {
			repeats = append(repeats, aside.Finding)
		}
	}
	return repeats
}

// WithRebuttal returns a copy of the result in which f is rebutted, as by Amendment.Rebut.
func (r *Result) WithRebuttal(f Finding, rebuttal Rebuttal) *Result {
	amendment := r.Amend()
	amendment.Rebut(f, rebuttal)
	return amendment.Result()
}

// Unjudged returns the finding as it was before any judge ruled on it.
func (f Finding) Unjudged() Finding {
	f.Verdict = Unverified
	f.Judgement = ""
	f.Evidence = []Evidence{}
	f.Ranked = false
	return f
}
