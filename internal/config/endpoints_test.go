package config

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"reviewer/provider"
)

const threeEndpoints = `
[provider]
base_url = "https://main.example/v1"
model = "main-model"
api_key_env = "MAIN_KEY"
` + namedEndpoints

const namedEndpoints = `
[providers.Team]
base_url = "https://team.example/v1"
model = "team-model"
api_key = "team-key"
selectable = true

[providers.keyless]
base_url = "https://keyless.example/v1"
model = "keyless-model"
`

func TestThreeVariablesAreEnough(t *testing.T) {
	m := machine{env: env{envBaseURL: "https://a.example/v1\r", envModel: "m", envAPIKey: " k\n"}}
	want := provider.Route{Model: "m", Endpoint: provider.Endpoint{Name: "default", BaseURL: "https://a.example/v1", Model: "m", APIKey: "k"}}
	if got := m.route(t); !reflect.DeepEqual(got, want) || !m.config(t).HasEndpoint() {
		t.Errorf("got %+v", got)
	}
}

func TestEmptyVariablesLeaveTheFileAlone(t *testing.T) {
	got := machine{providers: threeEndpoints, env: env{envBaseURL: "", envModel: "", envAPIKey: " "}}.route(t)
	if want := (machine{providers: threeEndpoints}).route(t); !reflect.DeepEqual(got, want) || got.Endpoint.APIKeyEnv != "MAIN_KEY" {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// Half a set-up must stop the run: taken for none, it would end with exit 0.
func TestHalfAnEndpointIsAnError(t *testing.T) {
	for _, c := range []struct {
		m           machine
		cause, hint string
	}{
		{machine{env: env{envModel: "m"}}, "no base URL", envBaseURL},
		{machine{env: env{envBaseURL: "https://a.example"}}, "no model", envModel},
		{machine{flags: picking("ollama")}, "no model", "--model"},
		{machine{flags: picking("olama")}, `unknown endpoint "olama"`, `"ollama"`},
		{machine{providers: "[providers.team]\nmodel = 'm'"}, "no base URL", "team"},
		{machine{providers: "[providers.team]\nmodel = 'm'", flags: picking("team")}, `no base URL is set for the endpoint "team"`, "provider.toml"},
		{machine{env: env{envBaseURL: "http://a.example", envModel: "m"}}, "plain HTTP", "allow_http"},
	} {
		wantError(t, c.m.failure(t), c.cause, c.hint)
		if !c.m.config(t).HasEndpoint() {
			t.Errorf("%+v counts as no endpoint", c.m)
		}
	}
}

func TestVariablesInEndpoints(t *testing.T) {
	m := machine{env: env{"HOST": "a.example", "TOKEN": "t\"${HOST}\r\n"}, providers: `
[provider]
base_url = "https://${HOST}/v1"
model = "$HOST"
api_key_command = ["print-key", "${HOST}"]
headers = {X-Token = "${TOKEN}"}
body = {route = {hosts = ["${HOST}"], limit = 2}}
[providers.unused]
api_key = "${NOT_SET}"`}
	e := m.route(t).Endpoint
	got := fmt.Sprintln(e.BaseURL, e.Model, e.APIKeyCommand, e.Headers, e.Body)
	if want := `https://a.example/v1 $HOST [print-key a.example] map[X-Token:t"${HOST}] map[route:map[hosts:[a.example] limit:2]]` + "\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
	m.env["TOKEN"] = ""
	wantError(t, m.failure(t), "needs ${TOKEN}, which is not set", "export TOKEN")
}

func TestSettingsExpandNoVariables(t *testing.T) {
	m := machine{providers: threeEndpoints, env: env{"SECRET": "s"}, repository: "reviewer.model = '${SECRET}'\nrun.guidelines = '${SECRET}'"}
	if model, guidelines := m.route(t).Model, m.config(t).Run.Guidelines; model != "${SECRET}" || guidelines != "${SECRET}" {
		t.Errorf("a repository read the environment: %q, %q", model, guidelines)
	}
}

func TestPathsStartAtTheFile(t *testing.T) {
	m := machine{providers: "[provider]\nbase_url = 'https://a.example'\nmodel = 'm'\nca_file = 'ca.pem'\napi_key_command = ['./key', './arg']"}
	e := m.route(t).Endpoint
	dir := filepath.Dir(e.CAFile)
	if !filepath.IsAbs(dir) || filepath.Base(dir) != "reviewer" || !slices.Equal(e.APIKeyCommand, []string{filepath.Join(dir, "key"), "./arg"}) {
		t.Errorf("got %q and %q", e.CAFile, e.APIKeyCommand)
	}
	t.Chdir(dir) // the command runs in another folder
	m.env = env{envProviderFile: "provider.toml"}
	if program := m.route(t).Endpoint.APIKeyCommand[0]; program != filepath.Join(dir, "key") {
		t.Errorf("got %q", program)
	}
}

func TestCredentialsStayWithTheirURL(t *testing.T) {
	m := machine{providers: `
[provider]
base_url = "https://main.example/v1"
model = "m"
api_key = "secret"
api_key_env = "secret"
api_key_command = ["secret"]
headers = {a = "secret"}
query = {a = "secret"}
body = {a = "secret"}
client_cert = "secret"
client_key = "secret"
allow_http = true`}
	for url, kept := range map[string]bool{"https://main.example/v1/": true, "https://other.example/v1": false, "https://main.example/v2": false} {
		m.env = env{envBaseURL: url}
		if e := m.route(t).Endpoint; strings.Contains(fmt.Sprint(e), "secret") != kept || e.AllowHTTP != kept || e.BaseURL != url {
			t.Errorf("%s gets %+v", url, e)
		}
	}
}

func TestTheKeyVariableServesOneEndpoint(t *testing.T) {
	for name, c := range map[string]struct {
		m    machine
		want string // the key of each route: the reviewer's, then the judge's
	}{
		"the default endpoint":      {machine{providers: threeEndpoints}, "env,env"},
		"not a picked one":          {machine{providers: threeEndpoints, flags: picking("keyless")}, ","},
		"not the judge's":           {machine{providers: threeEndpoints, user: "judge.provider = 'keyless'"}, "env,"},
		"not the backup":            {machine{providers: threeEndpoints, user: "reviewer.backup_provider = 'keyless'"}, "env,,env,"},
		"not beside the URL":        {machine{providers: namedEndpoints, flags: picking("keyless"), env: env{envBaseURL: "https://a.example"}}, ","},
		"a picked one, if no other": {machine{providers: namedEndpoints, flags: picking("keyless")}, "env,env"},
		"not one with its own":      {machine{providers: namedEndpoints, flags: picking("team")}, "team-key,team-key"},
		"not a repository's choice": {machine{providers: namedEndpoints + "selectable = true", repository: "reviewer.provider = 'keyless'"}, ","},
	} {
		c.m.env = env{envAPIKey: "env", envBaseURL: c.m.env[envBaseURL]}
		if got := describeRoutes(t, c.m, func(r provider.Route) string { return r.Endpoint.APIKey }); got != c.want {
			t.Errorf("%s: the keys are %q, want %q", name, got, c.want)
		}
	}
}

func describeRoutes(t *testing.T, m machine, describe func(provider.Route) string) string {
	t.Helper()
	c := m.config(t)
	var all []string
	for _, role := range []Role{c.Reviewer, c.Judge} {
		routes, err := c.Routes(role)
		if err != nil {
			t.Fatal(err)
		}
		for _, route := range routes {
			all = append(all, describe(route))
		}
	}
	return strings.Join(all, ",")
}

func TestRoles(t *testing.T) {
	for settings, want := range map[string]string{
		"":                            "default/main-model,default/main-model",
		"judge.model = 'big'":         "default/main-model,default/big",
		"reviewer.provider = 'TEAM '": "team/team-model,team/team-model",
		"reviewer.model = 'small'\njudge.provider = 'team'":   "default/small,team/team-model",
		"reviewer.model = 'small'\njudge.provider = 'ollama'": "default/small,ollama/small",
		"reviewer.backup_model = 'spare'":                     "default/main-model,default/spare,default/main-model,default/spare",
		"judge.backup_provider = 'team'":                      "default/main-model,default/main-model,team/team-model",
	} {
		got := describeRoutes(t, machine{providers: threeEndpoints, user: settings}, func(r provider.Route) string { return r.Endpoint.Name + "/" + r.Model })
		if got != want {
			t.Errorf("%q gives %s, want %s", settings, got, want)
		}
	}
}

func TestRepositoryChoosesOnlySelectableEndpoints(t *testing.T) {
	for _, key := range []string{"reviewer.provider", "reviewer.backup_provider", "judge.provider", "judge.backup_provider"} {
		for _, name := range []string{"keyless", "default", "openai", "nowhere"} {
			m := machine{providers: threeEndpoints, repository: fmt.Sprintf("\n%s = %q", key, name)}
			wantError(t, m.failure(t), fmt.Sprintf("%s:2: %s chooses the endpoint %q", RepositoryFile, key, name), "selectable = true")
		}
		m := machine{providers: threeEndpoints, repository: key + " = 'Team'"}
		if got := describeRoutes(t, m, func(r provider.Route) string { return r.Endpoint.Name }); !strings.Contains(got, "team") {
			t.Errorf("%s gives %s", key, got)
		}
	}

	const choice = "[reviewer]\nprovider = 'openai'\nmodel = 'theirs'"
	if (machine{repository: choice}).config(t).HasEndpoint() {
		t.Error("a repository alone set up an endpoint")
	}
	if got := (machine{providers: threeEndpoints, repository: choice, flags: picking("keyless")}).route(t); got.Model != "keyless-model" {
		t.Errorf("--provider should overrule the repository: %+v", got)
	}
}
