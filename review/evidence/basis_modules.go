package evidence

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// relativeModule matches the path of a JavaScript or Python import that starts from the importing file.
var relativeModule = regexp.MustCompile(`['"](\.\.?(?:/[^'"]*)?)['"]|^from (\.+)([\w.]*) import`)

// addImported adds an import of f, and what the module that it names declares or passes on as name.
func (t *Tracer) addImported(sum *basisSum, f *code.File, b binding, name string, depth int) {
	sum.addText(b.text)
	modules, fit := t.modulesOf(f, b.text)
	sum.addText(b.text + strconv.Itoa(fit)) // a module that moves may still be the best fit, but is a worse one
	for _, module := range modules {
		declared := slices.Clone(module.Declarations().ByName[name])
		declared = slices.DeleteFunc(declared, func(d *code.Declaration) bool { return d.Local })
		if len(declared) == 0 && f.Syntax.Style == lang.BareMethods {
			declared = defaultExport(module)
		}
		for _, d := range declared {
			sum.add(t.definition(d, depth))
		}
		if len(declared) > 0 || f.Syntax.Style == lang.NameFirst || depth >= maxAliasDepth {
			continue
		}
		for _, next := range t.bindingsIn(module).byName[name] {
			t.addImported(sum, module, next, next.original, depth+1)
		}
		t.addThroughWildcards(sum, module, name, depth+1)
	}
}

// addThroughWildcards adds what the modules that f imports whole declare or pass on as name.
func (t *Tracer) addThroughWildcards(sum *basisSum, f *code.File, name string, depth int) {
	for _, wildcard := range t.bindingsIn(f).wildcards {
		var through basisSum
		t.addImported(&through, f, binding{text: wildcard}, name, depth)
		if len(through.parts) > 2 { // it leads to more than itself
			sum.add(through.total())
		}
	}
}

// modulesOf returns the files that an import of f fits best, and for how many steps of their paths it does.
func (t *Tracer) modulesOf(f *code.File, statement string) (modules []*code.File, fit int) {
	named := lex.WordSet(statement)
	relative := relativeTargets(f, statement)
	keys := slices.Clone(relative)
	for word := range named {
		if relative == nil {
			keys = append(keys, word)
		}
	}
	for _, s := range t.visibleFrom(f).partitions {
		for _, key := range keys {
			for _, module := range s.FilesOfModule(lex.LastWord(key)) {
				steps := code.NamedSteps(code.ModulePath(module.Path), named)
				if relative != nil {
					steps = 1 + slices.Index(relative, code.ModulePath(module.Path))
				}
				switch {
				case steps == 0 || module.Path == f.Path:
				case steps > fit:
					modules = []*code.File{module}
					fit = steps
				case steps == fit:
					modules = append(modules, module)
				}
			}
		}
	}
	if f.Syntax.Style == lang.NameFirst && strings.Contains(statement, ".") {
		return append(modules, t.rootPackage(f, modules)...), fit
	}
	return modules, fit
}

// rootPackage returns the Go files at the root, which no import names by its folder, unless another package was found.
func (t *Tracer) rootPackage(f *code.File, found []*code.File) (files []*code.File) {
	for _, s := range t.visibleFrom(f).partitions {
		if len(found) == 0 && f.Folder != "" {
			files = append(files, s.FilesOfModule("")...)
		}
	}
	return files
}

// relativeTargets returns the paths, without extension, that a relative import may lead to, the most exact last.
func relativeTargets(f *code.File, statement string) []string {
	match := relativeModule.FindStringSubmatch(statement)
	switch {
	case match == nil:
		return nil
	case match[1] != "":
		target := path.Join(f.Folder, match[1])
		bare := strings.TrimSuffix(target, path.Ext(target))
		return []string{strings.TrimSuffix(bare, "/index"), target}
	}
	target := path.Join(f.Folder, strings.Repeat("../", len(match[2])-1), strings.ReplaceAll(match[3], ".", "/"))
	item := lex.FirstWord(lex.TrimLeft(statement[len(match[0]):]))
	return []string{target, path.Join(target, item)}
}

// defaultExport returns the declarations that a JavaScript module may export under no name.
func defaultExport(f *code.File) []*code.Declaration {
	for offset := range lex.Occurrences(f.Code(), "export default") {
		line := f.LineAt(offset)
		if d := f.Declarations().At(line); d != nil {
			return []*code.Declaration{d}
		}
		named := f.Declarations().ByName[lex.LastWord(strings.TrimRight(f.CodeOf(line, line), "; \n"))]
		if named != nil {
			return named
		}
		return []*code.Declaration{{Symbol: lang.Symbol{Kind: lang.Function, Start: line, End: blockEnd(f, line)}, File: f}}
	}
	return nil
}
