package evidence

import (
	"cmp"
	"path"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// minMatchScore is the score below which a shared name is a coincidence.
const minMatchScore = 0.3

// A referenceContext is a reference with what its surroundings say about it, worked out once for all that it might
// mean.
type referenceContext struct {
	reference
	self     bool   // it is qualified by its method's receiver
	inType   string // the type whose code makes it
	heading  string // of that type, which names its parents
	receiver string // code that may name the qualifier's type
	imported string // the import that brings in the qualifier, else the name
}

func (r reference) context() *referenceContext {
	at := &referenceContext{
		reference: r,
		self:      r.onSelf(),
		inType:    r.owner(),
		heading:   r.heading(),
		receiver:  r.receiver(),
	}
	word := cmp.Or(r.qualifier, r.name)
	// Go imports only packages, and so only qualifiers.
	statement := r.file.Imports().ByWord[word]
	goLike := r.file.Syntax.Style == lang.NameFirst
	if goLike && r.qualifier != "" || !goLike && code.Brings(statement, word) {
		at.imported = statement
	}
	return at
}

// matchScore rates, from 0 to 1, how well d fits the reference. It is lenient, for those who must not miss a link: a
// basis, and the search for what still uses a removed name. Excerpts are chosen by resolve, which is strict.
func (r *referenceContext) matchScore(d *code.Declaration) float64 {
	if !visibleIn(d, r.file) {
		return 0
	}
	fit := 0.0
	if r.qualifier == "" {
		fit = r.unqualifiedScore(d)
	} else {
		fit = r.qualifiedScore(d)
	}
	if fit == 0 {
		return 0
	}
	if r.call && d.Kind == lang.Value && d.Name == r.name || !r.call && d.Kind == lang.Function {
		fit *= 0.8
	}
	return fit * (0.9 + 0.1*nearness(r.file, d.File))
}

// visibleIn reports whether the language lets code in f name d at all.
func visibleIn(d *code.Declaration, f *code.File) bool {
	if d.Local {
		return d.File.Path == f.Path
	}
	return !isFolderPrivate(d) || d.File.Folder == f.Folder
}

// isFolderPrivate reports whether d is a name that a Go package does not export.
func isFolderPrivate(d *code.Declaration) bool {
	return d.File.Syntax.Style == lang.NameFirst && lex.IsLower(d.Name[0])
}

func (r *referenceContext) unqualifiedScore(d *code.Declaration) float64 {
	syntax := r.file.Syntax
	sameFile := d.File.Path == r.file.Path
	statement := r.imported
	imported := r.imported != ""
	switch member := d.Owner != "" && d.Kind != lang.Type; {
	case member && d.Name == d.Owner: // a constructor
		if !r.call {
			return 0
		}
		itsType := &code.Declaration{Symbol: lang.Symbol{Name: d.Name, Kind: lang.Type}, File: d.File}
		return 1.01 * r.unqualifiedScore(itsType)
	case member && !syntax.ImplicitSelf:
		return 0
	case member && d.Owner == r.inType:
		return 1
	case member && !sameFile && !imported:
		if (r.call || lex.IsCompound(r.name)) && lex.ContainsWord(r.heading, d.Owner) {
			return 0.8
		}
		return 0
	case sameFile:
		return 0.95
	case imported && importsFile(statement, d.File):
		return 0.9
	case imported:
		return ifCompound(r.name, 0.6, 0.35)
	case syntax.Reach >= lang.FolderReach && d.File.Folder == r.file.Folder:
		return 0.85
	case syntax.Reach == lang.ProjectReach && (r.call || d.Kind == lang.Type || lex.IsCompound(r.name)):
		return 0.7
	case syntax.Style != lang.NameFirst && (r.call || d.Kind == lang.Type):
		return ifCompound(r.name, 0.4, 0) // a wildcard import, or a global
	}
	return 0
}

func (r *referenceContext) qualifiedScore(d *code.Declaration) float64 {
	statement := r.imported
	imported := r.imported != ""
	switch {
	case d.Owner == r.qualifier, r.self && d.Owner == r.inType:
		return 1
	case d.Owner == "" && imported && importsFile(statement, d.File):
		return 1
	case d.Owner == "" && r.file.Syntax.Style != lang.NameFirst && lang.Stem(d.File.Path) == r.qualifier:
		return 1
	case d.Owner == "" && r.file.Syntax.Reach == lang.ProjectReach && r.call:
		return ifCompound(r.name, 0.4, 0) // in a namespace
	case d.Owner == "", imported && (r.file.Syntax.Style == lang.NameFirst || !importsFile(statement, d.File)):
		return 0
	case r.self && lex.ContainsWord(r.heading, d.Owner):
		return 0.9
	case lex.ContainsWord(r.receiver, d.Owner):
		return 0.9
	case isNamedAfter(r.qualifier, d.Owner):
		return ifCompound(r.name, 0.8, 0.55)
	case d.File.Path == r.file.Path || r.file.Words()[d.Owner]:
		return ifCompound(r.name, 0.7, 0.45)
	case d.File.Folder == r.file.Folder:
		return ifCompound(r.name, 0.6, 0.35)
	case d.Kind == lang.Function && fieldOfAccessor(r.name) != "" && !lex.IsCompound(fieldOfAccessor(r.name)):
		return 0 // as likely a library's, like getKey
	}
	return ifCompound(r.name, 0.5, 0)
}

// receiver returns the code beside the qualifier where it is first used in the function, and where the file
// declares it.
func (r reference) receiver() string {
	if r.qualifier == "" || r.qualifier == unknownReceiver {
		return ""
	}
	var lines []int
	for _, d := range r.file.Declarations().ByName[r.qualifier] {
		lines = append(lines, d.Start)
	}
	if offset, ok := r.firstInFunction(r.qualifier); ok {
		lines = append(lines, r.file.LineAt(offset))
	}
	var parts []string
	for _, line := range lines {
		for part := range strings.SplitSeq(r.file.CodeOf(line, line), ",") {
			if lex.ContainsWord(part, r.qualifier) {
				parts = append(parts, part)
			}
		}
	}
	return strings.Join(parts, ",")
}

// heading returns the first lines of the type that makes the reference.
func (r reference) heading() (blanked string) {
	for _, d := range r.file.Declarations().ByName[r.owner()] {
		if d.Kind == lang.Type {
			blanked += r.file.CodeOf(d.Start, d.Start+1)
		}
	}
	return blanked
}

// importsFile reports whether an import names f, or the folder that stands for it.
func importsFile(statement string, f *code.File) bool {
	folder := f.Folder
	name := lang.Stem(f.Path)
	if f.Syntax.Style == lang.NameFirst {
		// A module in a subfolder leaves that subfolder out of its import paths.
		return strings.HasSuffix("/"+statement, "/"+path.Join(path.Base(path.Dir(folder)), path.Base(folder))) ||
			folder == "" && strings.Contains(statement, ".")
	}
	if folderFiles[name] {
		name = path.Base(folder)
	}
	return lex.ContainsWord(statement, name)
}

var folderFiles = setOf("index __init__ mod lib")

// isNamedAfter reports whether a variable is named as the end of a type's name is, as file_store is for LocalFileStore.
func isNamedAfter(variable, typeName string) bool {
	if len(variable) <= 2 {
		return false
	}
	joined := strings.ReplaceAll(variable, "_", "")
	return len(joined) <= len(typeName) && strings.EqualFold(typeName[len(typeName)-len(joined):], joined)
}
