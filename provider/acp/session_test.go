package acp

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"reviewer/provider/tool"
)

// A script returns the result of a request. It may write other messages to out first.
type script func(method, params string, out io.Writer) string

// scripted returns an agent with no program, and a process for it that lives in memory.
func scripted(t testing.TB, answer script) (*Agent, *process) {
	a := &Agent{
		settings: Settings{Name: "x", StallTimeout: time.Minute, Timeout: time.Minute},
		starting: make(chan struct{}, 1),
	}
	a.banned, a.ban = context.WithCancelCause(context.Background())
	stdin, toStdin := io.Pipe()
	stdout, toStdout := io.Pipe()
	p := &process{exited: make(chan struct{})}
	p.stop = sync.OnceFunc(func() {
		close(p.exited)
		stdin.Close()
		stdout.Close()
	})
	t.Cleanup(p.stop)
	p.connect(toStdin, stdout)
	go func() {
		sessions := 0
		for lines := bufio.NewScanner(stdin); lines.Scan(); {
			var request struct {
				ID, Params json.RawMessage
				Method     string
			}
			if json.Unmarshal(lines.Bytes(), &request) != nil || request.Method == "" || request.ID == nil {
				continue
			}
			result := answer(request.Method, string(request.Params), toStdout)
			if result == "" && request.Method == sdk.AgentMethodSessionNew {
				sessions++
				result = fmt.Sprintf(`{"sessionId":"s%d"}`, sessions)
			} else if result == "" {
				result = `{"stopReason":"end_turn"}`
			}
			fmt.Fprintf(toStdout, `{"jsonrpc":"2.0","id":%s,"result":%s}`+"\n", request.ID, result)
		}
	}()
	return a, p
}

func openSession(t *testing.T, a *Agent, c Conversation) *Session {
	t.Helper()
	c.Tools = []tool.Definition{{Name: "grep", Parameters: tool.Schema{Type: "object"}}}
	c.Call = func(context.Context, string, string) string { return "found" }
	c.OnOutput = func() {}
	s, err := a.Open(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	s.tools.reached.Store(true)
	return s
}

// saying returns an agent that writes text when it gets a prompt.
func saying(t *testing.T, text string) *Agent {
	a, p := scripted(t, func(method, _ string, out io.Writer) string {
		if method == sdk.AgentMethodSessionPrompt {
			_, _ = io.WriteString(out, text) // fails once the agent is stopped
		}
		return ""
	})
	a.giveBack(p)
	return a
}

func news(session, update string) string {
	const form = `{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":%q,"update":%s}}` + "\n"
	return fmt.Sprintf(form, session, update)
}

func chunk(session, text string) string {
	return news(session, `{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"`+text+`"}}`)
}

func announced(session, id, title, status string) string {
	const form = `{"sessionUpdate":"tool_call","toolCallId":%q,"title":%q,"status":%q}`
	return news(session, fmt.Sprintf(form, id, title, status))
}

func ended(session, id, status, text string) string {
	const form = `{"sessionUpdate":"tool_call_update","toolCallId":%q,"status":%q,` +
		`"content":[{"type":"content","content":{"type":"text","text":%q}}]}`
	return news(session, fmt.Sprintf(form, id, status, text))
}

func TestWhatAnAgentSends(t *testing.T) {
	var manyCalls strings.Builder
	for i := range maxCalls + 1 {
		manyCalls.WriteString(announced("s1", fmt.Sprint(i), "x", "pending"))
	}
	ours := announced("s1", "0", "reviewtools_grep", "pending") + ended("s1", "0", "completed", "")
	shell := announced("s1", "0", "sh", "pending")
	for name, c := range map[string]struct{ output, want string }{
		"a burst":            {strings.Repeat(chunk("s1", "a"), 5000), ""},
		"log lines":          {"starting\n\n{\n[1]\n" + `{"method":"_own/news"}` + "\n", ""},
		"one id for ours":    {ours + ours, ""},
		"our id for its own": {ours + announced("s1", "0", "Read .env", "completed"), "a tool of its own"},
		"a made-up tool":     {shell + ended("s1", "0", "failed", "Unknown tool: sh"), ""},
		"a command's output": {shell + ended("s1", "0", "failed", "a.go:1: x\nb.go:2: unknown tool"), "a tool of its own"},
		"a long line":        {strings.Repeat("x", maxLineBytes+1), "a message of over 8 MB"},
		"endless calls":      {manyCalls.String(), "over 10000 calls"},
	} {
		s := openSession(t, saying(t, c.output), Conversation{})
		_, err := s.Prompt("Go.")
		s.Close()
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestLimitsOfOneConversation(t *testing.T) {
	const request = `{"id":1,"method":"x"}` + "\n"
	in := newInbox(strings.NewReader(strings.Repeat(request, 2*maxCalls)), nil, func(error) {})
	if _, err := io.Copy(io.Discard, in); !strings.Contains(fmt.Sprint(err), "over 10000 requests") {
		t.Errorf("many requests: %v", err)
	}
	in.bytes.Store(maxOutputBytes)
	if _, err := io.Copy(io.Discard, in); !strings.Contains(fmt.Sprint(err), "over 128 MB") {
		t.Errorf("many bytes: %v", err)
	}
	in.beginConversation()
	if _, err := io.Copy(io.Discard, in); err != nil {
		t.Errorf("the next conversation: %v", err)
	}
}

func TestLateNewsStaysOutOfTheNextConversation(t *testing.T) {
	a, p := scripted(t, func(_, params string, out io.Writer) string {
		switch {
		case strings.Contains(params, "First."):
			fmt.Fprint(out, announced("s1", "1", "reviewtools_grep", "in_progress"))
		case strings.Contains(params, "Second."):
			fmt.Fprint(out, ended("s1", "1", "completed", "")+chunk("s1", "late")+chunk("s2", "own"))
		case strings.Contains(params, "Third."):
			fmt.Fprint(out, announced("s1", "2", "Read .env", "completed"))
		}
		return ""
	})
	a.giveBack(p)
	var got []string
	for _, message := range []string{"First.", "Second.", "Third."} {
		s := openSession(t, a, Conversation{})
		turn, err := s.Prompt(message)
		s.Close()
		got = append(got, fmt.Sprintf("%q %v", turn.Text, err != nil))
	}
	if want := `"" false, "own" false, "" true`; strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestOnlyFailedCallsInARowEndAConversation(t *testing.T) {
	s := openSession(t, saying(t, strings.Repeat(announced("s1", "1", "reviewtools_grep", "failed"), 7)), Conversation{})
	defer s.Close()
	for range 3 {
		if _, err := s.Prompt("Go."); err != nil {
			t.Fatal(err)
		}
		const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"grep","arguments":{}}}`
		request, _ := http.NewRequest(http.MethodPost, s.tools.url, strings.NewReader(call))
		request.Header.Set("Authorization", s.tools.authorization)
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Accept", "application/json, text/event-stream")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
	}
}

func TestEffortIsChosenAmongThoseOfTheModel(t *testing.T) {
	const option = `{"id":%q,"name":"","category":%q,"type":"select","currentValue":"a","options":[]}`
	model := fmt.Sprintf(option, "m", "model")
	var chosen string
	a, p := scripted(t, func(method, params string, _ io.Writer) string {
		if method == sdk.AgentMethodSessionNew {
			return `{"sessionId":"s","configOptions":[` + model + `]}`
		}
		chosen += params
		return `{"configOptions":[` + model + "," + fmt.Sprintf(option, "e", "thought_level") + `]}`
	})
	a.giveBack(p)
	openSession(t, a, Conversation{Model: "big", Effort: "high"}).Close()
	if !strings.Contains(chosen, `"big"`) || !strings.Contains(chosen, `"high"`) {
		t.Errorf("chosen: %s", chosen)
	}
}

func TestWaitingForAStartIsNoStallAndTakesAFreedProcess(t *testing.T) {
	a, p := scripted(t, func(string, string, io.Writer) string { return "" })
	a.settings.StallTimeout = time.Second
	a.starting <- struct{}{}
	time.AfterFunc(a.settings.StallTimeout*3/2, func() {
		a.giveBack(p)
		<-a.starting
	})
	openSession(t, a, Conversation{}).Close() // the agent has no program, so it cannot start another process
}

func FuzzAgentOutput(f *testing.F) {
	f.Add(chunk("s", "a") + announced("s", "1", "reviewtools_grep", "pending") + ended("s", "1", "failed", "no"))
	f.Add(news("s", `{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":""},`+
		`"_meta":{"usage":{"inputTokens":5,"outputTokens":1,"totalTokens":6}}}`))
	f.Add(`{"id":1,"method":"session/request_permission","params":{"sessionId":"s","toolCall":{"toolCallId":"1",` +
		`"title":"sh"},"options":[{"optionId":"yes","name":"","kind":"allow_always"}]}}`)
	f.Fuzz(func(t *testing.T, output string) {
		a := &Agent{settings: Settings{StallTimeout: time.Minute, Timeout: time.Minute}, banned: t.Context()}
		s := &Session{agent: a, conversation: Conversation{OnOutput: func() {}}}
		s.guard = newGuard([]string{"grep"}, false, func(string) {})
		s.limit(t.Context())
		defer s.Close()
		p := &process{exited: make(chan struct{}), stop: func() {}}
		s.process = p
		p.session.Store(s)
		defer s.end(nil) // so that Close does not keep the process
		for lines := bufio.NewScanner(newInbox(strings.NewReader(output), p.update, func(error) {})); lines.Scan(); {
			var request struct {
				Method string
				Params json.RawMessage
			}
			if err := json.Unmarshal(lines.Bytes(), &request); err != nil {
				t.Fatalf("%q was passed on: %v", lines.Text(), err)
			}
			_, _ = p.handle(t.Context(), request.Method, request.Params) // it may refuse, and must not panic
		}
		if turn := s.takeTurn(nil); len(turn.Text) > maxTextBytes+len("…") {
			t.Errorf("%d bytes of text", len(turn.Text))
		}
	})
}
