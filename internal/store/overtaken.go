package store

import (
	"slices"
	"strings"

	"reviewer/internal/lockfile"
	"reviewer/internal/redact"
	"reviewer/review/repo"
	"reviewer/review/result"
)

const overtakenReason = "its code has changed, and the new code was read"

// A lastReading is the newest review in which a model read the whole branch. It settles what became of older runs'
// findings, which a review without --since says nothing about.
type lastReading struct {
	store    *Store
	entry    *Entry
	versions *repo.VersionReader

	files     map[string]result.File // the first in the run with each path, old or new
	checkKeys map[string]bool        // of its findings

	working   func(path string) workingFile
	committed *fileVersions // in the commit that was read
	older     *fileVersions // in the commits of older runs
}

type workingFile struct {
	fileText
	err error
}

// lastReading returns nil if the branch has no such review. The caller closes it.
func (l *Listing) lastReading() *lastReading {
	branch := l.Store.BranchName()
	for _, e := range l.Entries {
		isWhole := e.HeadName == branch && e.Kind == result.Review && e.Model != "" && AllRead(e.Status)
		if branch != "" && isWhole {
			run, err := l.Run(e)
			if err != nil {
				return nil
			}
			return l.Store.newReading(e, run)
		}
	}
	return nil
}

func (s *Store) newReading(e *Entry, run *Run) *lastReading {
	r := &lastReading{store: s, entry: e, versions: s.checkout.openVersions()}
	r.files = map[string]result.File{}
	for _, file := range slices.Backward(run.Files) {
		r.files[file.Path] = file
		r.files[file.OldPath] = file
	}
	r.checkKeys = map[string]bool{}
	for _, f := range run.All() {
		r.checkKeys[f.CheckKey()] = true
	}
	r.committed = newFileVersions(r.versions)
	r.older = newFileVersions(r.versions)
	r.working = memoize(func(path string) workingFile {
		content, err := lockfile.Read(s.Root, path)
		return workingFile{newFileText(content), err}
	})
	return r
}

func (r *lastReading) close() {
	if r != nil {
		r.versions.Close()
	}
}

// MarkOvertaken gives the entries what the branch's list knows beyond them: which findings a later run has under
// another name for the branch, and which its last reading shows to be fixed. The latter takes opening their runs, so
// List leaves it out, and it stops after recentRuns of them.
func (l *Listing) MarkOvertaken() {
	l.linkRepeatsAcrossNames()
	reading := l.lastReading()
	if reading == nil {
		return
	}
	defer reading.close()
	var older []*Entry
	for _, e := range l.Entries {
		if len(older) < recentRuns && NewestFirst(reading.entry, e) < 0 && e.hasOpen() && l.Store.IsHere(e) {
			older = append(older, e)
		}
	}
	// Whatever shows a damaged run reports that.
	for e, run := range InParallel(older, func(e *Entry) *Run { return orNothing(l.Run(e)) }) {
		if run == nil {
			continue
		}
		findings := run.byID()
		for summary := range e.allSummaries() {
			f, ok := findings[summary.ID]
			if ok && e.outcomeOf(summary) == StillOpen && reading.showsFixed(e, f) {
				summary.Outcome = Resolved
				summary.overtaken = true
			}
		}
	}
}

// showsFixed reports whether an older run's finding is fixed: its code is gone, and what replaced it was read.
// That the review did not raise it again is not enough, since models miss things.
func (r *lastReading) showsFixed(e *Entry, f result.Finding) bool {
	if r == nil || NewestFirst(r.entry, e) >= 0 || !r.store.IsHere(e) || f.Category == result.GateCategory {
		return false
	}
	file, wasChanged := r.files[f.File]
	sameChange := e.HeadName == r.entry.HeadName && e.BaseName == r.entry.BaseName
	switch {
	case wasChanged && file.Status != result.Reviewed && file.Change != "deleted":
		return false
	case !wasChanged && !sameChange && e.Kind != result.Recheck:
		return false
	case f.Mechanical: // the checks raise it in every run while it holds
		return sameChange && !r.checkKeys[f.CheckKey()]
	case f.Placement != "" || f.Quote == "" || strings.Contains(f.Quote, redact.Placeholder):
		return false
	}
	quote := strings.TrimSuffix(f.Quote, "…")
	working := r.working(f.File)
	if working.err != nil || working.holds(quote) || r.committed.at(r.entry.Head, f.File).holds(quote) {
		return false
	}
	// The absence of a quote that the file never had proves nothing.
	return result.Uncommitted(e.HeadName) || r.older.at(e.Head, f.File).holds(quote)
}
