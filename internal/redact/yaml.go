package redact

import (
	"iter"
	"strings"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

var (
	// What says that a value is on the lines below: nothing, YAML's | and >, or a here-document.
	blockStart = lex.LazyPattern(`^(?:!!\w+ )?(?:([|>])[+\d-]{0,2}|(<<)[-~<]?["']?\w+["']?|\\)?[ \t]*(?:#.*)?$`)
	// A line of a list or a map, with its value.
	entry = lex.LazyPattern(`^[ \t]*(?:- +)?(["']?[\w./-]+["']?:(?: +|$))?(?:"([^"]*)",?|'([^']*)',?|` +
		`(.*?))[ \t]*(?: #.*)?$`)
	// An anchor or a tag before a value.
	yamlPrefix = lex.LazyPattern(`^(?:&[\w-]+|!!\w+) +`)

	documentEnd = lex.LazyPattern("\n---|\n *```|\\z")
	secretKind  = lex.LazyPattern(`(?m)^([ \t-]*)"?kind"?: *["']?Secret["']?,?[ \t]*(?:#.*)?\r?$`)
	secretData  = lex.LazyPattern(`(?m)^([ \t-]*)"?(?:data|stringData)"?: *(?:\{(.*)|[ \t]*(?:#.*)?\r?)$`)
	flowEntry   = lex.LazyPattern(`:[ \t]*(?:"([^"]*)"|'([^']*)'|([^\s,{}]+))`)
)

// maxBlock bounds the lines that are read below one name.
const maxBlock = 100

// block reads a value that stands on the lines below its name, and reports whether the name's own line has no more.
func (s *scanner) block(n name, before string, offset int) bool {
	if s.unquoted == lang.Identifier && !hasPrefix(s.text[offset:], "<<", "|") {
		return false
	}
	rest := restOfLine(s.text, offset, maxStatement)
	if prefix := yamlPrefix().FindString(rest); prefix != "" {
		end := offset + len(prefix)
		return s.bareValue(n, before, end) || s.offerEntry(n, end, rest[len(prefix):], given)
	}
	match := blockStart().FindStringSubmatch(rest)
	if match == nil {
		return false
	}
	depth := indentation(before)
	if match[2] != "" { // a here-document need not be indented, so only its first line is sure to be in it
		depth = -1
	}
	count := 0
	seen := 0
	for start, line := range linesBelow(s.text, offset+len(rest), depth) {
		seen++
		if seen > maxBlock {
			break
		}
		inScalar := match[1] != "" && indentation(line) > depth && !strings.Contains(line, "# ")
		if isCommentLine(line) && !inScalar {
			continue
		}
		t := nearby
		if count == 0 && !hasPrefix(strings.TrimSpace(line), "- ") && (match[1] != "" || s.unquoted == lang.Literal) {
			t = given
		}
		s.offerEntry(n, start, line, t)
		count++
		if depth < 0 {
			break
		}
	}
	return count > 0
}

// offerEntry offers the value of a line that begins at offset.
func (s *scanner) offerEntry(n name, offset int, line string, t binding) bool {
	start, end, key := entryValue(line)
	if key != "" {
		// A key of a map has a meaning of its own, unless the map is one of secrets.
		words := splitName(key)
		plural := hasSuffix(n.words[len(n.words)-1], "s")
		if len(words) > 0 && hasWord(words[len(words)-1:], descriptors...) ||
			!plural && !hasWord(words, "value", "default") {
			return false
		}
		t = nearby
	}
	isValue := isRandom(line[start:end]) || !codeShape().MatchString(line[start:end])
	return isValue && s.offer(n, offset+start, offset+end, t)
}

// entryValue returns the bounds of a line's value, and its key if it has one.
func entryValue(line string) (start, end int, key string) {
	match := entry().FindStringSubmatchIndex(line)
	if match == nil {
		return 0, 0, ""
	}
	if match[2] >= 0 {
		key = line[match[2]:match[3]]
	}
	start, end = firstGroup(match[2:])
	return start, end, key
}

// linesBelow yields, with their offsets, the lines after the one at offset that belong to a key at the given depth.
// Comments of any depth are among them.
func linesBelow(text string, offset, depth int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := offset
		for line := range strings.Lines(text[offset:]) {
			at := start
			start += len(line)
			if at == offset || strings.TrimSpace(line) == "" {
				continue
			}
			if indentation(line) <= depth && !isCommentLine(line) || !yield(at, strings.TrimRight(line, "\r\n")) {
				return
			}
		}
	}
}

func isCommentLine(line string) bool { return strings.HasPrefix(strings.TrimLeft(line, " \t"), "#") }

// indentation counts a list's dash as a space, as YAML does.
func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }

// kubernetesSecrets masks every value of a Kubernetes Secret, whatever its key is called.
func (s *scanner) kubernetesSecrets() {
	if !strings.Contains(s.text, "Secret") || !contains(s.text, "kind: Secret", `: "Secret"`, "kind: 'Secret") {
		return
	}
	offset := 0
	for _, end := range documentEnd().FindAllStringIndex(s.text, -1) {
		document := s.text[offset:end[1]]
		depths := map[int]bool{}
		for _, kind := range secretKind().FindAllStringSubmatch(document, -1) {
			depths[len(kind[1])] = true
		}
		for _, data := range secretData().FindAllStringSubmatchIndex(document, -1) {
			if depth := data[3] - data[2]; depths[depth] {
				s.secretValues(offset+data[1], depth)
				if data[4] >= 0 {
					s.flowValues(offset+data[4], offset+data[5])
				}
			}
		}
		offset = end[1]
	}
}

func (s *scanner) secretValues(offset, depth int) {
	for at, line := range linesBelow(s.text, offset, depth) {
		start, end, _ := entryValue(line)
		value := line[start:end]
		if !isCommentLine(line) && !isBlank(value) && !blockStart().MatchString(value) && !hasPrefix(value, "-----") {
			s.add(at+start, at+end, Assigned, false)
		}
	}
}

// flowValues masks the values of a map that is written on one line, in text[start:end].
func (s *scanner) flowValues(start, end int) {
	line := s.text[start:end]
	if hasPrefix(strings.TrimSpace(line), "{", "#") { // a template, or a comment
		return
	}
	for _, match := range flowEntry().FindAllStringSubmatchIndex(line, -1) {
		from, to := firstGroup(match)
		if !isBlank(line[from:to]) {
			s.add(start+from, start+to, Assigned, false)
		}
	}
}
