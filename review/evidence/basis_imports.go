package evidence

import (
	"regexp"
	"strings"
	"sync"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
	"reviewer/review/source"
)

// A binding is one thing that an import brings in. It stays the same when its statement gains or loses another.
type binding struct {
	text     string // the statement as if it brought in nothing else
	name     string // what the file calls it; "" if it has no name there
	original string // what its module calls it
}

// bindings are those of one file, with what it exports from other modules.
type bindings struct {
	all       []binding
	byName    map[string][]binding
	wildcards []string // the texts of those that bring in all of a module's names
	lines     map[int]bool
}

var (
	// inclusion matches a line that bears on the whole file, and names nothing that its code would mention.
	inclusion = regexp.MustCompile(`^(#\s*(include|import)\b|(using|package|import|extern crate) [\w. =]+;?\s*$|` +
		`(require|include)(_relative|_once)?[ (]|(pub )?mod \w+;|(source|\.) \S)`)
	reExport   = regexp.MustCompile(`^export (type )?[{*]`)
	fromModule = regexp.MustCompile(`\bfrom\s*['"].*`)
	importHead = regexp.MustCompile(`^(from .*? import\b|(pub )?use\b|import\b|export\b)`)
)

func (t *Tracer) bindingsIn(f *code.File) *bindings {
	// Many shards ask for a long file's at the same time, and only one is to read them.
	return t.bindings.Get(f, func() func() *bindings {
		return sync.OnceValue(func() *bindings { return readBindings(f) })
	})()
}

func readBindings(f *code.File) *bindings {
	found := &bindings{byName: map[string][]binding{}, lines: map[int]bool{}}
	if f.Syntax == lang.PlainText && f.Partition.Family != code.ScriptFamily {
		return found
	}
	for line := 1; line <= f.LineCount(); line++ {
		blanked := lex.TrimLeft(f.CodeOf(line, line))
		switch {
		case f.Imports().Lines[line] || strings.HasPrefix(blanked, "export ") && reExport.MatchString(blanked):
			statement := withoutComment(f, line)
			found.lines[line] = true
			for isUnfinished(statement) && line < f.LineCount() {
				line++
				statement = strings.TrimSuffix(statement, `\`) + "\n" + withoutComment(f, line)
				found.lines[line] = true
			}
			found.addStatement(statement, f.Syntax)
		case lex.OneOf(lex.ByteAt(blanked, 0), "#uperims.") && inclusion.MatchString(blanked):
			found.all = append(found.all, binding{text: withoutComment(f, line)})
		}
	}
	return found
}

func isUnfinished(statement string) bool {
	const maxStatementBytes = 32 << 10
	opened := strings.Count(statement, "(") + strings.Count(statement, "{")
	closed := strings.Count(statement, ")") + strings.Count(statement, "}")
	return len(statement) < maxStatementBytes && (opened > closed || strings.HasSuffix(statement, `\`))
}

// withoutComment returns a line's code, with its secrets masked.
func withoutComment(f *code.File, line int) string {
	if f.HoldsSecret(line) {
		return strings.TrimSpace(source.Plain(f.Lines()[line-1]))
	}
	return strings.TrimSpace(lex.Clip(f.RawTextOf(line, line), len(lex.TrimRight(f.CodeOf(line, line)))))
}

// addStatement splits an import at its commas and brackets.
func (bs *bindings) addStatement(statement string, syntax *lang.Syntax) {
	head := importHead.FindString(statement)
	module := fromModule.FindString(statement)
	list := strings.TrimSuffix(strings.TrimPrefix(statement, head), module)
	separators := ",;(){}"
	if syntax.Style == lang.NameFirst {
		separators += "\n"
	}
	var paths []string // what stands before each open bracket, such as std::io::
	for list += ","; list != ""; {
		end := strings.IndexAny(list, separators)
		item := strings.TrimSpace(list[:end])
		separator := list[end]
		list = list[end+1:]
		if lex.OneOf(separator, "({") {
			paths = append(paths, item)
			continue
		}
		if item != "" {
			bs.add(head, strings.Join(paths, "")+item, strings.TrimSuffix(module, ";"), syntax)
		}
		if lex.OneOf(separator, ")}") && len(paths) > 0 {
			paths = paths[:len(paths)-1]
		}
	}
}

func (bs *bindings) add(head, item, module string, syntax *lang.Syntax) {
	item = strings.TrimSuffix(item, "::self")
	original, _, renamed := strings.Cut(item, " as ")
	b := binding{
		text: strings.Join(strings.Fields(head+" "+item+" "+module), " "),
		name: lex.LastWord(item), original: lex.LastWord(original),
	}
	switch {
	case syntax.Style == lang.NameFirst:
		packages := code.Imports{ByWord: map[string]string{}}
		packages.AddPackage(item)
		for name := range packages.ByWord {
			b.name = name
		}
	case syntax.Indented && head == "import" && !renamed:
		b.name = lex.FirstWord(item)
	}
	if b.name == "_" {
		b.name = ""
	}
	bs.all = append(bs.all, b)
	if strings.HasSuffix(item, "*") || strings.HasPrefix(item, ". ") {
		bs.wildcards = append(bs.wildcards, b.text)
	} else if b.name != "" {
		bs.byName[b.name] = append(bs.byName[b.name], b)
	}
}

// Imports returns what f imports or includes. Those in unnamed are not mentioned by its code, so any of it may
// need them.
func (t *Tracer) Imports(f *code.File) (all, unnamed []string) {
	bs := t.bindingsIn(f)
	if len(bs.all) == 0 {
		return nil, nil
	}
	mentioned := map[string]bool{}
	for line := 1; line <= f.LineCount(); line++ {
		for _, word := range lex.Words(f.CodeOf(line, line)) {
			if bs.byName[word] != nil && !bs.lines[line] {
				mentioned[word] = true
			}
		}
	}
	for _, b := range bs.all {
		all = append(all, b.text)
		if !mentioned[b.name] && !strings.HasPrefix(b.text, "export") {
			unnamed = append(unnamed, b.text)
		}
	}
	return all, unnamed
}
