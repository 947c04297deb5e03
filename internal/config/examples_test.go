package config

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"reviewer/internal/text"
	"reviewer/provider"
)

func projectFile(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return text.Decode(data)
}

func TestExampleSettingsAreTheDefaults(t *testing.T) {
	example := projectFile(t, "config.example.toml")
	for _, m := range []machine{{user: example}, {repository: example}} {
		if got := m.config(t).Settings; !reflect.DeepEqual(got, defaults()) {
			t.Errorf("got %+v", got)
		}
	}
}

func TestExampleEndpointsWork(t *testing.T) {
	c := machine{providers: projectFile(t, "provider.example.toml")}.config(t)
	if _, found := c.endpoints[defaultEndpoint]; !found {
		t.Error("the example has no [provider]")
	}
	for name := range c.endpoints {
		if _, err := c.Routes(Role{Provider: name}); err != nil {
			t.Error(err)
		}
	}
}

// A key is explained if its paragraph has words before it, or its line has them after it. It may be commented out.
func TestExamplesExplainEveryKey(t *testing.T) {
	const words = `# .*\w+ \w+`
	for name, tables := range map[string][]reflect.Type{
		"config.example.toml": {reflect.TypeFor[Role](), reflect.TypeFor[Run](), reflect.TypeFor[Design](), reflect.TypeFor[Instructions](),
			reflect.TypeFor[Panel](), reflect.TypeFor[Member](), reflect.TypeFor[Gate](), reflect.TypeFor[Hook](), reflect.TypeFor[Server]()},
		"provider.example.toml": {reflect.TypeFor[provider.Endpoint]()},
	} {
		example := projectFile(t, name)
		for _, table := range tables {
			for key := range keys(table) {
				use := `(# ?)?(` + key + ` *=|\[[\w.]+\.` + key + `[].])`
				if !regexp.MustCompile(`(?m)^` + words + `.*\n(.+\n)*` + use + `|^` + use + `.*` + words).MatchString(example) {
					t.Errorf("%s does not explain %s", name, key)
				}
			}
		}
	}
}

func TestTheManualListsEverySetting(t *testing.T) {
	manual := projectFile(t, "docs/configuration.md")
	for _, table := range keys(reflect.TypeFor[Settings]()) {
		fields := table.Type
		if fields.Kind() != reflect.Struct {
			fields = fields.Elem()
		}
		for key := range keys(fields) {
			if !strings.Contains(manual, "| `"+key+"` |") {
				t.Errorf("docs/configuration.md has no row for %s", key)
			}
		}
	}
}
