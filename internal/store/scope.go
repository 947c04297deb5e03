package store

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"reviewer/internal/lockfile"
	"reviewer/internal/redact"
	"reviewer/internal/text"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// This file keeps a fold or a fix on one branch from ending the finding on another, whose code still has the defect.

// A Place is what was checked out when a finding was folded or resolved.
type Place struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit"`
	// Uncommitted has a digest for those of the finding's file and the cited files that differed from Commit.
	Uncommitted map[string]string `json:"uncommitted,omitempty"`
}

// withPlaces returns rulings on the run in dir with the Place of each that has one.
func (s *Store) withPlaces(dir string, rulings []Ruling) ([]Ruling, error) {
	isAboutCode := func(r Ruling) bool { return r.Outcome == Resolved || r.Outcome == Folded }
	if !slices.ContainsFunc(rulings, isAboutCode) || s.checkout == nil || s.checkout.head() == "" {
		return rulings, nil
	}
	run, err := s.Read(dir)
	if err != nil {
		return nil, err
	}
	versions := s.checkout.openVersions()
	defer versions.Close()
	digestOf := memoize(func(file string) string { return s.uncommittedDigest(versions, file) })
	findings := run.byID()
	placed := slices.Clone(rulings)
	for i, ruling := range placed {
		if isAboutCode(ruling) {
			placed[i].Place = &Place{Branch: s.checkout.branch, Commit: s.checkout.head()}
		}
		if ruling.Outcome != Resolved {
			continue
		}
		files := []string{findings[ruling.Finding].File}
		for _, evidence := range ruling.Evidence {
			files = append(files, evidence.File)
		}
		placed[i].Place.Uncommitted = map[string]string{}
		for _, file := range files {
			if file != "" && digestOf(file) != "" {
				placed[i].Place.Uncommitted[file] = digestOf(file)
			}
		}
	}
	return placed, nil
}

// uncommittedDigest returns "" for a file that is as in HEAD. A missing file counts as empty.
func (s *Store) uncommittedDigest(versions *repo.VersionReader, file string) string {
	working := orNothing(lockfile.Read(s.Root, file))
	committed := orNothing(versions.Read(s.checkout.head(), file))
	if wordsOf(working) == wordsOf(committed) {
		return ""
	}
	return storedDigest(file, working)
}

// wordsOf ignores white space, since git may change line ends on checkout.
func wordsOf(content []byte) string { return text.OneLine(text.Decode(content)) }

// storedDigest leaves secrets out, or a holder of state.json could try guesses at one until the digest fits.
func storedDigest(file string, content []byte) string {
	if redact.Withheld(file) {
		content = nil
	}
	masked := redact.Mask(text.Decode(content))
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text.OneLine(masked))))
}

// A fileState is a file's content, by its storedDigest, at some time after a commit.
type fileState struct{ after, file, digest string }

// wasCommitted reports whether a commit of HEAD has a file in that state. A missing file counts as empty.
func (c *checkout) wasCommitted(state fileState) bool {
	versions := c.openVersions()
	defer versions.Close()
	return slices.ContainsFunc(c.changesSince(state.after, state.file), func(commit string) bool {
		return storedDigest(state.file, orNothing(versions.Read(commit, state.file))) == state.digest
	})
}

// fixTest returns a test of whether HEAD has the commit of a place, and later commits with what was uncommitted there.
// The rulings of one recheck share their places, so it remembers git's answers.
func (c *checkout) fixTest(runs []*Entry) func(*Place) bool {
	var commits []string
	for _, e := range runs {
		commits = append(commits, e.RuledAt...)
	}
	inHead := sync.OnceValue(func() map[string]bool { return c.within("HEAD", commits) })
	wasCommitted := memoize(c.wasCommitted)
	return func(place *Place) bool {
		if place.Commit != c.head() && !inHead()[place.Commit] {
			return false
		}
		for file, digest := range place.Uncommitted {
			if !wasCommitted(fileState{place.Commit, file, digest}) {
				return false
			}
		}
		return true
	}
}

func (s *Store) isOtherBranch(branch string) bool { return branch == "" || branch != s.BranchName() }

// dropRulingsOfOtherBranches reads the runs on this branch's list again, with only the rulings that count here.
func (l *Listing) dropRulingsOfOtherBranches() {
	isRuledElsewhere := func(e *Entry) bool { return slices.ContainsFunc(e.RuledOn, l.Store.isOtherBranch) }
	if l.Store.checkout == nil || !slices.ContainsFunc(l.Entries, isRuledElsewhere) {
		return // which spares asking git
	}
	runs := l.runsOnList()
	l.hasFix = l.Store.checkout.fixTest(runs)
	l.onList = map[string]bool{}
	for _, e := range l.Entries {
		l.onList[e.Name] = false
	}
	for _, e := range runs {
		l.onList[e.Name] = true
	}
	for _, e := range runs {
		if l.isRecheckOfOtherBranch(e) {
			e.Ended = nil
		}
	}
	ruledElsewhere := slices.DeleteFunc(runs, func(e *Entry) bool { return !isRuledElsewhere(e) })
	for e, here := range InParallel(ruledElsewhere, l.entryHere) {
		if here != nil {
			e.Summaries = here.Summaries
			e.Unfolded = here.Unfolded
		}
	}
}

// entryHere returns a run's entry with only the rulings that count here. It is nil if they all do, which spares opening
// the run, or if the run cannot be read, which whatever opens it will report.
func (l *Listing) entryHere(e *Entry) *Entry {
	stored, err := l.Store.State(e.Dir)
	state := l.counting(e.Dir, stored)
	if err != nil || len(state.Rulings) == len(stored.Rulings) {
		return nil
	}
	run, err := l.Store.Read(e.Dir)
	if err != nil {
		return nil
	}
	return new(newEntry(run, state))
}

// isRecheckOfOtherBranch is true for a run whose fixes may not be here. The rulings in the older runs tell.
func (l *Listing) isRecheckOfOtherBranch(e *Entry) bool {
	return l.onList[e.Name] && e.Kind == result.Recheck && !l.Store.IsHere(e)
}

// isOffList is false for a run that has been deleted.
func (l *Listing) isOffList(name string) bool {
	isOnList, exists := l.onList[name]
	return exists && !isOnList
}

// StateHere is State with only the rulings that count for the branch that is checked out.
func (s *Store) StateHere(dir string) (State, error) {
	l, err := s.List()
	if err != nil {
		return State{}, err
	}
	return l.state(dir)
}

func (l *Listing) state(dir string) (State, error) {
	state, err := l.Store.State(dir)
	return l.counting(dir, state), err
}

// counting leaves out the rulings that do not count here. A run that is not on this branch's list keeps them all.
func (l *Listing) counting(dir string, state State) State {
	if len(state.Rulings) == 0 || l.onList == nil || !l.onList[l.Store.NameOf(dir)] {
		return state
	}
	state.Rulings = slices.DeleteFunc(slices.Clone(state.Rulings), func(r Ruling) bool {
		switch {
		case r.Place == nil || !l.Store.isOtherBranch(r.Place.Branch):
			return false
		case r.Outcome == Folded:
			return l.isOffList(filepath.Base(r.Into))
		}
		return !l.hasFix(r.Place)
	})
	return state
}
