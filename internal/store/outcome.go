package store

import (
	"cmp"
	"slices"

	"reviewer/review/result"
)

// An Outcome is what has become of a finding. The first of these that applies decides it:
//
//  1. the last ruling on the finding, unless that upheld it (Ruling.outcome), or one on the same defect in an
//     earlier run of the branch (Listing.linkRepeats);
//  2. a dismissal (FindingSummary.applyDismissals);
//  3. a later run that has it too or that built on its run, or the user's closing of its run (Entry.Outcome).
//
// If none applies, the finding is StillOpen.
type Outcome string

// The outcomes that a Ruling records.
const (
	Resolved Outcome = "resolved" // the code no longer has the defect
	Folded   Outcome = "folded"   // a finding of a later run stands for it
	Rebutted Outcome = "rebutted" // the judge accepted the author's objection
	Upheld   Outcome = "upheld"   // the judge looked again, and it stays open
)

// The outcomes that are worked out, and never stored.
const (
	StillOpen  Outcome = "open"
	Dismissed  Outcome = "dismissed"
	Superseded Outcome = "superseded" // a later run of the branch has it too, or built on its run
	Closed     Outcome = "closed"     // the user closed its run
	SetAside   Outcome = "set_aside"  // the review itself left it out
)

// A Fate is an Outcome as users are shown it.
type Fate string

// The fates.
const (
	FateOpen      Fate = "open"
	FateFixed     Fate = "fixed"
	FateDismissed Fate = "dismissed"
	FateSetAside  Fate = "set aside" // by the judge, as a repeat, or with its whole run
)

// Fate returns the fate that an outcome is shown as.
func (o Outcome) Fate() Fate {
	switch o {
	case StillOpen:
		return FateOpen
	case Resolved:
		return FateFixed
	case Dismissed:
		return FateDismissed
	}
	return FateSetAside
}

func (s State) rulingsByFinding() map[string][]Ruling {
	byFinding := map[string][]Ruling{}
	for _, ruling := range s.Rulings {
		byFinding[ruling.Finding] = append(byFinding[ruling.Finding], ruling)
	}
	return byFinding
}

// lastRulings returns the ruling that counts for each finding that has any, by the finding's id.
func (s State) lastRulings() map[string]Ruling {
	last := make(map[string]Ruling, len(s.Rulings))
	for _, ruling := range s.Rulings {
		last[ruling.Finding] = ruling
	}
	return last
}

// outcome returns what a finding's last ruling, which may be zero, makes of it: StillOpen, Resolved, Folded or Rebutted.
func (r Ruling) outcome() Outcome {
	switch r.Outcome {
	case Resolved, Folded, Rebutted:
		return r.Outcome
	}
	return StillOpen
}

func (f *FindingSummary) applyDismissals(dismissals *Dismissals) {
	if _, dismissed := dismissals.find(f.DismissedAs, f.Key); dismissed && f.Outcome == StillOpen {
		f.Outcome = Dismissed
	}
}

// Outcome returns what has become of the finding that Summaries[i] stands for.
func (e *Entry) Outcome(i int) Outcome { return e.outcomeOf(&e.Summaries[i]) }

func (e *Entry) outcomeOf(f *FindingSummary) Outcome {
	own := f.Outcome
	switch {
	case own != StillOpen || e.ReopenedByHand:
		return own
	case e.SupersededBy != "" || f.repeated:
		return Superseded
	case e.ClosedByHand:
		return Closed
	}
	return StillOpen
}

// Closed reports whether the run needs no more attention. One that left code unread never closes itself.
func (e *Entry) Closed() bool {
	if e.ClosedByHand || e.ReopenedByHand {
		return e.ClosedByHand
	}
	return e.SupersededBy != "" || AllRead(e.Status) && !e.hasOpen()
}

func (e *Entry) hasOpen() bool { return e.OpenCounts().Total() > 0 }

// AllRead reports whether a run with this status leaves nothing to read.
func AllRead(status result.Status) bool {
	return status == result.Complete || status == result.NothingToReview
}

// Undecided returns those of a run's findings that no ruling or dismissal has ended. It is for a run that the user
// has chosen, so it does not matter whether the run is closed or superseded.
func (s *Store) Undecided(run *Run, findings []result.Finding) ([]result.Finding, error) {
	l, err := s.List()
	if err != nil {
		return nil, err
	}
	e, err := l.entryAt(run.Dir)
	if err := cmp.Or(err, l.DismissalsErr); err != nil {
		return nil, err
	}
	decided := map[string]bool{}
	for _, summary := range e.Summaries {
		decided[summary.ID] = summary.Outcome != StillOpen
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f result.Finding) bool { return decided[f.ID] }), nil
}
