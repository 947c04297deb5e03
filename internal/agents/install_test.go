package agents

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tailscale/hujson"
)

func scratch(t *testing.T) Scope {
	return Scope{Home: t.TempDir(), Getenv: func(string) string { return "" }}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := (&userFile{path: path, mode: 0o600}).write([]byte(content)); err != nil {
		t.Fatal(err)
	}
}

func read(path string) string {
	data, _ := os.ReadFile(path) // a missing file reads as ""
	return string(data)
}

func must(t *testing.T, wantChange bool) func(bool, error) {
	return func(changed bool, err error) {
		t.Helper()
		if err != nil || changed != wantChange {
			t.Fatalf("changed: %v, error: %v", changed, err)
		}
	}
}

func TestEachAgentGetsItsPublishedForm(t *testing.T) {
	const run = `r agent-hook run --agent `
	for name, want := range map[string]struct{ file, content, reply string }{
		"claude": {".claude/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"` + run + `claude","timeout":30}]}]}}`, `{"decision":"block","reason":"go on"}`},
		"codex":  {".codex/hooks.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"` + run + `codex","timeout":30}]}]}}`, `{"decision":"block","reason":"go on"}`},
		"gemini": {".gemini/settings.json", `{"hooks":{"AfterAgent":[{"hooks":[{"type":"command","command":"` + run + `gemini","timeout":30000}]}]}}`, `{"decision":"deny","reason":"go on"}`},
		"cursor": {".cursor/hooks.json", `{"version":1,"hooks":{"stop":[{"command":"` + run + `cursor","timeout":30}]}}`, `{"followup_message":"go on"}`},
		"qwen":   {".qwen/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"` + run + `qwen","timeout":30000}]}]}}`, `{"decision":"block","reason":"go on"}`},
		"droid":  {".factory/settings.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"` + run + `droid","timeout":30}]}]}}`, `{"decision":"block","reason":"go on"}`},
		"grok":   {".grok/hooks/reviewer.json", `{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"` + run + `grok","timeout":30}]}]}}`, `{"decision":"block","reason":"go on"}`},
		"zcode":  {".zcode/cli/config.json", `{"hooks":{"events":{"Stop":[{"hooks":[{"type":"command","command":"` + run + `zcode","timeout":30}]}]}}}`, `{"decision":"block","reason":"go on"}`},
		"copilot": {
			".copilot/hooks/reviewer.json",
			`{"version":1,"hooks":{"agentStop":[{"type":"command","bash":"` + run + `copilot","powershell":"& ` + run + `copilot","timeoutSec":30}]}}`,
			`{"decision":"block","reason":"go on"}`,
		},
	} {
		s := scratch(t)
		a, _ := Named(name)
		must(t, true)(a.Install(s, a.Command("r", "")))
		path := filepath.Join(s.Home, want.file)
		if got, _ := hujson.Minimize([]byte(read(path))); string(got) != want.content {
			t.Errorf("%s: %s", name, got)
		}
		var reply strings.Builder
		if err := a.Reply(&reply, "go on"); err != nil || reply.String() != want.reply+"\n" {
			t.Errorf("%s replies %s, %v", name, &reply, err)
		}
		must(t, true)(uninstall(a, s))
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}

var settings = []string{
	`{"z":1,"a":"\u00e9 <b>"}`,
	"{\n\t\"z\": 1.50,\n\t\"hooks\": {\n\t\t\"BeforeTool\": []\n\t}\n}",
	"{\n    \"hooks\": {\"AfterAgent\": [\n      {\"hooks\": [{\"command\": \"mine\"}]} // my own\n    ]},\n    \"a\": null\n}\n",
	"// top\n{\n  /* first */ \"z\": [1, 2,], // about z\n  // at the end\n}\n// bottom\n",
	"{\n  // only this\n}\n",
	"{\n  \"hooks\": 1,\n  \"hooks\": {\"x\": 2}\n}\n",
}

func TestInstallingAndUndoingKeepEveryByte(t *testing.T) {
	a, _ := Named("Gemini CLI")
	for _, clean := range settings {
		for _, original := range []string{clean, byteOrderMark + strings.ReplaceAll(clean, "\n", "\r\n")} {
			s := scratch(t)
			path := a.HookFile(s)
			put(t, path, original)
			must(t, true)(a.Install(s, a.Command("/old/reviewer", "")))
			must(t, true)(a.Install(s, a.Command("reviewer", "major")))
			must(t, false)(a.Install(s, a.Command("reviewer", "major")))

			installed := read(path)
			standard, err := hujson.Standardize([]byte(strings.TrimPrefix(installed, byteOrderMark)))
			var decoded map[string]json.RawMessage
			if err != nil || json.Unmarshal(standard, &decoded) != nil || strings.Count(string(decoded["hooks"]), runWords) != 1 {
				t.Errorf("%v in\n%s", err, installed)
			}
			if strings.Contains(original, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("mixed line ends in %q", installed)
			}
			must(t, true)(uninstall(a, s))
			must(t, false)(uninstall(a, s))
			if read(path) != original {
				t.Errorf("%q became %q", original, read(path))
			}
		}
	}
}

func TestUninstallingKeepsWhatWasAddedBesideOurs(t *testing.T) {
	a, _ := Named("gemini")
	s := scratch(t)
	put(t, a.HookFile(s), "{\"hooks\": {\"AfterAgent\": [{\"hooks\": [ // two\n{\"command\": \"r"+runWords+"gemini\"}, {\"command\": \"mine\"}]}]}}")
	must(t, true)(uninstall(a, s))
	if got, want := read(a.HookFile(s)), "{\"hooks\": {\"AfterAgent\": [{\"hooks\": [ // two\n {\"command\": \"mine\"}]}]}}"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestADamagedFileIsLeftAlone(t *testing.T) {
	a, _ := Named("claude-code")
	for _, content := range []string{`{"a": `, `[]`, `{"hooks": []}`, `{"hooks": {"Stop": {}}}`, `{"a": 1,}`, "{} {}", "\xff\xfe{\x00}\x00"} {
		s := scratch(t)
		put(t, a.HookFile(s), content)
		if _, err := a.Install(s, a.Command("r", "")); err == nil || !strings.Contains(err.Error(), a.HookFile(s)) || read(a.HookFile(s)) != content {
			t.Errorf("%q: %v", content, err)
		}
	}
}

func TestLinksAreFollowedOnlyInTheHomeFolder(t *testing.T) {
	a, _ := Named("claude")
	s, target := scratch(t), filepath.Join(t.TempDir(), "settings.json")
	put(t, target, "{}\n")
	put(t, filepath.Join(s.Home, ".claude", "other"), "")
	if err := os.Symlink(target, a.HookFile(s)); err != nil {
		t.Skip(err)
	}
	if _, err := a.Install(Scope{Project: s.Home}, a.Command("r", "")); err == nil || read(target) != "{}\n" {
		t.Errorf("a project's link was followed: %v", err)
	}
	must(t, true)(a.Install(s, a.Command("r", "")))
	if !strings.Contains(read(target), runWords) {
		t.Errorf("the link's target is %q", read(target))
	}
	must(t, true)(uninstall(a, s))
	if read(a.HookFile(s)) != "{}\n" {
		t.Errorf("got %q", read(a.HookFile(s)))
	}
}

func uninstall(a Agent, s Scope) (changed bool, err error) {
	files, err := a.Uninstall(s)
	return len(files) > 0, err
}
