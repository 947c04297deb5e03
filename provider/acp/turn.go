package acp

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"

	"reviewer/internal/text"
	"reviewer/provider/fault"
	"reviewer/provider/tool"
)

const (
	// maxTextBytes bounds what is kept of the model's words in one turn.
	maxTextBytes = 256 << 10
	// maxFailedCalls ends a model that goes on making calls which the agent refuses, and which so never reach us.
	maxFailedCalls = 12
)

// A Turn is what an agent did with a prompt, apart from its calls.
type Turn struct {
	Text  string
	Cut   bool // it ended at the output limit
	Usage Usage
}

// Usage is the tokens that an agent has reported.
type Usage struct {
	PromptTokens int  // cached ones included
	CachedTokens *int // nil if unknown
	OutputTokens int
	Complete     bool // they cover the whole turn
}

func (u *Usage) add(reported sdk.Usage) {
	output := reported.OutputTokens + *cmp.Or(reported.ThoughtTokens, new(int64))
	// Agents differ in whether the input has the cached tokens, and the output the thoughts. The total has each once.
	prompt := max(reported.InputTokens, reported.TotalTokens-output)
	u.PromptTokens += int(max(0, prompt))
	u.OutputTokens += int(max(0, reported.OutputTokens, reported.TotalTokens-prompt))
	if reported.CachedReadTokens != nil {
		u.CachedTokens = new(*cmp.Or(u.CachedTokens, new(0)) + int(max(0, *reported.CachedReadTokens)))
	}
}

// Prompt sends a message, and waits until the agent has done all that it means to. The turn counts even with an error.
func (s *Session) Prompt(message string) (Turn, error) {
	s.timeSilence()
	request := sdk.PromptRequest{SessionId: s.id, Prompt: []sdk.ContentBlock{sdk.TextBlock(message)}}
	answer, err := send[sdk.PromptResponse](s, sdk.AgentMethodSessionPrompt, request)
	if err == nil {
		s.guard.endTurn()
	}
	turn := s.takeTurn(answer.Usage)
	turn.Cut = answer.StopReason == sdk.StopReasonMaxTokens
	if err == nil {
		err = s.failureOf(turn, answer.StopReason)
	}
	if err != nil {
		turn.Usage.Complete = false
		s.end(err)
	}
	return turn, err
}

// failureOf returns why a turn that the agent has ended without an error is a failure, or nil.
func (s *Session) failureOf(turn Turn, reason sdk.StopReason) error {
	a := s.agent
	switch {
	case a.banned.Err() != nil:
		return context.Cause(a.banned)
	case reason == sdk.StopReasonRefusal:
		return a.fail(fault.Rejected, "refused the task", fault.FilterAdvice)
	case len(turn.Text) <= maxMessageBytes && capNotice.MatchString(turn.Text):
		return a.atCap(s.process.printable(turn.Text))
	case !s.tools.reached.Load():
		return a.fail(fault.BadModel, "did not connect to our tools, so it can read no code",
			"allow it the MCP server "+serverName+", and keep 127.0.0.1 away from any proxy")
	}
	return nil
}

// takeTurn returns what the agent has said and spent since the last call. total is its own sum, or nil.
func (s *Session) takeTurn(total *sdk.Usage) Turn {
	s.mu.Lock()
	defer s.mu.Unlock()
	turn := Turn{Text: s.text.String(), Usage: s.usage}
	s.text.Reset()
	s.usage = Usage{}
	if total != nil {
		turn.Usage = Usage{}
		turn.Usage.add(*total)
	}
	turn.Usage.Complete = turn.Usage.PromptTokens > 0 && !s.agent.preset.lastUsageOnly
	return turn
}

// update takes the agent's news.
func (s *Session) update(update sdk.SessionUpdate) {
	call, isCall := s.guard.take(update)
	switch {
	case isCall:
		s.limitCalls(call)
	case update.AgentMessageChunk != nil:
		s.addChunk(update.AgentMessageChunk)
	case update.AgentThoughtChunk == nil:
		return
	}
	s.sawOutput()
}

// limitCalls ends a conversation whose calls lead nowhere.
func (s *Session) limitCalls(news sdk.ToolCallUpdate) {
	const advice = "try a model that is better at calling tools"
	if status, _ := news.Status.Value(); status == sdk.ToolCallStatusFailed && s.failedCalls.Add(1) == maxFailedCalls {
		what := fmt.Sprintf("refused %d of its model's calls in a row, the last with: %s",
			maxFailedCalls, s.process.printable(textOf(news)))
		s.end(s.agent.fail(fault.BadToolCall, what, advice))
	}
	if s.guard.count() > maxCalls {
		s.end(s.agent.fail(fault.BadToolCall, fmt.Sprintf("began over %d calls in one conversation", maxCalls), advice))
	}
}

func (s *Session) addChunk(chunk *sdk.SessionUpdateAgentMessageChunk) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if chunk.Content.Text != nil && s.text.Len() < maxTextBytes {
		s.text.WriteString(text.Clip(chunk.Content.Text.Text, maxTextBytes-s.text.Len()))
	}
	var qwen struct{ Usage *sdk.Usage } // it reports each request here
	if json.Unmarshal(tool.Encode(chunk.Meta), &qwen) == nil && qwen.Usage != nil {
		s.usage.add(*qwen.Usage)
	}
}

func (s *Session) sawOutput() {
	s.timeSilence()
	s.conversation.OnOutput()
}
