package precheck

import (
	"path"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
	"reviewer/review/repo"
)

// A removal is a declaration that its file, or its package, no longer has.
type removal struct {
	lang.Symbol
	diff   *code.Diff
	scope  *scope
	pkg    string // the package that the file declared itself in
	member bool
}

var (
	selfReceiver  = lex.LazyPattern(`\b(?:this|self|cls)(?:\.|->|::)$`)
	scriptKeyword = lex.LazyPattern(`^[\w\s]*\b(?:function|const|let|var|class|interface|type|enum)\b`)
	macroTest     = lex.LazyPattern(`^\s*#\s*(?:if|elif|undef)`) // which is valid for a macro that is not defined
)

func (r removal) folder() string { return path.Dir(r.diff.Old.Path) }

func (r removal) declaration() string { return r.diff.Before.Raw()[r.Start-1] }

// removals returns the declarations that a diff takes away, of the kinds whose uses can be told for certain.
func removals(d *code.Diff) []removal {
	s := scopeOf(d.Old.Path)
	if d.Before == nil || s == nil || lang.Fixture.Is(d.Old.Path) {
		return nil
	}
	if s.reach == lang.ProjectReach && d.After == nil && code.IsHeader(d.Path) {
		return nil // a header that is deleted whole often comes from a dependency afterwards
	}
	r := removal{diff: d, scope: s}
	kept := map[string]bool{"_": true}
	if s.reach == lang.FolderReach {
		r.pkg = d.Before.Package()
	}
	if d.After != nil && (s.reach != lang.FolderReach || r.inPackage(d.After)) {
		if !slices.ContainsFunc(d.Edits, func(e repo.Edit) bool { return e.OldEnd > e.OldStart }) {
			return nil
		}
		for _, symbol := range d.After.Outline() {
			kept[symbol.Name] = true
		}
	}
	var found []removal
	var outer lang.Symbol
	for _, r.Symbol = range d.Before.Outline() {
		r.member = r.Start <= outer.End
		if !r.member {
			outer = r.Symbol
		}
		local := r.member && outer.Kind != lang.Type
		r.member = r.member || r.isDetachedMember()
		if !local && !kept[r.Name] && r.isTraceable() {
			kept[r.Name] = true
			found = append(found, r)
		}
	}
	return found
}

// isDetachedMember reports whether a declaration outside any type is a member all the same: a Go method, part of a
// Swift extension, or a method of a JavaScript object.
func (r removal) isDetachedMember() bool {
	line := r.declaration()
	switch r.scope.family {
	case "js":
		return !scriptKeyword().MatchString(line)
	case "swift":
		return strings.TrimLeft(line, " \t") != line
	}
	return strings.HasPrefix(line, "func (")
}

func (r removal) isTraceable() bool {
	if r.member {
		// Any other member may have overridden a library's, or be generated now.
		return r.isPrivate() && r.Kind == lang.Function && isCompound(r.Name)
	}
	// Objective-C's @interface also extends the classes of libraries.
	return !strings.HasPrefix(r.declaration(), "@") && (isCompound(r.Name) || r.scope.imported != nil)
}

func (r removal) isPrivate() bool {
	switch lang.Extension(r.diff.Old.Path) {
	case ".go":
		return r.Name[0] >= 'a' && r.Name[0] <= 'z'
	case ".py":
		return r.member && strings.HasPrefix(r.Name, "_") && !strings.HasSuffix(r.Name, "__")
	case ".java", ".kt", ".ts", ".tsx", ".swift", ".cs", ".php":
		return r.member && strings.Contains(r.declaration(), "private ") &&
			!strings.Contains(r.declaration(), "override ")
	}
	return false
}

func (r removal) isLocalToCFile() bool {
	return lang.HasExtension(r.diff.Old.Path, ".c", ".cc", ".cpp", ".cxx") &&
		(r.Kind == lang.Type || containsAny(r.declaration(), "static ", "define "))
}

func (r removal) isGo() bool { return r.scope.family == "go" }

func (r removal) isJVM() bool { return r.scope.family == "jvm" }

func (r removal) inPackage(file *code.File) bool {
	return (!r.isGo() || path.Dir(file.Path) == r.folder()) && file.Package() == r.pkg
}

// visibleIn reports whether a file saw the name without an import.
func (r removal) visibleIn(file *code.File) bool {
	switch {
	case r.scope.reach == lang.FileReach, r.member && !r.isGo(), r.isLocalToCFile():
		return file.Path == r.diff.Path
	case r.scope.reach == lang.FolderReach:
		return r.inPackage(file)
	}
	return true
}

// replacedBy reports whether the old uses may now mean a file's own declaration of the name. What another module or
// package declares is out of sight until it is imported, unless it is inherited.
func (r removal) replacedBy(file *code.File) bool {
	inheritable := r.member || r.isJVM() && file.Path != r.diff.Path
	// Rust's paths are matched by their last module alone.
	namesake := familyOf(file.Path) == "rust" && referenceWord(file.Path) == referenceWord(r.diff.Old.Path)
	return inheritable || namesake || r.visibleIn(file)
}

// meant returns those of a file's lines that would mean the removed declaration if nothing else had its name.
func (r removal) meant(head *code.Tree, file *code.File, lines []int) []int {
	lines = keep(file, lines, r.Name, func(_, _ string) bool { return true })
	switch {
	case r.visibleIn(file):
		return keep(file, lines, r.Name, func(before, after string) bool {
			if r.member {
				// Outside Go, another object's method of that name may be inherited or generated.
				onSelf := !isQualified(before) || selfReceiver().MatchString(before)
				return strings.HasPrefix(after, "(") && (onSelf || r.isGo())
			}
			if r.isGo() && r.Kind != lang.Value { // a word before a dot may be a package
				return !isQualified(before) && before != "package " && !strings.HasPrefix(after, ".")
			}
			return !isQualified(before) && isCompound(r.Name) && !macroTest().MatchString(before)
		})
	case r.member || r.scope.imported == nil:
		return nil
	}
	return r.scope.imported(r, head, file, lines)
}

// reboundIn reports whether one of a file's lines may give the name a meaning of its own.
func (r removal) reboundIn(file *code.File, lines []int) bool {
	return slices.ContainsFunc(lines, func(line int) bool { return binds(file, line, r.Name) })
}

// reboundForAll reports whether a file may supply the name to others in a way that outlines do not show.
func (r removal) reboundForAll(file *code.File, lines []int) bool {
	return !r.isJVM() && scopeOf(file.Path) == r.scope && r.visibleIn(file) && r.reboundIn(file, lines)
}
