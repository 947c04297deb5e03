// Package account is the first step of a review. It lists every changed file, skips some by rule, and splits the rest
// into units. From then on it records what was read of each, so that code that nothing read is never reported as clean.
package account

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"reviewer/internal/glob"
	"reviewer/internal/problem"
	"reviewer/review/code"
	"reviewer/review/repo"
	"reviewer/review/result"
	"reviewer/review/view"
)

// Limits on a change.
const (
	maxFiles = 20_000
	// MaxChangedBytes bounds one file's added and removed lines. A file past it is marked as unread.
	MaxChangedBytes = 4 << 20
)

// A Filter has the user's reasons to skip files.
type Filter struct {
	Include     []string // globs; if there are any, all other files are skipped
	Exclude     []string // globs
	NarrowedTo  []string // like Include, and a file must match both
	PathFilters glob.PathFilters
	SkipTests   bool
}

// An Account has every changed file, and ends with what became of each.
type Account struct {
	Files  []*File
	View   *view.Change
	Search view.Search // among the changed files
}

// Open reads the changed files, and decides which of them wait for a model.
func Open(ctx context.Context, change *repo.Change, filter Filter) (*Account, error) {
	if len(change.Files) > maxFiles {
		return nil, problem.New(fmt.Sprintf("the change has %d files, and the limit is %d", len(change.Files), maxFiles),
			"check that the target is the right branch, or review a shorter range of commits")
	}
	base := code.NewTree(change.Base)
	head := code.NewTree(change.Head)
	skips := newSkipper(change, filter)
	a := &Account{}
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	for _, changed := range change.Files {
		f := newFile(change, changed)
		a.Files = append(a.Files, f)
		g.Go(func() error {
			if reason := skips.byPath(changed); reason != "" {
				f.Skip(reason)
			} else if ctx.Err() == nil {
				diff, err := code.NewDiff(base, head, changed)
				f.Status, f.Reason = f.classify(diff, err, skips)
			}
			return context.Cause(ctx)
		})
	}
	if err := g.Wait(); err != nil {
		return nil, err
	}
	var paths []string
	for _, diff := range a.Diffs() {
		paths = append(paths, diff.Path)
	}
	a.View = view.NewChange(base, head, a.Diffs())
	a.Search = a.View.SearchIn(paths)
	return a, nil
}

// SplitIntoUnits gives each waiting file its Salt and its Units. known returns a file's units if an earlier run has
// worked them out, and otherwise nil.
func (a *Account) SplitIntoUnits(salt func(*File) string, known func(*File) []Unit) error {
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	for _, f := range a.Waiting() {
		g.Go(func() error {
			f.Salt = salt(f)
			f.Units = known(f)
			if f.Units != nil {
				return nil
			}
			whole, err := a.View.Listing(f.Path)
			f.Units = unitsOf(whole, f.Diff, f.Salt)
			return err
		})
	}
	return g.Wait()
}

// Diffs returns the diffs of the files that have one.
func (a *Account) Diffs() []*code.Diff {
	var diffs []*code.Diff
	for _, f := range a.Files {
		if f.Diff != nil {
			diffs = append(diffs, f.Diff)
		}
	}
	return diffs
}

// Waiting returns the files that a model is to read.
func (a *Account) Waiting() []*File {
	var files []*File
	for _, f := range a.Files {
		if f.IsWaiting() {
			files = append(files, f)
		}
	}
	return files
}

// WaitingNames returns the old and new paths of the waiting files.
func (a *Account) WaitingNames() []string {
	var names []string
	for _, f := range a.Waiting() {
		names = append(names, f.Names()...)
	}
	return names
}

// Digest is the same wherever the same parts of the same files are to be read under the same setup.
func (a *Account) Digest(setup result.Setup) string {
	parts := []string{fmt.Sprint(setup)}
	for _, f := range a.Files {
		parts = append(parts, f.Path)
		for _, u := range f.Units {
			parts = append(parts, u.Digest)
		}
		if f.Units == nil { // no model reads it, but the built-in checks may
			parts = append(parts, f.objectIDs)
		}
	}
	return result.Digest(parts...)
}

// Coverage returns what became of each file, in the order of Files.
func (a *Account) Coverage() []result.File {
	files := make([]result.File, len(a.Files))
	for i, f := range a.Files {
		files[i] = f.coverage()
	}
	return files
}
