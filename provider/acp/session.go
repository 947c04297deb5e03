package acp

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"reviewer/provider/fault"
	"reviewer/provider/tool"
)

// closeTime bounds the wait for an agent to forget a session.
const closeTime = 5 * time.Second

// A Conversation is what a session is opened for.
type Conversation struct {
	Model, Effort string // "" is the agent's own choice
	Tools         []tool.Definition
	// Call returns the result of a call of one of the tools. It may be called from several goroutines.
	Call func(ctx context.Context, name, arguments string) string
	// OnOutput is called whenever the model says, thinks or calls something.
	OnOutput func()
}

// A Session is one conversation with an agent, which knows nothing of any other.
type Session struct {
	agent        *Agent
	process      *process
	conversation Conversation
	id           sdk.SessionId
	tools        *toolServer
	guard        *guard

	ctx     context.Context // ends with the cause of a stall, a time limit or a ban
	end     context.CancelCauseFunc
	silence *time.Timer
	release []func() bool // what Close must stop

	failedCalls atomic.Int32 // since one last reached our tools

	mu    sync.Mutex
	text  strings.Builder // of the turn that is running
	usage Usage           // likewise
}

// Open starts a session, which lasts no longer than ctx. It must be closed.
func (a *Agent) Open(ctx context.Context, c Conversation) (*Session, error) {
	if err := context.Cause(a.banned); err != nil {
		return nil, err
	}
	s := &Session{agent: a, conversation: c}
	s.limit(ctx)
	if err := s.open(); err != nil {
		s.end(err)
		s.Close()
		return nil, err
	}
	return s, nil
}

// limit gives the session its context.
func (s *Session) limit(ctx context.Context) {
	a := s.agent
	s.ctx, s.end = context.WithCancelCause(ctx)
	// Several agents retry for ever, and in silence, when their model is at its cap or cannot be reached.
	stalled := a.fail(fault.Unreachable, fmt.Sprintf("said nothing for %s", a.settings.StallTimeout),
		"it may be at its usage cap, or offline; if it is only slow, raise stall_timeout in provider.toml")
	s.silence = time.AfterFunc(a.settings.StallTimeout, func() { s.end(stalled) })
	tooLong := a.fail(fault.TimedOut, fmt.Sprintf("did not finish in %s", a.settings.Timeout),
		"raise request_timeout in provider.toml")
	s.release = []func() bool{
		s.silence.Stop,
		time.AfterFunc(a.settings.Timeout, func() { s.end(tooLong) }).Stop,
		context.AfterFunc(a.banned, func() { s.end(context.Cause(a.banned)) }),
	}
}

// timeSilence gives the agent its whole stall timeout from now on.
func (s *Session) timeSilence() { s.silence.Reset(s.agent.settings.StallTimeout) }

func (s *Session) open() (err error) {
	a := s.agent
	var toolNames []string
	for _, t := range s.conversation.Tools {
		toolNames = append(toolNames, a.preset.toolPrefix+t.Name)
	}
	s.tools, err = serveTools(s.conversation.Tools, a.preset.toolPrefix, func(name, arguments string) string {
		s.sawOutput()
		s.failedCalls.Store(0)
		return s.conversation.Call(s.ctx, name, arguments)
	})
	if err != nil {
		return a.cannotStart(err)
	}
	s.silence.Stop() // the wait while others start is not this agent's silence
	if s.process, err = a.take(s.ctx, toolNames, s.timeSilence); err != nil {
		return err
	}
	s.timeSilence()
	s.process.inbox.beginConversation()
	s.guard = newGuard(toolNames, a.preset.toolPrefix != "", func(call string) {
		a.ban(ownToolError{a.settings.Name, s.process.printable(call)})
	})
	s.process.session.Store(s)
	// Ending the process also ends a write to one that has stopped reading.
	s.release = append(s.release, context.AfterFunc(s.ctx, s.process.stop))

	request := sdk.NewSessionRequest{Cwd: s.process.workDir, McpServers: []sdk.McpServer{s.tools.description()}}
	if a.preset.sessionMeta != "" {
		if err := json.Unmarshal([]byte(a.preset.sessionMeta), &request.Meta); err != nil {
			return err
		}
	}
	opened, err := send[sdk.NewSessionResponse](s, sdk.AgentMethodSessionNew, request)
	if err != nil {
		return err
	}
	s.id = opened.SessionId
	s.process.closed.Delete(s.id) // an agent may use an id again
	return s.chooseModel(opened.ConfigOptions)
}

// send makes a request of the session's process.
func send[Answer, Request any](s *Session, method string, request Request) (Answer, error) {
	answer, err := sdk.SendRequest[Answer](s.process.conn, s.ctx, method, request)
	switch {
	case s.agent.banned.Err() != nil:
		return answer, context.Cause(s.agent.banned)
	case err == nil:
		return answer, nil
	case s.ctx.Err() != nil:
		return answer, context.Cause(s.ctx)
	}
	return answer, s.agent.classify(s.process, err)
}

// Abort ends the session and its process. Prompt then fails with cause.
func (s *Session) Abort(cause error) { s.end(cause) }

// Close ends the session. Its process is kept for another one if nothing went wrong.
func (s *Session) Close() {
	p := s.process
	if p != nil && s.ctx.Err() == nil && p.capabilities.SessionCapabilities.Close != nil {
		s.silence.Reset(closeTime)
		// An agent that cannot forget a session only uses more memory.
		_, _ = send[sdk.CloseSessionResponse](s, sdk.AgentMethodSessionClose, sdk.CloseSessionRequest{SessionId: s.id})
	}
	for _, stop := range s.release {
		stop()
	}
	reusable := s.ctx.Err() == nil && s.agent.banned.Err() == nil
	s.end(nil)
	if s.tools != nil {
		s.tools.http.Close()
	}
	switch {
	case p == nil:
	case reusable:
		p.closed.Store(s.id, s.guard)
		p.session.Store(nil)
		s.agent.giveBack(p)
	default:
		p.stop()
	}
	if s.agent.banned.Err() != nil {
		s.agent.StopIdle()
	}
}
