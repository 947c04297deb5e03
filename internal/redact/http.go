package redact

import "strings"

var (
	userInfo    = lazyPattern("^://([^\\s:/?#@\"'`<>\\[]*):([^\\s/\"'`<>]+)@([\\w.-]*)")
	credentials = lazyPattern(`^ +([\w.~+/-]{8,}=*)`)
)

// urlPassword finds the password of a URL whose scheme ends at end.
func urlPassword(text string, end int) []span {
	if !strings.HasPrefix(text[end:], "://") {
		return nil
	}
	at := userInfo().FindStringSubmatchIndex(ahead(text, end, maxValue))
	if at == nil {
		return nil
	}
	password, host := text[end+at[4]:end+at[5]], text[end+at[6]:end+at[7]]
	if isReference(password) || isStandIn(password) {
		return nil
	}
	remote := strings.Contains(host, ".") && !strings.Contains(host, "example") && !strings.HasPrefix(host, "127.") &&
		!hasSuffix(host, ".local", ".localhost", ".test", ".invalid")
	certain := remote && len(password) >= 8 && hasDigit(password) && hasLetter(password) && !isSample(password)
	return []span{{end + at[4], end + at[5], "password in a URL", certain}}
}

// authorization finds the credentials after the name of an HTTP authentication scheme.
func authorization(text string, start, end int) []span {
	scheme := text[start:end]
	switch scheme {
	case "Bearer", "bearer", "Basic", "basic", "Token", "token":
	default:
		return nil
	}
	at := credentials().FindStringSubmatchIndex(ahead(text, end, maxValue))
	if at == nil {
		return nil
	}
	value := text[end+at[2] : end+at[3]]
	inHeader := strings.Contains(strings.ToLower(text[max(0, start-24):start]), "authorization")
	encoded := hasDigit(value) || strings.HasSuffix(value, "=") || scheme == "Basic" && value[1:] != strings.ToLower(value[1:])
	if inHeader && encoded || isRandom(value) {
		return []span{{end + at[2], end + at[3], "Authorization value", false}}
	}
	return nil
}
