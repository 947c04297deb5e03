package redact

import (
	"slices"
	"strings"

	"reviewer/review/lang"
)

var (
	identifierBytes = byteSet(alphanumerics + "_")
	blankBytes      = byteSet(" \t")
	spaceBytes      = byteSet(" \t\r\n")

	// Words that hand a literal on as it is: string prefixes, conversions and wrappers. They are in lower case.
	conversions = strings.Fields(`_ b r u f l n u8 rb br new byte bytes bytearray string str from of valueof some ptr
		stringptr to encode getbytes secret secretstr secretstring securestring sensitive ref usestate text utf8 pack`)
	// Words that bring in a default.
	fallbacks = strings.Fields(`or orelse or_else unwrap_or unwrap_or_else getorelse default defaultvalue fallback`)
)

// An expression is the state of reading the code that computes a name's value.
type expression struct {
	*scanner
	name    name
	at      int
	binding binding // of a literal that comes next
	depth   int     // of open brackets
	floor   int     // the depth at which the expression began
	last    byte    // the last sign or letter that was read, or 0
	joined  bool    // the last literal was a secret, so one that is appended to it is too
}

// expression offers the literals of the code that begins at offset, inside depth brackets of its own.
func (s *scanner) expression(n name, offset int, t binding, depth int) {
	e := expression{scanner: s, name: n, at: offset, binding: t, depth: depth, floor: depth}
	enclosing := openQuote(lineBefore(s.text, offset)) // code in a string ends with that string
	limit := offset + maxStatement
	for e.at < min(len(s.text), limit) && s.text[e.at] != enclosing {
		if !e.step() {
			return
		}
		if e.joined { // a long secret is written in many pieces
			limit = min(e.at+maxStatement, offset+maxValue)
		}
	}
}

// step reads one token, and reports whether the expression goes on.
func (e *expression) step() bool {
	rest := e.text[e.at:]
	switch c := rest[0]; {
	case c == '\n':
		e.at = skip(e.text, e.at, spaceBytes)
		return e.depth > 0 || e.continues()
	case spaceBytes[c]:
		e.at++
	case hasPrefix(rest, "# ", "// "):
		e.at += len(restOfLine(e.text, e.at, maxStatement))
	case isQuote(c) && !isApostrophe(e.text, e.at) || hasPrefix(rest, `\"`):
		return e.literal()
	case identifierBytes[c]:
		e.word()
	default:
		return e.sign()
	}
	return true
}

// continues reports whether a statement goes on after a line break.
func (e *expression) continues() bool {
	next := e.text[e.at:]
	if e.last == 0 { // the value is on a line of its own, unless that is the next key or statement
		_, quoted := quotedAt(e.text, e.at)
		return quoted || e.unquoted == lang.Identifier && !hasSuffix(strings.TrimSpace(e.text[e.name.end:e.at]), ":")
	}
	if hasPrefix(next, ": ") { // the second branch of a condition
		return strings.Contains(e.text[e.name.end:e.at], "? ")
	}
	return strings.IndexByte(`+|?\=`, e.last) >= 0 || hasPrefix(next, "+", "||", "??", "?", ".")
}

func (e *expression) literal() bool {
	value, ok := quotedAt(e.text, e.at)
	if !ok {
		return false
	}
	after := e.text[skip(e.text, value.next, blankBytes):]
	if hasPrefix(after, "+", "%", "? ", "=", ".join", ".format", ".repeat", "* ") { // it is only an operand
		e.binding = nearby
	}
	content := e.text[value.start:value.end]
	switch {
	case e.joined && len(content) >= 4 && !strings.ContainsAny(content, " \n") && !isBlank(content):
		e.add(value.start, value.end, "", false)
	case hasPrefix(after, ":", "=>") && e.depth > 0 && !isRandom(content): // a key
	case e.floor > 0 && e.last == ',' && e.name.level > related && isJoinedPassphrase(content):
		e.add(value.start, value.end, Assigned, false)
	default:
		e.joined = e.offer(e.name, value.start, value.end, e.binding)
	}
	e.at = value.next
	e.binding = nearby
	e.last = '"'
	return true
}

func (e *expression) word() {
	end := skip(e.text, e.at, identifierBytes)
	word := strings.ToLower(ahead(e.text[:end], e.at, maxName))
	qualifier := hasPrefix(e.text[end:], ".", "::")
	switch {
	case slices.Contains(fallbacks, word) && !qualifier:
		e.binding = given
	case !qualifier && !slices.Contains(conversions, word):
		e.binding = nearby
	}
	e.at = end
	e.last = 'a'
	e.joined = false
}

func (e *expression) sign() bool {
	rest := e.text[e.at:]
	sign := rest[:1]
	if hasPrefix(rest, "||", "??", "?:", "[]", "==", "!=", "=>", "::") {
		sign = rest[:2]
	}
	switch sign {
	case "||", "??", "?:":
		e.binding = given
	case "=": // after a type, as in password: str = "", or else the next assignment
		if e.depth == 0 {
			if e.unquoted == lang.Literal || strings.Contains(e.text[e.name.end:e.at], "=") {
				return false
			}
			e.binding = given
		}
	case "(":
		e.depth++
	case "[", "{":
		if sign == "{" && e.last != 0 && spaceBytes[e.text[e.at-1]] && e.last != ']' && e.depth == 0 &&
			!hasPrefix(rest, `{ "`, "{ '") {
			return false // a block of statements
		}
		if e.name.level == related && e.depth == 0 && sign == "{" {
			return false // a record, whose fields have names of their own
		}
		e.depth++
		e.binding = nearby
	case ")", "]", "}":
		e.depth--
		e.binding = nearby
	case ",", ";":
		if e.depth == 0 || sign == ";" {
			return false
		}
		e.binding = nearby
	case "[]", "::", "|", ".", "@", "&", "#", `\`, "!", ":":
	default:
		e.binding = nearby
	}
	e.joined = e.joined && hasPrefix(sign, "+", ".", `\`)
	e.at += len(sign)
	e.last = sign[len(sign)-1]
	return e.depth >= e.floor
}
