package evidence

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"sort"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
	"reviewer/review/repo"
)

// A Basis stands for the code that gives some lines their meaning.
type Basis struct {
	Digest  string      // of no line number and no secret, so that it can be stored and compared with another run's
	Secrets []code.Line // the lines whose secrets Digest leaves out
}

// A Tracer finds what lines of a tree rest on. It is safe for concurrent use.
type Tracer struct {
	ctx   context.Context
	tree  *code.Tree
	diffs map[string]*code.Diff

	visible     code.Memo[*code.File, visiblePartitions]
	bindings    *code.Memo[*code.File, func() *bindings]
	statements  code.Memo[*code.File, statementIndex]
	definitions code.Memo[definitionKey, Basis]
	settings    func() map[string][]code.Line
}

// NewTracer returns a Tracer for the head of a change. Without diffs it follows only what the lines themselves name.
func NewTracer(ctx context.Context, head *code.Tree, diffs []*code.Diff) *Tracer {
	t := &Tracer{ctx: ctx, tree: head, diffs: map[string]*code.Diff{}, settings: settingsAddedBy(diffs)}
	t.bindings = &sharedBy(head).bindings
	for _, d := range diffs {
		t.diffs[d.Path] = d
	}
	return t
}

// Basis returns what lines first to last of f rest on: the definitions, imports and earlier statements that they
// name, the settings that the change adds for them, and the unchanged callers of what they alter.
// EditedFiles must allow for every place in which it looks.
func (t *Tracer) Basis(f *code.File, first, last int) Basis {
	var sum basisSum
	for _, line := range f.LinesBetween(first, last) {
		sum.noteSecret(code.Line{File: f, Number: line})
	}
	for name := range lex.WordSet(f.CodeOf(first, last)) {
		sum.add(t.statementsIn(f).above(name, first))
	}
	if f.Syntax != lang.PlainText {
		sum.addText(t.bindingsIn(f).wildcards...)
		t.addNamed(&sum, f, f.LinesBetween(first, last), 0)
		t.addSettings(&sum, f, first, last)
		t.addCallers(&sum, f, first, last)
	}
	return sum.total()
}

// isAdded reports whether the change added a line of f.
func (t *Tracer) isAdded(f *code.File, line int) bool {
	edits := t.editsOf(f)
	i := sort.Search(len(edits), func(i int) bool { return edits[i].NewEnd >= line })
	return i < len(edits) && edits[i].NewStart < line
}

// isEdited reports whether the change added or removed a line within a declaration.
func (t *Tracer) isEdited(d *code.Declaration) bool {
	edits := t.editsOf(d.File)
	i := sort.Search(len(edits), func(i int) bool { return edits[i].NewEnd >= d.Start })
	return i < len(edits) && edits[i].NewStart < d.End
}

func (t *Tracer) editsOf(f *code.File) []repo.Edit {
	if d := t.diffs[f.Path]; d != nil {
		return d.Edits
	}
	return nil
}

// A basisSum collects the parts of a Basis, in any order.
type basisSum struct {
	parts   []string
	secrets []code.Line
}

func (s *basisSum) addText(parts ...string) { s.parts = append(s.parts, parts...) }

func (s *basisSum) add(b Basis) {
	if b.Digest != "" {
		s.addText(b.Digest)
		s.secrets = append(s.secrets, b.Secrets...)
	}
}

// addLines adds lines of f as one part, in which their order counts.
func (s *basisSum) addLines(f *code.File, lines ...int) {
	var keys strings.Builder
	for _, line := range lines {
		keys.WriteString(f.Source.LineKey(line) + "\n")
		s.noteSecret(code.Line{File: f, Number: line})
	}
	s.addText(keys.String())
}

func (s *basisSum) noteSecret(line code.Line) {
	if line.File.HoldsSecret(line.Number) {
		s.secrets = append(s.secrets, line)
	}
}

func (s *basisSum) total() Basis {
	slices.Sort(s.parts)
	hash := sha256.New()
	for _, part := range slices.Compact(s.parts) {
		fmt.Fprintf(hash, "%d:%s", len(part), part)
	}
	return Basis{Digest: fmt.Sprintf("%.8x", hash.Sum(nil)), Secrets: s.secrets}
}
