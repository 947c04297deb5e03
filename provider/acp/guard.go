package acp

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"reviewer/provider/tool"
)

// startGrace is how long a call may be shown as running before it counts as used. Agents show a call that way before
// they ask for permission, and before they find that the model has made the tool up.
const startGrace = 5 * time.Second

// notRun matches what agents say of a call that they have not carried out. They say it on the first line; further
// down, such words are a command's own output.
var notRun = regexp.MustCompile(
	`(?i)^.*(unavailable tool|not found in registry|no such tool|unknown tool|denied by policy|unsupported call)`)

// harmlessCalls only list what MCP servers offer. Codex cannot switch them off.
var harmlessCalls = regexp.MustCompile(`^Tool: (codex|` + serverName + `)/list_mcp_resource(s|_templates)$`)

// A guard follows the tool calls of one conversation. It permits ours, refuses all others, and reports one that has
// been carried out all the same.
type guard struct {
	ourCall *regexp.Regexp // matches the whole name or title of a call of our tools
	onUse   func(call string)

	mu    sync.Mutex
	calls map[sdk.ToolCallId]*toolCall
}

// A toolCall is what an agent has told of a call so far.
type toolCall struct {
	title   string
	kind    sdk.ToolKind
	named   bool // it has been named as one of ours
	refused bool
	running bool
	ended   bool
}

// newGuard takes the names of our tools. uniqueNames says that none of the agent's own can have such a name.
func newGuard(toolNames []string, uniqueNames bool, onUse func(call string)) *guard {
	var quoted []string
	for _, name := range toolNames {
		quoted = append(quoted, regexp.QuoteMeta(name))
	}
	name := "(" + strings.Join(quoted, "|") + ")"
	// Such as reviewtools_grep, mcp__reviewtools__grep, "Tool: reviewtools/grep"
	// and "grep (reviewtools MCP Server): {…}".
	serverFirst := `(Tool: |MCP: |mcp_+)?` + serverName + `(_|__|/|-|\.|: )` + name
	toolFirst := name + ` \(` + serverName + ` MCP Server\)(: .*)?`
	if uniqueNames {
		toolFirst += `|` + name + `\(.*` // Gemini CLI leaves the server out: "code_grep(pattern: x)"
	}
	return &guard{
		ourCall: regexp.MustCompile(`(?s)^(` + serverFirst + `|` + toolFirst + `)$`),
		onUse:   onUse,
		calls:   map[sdk.ToolCallId]*toolCall{},
	}
}

// isOurs does not go by the title alone: that of a shell command or a web request is text that the model chose.
func (c *toolCall) isOurs() bool {
	return c.named && c.kind != sdk.ToolKindExecute && c.kind != sdk.ToolKindFetch
}

func (c *toolCall) isForeign() bool {
	return !c.isOurs() && c.kind != sdk.ToolKindThink && !harmlessCalls.MatchString(c.title)
}

func (c *toolCall) String() string {
	return strings.TrimPrefix(string(c.kind)+": "+cmp.Or(c.title, "unnamed"), ": ")
}

// take observes the call that an update tells of, if any, and returns its news.
func (g *guard) take(update sdk.SessionUpdate) (news sdk.ToolCallUpdate, isCall bool) {
	news, isCall = callIn(update)
	if !isCall {
		return news, false
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if update.ToolCall != nil {
		g.begin(news.ToolCallId)
	}
	g.observe(news)
	return news, true
}

// count returns how many calls are known.
func (g *guard) count() int {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.calls)
}

// begin forgets an ended call that had the id of a new one. Agents take the ids from the model's server, and some
// servers give every call the same.
func (g *guard) begin(id sdk.ToolCallId) {
	if earlier := g.calls[id]; earlier != nil && earlier.ended {
		delete(g.calls, id)
	}
}

// record adds an update to what is known of its call.
func (g *guard) record(update sdk.ToolCallUpdate) *toolCall {
	call := g.calls[update.ToolCallId]
	if call == nil {
		call = &toolCall{}
		g.calls[update.ToolCallId] = call
	}
	title, _ := update.Title.Value()
	name, _ := update.Name.Value()
	kind, _ := update.Kind.Value()
	meta, _ := update.Meta.Value()
	var qwen struct{ ToolName string }
	_ = json.Unmarshal(tool.Encode(meta), &qwen) // other agents have other shapes

	call.title = cmp.Or(call.title, title, name, qwen.ToolName)
	call.kind = cmp.Or(kind, call.kind)
	call.named = call.named || slices.ContainsFunc([]string{title, name, qwen.ToolName}, g.ourCall.MatchString)
	return call
}

// decide answers a request for permission. It never grants one for good, which agents would write into their settings.
func (g *guard) decide(request sdk.RequestPermissionRequest) sdk.RequestPermissionOutcome {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.begin(request.ToolCall.ToolCallId)
	call := g.record(request.ToolCall)
	answer := sdk.PermissionOptionKindAllowOnce
	if !call.isOurs() {
		answer = sdk.PermissionOptionKindRejectOnce
		call.refused = true
		call.running = false
	}
	for _, option := range request.Options {
		if option.Kind == answer {
			return sdk.NewRequestPermissionOutcomeSelected(option.OptionId)
		}
	}
	return sdk.NewRequestPermissionOutcomeCancelled()
}

// observe records the agent's news of a call, and reports a foreign one that has run.
func (g *guard) observe(update sdk.ToolCallUpdate) {
	_, isKnown := g.calls[update.ToolCallId]
	call := g.record(update)
	used := false
	switch status, _ := update.Status.Value(); status {
	case sdk.ToolCallStatusInProgress:
		if !call.running {
			call.running = true
			time.AfterFunc(startGrace, func() { g.reportRunning(call) })
		}
	case sdk.ToolCallStatusCompleted:
		used = true
		call.ended = true
	case sdk.ToolCallStatusFailed: // as is a command that has run, and exited with 1
		neverStarted := !isKnown && call.title == "" // as when Gemini CLI finds fault with the arguments
		used = !neverStarted && !call.refused && !notRun.MatchString(textOf(update))
		call.ended = true
		call.running = false
	}
	if used && call.isForeign() {
		g.onUse(call.String())
	}
}

func (g *guard) reportRunning(call *toolCall) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if call.running && call.isForeign() {
		g.onUse(call.String())
	}
}

// endTurn reports the calls that are still running when the agent says that it is done.
func (g *guard) endTurn() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, call := range g.calls {
		if call.running && call.isForeign() {
			g.onUse(call.String())
		}
		call.running = false
		call.ended = true
	}
}
