package rerun

import (
	"fmt"
	"slices"

	"reviewer/review/account"
	"reviewer/review/evidence"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// This file writes a run's local work, and reads each file's part of it back.

// partFormat is that of FileWork.Parts: a unit's From, To, Line and EndLine.
const partFormat = "rows %d-%d, lines %d-%d"

// RecordWork returns what a later run needs for FindReuse. It returns nil for uncommitted work, with which no later
// run could compare its files.
func RecordWork(program string, change *repo.Change, bases *Bases, checked Checked) *result.LocalWork {
	if program == "" || !change.Base.IsCommit() || !change.Head.IsCommit() || !change.Rules.IsCommit() {
		return nil
	}
	work := &result.LocalWork{
		Program: program,
		Base:    change.Base.Commit(),
		Head:    change.Head.Commit(),
		Rules:   change.Rules.Commit(),
		Passed:  checked.Passed,
		Bases:   bases.account.View.Bases.Used(),
	}
	for _, f := range bases.account.Files {
		isUnread := func(u account.Unit) bool { return !f.HasRead(u) }
		if f.Diff == nil {
			work.Unchecked = append(work.Unchecked, f.Path)
		} else if len(f.Units) > 0 && !slices.ContainsFunc(f.Units, isUnread) {
			work.Files = append(work.Files, workOn(f, bases.of(f)))
		}
	}
	return work
}

func workOn(f *account.File, basis *fileBasis) result.FileWork {
	work := result.FileWork{Path: f.Path, Instructions: result.Digest(f.Salt), Follows: basis.follows}
	for _, u := range f.Units {
		work.Parts = append(work.Parts, fmt.Sprintf(partFormat, u.From, u.To, u.Line, u.EndLine))
	}
	return work
}

// UnitsOf returns a file's units as the earlier run recorded them. It returns nil unless they and their bases are
// proved to be the same today.
func (r *Reuse) UnitsOf(f *account.File) []account.Unit {
	if r == nil || f.Diff.After == nil {
		return nil
	}
	then := r.files[f.Path]
	work := r.fileWork[f.Path]
	isWhole := len(then.Read) == len(work.Parts) && len(then.RestsOn) == len(work.Parts)
	if !isWhole || work.Instructions != result.Digest(f.Salt) {
		return nil
	}
	rows := f.Diff.After.LineCount()
	for _, edit := range f.Diff.Edits {
		rows += edit.OldEnd - edit.OldStart
	}
	var units []account.Unit
	for i, part := range work.Parts {
		u := account.Unit{Digest: then.Read[i]}
		_, err := fmt.Sscanf(part, partFormat, &u.From, &u.To, &u.Line, &u.EndLine)
		isInFile := err == nil && 0 <= u.From && u.From < u.To && u.To <= rows
		if !isInFile || r.edited.MayAlter(f.Diff.After, u.Line, u.EndLine) {
			return nil
		}
		units = append(units, u)
	}
	return units
}

// basisOf returns a file's basis as the earlier run recorded it, or nil if UnitsOf does. It has no anchors and no
// Secrets, since nothing has moved and no secret has changed.
func (r *Reuse) basisOf(f *account.File) *fileBasis {
	if r.UnitsOf(f) == nil {
		return nil
	}
	then := r.files[f.Path]
	basis := &fileBasis{
		order:   then.Order,
		follows: r.fileWork[f.Path].Follows,
		imports: setOf(then.Imports),
		unnamed: then.Imports,
	}
	for _, digest := range then.RestsOn {
		basis.units = append(basis.units, evidence.Basis{Digest: digest})
	}
	return basis
}
