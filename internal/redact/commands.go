package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"reviewer/review/lang/lex"
)

// Parts of the patterns below. A command may be a list of strings, and go on over escaped line ends.
const (
	anyArguments = `^(?:[^\n|;&]|\\\r?\n| "[^"\n]*"| '[^'\n]*')*?`
	gap          = `(?:[ \t]+|["'], *)`
	flagStart    = `[\s"']`
	argument     = `(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"'\\;|&<-][^\s"'\\;|` + "`" + `]*))`
	userName     = gap + `["']?[\w.@-]+`
)

// flagged is the pattern of the argument of one of some flags.
func flagged(flags string) string {
	return anyArguments + flagStart + `(?:` + flags + `)` + gap + argument
}

// afterUser is the pattern of a password that a sign parts from a user's name, with or without quotes around both.
func afterUser(sign string) string {
	return strings.ReplaceAll(`(?:"[^"\n§]*§([^"\n]+)"|'[^'\n§]*§([^'\n]+)'|[^\s"'§]*§`, "§", sign) + argument + `)`
}

// commandForms holds programs, functions and SQL keywords, with the pattern of what follows them. The first group that
// matches is a password. Flags that are named for a secret, such as --password, need no entry.
var commandForms = []struct{ programs, pattern string }{
	{"curl http https", anyArguments + flagStart + `(?:-[a-zA-Z]*[uU]|--(?:proxy-)?user|-a|--auth)(?:` + gap + `|=)?` +
		afterUser(":")},
	{
		"mysql mysqldump mysqladmin mysqlimport mariadb mariadb-dump 7za 7zz unrar",
		anyArguments + flagStart + `-p` + argument,
	},
	{"sshpass mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh twine", flagged("-p")},
	{"login create-keychain unlock-keychain",
		`^(?:[ \t]+[\w.:/$-]+)?(?:[ \t]+-(?:[^\n|;&]|\\\r?\n)*?)??[ \t]+-p` + gap + argument},
	{"sqlcmd bcp isql zip unzip ipmitool", flagged("-P")},
	{"mosquitto_pub mosquitto_sub", flagged("-P")}, //nolint:misspell // the programs' names
	{"ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd", flagged("-w")},
	{"redis-cli valkey-cli", flagged("-a")},
	{"ssh-keygen", flagged("-N|-P")},
	{"plink pscp", flagged("-pw")},
	{"signtool", flagged("/p")},
	{"openssl", anyArguments + flagStart + `(?:pass:|-k +)` + argument},
	{"smbclient rpcclient", anyArguments + `\s-U *` + afterUser("%")},
	{"lftp", anyArguments + `\s-u *` + afterUser(",")},
	{"htpasswd", `^ +-\w*b\w*(?: +[^\s|>]+){1,2} +` + argument + `[ \t]*(?:$|[\r\n|>&;)])`},
	{"add_user change_password", `^ +[\w.@-]+ +` + argument},
	{"vault", `^ login +([\w.-]{16,})\s`},
	{"net", `^ (?:user` + userName + `|use(?: \w:)? \S+)` + gap + argument + ` /(?:add|user)`},
	{"snmp-server", `^ community +` + argument},
	{"CURLOPT_USERPWD", `^(?:,| =>) *` + afterUser(":")},
	{"WiFi", `^\.begin\([^,\n]+, *"([^"\n]+)"`},
	{"ConvertTo-SecureString", `^(?: +-(?:String|AsPlainText|Force))* +(?:"([^"\n]+)"|'([^'\n]+)')`},
	{"echo printf", `^(?: -\w+| '%s')* +(?:` + afterUser(":") + ` *\| *(?:sudo )?(?:chpasswd|base64)|` +
		`["']?(?:[^\s:]+:){4}([^\s"']+)["']? *>+ *\S*pgpass|` +
		argument + ` *\|[^\n|]*(?:--password-stdin|sudo -S|passwd --stdin|--with-token|--passphrase-fd|secret create))`},
	{"btoa b64encode encode64 strict_encode64 base64_encode", `^\(b?["'][\w.@-]+:([^\s"':/][^\s"']*)["']`},
	{"IDENTIFIED identified", `(?i)^(?:\s+WITH\s+\w+)?\s+(?:BY|AS)\s+(?:PASSWORD\s+)?` +
		`(?:'([^'\n]+)'|"([^"\n]+)" *[;\r\n]|([\w#$]*\d[\w#$]*) *;)`},
	{"INSERT insert", `(?i)^\s+INTO\s+\S+\s*\(([^()]+)\)\s*VALUES\s*`}, // its group is the list of columns
}

// commands holds the patterns of commandForms by program.
var commands = sync.OnceValue(func() map[string]func() *regexp.Regexp {
	patterns := map[string]func() *regexp.Regexp{}
	for _, form := range commandForms {
		pattern := lex.LazyPattern(form.pattern)
		for program := range strings.FieldsSeq(form.programs) {
			patterns[program] = pattern
		}
	}
	return patterns
})

var (
	// A string with any prefix or cast, a call with a string, another call, or a word. Only some dialects have \'.
	sqlValue = lex.LazyPattern(`^\s*(?:(?:\w+ ?)?'((?:\\.|''|[^'])*)'(?:::\w+)?|` +
		`\w+\('([^'\n]*)'[^()]*(?:\([^()]*\))?\)|\w+\((?:[^()]|\([^()]*\))*\)|"[^"\n]*"|[^,()']*)\s*[,)]`)
	commandEnds = byteSet(" \t\r\n\"'(,")
	nextRow     = lex.LazyPattern(`^\s*,?\s*\(`)
)

// command finds the password among the arguments of the program text[start:end].
func (s *scanner) command(start, end int) {
	program := s.text[start:end]
	pattern, known := commands()[program]
	if !known || !commandEnds[s.text[end]] && !hasPrefix(s.text[end:], ".begin(") {
		return
	}
	match := pattern().FindStringSubmatchIndex(statementAt(s.text, end))
	if match == nil {
		return
	}
	from, to := firstGroup(match)
	value := s.text[end+from : end+to]
	switch {
	case strings.EqualFold(program, "insert"):
		s.insertedRows(strings.Split(value, ","), end+match[1])
	case len(value) >= 4 && !isBlank(value) && !portMapping().MatchString(value):
		s.add(end+from, end+to, Assigned, false)
	}
}

// A container's image may have a program's name, and its -p publishes a port.
var portMapping = lex.LazyPattern(`^[\d.]+(?::\d+)+$`)

// insertedRows finds the values that an SQL INSERT gives to columns that are named for a secret.
func (s *scanner) insertedRows(columns []string, offset int) {
	names := make([]name, len(columns))
	for i, column := range columns {
		names[i].words = splitName(column)
		names[i].level = nameSecrecy(names[i].words)
	}
	if !slices.ContainsFunc(names, func(n name) bool { return n.level > related }) {
		return
	}
	for {
		opening := nextRow().FindString(ahead(s.text, offset, maxName))
		if opening == "" {
			return
		}
		offset += len(opening)
		for _, n := range names {
			match := sqlValue().FindStringSubmatchIndex(ahead(s.text, offset, maxValue))
			if match == nil {
				return
			}
			if n.level > related && (match[2] >= 0 || match[4] >= 0) {
				from, to := firstGroup(match)
				s.offer(n, offset+from, offset+to, given)
			}
			offset += match[1]
		}
	}
}
