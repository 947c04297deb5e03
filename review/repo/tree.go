package repo

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// A Mode is the kind of file that an Entry is.
type Mode uint8

// The modes that git records.
const (
	Regular Mode = iota + 1
	Executable
	Symlink
	Submodule
	folder
)

// String returns the mode's name in lower case, or "" for the zero Mode.
func (m Mode) String() string {
	return [...]string{"", "regular", "executable", "symlink", "submodule", "folder"}[m]
}

// parseMode reads git's octal mode. It returns 0 for "000000".
func parseMode(octal string) Mode {
	bits, _ := strconv.ParseUint(octal, 8, 32)
	if bits&0o170100 == 0o100100 {
		return Executable
	}
	return [16]Mode{0o04: folder, 0o10: Regular, 0o12: Symlink, 0o16: Submodule}[bits>>12&0xf]
}

// An Entry is a file of a snapshot.
type Entry struct {
	Path string // slash-separated, from the repository root
	Mode Mode
	ID   string // hex object id; the commit for a submodule
}

// Exists reports whether e is a file rather than the zero Entry.
func (e Entry) Exists() bool { return e.Mode != 0 }

func (e Entry) hasContent() bool { return e.Exists() && e.Mode != Submodule }

// A node is one line of a tree object.
type node struct {
	key  string // the name, with a slash after a folder's: nodes in key order give paths in order
	mode Mode
	id   string
}

func (n node) entry(prefix string) Entry { return Entry{prefix + n.key, n.mode, n.id} }

// tree returns the nodes of a tree in key order. The id "" is the empty tree.
func (r *Repo) tree(id string) ([]node, error) {
	if id == "" {
		return nil, nil
	}
	if cached, ok := r.trees.Load(id); ok {
		return cached.([]node), nil
	}
	data, err := r.objects.read(id, MaxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("tree %s: %w", id, err)
	}
	var nodes []node
	for idBytes := len(id) / 2; len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		n := node{key: name, mode: parseMode(mode)}
		if n.mode == 0 || len(rest) < idBytes || name == "" || name == "." || name == ".." || strings.Contains(name, "/") {
			return nil, fmt.Errorf("tree %s is malformed at %q", id, name)
		}
		if n.mode == folder {
			n.key += "/"
		}
		n.id, data = hex.EncodeToString(rest[:idBytes]), rest[idBytes:]
		nodes = append(nodes, n)
	}
	slices.SortFunc(nodes, func(a, b node) int { return strings.Compare(a.key, b.key) })
	r.trees.Store(id, nodes)
	return nodes, nil
}

// lookUp finds a file, or with a last slash a folder, under a tree. It reads only the folders on its path.
func (r *Repo) lookUp(tree, path string) (Entry, error) {
	found := node{mode: folder, id: tree}
	for key := range strings.SplitAfterSeq(path, "/") {
		if key == "" && found.id != tree {
			break
		}
		nodes, err := r.tree(found.id)
		if err != nil {
			return Entry{}, err
		}
		i, ok := slices.BinarySearchFunc(nodes, key, func(n node, key string) int { return strings.Compare(n.key, key) })
		if !ok {
			return Entry{}, fs.ErrNotExist
		}
		found = nodes[i]
	}
	return Entry{path, found.mode, found.id}, nil
}

// compareTrees calls differ, in path order, for each file that is not the same in both trees.
// Folders with equal ids are not read.
func (r *Repo) compareTrees(prefix, oldTree, newTree string, differ func(before, after Entry)) error {
	olds, err := r.tree(oldTree)
	if err != nil {
		return err
	}
	news, err := r.tree(newTree)
	for err == nil && len(olds)+len(news) > 0 {
		var before, after Entry
		hasOld := len(news) == 0 || len(olds) > 0 && olds[0].key <= news[0].key
		hasNew := len(olds) == 0 || len(news) > 0 && news[0].key <= olds[0].key
		if hasOld {
			before, olds = olds[0].entry(prefix), olds[1:]
		}
		if hasNew {
			after, news = news[0].entry(prefix), news[1:]
		}
		switch {
		case before == after:
		case before.Mode == folder || after.Mode == folder:
			err = r.compareTrees(max(before.Path, after.Path), before.ID, after.ID, differ)
		default:
			differ(before, after)
		}
	}
	return err
}
