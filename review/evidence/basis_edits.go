package evidence

import (
	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// EditedFiles tells, without tracing, which bases the edits to some files cannot have altered. It must allow for every
// place in which Tracer.Basis looks.
type EditedFiles struct {
	paths      map[string]bool
	partitions map[code.PartitionKey]bool
	settings   map[string]bool // the compound words of the edited settings, schemas and scripts
}

// NewEditedFiles takes every version of each edited file.
func NewEditedFiles(versions []*code.File) *EditedFiles {
	e := &EditedFiles{paths: map[string]bool{}, partitions: map[code.PartitionKey]bool{}, settings: map[string]bool{}}
	for _, f := range versions {
		e.paths[f.Path] = true
		e.partitions[f.Partition] = true
		if !holdsSettings(f) {
			continue
		}
		for _, word := range lex.Words(f.Source.View()) {
			if lex.IsCompound(word) {
				e.settings[word] = true
			}
		}
	}
	return e
}

// MayAlter reports whether the edits can have altered the basis of lines first to last of f.
func (e *EditedFiles) MayAlter(f *code.File, first, last int) bool {
	if e.paths[f.Path] {
		return true
	}
	if f.Syntax == lang.PlainText {
		return false // such a file rests on its own statements alone
	}
	for edited := range e.partitions {
		isOnlyATest := edited.Tier == code.TestTier && f.Partition.Tier == code.ProductTier
		if edited.Family == f.Partition.Family && !isOnlyATest {
			return true
		}
	}
	return len(e.settings) > 0 && e.isNamedIn(f, first, last)
}

func (e *EditedFiles) isNamedIn(f *code.File, first, last int) bool {
	for _, line := range f.LinesBetween(first, last) {
		for _, word := range lex.Words(f.Lines()[line-1]) {
			if e.settings[word] {
				return true
			}
		}
	}
	return false
}
