package store

import "slices"

// A Backlog is the open findings of a repository, newest run first.
type Backlog struct {
	// Here has those on the list of the branch that is checked out, with the older runs' rewordings of them, which
	// OncePerDefect leaves out. Rechecked here, any other finding would look resolved.
	Here       []OpenFinding
	Elsewhere  []OpenFinding // of other branches
	Damaged    []Damage
	HasOwnRuns bool // the branch that is checked out does
}

// Backlog reads the open findings. onlyDir, unless empty, is the folder of the one run to read.
func (s *Store) Backlog(onlyDir string) (*Backlog, error) {
	l, err := s.listWithDismissals()
	if err != nil {
		return nil, err
	}
	if onlyDir != "" {
		return l.backlogOfRun(onlyDir)
	}
	onList := l.runsOnList()
	branch := l.branchWithRewordings(onList)
	backlog := &Backlog{HasOwnRuns: len(branch.Runs) > 0}
	for _, f := range branch.Findings {
		if f.Fate == FateOpen {
			backlog.Here = append(backlog.Here, OpenFinding{f.Run, f.Finding.Finding})
		}
	}
	isOnList := setOf(onList)
	l.Entries = slices.DeleteFunc(l.Entries, func(e *Entry) bool { return isOnList[e] })
	backlog.Elsewhere = l.openFindings(nil)
	backlog.Damaged = l.Damaged
	return backlog, nil
}

// backlogOfRun takes a run that the user has named for this branch's as soon as HEAD contains its commits.
func (l *Listing) backlogOfRun(dir string) (*Backlog, error) {
	onList := l.runsOnList()
	open, err := l.openFindingsOfRun(dir)
	if err != nil {
		return nil, err
	}
	e := l.Entries[0]
	isInHead := func() bool { return l.Store.checkout.within("HEAD", []string{e.Head})[e.Head] }
	if l.Store.IsHere(e) || slices.Contains(onList, e) || e.reviewsCommits() && isInHead() {
		return &Backlog{Here: open, Damaged: l.Damaged}, nil
	}
	return &Backlog{Elsewhere: open, Damaged: l.Damaged}, nil
}
