package evidence

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// standardType matches the types of C's own headers, which bundled libraries often declare again for old compilers.
var standardType = regexp.MustCompile(`^(u?int(\d+|ptr|max)_t|s?size_t|ptrdiff_t|off_t|bool|NULL)$`)

// inScope returns what an unqualified name means: the innermost of a local declaration, a member of the type around
// it, a declaration of its file, an import, and a declaration of its package or project.
func (c *collector) inScope(r reference) []*code.Declaration {
	candidates := c.namedLike(r)
	if len(candidates) == 0 && r.file.Imports().ByWord[r.name] == "" || r.isLabel() {
		return nil
	}
	own := r.file.Declarations().ByName[r.name]
	for outer := r.within; outer != nil; outer = outer.Parent {
		if local := where(own, func(d *code.Declaration) bool { return d.Local && d.Parent == outer }); local != nil {
			return local
		}
	}
	callsMethod := r.call && r.file.Syntax.Style == lang.TypeFirst
	if _, isVariable := r.bindingOf(r.name); isVariable && !callsMethod {
		return nil
	}
	found := c.implicitMembers(r, candidates)
	if found == nil {
		found = c.outsideTypes(r, candidates)
	}
	return withConstructors(r, found)
}

// isLabel reports whether the name is that of an argument or a key, as in f(limit=1) and {limit: 1}.
func (r reference) isLabel() bool {
	if r.offset == 0 || !lex.HasAnySuffix(lex.TrimRight(r.file.Code()[:r.offset]), []string{"(", ",", "{"}) {
		return false
	}
	after := r.file.Code()[r.offset+len(r.name):]
	if r.file.Syntax.Indented {
		return lex.IsAssignment(after)
	}
	return strings.HasPrefix(after, ": ")
}

// implicitMembers returns the members that r names in the types around it, where the language needs no receiver.
func (c *collector) implicitMembers(r reference, candidates []*code.Declaration) []*code.Declaration {
	if !r.file.Syntax.ImplicitSelf {
		return nil
	}
	for t := c.enclosingType(r); t != nil; t = t.Parent {
		if members := c.membersOf(t, candidates); members != nil {
			return members
		}
	}
	return nil
}

func (c *collector) outsideTypes(r reference, candidates []*code.Declaration) []*code.Declaration {
	syntax := r.file.Syntax
	if own := where(r.file.Declarations().ByName[r.name], isTopLevel); own != nil {
		return own
	}
	if imported := c.imports.bindingsIn(r.file).byName[r.name]; imported != nil && syntax.Style != lang.NameFirst {
		return c.imported(r.file, imported[0], imported[0].original, 0)
	}
	global := where(candidates, func(d *code.Declaration) bool { return isTopLevel(d) && !isFilePrivate(d) })
	global = preferring(global, func(d *code.Declaration) bool {
		return d.Kind == lang.Type && lang.Stem(d.File.Path) == d.Name // the file that is named for it
	})
	if syntax.Reach == lang.ProjectReach {
		return inProject(r, global)
	}
	if syntax.Reach == lang.FolderReach {
		if found := where(global, func(d *code.Declaration) bool { return inSamePackage(d.File, r.file) }); found != nil {
			return found
		}
	}
	return c.throughWildcards(r.file, r.name, 0)
}

// isTopLevel reports whether d is named without a receiver. The constants of a C enum are.
func isTopLevel(d *code.Declaration) bool {
	inEnum := d.File.Syntax.Family == "c" && d.Parent != nil && d.Parent.Kind == lang.Type &&
		lex.ContainsWord(d.File.CodeOf(d.Parent.Start, d.Parent.Start), "enum")
	return !d.Local && (d.Owner == "" || inEnum)
}

// isFilePrivate reports whether d stands in a C source file, and is not something that other files can link to.
func isFilePrivate(d *code.Declaration) bool {
	if d.File.Syntax.Family != "c" || code.IsHeader(d.File.Path) {
		return false
	}
	heading := d.File.CodeOf(d.Start, d.Start)
	return d.Kind == lang.Type || d.Owner != "" || d.Bodiless() || lex.ContainsWord(heading, "static") ||
		strings.HasPrefix(heading, "#")
}

// inSamePackage reports whether two files share a folder, or a package that is spread over source and test folders.
func inSamePackage(a, b *code.File) bool {
	return a.Folder == b.Folder || a.Syntax.Style != lang.NameFirst && a.Package() != "" && a.Package() == b.Package()
}

// inProject chooses among declarations that need no import.
func inProject(r reference, global []*code.Declaration) []*code.Declaration {
	if r.file.Syntax.Family == "c" {
		if standardType.MatchString(r.name) {
			return nil
		}
		// A function that no header near by promises is a stand-in for a library's, or belongs to another program.
		headers := where(global, func(d *code.Declaration) bool { return code.IsHeader(d.File.Path) })
		atHand := func(d *code.Declaration) bool { return mayInclude(r.file, d.File) }
		promised := slices.ContainsFunc(headers, atHand)
		if headers != nil && !promised {
			return nil
		}
		global = where(global, func(d *code.Declaration) bool { return atHand(d) || promised && !code.IsHeader(d.File.Path) })
		global = preferring(global, func(d *code.Declaration) bool { return !d.Bodiless() })
	}
	if one := ifOneThing(global); one != nil {
		return one
	}
	return ifOneThing(where(global, func(d *code.Declaration) bool { return d.File.Folder == r.file.Folder }))
}

// mayInclude reports whether f names a header, or has it at hand in its own folder, one above, or one for headers.
func mayInclude(f, header *code.File) bool {
	above, _, _ := strings.Cut(header.Folder+"/", "include/")
	return header.Folder == "" || strings.HasPrefix(f.Path, above) || lex.ContainsWord(f.RawText, path.Base(header.Path))
}

// withConstructors replaces a type that r calls with its constructors, if it declares any under its own name.
func withConstructors(r reference, found []*code.Declaration) []*code.Declaration {
	if !r.call || len(found) == 0 || found[0].Kind != lang.Type {
		return found
	}
	return preferring(found[0].File.Declarations().ByName[found[0].Name], func(d *code.Declaration) bool {
		return d.Owner == d.Name
	})
}
