package code

import (
	"slices"
	"strings"
)

// classify returns the block that the statement at the start of code opens, and records what it declares.
func (o *outliner) classify(code string, number int) block {
	top, h := o.top(), &o.head
	b := block{within: top.within}
	if h.read(code, len(o.brackets) == 0); len(h.words) == 0 {
		return b
	}
	in := o.scopeHere()
	name, kind := o.byKeyword(top.scope)
	if kind == 0 {
		if b.scope, b.owner = o.container(); b.scope != bodyScope {
			return b
		}
		name, kind = o.byShape(in)
	}
	if kind == Value && o.lang.style == bareMethods && o.holdsClosure() {
		kind = Function
	} else if kind == Value && (top.scope == bodyScope || h.qualifier(name) != "" && o.lang.style != typeFirst) {
		kind = 0
	}
	typedef := h.words[0].text == "typedef"
	if typedef {
		name, kind = len(h.words)-1, Type
	}
	if kind == 0 || isDigit(h.words[name].text[0]) {
		return b
	}
	d := o.declare(h.words[name].text, kind, number)
	if owner := h.receiver + h.qualifier(name); owner != "" && !isSelf(owner) && kind != Type {
		d.owner = owner
	}
	if typedef && strings.HasPrefix(h.rest, "(*") {
		d.Name = firstWord(h.rest[2:])
	}
	b.decl, b.within, b.typedef = d, d, typedef
	if kind == Type {
		b.scope = memberScope
	}
	if kind != Function {
		b.owner = d.Name
	}
	return b
}

// scopeHere returns the scope of the current line, which is the innermost block's unless brackets lie between them.
func (o *outliner) scopeHere() scope {
	top, depth := o.top(), len(o.brackets)
	direct := depth == 0 || depth == top.depth+1 && o.brackets[depth-1] == '{' && !o.lang.indented
	if direct || top.scope == valueGroup || top.scope == typeGroup {
		return top.scope
	}
	return bodyScope
}

// byKeyword finds a declaration such as "def name", and returns the index of its name in the head.
func (o *outliner) byKeyword(in scope) (name int, kind Kind) {
	h, l := &o.head, o.lang
	if l.is(h.words[0].text, statementWord|importWord) {
		return 0, 0
	}
	// The last keyword counts, as in "const fn" and "enum class".
	for i := len(h.words) - 2; i >= 0; i-- {
		if name = i + 1; h.words[i].qualified || h.words[name].qualified {
			continue
		}
		if h.words[name].text == "mut" && name+1 < len(h.words) {
			name++
		}
		for name+1 < len(h.words) && h.words[name+1].qualified {
			name++
		}
		switch role := l.keywords[h.words[i].text]; {
		case role&functionWord != 0 && l.style != nameFirst, role&functionWord != 0 && i == 0:
			return name, Function
		case l.is(h.words[name].text, statementWord):
		case role&typeWord != 0 && o.definesType(name):
			return name, Type
		case role&valueWord != 0:
			return name, Value
		}
	}
	last := len(h.words) - 1
	switch word := h.last().text; {
	case in == memberScope && l.style == keywordOnly && l.is(word, functionWord) && oneOf(h.stop(), "({"):
		return last, Function // init(...), constructor(...)
	case in == memberScope && l.is(word, valueWord) && strings.HasPrefix(h.rest, ":") && firstWord(h.rest[1:]) != "":
		h.words[last].text = firstWord(h.rest[1:]) // attr_reader :name
		return last, Value
	}
	return 0, 0
}

// definesType tells "struct point {" from "struct point *origin;" and "struct point make(void) {".
func (o *outliner) definesType(name int) bool {
	h := &o.head
	if o.lang.style != typeFirst {
		return o.lang.style != bareMethods || !oneOf(h.stop(), ",}") && (h.stop() != '\n' || !strings.HasPrefix(trimLeft(h.rest), "}"))
	}
	if h.stop() == '(' {
		return name == len(h.words)-1
	}
	end := strings.IndexAny(h.rest, "{;=")
	return end >= 0 && h.rest[end] == '{' && (h.stop() == ':' || !strings.Contains(h.rest[:end], "("))
}

// container recognises a block that declares nothing itself but holds declarations.
func (o *outliner) container() (inside scope, owner string) {
	top, h, l := o.top(), &o.head, o.lang
	if top.scope == bodyScope {
		return bodyScope, ""
	}
	if l.style == nameFirst && len(h.words) == 1 && h.stop() == '(' {
		switch role := l.keywords[h.words[0].text]; {
		case role&valueWord != 0:
			return valueGroup, ""
		case role&typeWord != 0:
			return typeGroup, ""
		}
	}
	for i, w := range h.words {
		switch role := l.keywords[w.text]; {
		case role&extenderWord != 0:
			names := h.words[i:]
			if where := slices.Index(names, headWord{text: "where"}); where > 0 {
				names = names[:where]
			}
			return memberScope, names[len(names)-1].text
		case role&wrapperWord != 0 && (l.indented && i == 0 || !l.indented && oneOf(h.stop(), "{\n")):
			return top.scope, top.owner
		}
	}
	if h.macro && h.stop() == '{' {
		return top.scope, top.owner
	}
	return bodyScope, ""
}

// byShape finds a declaration that has no keyword, such as a field or a C function.
func (o *outliner) byShape(in scope) (name int, kind Kind) {
	h, l := &o.head, o.lang
	name = len(h.words) - 1
	if l.is(h.words[0].text, statementWord|importWord) || h.macro && h.stop() == '(' {
		return 0, 0
	}
	switch {
	case l.style == nameFirst:
		return 0, o.nameFirstKind(in)
	case h.stop() == '(':
		return name, o.parenthesisedKind(in)
	case l.style == bareMethods && oneOf(h.stop(), ":=") && o.holdsClosure():
		return name, Function
	case in == bodyScope || l.is(h.last().text, statementWord|builtinWord) && h.stop() != ':':
		return 0, 0
	case l.style == typeFirst:
		return name, o.typeFirstKind(in)
	case l.indented:
		if name == 0 && (isAssignment(h.rest) || h.stop() == ':' && byteAt(h.rest, 1) == ' ') {
			return name, Value
		}
	case in == memberScope && oneOf(h.stop(), ":=,;{\n") && !l.is(h.last().text, functionWord):
		return name, Value
	}
	return 0, 0
}

func (o *outliner) nameFirstKind(in scope) Kind {
	h := &o.head
	switch {
	case in == typeGroup:
		return Type
	case in == valueGroup:
		return Value
	case in != memberScope:
		return 0
	case len(h.words) == 1 && h.stop() == '(':
		return Function
	case len(h.words) > 1 && !h.words[1].qualified, h.stop() == ',':
		return Value
	}
	return 0 // an embedded type
}

func (o *outliner) typeFirstKind(in scope) Kind {
	h, n := &o.head, len(o.head.words)
	switch {
	case h.words[0].text == "using" || h.words[0].text == "friend" || h.words[0].text == "namespace":
	case n == 2 && o.lang.is(h.words[0].text, typeWord): // struct point;
	case n > 1 && oneOf(h.stop(), "=;,"), in == memberScope && oneOf(h.stop(), "=;,{"):
		return Value
	case in == memberScope && h.stop() == '\n' && oneOf(byteAt(trimLeft(h.rest), 0), "{}="):
		return Value // a property, or an enum's last constant
	}
	return 0
}

// parenthesisedKind tells what "name(" declares, if it is not a call.
func (o *outliner) parenthesisedKind(in scope) Kind {
	h, l := &o.head, o.lang
	name, alone := h.last().text, len(h.words) == 1
	if l.indented || l.is(name, statementWord|functionWord) {
		return 0
	}
	if in == memberScope && alone && (l.style == keywordOnly || l.style == typeFirst && name == strings.ToUpper(name)) {
		return Value // an enum's constant
	}
	if strings.HasPrefix(h.rest, "(*") && l.style == typeFirst && in != bodyScope {
		if pointer := firstWord(h.rest[2:]); pointer != "" {
			h.words[len(h.words)-1].text = pointer
			return Value
		}
	}
	declares := false
	switch call := h.last().qualified || l.is(h.words[0].text, builtinWord) && h.words[0].text != "void"; l.style {
	case typeFirst:
		declares = in == memberScope || in == fileScope && (!alone || opensBody(h.rest)) ||
			!alone && !call && opensBody(h.rest)
	case bareMethods:
		declares = in == memberScope || !call && opensBody(h.rest)
	}
	if declares {
		return Function
	}
	return 0
}

// holdsClosure reports whether the head is followed by "= closure", ": closure" or ": Type = closure".
func (o *outliner) holdsClosure() bool {
	rest := o.head.rest
	line, _, _ := strings.Cut(rest, "\n")
	if i := strings.Index(line, " = "); i > 0 && line[0] == ':' && !strings.Contains(line[:i], "(") {
		rest = rest[i+1:]
	}
	return (isAssignment(rest) || byteAt(rest, 0) == ':') && isClosure(rest[1:])
}

func isAssignment(code string) bool { return byteAt(code, 0) == '=' && !oneOf(byteAt(code, 1), "=>~") }

func isSelf(word string) bool {
	return word == "self" || word == "this" || word == "Self" || word == "cls" || word == "static"
}
