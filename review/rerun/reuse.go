package rerun

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"reviewer/review/account"
	"reviewer/review/code"
	"reviewer/review/evidence"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// maxEditedFiles is how many files may differ from the earlier run's before comparing them costs more than it saves.
const maxEditedFiles = 300

// Reuse is the part of an earlier run's local work that is proved to give the same result today. A nil *Reuse stands
// for none, and its methods work.
type Reuse struct {
	work      *result.LocalWork
	files     map[string]result.File // the earlier run's, by path
	fileWork  map[string]result.FileWork
	identical bool // no file differs
	edited    *evidence.EditedFiles
}

// FindReuse compares today's files with those of an earlier run, which may be nil. It returns nil if it cannot tell
// what differs. The bases of claims that still hold go into the account's view.
func FindReuse(ctx context.Context, run *result.Result, program string, change *repo.Change, a *account.Account) *Reuse {
	if run == nil || run.LocalWork == nil || program == "" || run.LocalWork.Program != program {
		return nil
	}
	r := &Reuse{work: run.LocalWork, files: map[string]result.File{}, fileWork: map[string]result.FileWork{}}
	for _, f := range r.work.Files {
		r.fileWork[f.Path] = f
	}
	for _, f := range run.Files {
		r.files[f.Path] = f
	}
	paths, ok := r.editedPaths(ctx, change, a)
	if !ok {
		return nil
	}
	versions, err := r.versionsOf(paths, change, a.View.Head)
	if err != nil {
		return nil
	}
	r.identical = len(paths) == 0
	r.edited = evidence.NewEditedFiles(versions)
	for _, basis := range r.work.Bases {
		file, err := a.View.Head.File(basis.File)
		if err == nil && !r.edited.MayAlter(file, basis.Line, basis.EndLine) {
			a.View.Bases.Reuse(basis)
		}
	}
	return r
}

// editedPaths returns the files that differ from the earlier run's on either side of the change, or that the change
// treats differently now. ok is false if any file may differ.
func (r *Reuse) editedPaths(ctx context.Context, change *repo.Change, a *account.Account) (paths []string, ok bool) {
	inBase, baseErr := change.Base.ChangedSince(ctx, r.work.Base)
	inHead, headErr := change.Head.ChangedSince(ctx, r.work.Head)
	inRules, rulesErr := change.Rules.ChangedSince(ctx, r.work.Rules)
	if errors.Join(baseErr, headErr, rulesErr) != nil {
		return nil, false
	}
	if slices.ContainsFunc(slices.Concat(inBase, inHead, inRules), saysHowToRead) {
		return nil, false
	}
	edited := setOf(slices.Concat(inBase, inHead))
	unchecked := setOf(r.work.Unchecked)
	gone := maps.Clone(r.files)
	for _, f := range a.Files {
		delete(gone, f.Path)
		then, known := r.files[f.Path]
		if !known || then.OldPath != f.OldPath || edited[f.OldPath] || unchecked[f.Path] != (f.Diff == nil) {
			edited[f.Path] = true
		}
	}
	for name := range gone {
		edited[name] = true
	}
	return slices.Collect(maps.Keys(edited)), len(edited) <= maxEditedFiles
}

// saysHowToRead reports whether a file can alter how others are decoded, or have them withheld.
func saysHowToRead(file string) bool {
	return path.Base(file) == ".gitattributes" || path.Base(file) == ".editorconfig"
}

// versionsOf returns the files at paths in the earlier head and in today's, as far as they have text.
func (r *Reuse) versionsOf(paths []string, change *repo.Change, head *code.Tree) (versions []*code.File, err error) {
	if len(paths) == 0 {
		return nil, nil
	}
	earlierHead, err := change.Head.At(r.work.Head)
	if err != nil {
		return nil, err
	}
	for _, tree := range []*code.Tree{code.NewTree(earlierHead.RuledBy(change.Rules)), head} {
		for _, name := range paths {
			file, err := tree.File(name)
			switch {
			case err == nil:
				versions = append(versions, file)
			case !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, code.ErrBinary) && !errors.Is(err, code.ErrWithheld):
				return nil, err
			}
		}
	}
	return versions, nil
}

// PassedChecks returns the built-in checks that have found nothing in these very files.
func (r *Reuse) PassedChecks() []string {
	if r == nil || !r.identical {
		return nil
	}
	return r.work.Passed
}

func setOf(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[text] = true
	}
	return set
}
