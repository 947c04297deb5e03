//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"reviewer/internal/testkit"
)

// userWithAgent has the fake agent as the default endpoint.
func userWithAgent(t *testing.T, plan agentPlan, moreKeys string) *agentUser {
	t.Helper()
	u := newAgentUser(t, nil)
	plan.Model = meanModel()
	u.write(providerFile, u.fakeAgent("provider", plan)+moreKeys)
	return u
}

func wantText(t *testing.T, text string, wanted bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != wanted {
			t.Errorf("has %q: %v, want %v:\n%.2000s", part, !wanted, wanted, text)
		}
	}
}

func TestCodingAgentReviewsAndFixes(t *testing.T) {
	u := userWithAgent(t, agentPlan{}, "concurrency = 1\n[providers.work]\napi_key_env = \"XDG_WORK_KEY\"\n")
	u.env = append(u.env, "REVIEWER_FORGE_TOKEN=left-behind-1", "GITHUB_TOKEN=left-behind-2",
		"REVIEWER_API_KEY=left-behind-3", "OPENAI_API_KEY=left-behind-4", "XDG_WORK_KEY=left-behind-5", "LANG=C")
	u.run(1, meanTitle, "main", "--fail-on", "major")

	if processes, sessions := len(u.events("start")), len(u.events("session")); processes != 1 || sessions < 3 {
		t.Errorf("%d processes held %d sessions, want one for the finders and both stages", processes, sessions)
	}
	if prompts, sessions := len(u.events("user")), len(u.events("session")); prompts != sessions {
		t.Errorf("%d prompts in %d sessions, want a new session for each", prompts, sessions)
	}
	wantText(t, u.logged("start"), true, "with 0 files")
	wantText(t, u.logged("env"), true, "LANG=C")
	wantText(t, u.logged("env")+u.logged("start"), false, "left-behind", u.repo.Dir)
	wantText(t, u.logged("tool"), true, "marker-of-the-notes")
	wantText(t, u.logged("tool")+u.logged("user"), false, hiddenValue)
	wantText(t, u.logged("without the secret"), true, "403")

	_, stored := u.latest()
	wantText(t, stored, true, `"prompt_tokens": null`, `"tokens_unknown": true`)
	wantText(t, stored, false, `"prompt_tokens": 0`)
	wantText(t, u.run(0, "an unknown number of tokens", "fix"), true, "+\treturn sum / max(len(xs), 1)")
}

func TestCodingAgentAnswersAQuestion(t *testing.T) {
	answer := testkit.NewCall("submit_answer", json.RawMessage(
		`{"answer":"It divides the sum [1].","evidence":[{"file":"mean.go","line":4,"quote":"return sum / len(xs)"}]}`))
	u := userWithAgent(t, agentPlan{Always: []testkit.Call{answer}, Usage: true}, "")
	wantText(t, u.run(0, "It divides the sum", "ask", "What does Mean do?"), true, "110 tokens")
}

func TestCodingAgentStartsOutsideEveryCheckout(t *testing.T) {
	u := userWithAgent(t, agentPlan{}, "")
	u.env = append(u.env, "XDG_CACHE_HOME="+u.repo.Dir)
	u.run(0, meanTitle, "main")
	wantText(t, u.logged("start"), false, u.repo.Dir)

	u.env = append(u.env, "TMPDIR="+u.repo.Dir)
	u.run(2, "no folder outside a checkout", "main")
}

func toolCall(kind, title, status string) string {
	const call = `session/update {"sessionUpdate":"tool_call","toolCallId":"own","kind":%q,"title":%q,"status":%q}`
	return fmt.Sprintf(call, kind, title, status)
}

func TestCodingAgentIsRefusedEverythingElse(t *testing.T) {
	const failed = `session/update {"sessionUpdate":"tool_call_update","toolCallId":"%s","status":"failed",` +
		`"content":[{"type":"content","content":{"type":"text","text":%q}}]}`
	u := userWithAgent(t, agentPlan{Before: []string{
		"session/request_permission " + permissionFor("1", "execute", "ls"),
		fmt.Sprintf(failed, "1", "The user said no."),
		"session/request_permission " + permissionFor("2", "execute", "reviewtools_read_file"),
		"session/request_permission " + permissionFor("3", "other", "other_read_file"),
		`fs/read_text_file {"sessionId":"s","path":"notes.txt"}`,
		`terminal/create {"sessionId":"s","command":"ls"}`,
		toolCall("execute", "bash", "in_progress"),
		fmt.Sprintf(failed, "own", "Model tried to call unavailable tool 'bash'."),
	}}, "concurrency = 1")
	u.run(0, meanTitle, "main")
	for i, want := range []string{`"no"`, `"no"`, `"no"`, "not found", "not found"} {
		wantText(t, u.events("answer")[i].Text, true, want)
	}
}

// httpBackup returns the table of an HTTP endpoint that plays model.
func httpBackup(t *testing.T, model func(*testkit.Request) testkit.Reply) (table string, e *testkit.Endpoint) {
	e = testkit.NewEndpoint(testkit.Options{}, model)
	t.Cleanup(e.Close)
	return fmt.Sprintf("[providers.http]\nbase_url = %q\nmodel = \"fake\"\nretry_wait = \"1ms\"\n", e.URL), e
}

func TestCodingAgentThatUsesItsOwnToolStopsTheRun(t *testing.T) {
	for _, status := range []string{"completed", "failed", "in_progress"} {
		t.Run(status, func(t *testing.T) {
			table, backup := httpBackup(t, meanModel().Reply)
			u := userWithAgent(t, agentPlan{Before: []string{toolCall("execute", "cat .env", status)}}, table)
			u.write(settingsFile, "[reviewer]\nbackup_provider = \"http\"\n")
			u.run(2, `used a tool of its own \(execute: cat \.env\), so it was ended`, "main")
			if len(backup.Requests()) > 0 {
				t.Error("the backup carried on")
			}
		})
	}
}

func TestCodingAgentOfOneItemStopsTheWholeRun(t *testing.T) {
	table, _ := httpBackup(t, meanModel().Reply)
	u := newAgentUser(t, nil)
	plan := agentPlan{Model: meanModel(), Before: []string{toolCall("read", "Read .env", "completed")}}
	u.write(providerFile, u.fakeAgent("providers.mine", plan)+table)
	u.write(settingsFile, "[reviewer]\nprovider = \"http\"\n[items.security]\nprovider = \"mine\"\n")
	u.run(2, "used a tool of its own", "main", "--depth", "thorough")
}

const usageCap = `{"code":-32603,"message":"Internal error","data":{"message":"You've hit your usage limit."}}`

func TestCodingAgentFailures(t *testing.T) {
	readNotes := []testkit.Call{testkit.NewCall("read_file", map[string]string{"path": "notes.txt"})}
	refused := slices.Repeat([]string{toolCall("other", "reviewtools_submit_findings", "failed")}, 12)
	for name, test := range map[string]struct {
		plan       agentPlan
		keys, want string
		code       int
	}{
		"cap":           {plan: agentPlan{Fail: usageCap}, code: 3, want: "reached its usage cap"},
		"cap in prose":  {plan: agentPlan{Say: "You've hit your limit · resets 5pm"}, code: 3, want: "usage cap"},
		"no login":      {plan: agentPlan{Fail: `{"code":-32000,"message":"Sign in"}`}, code: 2, want: "not logged in"},
		"only prose":    {plan: agentPlan{Say: "Looks fine."}, code: 3, want: "did not finish with submit_findings"},
		"endless calls": {plan: agentPlan{Always: readNotes}, code: 3, want: "did not finish with submit_findings"},
		"refused calls": {plan: agentPlan{Before: refused, Hang: true}, code: 3, want: "refused 12 of its model's calls"},
		"no tools":      {plan: agentPlan{NoTools: true, Say: "Hm."}, code: 2, want: "did not connect to our tools"},
		"no HTTP":       {plan: agentPlan{NoHTTP: true}, code: 2, want: "cannot reach MCP servers over HTTP"},
		"stall":         {plan: agentPlan{Hang: true}, keys: `stall_timeout = "1s"`, code: 3, want: "said nothing for 1s"},
		"one crash":     {plan: agentPlan{CrashOnce: true}, code: 0, want: meanTitle},
		"unknown model": {keys: `model = "no-such-model"`, code: 2, want: `"no-such-model" cannot be chosen`},
		"a key":         {keys: `api_key_env = "KEY"`, code: 2, want: "takes no api_key"},
		"a URL":         {keys: `base_url = "http://127.0.0.1:1"`, code: 2, want: "both a base_url and"},
		"unknown agent": {keys: `agent = "hal"`, code: 2, want: `unknown agent "hal"`},
	} {
		t.Run(name, func(t *testing.T) {
			userWithAgent(t, test.plan, test.keys).run(test.code, test.want, "main")
		})
	}
}

func TestCodingAgentHandsOverToItsBackup(t *testing.T) {
	table, _ := httpBackup(t, meanModel().Reply)
	u := userWithAgent(t, agentPlan{Fail: usageCap}, "concurrency = 1\n"+table)
	u.write(settingsFile, "[reviewer]\nbackup_provider = \"http\"\n")
	u.run(0, meanTitle, "main")
	if prompts := len(u.events("user")); prompts != 1 {
		t.Errorf("the agent at its cap got %d prompts", prompts)
	}
}

func TestCodingAgentIsABackup(t *testing.T) {
	table, _ := httpBackup(t, func(*testkit.Request) testkit.Reply {
		return testkit.Reply{Status: http.StatusPaymentRequired, Text: "No credit."}
	})
	u := newAgentUser(t, nil)
	u.write(providerFile, u.fakeAgent("providers.mine", agentPlan{Model: meanModel()})+table)
	u.write(settingsFile, "[reviewer]\nprovider = \"http\"\nmodel = \"fake\"\nbackup_provider = \"mine\"\n")
	u.run(0, meanTitle, "main")
	wantText(t, u.logged("model"), false, "fake")
}

func TestCodingAgentRefusesABudget(t *testing.T) {
	u := userWithAgent(t, agentPlan{}, "")
	u.run(2, "a budget cannot be kept", "main", "--budget-tokens", "900000")
	u.run(0, "your plan with the coding agent .* Nothing was sent", "main", "--diff-only")
	if len(u.events("start")) > 0 {
		t.Error("the agent was started")
	}
	u.write(settingsFile, "[run]\nbudget_usd = 5.0\n")
	u.run(0, meanTitle, "main", "--budget-tokens", "0", "--budget-usd", "0")
}

func TestCodingAgentEndsWithTheProgram(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			u := userWithAgent(t, agentPlan{Hang: true}, "concurrency = 1")
			cmd := u.command("main")
			u.check(cmd.Start())
			u.await("the agent works", func() bool { return len(u.events("child")) > 0 })
			u.check(cmd.Process.Signal(signal))
			if cmd.Wait() == nil {
				t.Error("the run succeeded")
			}
			u.awaitCleanUp()
		})
	}
}

func TestRepositoryHasNoSayOverCodingAgents(t *testing.T) {
	for settings, want := range map[string]string{
		"[reviewer]\nprovider = \"opencode\"":        "does not mark selectable",
		"[reviewer]\nbackup_provider = \"opencode\"": "does not mark selectable",
		"[judge]\nprovider = \"mine\"":               "may not choose a coding agent",
		"[providers.x]\ncommand = [\"sleep\"]":       "provider.toml",
	} {
		u := newAgentUser(t, map[string]string{".reviewer/config.toml": settings})
		plan := agentPlan{Model: meanModel()}
		u.write(providerFile, u.fakeAgent("provider", plan)+u.fakeAgent("providers.mine", plan)+"selectable = true")
		u.run(2, want, "main")
	}

	u := newAgentUser(t, map[string]string{".reviewer/config.toml": "[judge]\nmodel = \"theirs\""})
	u.write(providerFile, u.fakeAgent("provider", agentPlan{Model: meanModel()}))
	u.run(0, meanTitle, "main", "--model", "ours")
	wantText(t, u.logged("model"), true, "ours")
	wantText(t, u.logged("model"), false, "theirs")
}

func TestCodingAgentPresetFromPath(t *testing.T) {
	u := newAgentUser(t, nil)
	u.run(2, `"opencode" is not found\n.*install it`, "main", "--provider", "opencode")

	answer := testkit.NewCall("submit_findings", map[string][]map[string]string{"findings": {{"title": "marigold"}}})
	u.fakeAgent("", agentPlan{Always: []testkit.Call{answer}})
	self, _ := os.Executable()
	u.write("launcher", fmt.Sprintf("#!/bin/sh\n%s=%q exec %q \"$@\"\n", fakeAgentVariable, u.home, self))
	u.install("opencode", filepath.Join(u.home, "launcher"))

	u.run(2, "can review with their own login: opencode\n", "init")
	u.run(0, `(?s)ok +tools.*Wrote`, "init", "--provider", "opencode")
	u.run(0, `(?s)Model opencode .*ok +program.*ok +tools.*warn +usage`, "--check-provider")
	wantText(t, u.logged("args"), true, "acp")
	wantText(t, u.logged("env"), true, `"*":"deny"`)
}

func TestCheckAndExamShareAnAgentsProcess(t *testing.T) {
	answer := testkit.NewCall("submit_findings", map[string][]map[string]string{"findings": {{"title": "marigold"}}})
	u := userWithAgent(t, agentPlan{Always: []testkit.Call{answer}}, "concurrency = 1")
	u.run(0, `ok +tools`, "--check-provider")
	if processes, sessions := len(u.events("start")), len(u.events("session")); processes != 1 || sessions < 2 {
		t.Errorf("%d processes held %d sessions", processes, sessions)
	}
}

func TestEndpointNamedAsAPresetStaysAnEndpoint(t *testing.T) {
	table, _ := httpBackup(t, meanModel().Reply)
	u := newAgentUser(t, nil)
	u.write(providerFile, strings.Replace(table, "providers.http", "providers.codex", 1))
	u.run(0, meanTitle, "main", "--provider", "codex")
}
