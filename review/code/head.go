package code

import "strings"

const (
	maxHeadBytes = 2000 // how far a declaration's parameters are followed
	maxHeadWords = 12
)

// A head is the words that a statement starts with, less annotations, type arguments and sigils.
type head struct {
	words    []headWord
	receiver string // the type in Go's "func (r *T)"
	macro    bool   // the last word is followed by !
	rest     string // the code from the first thing that is not part of the head, such as ( = : { or the line's end
}

type headWord struct {
	text      string
	qualified bool // by the word before it, with . or ::
}

func (h *head) stop() byte { return byteAt(h.rest, 0) }

func (h *head) last() headWord { return h.words[len(h.words)-1] }

// qualifier returns the word that qualifies word i, or "".
func (h *head) qualifier(i int) string {
	if i > 0 && h.words[i].qualified {
		return h.words[i-1].text
	}
	return ""
}

func (h *head) read(code string, outermost bool) {
	*h = head{words: h.words[:0]}
	line, _, _ := strings.Cut(code, "\n")
	i, qualified := 0, false
	for i < len(line) && len(h.words) < maxHeadWords {
		n := 1
		switch c := line[i]; {
		case isWordByte(c):
			word := firstWord(line[i:])
			h.words = append(h.words, headWord{word, qualified})
			n, qualified, h.macro = len(word), false, false
		case c == '.':
			qualified = true
		case strings.HasPrefix(line[i:], "::"):
			n, qualified = 2, true
		case c == '!':
			h.macro = true
		case c == '@' && !strings.HasPrefix(line[i:], "@interface"):
			n = annotationLength(line[i:])
		case c == '<' || c == '[':
			n = closing(line[i:])
		case c == '(':
			n = h.aside(line[i:], outermost)
		case c == '"' && len(h.words) > 0 && h.last().text == "extern":
		case !oneOf(c, " \t*&?$~@#\\\x01"):
			n = 0
		}
		if n == 0 {
			break
		}
		i += n
	}
	h.rest = code[i:]
}

// aside returns the length of brackets that are not a parameter list, or 0.
func (h *head) aside(text string, outermost bool) int {
	if len(h.words) == 0 {
		return 0
	}
	switch h.last().text {
	case "pub", "private", "fileprivate", "internal", "__attribute__", "__declspec":
		return closing(text)
	case "func":
		if outermost && len(h.words) == 1 {
			n := closing(text)
			receiver, _, _ := strings.Cut(text[:n], "[")
			h.receiver = lastWord(strings.TrimRight(receiver, ") "))
			return n
		}
	}
	return 0
}

func annotationLength(text string) int {
	n := 1
	for n < len(text) && (isWordByte(text[n]) || text[n] == '.') {
		n++
	}
	if byteAt(text, n) == '(' {
		n += closing(text[n:])
	}
	return n
}

// afterParameters returns the code after the brackets that code starts with, or "" if they do not close.
func afterParameters(code string) string {
	if n := closing(code); n > 0 {
		return trimLeft(code[n:])
	}
	return ""
}

// opensBody reports whether the parameter list that code starts with is followed by a function's body.
func opensBody(code string) bool {
	after := afterParameters(code)
	switch firstWord(after) {
	case "throws", "const", "noexcept", "override", "where":
	default:
		if !oneOf(byteAt(after, 0), "{:") {
			return false
		}
	}
	end := strings.IndexAny(after, "{;")
	return end >= 0 && after[end] == '{' && strings.Count(after[:end], "\n") <= 1
}

// isClosure reports whether the value that code starts with is a JavaScript function.
func isClosure(code string) bool {
	code = trimLeft(strings.TrimPrefix(trimLeft(code), "async"))
	if byteAt(code, 0) == '<' {
		code = afterParameters(code)
	}
	if byteAt(code, 0) != '(' {
		word := firstWord(code)
		return word == "function" || word != "" && strings.HasPrefix(trimLeft(code[len(word):]), "=>")
	}
	after, _, _ := strings.Cut(afterParameters(code), "\n")
	return strings.HasPrefix(after, "=>") || strings.HasPrefix(after, ":") && strings.Contains(after, "=>")
}
