package fix

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"reviewer/review/repo"
)

// A Patch is new versions of some files of a snapshot. It never changes once made.
type Patch struct {
	base, patched *repo.Snapshot
	files         map[string]version
}

// A version is one file before and after a patch.
type version struct {
	before []byte // nil for a new file
	after  []byte
}

func emptyPatch(base *repo.Snapshot) *Patch { return &Patch{base: base, patched: base} }

// Paths returns the files that the patch changes, in order.
func (p *Patch) Paths() []string { return slices.Sorted(maps.Keys(p.files)) }

// with returns the patch with further versions of files.
func (p *Patch) with(files map[string][]byte) (*Patch, error) {
	all := p.contents()
	maps.Copy(all, files)
	next := &Patch{base: p.base, files: map[string]version{}}
	for name, after := range all {
		before, err := contentOf(p.base, name)
		if err != nil {
			return nil, err
		}
		if !slices.Equal(before, after) {
			next.files[name] = version{before, after}
		}
	}
	var err error
	next.patched, err = p.base.With(next.contents())
	return next, err
}

func (p *Patch) contents() map[string][]byte {
	contents := map[string][]byte{}
	for name, v := range p.files {
		contents[name] = v.after
	}
	return contents
}

// since returns what p has changed beyond an earlier patch of the same snapshot.
func (p *Patch) since(earlier *Patch) (*Patch, error) {
	contents := map[string][]byte{}
	for name, v := range earlier.files {
		contents[name] = v.before
	}
	maps.Copy(contents, p.contents())
	return emptyPatch(earlier.patched).with(contents)
}

// contentOf gives nil for a file that does not exist.
func contentOf(s *repo.Snapshot, name string) ([]byte, error) {
	data, err := s.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}
