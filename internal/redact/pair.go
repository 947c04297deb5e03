package redact

import (
	"strings"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

var (
	// The key or tag of the value in a record that has named a secret.
	valueKey = lex.LazyPattern(`(?i)(?:^|[\s,{("':])(?:(?:parameter|string|default)?_?value|default|content)` +
		`\\?["']?[ \t]*(?:=>|[:=])[ \t]*|` +
		`<(?:value|string)>|\s--(?:value|body)[ =]`)
	// What begins the next record.
	recordEnd = lex.LazyPattern(`(?i)[})]|/>|\n[ \t]*(?:- |\r?\n)|[\s"'<](?:name|key)["']?[ \t]*[:=>]|valueFrom`)
	// The key, tag or call that makes a word the name of a record.
	nameKey = lex.LazyPattern(`(?i)(?:(?:name|key|id|type)\\?["']?[ \t]*(?:=>|[:=>])|variable|--name|secret set|` +
		`(?:option|argument)\()[ \t]*\\?["']?[\w.:/-]*$`)
	// A value that stands just before its name.
	valueFirst = lex.LazyPattern(`(?i)\bvalue["']?[ \t]*[:=][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s"',]+)),?` +
		`\s+["']?(?:name|key)["']?[ \t]*[:=][ \t]*["']?$`)
	// A call that takes a name, and then its value or default.
	pairCall = lex.LazyPattern(`(?i)(?:define|put\w*|set\w*|env\w*|get|getProperty|` +
		`getOrDefault|getOrElse|fetch|config|add|insert|header|` +
		`flag\.String)[( ]\s*[:"'][\w.:-]*$`)
)

// pairedValue reads the value of a record such as {name: DB_PASSWORD, value: x}, in YAML, JSON, XML or code.
func (s *scanner) pairedValue(n name, before string) {
	if strings.IndexByte("\"'\\<\r\n, ", s.text[n.end]) < 0 || !mayNameRecord(before) {
		return
	}
	rest := ahead(s.text, n.end, maxStatement)
	if hasPrefix(rest, `">`, `'>`) && !hasPrefix(rest[2:], "<", "\r", "\n") {
		s.elementText(n, n.end+2)
		return
	}
	if end := recordEnd().FindStringIndex(rest); end != nil {
		rest = rest[:end[0]]
	}
	key := valueKey().FindStringIndex(rest)
	if key == nil {
		s.valueBefore(n)
		return
	}
	offset := n.end + key[1]
	switch _, quoted := quotedAt(s.text, offset); {
	case s.text[offset-1] == '>' && s.text[offset-2] != '=':
		s.elementText(n, offset)
	case quoted:
		s.quotedValue(n, offset, given)
	case s.unquoted != lang.Identifier && !s.block(n, lineBefore(s.text, n.end+key[0]+1), offset):
		if value := s.bareWord(before, offset, 0, false); !codeShape().MatchString(value) {
			s.offer(n, offset, offset+len(value), given)
		}
	}
}

func mayNameRecord(before string) bool {
	tail := strings.ToLower(before[max(0, len(before)-maxName):])
	return contains(tail, "name", "key", "id=", "type=", "secret set", "variable", "option", "argument") &&
		nameKey().MatchString(tail)
}

func (s *scanner) valueBefore(n name) {
	offset := max(0, n.start-maxStatement)
	if match := valueFirst().FindStringSubmatchIndex(s.text[offset:n.start]); match != nil {
		start, end := firstGroup(match)
		s.offer(n, offset+start, offset+end, nearby)
	}
}

// nextArgument reads the argument after a name in quotes, as in define("DB_PASSWORD", "x").
func (s *scanner) nextArgument(n name, before string, offset int) {
	if !isQuote(s.text[n.end]) && !strings.HasSuffix(before, ":") {
		return
	}
	t := nearby
	if pairCall().MatchString(before[max(0, len(before)-maxName):]) {
		t = given
	} else {
		n.level = min(n.level, tokenName) // it may be a mere list of names
	}
	s.quotedValue(n, skip(s.text, offset, spaceBytes), t)
}

// elementText reads the text of an XML element whose start tag ends at offset.
func (s *scanner) elementText(n name, offset int) {
	content, _, closed := strings.Cut(statementAt(s.text, offset), "</")
	if !closed {
		return
	}
	value := strings.TrimSpace(content)
	if data, ok := strings.CutPrefix(value, "<![CDATA["); ok {
		value = strings.TrimSuffix(data, "]]>")
	} else if strings.Contains(value, "<") {
		return
	}
	t := given
	if isQuote(s.text[offset-2]) && !contains(lineBefore(s.text, offset), "<prop", "<entry", "<param", "<setting") {
		// Other named elements are as often labels.
		t = nearby
	}
	start := offset + strings.Index(content, value)
	s.offer(n, start, start+len(value), t)
}
