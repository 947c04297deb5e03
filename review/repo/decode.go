package repo

import (
	"fmt"
	"io"
	"slices"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// A storedObject is git's bytes of a tree or commit, as go-git's decoders take them.
type storedObject struct {
	plumbing.MemoryObject
	hash plumbing.Hash
}

// Hash saves go-git from hashing the content, since the id is known.
func (o *storedObject) Hash() plumbing.Hash { return o.hash }

// decode reads an object and has go-git decode it.
func (r *Repo) decode(id string, into object.Object) error {
	data, err := r.objects.read(id, MaxFileBytes)
	return r.decodeReply(id, reply{data, err}, into)
}

func (r *Repo) decodeReply(id string, from reply, into object.Object) error {
	err := from.err
	if err == nil {
		stored := &storedObject{hash: r.ids.toHash(id)}
		stored.SetType(into.Type())
		_, _ = stored.Write(r.ids.shorten(into.Type(), from.data)) // memory takes everything
		err = into.Decode(stored)
	}
	if err != nil {
		return fmt.Errorf("%s %s: %w", into.Type(), id, err)
	}
	return nil
}

// commitLinks returns a commit's tree and parents, even parents that a shallow clone lacks.
func (r *Repo) commitLinks(id string) (tree string, parents []string, err error) {
	var commit object.Commit
	if err := r.decode(id, &commit); err != nil {
		return "", nil, err
	}
	for _, parent := range commit.ParentHashes {
		parents = append(parents, r.ids.toID(parent))
	}
	return r.ids.toID(commit.TreeHash), parents, nil
}

// treeEntries returns the files and folders directly in a tree, sorted by name. The id "" is the empty tree.
// Callers share the slice and must not change it.
func (r *Repo) treeEntries(id string) ([]object.TreeEntry, error) {
	if id == "" {
		return nil, nil
	}
	if cached, ok := r.trees.Load(id); ok {
		return cached.([]object.TreeEntry), nil
	}
	data, err := r.objects.read(id, MaxFileBytes)
	return r.keepTree(id, reply{data, err})
}

// keepTree decodes a tree for treeEntries.
func (r *Repo) keepTree(id string, from reply) ([]object.TreeEntry, error) {
	var tree object.Tree
	if err := r.decodeReply(id, from, &tree); err != nil {
		return nil, err
	}
	for _, e := range tree.Entries {
		if e.Name == "." || e.Name == ".." || strings.Contains(e.Name, "/") {
			return nil, fmt.Errorf("tree %s is malformed at %q", id, e.Name)
		}
	}
	slices.SortStableFunc(tree.Entries, func(a, b object.TreeEntry) int { return strings.Compare(a.Name, b.Name) })
	r.trees.Store(id, tree.Entries)
	return tree.Entries, nil
}

// encodeTree returns the bytes that git stores for a tree. It reorders entries.
func (r *Repo) encodeTree(entries []object.TreeEntry) ([]byte, error) {
	sort.Sort(object.TreeEntrySorter(entries))
	tree := object.Tree{Entries: entries}
	var encoded plumbing.MemoryObject
	if err := tree.Encode(&encoded); err != nil {
		return nil, err
	}
	content, err := encoded.Reader()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(content)
	return r.ids.restoreTree(data), err
}
