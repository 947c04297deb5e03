package agents

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestDroidGetsTheHookInTheFileThatItReads(t *testing.T) {
	a, _ := Named("Factory Droid")
	s := scratch(t)
	settings := a.HookFile(s)
	must(t, true)(a.Install(s, a.Command("r", "")))
	hooks := filepath.Join(s.Home, ".factory", "hooks.json")
	const original = "{\n  \"PreToolUse\": []\n}\n"
	put(t, hooks, original)
	must(t, true)(a.Install(s, a.Command("r", "")))
	if !strings.Contains(read(hooks), "\n  \"Stop\": [") {
		t.Errorf("hooks.json is %s", read(hooks))
	}
	must(t, true)(uninstall(a, s))
	if read(hooks) != original || read(settings) != "" {
		t.Errorf("left: %q and %q", read(hooks), read(settings))
	}
}

func TestOpenCodeGetsAPluginAndKeepsAnother(t *testing.T) {
	a, _ := Named("opencode")
	s := scratch(t)
	s.Getenv = func(name string) string { return map[string]string{"XDG_CONFIG_HOME": s.Home}[name] }
	path := filepath.Join(s.Home, "opencode", "plugins", "reviewer.js")
	must(t, true)(a.Install(s, a.Command(`'/a "b"/r'`, "")))
	must(t, false)(a.Install(s, a.Command(`'/a "b"/r'`, "")))
	if !strings.Contains(read(path), `command = "'/a \"b\"/r' agent-hook run --agent opencode"`) {
		t.Errorf("the plugin is %s", read(path))
	}
	must(t, true)(uninstall(a, s))
	if _, err := os.Stat(path); err == nil {
		t.Error("the plugin is left")
	}
	put(t, path, "// mine\n")
	must(t, false)(uninstall(a, s))
	if _, err := a.Install(s, a.Command("r", "")); err == nil || read(path) != "// mine\n" {
		t.Errorf("another plugin was replaced: %v", err)
	}
}

func TestHermesConfigKeepsEveryOtherLine(t *testing.T) {
	a, _ := Named("hermes")
	for clean, afterwards := range map[string]string{
		"":                                 "",
		"# only this\n":                    "",
		"model:   x # mine\n\n":            "",
		"a: |\n  text\nhooks_auto: true\n": "",
		"a: 1\nhooks: # mine\n    pre_tool_call:\n    - command: x\nb: 2\n":               "",
		"a: 1\nhooks:\n  pre_verify:\n  - command: x\n    timeout: 5\n":                   "",
		"a: 1\nhooks:\n  pre_verify:\n    # first\n    - command: x\n\n# about b\nb: 2\n": "",
		"a: 1":                             "a: 1\n",
		"a: 1\nhooks: {}\nb: 2\n":          "a: 1\nb: 2\n",
		"a: 1\nhooks:\nb: 2\n":             "a: 1\nb: 2\n",
		"a: 1\nhooks: null\n":              "a: 1\n",
		"a: 1\nhooks:\n  pre_verify: []\n": "a: 1\n",
	} {
		for _, saved := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return byteOrderMark + "# top\r\n" + strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			s := scratch(t)
			path := a.HookFile(s)
			put(t, path, saved(clean))
			must(t, true)(a.Install(s, a.Command("/old/reviewer", "")))
			must(t, true)(a.Install(s, a.Command("'/a: #b/r'", "")))
			must(t, false)(a.Install(s, a.Command("'/a: #b/r'", "")))
			var config struct {
				Hooks map[string][]struct{ Command string }
			}
			err := yaml.Unmarshal([]byte(read(path)), &config)
			if list := config.Hooks["pre_verify"]; err != nil || len(list) == 0 || list[0].Command != a.Command("'/a: #b/r'", "") {
				t.Errorf("%v in\n%s", err, read(path))
			}
			must(t, true)(uninstall(a, s))
			must(t, false)(uninstall(a, s))
			if afterwards == "" {
				afterwards = clean
			}
			if read(path) != saved(afterwards) {
				t.Errorf("%q became %q", saved(clean), read(path))
			}
		}
	}
}

func TestHermesConfigThatCannotBeEditedIsLeftAlone(t *testing.T) {
	a, _ := Named("hermes")
	for _, content := range []string{
		"a: [", "- a\n", "{a: 1}\n", "hooks: {x: []}\n", "hooks: 1\n", "hooks:\n  pre_verify: [{command: x}]\n",
		"a: 1\n---\nb: 2\n", "a: &h\n  x: []\nhooks: *h\n", "\xff\xfea\x00:\x00",
	} {
		s := scratch(t)
		put(t, a.HookFile(s), content)
		if _, err := a.Install(s, a.Command("r", "")); err == nil || read(a.HookFile(s)) != content {
			t.Errorf("%q: %v", content, err)
		}
	}
	if _, err := a.Install(Scope{Project: t.TempDir()}, a.Command("r", "")); err == nil {
		t.Error("a hook that Hermes would not read was installed in a project")
	}
}

func TestWhichStopsAreFinal(t *testing.T) {
	for _, c := range []struct {
		agent, event string
		final        bool
	}{
		{"droid", `{"stop_hook_active": true}`, true},
		{"qwen", `{"stop_hook_active": true}`, false},
		{"hermes", `{"tool_name": null, "extra": {"attempt": 0, "coding": true}}`, false},
		{"hermes", `{"extra": {"attempt": 1}}`, true},
		{"zcode", `{"hookEventName": "Stop", "stopHookActive": false}`, false},
		{"zcode", `{"hookEventName": "Stop", "stopHookActive": true}`, true},
		{"grok", `{"hookEventName": "stop", "reason": "end_turn"}`, false},
		{"grok", `{"hookEventName": "stop", "reason": "shutdown"}`, true},
		{"claude", `{"hookEventName": "stop", "reason": "channel_closed"}`, true},
		{"cursor", `{"hookEventName": "stop", "reason": "end_turn"}`, true},
		{"cursor", `{"hook_event_name": "stop", "status": "completed"}`, false},
	} {
		a, _ := Named(c.agent)
		if stop, err := a.ReadStop(strings.NewReader(c.event)); err != nil || stop.Final() != c.final {
			t.Errorf("%s %s: %+v, %v", c.agent, c.event, stop, err)
		}
	}
}

func TestHermesEntryIsRemovedWhole(t *testing.T) {
	const before = "hooks:\n  pre_verify:\n  - command: mine\n"
	const after = "\n# about b\nb: 2\n"
	ours := "  - command: r" + runWords + "hermes\n\n# longer\n    timeout: 60\n"
	if rest, _, err := (hermesHooks{}).without([]byte(before + ours + after)); err != nil || string(rest) != before+after {
		t.Errorf("got %q, %v", rest, err)
	}
	for _, lineBreak := range []string{"\r", "\u0085", "\u2028"} {
		source := "a: \"x" + lineBreak + " y\"\nhooks:\n  pre_verify:\n  - command: r" + runWords + "hermes\n  - command: mine\n"
		if rest, _, err := (hermesHooks{}).without([]byte(source)); err == nil {
			t.Errorf("with %q, got %q", lineBreak, rest)
		}
	}
}

func TestUninstallNamesItsFilesAndKeepsOneThatOverrides(t *testing.T) {
	a, _ := Named("droid")
	s := scratch(t)
	settings := a.HookFile(s)
	must(t, true)(a.Install(s, a.Command("r", "")))
	hooks := filepath.Join(filepath.Dir(settings), "hooks.json")
	put(t, hooks, "{}\n")
	must(t, true)(a.Install(s, a.Command("r", "")))
	files, err := a.Uninstall(s)
	if err != nil || !slices.Equal(files, []string{hooks, settings}) || read(hooks) != "{}\n" {
		t.Errorf("%q, %v; hooks.json is %q", files, err, read(hooks))
	}
}

func TestHookInputPastALimitIsRefused(t *testing.T) {
	for want, input := range map[string]string{
		"over 16 MB":       `{}` + strings.Repeat(" ", maxInputBytes),
		"over 100 folders": `{"workspace_roots":[""` + strings.Repeat(`,""`, maxRoots) + `]}`,
	} {
		if _, err := (Agent{}).ReadStop(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOpenCodePluginGoesOnAfterAFailedPrompt(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs node and sh")
	}
	plugin, _ := openCodePlugin{}.with(nil, `echo '{"reason":"news"}'`)
	const driver = `
let prompts = 0
const promptAsync = async () => { if (++prompts == 1) throw new Error("down"); return { error: {} } }
const hooks = await Reviewer({ client: { session: { get: async () => ({}), promptAsync } }, directory: "." })
for (const _ of [1, 2, 3]) {
  await hooks["chat.message"]({ sessionID: "s" }, { message: {} })
  await hooks.event({ event: { type: "session.idle", properties: { sessionID: "s" } } })
}
console.log(prompts)`
	out, err := exec.Command("node", "--input-type=module", "-e", string(plugin)+driver).CombinedOutput()
	if err != nil || string(out) != "3\n" {
		t.Errorf("%v: %s", err, out)
	}
}
