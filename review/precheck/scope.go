package precheck

import (
	"path"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/result"
)

// A reach is how far a top-level name is visible without an import.
type reach uint8

const (
	fileReach reach = iota
	folderReach
	projectReach
)

// A scope is what it takes to tell, in one family of languages, that a word means a given declaration.
type scope struct {
	extensions string
	reach      reach
	// imported returns the lines of another file that take the name from the module that declared it.
	imported func(r removal, file *code.File, hits []code.Hit) []code.Hit
}

var scopes = []*scope{
	{".go", folderReach, goImported},
	{".py", fileReach, importedBy(pythonImport, "from ")},
	{scriptExtensions, fileReach, importedBy(scriptImport, "")},
	{".java .kt", folderReach, jvmImported},
	{".rs", fileReach, rustImported},
	{".c .h .cc .cpp .cxx .hh .hpp", projectReach, nil},
	{".swift", projectReach, nil},
	{".cs", projectReach, nil},
	{".rb", projectReach, nil},
	{".php", projectReach, nil},
}

func scopeOf(file string) *scope {
	ext := extension(file) + " "
	for _, s := range scopes {
		if ext != " " && strings.Contains(s.extensions+" ", ext) {
			return s
		}
	}
	return nil
}

// shares reports whether a file sees the removed name without an import.
func (s *scope) shares(r removal, file string) bool {
	switch {
	case file == r.diff.Path || file == r.diff.Old.Path:
		return true
	case s.reach == folderReach:
		return path.Dir(file) == path.Dir(r.diff.Old.Path) && (r.owner == "" || extension(file) == ".go")
	}
	return s.reach == projectReach && r.owner == ""
}

// replaces reports whether the uses of a removed name may now mean another declaration.
func (s *scope) replaces(r removal, d code.Definition) bool {
	if extension(r.diff.Old.Path) == ".go" {
		return s.shares(r, d.Path)
	}
	return scopeOf(d.Path) == s
}

// usesIn returns the hits in one file that mean the removed declaration. If the file gives the name a meaning of its
// own, or may, there are none and rebound is set.
func (s *scope) usesIn(r removal, file *code.File, hits []code.Hit) (uses []result.Evidence, rebound bool) {
	var meant []code.Hit
	switch {
	case s.shares(r, file.Path):
		if gainsWildcard(r, file) || slices.ContainsFunc(hits, func(h code.Hit) bool { return binds(file, h.Line, r.Name) }) {
			return nil, true
		}
		meant = keep(hits, r.Name, func(before, _ string) bool {
			if r.owner != "" {
				return r.isPrivate() && r.Kind == code.Function && isCompound(r.Name)
			}
			return !isQualified(before) && (isCompound(r.Name) || extension(file.Path) == ".go" && r.Kind != code.Value)
		})
	case r.owner == "" && s.imported != nil && !gainsWildcard(r, r.diff.After):
		meant = s.imported(r, file, hits)
	}
	for _, h := range meant {
		uses = append(uses, cite(file, h.Line))
	}
	return uses, false
}

// keep returns the hits in which the text around some occurrence of name passes a test.
func keep(hits []code.Hit, name string, test func(before, after string) bool) []code.Hit {
	return slices.DeleteFunc(slices.Clone(hits), func(h code.Hit) bool { return !occurs(h.Text, name, test) })
}

func occurs(line, name string, test func(before, after string) bool) bool {
	for i, word := range wordsOf(line) {
		if word == name && test(line[:i], line[i+len(word):]) {
			return true
		}
	}
	return false
}

func isQualified(before string) bool {
	before = strings.TrimSpace(before)
	return strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "...") || strings.HasSuffix(before, "::") ||
		strings.HasSuffix(before, "->") || strings.HasSuffix(before, "$") || strings.HasSuffix(before, `\`)
}

var (
	importStart = lazyPattern(`^\s*(?:(?:pub(?:\(\w+\))? )?use|import|from|using|export (?:type )?[{*])\s`)
	// What follows a name that is being assigned, or declared as a parameter or a key.
	bindingTail = lazyPattern(`^(?:, \w+)*\s*(?::[^:]|:$|=[^=]|=$| in | of )`)
	bindingHead = lazyPattern(`\b(?:as|let|var|const|val|for|lambda|def|function|func|fn|fun|define|typedef)\b[^=]*$`)
	goParameter = lazyPattern(`^(?:, \w+)* +(?:[*\[]\S|\.\.\.|\w)`)
	listItems   = lazyPattern(`^[\w\s,]*(?:(?://|#).*)?$`)
	wildcard    = lazyPattern(`^\s*(?:from \S+ import \*|export \*|(?:pub\S* )?use .*\*|import .*\.\*|import \. |\. "|def __getattr__)`)
)

// binds reports whether a line may import, declare or assign a name.
func binds(file *code.File, line int, name string) bool {
	text := file.Raw()[line-1]
	if start, end := statementAround(file, line); importStart().MatchString(file.Raw()[start-1]) ||
		start < end && strings.Contains(file.Raw()[end-1], "} = ") {
		return true
	}
	return occurs(text, name, func(before, after string) bool {
		switch {
		case strings.HasPrefix(strings.TrimSpace(before), "case "):
			return false
		case extension(file.Path) == ".go":
			return !isQualified(before) && (bindingTail().MatchString(after) || goParameter().MatchString(after))
		}
		return bindingTail().MatchString(after) || bindingHead().MatchString(before) && !strings.HasPrefix(after, "(")
	})
}

// statementAround returns the first and last line of the list of bare names that a line is part of.
func statementAround(file *code.File, line int) (start, end int) {
	const maxLines = 200
	lines := file.Raw()
	inList := func(n int) bool { return listItems().MatchString(lines[n-1]) && !importStart().MatchString(lines[n-1]) }
	for start = line; start > max(1, line-maxLines) && inList(start); {
		start--
	}
	for end = line; end < min(len(lines), line+maxLines) && inList(end); {
		end++
	}
	return start, end
}

// gainsWildcard reports whether a file takes in names wholesale, one of which may be the removed one.
func gainsWildcard(r removal, file *code.File) bool {
	return file != nil && slices.ContainsFunc(file.Raw(), func(line string) bool {
		return wildcard().MatchString(line) && (extension(file.Path) == ".py" || !slices.Contains(r.diff.Before.Raw(), line))
	})
}
