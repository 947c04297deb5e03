package redact

import (
	"slices"
	"strings"

	"reviewer/review/lang/lex"
)

var (
	userInfo = lex.LazyPattern("^://[^\\s:/?#\"'`<>\\[]*:([^\\s/\"'`<>]+|[A-Za-z][\\w+=]*(?:/[\\w+=]+)+)@([\\w.-]*)")
	// A token in the place of the user, as in a Sentry DSN.
	userToken = lex.LazyPattern(`^://([\w-]{20,}):?@`)
	// The password before the address in a data source name of MySQL or Oracle.
	mysqlUser  = lex.LazyPattern("(?:^|[\\s\"'`=(/])[\\w.%-]+:([^\\s\"'`]+)$")
	oracleUser = lex.LazyPattern(`(?:jdbc:oracle:\w+:|\b(?:sqlplus|expdp|impdp)(?: +-\w+)* +["']?)\w+/([^\s"']+)$`)

	authSchemes = strings.Fields("Bearer bearer Basic basic Token token ApiKey Bot OAuth")
	credentials = lex.LazyPattern(`^ +([\w.~+/-]{8,}=*)`)
)

// urlPassword finds the password of a URL whose scheme ends at offset.
func (s *scanner) urlPassword(offset int) {
	if !strings.HasPrefix(s.text[offset:], "://") {
		return
	}
	url, _, _ := strings.Cut(statementAt(s.text, offset), "\n")
	if !strings.Contains(url, "@") {
		return
	}
	if at := userToken().FindStringSubmatchIndex(url); at != nil && isRandom(url[at[2]:at[3]]) {
		s.add(offset+at[2], offset+at[3], Assigned, false)
	}
	at := userInfo().FindStringSubmatchIndex(url)
	if at == nil {
		return
	}
	password := url[at[2]:at[3]]
	host := url[at[4]:at[5]]
	if isBlank(password) || strings.Contains(password, "/") && !isRandom(password) {
		return
	}
	remote := strings.Contains(host, ".") && !strings.Contains(host, "example") && !strings.HasPrefix(host, "127.") &&
		!hasSuffix(host, ".local", ".localhost", ".test", ".invalid")
	certain := remote && len(password) >= 8 && hasDigit(password) && hasLetter(password) && !isSample(password)
	s.add(offset+at[2], offset+at[3], "password in a URL", certain)
}

// driverPassword finds the password before the @ at offset, in a connection string that is no URL.
func (s *scanner) driverPassword(offset int) {
	if offset == 0 || spaceBytes[s.text[offset-1]] {
		return
	}
	before := lineBefore(s.text, offset)
	user := mysqlUser
	switch address := ahead(s.text, offset, maxName); {
	case contains(before, "jdbc:oracle", "sqlplus", "expdp", "impdp"):
		user = oracleUser
	case !hasPrefix(address, "@tcp(", "@unix(", "@(", "@/") && !contains(address, ".snowflakecomputing."):
		return
	}
	at := user().FindStringSubmatchIndex(before)
	if at != nil && !isBlank(before[at[2]:]) && before[at[2]] != '/' {
		s.add(offset-len(before)+at[2], offset, Assigned, false)
	}
}

// authorization finds the credentials after the name of an HTTP authentication scheme.
func (s *scanner) authorization(start, end int) {
	scheme := s.text[start:end]
	if s.text[end] != ' ' || !slices.Contains(authSchemes, scheme) {
		return
	}
	at := credentials().FindStringSubmatchIndex(ahead(s.text, end, maxValue))
	if at == nil {
		return
	}
	value := s.text[end+at[2] : end+at[3]]
	inHeader := strings.Contains(strings.ToLower(s.text[max(0, start-24):start]), "authorization")
	hasInnerCapital := scheme == "Basic" && value[1:] != strings.ToLower(value[1:])
	encoded := hasDigit(value) || strings.HasSuffix(value, "=") || hasInnerCapital
	if inHeader && encoded || isRandom(value) && !location().MatchString(value) {
		s.add(end+at[2], end+at[3], "Authorization value", false)
	}
}
