package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/internal/redact"
	"reviewer/review/repo"
)

const maxLinks = 8

// A Source is a place with rules. Its paths are slash-separated.
type Source interface {
	// Read returns nil for a file that is not there.
	Read(name string) ([]byte, error)
	// List returns the names of the files in a folder, in order.
	List(folder string) ([]string, error)
}

// Committed is the rules in a snapshot.
type Committed struct{ *repo.Snapshot }

// Read follows links, but only to other files of the snapshot.
func (s Committed) Read(name string) ([]byte, error) {
	for range maxLinks {
		entry, err := s.Entry(name)
		if errors.Is(err, fs.ErrNotExist) || entry.Mode == repo.Submodule || redact.Withheld(name) {
			return nil, nil
		}
		data, err := s.Snapshot.Read(name)
		if err != nil || entry.Mode != repo.Symlink {
			return append([]byte{}, data...), err
		}
		if path.IsAbs(string(data)) {
			break
		}
		name = path.Join(path.Dir(name), string(data))
	}
	return nil, nil
}

// List implements Source.
func (s Committed) List(folder string) ([]string, error) {
	entries, err := s.Entries()
	var names []string
	from, _ := slices.BinarySearchFunc(entries, folder+"/", func(e repo.Entry, prefix string) int { return strings.Compare(e.Path, prefix) })
	for _, e := range entries[from:] {
		if name, ok := strings.CutPrefix(e.Path, folder+"/"); ok && !strings.Contains(name, "/") {
			names = append(names, name)
		}
	}
	return names, err
}

// WorkTree is the rules in a work tree, as they would be if they were committed. No review reads them.
type WorkTree string

// Read follows no link out of the work tree.
func (root WorkTree) Read(name string) ([]byte, error) { return readInside(string(root), name) }

// List implements Source.
func (root WorkTree) List(folder string) ([]string, error) {
	return own{}.List(filepath.Join(string(root), folder))
}

// own is the user's files, by their whole paths.
type own struct{}

func (own) Read(name string) ([]byte, error) { return config.ReadFile(name) }

func (own) List(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, problem.Wrap(err, "make it a readable folder, or remove it")
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, nil
}

func markdownIn(source Source, folder string) ([]checklist.File, error) {
	names, err := source.List(folder)
	if err != nil {
		return nil, err
	}
	var files []checklist.File
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return !checklist.IsMarkdown(name) }) {
		file := checklist.File{Path: folder + "/" + name}
		if file.Data, err = source.Read(file.Path); err != nil {
			return nil, err
		}
		if file.Data == nil {
			return nil, problem.New(fmt.Sprintf("%s is a link to no file that can be read", file.Path), "link it to a file of the repository, or delete it")
		}
		files = append(files, file)
	}
	return files, nil
}
