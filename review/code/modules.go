package code

import (
	"maps"
	"path"
	"slices"
	"strings"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// Bounds on the files that are read because another names them.
const (
	maxNamedFiles    = 500
	maxFilesOfImport = 100 // a Go package has many
	maxFilesOfType   = 3
)

// ModulePath returns the path by which a file is imported.
func ModulePath(file string) string {
	syntax := lang.Of(file).Syntax
	stem := lang.Stem(file)
	isFolder := stem == "index" || stem == "__init__" || syntax.Family == "rust" && (stem == "mod" || stem == "lib")
	if isFolder || syntax.Style == lang.NameFirst {
		return path.Clean(folderOf(file))
	}
	return path.Join(folderOf(file), stem)
}

// NamedSteps counts the words at the end of a module's path that an import holds.
func NamedSteps(module string, named map[string]bool) (steps int) {
	for _, word := range lex.Words(module) {
		if named[word] {
			steps++
		} else {
			steps = 0
		}
	}
	return steps
}

// FilesOfModule returns the files whose ModulePath has a last word. The slice is shared: do not change it.
func (s *Partition) FilesOfModule(word string) []*File {
	s.groupFiles.Do(func() {
		s.byModule = map[string][]*File{}
		for _, f := range s.Files {
			last := lex.LastWord(ModulePath(f.Path))
			s.byModule[last] = append(s.byModule[last], f)
		}
	})
	return s.byModule[word]
}

// A module is the entries of a partition that have one ModulePath.
type module struct {
	path    string
	entries []int
}

// listModules returns the modules of a partition by the last word of their path.
func (s *Partition) listModules() map[string][]module {
	byWord := make(map[string][]module)
	for i, e := range s.Entries {
		name := ModulePath(e.Path)
		word := lex.LastWord(name)
		modules := byWord[word]
		if len(modules) == 0 || modules[len(modules)-1].path != name {
			modules = append(modules, module{path: name})
			byWord[word] = modules
		}
		latest := &modules[len(modules)-1]
		latest.entries = append(latest.entries, i)
	}
	return byWord
}

// modulesNamedBy returns the indexes of the entries that f imports, then of those that are named as a type in f is.
// It goes by paths alone, and so reads nothing.
func (s *Partition) modulesNamedBy(f *File) (found []int) {
	if f.Syntax == lang.PlainText {
		return nil
	}
	for i, line := range f.Raw() {
		if len(found) < maxNamedFiles && (f.Imports().Lines[i+1] || loadsModule(line)) {
			found = append(found, s.bestModules(f, lex.WordSet(line), maxFilesOfImport)...)
		}
	}
	for _, word := range slices.Sorted(maps.Keys(f.Words())) {
		if len(found) < maxNamedFiles && lex.IsUpper(word[0]) && f.Imports().ByWord[word] == "" {
			found = append(found, s.bestModules(f, map[string]bool{word: true}, maxFilesOfType)...)
		}
	}
	return found[:min(len(found), maxNamedFiles)]
}

// loadsModule knows the ways to name a module that are no import statement.
func loadsModule(line string) bool {
	const longest = 300
	line = lex.TrimLeft(line)
	starts := []string{"#include", "#import", "require", "using ", "mod ", "pub mod "}
	return len(line) < longest && (lex.HasAnyPrefix(line, starts) || strings.Contains(line, "require(") ||
		strings.Contains(line, ` from '`) || strings.Contains(line, ` from "`))
}

// bestModules returns up to limit entries of the modules whose paths some words spell best. Of equals, it takes those
// nearest to f.
func (s *Partition) bestModules(f *File, words map[string]bool, limit int) (found []int) {
	var best [2]int
	for word := range words {
		for _, m := range s.modules()[word] {
			fit := [2]int{NamedSteps(m.path, words), SharedFolders(f.Path, m.path+"/")}
			switch slices.Compare(fit[:], best[:]) {
			case 1:
				best = fit
				found = append(found[:0], m.entries...)
			case 0:
				found = append(found, m.entries...)
			}
		}
	}
	slices.Sort(found)
	return found[:min(len(found), limit)]
}
