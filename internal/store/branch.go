package store

import (
	"cmp"
	"path/filepath"
	"slices"

	"reviewer/review/result"
)

// recentRuns is how many of a branch's newest runs are opened for the findings that are no longer open.
const recentRuns = 50

// A Branch is the one list of findings of the branch that is checked out. Its runs are the list's history.
type Branch struct {
	Name     string   // "" when HEAD is detached
	Runs     []*Entry // its own, newest first; Findings also come from runs that were merged into it
	Findings []Listed // each defect once, from the newest run that has it; newest run first
}

// A Listed finding is one on a branch's list.
type Listed struct {
	Finding
	Fate    Fate   `json:"fate"`
	Reason  string `json:"reason,omitempty"` // why it is not open, or why it is open again
	Ref     string `json:"ref"`              // what to call it in commands: its id, unless a newer finding has that
	RunName string `json:"run"`

	Run   *Run   `json:"-"`
	Entry *Entry `json:"-"`
}

// Branch returns the list of the branch that is checked out. A run that can no longer be read joins l.Damaged.
func (l *Listing) Branch() *Branch {
	b := l.branchWithRewordings(l.runsOnList())
	b.dropRewordings()
	b.giveRefs()
	return b
}

// branchWithRewordings makes a list of some runs, on which a defect may stand again in an older run's words.
func (l *Listing) branchWithRewordings(runs []*Entry) *Branch {
	b := &Branch{Name: l.Store.BranchName()}
	var wanted []*Entry
	merged := map[string]bool{} // by branch
	for i, e := range runs {
		if l.Store.IsHere(e) {
			b.Runs = append(b.Runs, e)
		} else if !merged[e.BranchName()] {
			merged[e.BranchName()] = true
			e = e.asLatest()
		}
		if i < recentRuns || e.hasOpen() {
			wanted = append(wanted, e)
		}
	}
	reading := l.lastReading()
	defer reading.close()
	for e, d := range l.details(wanted) {
		for _, f := range l.listedIn(e, d) {
			if f.Outcome == StillOpen && reading.showsFixed(e, f.Finding.Finding) {
				f.Outcome = Resolved
				f.Reason = overtakenReason
			}
			f.Fate = f.Outcome.Fate()
			f.RunName = filepath.Base(e.Dir)
			f.Run = d.Run
			f.Entry = e
			b.Findings = append(b.Findings, f)
		}
	}
	b.dropRepeats()
	return b
}

// listedIn returns a run's findings, but for those that a later run stands for, and those that it has itself ended.
func (l *Listing) listedIn(e *Entry, d *Detail) []Listed {
	var listed []Listed
	for _, f := range slices.Concat(d.Findings, d.Unfolded) {
		if f.Outcome != Folded && f.Outcome != Superseded {
			listed = append(listed, Listed{Finding: f, Reason: f.reason()})
		}
	}
	for _, aside := range d.Run.SetAside {
		f := Listed{Finding: d.describe(aside.Finding, endings[aside.By], l.dismissals), Reason: aside.Reason}
		switch {
		case f.Outcome == "" || aside.DuplicateOf != "":
			continue
		case aside.By == result.ByFix && l.isRecheckOfOtherBranch(e):
			continue
		case f.Outcome == Dismissed && f.Dismissal == nil && l.dismissals.wasTakenBack(aside):
			if e.SupersededBy != "" || e.ClosedByHand {
				continue
			}
			f.Outcome = State{Rulings: f.Rulings}.lastRulings()[f.ID].outcome()
			f.Reason = "its dismissal was taken back"
		}
		if f.Outcome != Folded {
			listed = append(listed, f)
		}
	}
	return listed
}

// endings are the ways in which a review takes a finding off the list that once stood on it.
var endings = map[result.Remover]Outcome{
	result.ByFix:             Resolved,
	result.ByRebuttal:        Rebutted,
	result.ByDismissal:       Dismissed,
	result.ByBranchDismissal: Dismissed,
}

// dropRepeats keeps the newest of a defect's findings.
func (b *Branch) dropRepeats() {
	holders := map[uint64]*Entry{}
	b.Findings = slices.DeleteFunc(b.Findings, func(f Listed) bool {
		key := defectKey(f.Finding.Finding)
		holders[key] = cmp.Or(holders[key], f.Entry)
		return holders[key] != f.Entry
	})
}

// dropRewordings leaves out an older finding in other words only while the newer one is open: it may be another
// defect, so it must not end with that one.
func (b *Branch) dropRewordings() {
	holders := topicHolders{}
	b.Findings = slices.DeleteFunc(b.Findings, func(f Listed) bool {
		return f.Fate == FateOpen && holders.isRewording(OpenFinding{f.Run, f.Finding.Finding})
	})
}

// giveRefs is needed because each review without --since numbers its findings from F001.
func (b *Branch) giveRefs() {
	const refLength = 8
	taken := map[string]bool{}
	for i, f := range b.Findings {
		b.Findings[i].Ref = f.ID
		isOfLatest := len(b.Runs) > 0 && f.Entry == b.Runs[0]
		isStaleAside := f.Number() == 0 && !isOfLatest // the latest run has an S001 of its own
		if taken[f.ID] || isStaleAside {
			b.Findings[i].Ref = f.Fingerprint[:min(refLength, len(f.Fingerprint))]
		}
		taken[f.ID] = true
	}
}

// With returns the findings that have a fate, worst first.
func (b *Branch) With(fate Fate) []Listed {
	chosen := slices.DeleteFunc(slices.Clone(b.Findings), func(f Listed) bool { return f.Fate != fate })
	slices.SortStableFunc(chosen, func(a, b Listed) int { return a.Severity.Rank() - b.Severity.Rank() })
	return chosen
}

// LastNumber returns the highest number that the branch's runs have given to a finding.
func (l *Listing) LastNumber() (last int) {
	for _, e := range l.Entries {
		if e.LastNumber > last && l.Store.IsHere(e) {
			last = e.LastNumber
		}
	}
	return last
}
