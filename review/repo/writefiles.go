package repo

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"reviewer/internal/problem"
)

// A Rewrite turns what a file holds now into what it is to hold. now is nil if there is no such file.
type Rewrite func(now []byte) ([]byte, error)

var errBare = problem.New("a bare repository has no files to change", "run this in a checkout, or take the patch")

// ReadWorkFile returns the bytes of a regular file in the work tree, or nil if there is none. It follows no link.
func (r *Repo) ReadWorkFile(name string) ([]byte, error) {
	d, err := r.newDraft()
	if err != nil {
		return nil, err
	}
	defer d.close()
	f, err := d.inspect(name)
	return f.old, err
}

// WriteFiles rewrites files of the work tree: all of them, or none.
func (r *Repo) WriteFiles(files map[string]Rewrite) error {
	return r.writeFiles(files, func() error { return nil })
}

// writeFiles puts the files back if then fails.
func (r *Repo) writeFiles(files map[string]Rewrite, then func() error) error {
	d, err := r.newDraft()
	if err != nil {
		return err
	}
	defer d.close()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := d.add(name, files[name]); err != nil {
			return err
		}
	}
	for i, f := range d.files {
		if err := d.root.Rename(f.next, f.name); err != nil {
			return errors.Join(err, d.undo(d.files[:i]))
		}
	}
	if err := then(); err != nil {
		return errors.Join(err, d.undo(d.files))
	}
	return nil
}

// A draft is new versions of files, written in full beside the old ones, so that only renames are left to do.
type draft struct {
	root    *os.Root
	files   []draftFile
	scratch []string // what to remove at the end, if it is still there and, for a folder, empty
}

type draftFile struct {
	name, next string
	old        []byte // nil if the file is new
	mode       fs.FileMode
	folders    []string // that it needs and the work tree lacks
}

func (r *Repo) newDraft() (*draft, error) {
	if !r.HasWorkTree() {
		return nil, errBare
	}
	root, err := os.OpenRoot(r.workTree)
	return &draft{root: root}, err
}

func (d *draft) close() {
	for _, name := range slices.Backward(d.scratch) {
		_ = d.root.Remove(name)
	}
	d.root.Close()
}

// inspect reads a file, and refuses if a link or another repository lies on the way to it.
func (d *draft) inspect(name string) (f draftFile, err error) {
	f.name = name
	at := ""
	for part := range strings.SplitSeq(name, "/") {
		at = path.Join(at, part)
		info, err := d.root.Lstat(at)
		switch missing := errors.Is(err, fs.ErrNotExist); {
		case missing && at == name:
			return f, nil
		case missing:
			f.folders = append(f.folders, at)
		case err != nil:
			return f, err
		case at == name && info.Mode().IsRegular() && info.Size() <= MaxFileBytes:
			f.mode = info.Mode().Perm()
		case at == name || !info.IsDir() || d.has(at+"/.git"):
			return f, problem.New(fmt.Sprintf("%s is not a plain file of this work tree", name),
				fmt.Sprintf("look at %s: it is a link, another repository, or not what git has there", at))
		}
	}
	f.old, err = d.root.ReadFile(name)
	return f, err
}

func (d *draft) has(name string) bool {
	_, err := d.root.Lstat(name)
	return err == nil
}

func (d *draft) add(name string, rewrite Rewrite) error {
	f, err := d.inspect(name)
	if err != nil {
		return err
	}
	data, err := rewrite(f.old)
	if err != nil {
		return err
	}
	for _, folder := range f.folders {
		if err := d.root.Mkdir(folder, 0o777); err != nil {
			return err
		}
		d.scratch = append(d.scratch, folder)
	}
	f.next, err = d.writeBeside(f, data)
	d.files = append(d.files, f)
	return err
}

// writeBeside writes data under a passing name in the file's folder, with the file's permissions.
func (d *draft) writeBeside(f draftFile, data []byte) (string, error) {
	name, mode := path.Join(path.Dir(f.name), ".reviewer-"+rand.Text()), f.mode
	if f.old == nil {
		mode = 0o666
	}
	file, err := d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return "", fmt.Errorf("cannot write %s: %w", f.name, err)
	}
	d.scratch = append(d.scratch, name)
	_, err = file.Write(data)
	if f.old != nil {
		err = errors.Join(err, file.Chmod(mode)) // the umask may have taken some away
	}
	return name, errors.Join(err, file.Sync(), file.Close())
}

func (d *draft) undo(files []draftFile) (failures error) {
	for _, f := range files {
		if f.old == nil {
			failures = errors.Join(failures, d.root.Remove(f.name))
			continue
		}
		name, err := d.writeBeside(f, f.old)
		if err == nil {
			err = d.root.Rename(name, f.name)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
