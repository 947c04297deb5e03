package redact

import (
	"regexp"
	"strings"
	"sync"
)

// A vendor issues tokens that can be told by their form alone.
type vendor struct {
	kind     string
	prefixes string // separated by spaces
	rest     string // pattern of what follows the prefix
	public   bool   // often published on purpose, or short-lived: masked, but never certain
}

var vendors = []vendor{
	{kind: "AWS access key", prefixes: "AKIA ASIA", rest: `[A-Z0-9]{16}\b`},
	{kind: "GitHub token", prefixes: "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", rest: `\w{30,}`},
	{kind: "GitLab token", prefixes: "glpat- gldt- glrt- glptt- gloas-", rest: `[\w-]{20,}(\.\w{2}\.\w{9})?`},
	{kind: "Slack token", prefixes: "xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp-", rest: `\d[\w-]{16,}`},
	{kind: "Slack webhook", prefixes: "hooks.slack.com/", rest: `(services|workflows|triggers)/[\w/]{30,}`},
	{kind: "Discord webhook", prefixes: "discord.com/api/webhooks/", rest: `\d+/[\w-]{40,}`},
	{kind: "Stripe key", prefixes: "sk_live_ rk_live_ whsec_", rest: `[A-Za-z0-9]{16,}`},
	{kind: "Stripe test key", prefixes: "sk_test_ rk_test_", rest: `[A-Za-z0-9]{16,}`, public: true},
	{kind: "Anthropic key", prefixes: "sk-ant-", rest: `[\w-]{24,}`},
	{kind: "OpenAI key", prefixes: "sk-proj- sk-svcacct- sk-admin-", rest: `[\w-]{24,}`},
	{kind: "API key", prefixes: "sk- sk-or-v1- gsk_ xai- pplx-", rest: `[A-Za-z0-9]{30,}`},
	{kind: "Google API key", prefixes: "AIza", rest: `[\w-]{35,}`, public: true},
	{kind: "Google OAuth secret", prefixes: "GOCSPX- ya29.", rest: `[\w-]{28,}`},
	{kind: "Hugging Face token", prefixes: "hf_", rest: `[A-Za-z0-9]{34,}`},
	{kind: "npm token", prefixes: "npm_", rest: `[A-Za-z0-9]{36,}`},
	{kind: "PyPI token", prefixes: "pypi-AgE", rest: `[\w-]{50,}`},
	{kind: "RubyGems key", prefixes: "rubygems_", rest: `[a-f0-9]{48}\b`},
	{kind: "Docker token", prefixes: "dckr_pat_", rest: `[\w-]{24,}`},
	{kind: "SendGrid key", prefixes: "SG.", rest: `[\w-]{20,}\.[\w-]{40,}`},
	{kind: "Shopify token", prefixes: "shpat_ shpca_ shppa_ shpss_", rest: `[a-fA-F0-9]{32}\b`},
	{kind: "DigitalOcean token", prefixes: "dop_v1_ doo_v1_ dor_v1_", rest: `[a-f0-9]{64}\b`},
	{kind: "Databricks token", prefixes: "dapi", rest: `[a-f0-9]{32}\b`},
	{kind: "Vault token", prefixes: "hvs. hvb.", rest: `[A-Za-z0-9]{24}[\w-]*`},
	{kind: "Grafana token", prefixes: "glsa_ glc_", rest: `[A-Za-z0-9+/]{32}[\w+/=]*`},
	{kind: "Atlassian token", prefixes: "ATATT3", rest: `[\w=-]{100,}`},
	{kind: "Linear key", prefixes: "lin_api_", rest: `[A-Za-z0-9]{40}\b`},
	{kind: "age key", prefixes: "AGE-SECRET-KEY-1", rest: `[A-Z0-9]{58}\b`},
	{kind: "private key", prefixes: "LS0tLS1CRUdJTiBSU0EgUFJJVkFURSBL LS0tLS1CRUdJTiBQUklWQVRFIEtF " +
		"LS0tLS1CRUdJTiBFQyBQUklWQVRFIEtF LS0tLS1CRUdJTiBPUEVOU1NIIFBSSVZB", rest: `[\w+/=]{100,}`}, // PEM in base64
	{kind: "JSON web token", prefixes: "eyJ", rest: `[\w-]{8,}\.ey[\w-]{8,}\.[\w-]{8,}`, public: true},
}

type tokenForm struct {
	vendor
	prefix  string
	pattern func() *regexp.Regexp
}

// tokenForms holds every vendor's prefixes by their first byte.
var tokenForms = sync.OnceValue(func() *[256][]tokenForm {
	var forms [256][]tokenForm
	for _, v := range vendors {
		pattern := lazyPattern("^" + v.rest)
		for prefix := range strings.FieldsSeq(v.prefixes) {
			forms[prefix[0]] = append(forms[prefix[0]], tokenForm{v, prefix, pattern})
		}
	}
	return &forms
})

func lazyPattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// vendorToken finds a token that begins with the word at start.
func vendorToken(text string, start int) []span {
	forms := tokenForms()[text[start]]
	for i := range forms {
		form := &forms[i]
		if !strings.HasPrefix(text[start:], form.prefix) {
			continue
		}
		offset := start + len(form.prefix)
		if rest := form.pattern().FindString(ahead(text, offset, maxValue)); rest != "" {
			return []span{{start, offset + len(rest), form.kind, !form.public && !isSample(rest)}}
		}
	}
	return nil
}
