package redact

import (
	"strings"

	"reviewer/review/lang/lex"
)

var (
	webKeyType = lex.LazyPattern(`\bkty\\?["']?[ \t]*(?:=>|[:=])[ \t]*\\?["']?(?:RSA|EC|OKP|oct)\b`)
	// The private members of a JSON Web Key, by RFC 7518.
	webKeySecret = lex.LazyPattern(
		`(?:^|[\s{(,"'])(?:[dpqk]|d[pq]|qi)\\?["']?[ \t]*(?:=>|[:=])\s*\\?["']?([\w+/-]{16,}=*)`)
	// A literal that a shell hands to base64 to be decoded.
	decodedLiteral = lex.LazyPattern(`\b(?:echo|printf)(?: -\w+| ["']?%s["']?)* +["']?([\w+/-]{8,}=*)["']?[\s\\]*` +
		`\| *` + decoder + `|` + decoder + ` *<<< *["']?([\w+/-]{8,}=*)`)
)

const decoder = `base64 +(?:-[dD]i?|--decode)\b`

// webKeys finds the private members of JSON Web Keys. Their names say nothing, so the text must hold a key type too.
func (s *scanner) webKeys() {
	if !strings.Contains(s.text, "kty") || !webKeyType().MatchString(s.text) {
		return
	}
	for _, match := range webKeySecret().FindAllStringSubmatchIndex(s.text, -1) {
		if isRandom(s.text[match[2]:match[3]]) {
			s.add(match[2], match[3], Assigned, false)
		}
	}
}

// decodedLiterals finds what a script keeps in base64, which is a common way to put a key file in place.
func (s *scanner) decodedLiterals() {
	if !contains(s.text, "base64 -d", "base64 -D", "base64 --decode", "base64  ") {
		return
	}
	for _, match := range decodedLiteral().FindAllStringSubmatchIndex(s.text, -1) {
		start, end := firstGroup(match)
		if value := s.text[start:end]; isRandom(value) || hasDigit(value) || strings.HasSuffix(value, "=") {
			s.add(start, end, Assigned, false)
		}
	}
}
