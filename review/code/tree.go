// Package code presents a snapshot as text, and as a model may see it: its files, their lines and declarations, and
// search. Everything is lazy and safe for concurrent use.
//
// Files are grouped into partitions. A small partition is held in memory and indexed. Of a large one, searches stream
// every file and keep none, and related code is sought only around the file in question.
package code

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"reviewer/internal/glob"
	"reviewer/internal/problem"
	"reviewer/review/repo"
)

// Reasons why a file has no text.
var (
	ErrWithheld   = errors.New("withheld as a key, credential or encrypted file")
	ErrBinary     = errors.New("binary file")
	ErrUnreadable = errors.New("its text cannot be extracted")
)

// A Tree is the text of one snapshot.
type Tree struct {
	greps      atomic.Int64
	snapshot   *repo.Snapshot
	attached   sync.Map // a nil *T to the tree's *T
	limits     heldLimits
	files      Memo[string, func() (*File, error)]
	partitions func() ([]*Partition, error)
	streaming  *semaphore.Weighted // one scan streams at a time, which bounds memory and lets the next use its sketches
}

// NewTree returns the text of s. It reads nothing yet.
func NewTree(s *repo.Snapshot) *Tree {
	t := &Tree{snapshot: s, limits: defaultLimits, streaming: semaphore.NewWeighted(1)}
	t.partitions = sync.OnceValues(t.makePartitions)
	return t
}

// File returns the file at path. Its errors match fs.ErrNotExist, ErrWithheld, ErrBinary, ErrUnreadable or
// repo.ErrTooLarge.
func (t *Tree) File(path string) (*File, error) {
	entry, err := t.entry(path)
	if err != nil {
		return nil, err
	}
	return t.open(entry, func() (*File, error) { return t.read(entry) })
}

// Peek is File for a single look: the tree does not keep the file for it.
func (t *Tree) Peek(path string) (*File, error) {
	entry, err := t.entry(path)
	if err != nil || !t.snapshot.IsCommitted(entry) {
		return t.File(path)
	}
	if f := t.fromOtherTree(entry); f != nil {
		return f, nil
	}
	return t.read(entry)
}

func (t *Tree) entry(path string) (repo.Entry, error) {
	if t.snapshot.Withheld(path) {
		return repo.Entry{}, fmt.Errorf("%s: %w", path, ErrWithheld)
	}
	return t.snapshot.Entry(path)
}

// Paths lists, in order, the files that a glob matches. Withheld files are left out.
func (t *Tree) Paths(pathGlob string) ([]string, error) {
	if err := checkGlob(pathGlob); err != nil {
		return nil, err
	}
	entries, err := t.snapshot.Entries()
	var paths []string
	for _, e := range entries {
		if (pathGlob == "" || glob.Match(pathGlob, e.Path)) && !t.snapshot.Withheld(e.Path) {
			paths = append(paths, e.Path)
		}
	}
	return paths, err
}

// checkGlob accepts the empty glob, which stands for every file.
func checkGlob(pattern string) error {
	if pattern == "" || glob.Check(pattern) == nil {
		return nil
	}
	const hint = "close each [ and {, or escape it with a backslash"
	return problem.New(fmt.Sprintf("the glob %q is malformed", pattern), hint)
}

// Snapshot returns the stored files under the tree. Nothing in them is masked or withheld.
func (t *Tree) Snapshot() *repo.Snapshot { return t.snapshot }

// Attached returns the tree's one value of a type, in which another package keeps what it derives from the tree.
func Attached[T any](t *Tree) *T {
	value, _ := t.attached.LoadOrStore((*T)(nil), new(T))
	return value.(*T)
}
