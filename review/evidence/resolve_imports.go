package evidence

import (
	"path"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// inModule returns what r names in the module or package that qualifies it, and whether the qualifier is one.
func (c *collector) inModule(r reference, candidates []*code.Declaration) (found []*code.Declaration, isModule bool) {
	if _, isVariable := r.bindingOf(r.qualifier); isVariable || r.qualifier == unknownReceiver {
		return nil, false
	}
	topLevel := where(candidates, isTopLevel)
	start := r.qualifierOffset()
	isFirst := start == 0 || referenceAt(r.file, start, r.qualifier).qualifier == ""
	imported := c.imports.bindingsIn(r.file).byName[r.qualifier]
	switch {
	case imported != nil && isFirst && r.file.Syntax.Style == lang.NameFirst:
		statement := r.file.Imports().ByWord[r.qualifier]
		return where(topLevel, func(d *code.Declaration) bool { return importsPackage(statement, d.File) }), true
	case imported != nil && isFirst:
		found = c.imported(r.file, imported[0], r.name, 0)
		// What is imported may be an object and no module.
		return found, found != nil || c.imported(r.file, imported[0], imported[0].original, 0) == nil
	case strings.HasSuffix(r.file.Code()[:r.offset], "::"):
		if r.file.Syntax.Reach == lang.ProjectReach && r.qualifier != "std" {
			return ifOneThing(topLevel), true // in a namespace
		}
		if lex.IsUpper(r.qualifier[0]) {
			return nil, true // a library's type
		}
		written := r.file.Code()[pathStart(r.file.Code(), r.offset):r.offset]
		return c.imported(r.file, binding{text: "use " + written + r.name}, r.name, 0), true
	}
	return nil, false
}

// pathStart returns where the path that ends at an offset begins, as in a::b::.
func pathStart(blanked string, end int) int {
	for end > 0 && (lex.IsWordByte(blanked[end-1]) || blanked[end-1] == ':') {
		end--
	}
	return end
}

// importsPackage reports whether a Go import path names the package of f.
func importsPackage(importPath string, f *code.File) bool {
	if f.Folder == "" {
		return strings.Contains(importPath, ".") && lex.ContainsWord(importPath, f.Package())
	}
	return importsFile(importPath, f)
}

// imported returns what the module that an import of f names declares, or passes on, as name.
func (c *collector) imported(f *code.File, b binding, name string, depth int) (found []*code.Declaration) {
	if depth > maxAliasDepth || isStandardImport(f, b.text) {
		return nil
	}
	if f.Syntax.Reach != lang.FileReach {
		return c.importedByPackage(f, b, name)
	}
	for _, module := range c.modulesOf(f, b) {
		declared := where(module.Declarations().ByName[name], isTopLevel)
		if declared == nil && name == b.name && f.Syntax.Style == lang.BareMethods && isDefaultImport(f, name) {
			declared = where(defaultExport(module), func(d *code.Declaration) bool { return d.Name != "" })
		}
		if passed := c.imports.bindingsIn(module).byName[name]; declared == nil && passed != nil {
			declared = c.imported(module, passed[0], passed[0].original, depth+1)
		}
		if declared == nil {
			declared = c.throughWildcards(module, name, depth+1)
		}
		found = append(found, declared...)
	}
	// Of modules with the same path in several packages, the importer's own is meant.
	closest := 0.0
	for _, d := range found {
		closest = max(closest, nearness(f, d.File))
	}
	return ifOneThing(where(found, func(d *code.Declaration) bool { return nearness(f, d.File) == closest }))
}

func isStandardImport(f *code.File, statement string) bool {
	statement = strings.TrimPrefix(statement, "pub ")
	return lex.HasAnyPrefix(statement, []string{"use std::", "use core::", "use alloc::"}) ||
		f.Syntax.Style == lang.BareMethods && strings.Contains(statement, "node:")
}

func isDefaultImport(f *code.File, name string) bool {
	return strings.Contains(f.Imports().ByWord[name], "import "+name)
}

// modulesOf returns the files of the project that an import may name.
func (c *collector) modulesOf(f *code.File, b binding) []*code.File {
	modules, _ := c.imports.modulesOf(f, b.text)
	modules = slices.DeleteFunc(modules, func(m *code.File) bool { return m.Partition.Tier == code.ForeignTier })
	if _, written, ok := strings.Cut(b.text, "use crate::"); ok {
		// A path from the crate's root names every folder on the way.
		folder := path.Dir(strings.ReplaceAll(written, "::", "/"))
		modules = slices.DeleteFunc(modules, func(m *code.File) bool {
			return folder != "." && !strings.Contains("/"+code.ModulePath(m.Path)+"/", "/"+folder+"/") &&
				!strings.HasSuffix(code.ModulePath(m.Path), "src/"+path.Dir(folder))
		})
	}
	// Rust names the module above and the crate's root by keywords.
	var folders []string
	switch {
	case strings.Contains(b.text, "use super::"):
		modules = append(modules, f) // from a module within the file
		folders = []string{path.Dir(code.ModulePath(f.Path))}
	case strings.Contains(b.text, "use crate::") && strings.Count(b.text, "::") == 1:
		crate, _, _ := strings.Cut(f.Path, "src/")
		folders = []string{crate + "src"}
	}
	for _, folder := range folders {
		for _, ending := range []string{".rs", "/mod.rs", "/lib.rs", "/main.rs"} {
			if module, err := c.tree.File(folder + ending); err == nil {
				modules = append(modules, module)
			}
		}
	}
	return modules
}

// importedByPackage is imported for languages whose imports name a package and a type, and no file.
func (c *collector) importedByPackage(f *code.File, b binding, name string) []*code.Declaration {
	return ifOneThing(where(c.definitions(f, name), func(d *code.Declaration) bool {
		itsPackage := d.File.Package()
		if d.Local || d.Owner == d.Name || d.Owner != "" && !lex.ContainsWord(b.text, d.Owner) {
			return false
		}
		if f.Syntax.Reach == lang.ProjectReach || itsPackage == "" {
			return importsFile(b.text, d.File)
		}
		_, rest, inPackage := strings.Cut(b.text, " "+itsPackage+".")
		return inPackage && (!lex.IsLower(lex.ByteAt(rest, 0)) || lex.FirstWord(rest) == name)
	}))
}

// throughWildcards returns what the modules that f imports whole declare as name.
func (c *collector) throughWildcards(f *code.File, name string, depth int) []*code.Declaration {
	if len(c.definitions(f, name)) == 0 {
		return nil
	}
	for _, wildcard := range c.imports.bindingsIn(f).wildcards {
		if found := c.imported(f, binding{text: wildcard}, name, depth+1); found != nil {
			return found
		}
	}
	return nil
}
