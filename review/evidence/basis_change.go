package evidence

import (
	"strconv"
	"strings"
	"sync"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

const (
	maxCallerFiles = 100 // if more files hold a name, its callers are looked for in its own folder alone
	maxListedUses  = 200 // more uses of one name go into a basis as a single digest
)

// A calleeKey is all that matchScore asks of a declaration, beside its file. A file may declare one name many times.
type calleeKey struct {
	name, owner string
	kind        lang.SymbolKind
}

// addCallers adds the unchanged uses of the declarations that the lines alter. A reader judges a new signature or a
// new result by them, so it matters when the target adds one, or a push takes back the edit to one.
func (t *Tracer) addCallers(sum *basisSum, f *code.File, first, last int) {
	diff := t.diffs[f.Path]
	if diff == nil || diff.Before == nil {
		return
	}
	seen := map[*code.Declaration]bool{nil: true}
	var uses []string
	for _, line := range f.LinesBetween(first, last) {
		d := f.EnclosingDeclaration(line)
		if !seen[d] && !d.Local && d.Kind != lang.Type && diff.Before.Declarations().ByName[d.Name] != nil {
			uses = append(uses, t.callersOf(d)...)
		}
		seen[d] = true
	}
	sum.addCounted(uses)
}

// addCounted adds texts of which it matters how often each occurs.
func (s *basisSum) addCounted(texts []string) {
	count := map[string]int{}
	for _, text := range texts {
		count[text]++
		s.addText(text + strconv.Itoa(count[text]))
	}
}

// callersOf is unchangedUses, worked out once and kept short, since each unit of a long declaration asks for it.
func (t *Tracer) callersOf(d *code.Declaration) []string {
	return t.visibleFrom(d.File).callers.Get(calleeKey{d.Name, d.Owner, d.Kind}, func() []string {
		uses := t.unchangedUses(d)
		if len(uses) <= maxListedUses {
			return uses
		}
		var all basisSum
		all.addCounted(uses)
		return []string{all.total().Digest}
	})
}

// unchangedUses describes each line that uses d and that the change left alone. Literals stay out: they may be secret.
func (t *Tracer) unchangedUses(d *code.Declaration) (uses []string) {
	if d.File.Syntax.IsKeyword(d.Name, lang.BuiltinWord) {
		return nil
	}
	for _, s := range t.visibleFrom(d.File).partitions {
		files := s.FilesWith(d.Name)
		for _, f := range files {
			if len(files) > maxCallerFiles && f.Folder != d.File.Folder {
				continue
			}
			for offset := range f.Occurrences(d.Name) {
				line := f.LineAt(offset)
				if t.isAdded(f, line) || f.Imports().Lines[line] || f.Declares(d.Name, line) {
					continue
				}
				r := referenceAt(f, offset, d.Name)
				if r.context().matchScore(d) < minMatchScore {
					continue
				}
				adapted := r.within != nil && r.within.Kind == lang.Function && t.isEdited(r.within)
				uses = append(uses, shapeOf(lex.Clip(f.CodeOf(line, line), maxLineBytes))+strconv.FormatBool(adapted))
			}
		}
	}
	return uses
}

// shapeOf returns the names in some code, and how many commas it has.
func shapeOf(blanked string) string {
	var names []string
	for _, word := range lex.Words(blanked) {
		names = append(names, word)
	}
	return strings.Join(names, " ") + strings.Repeat(",", strings.Count(blanked, ","))
}

// settingsAddedBy indexes the lines that a change adds to settings, schemas and scripts by their compound words. Code
// names a key or a column only in such a word.
func settingsAddedBy(diffs []*code.Diff) func() map[string][]code.Line {
	const maxLinesOfAWord = 3
	return sync.OnceValue(func() map[string][]code.Line {
		index := map[string][]code.Line{}
		for _, d := range diffs {
			if d.After == nil || !holdsSettings(d.After) {
				continue
			}
			for _, edit := range d.Edits {
				for _, line := range d.After.LinesBetween(edit.NewStart+1, edit.NewEnd) {
					for _, word := range lex.Words(d.After.Lines()[line-1]) {
						if lex.IsCompound(word) && len(index[word]) < maxLinesOfAWord {
							index[word] = append(index[word], code.Line{File: d.After, Number: line})
						}
					}
				}
			}
		}
		return index
	})
}

// holdsSettings reports whether f is settings, a schema or a script.
func holdsSettings(f *code.File) bool {
	return f.Syntax == lang.PlainText && f.Partition.Family != code.ProseFamily
}

// addSettings adds the lines that the change adds to settings, schemas and scripts, where the code names them.
func (t *Tracer) addSettings(sum *basisSum, f *code.File, first, last int) {
	index := t.settings()
	if len(index) == 0 {
		return
	}
	for _, line := range f.LinesBetween(first, last) {
		for _, word := range lex.Words(f.Lines()[line-1]) {
			for _, setting := range index[word] {
				sum.addLines(setting.File, setting.Number)
			}
		}
	}
}
