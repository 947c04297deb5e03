package config

import (
	"strings"
	"testing"
)

func (m machine) shown(t *testing.T) string {
	t.Helper()
	out, err := m.config(t).Show()
	if err == nil {
		_, err = ParseTOML("shown", []byte(out))
	}
	if err != nil {
		t.Errorf("%v in:\n%s", err, out)
	}
	return out
}

func TestShowMasksSecrets(t *testing.T) {
	issued := "ghp_" + strings.Repeat("hUsh7q2Kx", 4)
	got := machine{
		env: env{envAPIKey: "hush", "GATEWAY_TOKEN": "hush", "REGION": "north"},
		providers: `
[provider]
base_url = "https://${REGION}.example/${GATEWAY_TOKEN}/v1?key=hush&hush"
model = "shown-model"
proxy = "http://user:hush@proxy.example:3128"
headers = {X-Team = "hush"}
query = {code = "hush"}
body = {auth = {tokens = ["hush"]}}

[providers."a b"]
base_url = "https://user:hush@b.example/` + issued + `"
api_key = "hush"
api_key_env = "sk-hush"
api_key_command = ["vault", "--token=hush"]

[providers.c]
base_url = "hush"
api_key_env = "C_KEY"
model = "${NOT_SET}"`,
	}.shown(t)
	if strings.Contains(strings.ToLower(got), "hush") {
		t.Errorf("a secret is shown:\n%s", got)
	}
	for _, want := range []string{
		"provider.toml\n", "depth = 'standard'", "https://north.example/***/v1?key=***&***", "shown-model", "api_key = '***'",
		"@proxy.example:3128", "X-Team", "vault", "C_KEY", "${NOT_SET}",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

func TestShowSaysWhatCannotWork(t *testing.T) {
	for _, settings := range []string{"reviewer.provider = 'nowhere'\njudge.provider = 'team'", "judge.provider = 'nowhere'"} {
		if got := (machine{providers: threeEndpoints, user: settings}).shown(t); !strings.Contains(got, `# Not usable: unknown endpoint "nowhere"`) {
			t.Errorf("%q gives:\n%s", settings, got)
		}
	}
	if got := (machine{}).shown(t); strings.Contains(got, "Not usable") || !strings.Contains(got, "No file was read") {
		t.Errorf("no set-up gives:\n%s", got)
	}
}
