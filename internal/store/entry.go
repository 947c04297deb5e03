package store

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"reviewer/review/result"
)

// An Entry is what a listing knows of a run without opening it. It is cached: see indexCache.
type Entry struct {
	Name       string
	Dir        string
	StartedAt  time.Time
	Since      time.Time // the start of the run that it built on
	Kind       result.Kind
	Status     result.Status
	Base       string
	Head       string
	BaseName   string
	HeadName   string
	Branch     string // as in the result: empty where HeadName names the branch
	ChangeID   string
	Model      string
	Summaries  []FindingSummary // one for each of Run.Standing, in order
	Unfolded   []FindingSummary // repeats that have come to stand on their own
	Ended      []uint64         // the defectKey of each finding that the run took off the list
	FailsGate  bool             // although it may list no finding: a gate failed, or only the branch has dismissed one
	LastNumber int              // of its highest id
	CheckedOut string           // the branch that the run was started from, if that is not the one that it reviewed
	Comments   int
	RuledOn    []string // the branch of each Place in its rulings
	RuledAt    []string // and the commit

	ClosedByHand, ReopenedByHand bool
	SupersededBy                 string // the name of a later run of the branch that built on this one

	version fileVersion
}

// A FindingSummary is what a listing knows of a finding.
type FindingSummary struct {
	ID          string
	File        string
	Defect      uint64 // its defectKey
	RuledAfter  string // the After of its last ruling
	Severity    result.Severity
	Key         uint64  // its StatementKey
	DismissedAs string  // the id of the dismissal that its review matched with it
	Outcome     Outcome // by rulings and dismissals alone; Entry.Outcome has the whole answer

	repeated  bool      // a later run of the branch has it too
	overtaken bool      // see Listing.MarkOvertaken
	decision  *decision // the ruling that ended it, here or in an earlier run
}

func summarize(f result.Finding, last Ruling) FindingSummary {
	return FindingSummary{
		ID:          f.ID,
		File:        f.File,
		Defect:      defectKey(f),
		RuledAfter:  last.After,
		Severity:    f.Severity,
		Key:         f.StatementKey(),
		DismissedAs: f.DismissedAs,
		Outcome:     last.outcome(),
	}
}

// allSummaries yields Summaries, and then Unfolded.
func (e *Entry) allSummaries() iter.Seq[*FindingSummary] {
	return func(yield func(*FindingSummary) bool) {
		for _, list := range [][]FindingSummary{e.Summaries, e.Unfolded} {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

// readEntry returns the entry of the run in dir by itself, without regard to dismissals and later runs.
func (s *Store) readEntry(dir string) (Entry, error) {
	run, err := s.Read(dir)
	if err != nil {
		return Entry{}, err
	}
	state, err := s.State(dir)
	if err != nil {
		return Entry{}, err
	}
	return newEntry(run, state), nil
}

func newEntry(run *Run, state State) Entry {
	e := Entry{
		Dir: run.Dir, StartedAt: run.StartedAt, Since: run.Since, Kind: run.Kind, Status: run.Status,
		Base: run.Base, Head: run.Head, BaseName: run.BaseName, HeadName: run.HeadName, Branch: run.Branch,
		ChangeID: run.ChangeID, Model: run.Setup.Model, Comments: len(state.Comments),
		LastNumber: run.HighestNumber(), CheckedOut: run.CheckedOut,
	}
	if state.Closed != nil {
		e.ClosedByHand = *state.Closed
		e.ReopenedByHand = !*state.Closed
	}
	for _, ruling := range state.Rulings {
		if ruling.Place != nil {
			e.RuledOn = append(e.RuledOn, ruling.Place.Branch)
			e.RuledAt = append(e.RuledAt, ruling.Place.Commit)
		}
	}
	e.RuledOn = slices.Compact(e.RuledOn)
	e.RuledAt = slices.Compact(e.RuledAt)
	rulings := state.lastRulings()
	standing := run.Standing()
	e.Summaries = slices.Grow(e.Summaries, len(standing))
	for _, f := range standing {
		e.Summaries = append(e.Summaries, summarize(f, rulings[f.ID]))
	}
	for _, f := range run.unfolded(rulings) {
		e.Unfolded = append(e.Unfolded, summarize(f, rulings[f.ID]))
	}
	for _, aside := range run.SetAside {
		if endings[aside.By] != "" && aside.DuplicateOf == "" {
			e.Ended = append(e.Ended, defectKey(aside.Finding))
		}
		e.FailsGate = e.FailsGate || aside.By == result.ByBranchDismissal
	}
	for _, gate := range run.Gates {
		e.FailsGate = e.FailsGate || gate.Status == result.GateFailed
	}
	return e
}

// BranchName returns the branch that was reviewed, or what else named the head.
func (e *Entry) BranchName() string { return cmp.Or(e.Branch, e.HeadName) }
