package repo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"
)

// A Snapshot is every file of the repository at one moment: a commit, the index or the work tree.
type Snapshot struct {
	repo    *Repo
	commit  string
	tree    string              // "" for the empty tree
	overlay map[string]Entry    // uncommitted differences from the tree; the zero Entry deletes
	onDisk  map[string]workFile // files of the overlay that are in no git object
	edited  map[string][]byte   // files of the overlay that are only in memory
	origin  *Snapshot           // the snapshot before any of those edits, or nil

	rules    *Snapshot       // the trusted side; nil for the snapshot itself
	withheld map[string]bool // files that are withheld for the sake of their other name

	entries       func() ([]Entry, error)
	macros        func() map[string][]gitattributes.Attribute
	attributes    sync.Map // folder to []gitattributes.MatchAttribute
	editorConfigs sync.Map // folder to *editorconfig.Editorconfig
}

func (r *Repo) newSnapshot(commit, tree string) *Snapshot {
	s := &Snapshot{repo: r, commit: commit, tree: tree}
	s.entries = sync.OnceValues(s.list)
	s.macros = sync.OnceValue(s.readMacros)
	return s
}

// clone returns a snapshot of the same files, which shares the maps of s.
func (s *Snapshot) clone() *Snapshot {
	next := s.repo.newSnapshot(s.commit, s.tree)
	next.overlay = s.overlay
	next.onDisk = s.onDisk
	next.edited = s.edited
	next.origin = s.origin
	next.rules = s.rules
	next.withheld = s.withheld
	return next
}

// snapshot returns the files of a commit, or none for "".
func (r *Repo) snapshot(ctx context.Context, commit string) (*Snapshot, error) {
	if commit == "" {
		return r.newSnapshot("", ""), nil
	}
	tree, _, err := r.commitLinks(commit)
	if err != nil {
		return nil, err
	}
	// Reading the tree makes git fill in a treeless clone, so that findAbsent sees its files.
	if _, err := r.treeEntries(tree); err != nil {
		return nil, err
	}
	return r.newSnapshot(commit, tree), r.objects.promisor.findAbsent(ctx, tree)
}

// Commit returns the commit's hex id. For uncommitted work it is the commit under it, and "" for the empty tree.
func (s *Snapshot) Commit() string { return s.commit }

// IsCommitted reports whether an entry of the snapshot is one of its commit's, whose id is sure to name its content.
func (s *Snapshot) IsCommitted(e Entry) bool {
	_, uncommitted := s.overlay[e.Path]
	return !uncommitted
}

// Entries returns every file, sorted by path. Callers share the slice and must not change it.
func (s *Snapshot) Entries() ([]Entry, error) { return s.entries() }

func (s *Snapshot) list() ([]Entry, error) {
	count, err := s.repo.readFolders(s.tree)
	if err != nil {
		return nil, err
	}
	entries := make([]Entry, 0, count+len(s.overlay))
	err = s.repo.walkTree(s.tree, "", func(e Entry) {
		if _, replaced := s.overlay[e.Path]; !replaced {
			entries = append(entries, e)
		}
	})
	if err != nil {
		return nil, err
	}
	for _, e := range s.overlay {
		if e.Exists() {
			entries = append(entries, e)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, nil
}

// Under returns the paths of the committed files under a folder, in order. Unlike Entries, it reads no other folder.
func (s *Snapshot) Under(dir string) ([]string, error) {
	found, err := s.repo.lookUp(s.tree, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if found.Mode != folder {
		return nil, nil
	}
	var paths []string
	err = s.repo.walkTree(found.ID, dir+"/", func(e Entry) { paths = append(paths, e.Path) })
	slices.Sort(paths)
	return paths, err
}

// Entry returns the file at path, or fs.ErrNotExist. A folder is not a file.
func (s *Snapshot) Entry(path string) (e Entry, err error) {
	e, uncommitted := s.overlay[path]
	if !uncommitted {
		e, err = s.repo.lookUp(s.tree, path)
	}
	if err == nil && (!e.Exists() || e.Mode == folder) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return Entry{}, fmt.Errorf("%s: %w", path, err)
	}
	return e, nil
}

// Read returns the content of the file at path. A symlink gives its target's name and is never followed; a submodule
// gives the line that git shows for it. The errors to expect are fs.ErrNotExist and ErrTooLarge.
func (s *Snapshot) Read(path string) ([]byte, error) {
	e, err := s.Entry(path)
	if err != nil {
		return nil, err
	}
	return s.content(e, MaxFileBytes)
}

func (s *Snapshot) content(e Entry, limit int64) (data []byte, err error) {
	if e.Mode == Submodule {
		return []byte("Subproject commit " + e.ID + "\n"), nil
	}
	if edited, ok := s.edited[e.Path]; ok {
		if data = edited; int64(len(data)) > limit {
			err = ErrTooLarge
		}
	} else if file, ok := s.onDisk[e.Path]; ok {
		data, err = file.read(s.repo.workTree, e.Path, limit)
	} else {
		data, err = s.repo.objects.read(e.ID, limit)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Path, err)
	}
	return data, nil
}

// ReadEach reads many entries of this snapshot quickly; each may be called concurrently and may keep the bytes.
// It passes over submodules, files above maxBytes, and files that the clone lacks and cannot fetch within its bound.
func (s *Snapshot) ReadEach(ctx context.Context, entries []Entry, maxBytes int64, each func(Entry, []byte)) error {
	limit := min(maxBytes, MaxFileBytes)
	deliver := func(e Entry, r reply) error {
		if r.err == nil {
			each(e, r.data)
		} else if !errors.Is(r.err, ErrTooLarge) && !errors.Is(r.err, errMissing) {
			return r.err
		}
		return nil
	}
	objects := s.repo.objects
	objects.promisor.fetchSome(ctx, idsOf(entries))
	stored := make([]Entry, 0, len(entries))
	for _, e := range entries {
		_, isEdited := s.edited[e.Path]
		_, isOnDisk := s.onDisk[e.Path]
		switch {
		case !e.hasContent():
		case isEdited || isOnDisk:
			data, err := s.content(e, limit)
			if err := cmp.Or(ctx.Err(), deliver(e, reply{data, err})); err != nil {
				return err
			}
		case !objects.promisor.lacks(e.ID):
			stored = append(stored, e)
		}
	}
	return objects.inBulk(ctx, idsOf(stored), limit, func(i int, r reply) error { return deliver(stored[i], r) })
}

// Lacks reports whether a partial clone has not fetched the content of an entry.
func (s *Snapshot) Lacks(e Entry) bool {
	return s.IsCommitted(e) && s.repo.objects.promisor.lacks(e.ID)
}

// IsPartial reports whether the repository is a partial clone.
func (s *Snapshot) IsPartial() bool { return s.repo.objects.promisor.remote != "" }

func idsOf(entries []Entry) []string {
	ids := make([]string, len(entries))
	for i, e := range entries {
		ids[i] = e.ID
	}
	return ids
}

// entryOrNone is Entry with the zero Entry for a file that does not exist.
func (s *Snapshot) entryOrNone(path string) (Entry, error) {
	e, err := s.Entry(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Entry{}, nil
	}
	return e, err
}
