package code

import "reviewer/review/repo"

// A Diff is the change to one text file.
type Diff struct {
	repo.FileChange
	Before, After *File       // nil on the side where the file does not exist
	Edits         []repo.Edit // between the Raw lines
}

// NewDiff compares the two sides of f. Its errors are those of Tree.File.
func NewDiff(base, head *Tree, f repo.FileChange) (*Diff, error) {
	before, oldLines, err := side(base, f.Old)
	if err != nil {
		return nil, err
	}
	after, newLines, err := side(head, f.New)
	if err != nil {
		return nil, err
	}
	return &Diff{FileChange: f, Before: before, After: after, Edits: repo.DiffLines(oldLines, newLines)}, nil
}

func side(t *Tree, e repo.Entry) (*File, []string, error) {
	if !e.Exists() {
		return nil, nil, nil
	}
	f, err := t.File(e.Path)
	if err != nil {
		return nil, nil, err
	}
	return f, f.Raw(), nil
}
