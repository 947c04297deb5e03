package acp

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"reviewer/internal/problem"
	"reviewer/provider/tool"
)

// serverName is what agents call our MCP server. They put it before the names of its tools. It is not
// "reviewer", since users give that name to `reviewer mcp` in the same agents, and our permissions must not cover that.
const serverName = "reviewtools"

// Preface comes first in a prompt. It also keeps an agent from reading the prompt as a slash command.
const Preface = `Your working folder is empty. Use only the tools of the MCP server "` + serverName + `"; ` +
	"their names may have a prefix. Any other tool ends this task as a failure.\n\n"

// systemPrompt replaces an agent's own, which is long and is about tools that it no longer has.
const systemPrompt = "Follow the instructions in the user's message, and use only the tools that you are offered."

// A preset says how a known agent is run. The zero value is for an agent of which nothing is known.
type preset struct {
	program string
	install string   // where the user gets it
	start   []string // the arguments that make it speak the protocol
	login   []string // the variables that hold its login or find its settings; a final * matches any ending

	// These switch its own tools off.
	args        []string
	env         map[string]string
	sessionMeta string                          // JSON for the _meta of session/new
	policy      func(toolNames []string) string // a file for --policy

	toolPrefix    string // keeps our tools' names apart from those of its own
	lastUsageOnly bool   // the usage that it reports is that of its last request alone
}

var presets = map[string]preset{
	"opencode": {
		program: "opencode",
		install: "the npm package opencode-ai",
		start:   []string{"acp"},
		login:   []string{"OPENCODE_API_KEY", "OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR"},
		env: map[string]string{
			"OPENCODE_DISABLE_AUTOUPDATE":     "1",
			"OPENCODE_DISABLE_PROJECT_CONFIG": "1",
			"OPENCODE_DISABLE_CLAUDE_CODE":    "1",
			// An agent of our own, since the user's settings may give the built-in ones any permission.
			"OPENCODE_CONFIG_CONTENT": `{"share":"disabled","default_agent":"reviewer-backend","agent":{` +
				`"title":{"disable":true},"reviewer-backend":{"mode":"primary","prompt":"` + systemPrompt + `",` +
				`"permission":{"*":"deny","` + serverName + `_*":"allow"}}}}`,
		},
		lastUsageOnly: true,
	},
	"codex": {
		program: "codex-acp",
		install: "the npm package @zed-industries/codex-acp",
		login:   []string{"CODEX_HOME", "CODEX_API_KEY"},
		args: eachAfter("-c",
			"features.shell_tool=false", "features.unified_exec=false", "features.multi_agent=false",
			"features.plugins=false", "features.apps=false", "features.goals=false", "features.hooks=false",
			"analytics.enabled=false", `web_search="disabled"`, "project_doc_max_bytes=0",
			`sandbox_mode="read-only"`, `approval_policy="on-request"`),
	},
	"gemini-cli": {
		program: "gemini",
		install: "the npm package @google/gemini-cli",
		start:   []string{"--acp"},
		login: []string{
			"GEMINI_API_KEY", "GEMINI_CLI_HOME", "GOOGLE_CLOUD_*", "GOOGLE_GENAI_*", "GOOGLE_APPLICATION_CREDENTIALS",
		},
		args: []string{"--allowed-mcp-server-names", serverName, "--extensions", "none"},
		// It ignores our MCP server in a folder that it does not trust. This one is empty.
		env:        map[string]string{"GEMINI_CLI_TRUST_WORKSPACE": "true"},
		policy:     geminiPolicy,
		toolPrefix: "code_", // denying its read_file would hide ours too
	},
	"qwen-code": {
		program: "qwen",
		install: "the npm package @qwen-code/qwen-code",
		start:   []string{"--acp"},
		login:   []string{"QWEN_HOME", "DASHSCOPE_API_KEY", "BAILIAN_CODING_PLAN_API_KEY"},
		args: []string{
			"--approval-mode", "default", "--system-prompt", systemPrompt, "--extensions", "none",
			"--allowed-mcp-server-names", serverName,
			"--allowed-tools", "mcp__" + serverName, // it does not name the tool when it asks for permission
			"--exclude-tools", "tool_search,agent,task_stop,send_message,skill,list_directory,read_file,grep_search," +
				"glob,edit,write_file,run_shell_command,todo_write,web_fetch,web_search,save_memory,monitor," +
				"ask_user_question,exit_plan_mode",
		},
	},
	"claude-code": {
		program: "claude-agent-acp",
		install: "the npm package @agentclientprotocol/claude-agent-acp",
		login:   []string{"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN"},
		sessionMeta: `{"disableBuiltInTools":true,"claudeCode":{"options":{"tools":[],"settingSources":[],` +
			`"strictMcpConfig":true,"allowedTools":["mcp__` + serverName + `"]}}}`,
	},
	"copilot": {
		program: "copilot",
		install: "the npm package @github/copilot",
		start:   []string{"--acp", "--stdio"},
		login:   []string{"COPILOT_HOME", "COPILOT_GITHUB_TOKEN"},
		args: []string{
			"--deny-tool=shell,write,url", "--allow-tool=" + serverName,
			"--excluded-tools=bash,powershell,view,create,edit,apply_patch,grep,glob,task,skill,web_fetch,web_search",
			"--disable-builtin-mcps", "--no-custom-instructions",
		},
	},
	"cursor": {
		program: "cursor-agent",
		install: "cursor.com/cli",
		start:   []string{"acp"},
		login:   []string{"CURSOR_API_KEY", "CURSOR_CONFIG_DIR"},
	},
}

// PresetNames lists the known agents in order.
func PresetNames() []string { return slices.Sorted(maps.Keys(presets)) }

// Installed lists the known agents that are on PATH. It runs none.
func Installed() []string {
	return slices.DeleteFunc(PresetNames(), func(name string) bool {
		_, err := presets[name].findProgram(nil)
		return err != nil
	})
}

// findProgram returns the path of the command's program, or else of the preset's.
func (p preset) findProgram(command []string) (string, error) {
	name := p.program
	hint := "install it (" + p.install + ") and log in, or give its path as command in provider.toml"
	if len(command) > 0 {
		name = command[0]
		hint = "install it, or correct command in provider.toml"
	}
	path, err := exec.LookPath(name)
	if err != nil || !filepath.IsAbs(path) { // a relative path would lead into the checkout
		return "", problem.New(fmt.Sprintf("the coding agent's program %q is not found", name), hint)
	}
	return path, nil
}

// arguments returns those of the user's command, and then the preset's.
func (p preset) arguments(command []string) []string {
	args := slices.Clone(command[min(1, len(command)):])
	for _, arg := range p.start {
		if !slices.Contains(args, arg) {
			args = append(args, arg)
		}
	}
	return append(args, p.args...)
}

func eachAfter(flag string, values ...string) []string {
	var args []string
	for _, value := range values {
		args = append(args, flag, value)
	}
	return args
}

// geminiPolicy denies every tool but the named ones. A pattern would list our tools, and then deny their calls.
func geminiPolicy(toolNames []string) string {
	var quoted []string
	for _, name := range toolNames {
		quoted = append(quoted, string(tool.Encode("mcp_"+serverName+"_"+name)))
	}
	return "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 900\n" +
		"[[rule]]\ntoolName = [" + strings.Join(quoted, ", ") + "]\ndecision = \"allow\"\npriority = 950\n"
}

// SwitchesToolsOff reports whether the named preset does anything about the agent's own tools.
func SwitchesToolsOff(name string) bool {
	p := presets[name]
	return len(p.args) > 0 || len(p.env) > 0 || p.sessionMeta != ""
}
