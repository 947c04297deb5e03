package redact

import (
	"iter"
	"strings"

	"reviewer/review/lang"
)

const (
	minToken   = 16
	maxToken   = maxValue
	maxContext = 64  // how far before a token its vendor's name may stand
	maxBeside  = 200 // how far from a key's ID its secret may stand
)

var (
	tokenBytes        = byteSet(alphanumerics + "_-+/=.~:|!$%")
	alphanumericBytes = byteSet(alphanumerics)
	payloadBytes      = byteSet(alphanumerics + "+/=")
)

// vendorTokens finds tokens by their form. Rules run only where something looks generated, which little in code does.
func (s *scanner) vendorTokens() {
	for start, end := range longRuns(s.text) {
		if start > 0 {
			start += escapeLetters(s.text, start-1)
		}
		if end-start < minToken || !hasGeneratedPart(s.text[start:end]) {
			continue
		}
		for from := start; ; from += maxToken / 2 {
			s.tokensIn(from, min(end, from+maxToken))
			if from+maxToken >= end {
				break
			}
		}
	}
}

// longRuns yields the bounds of the runs of token bytes that are long enough to hold a token.
func longRuns(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		// Looking back from where the shortest token would end passes over most short words unread.
		for start := 0; start+minToken <= len(text); {
			from := start + minToken
			for from > start && tokenBytes[text[from-1]] {
				from--
			}
			if from > start {
				start = from
				continue
			}
			end := skip(text, start+minToken, tokenBytes)
			if !yield(start, end) {
				return
			}
			start = end
		}
	}
}

// hasGeneratedPart reports whether a run of token bytes may hold more than words.
func hasGeneratedPart(run string) bool {
	turns, clusters := irregularities(run)
	return (turns >= 2 || clusters >= 3) && strings.ContainsAny(run, "0123456789") || clusters >= 4 ||
		turns*6 >= len(run) && clusters > 0 || contains(run, "AKIA", "ASIA")
}

// tokensIn tries the rules whose keywords stand in or before the run text[start:end].
func (s *scanner) tokensIn(start, end int) {
	end = start + len(strings.TrimRight(s.text[start:end], ".:!"))
	context := lineBefore(s.text, start)
	context = context[max(0, len(context)-maxContext):]
	if hasSuffix(context, `\n`, `\r`, `\t`) {
		context = ""
	}
	offset := start - len(context)
	window := s.text[offset:end]
	searched := window
	if isLongPayload(s.text[start:end]) { // it holds keywords by chance, and only its start can be that of a token
		searched = window[:len(context)+maxContext]
	}
	for _, k := range keywordsIn(strings.ToLower(searched)) {
		matches := k.rule.pattern().FindAllStringSubmatchIndex(window, -1)
		passed := start
		for _, match := range matches {
			from, to := secretGroup(k.rule, window, match)
			if from >= 0 && offset+from >= passed {
				passed = s.wordEnd(offset + to)
				s.token(k, offset+from, passed)
			}
		}
		if matches == nil {
			s.prefixedToken(k, start, end)
		}
	}
}

// isLongPayload reports whether a run is base64 or hex, and longer than any path.
func isLongPayload(run string) bool {
	run = strings.TrimRight(run, "=")
	return len(run) >= 512 && skip(run, 0, payloadBytes) == len(run) && !strings.Contains(run, "=")
}

// secretGroup returns the bounds of the secret in a match of a rule.
func secretGroup(r *rule, window string, match []int) (start, end int) {
	if r.SecretGroup > 0 {
		return match[2*r.SecretGroup], match[2*r.SecretGroup+1]
	}
	start, end = firstGroup(match)
	if end-start < minToken && !strings.ContainsAny(window[match[0]:match[1]], " \"'=") { // the group is a mere part
		return match[0], match[1]
	}
	return start, end
}

// prefixedToken finds a vendor's prefix before a random value of another length than its rule has: vendors change that.
func (s *scanner) prefixedToken(k keyword, start, end int) {
	run := s.text[start:end]
	at := strings.Index(run, k.text)
	if at < 0 || at > 0 && alphanumericBytes[run[at-1]] || !strings.Contains(k.rule.Regex, k.text) ||
		!hasSuffix(k.text, "_", "-") && !hasPrefix(run[at+len(k.text):], "_", "-") ||
		strings.Contains(k.rule.Regex, "|=>|") {
		return
	}
	rest := run[at+len(k.text) : skip(run, at+len(k.text), wordBytes)]
	if len(rest) >= minToken && isRandom(rest) {
		s.token(k, start+at, s.wordEnd(start+at+len(k.text)+len(rest)))
	}
}

// wordEnd returns where the word that goes on at offset ends. A token may be longer than its rule knows.
func (s *scanner) wordEnd(offset int) int {
	return skip(ahead(s.text, 0, offset+maxToken), offset, wordBytes)
}

// token masks a match of a rule, unless it is words or a chance part of a payload.
func (s *scanner) token(k keyword, start, end int) {
	if hasPrefix(s.text[start:], "https://") { // a reviewer should see that it is a URL
		start += len("https://")
	}
	value := s.text[start:end]
	ownForm := strings.Contains(strings.ToLower(value), k.text) // else only the vendor's name nearby tells what it is
	if !hasGeneratedPart(value) || !ownForm && !isRandom(value) || s.isInPayload(start, end) {
		return
	}
	if isWords(value) || s.unquoted == lang.Identifier && !isRandom(value) &&
		openQuote(lineBefore(s.text, start)) == 0 && !hasDigit(value) {
		return
	}
	if !ownForm {
		s.add(start, end, Assigned, false)
		return
	}
	s.add(start, end, k.rule.kind(), !k.rule.isPublic(value) && !isSample(value))
	if hasPrefix(k.rule.ID, "aws-access", "twilio", "exoscale") {
		s.besideKeyID(start, end)
	}
}

// isWords reports whether a value is short words between signs, as a name in snake case is.
func isWords(value string) bool {
	for piece := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == '_' || r == '-' || r == '.' }) {
		if len(piece) >= 12 {
			return false
		}
	}
	return !isRandom(value)
}

// isInPayload reports whether text[start:end] is a piece from the middle of base64.
func (s *scanner) isInPayload(start, end int) bool {
	if skip(s.text[:end], start, payloadBytes) < end {
		return false
	}
	before := s.text[max(0, start-minToken):start]
	after := ahead(s.text, end, minToken)
	isPayload := func(part string) bool {
		return len(part) == minToken && skip(part, 0, payloadBytes) == minToken && !strings.Contains(part, "=") &&
			part != strings.ToLower(part) // else it is a path
	}
	return isPayload(before) || isPayload(after)
}

// besideKeyID masks the random values near the ID of a key: one of them is its secret.
func (s *scanner) besideKeyID(idStart, idEnd int) {
	const minSecret = 30
	for start := max(0, idStart-maxBeside); start < min(len(s.text), idEnd+maxBeside); start++ {
		end := skip(ahead(s.text, 0, start+maxToken), start, base64Bytes)
		value := s.text[start:end]
		if len(value) >= minSecret && isRandom(value) && !location().MatchString(value) {
			s.add(start, end, Assigned, false)
		}
		start = end
	}
}
