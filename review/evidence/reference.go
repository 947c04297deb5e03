package evidence

import (
	"iter"
	"strings"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// maxFunctionBytes is how far into a function its variables are looked for.
const maxFunctionBytes = 32 << 10

// unknownReceiver is the qualifier of a member of an expression, as in f().name.
const unknownReceiver = "?"

// commonWords are literals, operators and modifiers in one language or another.
var commonWords = setOf(`true false null nil none True False None and or not is as of async export
	default public private protected static final override readonly void long float double
	defer go select lambda pass then pub match`)

// A reference is a name as some code uses it.
type reference struct {
	file      *code.File
	within    *code.Declaration // nil outside declarations
	offset    int               // in the file; 0 if a claim or another reference only names it
	name      string
	qualifier string // the word before . or -> or ::
	call      bool
	write     bool // it is given a value
}

// referencesOn yields the names that a line uses. It passes over imports, and over what masking hides.
func referencesOn(f *code.File, line int) iter.Seq[reference] {
	return func(yield func(reference) bool) {
		blanked := f.CodeOf(line, line)
		if f.Syntax == lang.PlainText || len(blanked) > maxLineBytes || f.Imports().Lines[line] {
			return
		}
		from, _ := f.Offsets(line, line)
		for i, word := range lex.Words(blanked) {
			isName := len(word) > 1 && f.Syntax.Keywords[word] == 0 && !commonWords[word] && !lex.IsSelf(word)
			if isName && !f.Declares(word, line) &&
				f.IsUnmasked(word, line) && !yield(referenceAt(f, from+i, word)) {
				return
			}
		}
	}
}

func referenceAt(f *code.File, offset int, name string) reference {
	blanked := f.Code()
	r := reference{file: f, within: f.EnclosingDeclaration(f.LineAt(offset)), offset: offset, name: name}
	before := blanked[:offset]
	after := blanked[offset+len(name):]
	r.call = lex.ByteAt(strings.TrimPrefix(after, "!"), 0) == '('
	r.write = isWrite(after)
	// A key in a literal, as in Job{limit: 1}, sets a field.
	if strings.HasPrefix(after, ": ") && !f.Syntax.Indented &&
		lex.HasAnySuffix(lex.TrimRight(before), []string{"{", ","}) &&
		r.within != nil && r.within.Kind == lang.Function && f.LineAt(offset) > r.within.SignatureEnd() {
		r.qualifier = unknownReceiver
		r.write = true
	}
	if f.Syntax.Indented && f.Syntax.ImplicitSelf && strings.HasSuffix(before, "@") {
		r.qualifier = "self"
	}
	for _, joint := range []string{"?.", "!.", ".#", ".", "->", "::"} {
		if left, ok := strings.CutSuffix(before, joint); ok && !strings.HasSuffix(left, ".") {
			r.qualifier = lex.LastWord(lex.TrimRight(left))
			if r.qualifier == "" {
				r.qualifier = unknownReceiver
			}
			break
		}
	}
	return r
}

// isQualifier reports whether the reference only leads to a member of what it names.
func (r reference) isQualifier() bool {
	return r.offset > 0 && lex.HasAnyPrefix(r.file.Code()[r.offset+len(r.name):], []string{".", "::"})
}

// owner returns the type whose code makes the reference, or "".
func (r reference) owner() string {
	for d := r.within; d != nil; d = d.Parent {
		if d.Kind == lang.Type {
			return d.Name
		} else if d.Owner != "" {
			return d.Owner
		}
	}
	return ""
}

// onSelf reports whether the reference is qualified by the receiver of the method that it stands in.
func (r reference) onSelf() bool {
	if r.file.Syntax.Style != lang.NameFirst || r.within == nil {
		return lex.IsSelf(r.qualifier)
	}
	receiver, isMethod := strings.CutPrefix(r.file.CodeOf(r.within.Start, r.within.Start), "func (")
	return isMethod && lex.FirstWord(receiver) == r.qualifier
}

// firstInFunction returns the offset at which word first stands unqualified in the reference's function.
func (r reference) firstInFunction(word string) (offset int, ok bool) {
	if r.within == nil || r.within.Kind != lang.Function {
		return 0, false
	}
	from, to := r.file.Offsets(r.within.Start, r.within.End)
	for i := range lex.Occurrences(lex.Clip(r.file.Code()[from:to], maxFunctionBytes), word) {
		if lex.ByteAt(r.file.Code(), from+i-1) != '.' {
			return from + i, true
		}
	}
	return 0, false
}

// isVariable reports whether the reference's function has a parameter or variable of that name.
func (r reference) isVariable(name string) bool {
	offset, ok := r.firstInFunction(name)
	if !ok {
		return false
	}
	syntax := r.file.Syntax
	blanked := r.file.Code()
	before := strings.TrimRight(blanked[:offset], " \t")
	after := lex.Clip(blanked[offset+len(name):], maxLineBytes)
	previous := lex.ByteAt(before, len(before)-1)
	next := lex.ByteAt(strings.TrimLeft(after, " "), 0)
	wordBefore := lex.LastWord(before)
	switch {
	case syntax.IsKeyword(wordBefore, lang.ValueWord) || wordBefore == "let" || wordBefore == "mut":
		return next != '('
	case syntax.Style == lang.TypeFirst:
		afterTypeName := lex.IsWordByte(previous) && !syntax.IsKeyword(wordBefore, lang.StatementWord)
		typed := afterTypeName || lex.OneOf(previous, ">]*") && !strings.HasSuffix(before, "->")
		return typed && lex.OneOf(next, "=,;:)")
	case r.file.LineAt(offset) <= r.within.SignatureEnd():
		return lex.OneOf(previous, "(,\n$") && lex.OneOf(lex.ByteAt(after, 0), " :,)=")
	}
	others := strings.TrimLeftFunc(after, func(c rune) bool { return c == ',' || c == ' ' || !isPunctuation(c) })
	return strings.HasPrefix(others, ":=") || syntax.Indented && previous == '\n' && lex.IsAssignment(others)
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}
