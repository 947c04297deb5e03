package rerun

import (
	"slices"

	"reviewer/review/account"
	"reviewer/review/code"
	"reviewer/review/repo"
	"reviewer/review/result"
	"reviewer/review/view"
)

// markOutdated takes back the earlier readings of a file's units whose basis is not what that run recorded.
func (e *Earlier) markOutdated(f *account.File, then result.File, basis *fileBasis) {
	type reading struct{ unit, basis string }
	recorded := map[reading]bool{}
	for i := range min(len(then.Read), len(then.RestsOn)) {
		recorded[reading{then.Read[i], then.RestsOn[i]}] = true
	}
	isGone := func(digest string) bool { return !basis.imports[digest] }
	lostImport := slices.ContainsFunc(then.Imports, isGone)
	moved := movedUnits(basis.anchors, then.Order)
	for i, u := range f.Units {
		if !u.ReadEarlier || u.IsBlank() {
			continue
		}
		holds := recorded[reading{u.Digest, basis.units[i].Digest}] && !lostImport && !moved[i]
		if !holds || slices.ContainsFunc(basis.units[i].Secrets, e.secretChanged) {
			f.Units[i].ReadEarlier = false
			f.Units[i].Outdated = true
		}
	}
}

// isOutdated reports whether a place is in a unit that is read again because its basis has changed.
func (e *Earlier) isOutdated(place view.Place) bool {
	holdsPlace := func(u account.Unit) bool { return u.Outdated && u.Holds(place.Row) }
	return slices.ContainsFunc(e.account.Files, func(f *account.File) bool {
		return f.Path == place.Path && slices.ContainsFunc(f.Units, holdsPlace)
	})
}

// secretChanged compares a line with the earlier run's commit, since a stored digest of a secret would let anyone test
// a guess at it. Where the clone lacks that commit, the secret counts as changed.
func (e *Earlier) secretChanged(line code.Line) bool {
	edits, compared := e.secretEdits[line.File.Path]
	if !compared {
		var before []string
		if old := e.fileThen(line.File.Path); old != nil {
			before = old.Raw()
		}
		edits = repo.DiffLines(before, line.File.Raw())
		e.secretEdits[line.File.Path] = edits
	}
	return slices.ContainsFunc(edits, func(edit repo.Edit) bool {
		return edit.NewStart < line.Number && line.Number <= edit.NewEnd
	})
}

// fileThen returns a file as the earlier run's commit has it, or nil.
func (e *Earlier) fileThen(path string) *code.File {
	snapshot, err := e.account.View.Head.Snapshot().At(e.run.Head)
	if err != nil {
		return nil
	}
	for former, current := range e.renamed {
		if current == path && former != "" {
			path = former
			break
		}
	}
	then, _ := code.NewTree(snapshot).File(path) // nil if it is not there
	return then
}
