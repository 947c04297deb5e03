package store

import (
	"slices"

	"reviewer/review/result"
)

// runsOnList returns the runs whose findings are on the list of the branch that is checked out, newest first: its own,
// and those of other branches' commits that it contains. What has reached the trunk is left to the trunk's list, so
// that a new branch starts with none.
func (l *Listing) runsOnList() []*Entry {
	isContained := func(e *Entry) bool { return l.Store.checkout.workCommits()[e.Head] }
	merged := map[string]bool{} // by branch
	for _, e := range l.Entries {
		if !l.Store.IsHere(e) && e.reviewsCommits() && isContained(e) {
			merged[e.BranchName()] = true
		}
	}
	// A merged branch brings its rechecks and its runs of uncommitted work, which may have taken over its findings.
	return slices.DeleteFunc(slices.Clone(l.Entries), func(e *Entry) bool {
		isOnList := l.Store.IsHere(e) || merged[e.BranchName()] && isContained(e)
		return !isOnList
	})
}

// IsOnList reports whether a run's findings are on the list of the branch that is checked out.
func (s *Store) IsOnList(run *Run) bool {
	l, err := s.List()
	name := s.NameOf(run.Dir)
	return err == nil && slices.ContainsFunc(l.runsOnList(), func(e *Entry) bool { return e.Name == name })
}

// asLatest returns a copy of the last run that was merged of a branch, as it stood before that branch went on. The
// later runs are not on this list, so they cannot stand for its findings.
func (e *Entry) asLatest() *Entry {
	latest := *e
	latest.SupersededBy = ""
	latest.Summaries = slices.Clone(e.Summaries)
	latest.Unfolded = slices.Clone(e.Unfolded)
	for f := range latest.allSummaries() {
		f.repeated = false
	}
	return &latest
}

// reviewsCommits is false for a run whose head only says where its branch stood at the time.
func (e *Entry) reviewsCommits() bool {
	return e.Kind == result.Review && !result.Uncommitted(e.HeadName)
}
