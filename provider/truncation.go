package provider

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"reviewer/provider/estimate"
	"reviewer/provider/fault"
	"reviewer/provider/wire"
)

// checkTruncation returns an overflow if the server silently dropped part of the prompt, as Ollama does.
// The only trace of that is a count of prompt tokens that is too low.
func (c *conversation) checkTruncation(ctx context.Context, route activeRoute, sent countedPrompt) error {
	model := route.servedModel
	isOllama := model.isOllama.Load()
	if isOllama {
		model.ollamaLoadedOnce.Do(func() { // now that it has loaded the model, it can tell the window
			ctx, cancel := context.WithTimeout(ctx, probeTimeout)
			defer cancel()
			model.askOllama(ctx)
		})
	}
	if sent.tokens == 0 {
		return nil
	}
	stats := model.estimator.Stats()
	knowsOllamaWindow := isOllama && stats.WindowKnown
	atLimit := knowsOllamaWindow && sent.tokens >= stats.Window-1
	if !atLimit && looksLikeAWindow(sent) {
		// Now and then a whole prompt has just that many tokens. A longer one then gets a higher count.
		longer, err := c.countOf(ctx, route, c.withMoreWords(), sent.tokens)
		if err != nil {
			return err
		}
		atLimit = longer <= sent.tokens
	}
	// A template may drop earlier reasoning at a user's message, but never at a tool result.
	shrank := c.newest().Role == wire.ToolResult && sent.tokens <= c.lastPrompt.tokens
	tooFew := sent.tokens < sent.size.MinTokens
	lostTask := isOllama && c.lostTask(stats, sent)
	if !atLimit && !shrank && !tooFew && !lostTask {
		return nil
	}
	if !isOllama && !atLimit {
		if counts, err := c.serverCountsTokens(ctx, route, sent.tokens); err != nil || !counts {
			return err
		}
	}

	wholePrompt := max(sent.tokens+1, stats.LikelyTokens(sent.size))
	overflow := &fault.Error{
		Kind:   fault.Overflow,
		Text:   fmt.Sprintf("the server read only %d tokens of a prompt of about %d", sent.tokens, wholePrompt),
		Advice: "give the model a larger window (in Ollama, with OLLAMA_CONTEXT_LENGTH)",
	}
	if knowsOllamaWindow {
		overflow.Window = stats.Window
	} else if atLimit {
		overflow.Window = sent.tokens
	}
	model.estimator.ObserveOverflow(sent.size, overflow, 0)
	return overflow
}

// looksLikeAWindow reports whether the count is a power of two, as windows are, and clearly below our estimate.
func looksLikeAWindow(sent countedPrompt) bool {
	isPowerOfTwo := bits.OnesCount(uint(sent.tokens)) == 1
	return isPowerOfTwo && sent.tokens >= 2048 && estimate.Tokens(sent.size.Bytes) > sent.tokens*11/10
}

// lostTask reports whether Ollama dropped the task to make room for tool results. The count then still grows, but it is
// nearer to a prompt without the task than to one with it, and the task would not have fitted beside the rest.
func (c *conversation) lostTask(stats estimate.Stats, sent countedPrompt) bool {
	before := c.lastPrompt
	if before.tokens == 0 {
		return false
	}
	tokensPerByte := float64(before.tokens) / float64(before.size.Bytes)
	taskBytes := len(strings.Join(c.task.Shared, "")) + len(c.task.Text)
	taskTokens := int(tokensPerByte * float64(taskBytes))
	expected := before.tokens + int(tokensPerByte*float64(sent.size.InputBytes-before.size.InputBytes))
	wouldNotFit := !stats.WindowKnown || sent.tokens+taskTokens > stats.Window*9/10
	return sent.tokens < expected-taskTokens/2 && wouldNotFit
}

// serverCountsTokens tells a server that truncates from one that always reports the same number. It sends a prompt of
// a few words, once for each model, and sees whether that gets a lower count than the suspect one.
func (c *conversation) serverCountsTokens(ctx context.Context, route activeRoute, suspect int) (bool, error) {
	counts := &route.countsTokens
	counts.Lock()
	defer counts.Unlock()
	if counts.known {
		return counts.yes, nil
	}
	short, err := c.countOf(ctx, route, c.backend.converse(c.control(Task{Text: "Say OK."})), suspect)
	if err != nil {
		return false, err
	}
	counts.known = true
	counts.yes = short < suspect
	return counts.yes, nil
}

// control gives a task this conversation's place in the queue.
func (c *conversation) control(task Task) Task {
	task.Priority = c.task.Priority
	task.Judging = c.task.Judging
	return task
}

// withMoreWords returns a copy of the conversation whose last message is a little longer.
func (c *conversation) withMoreWords() *conversation {
	longer := c.backend.converse(c.control(Task{}))
	longer.tools = c.tools
	longer.history = slices.Clone(c.history)
	longer.newest().Content += "\nThis request only measures the prompt. Say OK."
	return longer
}

// countOf sends and closes a control conversation, and returns the server's count of its prompt. The cost, which is
// reserved as at least minTokens, goes to c.
func (c *conversation) countOf(
	ctx context.Context, route activeRoute, control *conversation, minTokens int,
) (int, error) {
	defer control.Close()
	control.account.Nested = true
	control.fixedOutputCap = 16
	control.minPromptTokens = minTokens
	x, err := control.sendWithRetries(ctx, route, false)
	for model, spend := range control.spent {
		c.addSpend(model, spend)
	}
	if err != nil {
		return 0, err
	}
	return x.usage().PromptTokens, nil
}
