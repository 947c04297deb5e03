package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"reviewer/internal/problem"
)

// A Stale run is one that can be deleted.
type Stale struct {
	*Entry
	Bytes int64
}

// Stale returns the closed runs that started before a time, oldest first. It leaves out the newest run, the one that
// latest opens, any that may still be open on another branch, and any with a file that git tracks.
func (l *Listing) Stale(before time.Time) []Stale {
	pointedAt, _ := os.Readlink(filepath.Join(l.Store.Dir, latest)) // where latest is a copy, any run may go
	var old []*Entry
	for i, e := range slices.Backward(l.Entries) {
		if i > 0 && e.Name != pointedAt && e.Closed() && e.StartedAt.Before(before) {
			old = append(old, e)
		}
	}
	old = slices.DeleteFunc(old, l.mayBeOpenElsewhere(old))
	measure := func(e *Entry) *Stale {
		size, err := l.Store.sizeOf(e.Dir)
		if err != nil {
			return nil
		}
		return &Stale{e, size}
	}
	var stale []Stale
	for _, run := range InParallel(old, measure) {
		if run != nil {
			stale = append(stale, *run)
		}
	}
	return stale
}

// mayBeOpenElsewhere returns a test of whether one of some runs was closed on one branch, while its own branch or the
// trunk has its code and may lack the fixes.
func (l *Listing) mayBeOpenElsewhere(runs []*Entry) func(*Entry) bool {
	c := l.Store.checkout
	onTrunk := sync.OnceValue(func() map[string]bool { return c.within("refs/heads/"+c.trunk(), headsOf(runs)) })
	return func(e *Entry) bool {
		if e.ClosedByHand || c == nil {
			return false
		}
		own := e.BranchName()
		isAnother := func(branch string) bool { return branch != own }
		if slices.ContainsFunc(e.RuledOn, isAnother) && own != c.branch && c.branches()[own] {
			return true
		}
		isUnmerged := func(branch string) bool { return c.unmerged()[branch] }
		return slices.ContainsFunc(e.RuledOn, isUnmerged) && onTrunk()[e.Head]
	}
}

func headsOf(runs []*Entry) []string {
	heads := make([]string, len(runs))
	for i, e := range runs {
		heads[i] = e.Head
	}
	return heads
}

// sizeOf returns the bytes in a run folder, or ErrTracked if git tracks any of its files.
func (s *Store) sizeOf(dir string) (size int64, err error) {
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		size += info.Size()
		if info.Mode().IsRegular() && s.tracked(path) {
			return ErrTracked
		}
		return nil
	})
	return size, err
}

// Delete removes runs, and what the caches hold of their text. It follows no link, and skips a run that has
// changed since it was listed. It returns those that are gone.
func (s *Store) Delete(stale []Stale) (deleted []Stale, err error) {
	for _, dir := range []string{filepath.Dir(s.Dir), s.Dir} {
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			return nil, problem.New(dir+" is a link, which prune does not follow", "delete the runs where they lie, by hand")
		}
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	defer dropDigests(root)
	for _, run := range stale {
		if versionOf(run.Dir) != run.version {
			continue
		}
		// Hidden first, so that no reader meets half a run.
		hidden := ".old-" + rand.Text()
		err := root.Rename(run.Name, hidden)
		if err == nil {
			err = root.RemoveAll(hidden)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return deleted, problem.Wrap(fmt.Errorf("cannot delete %s: %w", run.Dir, err), "make the run folders writable")
		}
		deleted = append(deleted, run)
	}
	return deleted, nil
}

func dropDigests(root *os.Root) {
	if info, err := root.Lstat(cacheDir); err != nil || !info.IsDir() {
		return
	}
	names, _ := fs.Glob(root.FS(), path.Join(cacheDir, digestPrefix+"*")) // the pattern is well formed
	for _, name := range names {
		_ = root.Remove(name) // the next use of the cache drops what is left
	}
}
