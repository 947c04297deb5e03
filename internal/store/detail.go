package store

import (
	"iter"
	"slices"
	"sync"

	"reviewer/review/result"
)

// A Detail is a listed run that was opened.
type Detail struct {
	Run      *Run
	State    State
	Findings []Finding // one for each of the entry's Summaries
	Unfolded []Finding // and for each of its Unfolded

	rulings  map[string][]Ruling // by the finding's id
	comments map[string][]Comment
}

// A Finding is a stored finding with all that has become of it.
type Finding struct {
	result.Finding
	Outcome   Outcome    `json:"outcome"`
	Dismissal *Dismissal `json:"dismissal,omitempty"`
	Rulings   []Ruling   `json:"rulings,omitempty"`
	Comments  []Comment  `json:"comments,omitempty"`

	overtaken bool // as in its summary
}

// Detail opens the run of an entry, and its state.
func (l *Listing) Detail(e *Entry) (*Detail, error) {
	run, err := l.Run(e)
	if err != nil {
		return nil, err
	}
	state, err := l.Store.State(e.Dir)
	if err != nil {
		return nil, err
	}
	d := &Detail{Run: run, State: state, comments: map[string][]Comment{}}
	d.rulings = l.counting(e.Dir, state).rulingsByFinding()
	for _, comment := range state.Comments {
		d.comments[comment.Finding] = append(d.comments[comment.Finding], comment)
	}
	standing := run.Standing()
	d.Findings = slices.Grow(d.Findings, len(standing))
	for i, f := range standing {
		d.Findings = append(d.Findings, d.describe(f, e.Outcome(i), l.dismissals))
		d.Findings[i].overtaken = e.Summaries[i].overtaken
	}
	findings := sync.OnceValue(run.byID)
	for _, summary := range e.Unfolded {
		if f, ok := findings()[summary.ID]; ok {
			d.Unfolded = append(d.Unfolded, d.describe(f.Unjudged(), e.outcomeOf(&summary), l.dismissals))
		}
	}
	return d, nil
}

// details opens some runs on all cores, and yields them in order. One that can no longer be read joins l.Damaged.
func (l *Listing) details(runs []*Entry) iter.Seq2[*Entry, *Detail] {
	type opened struct {
		detail *Detail
		err    error
	}
	open := func(e *Entry) opened {
		detail, err := l.Detail(e)
		return opened{detail, err}
	}
	return func(yield func(*Entry, *Detail) bool) {
		for e, run := range InParallel(runs, open) {
			if run.err != nil {
				l.Damaged = append(l.Damaged, Damage{e.Name, run.err})
			} else if !yield(e, run.detail) {
				return
			}
		}
	}
}

func (d *Detail) describe(f result.Finding, outcome Outcome, dismissals *Dismissals) Finding {
	described := Finding{Finding: f, Outcome: outcome, Rulings: d.rulings[f.ID], Comments: d.comments[f.ID]}
	if dismissal, ok := dismissals.Covering(f); ok {
		described.Dismissal = &dismissal
	}
	return described
}

// reason says why a finding is no longer open, or why a repeat is.
func (f Finding) reason() string {
	switch {
	case f.Outcome == Dismissed && f.Dismissal != nil:
		return f.Dismissal.Reason
	case f.overtaken:
		return overtakenReason
	case f.Outcome == Closed:
		return "its run was closed"
	case len(f.Rulings) > 0 && (f.Outcome != StillOpen || f.Number() == 0):
		return f.Rulings[len(f.Rulings)-1].Reason
	case f.Outcome != StillOpen:
		return "decided in an earlier run"
	}
	return ""
}

// Finding returns the finding that Run.Finding does.
func (d *Detail) Finding(ref string) (Finding, error) {
	named, err := d.Run.Finding(ref)
	for _, f := range slices.Concat(d.Findings, d.Unfolded) {
		if err == nil && f.ID == named.ID {
			return f, nil
		}
	}
	return Finding{Finding: named, Outcome: SetAside}, err
}
