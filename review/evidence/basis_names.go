package evidence

import (
	"cmp"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

const (
	maxForeignFiles = 500  // more vendored or generated files of one language are not searched for definitions
	sureMatchScore  = 0.75 // below it, the best fit for a name is a guess
	maxGuesses      = 8    // a method of an unknown receiver that more types have is taken for a library's
	basisNeighbours = 200  // files next to a changed one that are searched, if its partition is too large to hold
	maxEnumFiles    = 20   // a name that more files hold is not looked for in one-line enums
	maxRedeclared   = 100  // if a file declares a name more often, each use of it rests on all those declarations
)

// visiblePartitions are the partitions whose names a file can use, and what has been looked up in them for that file.
type visiblePartitions struct {
	partitions []*code.Partition
	failed     bool // some could not be loaded
	*lookUps
}

type lookUps struct {
	callers    code.Memo[calleeKey, []string] // of the file's declarations
	redeclared code.Memo[redeclaredKey, Basis]
}

type redeclaredKey struct {
	name  string
	depth int
}

// visibleFrom returns, of a partition that is too large to hold, the files around f and those that the change edits.
func (t *Tracer) visibleFrom(f *code.File) visiblePartitions {
	return t.visible.Get(f, func() visiblePartitions {
		partitions, err := t.tree.Partitions(func(s *code.Partition) bool {
			small := s.Tier == code.ForeignTier && len(s.Entries) <= maxForeignFiles
			return s.Family == f.Partition.Family && (s.Tier <= f.Partition.Tier || small)
		})
		if err != nil {
			return visiblePartitions{failed: true, lookUps: &lookUps{}}
		}
		for i, s := range partitions {
			around, err := t.tree.Around(t.ctx, s, f, t.neighboursOf(f))
			if err != nil {
				return visiblePartitions{failed: true, lookUps: &lookUps{}}
			}
			partitions[i] = around.With(t.changedFiles)
		}
		return visiblePartitions{partitions: partitions, lookUps: &lookUps{}}
	})
}

// neighboursOf does not depend on how many files changed, since a basis is compared with those of other runs.
func (t *Tracer) neighboursOf(f *code.File) int {
	if t.diffs[f.Path] != nil {
		return basisNeighbours
	}
	return 0
}

// changedFiles yields the head's side of each diff.
func (t *Tracer) changedFiles(yield func(*code.File) bool) {
	for _, d := range t.diffs {
		if d.After != nil && !yield(d.After) {
			return
		}
	}
}

// addNamed adds the imports and the definitions of the names on some lines, which are in order. depth counts the
// definitions that led here.
func (t *Tracer) addNamed(sum *basisSum, f *code.File, lines []int, depth int) {
	if t.visibleFrom(f).failed {
		sum.addText(t.tree.Snapshot().Commit()) // any other commit may have changed a definition
	}
	seen := map[reference]bool{}
	for _, line := range lines {
		from, _ := f.Offsets(line, line)
		for i, word := range lex.Words(f.CodeOf(line, line)) {
			isKeyword := f.Syntax.IsKeyword(word, ^lang.BuiltinWord)
			if isKeyword || commonWords[word] || lex.IsSelf(word) || f.Declares(word, line) {
				continue
			}
			r := referenceAt(f, from+i, word)
			r.write = false
			r.offset = 0 // its other places in the function mean the same
			// A method rests on the members that it uses, not on all of its type.
			isReceiver := r.within != nil && r.within.Start == line && r.within.Owner == word
			if !seen[r] && !isReceiver {
				seen[r] = true
				t.addReference(sum, r, lines, depth)
			}
		}
	}
}

func (t *Tracer) addReference(sum *basisSum, r reference, own []int, depth int) {
	if r.qualifier == "" && !r.call && r.isVariable(r.name) {
		return
	}
	for _, name := range []string{r.name, fieldOfAccessor(r.name)} {
		if isRedeclared(r.file, name) {
			sum.add(t.allDefinitions(r.file, name, depth))
		}
	}
	resolutions := t.mayMean(r)
	if len(resolutions) == 0 {
		t.addEnums(sum, r)
	}
	imported := t.bindingsIn(r.file).byName[cmp.Or(r.qualifier, r.name)]
	if r.file.Syntax.Style == lang.NameFirst && r.qualifier == "" {
		imported = nil // Go imports only packages, and so only qualifiers
	}
	if len(imported) == 0 && len(resolutions) == 0 && r.qualifier == "" {
		t.addThroughWildcards(sum, r.file, r.name, depth)
	}
	for _, b := range imported {
		name := r.name
		if r.qualifier == "" {
			name = b.original
		}
		t.addImported(sum, r.file, b, name, depth)
	}
	for _, d := range resolutions {
		_, isOwn := slices.BinarySearch(own, d.Start)
		switch {
		case d.File.Path == r.file.Path && isOwn:
		case len(imported) > 0 && d.File.Path != r.file.Path && d.Owner == "": // the import has decided
		default:
			sum.add(t.definition(d, depth))
		}
	}
}

func isRedeclared(f *code.File, name string) bool {
	return len(f.Declarations().ByName[name]) > maxRedeclared
}

// allDefinitions returns the basis that all of a file's declarations of name give together.
func (t *Tracer) allDefinitions(f *code.File, name string, depth int) Basis {
	return t.visibleFrom(f).redeclared.Get(redeclaredKey{name, depth}, func() Basis {
		var sum basisSum
		for _, d := range f.Declarations().ByName[name] {
			sum.add(t.definition(d, depth))
		}
		return sum.total()
	})
}

// mayMean returns the declarations that r can stand for. Unlike resolve, it keeps every rival that cannot be ruled out.
func (t *Tracer) mayMean(r reference) []*code.Declaration {
	candidates := t.declared(r.file, r.name)
	field := fieldOfAccessor(r.name)
	if r.call && r.file.Syntax.ImplicitSelf && field != "" && len(candidates) == 0 {
		candidates = slices.DeleteFunc(t.declared(r.file, field), func(d *code.Declaration) bool {
			return d.Kind != lang.Value || d.Owner == ""
		})
	}
	if len(candidates) == 0 {
		return nil
	}
	at := r.context()
	scores := make([]float64, len(candidates))
	for i, d := range candidates {
		scores[i] = at.matchScore(d)
	}
	least := minMatchScore
	if best := slices.Max(scores); best >= sureMatchScore {
		least = 0.89 * best // nearness alone takes off up to a tenth
	}
	var found []*code.Declaration
	for i, d := range candidates {
		if scores[i] >= least {
			found = append(found, d)
		}
	}
	untyped := len(found) == 0 && r.qualifier != "" && at.imported == ""
	promised := slices.ContainsFunc(found, (*code.Declaration).Bodiless)
	if untyped || promised {
		guesses := slices.DeleteFunc(candidates, func(d *code.Declaration) bool {
			return d.Local || !visibleIn(d, r.file) || (d.Kind == lang.Function) != r.call || untyped && d.Owner == ""
		})
		if len(guesses) <= maxGuesses {
			found = append(found, guesses...)
		}
	}
	return found
}

// declared returns, in a slice of its own, the declarations of name in f and in the files whose names f can use.
// It leaves out those that allDefinitions covers.
func (t *Tracer) declared(f *code.File, name string) (found []*code.Declaration) {
	if !isRedeclared(f, name) {
		found = slices.Clone(f.Declarations().ByName[name])
	}
	if f.Syntax.IsKeyword(name, lang.BuiltinWord) {
		return found
	}
	for _, s := range t.visibleFrom(f).partitions {
		for rest := s.DeclarationsOf(name); len(rest) > 0; {
			file := rest[0].File
			ofFile := file.Declarations().ByName[name] // they stand together
			if file.Path != f.Path {
				found = append(found, ofFile...)
			}
			rest = rest[len(ofFile):]
		}
	}
	return found
}

// addEnums adds the one-line enums that hold a constant, since an outline does not list their members.
func (t *Tracer) addEnums(sum *basisSum, r reference) {
	if r.call || r.qualifier != "" || r.file.Syntax.Style != lang.TypeFirst || r.name != strings.ToUpper(r.name) {
		return
	}
	for _, s := range t.visibleFrom(r.file).partitions {
		if len(s.FilesWith(r.name)) > maxEnumFiles {
			continue
		}
		for _, f := range s.FilesWith(r.name) {
			for _, line := range f.LinesUsing(r.name) {
				if lex.ContainsWord(f.CodeOf(line, line), "enum") {
					sum.addLines(f, line)
				}
			}
		}
	}
}
