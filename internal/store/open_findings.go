package store

import (
	"slices"

	"reviewer/review/result"
)

// An OpenFinding is a finding that still waits for someone, with its run.
type OpenFinding struct {
	Run *Run
	result.Finding
}

// OpenFindingsBelow returns the findings whose outcome is StillOpen in runs of a commit and its ancestors, newest run
// first. It opens only the runs that have one in any of some files.
func (s *Store) OpenFindingsBelow(commit string, files []string) ([]OpenFinding, error) {
	l, err := s.listWithDismissals()
	if err != nil {
		return nil, err
	}
	reading := l.lastReading()
	defer reading.close()
	isWanted := setOf(files)
	l.Entries = slices.DeleteFunc(l.Entries, func(e *Entry) bool {
		for f := range e.allSummaries() {
			if isWanted[f.File] && e.outcomeOf(f) == StillOpen {
				return result.Uncommitted(e.HeadName)
			}
		}
		return true
	})
	isBelow := s.checkout.within(commit, headsOf(l.Entries))
	l.Entries = slices.DeleteFunc(l.Entries, func(e *Entry) bool { return !isBelow[e.Head] })
	return slices.DeleteFunc(l.openFindings(reading), func(f OpenFinding) bool { return !isWanted[f.File] }), nil
}

// listWithDismissals is List for callers that must not take a dismissed finding for an open one.
func (s *Store) listWithDismissals() (*Listing, error) {
	l, err := s.List()
	if err != nil {
		return nil, err
	}
	return l, l.DismissalsErr
}

// openFindingsOfRun narrows the listing to the run in a folder, and returns its open findings.
func (l *Listing) openFindingsOfRun(dir string) ([]OpenFinding, error) {
	reading := l.lastReading()
	defer reading.close()
	only, err := l.entryAt(dir)
	if err != nil {
		return nil, err
	}
	for f := range only.allSummaries() {
		f.repeated = false // the user asks for this run, whatever later ones have
	}
	l.Entries = []*Entry{only}
	return l.openFindings(reading), nil
}

// entryAt returns the entry of the run in a folder, which may be named by a link or lie outside the store.
func (l *Listing) entryAt(dir string) (*Entry, error) {
	name := l.Store.NameOf(dir)
	for _, e := range l.Entries {
		if e.Name == name {
			return e, nil
		}
	}
	outside, err := l.Store.readEntry(dir)
	l.markDismissed(&outside)
	return &outside, err
}

// openFindings opens each run that has an open finding. A run that can no longer be read joins l.Damaged.
func (l *Listing) openFindings(reading *lastReading) []OpenFinding {
	var open []OpenFinding
	withOpen := slices.DeleteFunc(slices.Clone(l.Entries), func(e *Entry) bool { return !e.hasOpen() })
	for e, d := range l.details(withOpen) {
		for _, f := range slices.Concat(d.Findings, d.Unfolded) {
			if f.Outcome == StillOpen && !reading.showsFixed(e, f.Finding) {
				open = append(open, OpenFinding{d.Run, f.Finding})
			}
		}
	}
	return open
}
