package repo

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/object"
)

// lookUp finds a file or folder under a tree. It reads only the folders on its path.
// go-git's Tree.FindEntry refuses a name with a tab in it, which git allows.
func (r *Repo) lookUp(tree, path string) (Entry, error) {
	found := Entry{Mode: folder, ID: tree}
	for name := range strings.SplitSeq(path, "/") {
		if found.Mode != folder {
			return Entry{}, fs.ErrNotExist
		}
		entries, err := r.treeEntries(found.ID)
		if err != nil {
			return Entry{}, err
		}
		i, ok := slices.BinarySearchFunc(entries, name, func(e object.TreeEntry, name string) int {
			return strings.Compare(e.Name, name)
		})
		if !ok {
			return Entry{}, fs.ErrNotExist
		}
		found = r.entryAt(path, entries[i])
	}
	return found, nil
}

// readFolders reads all folders under a tree, a level at a time, which takes few exchanges with git. It returns about
// how many files they hold.
func (r *Repo) readFolders(tree string) (files int, err error) {
	for level := []string{tree}; len(level) > 0; {
		var below []string
		for ids := range slices.Chunk(level, maxAsked) {
			if err := r.readTrees(ids); err != nil {
				return 0, err
			}
		}
		for _, id := range level {
			entries, err := r.treeEntries(id)
			if err != nil {
				return 0, err
			}
			for _, e := range entries {
				if Mode(e.Mode) == folder {
					below = append(below, r.ids.toID(e.Hash))
				} else {
					files++
				}
			}
		}
		level = below
	}
	return files, nil
}

// readTrees reads those of some trees that treeEntries does not have yet, and that need no fetching.
func (r *Repo) readTrees(ids []string) error {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		_, known := r.trees.Load(id)
		return known || id == "" || r.objects.promisor.lacks(id)
	})
	if len(ids) == 0 {
		return nil
	}
	replies, err := r.objects.catFile.readMany(ids, MaxFileBytes)
	for i, stored := range replies {
		if _, err := r.keepTree(ids[i], stored); err != nil {
			return err
		}
	}
	return err
}

// walkTree calls visit for each file under a tree, with prefix before its path.
// go-git's TreeWalker takes a folder that it cannot read for the end of the tree.
func (r *Repo) walkTree(tree, prefix string, visit func(Entry)) error {
	entries, err := r.treeEntries(tree)
	if err != nil {
		return err
	}
	for _, stored := range entries {
		e := r.entryAt(prefix+stored.Name, stored)
		if e.Mode != folder {
			visit(e)
		} else if err := r.walkTree(e.ID, e.Path+"/", visit); err != nil {
			return err
		}
	}
	return nil
}

func (r *Repo) entryAt(path string, e object.TreeEntry) Entry {
	return Entry{Path: path, Mode: Mode(e.Mode), ID: r.ids.toID(e.Hash)}
}
