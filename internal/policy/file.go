package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/internal/runs"
)

// A File is a file of settings or rules that a command writes.
type File struct {
	root string // the work tree; "" for a file of the user's
	name string
}

// OwnFile returns a file of the user's, which only they may read.
func OwnFile(name string) File { return File{name: name} }

// RepositoryFile returns a slash-separated file in a work tree. No link on the way to it is followed.
func RepositoryFile(root, name string) File { return File{root, name} }

// Path returns where the file is.
func (f File) Path() string { return filepath.Join(f.root, filepath.FromSlash(f.name)) }

// Exists reports whether anything stands at the file's path, even a broken link.
func (f File) Exists() bool {
	_, err := os.Lstat(f.Path())
	return err == nil
}

// Create writes the file, unless it exists.
func (f File) Create(content string) error {
	if f.Exists() {
		return problem.New(f.Path()+" exists already", "edit it, or delete it first")
	}
	return f.Edit(func([]byte) ([]byte, error) { return []byte(content), nil })
}

// Edit replaces the file, whole or not at all, by what change makes of it. A missing file is empty.
func (f File) Edit(change func([]byte) ([]byte, error)) error {
	target, mode := f.Path(), fs.FileMode(0o644)
	if f.root == "" {
		if f.name == "" {
			return problem.New("there is no home folder for your files", "set HOME or XDG_CONFIG_HOME")
		}
		if resolved, err := filepath.EvalSymlinks(target); err == nil { // people keep these among their dotfiles
			target = resolved
		}
		mode = 0o600
	} else if info, err := os.Lstat(target); err == nil && !info.Mode().IsRegular() {
		return problem.New(target+" is a link or a folder", "make it an ordinary file")
	}
	data, err := config.ReadFile(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return problem.Wrap(err, "make it a readable file, or remove it")
	}
	if data, err = change(data); err != nil {
		return err
	}
	if f.root == "" {
		err = os.MkdirAll(filepath.Dir(target), 0o700)
	} else {
		_, err = runs.MakeDir(f.root, path.Dir(f.name))
	}
	if err == nil {
		err = atomicwriter.WriteFile(target, data, mode)
	}
	if err != nil {
		return problem.Wrap(fmt.Errorf("cannot write %s: %w", target, err), "check the folder's permissions and free space")
	}
	return nil
}
