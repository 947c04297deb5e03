package agents

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func FuzzStop(f *testing.F) {
	f.Add(`{"cwd":"/a","workspace_roots":["/c:/b"],"stop_hook_active":true,"loop_count":1}`)
	f.Add(byteOrderMark + `{"hookEventName":"stop","reason":"end_turn","extra":{"attempt":0}}`)
	f.Fuzz(func(t *testing.T, input string) {
		stop, err := Agent{}.ReadStop(strings.NewReader(input))
		if dirs := stop.Dirs(); err == nil && (len(dirs) == 0 || len(dirs) > maxRoots) {
			t.Errorf("%d folders", len(dirs))
		}
	})
}

// FuzzHookFiles checks that in any file which takes our hook, it is there once and can be removed.
func FuzzHookFiles(f *testing.F) {
	f.Add(`{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}],"events":{}}} // end`)
	f.Add("a: |\n  text\nhooks:\n  pre_verify:\n  - command: mine\n\nb: 1\n")
	f.Add("hooks: {} # none\nb: 1")
	f.Fuzz(func(t *testing.T, content string) {
		if strings.Contains(content, "agent-hook") {
			return
		}
		for _, a := range known {
			command := a.Command("r", "")
			once, err := a.format.with([]byte(content), command)
			if err != nil {
				continue
			}
			if twice, err := a.format.with(once, command); err != nil || string(twice) != string(once) {
				t.Errorf("%s: %q became %q: %v", a.Name, once, twice, err)
			}
			rest, _, err := a.format.without(once)
			if err != nil || strings.Contains(string(rest), runWords) {
				t.Errorf("%s: %q is left of %q: %v", a.Name, rest, once, err)
			}
			if a.Name == "hermes" && otherSettings(content) != otherSettings(string(rest)) {
				t.Errorf("%q became %q", content, rest)
			}
		}
	})
}

// otherSettings returns the keys of a YAML file other than hooks. A last line may gain its line break.
func otherSettings(source string) string {
	settings := map[string]any{}
	if yaml.Unmarshal([]byte(strings.TrimSuffix(source, "\n")+"\n"), &settings) != nil {
		return "unreadable"
	}
	delete(settings, "hooks")
	encoded, _ := yaml.Marshal(settings)
	return string(encoded)
}
