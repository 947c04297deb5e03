package redact

import (
	"regexp"
	"slices"
	"strings"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// A name is an identifier or a key that sounds like that of a secret.
type name struct {
	start, end int
	words      []string
	level      secrecy
}

var (
	// What stands between a name and its value: the end of a quoted key or an index, perhaps a type, and a sign.
	operator = lex.LazyPattern(`^(?:\\?["'])?\]{0,2}(?:\[\w*\])?[ \t]*(?:` +
		`(?:(?:[\[\]*&]*(?:string|byte|text)|As String|(?i:n?varchar2?)\(\w+\)|\{ get; (?:set; |init; )?\}) )(=)|` +
		`(:=|=>|[=!]==?|(?:\?\??|\|\||\+)?=|<-|::?|>|,|\(|\|\||\?\?|\.(?i:equals)\())?[ \t]*`)
	userAndPassword     = lex.LazyPattern(`^\s*["'][^"'\n]+["'],\s*["']([^"'\n]+)["'][ \t]*[)\];\r\n]`)
	hostUserAndPassword = lex.LazyPattern(`^\s*(?:["'][^"'\n]+["']|` +
		`[\w$.]+),\s*["'][\w.@-]+["'],\s*["']([^"'\n]+)["']\s*[,)]`)
	// The default in ${NAME:-default}, ${name:default} and {{ name | default('default') }}.
	templateDefault = lex.LazyPattern(`^\$\{[\w.-]+(?::[-=]?|-)["']?([^?+\s"'].*?)["']?\}$|` +
		`^\{\{.*\bdefault[( ]+["']([^"']+)["']`)
)

// named finds the literals that reach the word text[start:end], if that is the name of a secret.
func (s *scanner) named(start, end int) {
	n := s.nameAt(start, end)
	if n.level == ordinary {
		return
	}
	match := operator().FindStringSubmatchIndex(ahead(s.text, n.end, 96))
	at := n.end + match[1]
	sign := ""
	if match[2] >= 0 || match[4] >= 0 {
		from, to := firstGroup(match)
		sign = s.text[n.end+from : n.end+to]
	}
	before := lineBefore(s.text, start)
	if n.level == related && contains(before, "PubKey", "PublicKey") {
		return
	}
	found := len(s.spans)
	s.pairedValue(n, before)
	s.returned(n)
	s.follow(n, before, sign, at)
	if len(s.spans) == found && n.level > related && !slices.Contains([]string{"=", ":=", "(", "::"}, sign) {
		s.mentioned(n, before)
	}
}

// follow reads the value at offset at, in the way that the sign after its name calls for.
func (s *scanner) follow(n name, before, sign string, at int) {
	switch sign {
	case "::":
	case "":
		s.directive(n, before, at)
	case ",":
		s.nextArgument(n, before, at)
	case ">":
		s.elementText(n, at)
	case "(":
		if s.text[n.end] == '(' || s.unquoted == lang.Identifier && !inComment(before) {
			s.arguments(n, at)
		}
	case "==", "===", "!=", "!==", ".equals(", ".Equals(", "||", "??":
		s.quotedValue(n, at, given)
	case ":":
		if !hasSuffix(strings.TrimRight(before, ` "'`), "?", "case") { // else a branch follows, not a value
			s.assigned(n, before, at)
		}
	default:
		s.assigned(n, before, at)
	}
}

func (s *scanner) nameAt(start, end int) name {
	word := s.text[start:end]
	n, known := s.names[word]
	if !known {
		n.words = splitName(word)
		n.level = nameSecrecy(n.words)
		s.names[word] = n
	}
	n.start = start
	n.end = end
	switch {
	case s.text[end] == '(':
		n.level = max(n.level, callSecrecy(n.words))
	case s.text[end] == '=' && hasSuffix(s.text[:end], "&sig", "?sig", ";sig"): // it signs a URL
		n.level = related
	case n.level == related && start > 0 && s.text[start-1] == '.': // api.key
		owner := lineBefore(s.text, start-1)
		owner = owner[strings.LastIndexAny(owner, " \t.\"'")+1:]
		n.level = nameSecrecy(append(splitName(owner), n.words...))
	}
	if hasPrefix(s.text[start:], "hmac.new(", "hmac.New(", "jwt.encode(", "jwt.verify(", "keyStore.load(") {
		n.level = tokenName
		n.end += strings.IndexByte(s.text[end:], '(')
	}
	return n
}

// assigned reads the value that begins at offset, after an equals sign or a colon.
func (s *scanner) assigned(n name, before string, offset int) {
	if open := strings.TrimRight(before, alphanumerics+"._-"); strings.HasSuffix(open, "${") {
		s.offerUpTo(n, n.start-len(before)+len(open)-len("${"), "}")
		return
	}
	if hasSuffix(before, ", ") && startsLine(strings.TrimSuffix(before, ", ")) { // user, password = "a", "b"
		if userAndPassword().MatchString(ahead(s.text, offset, maxStatement)) {
			s.positional(n, offset, userAndPassword)
			return
		}
	}
	if hasPrefix(s.text[offset:], "(", "[") && hasSuffix(n.words[len(n.words)-1], "auth", "credentials", "creds") {
		s.positional(n, offset+1, userAndPassword)
	}
	if s.block(n, before, offset) || s.bareValue(n, before, offset) {
		return
	}
	s.expression(n, offset, given, 0)
}

// offerUpTo offers the text from offset to the next closer on the line, and the closer with it.
func (s *scanner) offerUpTo(n name, offset int, closer string) {
	if length := strings.Index(restOfLine(s.text, offset, maxStatement), closer); length >= 0 {
		s.offer(n, offset, offset+length+len(closer), given)
	}
}

// arguments reads those of a call such as setPassword or login.
func (s *scanner) arguments(n name, offset int) {
	switch callee := strings.Join(n.words, ""); {
	case hasSuffix(callee, "login", "signin", "authenticate", "auth", "credential", "credentials"):
		s.positional(n, offset, userAndPassword)
	case hasSuffix(callee, "connect", "getconnection", "mysqli", "pdo", "sequelize", "ftp", "user"):
		s.positional(n, offset, hostUserAndPassword)
	}
	t := nearby
	if hasWord(n.words[:1], "set", "with", "password", "passphrase") {
		t = given
	}
	s.expression(n, offset, t, 1)
}

// positional offers the argument at the place where a call takes a password.
func (s *scanner) positional(n name, offset int, arguments func() *regexp.Regexp) {
	if match := arguments().FindStringSubmatchIndex(ahead(s.text, offset, maxStatement)); match != nil {
		n.level = passwordName
		s.offer(n, offset+match[2], offset+match[3], given)
	}
}

// quotedValue offers the string that opens at offset, if one does.
func (s *scanner) quotedValue(n name, offset int, t binding) {
	offset = skipStringPrefix(s.text, offset)
	value, ok := quotedAt(s.text, offset)
	if ok && openQuote(lineBefore(s.text, offset)) != s.text[offset] {
		s.offer(n, value.start, value.end, t)
	}
}

// offer masks the literal text[start:end], or the part of it that is a secret, and reports whether it did.
func (s *scanner) offer(n name, start, end int, t binding) bool {
	value := s.text[start:end]
	if strings.Contains(value, "\n") {
		return s.offerLines(n, start, end)
	}
	if inner, quoted := quotedAt(value, 0); quoted && inner.next == len(value) { // code in a string
		return s.offer(n, start+inner.start, start+inner.end, t)
	}
	if hasPrefix(value, "${", "{{") {
		match := templateDefault().FindStringSubmatchIndex(value)
		if match == nil {
			return false
		}
		from, to := firstGroup(match)
		return s.offer(n, start+from, start+to, t)
	}
	if s.translated {
		t = nearby
	}
	if !isSecret(value, n, t) {
		return false
	}
	s.add(start, end, Assigned, t == given && n.level >= tokenName && isIssued(value))
	return true
}

// offerLines offers each line of a long string.
func (s *scanner) offerLines(n name, start, end int) bool {
	masked := false
	for line := range strings.Lines(s.text[start:end]) {
		value := strings.TrimSpace(line)
		from := start + strings.Index(line, value)
		if !codeShape().MatchString(value) && s.offer(n, from, from+len(value), nearby) {
			masked = true
		}
		start += len(line)
	}
	return masked
}
