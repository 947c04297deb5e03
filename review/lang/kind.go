// Package lang holds what the program knows of languages and of kinds of file: the table of languages (languages.go),
// outlines of source code, the table of kinds of path (paths.go), and the signs that a file is generated, minified,
// vendored or data. It reads nothing itself. A name alone may rank a file, but only a lock file is skipped on its name.
package lang

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// A Kind is what a path says about its file. A path can be of several kinds.
type Kind uint8

// The kinds of path.
const (
	Source    Kind = iota // in a programming language, as opposed to prose, data or settings
	Settings              // in a format that holds configuration as well as data
	Document              // prose
	Test                  // test source, a fixture or a mock
	Fixture               // input for tests, which is often broken on purpose
	Example               // shows how something is used, with made-up values
	Template              // text that a program fills in
	Config                // tells a machine what to build, deploy or run
	Table                 // rows of data
	Data                  // in a format that may hold nothing but data
	Lock                  // a package manager's record of exact versions
	Vendored              // named as foreign code is; a Vendoring has the proof
	Generated             // named as a generator's output is; IsGenerated has the proof
	Minified              // named as a bundler's output is; IsMinified has the proof
)

// Is reports whether a slash-separated path is of the kind.
func (k Kind) Is(file string) bool {
	switch k {
	case Source:
		return !Of(file).notSource
	case Test:
		return conventions()[k].matches(file) || isTestName(file)
	case Fixture:
		return conventions()[k].matches(file) || Test.Is(file) && !Source.Is(file)
	case Document:
		return conventions()[k].matches(file) && !Config.Is(path.Base(file))
	}
	return conventions()[k].matches(file)
}

// isTestName knows the conventions in which letter case matters, so that UserTest.java is a test and Contest.java not.
func isTestName(file string) bool {
	folders, _ := path.Split(file)
	for folder := range strings.SplitSeq(folders, "/") {
		if strings.HasSuffix(folder, "Tests") || strings.HasSuffix(folder, ".Test") {
			return true
		}
	}
	return testStems().matchesName(Stem(file)) && Source.Is(file)
}

// A convention is the ways in which files of one kind are named, in lower case.
type convention struct {
	extensions, names, folders map[string]bool
	patterns                   [][]string // names with a *, split at each
}

// named takes lists that are separated by spaces: "*.ext", "name", a name with a "*", and "folder/".
func named(lists ...string) convention {
	c := convention{extensions: map[string]bool{}, names: map[string]bool{}, folders: map[string]bool{}}
	for word := range strings.FieldsSeq(strings.Join(lists, " ")) {
		switch {
		case strings.HasSuffix(word, "/"):
			c.folders[strings.TrimSuffix(word, "/")] = true
		case word == "*"+path.Ext(word):
			c.extensions[path.Ext(word)] = true
		case strings.Contains(word, "*"):
			c.patterns = append(c.patterns, strings.Split(word, "*"))
		default:
			c.names[word] = true
		}
	}
	return c
}

func (c convention) matches(file string) bool {
	folders, name := path.Split(strings.ToLower(file))
	for folder := range strings.SplitSeq(folders, "/") {
		if c.folders[folder] {
			return true
		}
	}
	return c.matchesName(name)
}

func (c convention) matchesName(name string) bool {
	return c.extensions[path.Ext(name)] || c.names[name] || slices.ContainsFunc(c.patterns, func(pattern []string) bool {
		return fits(name, pattern)
	})
}

// fits is path.Match for patterns that have only stars. It is several times as fast, and every path of a tree is tried.
func fits(name string, pattern []string) bool {
	last := len(pattern) - 1
	rest, ok := strings.CutSuffix(name, pattern[last])
	if ok {
		rest, ok = strings.CutPrefix(rest, pattern[0])
	}
	for i := 1; ok && i < last; i++ {
		_, rest, ok = strings.Cut(rest, pattern[i])
	}
	return ok
}

// joined returns the convention that matches whatever one of some kinds' does.
func joined(kinds ...Kind) convention {
	all := named()
	for _, k := range kinds {
		c := conventions()[k]
		maps.Copy(all.extensions, c.extensions)
		maps.Copy(all.names, c.names)
		maps.Copy(all.folders, c.folders)
		all.patterns = append(all.patterns, c.patterns...)
	}
	return all
}

// Extension returns a file's extension in lower case, with its dot.
func Extension(file string) string { return strings.ToLower(path.Ext(file)) }

// HasExtension reports whether a file's Extension is one of those given.
func HasExtension(file string, extensions ...string) bool {
	return slices.Contains(extensions, Extension(file))
}

// Stem returns a file's name without folder and extension.
func Stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
