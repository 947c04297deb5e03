package redact

import (
	"strings"
	"unicode"
)

// A secrecy is how surely a name says that its value is secret.
type secrecy int

const (
	ordinary     secrecy = iota
	related              // SECRET_KEY_BASE, cacheKey: only a random value is a secret
	tokenName            // parsers and pages have tokens too: the value must not be plain words
	passwordName         // people choose these, so any literal is a secret
)

const (
	maxName = 80
	bareRun = "[^\\s\"'`<\\\\=:,>]*"
)

var (
	// What stands between a name and its value: an operator, perhaps after a type; the end of an XML tag; or the step
	// from a name to a value in an environment list, an XML setting or a call.
	operator = lazyPattern(`^(?:\\?["'])?\]?(?:\[\d*\])?[ \t]*(?:(?:: *[\w&'.?<>\[\] ]{1,24} |string )=|:=|=>|[=!]==?|\??=|:|>|,|` +
		`\s*value[:=]|[ \t])[ \t]*`)
	quoted = lazyPattern(`^[bruL@]?(?:"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'|` + "`([^`\\n]*)`" + `|\\"([^"\\\n]*)\\")`)
	// A bare value spans few operators, so that a chain of assignments is not read again for each of its names.
	bare = lazyPattern(`^` + bareRun + `(?:[=:,>]+` + bareRun + `){0,4}`)

	secretWord  = lazyPattern(`(?i)pass|pwd|secret|token|key|auth|credential`)
	publishable = lazyPattern(`^(?:pk[_.]|phc_|pub)`) // keys that vendors issue for use in web pages
	plainWords  = lazyPattern(`^[\pL\pM_.:/-]+$`)
	expression  = lazyPattern(`^[&*!-]*[A-Za-z_$@][\w$]*(?:[(\[{]|(?:\??\.|::|->)[A-Za-z_(])|[,;({\[)]$`)
	lineEnd     = lazyPattern(`^[ \t]*(?:$|[\r\n]|#)`)
	// A type, or a variable such as password2 or token_v2.
	codeWord = lazyPattern(`^(?:str|bytes|bool|boolean|number|unknown|value|u?int\d*|[iuf]\d+|[A-Z_]+|` +
		`(?:[A-Z][a-z]+(?:8|16|32|64|256)?)+|(?:[a-zA-Z]*_)?(?:password|passwd|pass|pwd|secret|token|key)(?:_?v?\d)?|` +
		`[a-z]+(?:Password|Secret|Token|Key)V?\d)$`)
)

// nameSecrecy classifies an identifier or a settings key by its last words.
func nameSecrecy(name string) secrecy {
	var letters [maxName]byte
	n := 0
	for i := max(0, len(name)-maxName); i < len(name); i++ {
		if c := name[i] | 0x20; c-'a' < 26 {
			letters[n] = c
			n++
		}
	}
	folded := string(letters[:n])
	switch {
	case !contains(folded, "pass", "pwd", "key", "token", "secret", "credential") && !hasSuffix(folded, "auth", "authorization"),
		contains(folded, "public", "pubkey", "publishable", "tokeniz"), hasSuffix(folded, "id", "ids", "type", "tokens"):
		return ordinary
	case hasSuffix(folded, "password", "passwd", "passphrase", "secret", "secretkey", "storepass", "dbpass"),
		hasSuffix(name, "_PASS", "_pass", "_PWD", "_pwd"):
		return passwordName
	case hasSuffix(folded, "token", "apikey", "accesskey", "encryptionkey", "signingkey", "masterkey", "pass", "pwd"):
		return tokenName
	}
	return related
}

// assignedSecret finds a literal that is given to the secret-sounding name text[start:end].
func assignedSecret(text string, start, end int) []span {
	name := text[start:end]
	level := nameSecrecy(name)
	if level == ordinary {
		return nil
	}
	gap := operator().FindString(ahead(text, end, 96))
	if gap == "" {
		return nil
	}
	from, to, kind := literal(text, start, end+len(gap), gap)
	value := text[from:to]
	if len(value) < 4 || isReference(value) || isStandIn(value) || !isSecretValue(value, level, kind) {
		return nil
	}
	certain := level >= tokenName && isRandom(value) && !isSample(value) && !publishable().MatchString(value)
	return []span{{from, to, Assigned, certain}}
}

// A form is how a value is written, which tells how surely it is a literal.
type form int

const (
	delimited form = iota // in quotes or tags, or in a shell or properties assignment
	ambiguous             // bare to the end of the line: YAML, INI, or else code
	argument              // only stands near the name
)

// literal returns the bounds of the value at offset, which are empty if it is code.
func literal(source string, name, offset int, gap string) (from, to int, f form) {
	rest, sign := ahead(source, offset, maxValue), strings.Trim(gap, " \t\"'")
	if sign == "" || sign == "," {
		f = argument
	}
	if at := quoted().FindStringSubmatchIndex(rest); at != nil {
		for i := 2; ; i += 2 {
			if at[i] >= 0 {
				return offset + at[i], offset + at[i+1], f
			}
		}
	}
	value := bare().FindString(rest)
	if gap == "=" { // a query or connection string goes on after its value
		if cut := strings.IndexAny(value, "&;"); cut > 0 && (strings.Contains(value[cut:], "=") || hasSuffix(source[:name], ";")) {
			value = value[:cut]
		}
	}
	after := rest[len(value):]
	switch {
	case sign == ">":
		if !strings.HasPrefix(after, "</") {
			return 0, 0, f
		}
	case gap == "=" && isSetting(source[:name], source[name:offset-1]):
		if strings.ContainsAny(value, "([") || hasSuffix(value, ",", ")") {
			f = argument
		}
	case expression().MatchString(value):
		return 0, 0, f
	case f == argument || !lineEnd().MatchString(after):
		f = argument
	case codeWord().MatchString(value):
		return 0, 0, f
	case sign != ":" || strings.ToLower(value) != value: // code seldom ends a line with a key and one small word
		f = ambiguous
	}
	return offset, offset + len(value), f
}

// isSetting reports whether name=value, after the text before, is in the style of a shell, a flag, a properties file
// or a query rather than of a keyword argument.
func isSetting(before, name string) bool {
	return name == strings.ToUpper(name) || name[0] == '-' || before == "" || hasSuffix(before, "\n", ".", "?", "&", ";")
}

func isSecretValue(value string, level secrecy, f form) bool {
	switch {
	case isRandom(value):
		return true
	case level == related || f == argument || strings.ContainsAny(value, " \t"):
		return false
	case !plainWords().MatchString(value):
		return level == passwordName || len(value) >= 8 && hasDigit(value) && hasLetter(value)
	case f == ambiguous:
		return false
	}
	// Plain words: a chosen password, unless they name a header, a variable or a field, or are a translated label.
	compound := strings.ContainsAny(value, "_.:/-") || strings.ContainsFunc(value, unicode.IsUpper)
	label := strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII })
	return (level == passwordName || len(value) >= 20) && !label && (!compound || !secretWord().MatchString(value))
}
