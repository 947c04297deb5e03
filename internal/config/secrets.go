package config

import (
	"regexp"
	"slices"
	"strings"

	"reviewer/provider"
)

// minSecretBytes keeps placeholders such as "x" or "ollama" from counting as keys.
const minSecretBytes = 8

var credentialVariable = regexp.MustCompile(`(?i)(^|_)(api_?key|key|token|secret|password|passwd)$`)

// plainVariables hold no secret, though provider.toml may name them, and few programs run without them.
var plainVariables = []string{"HOME", "PATH", "USER", "USERPROFILE", "TMPDIR", "XDG_CONFIG_HOME"}

// IsCredential reports whether a variable's name says that its value is a secret.
func IsCredential(name, value string) bool {
	return len(value) >= minSecretBytes && credentialVariable.MatchString(name)
}

// WithoutKeys returns an environment less all that may hold an endpoint's key, and the values that no output may show:
// those keys, the addresses of webhooks, and the variables that are named like secrets.
func (c *Config) WithoutKeys(environ []string) (kept, secrets []string) {
	variables, keys := []string{envAPIKey, envBaseURL}, []string{c.env(envAPIKey)}
	for _, name := range provider.PresetNames() {
		variables = append(variables, strings.ToUpper(name)+"_API_KEY")
	}
	for _, e := range c.endpoints {
		variables, keys = append(variables, strings.ToUpper(e.APIKeyEnv)), append(keys, strings.TrimSpace(e.APIKey))
		rewrite(e, func(text string) string {
			for _, match := range reference.FindAllString(text, -1) {
				variables = append(variables, strings.ToUpper(strings.Trim(match, "${}")))
			}
			return text
		})
		keys = append(keys, c.env(e.APIKeyEnv))
	}
	variables = slices.DeleteFunc(variables, func(name string) bool { return name == "" || slices.Contains(plainVariables, name) })
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		if slices.Contains(variables, strings.ToUpper(name)) && secretVariable.MatchString(name) {
			keys = append(keys, strings.TrimSpace(value))
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool { return len(key) < minSecretBytes })
	secrets = slices.Clone(keys)
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		holdsKey := func(key string) bool { return strings.Contains(value, key) }
		if !slices.Contains(variables, strings.ToUpper(name)) && !slices.ContainsFunc(keys, holdsKey) {
			kept = append(kept, pair)
		}
		isWebhook := slices.ContainsFunc(c.Hooks, func(h Hook) bool { return h.URLEnv == name }) && IsWebURL(strings.TrimSpace(value))
		if IsCredential(name, value) || isWebhook {
			secrets = append(secrets, value)
		}
	}
	return kept, secrets
}
