package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"reviewer/review/lang/lex"

	"github.com/betterleaks/betterleaks/config"
	"github.com/pelletier/go-toml/v2"
)

// A rule describes the form of one vendor's token. Only the rules of betterleaks are used, not its detector: so
// nothing is validated online, and no setting or comment in a repository can switch a rule off.
type rule struct {
	ID          string
	Regex       string
	Keywords    []string // in lower case; one of them is in the token, or near it
	SecretGroup int
	Path        string // the rule is for some files only
	SkipReport  bool   // the rule finds something that is no secret, such as an account's name

	pattern func() *regexp.Regexp
}

// missingRules are forms that betterleaks lacks, or knows only next to the vendor's name.
var missingRules = []rule{
	{ID: "telegram-bot-token", Keywords: []string{":aa"}, Regex: `\d{8,10}:AA[\w-]{30,}`},
	{
		ID: "discord-webhook", Keywords: []string{"/api/webhooks/"},
		Regex: `discord(?:app)?\.com(/api/webhooks/\d+/[\w-]{40,})`,
	},
	{ID: "slack-webhook", Keywords: []string{"hooks.slack.com"}, Regex: `hooks\.slack\.com/[a-z]+/[\w/]{30,}`},
	{ID: "stripe-webhook-secret", Keywords: []string{"whsec_"}, Regex: `\bwhsec_[A-Za-z0-9+/]{16,}`},
	{ID: "google-oauth-secret", Keywords: []string{"gocspx-", "ya29."}, Regex: `\b(?:GOCSPX-|ya29\.)[\w.-]{28,}`},
	{ID: "api-key", Keywords: []string{"sk-"}, Regex: `\bsk-(?:(?:ant|proj|svcacct|admin)-[\w-]{24,}|[A-Za-z0-9]{30,})`},
	{ID: "aws-access-token", Keywords: []string{"akia", "asia"}, Regex: `\bA[KS]IA[A-Z0-9]{16}\b`},
	{ID: "private-key", Keywords: []string{"ls0tls1crudjti"}, // PEM in base64
		Regex: `LS0tLS1CRUdJTiB(?:SU0EgUFJJVkFURSBL|QUklWQVRFIEtF|FQyBQUklWQVRFIEtF|PUEVOU1NIIFBSSVZB)[\w+/=]{100,}`},
}

// A keyword wakes a rule.
type keyword struct {
	text string
	rule *rule
}

// keywords holds the keywords of all rules in use by their first bytes. It is built when a text first needs it.
var keywords = sync.OnceValue(func() *[trigrams][]keyword {
	var set struct{ Rules []rule }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &set); err != nil {
		panic("the built-in rules of betterleaks cannot be read: " + err.Error())
	}
	var index [trigrams][]keyword
	for _, r := range slices.Concat(missingRules, set.Rules) {
		if !r.isForToken() {
			continue
		}
		r.pattern = lex.LazyPattern(r.Regex)
		for _, word := range r.Keywords {
			index[trigramOf(word)] = append(index[trigramOf(word)], keyword{word, &r})
		}
	}
	return &index
})

// isForToken leaves out the rules that go by names and commands, which cannot tell a literal from code, and those
// for what is no secret.
func (r *rule) isForToken() bool {
	return r.Regex != "" && r.Path == "" && !r.SkipReport && !hasPrefix(r.ID, "generic-", "curl-") &&
		!contains(r.ID, "client-id", "-pub-", "-public-key", "connection-string")
}

// isPublic reports whether a token is often published on purpose, or short-lived: it is masked, but not reported.
func (r *rule) isPublic(token string) bool {
	return hasPrefix(r.ID, "jwt", "gcp-api-key", "posthog-project", "mapbox", "configcat") ||
		hasPrefix(r.ID, "devcycle-client", "devcycle-mobile") || contains(strings.ToLower(token), "_test")
}

// kind names what a rule finds, such as "github pat".
func (r *rule) kind() string {
	id, _, _ := strings.Cut(r.ID, ".")
	return strings.ReplaceAll(id, "-", " ")
}

// keywordsIn lists the keywords that a text in lower case holds, each once.
func keywordsIn(text string) []keyword {
	index := keywords()
	var found []keyword
	for i := range text {
		for _, k := range index[trigramOf(text[i:])] {
			if strings.HasPrefix(text[i:], k.text) && !slices.Contains(found, k) {
				found = append(found, k)
			}
		}
	}
	return found
}
