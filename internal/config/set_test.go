package config

import (
	"strings"
	"testing"
)

func set(t *testing.T, before, dotted string, words ...string) (string, error) {
	t.Helper()
	key, err := ParseKey(dotted)
	if err != nil {
		return "", err
	}
	after, err := Set("config.toml", []byte(before), key, words)
	return string(after), err
}

func TestSetKeepsTheLayout(t *testing.T) {
	for _, c := range []struct{ before, key, value, after string }{
		{"", "run.depth", "quick", "[run]\ndepth = 'quick'\n"},
		{"[run] # ours", "run.max_turns", "3", "[run] # ours\nmax_turns = 3"},
		{"[Run]\nDepth='quick' # why\n", "RUN.depth", "thorough", "[Run]\nDepth='thorough' # why\n"},
		{"[run]\nexclude = [\n  'a',\n] # why\n", "run.exclude", "[]", "[run]\nexclude = [] # why\n"},
		{"[run]\nguidelines = '''\n[judge]\n'''\n", "run.timeout", "5m", "[run]\nguidelines = '''\n[judge]\n'''\ntimeout = '5m'\n"},
		{"run.depth = 'quick'\n[fix]\n", "run.budget_usd", "2", "run.depth = 'quick'\nrun.budget_usd = 2.0\n[fix]\n"},
		{"judge = { model = 'a' }\n", "judge.model", "b", "judge = { model = 'b' }\n"},
		{"judge = { model = 'a' }\n", "judge.provider", "b", "judge = { model = 'a', provider = 'b' }\n"},
		{"[items]\na = {}\n", "items.a.model", "m", "[items]\na = { model = 'm' }\n"},
		{"[items.a]\n", "items.'b c'.model", "m", "[items.a]\n\n[items.'b c']\nmodel = 'm'\n"},
		{"\uFEFF[run]\r\n", "run.tone", "a\n[b]'", "\uFEFF[run]\r\ntone = \"a\\n[b]'\"\r\n"},
	} {
		if after, err := set(t, c.before, c.key, c.value); err != nil || after != c.after {
			t.Errorf("%s in %q gives %q, %v", c.key, c.before, after, err)
		}
	}
}

func TestSetRefusesWhatCannotWork(t *testing.T) {
	for line, cause := range map[string]string{
		"depth quick": `unknown key "depth"`, "run quick": "is a table", "run.depth a b": "takes one value", "run.depth.x a": "unknown key",
		"run.timeout 5": "not a duration", "design.enabled maybe": "true or false", "gates.1.name x": "list of tables",
		"run.exclude [a": "not a glob", "run.guideline_files ../a.md": "cannot hold", "a=b c": "is not a key",
	} {
		words := strings.Fields(line)
		_, err := set(t, "", words[0], words[1:]...)
		wantError(t, err, cause, "")
	}
}
