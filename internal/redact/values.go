package redact

import (
	"encoding/base64"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"reviewer/review/lang/lex"
)

var (
	// A template is never a secret. The signs of a mere reference can also turn up in a generated password.
	template = lex.LazyPattern(`\$\{[\w{#!]|\$\([A-Za-z_][\w./-]*(?:[ )]|$)|\{\{[ .\w-]|#\{\w|<%[= ]|\[REDACTED|` +
		`^ENC[(\[]|^\$ANSIBLE|^\$[A-Z_]{3,}[:/]`)
	location = lex.LazyPattern(`^[~.]{0,2}/[a-z_.-]*(?:/|$)|^[\w:+]+://|^[a-z.-]+\.(?:com|org|io|net)/|^arn:|^[A-Z]:\\|` +
		`^projects/|^(?:sha\d+|h1)[-:]|^id_(?:rsa|ecdsa|ed25519)`)
	reference = lex.LazyPattern(`^[$@%!*&:][A-Za-z_][A-Za-z_.:/-]*[%@]?$|^\$[A-Z_0-9]+$|^\$[a-z_]+\d?$|` +
		`^[<\[{(].*[>\]})]$|^__\w+__$|` +
		`\$[{(]|\{\{|\{[\w.]*\}|%[sdvq(]|\\\(|\.\.\.|…|^[+,.)].*[+,.(]$|^--?[a-z-]+$|^\^|\\[dswb]|[=:_/-]\$[A-Za-z_]+$`)
	standIn = lex.LazyPattern(
		`(?i)^(?:x+|pass|pwd|passwd|password|secret|token|true|false|null|none|nil|undefined|empty|` +
			`required|optional|inherit|include|omit|same-origin|read|write|hidden|masked|redacted|string|text|` +
			`value|boolean|` +
			`enabled|disabled|unknown|default|prompt|auto|always|never|username|email|todo|your[\w-]*)$`)
	// Names of algorithms, encodings and types hold digits as passwords do.
	technical = lex.LazyPattern(`(?i)^(?:(?:hmac|cram|pbkdf2|with|sha|md|aes|rsa|ecdsa|[hrep]s|utf|base|oauth|` +
		`u?int|float|x|ed|argon|` +
		`pkcs|tls|https?|ipv?|v|gcm|cbc|latin|iso|ec|s|k)\d*(?:le|be|id|url|padding)?[-_/.]?|\d{1,4}[-_/.]?)+$`)
	// Addresses, file names, versions, dates and rules of validation.
	structured = lex.LazyPattern(`^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$|^[\w./-]+\.[a-z]{2,5}(?::\d+)?$|` +
		`^[a-z\d.-]+:\d{2,5}$|` +
		`^v?\d+[.-]\d+[.-]\d|^[a-z_]+(?::\w+)?\|[a-z]|^[a-z]+:(?:host|dbname)=|^[a-z]+\[.*\]$|^[#.][a-z][a-z_-]+$|` +
		`^[a-z]\w*(?:\.[a-z_\d]+)*\.[a-z_]+\d?$`)
	// A passphrase as generators and people write it.
	joinedWords = lex.LazyPattern(`^[A-Za-z][a-z]{2,}(?:-[A-Za-z][a-z]{2,}){2,}$`)
	// A word and a digest, as in the key of a cache.
	labelledDigest = lex.LazyPattern(`[A-Za-z]{3}-[a-z]{3,}-[a-f\d]{32,}$`)
	variableName   = lex.LazyPattern(`^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$`)
	plainWords     = lex.LazyPattern(`^[\pL\pM_.:/-]+$`)
	secretWord     = lex.LazyPattern(`(?i)pass|pwd|secret|token|key|auth|credential`)
	phrase         = lex.LazyPattern(`^[a-z]+(?: [a-z\d]+){2,}$`)
	sentenceWord   = lex.LazyPattern(`\b(?:an?|the|is|are|be|to|of|for|in|or|and|not|no|your|you|must|this|with|` +
		`de|password|secret)\b`)
	sampleWord  = lex.LazyPattern(`(?i)example|sample|dummy|fake|placeholder|change_?me|your|redacted|xxxx|\.\.\.`)
	sampleRun   = lex.LazyPattern(`(?i)test|mock|secret|passw|token|12345|abcde|00000|aaaaa|deadbeef`)
	publishable = lex.LazyPattern(`^(?:pk[_.]|phc_|pub)`) // keys that vendors issue for use in web pages

	hexBytes = byteSet("0123456789abcdefABCDEF-")
	vowels   = byteSet("aeiouyAEIOUY")
)

// A binding is how closely a literal is bound to a name.
type binding int

const (
	nearby binding = iota // it stands in the same expression or list
	given                 // it is the name's value or default
)

// isSecret reports whether a literal that is tied to a name is a secret.
func isSecret(value string, name name, t binding) bool {
	switch {
	case len(value) < 4 || name.level == related && !isRandom(value):
		return false
	case template().MatchString(value) || location().MatchString(value):
		return false
	case isRandom(value):
		return name.level > related || !labelledDigest().MatchString(value)
	case isBlank(value) || technical().MatchString(value) && hasLetter(value) || variableName().MatchString(value):
		return false
	case strings.ContainsAny(value, " \t"):
		return t == given && name.level == passwordName && isPassphrase(value)
	case t == nearby:
		return looksChosen(value) || name.level == passwordName && isJoinedPassphrase(value)
	case isJoinedPassphrase(value):
		return true
	case !plainWords().MatchString(value):
		return name.level == passwordName ||
			len(value) >= 8 && hasDigit(value) && hasLetter(value) && !structured().MatchString(value)
	}
	return (name.level == passwordName || len(value) >= 20) && !isLabel(value, name)
}

// isBlank reports whether a value only says where a secret is kept, or marks the place for one.
func isBlank(value string) bool {
	if template().MatchString(value) || !hasLetter(value) && !hasDigit(value) {
		return true
	}
	return !isRandom(value) && (reference().MatchString(value) || standIn().MatchString(value))
}

// isLabel reports whether plain words name a header, a variable or a field, or translate a name.
func isLabel(value string, name name) bool {
	if strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII }) {
		return true
	}
	words := splitName(value)
	joined := strings.Join(words, "")
	if own := strings.Join(name.words, ""); own == joined || len(words) > 1 && strings.Contains(own, joined) {
		return true
	}
	if !secretWord().MatchString(value) {
		return name.level < passwordName && len(words) > 1
	}
	return len(words) == 2 || strings.ContainsAny(value, ".:/") || len(words) > 0 && words[0] == "x" ||
		len(words) > 2 && hasSuffix(joined, strings.Join(name.words, ""))
}

func isJoinedPassphrase(value string) bool {
	return joinedWords().MatchString(value) && !secretWord().MatchString(value)
}

// isPassphrase tells words that were picked from a sentence that was written.
func isPassphrase(value string) bool {
	if phrase().MatchString(value) {
		return strings.Count(value, " ") >= 11 && !strings.Contains(value, " the ") ||
			!sentenceWord().MatchString(value)
	}
	return strings.Count(value, " ") <= 4 && !sentenceWord().MatchString(strings.ToLower(value)) &&
		hasDigit(value) && hasLetter(value) && !strings.ContainsAny(value, "(){}<>=:,;%'\"")
}

// looksChosen reports whether a value looks like a password wherever it stands: it mixes letters with digits or
// signs, in a way that names do not.
func looksChosen(value string) bool {
	if len(value) < 7 || !hasLetter(value) || strings.ContainsAny(value, " \t\\<>") || structured().MatchString(value) {
		return false
	}
	pieces := strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune("-_./:=,", r) })
	return slices.ContainsFunc(pieces, func(piece string) bool {
		year := len(piece) == 4 && !hasLetter(piece) && lex.IsUpper(value[0])
		mixed := len(piece) >= 5 && hasLetter(piece) && (hasDigit(piece) || strings.ContainsAny(piece[1:], "!@#$%^&"))
		return year || mixed && !technical().MatchString(piece)
	})
}

// isRandom reports whether a value looks generated: it is long, and hexadecimal or unlike words.
func isRandom(value string) bool {
	if len(value) < 16 || strings.ContainsAny(value, " \t\n") || !hasLetter(value) {
		return false
	}
	digits := strings.TrimPrefix(value, "0x")
	if len(digits) >= 20 && skip(digits, 0, hexBytes) == len(digits) {
		return hasDigit(value)
	}
	turns, clusters := irregularities(value)
	if hasDigit(value) {
		return turns*4 >= len(value) || turns >= 3 && (turns+clusters)*3 >= len(value)
	}
	return clusters >= 2 && (turns+clusters)*3 >= len(value)
}

// irregularities counts what words have little of: turns between digits, capitals and small letters, and consonants
// that follow three others.
func irregularities(value string) (turns, clusters int) {
	consonants := 0
	for i := 1; i < len(value); i++ {
		a := value[i-1]
		b := value[i]
		if lex.IsDigit(a) && lex.IsLower(b|0x20) || lex.IsLower(a|0x20) && lex.IsDigit(b) ||
			lex.IsLower(a) && lex.IsUpper(b) {
			turns++
		}
		consonants++
		if !lex.IsLower(b|0x20) || vowels[b] {
			consonants = 0
		}
		if consonants > 3 && a != b {
			clusters++
		}
	}
	return turns, clusters
}

// isIssued reports whether a value is beyond doubt a generated secret, and so fit to be reported.
func isIssued(value string) bool {
	decoded, err := base64.StdEncoding.DecodeString(value)
	if err == nil && utf8.Valid(decoded) && isSample(string(decoded)) {
		return false
	}
	turns, _ := irregularities(value)
	return isRandom(value) && turns*4 >= len(value) && !isSample(value) && !publishable().MatchString(value)
}

func hasSampleWord(value string) bool { return sampleWord().MatchString(value) }

// isSample reports whether a person made the value up.
func isSample(value string) bool {
	distinct := len(slices.Compact(slices.Sorted(strings.SplitSeq(value, ""))))
	return distinct < min(len(value)/2, 10) || hasSampleWord(value) || sampleRun().MatchString(value)
}
