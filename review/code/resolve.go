package code

import (
	"path"
	"slices"
	"strings"
)

const (
	maxMeanings    = 3   // a name that fits more declarations equally well is too ambiguous to follow
	minAffinity    = 0.3 // below it a shared name is a coincidence
	maxDefinitions = 200 // a name with more is looked up in its own file alone, or not at all
)

// A meaning is a declaration that a reference may stand for.
type meaning struct {
	*decl
	certainty float64 // up to 1
}

// resolve returns what r most likely refers to. It goes by names, imports and folders, and knows no types.
func (g *gathering) resolve(r reference) []meaning {
	best, ok := g.meanings[r]
	if ok {
		return best
	}
	variable := r.qualifier == "" && r.isVariable(r.name)
	if variable && !r.call {
		return nil
	}
	for _, d := range g.definitions(r.file, r.name) {
		switch a := r.affinity(d); {
		case a < minAffinity, variable && !d.local:
		case len(best) == 0 || a > best[0].certainty:
			best = append(best[:0], meaning{d, a})
		case a == best[0].certainty:
			best = append(best, meaning{d, a})
		}
	}
	// Overloads, and a prototype with its function, are one meaning.
	rivals := len(slices.CompactFunc(slices.Clone(best), func(a, b meaning) bool {
		return a.owner == b.owner && stem(a.file.Path) == stem(b.file.Path) && a.file.folder() == b.file.folder()
	}))
	if rivals > maxMeanings {
		best = nil
	}
	for i := range best {
		best[i].certainty *= 2 / float64(1+max(rivals, min(len(best), maxMeanings)))
	}
	g.meanings[r] = best
	return best
}

// definitions returns the declarations of name that code in f could mean.
func (g *gathering) definitions(f *File, name string) (found []*decl) {
	for _, s := range g.kin(f) {
		defining := s.defining(name)
		if len(found)+len(defining) > maxDefinitions {
			if current, err := g.tree.File(f.Path); err == nil && len(current.decls().byName[name]) <= maxDefinitions/4 {
				return current.decls().byName[name]
			}
			return nil
		}
		found = append(found, defining...)
	}
	return found
}

// affinity rates, from 0 to 1, how well d fits the reference.
func (r reference) affinity(d *decl) float64 {
	if d.local && d.file.Path != r.file.Path || r.file.lang.style == nameFirst && isLower(d.Name[0]) && d.file.folder() != r.file.folder() {
		return 0
	}
	fit := 0.0
	if r.qualifier == "" {
		fit = r.bareAffinity(d)
	} else {
		fit = r.memberAffinity(d)
	}
	if r.call && d.Kind == Value {
		fit *= 0.8
	}
	return fit * (0.9 + 0.1*nearness(r.file, d.file))
}

func (r reference) bareAffinity(d *decl) float64 {
	lang, sameFile := r.file.lang, d.file.Path == r.file.Path
	statement, imported := r.file.imports().byWord[r.name]
	imported = imported && lang.style != nameFirst && brings(statement, r.name)
	switch member := d.owner != "" && d.Kind != Type; {
	case member && d.Name == d.owner: // a constructor
		if !r.call {
			return 0
		}
		return 1.01 * r.bareAffinity(&decl{Symbol: Symbol{Name: d.Name, Kind: Type}, file: d.file})
	case member && !lang.implicitSelf:
		return 0
	case member && d.owner == r.owner():
		return 1
	case member && !sameFile && !imported:
		if (r.call || isCompound(r.name)) && r.inherits(d.owner) {
			return 0.8
		}
		return 0
	case sameFile:
		return 0.95
	case imported && importsFile(statement, d.file):
		return 0.9
	case imported:
		return distinctive(r.name, 0.6, 0.35)
	case lang.reach >= folderReach && d.file.folder() == r.file.folder():
		return 0.85
	case lang.reach == projectReach && (r.call || d.Kind == Type || isCompound(r.name)):
		return 0.7
	case lang.style != nameFirst && (r.call || d.Kind == Type):
		return distinctive(r.name, 0.4, 0) // a wildcard import, or a global
	}
	return 0
}

func (r reference) memberAffinity(d *decl) float64 {
	statement, imported := r.file.imports().byWord[r.qualifier]
	imported = imported && (r.file.lang.style == nameFirst || brings(statement, r.qualifier))
	switch {
	case d.owner == r.qualifier, r.onSelf() && d.owner == r.owner():
		return 1
	case d.owner == "" && (imported && importsFile(statement, d.file) || r.file.lang.style != nameFirst && stem(d.file.Path) == r.qualifier):
		return 1
	case d.owner == "" && r.file.lang.reach == projectReach && r.call:
		return distinctive(r.name, 0.4, 0) // in a namespace
	case d.owner == "", imported && (r.file.lang.style == nameFirst || !importsFile(statement, d.file)):
		return 0
	case r.onSelf() && r.inherits(d.owner):
		return 0.9
	case r.receiverIs(d.owner):
		return 0.9
	case len(r.qualifier) > 2 && strings.HasSuffix(strings.ToLower(d.owner), strings.ToLower(strings.ReplaceAll(r.qualifier, "_", ""))):
		return distinctive(r.name, 0.8, 0.55)
	case d.file.Path == r.file.Path || r.file.names()[d.owner]:
		return distinctive(r.name, 0.7, 0.45)
	case d.file.folder() == r.file.folder():
		return distinctive(r.name, 0.6, 0.35)
	}
	return distinctive(r.name, 0.5, 0)
}

// receiverIs reports whether the qualifier stands on a line with the type, where it is first used in the function or
// where the file declares it.
func (r reference) receiverIs(owner string) bool {
	f := r.file
	if !f.names()[owner] {
		return false
	}
	var lines []int
	for _, d := range f.decls().byName[r.qualifier] {
		lines = append(lines, d.Start)
	}
	if offset, ok := r.firstInFunction(r.qualifier); ok {
		lines = append(lines, f.lineAt(offset))
	}
	return slices.ContainsFunc(lines, func(line int) bool {
		for part := range strings.SplitSeq(f.codeOf(line, line), ",") {
			if mentions(part, r.qualifier) && mentions(part, owner) {
				return true
			}
		}
		return false
	})
}

// inherits reports whether the type that makes the reference names parent in its heading.
func (r reference) inherits(parent string) bool {
	return slices.ContainsFunc(r.file.decls().byName[r.owner()], func(d *decl) bool {
		return d.Kind == Type && mentions(r.file.codeOf(d.Start, d.Start+1), parent)
	})
}

// importsFile reports whether an import names f, or the folder that stands for it.
func importsFile(statement string, f *File) bool {
	folder, name := f.folder(), stem(f.Path)
	if f.lang.style == nameFirst {
		// A module in a subfolder leaves that subfolder out of its import paths.
		return strings.HasSuffix("/"+statement, "/"+path.Join(path.Base(path.Dir(folder)), path.Base(folder))) ||
			folder == "" && strings.Contains(statement, ".")
	}
	if folderFiles[name] {
		name = path.Base(folder)
	}
	return mentions(statement, name)
}

var folderFiles = setOf("index __init__ mod lib")

// distinctive returns compound for a name of several words, which is unlikely to mean two things, else simple.
func distinctive(name string, compound, simple float64) float64 {
	if isCompound(name) {
		return compound
	}
	return simple
}

// nearness is 1 for the same file, and falls towards 0 as paths part earlier.
func nearness(a, b *File) float64 {
	if a.Path == b.Path {
		return 1
	}
	shared := 0
	for i := 0; i < min(len(a.Path), len(b.Path)) && a.Path[i] == b.Path[i]; i++ {
		if a.Path[i] == '/' {
			shared++
		}
	}
	steps := strings.Count(a.Path, "/") + strings.Count(b.Path, "/") - 2*shared
	return 1 / (1.5 + float64(steps))
}
