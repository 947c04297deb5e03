package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"reviewer/review/result"
)

// minLookUpBytes is the least room in which another round of look-ups is worthwhile.
const minLookUpBytes = 4000

// A Conversation is one task's exchange with a model. Its history only grows, so each request starts with the last.
type Conversation struct {
	model   *Model
	task    Task
	account *account
	turns   []turn
	leg     int // the route in use
	spent   map[string]result.Spend

	// counted is the server's count of the last prompt.
	counted struct {
		line   *line
		prompt int
		of     size
	}
	cuts         int  // replies that ended at the cap
	minPrompt    int  // tokens to reserve, however short the prompt
	fixedCap     int  // overrides the line's
	lastTurn     bool // the caller has been told so
	hurried      bool // the model has been told so
	prefillTimer *time.Timer
	latest       *exchange // that gave the last reply
}

// Converse opens a conversation, which must be closed: under a budget, others may be waiting for it to end.
func (m *Model) Converse(task Task) *Conversation {
	c := &Conversation{model: m, task: task, spent: map[string]result.Spend{}}
	c.account = &account{budget: m.pool.budget, rank: rank{m.review, task.Priority, m.pool.conversations.Add(1)}, judging: task.Judging, allowance: plentyOfSpace}
	c.lastTurn = len(task.Tools) <= 1
	if task.System != "" {
		c.turns = append(c.turns, turn{role: "system", content: task.System})
	}
	first := turn{role: "user"}
	for _, part := range task.Shared {
		first.content += part
		first.shared = append(first.shared, len(first.content))
	}
	first.content += task.Text
	c.turns = append(c.turns, first)
	return c
}

// Next returns the model's next turn. It retries what can be retried, and then turns to the backups.
func (c *Conversation) Next(ctx context.Context) (Reply, error) {
	defer c.prefilled()
	var failure error
	for legs := c.model.legs; ; c.leg++ {
		l, hasBackup := legs[c.leg], c.leg+1 < len(legs)
		reply, err := c.nextFrom(ctx, l, hasBackup)
		if err == nil || ctx.Err() != nil || errors.Is(err, ErrBudget) || errors.Is(err, ErrOverflow) {
			return reply, err
		}
		switch {
		case failure == nil:
			failure = err
		case errors.Is(err, ErrFatal): // fatal only if every route is
			failure = fmt.Errorf("%w; then the backup: %s", failure, err.Error())
		default:
			failure = fmt.Errorf("%s; then the backup: %w", failure.Error(), err)
		}
		if !hasBackup {
			return Reply{}, failure
		}
	}
}

func (c *Conversation) nextFrom(ctx context.Context, l leg, hasBackup bool) (Reply, error) {
	l.awaitProbe(ctx, probePatience)
	if c.counted.line != l.line {
		c.counted.line, c.counted.prompt = l.line, 0
	}
	x, err := c.ask(ctx, l, hasBackup)
	if err != nil {
		return Reply{}, err
	}
	sent := c.size(l.line)
	if err := c.checkRead(ctx, l, x, sent); err != nil {
		return Reply{}, err
	}
	c.latest, c.counted.prompt, c.counted.of = x, x.tally().prompt, sent
	reply, t := c.read(x)
	if c.turns = append(c.turns, t); reply.Cut {
		c.cuts++
	}
	return reply, nil
}

func (c *Conversation) prefilled() {
	if c.task.OnPrefilled != nil {
		c.task.OnPrefilled()
	}
}

// Answer gives the result of a call. Every call of a reply must be answered, in order.
func (c *Conversation) Answer(call Call, content string) {
	c.turns = append(c.turns, turn{role: "tool", callID: call.ID, content: cmp.Or(content, "(nothing)")})
}

// Say adds words of the user. They join a message that is not yet sent, since some servers refuse them after a result.
func (c *Conversation) Say(content string) {
	if last := &c.turns[len(c.turns)-1]; last.role != "assistant" {
		last.content += "\n\n" + content
		return
	}
	c.turns = append(c.turns, turn{role: "user", content: content})
}

// Room returns how many bytes of tool results the window and the budget still allow.
func (c *Conversation) Room() int {
	l := c.model.legs[c.leg]
	m := l.gauge.read()
	return m.bytes(min(m.window-m.answerRoom(l.MaxOutputTokens)-m.about(c.size(l.line)), c.account.allowance))
}

// LastChance reports whether the window or the budget allows only one more turn.
func (c *Conversation) LastChance() bool {
	last := c.account.lastTurn || c.Room() < minLookUpBytes
	c.lastTurn = c.lastTurn || last
	return last
}

// Spend returns what the conversation has taken, by model. Tokens that a server did not count are estimated.
func (c *Conversation) Spend() map[string]result.Spend { return maps.Clone(c.spent) }

// Transcript returns the messages so far, without reasoning and credentials.
func (c *Conversation) Transcript() []Message {
	hide := func(s string) string {
		for _, l := range c.model.legs {
			s = l.hide(s, minSecretInCode)
		}
		return s
	}
	var messages []Message
	for _, t := range c.turns {
		m := Message{Role: t.role, Content: hide(t.content), CallID: hide(t.callID)}
		for _, call := range t.calls {
			arguments := []byte(hide(call.arguments))
			if !isObject(string(arguments)) {
				arguments = encode(string(arguments))
			}
			m.Calls = append(m.Calls, Call{ID: hide(call.id), Name: hide(call.name), Arguments: arguments, Problem: hide(call.problem)})
		}
		messages = append(messages, m)
	}
	return messages
}

// Close gives back the budget that was kept for the conversation.
func (c *Conversation) Close() {
	if c.prefillTimer != nil {
		c.prefillTimer.Stop()
	}
	c.account.close()
}

// size measures the next prompt to l.
func (c *Conversation) size(l *line) size {
	var s size
	for _, tool := range c.task.Tools {
		s.add(tool.Name+tool.Description+string(tool.schema()), false)
		s.frame()
	}
	for _, t := range c.turns {
		s.add(t.content, t.role != "assistant")
		s.frame()
		for _, call := range t.calls {
			s.add(call.id+call.name+call.arguments, false)
			s.frame()
		}
		if t.author == l {
			s.bytes, s.pieces = s.bytes+3*t.thinking, s.pieces+2*t.thinking
		}
	}
	if c.counted.line == l && c.counted.prompt > c.counted.of.least {
		s.counted.tokens, s.counted.bytes, s.counted.pieces = c.counted.prompt, c.counted.of.bytes, c.counted.of.pieces
	}
	return s
}

// outputCap returns the cap of the next request, and whether that leaves room for an answer in the window.
func (c *Conversation) outputCap(l *line) (tokens int, fits bool) {
	// Thinking counts against the cap, so a model that ran into it gets more.
	tokens = cmp.Or(c.fixedCap, l.MaxOutputTokens, min(defaultOutputCap<<min(c.cuts, 2), maxOutputCap))
	m := l.gauge.read()
	if !m.sure && m.window == defaultWindow {
		return tokens, true
	}
	left := m.window - m.about(c.size(l))
	if !m.sure {
		left = max(left, m.answerRoom(tokens))
	}
	return min(tokens, left), left >= min(tokens, minOutput)
}
