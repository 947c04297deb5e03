package account

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"reviewer/review/code"
	"reviewer/review/repo"
	"reviewer/review/result"
	"reviewer/review/view"
)

// A File is the account of one changed file. Its Status is "" if a model is to read it in this run.
type File struct {
	result.File
	// Diff is nil if the file is not text, is too large, or is skipped by a rule that the built-in checks heed too.
	Diff    *code.Diff
	Kind    Kind
	Readers []string // the ids of the checklist items that are to read it
	Units   []Unit   // only if a model is to read it
	Salt    string   // whatever, beside its code, decides how it is read

	objectIDs string // git's ids of both sides; for a withheld file, the commit's
	readings  int    // how often an item has read a part of it
	misses    int    // how often an item has failed to
	sameCode  func() bool
}

func newFile(change *repo.Change, changed repo.FileChange) *File {
	f := &File{File: result.File{Path: changed.Path, Change: changed.Kind()}}
	if changed.Kind() == "renamed" {
		f.OldPath = changed.Old.Path
	}
	f.sameCode = sync.OnceValue(func() bool {
		return slices.Equal(strings.Fields(f.Diff.Before.Code()), strings.Fields(f.Diff.After.Code()))
	})
	f.objectIDs = changed.Old.ID + changed.New.ID
	if change.Head.Withheld(changed.Path) || change.Base.Withheld(changed.Old.Path) {
		f.objectIDs = change.Head.Commit() // a short file could be guessed from a digest of its blob's id
	}
	return f
}

// Names returns both paths of a renamed file, so that moving it escapes no rule.
func (f *File) Names() []string {
	if f.OldPath == "" {
		return []string{f.Path}
	}
	return []string{f.Path, f.OldPath}
}

// HasSameCode reports whether the two sides, which must both have text, differ only in comments, strings and spacing.
func (f *File) HasSameCode() bool { return f.sameCode() }

// IsWaiting reports whether a model is to read the file in this run.
func (f *File) IsWaiting() bool { return f.Status == "" }

// IsLeftOut reports whether no model was given the file: it is skipped by rule, or could not be opened.
func (f *File) IsLeftOut() bool { return f.Status == result.Skipped || f.Status == result.Failed }

// IsLeftUnread reports whether a model was to read the file and has not read all of it.
func (f *File) IsLeftUnread() bool { return f.IsWaiting() && (f.HasMiss() || f.readings == 0) }

// HasMiss reports whether an item has failed to read a part of the file.
func (f *File) HasMiss() bool { return f.misses > 0 }

// Skip records that no model reads the file.
func (f *File) Skip(reason string) {
	f.Status = result.Skipped
	f.Reason = reason
}

// RecordReading records that an item has read a part of the file.
func (f *File) RecordReading() { f.readings++ }

// RecordMiss records that an item has failed to read some rows of the file.
func (f *File) RecordMiss(rows []view.Row, reason string) {
	first := rows[0].Index
	last := rows[len(rows)-1].Index
	for i, u := range f.Units {
		if u.From <= last && first < u.To {
			f.Units[i].missed = true
		}
	}
	f.misses++
	f.Reason = cmp.Or(f.Reason, reason)
}

// HasRead reports whether every item has read a unit, in this run or an earlier one.
func (f *File) HasRead(u Unit) bool { return u.ReadEarlier || f.readings > 0 && !u.missed }

// HasUnitReadEarlier reports whether an earlier run has read any part of the file.
func (f *File) HasUnitReadEarlier() bool {
	return slices.ContainsFunc(f.Units, func(u Unit) bool { return u.ReadEarlier })
}

// RowsToRead drops the rows that an earlier run has read. It keeps a few unchanged rows around the others.
func (f *File) RowsToRead(rows []view.Row) []view.Row {
	const margin = 3
	if !f.HasUnitReadEarlier() {
		return rows
	}
	inside := map[int]bool{}
	near := map[int]bool{}
	for _, u := range f.Units {
		if u.ReadEarlier {
			continue
		}
		for i := u.From - margin; i < u.To+margin; i++ {
			near[i] = true
			inside[i] = inside[i] || u.Holds(i)
		}
	}
	return slices.DeleteFunc(rows, func(row view.Row) bool {
		isContext := near[row.Index] && !row.Changed()
		return !inside[row.Index] && !isContext
	})
}

// coverage returns the file as it is reported. It counts as reviewed only if it was read and nothing was missed.
func (f *File) coverage() result.File {
	reported := f.File
	for _, u := range f.Units {
		if f.HasRead(u) {
			reported.Read = append(reported.Read, u.Digest)
		}
	}
	switch {
	case !f.IsWaiting():
	case f.readings == 0 && reported.Read == nil:
		reported.Status = result.Failed
	case f.IsLeftUnread():
		reported.Status = result.Partial
	default:
		reported.Status = result.Reviewed
	}
	return reported
}
