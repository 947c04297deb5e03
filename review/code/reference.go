package code

import (
	"iter"
	"strings"
)

// maxFunctionBytes is how far into a function its variables are looked for.
const maxFunctionBytes = 32 << 10

// unknownReceiver is the qualifier of a member of an expression, as in f().name.
const unknownReceiver = "?"

// commonWords are literals, operators and modifiers in one language or another.
var commonWords = setOf(`true false null nil none True False None and or not is as of async export default public private
	protected static final override readonly void long float double defer go select lambda pass then pub match`)

// A reference is a name as some code uses it.
type reference struct {
	file      *File
	within    *decl // nil outside declarations
	name      string
	qualifier string // the word before . or -> or ::
	call      bool
	write     bool // it is given a value
}

// references yields the names that a line uses. It passes over imports, and over what masking hides.
func (f *File) references(line int) iter.Seq[reference] {
	return func(yield func(reference) bool) {
		code := f.codeOf(line, line)
		if f.lang == plain || len(code) > maxLineBytes || f.imports().lines[line] {
			return
		}
		from, _ := f.offsets(line, line)
		for i, word := range words(code) {
			if len(word) > 1 && f.lang.keywords[word] == 0 && !commonWords[word] && !isSelf(word) && !f.declares(word, line) &&
				f.shows(word, line) && !yield(f.referenceAt(from+i, word)) {
				return
			}
		}
	}
}

func (f *File) referenceAt(offset int, name string) reference {
	code := f.code()
	r := reference{file: f, within: f.enclosing(f.lineAt(offset)), name: name}
	before, after := code[:offset], code[offset+len(name):]
	r.call, r.write = byteAt(strings.TrimPrefix(after, "!"), 0) == '(', isWrite(after)
	// A key in a literal, as in Job{limit: 1}, sets a field.
	if strings.HasPrefix(after, ": ") && !f.lang.indented && hasAnySuffix(trimRight(before), []string{"{", ","}) &&
		r.within != nil && r.within.Kind == Function && f.lineAt(offset) > r.within.signatureEnd() {
		r.qualifier, r.write = unknownReceiver, true
	}
	if f.lang.indented && f.lang.implicitSelf && strings.HasSuffix(before, "@") {
		r.qualifier = "self"
	}
	for _, joint := range []string{"?.", "!.", ".#", ".", "->", "::"} {
		if left, ok := strings.CutSuffix(before, joint); ok && !strings.HasSuffix(left, ".") {
			if r.qualifier = lastWord(trimRight(left)); r.qualifier == "" {
				r.qualifier = unknownReceiver
			}
			break
		}
	}
	return r
}

// owner returns the type whose code makes the reference, or "".
func (r reference) owner() string {
	for d := r.within; d != nil; d = d.parent {
		if d.Kind == Type {
			return d.Name
		} else if d.owner != "" {
			return d.owner
		}
	}
	return ""
}

// onSelf reports whether the reference is qualified by the receiver of the method that it stands in.
func (r reference) onSelf() bool {
	if r.file.lang.style != nameFirst || r.within == nil {
		return isSelf(r.qualifier)
	}
	receiver, isMethod := strings.CutPrefix(r.file.codeOf(r.within.Start, r.within.Start), "func (")
	return isMethod && firstWord(receiver) == r.qualifier
}

// firstInFunction returns the offset at which word first stands unqualified in the reference's function.
func (r reference) firstInFunction(word string) (offset int, ok bool) {
	if r.within == nil || r.within.Kind != Function {
		return 0, false
	}
	from, to := r.file.offsets(r.within.Start, r.within.End)
	for i := range occurrences(clip(r.file.code()[from:to], maxFunctionBytes), word) {
		if byteAt(r.file.code(), from+i-1) != '.' {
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
	lang, code := r.file.lang, r.file.code()
	before, after := strings.TrimRight(code[:offset], " \t"), clip(code[offset+len(name):], maxLineBytes)
	previous, next := byteAt(before, len(before)-1), byteAt(strings.TrimLeft(after, " "), 0)
	switch {
	case lang.is(lastWord(before), valueWord) || lastWord(before) == "let" || lastWord(before) == "mut":
		return next != '('
	case lang.style == typeFirst:
		typed := oneOf(previous, ">]*") && !strings.HasSuffix(before, "->") || isWordByte(previous) && !lang.is(lastWord(before), statementWord)
		return typed && oneOf(next, "=,;:)")
	case r.file.lineAt(offset) <= r.within.signatureEnd():
		return oneOf(previous, "(,\n$") && oneOf(byteAt(after, 0), " :,)=")
	}
	others := strings.TrimLeftFunc(after, func(c rune) bool { return c == ',' || c == ' ' || !isPunctuation(c) })
	return strings.HasPrefix(others, ":=") || lang.indented && previous == '\n' && isAssignment(others)
}

// shows reports whether term is still on a line once secrets are masked.
func (f *File) shows(term string, line int) bool { return mentions(f.Lines()[line-1], term) }

// holdsCode reports whether a line is more than white space and comments.
func (f *File) holdsCode(line int) bool { return trimLeft(f.codeOf(line, line)) != "" }

// signatureEnd returns the line on which d's parameters close.
func (d *decl) signatureEnd() int {
	from, _ := d.file.offsets(d.Start, d.End)
	code := clip(d.file.codeOf(d.Start, d.End), maxHeadBytes)
	if open := strings.Index(code, d.Name+"("); open >= 0 {
		open += len(d.Name)
		return d.file.lineAt(from + open + max(closing(code[open:])-1, 0))
	}
	return d.Start
}

// bodiless reports whether d only promises a function, as an interface's method or a prototype does.
func (d *decl) bodiless() bool {
	return d.Kind == Function && d.End <= d.signatureEnd() && !strings.ContainsAny(d.file.codeOf(d.End, d.End), "{=")
}

func (d *decl) length() int { return d.End - d.Start + 1 }
