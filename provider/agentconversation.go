package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"reviewer/provider/acp"
	"reviewer/provider/tool"
	"reviewer/review/result"
)

const (
	// callsPerTurn turns a task's limit on turns into one on calls, since an agent does not show where a turn ends.
	callsPerTurn = 4
	// windDownTime is how long an agent may go on after its answer was accepted. It reports its usage when it ends.
	windDownTime = time.Minute
)

// An agentConversation carries out one task with a coding agent, whose calls arrive while it works on a prompt.
type agentConversation struct {
	backend         *agentBackend
	task            Task
	tools           []tool.Definition
	reportPrefilled func()

	mu         sync.Mutex // the task's handlers run under it
	session    *acp.Session
	loop       toolLoop // for its rules on look-ups
	calls      int
	accepted   bool
	transcript []Message
	spend      result.Spend
}

func newAgentConversation(b *agentBackend, task Task) *agentConversation {
	c := &agentConversation{backend: b, task: task, tools: task.definitions(), reportPrefilled: func() {}}
	c.loop = toolLoop{task: task, asked: map[string]bool{}}
	if task.OnPrefilled != nil {
		c.reportPrefilled = sync.OnceFunc(task.OnPrefilled)
	}
	return c
}

// firstPrompt has the system message too, for which the protocol has no place that all agents read.
func (c *agentConversation) firstPrompt() string {
	return acp.Preface + c.task.System + "\n\n" + strings.Join(c.task.Shared, "") + c.task.Text
}

// run holds the conversation in a new session.
func (c *agentConversation) run(ctx context.Context) error {
	session, err := c.backend.agent.Open(ctx, acp.Conversation{
		Model:    c.backend.model,
		Effort:   c.backend.effort,
		Tools:    c.tools,
		Call:     c.call,
		OnOutput: c.reportPrefilled,
	})
	if err != nil {
		return err
	}
	c.setSession(session)
	defer session.Close()
	defer c.setSession(nil)

	message := c.firstPrompt()
	for range 1 + graceTurns {
		accepted, err := c.prompt(session, message)
		switch {
		case errors.Is(err, ErrOwnTool):
			return err
		case accepted:
			return nil // whatever went wrong afterwards
		case err != nil:
			return err
		case c.task.OneTurn:
			return ErrNoAnswer
		}
		message = "Only a tool call counts as an answer. Call " + c.task.Submit.Name + " now."
	}
	return c.noAnswer()
}

func (c *agentConversation) noAnswer() error {
	return fmt.Errorf("%w: it did not finish with %s, though asked to", ErrNoAnswer, c.task.Submit.Name)
}

func (c *agentConversation) setSession(session *acp.Session) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.session = session
}

// prompt sends a message, and reports whether the task's answer has been accepted when the agent is done with it.
func (c *agentConversation) prompt(session *acp.Session, message string) (accepted bool, err error) {
	c.mu.Lock()
	c.transcript = append(c.transcript, Message{Role: "user", Content: message})
	callsBefore := c.calls
	c.mu.Unlock()

	started := time.Now()
	turn, err := session.Prompt(message)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.spend.Add(result.Spend{
		Requests:      1,
		PromptTokens:  turn.Usage.PromptTokens,
		CachedTokens:  turn.Usage.CachedTokens,
		OutputTokens:  turn.Usage.OutputTokens,
		TokensUnknown: !turn.Usage.Complete,
		Seconds:       time.Since(started).Seconds(),
	})
	if c.task.OnTokens != nil {
		c.task.OnTokens(c.spend.PromptTokens + c.spend.OutputTokens)
	}
	if turn.Text != "" {
		c.transcript = append(c.transcript, Message{Role: "assistant", Content: turn.Text})
		kind := Remark
		if c.calls == callsBefore {
			kind = Prose
		}
		c.reportUnread(Unread{Kind: kind, Text: turn.Text, Cut: turn.Cut})
	}
	return c.accepted, err
}

func (c *agentConversation) reportUnread(unread Unread) {
	if c.task.OnUnread != nil {
		c.task.OnUnread(unread)
	}
}

// call answers the agent's call of one of the task's tools.
func (c *agentConversation) call(ctx context.Context, name, arguments string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session == nil {
		return "The task is over."
	}
	c.calls++
	call := Call{ID: "call_" + strconv.Itoa(c.calls), Name: name, Raw: arguments}
	var err error
	if call.Arguments, err = tool.CoerceArguments(arguments, c.tools[tool.Index(c.tools, name)].Parameters); err != nil {
		call.Problem = err.Error()
	}
	answer := c.answer(ctx, call)
	c.transcript = append(c.transcript,
		Message{Role: "assistant", Calls: []Call{call}}, Message{Role: "tool", Content: answer, CallID: call.ID})
	return answer
}

func (c *agentConversation) answer(ctx context.Context, call Call) string {
	maxCalls := callsPerTurn * cmp.Or(c.task.MaxTurns, DefaultMaxTurns)
	if c.calls > maxCalls+callsPerTurn*graceTurns {
		c.session.Abort(c.noAnswer())
		return "The task is over."
	}
	if call.Name == c.task.Submit.Name {
		return c.submit(call)
	}
	if call.Problem != "" {
		return "The arguments were unusable: " + call.Problem
	}
	if c.accepted {
		return "Your answer has been received. End your turn."
	}
	answer, _ := c.loop.runTool(ctx, call, c.backend.Room(ctx)/callsPerTurn)
	if c.calls >= maxCalls {
		c.loop.lookUpsOver = true
		answer += "\n\nThere is no time for more look-ups. Call " + c.task.Submit.Name + " now with what you have."
	}
	return answer
}

func (c *agentConversation) submit(call Call) string {
	c.accepted = false
	if call.Problem != "" {
		c.reportUnread(Unread{Kind: BrokenCall, Text: call.Raw})
		return "The arguments were unusable: " + call.Problem
	}
	if complaint := c.task.Accept(call.Arguments); complaint != "" {
		return complaint
	}
	c.accepted = true
	session := c.session
	time.AfterFunc(windDownTime, func() { session.Abort(c.noAnswer()) }) // does nothing once it is closed
	return "Received. End your turn now, without another word."
}

// canStartOver reports whether the task is still untouched.
func (c *agentConversation) canStartOver() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.calls == 0
}

func (c *agentConversation) outcome() Outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.spend.Requests == 0 {
		return Outcome{}
	}
	return Outcome{Transcript: c.transcript, Spend: map[string]result.Spend{c.backend.Name(): c.spend}}
}
