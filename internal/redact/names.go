package redact

import (
	"slices"
	"strings"

	"reviewer/review/lang/lex"
)

// A secrecy is how surely a name says that its value is secret.
type secrecy int

const (
	ordinary     secrecy = iota
	related              // key, session: only a random value is a secret
	tokenName            // parsers and pages have tokens too: the value must not be plain words
	passwordName         // people choose these, so any literal is a secret
)

const maxName = 80

var (
	// Every name that is not ordinary holds one of these.
	nameStems = strings.Fields(`pass pwd _pw -pw psw psk secret token key auth cred salt pepper bearer cookie session sig
		pin pat mnemonic seed jwt hmac bindpw rootpw`)

	// Last words that leave the meaning of a name as it is, as in PASSWORD_PROD.
	qualifiers = strings.Fields(`value val str string text plain plaintext raw bytes b base hex enc encoded data default
		prod production dev staging live test old new v list primary secondary confirmation confirm`)
	// Last words of a name whose value only describes a secret, as in PASSWORD_FILE.
	descriptors = strings.Fields(`id ids type types kind name names path file dir url uri endpoint header field label
		prefix suffix pattern regex regexp re format chars charset alphabet length len size count limit ttl timeout env
		var ref arn algorithm alg method mode policy message msg error prompt hint title description placeholder version
		hash sha digest checksum fingerprint thumbprint address user username host provider class selector param
		expiry expires`)
	// First words of a name for a state, an action or a label, as in showPassword.
	stateWords = strings.Fields(`is has show hide use ask forgot reset change invalid wrong missing incorrect err error
		label msg enter toggle icon`)
	// Words that make a key a secret one, and words that make it a key of a table.
	secretKeys = strings.Fields(`api access private priv encryption encrypt crypto cipher signing sign master license
		licence auth app application account client consumer shared hmac jwt aes subscription service admin server`)
	tableKeys = strings.Fields(`cache idempotency partition sort row object foreign lookup site`)
	// Words that make "pass" short for password.
	passOwners = strings.Fields(`db database smtp mail email ftp admin root user mysql pg postgres redis mongo auth key
		store wifi ssh login default`)

	// Words that only end like the name of a secret.
	lookalikes = strings.Fields(`tiktoken libsecret askpass`)

	passwordEndings = strings.Fields(`password passwd passphrase passcode pwd pswd psw secret secretkey storepass keypass
		dbpass requirepass sshpass masterauth bindpw rootpw psk mnemonic seedphrase`)
	tokenEndings = strings.Fields(`token apikey apikeys accesskey authkey privatekey credential credentials
		creds passwords secrets authorization apitokens accesstokens authtokens`)

	// Calls that take a credential among their arguments, by the end of their name.
	credentialCalls = strings.Fields(`login signin authenticate auth credential credentials connect connection mysqli pdo
		hmac sign fernet cipher cipheriv encrypt decrypt keyspec securitykey keyfor signwith cookiestore cookieparser hashpw
		sequelize ftp createuser superuser certificate client bot`)
)

// splitName returns the words of an identifier or a settings key in lower case, without digits and signs.
func splitName(name string) []string {
	name = name[max(0, len(name)-maxName):]
	lower := strings.Map(func(r rune) rune {
		if r|0x20 < 'a' || r|0x20 > 'z' {
			return ' '
		}
		return r | 0x20
	}, name)
	if len(lower) != len(name) { // it is not ASCII
		return strings.Fields(lower)
	}
	words := make([]string, 0, 4)
	start := 0
	for i := 0; i <= len(name); i++ {
		ends := i == len(name) || lower[i] == ' '
		if !ends && !startsWord(name, i) {
			continue
		}
		if start < i {
			words = append(words, lower[start:i])
		}
		start = i
		if ends {
			start++
		}
	}
	return words
}

// startsWord reports whether name[i] is a capital such as the K of apiKey or APIKey.
func startsWord(name string, i int) bool {
	return i > 0 && lex.IsUpper(name[i]) && (lex.IsLower(name[i-1]) || i+1 < len(name) && lex.IsLower(name[i+1]))
}

// nameSecrecy classifies a name by its words, above all the last.
func nameSecrecy(words []string) secrecy {
	for len(words) > 1 && slices.Contains(qualifiers, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return ordinary
	}
	level := endingSecrecy(words)
	if level != passwordName && isPublic(words) {
		return ordinary
	}
	if slices.Contains(stateWords, words[0]) {
		if level == related {
			return ordinary
		}
		return min(level, tokenName)
	}
	return level
}

// isPublic reports whether a name says that its value may be seen. The "pub" of PUB_SUB_TOKEN does not.
func isPublic(words []string) bool {
	return hasWord(words, "public", "publishable") ||
		hasWord(words, "pub") && hasSuffix(strings.Join(words, ""), "pub", "key", "keys") && !hasWord(words, "sub", "api")
}

func endingSecrecy(words []string) secrecy {
	last := words[len(words)-1]
	others := words[:len(words)-1]
	joined := strings.Join(words, "")
	switch {
	case last == "user" && hasWord(others, "password", "token"): // the user's password, or the password's user
		return related
	case last == "hash" && hasWord(others, "secret"): // some services call the secret itself that
		return related
	case slices.Contains(descriptors, last), slices.Contains(lookalikes, last):
		return ordinary
	case hasSuffix(joined, passwordEndings...), last == "pw", last == "pass" && hasWord(others, passOwners...):
		return passwordName
	case last == "key" || last == "keys":
		if len(others) > 0 && slices.Contains(secretKeys, others[len(others)-1]) {
			return tokenName
		}
		if hasWord(others, tableKeys...) {
			return ordinary
		}
		return related
	case hasSuffix(joined, tokenEndings...), hasWord(words, "password", "passwd", "secret"),
		slices.Contains([]string{"pass", "auth", "salt", "pepper", "bearer", "pin"}, last):
		return tokenName
	case hasWord(words, "key", "apikey", "token", "pass", "pwd", "auth", "credentials", "cookie", "jwt", "hmac"),
		slices.Contains([]string{"session", "sessionid", "pat"}, last), hasSuffix(last, "key", "pass"):
		return related
	}
	return ordinary
}

// callSecrecy classifies the arguments of a function whose name is not that of a secret, such as login or createHmac.
func callSecrecy(words []string) secrecy {
	joined := strings.Join(words, "")
	switch {
	case hasSuffix(joined, "client", "bot"):
		return related
	case hasSuffix(joined, credentialCalls...) && !hasSuffix(joined, "assign", "design"):
		return tokenName
	}
	return ordinary
}

func hasWord(words []string, wanted ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
