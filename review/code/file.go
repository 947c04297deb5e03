package code

import (
	"strings"
	"sync"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
	"reviewer/review/source"
)

// A Place is what the path of a file says about it.
type Place struct {
	Path      string
	Folder    string // "" at the root
	Partition PartitionKey
}

func folderOf(path string) string { return path[:max(0, strings.LastIndexByte(path, '/'))] }

// A File is the text of one file. The slices that its methods return are shared: do not change them.
type File struct {
	Place
	Size      int          // bytes as stored
	Extracted bool         // a notebook or PDF: the lines are not the stored lines
	Source    *source.File // of the extracted text, if it is extracted

	RawText string // lines end in a bare \n. Secrets are intact, so it must not reach a model or a report
	Syntax  *lang.Syntax

	// Each of these is worked out on first use.
	raw          func() []string
	starts       func() []int // offset of each line, then of the end
	code         func() string
	declarations func() *Declarations
	imports      func() Imports
	trigrams     func() trigrams
	wordHashes   func() bitSet
	words        func() map[string]bool
	offsets      *wordOffsets
	rawOffsets   *wordOffsets
}

func newFile(path string, from *source.File) *File {
	f := &File{
		Place:      Place{Path: path, Folder: folderOf(path), Partition: partitionOf(path)},
		Source:     from,
		RawText:    from.Text(),
		Syntax:     lang.Of(path).Syntax,
		offsets:    &wordOffsets{},
		rawOffsets: &wordOffsets{},
	}
	f.raw = sync.OnceValue(func() []string { return source.SplitLines(f.RawText) })
	f.starts = sync.OnceValue(func() []int { return lineStarts(f.RawText) })
	f.code = sync.OnceValue(func() string { return f.Syntax.Blank(f.RawText) })
	f.declarations = sync.OnceValue(func() *Declarations { return outline(f) })
	f.trigrams = sync.OnceValue(func() trigrams { return trigramsOf(f.RawText) })
	f.wordHashes = sync.OnceValue(func() bitSet { return hashWords(f.RawText) })
	f.imports = sync.OnceValue(func() Imports { return readImports(f) })
	f.words = sync.OnceValue(func() map[string]bool { return lex.WordSet(f.Code()) })
	return f
}

// Code returns RawText with its comments and strings blanked, offset for offset.
func (f *File) Code() string { return f.code() }

// Words returns the identifiers in Code.
func (f *File) Words() map[string]bool { return f.words() }

// Declarations returns what the file declares.
func (f *File) Declarations() *Declarations { return f.declarations() }

// Imports returns what the file imports.
func (f *File) Imports() Imports { return f.imports() }

// Raw returns the lines without their ends, secrets intact. They must not reach a model or a report.
func (f *File) Raw() []string { return f.raw() }

// Lines returns the lines without their ends, as a model may see them.
func (f *File) Lines() []string { return f.Source.Lines() }

// NumberedLike returns f with the placeholders of another version of the file.
func (f *File) NumberedLike(other *File) *File {
	renumbered := *f
	renumbered.Source = f.Source.NumberedLike(other.Source)
	return &renumbered
}

// Outline returns what the file declares, in order of Start. It is empty for a language that has no Syntax.
func (f *File) Outline() []lang.Symbol {
	var symbols []lang.Symbol
	for _, d := range f.Declarations().All {
		symbols = append(symbols, d.Symbol)
	}
	return symbols
}

// Enclosing returns the innermost named function that holds line, else the innermost declaration.
func (f *File) Enclosing(line int) (lang.Symbol, bool) {
	if d := f.EnclosingDeclaration(line); d != nil {
		return d.Symbol, true
	}
	return lang.Symbol{}, false
}

// EnclosingDeclaration is Enclosing with all that is known of the declaration. It returns nil outside any.
func (f *File) EnclosingDeclaration(line int) *Declaration {
	innermost := f.Declarations().At(line)
	for d := innermost; d != nil; d = d.Parent {
		if d.Kind == lang.Function {
			return d
		}
	}
	return innermost
}
