// Package runs keeps run folders: what each review wrote, under .reviewer/runs.
package runs

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/moby/sys/atomicwriter"

	"reviewer/internal/problem"
)

const (
	// Dir holds a repository's runs, from its root.
	Dir = ".reviewer/runs"
	// ResultFile is the name of the result in a run folder.
	ResultFile = "findings.json"

	latest     = "latest"
	nameLayout = "2006-01-02T15-04-05Z"
	writeHint  = "free some space, or name a folder that can be written with -o"
)

// A Folder is where one run writes. In a repository it has a hidden name until Finish, so that no reader meets half a run.
type Folder struct {
	path  string
	draft bool
}

// Create makes the folder for a run: dir itself, or with dir empty a new one in the repository at root.
// Call it before the review, so that no work is paid for that cannot be saved.
func Create(root, dir string) (*Folder, error) {
	folder, err := create(root, dir)
	if err != nil {
		return nil, problem.Wrap(fmt.Errorf("cannot write the run folder: %w", err), writeHint)
	}
	return folder, nil
}

func create(root, dir string) (*Folder, error) {
	if dir != "" {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return nil, err
		}
		probe, err := os.MkdirTemp(dir, ".new-")
		if err != nil {
			return nil, err
		}
		return &Folder{path: dir}, os.Remove(probe)
	}
	runs, err := MakeDir(root, Dir)
	if err != nil {
		return nil, err
	}
	ignore := filepath.Join(runs, ".gitignore")
	if _, err := os.Lstat(ignore); err != nil {
		if err := atomicwriter.WriteFile(ignore, []byte("*\n"), 0o644); err != nil {
			return nil, err
		}
	}
	draft := filepath.Join(runs, ".new-"+rand.Text())
	return &Folder{path: draft, draft: true}, os.Mkdir(draft, 0o755)
}

// MakeDir makes a slash-separated folder below root. It refuses links, which a branch could point anywhere.
func MakeDir(root, name string) (string, error) {
	for part := range strings.SplitSeq(name, "/") {
		root = filepath.Join(root, part)
		if err := os.Mkdir(root, 0o755); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		if info, err := os.Lstat(root); err != nil || !info.IsDir() {
			return "", fmt.Errorf("%s is a link or a file, not a folder", root)
		}
	}
	return root, nil
}

// Write puts a whole file, or none, into the folder. name is slash-separated.
func (f *Folder) Write(name string, render func(io.Writer) error) error {
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	target := filepath.Join(f.path, filepath.FromSlash(name))
	err := os.MkdirAll(filepath.Dir(target), 0o755)
	if err == nil {
		err = atomicwriter.WriteFile(target, content.Bytes(), 0o644)
	}
	if err != nil {
		return problem.Wrap(fmt.Errorf("cannot write %s: %w", name, err), writeHint)
	}
	return nil
}

// Finish gives the folder its lasting name, makes it the latest, and returns its path.
func (f *Folder) Finish(now time.Time) (string, error) {
	if !f.draft {
		return f.path, nil
	}
	runs, stamp := filepath.Dir(f.path), now.UTC().Format(nameLayout)
	for name, n := stamp, 2; ; name, n = fmt.Sprintf("%s-%03d", stamp, n), n+1 {
		path := filepath.Join(runs, name)
		err := os.Rename(f.path, path)
		if err == nil {
			f.path, f.draft = path, false
			return path, pointLatest(runs, name)
		}
		if _, statErr := os.Lstat(path); statErr != nil {
			return "", problem.Wrap(err, writeHint)
		}
	}
}

// Discard removes a folder that was never finished.
func (f *Folder) Discard() {
	if f.draft {
		os.RemoveAll(f.path)
	}
}

// pointLatest makes latest a link to a run, or a copy of it where links need a privilege, as on Windows.
func pointLatest(runs, name string) error {
	next, target := filepath.Join(runs, ".new-"+latest+"-"+name), filepath.Join(runs, latest)
	defer os.RemoveAll(next)
	if os.Symlink(name, next) != nil {
		if err := os.CopyFS(next, os.DirFS(filepath.Join(runs, name))); err != nil {
			return err
		}
	}
	if os.Rename(next, target) == nil {
		return nil
	}
	if err := os.RemoveAll(target); err != nil {
		return err
	}
	return os.Rename(next, target)
}
