package store

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

const (
	// indexCache names the cache of entries. Change it when Entry changes.
	indexCache = "index5"
	// alwaysChecked is how many of the newest runs every listing checks for being tracked by git, which is slow.
	// An older run is checked when it is new to the index or has changed, and whenever it is opened.
	alwaysChecked = 500
)

// A Listing is the runs of one repository at one moment, with what has become of their findings.
type Listing struct {
	Store   *Store
	Entries []*Entry // newest first
	Damaged []Damage // the runs that were skipped
	// DismissalsErr says why the dismissals could not be read. Dismissed findings then count as open.
	DismissalsErr error

	dismissals *Dismissals
	onList     map[string]bool   // by run name; nil unless another branch has folded or resolved a finding
	hasFix     func(*Place) bool // set with onList
}

// Damage names a run that cannot be read.
type Damage struct {
	Name string
	Err  error
}

// List returns an entry for each run. It opens only those that are new or changed since the index last saw them.
func (s *Store) List() (*Listing, error) {
	names, err := s.Names()
	if err != nil {
		return nil, err
	}
	entries, errs := s.readIndex(names)
	l := &Listing{Store: s, Entries: slices.DeleteFunc(entries, func(e *Entry) bool { return e == nil })}
	l.noteDamage(names, errs)
	slices.SortFunc(l.Entries, NewestFirst)
	l.dropRulingsOfOtherBranches()
	l.markSuperseded()
	l.linkRepeats()
	if l.dismissals, err = ReadDismissals(s.Root); err != nil {
		l.dismissals = &Dismissals{}
		l.DismissalsErr = err
	}
	for _, e := range l.Entries {
		l.markDismissed(e)
	}
	return l, nil
}

// readIndex returns an entry or an error for each of the named runs.
func (s *Store) readIndex(names []string) ([]*Entry, []error) {
	entries := make([]*Entry, len(names))
	versions := make([]fileVersion, len(names))
	dir := func(i int) string { return s.Dir + string(filepath.Separator) + names[i] } // faster than filepath.Join
	errs := cachedPerRun[Entry]{
		cache: indexCache,
		runs:  names,
		version: func(i int) (fileVersion, error) {
			versions[i] = versionOf(dir(i))
			if i >= alwaysChecked {
				return versions[i], nil
			}
			if versions[i].State.Modified != 0 && s.tracked(filepath.Join(dir(i), StateFile)) {
				versions[i].State = sizeAndTime{} // a tracked state counts as absent
			}
			return versions[i], s.refuseTracked(filepath.Join(dir(i), ResultFile))
		},
		compute: func(i int) (Entry, error) { return s.readEntry(dir(i)) },
		use: func(i int, e *Entry) {
			e.Name = names[i]
			e.Dir = dir(i)
			e.version = versions[i]
			entries[i] = e
		},
	}.load(s)
	return entries, errs
}

// NewestFirst orders entries by when they started.
func NewestFirst(a, b *Entry) int {
	return cmp.Or(b.StartedAt.Compare(a.StartedAt), strings.Compare(b.Name, a.Name))
}

func (l *Listing) noteDamage(names []string, errs []error) {
	for i, err := range errs {
		if err != nil {
			l.Damaged = append(l.Damaged, Damage{names[i], err})
		}
	}
}

// markSuperseded sets SupersededBy. A run names the run that it built on by that run's start.
func (l *Listing) markSuperseded() {
	type runKey struct {
		started          int64
		headName, branch string
	}
	successors := map[runKey]string{}
	for _, e := range l.Entries {
		e.SupersededBy = successors[runKey{e.StartedAt.UnixNano(), e.HeadName, e.Branch}]
		if !e.Since.IsZero() {
			successors[runKey{e.Since.UnixNano(), e.HeadName, e.Branch}] = e.Name
		}
	}
}

func (l *Listing) markDismissed(e *Entry) {
	for f := range e.allSummaries() {
		f.applyDismissals(l.dismissals)
	}
}

// Run opens the run of an entry. Its Standing findings match the entry's Summaries.
func (l *Listing) Run(e *Entry) (*Run, error) {
	run, err := l.Store.Read(e.Dir)
	if err == nil && len(run.Standing()) != len(e.Summaries) {
		return nil, fmt.Errorf("%s changed while it was being read", e.Dir)
	}
	return run, err
}
