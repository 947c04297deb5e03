package provider

import (
	"context"
	"fmt"
	"math/bits"
	"strings"
)

// checkRead returns an overflow if the server dropped part of the prompt without a word, as Ollama does.
// The only trace of that is a count of prompt tokens that is too low.
func (c *Conversation) checkRead(ctx context.Context, l leg, x *exchange, sent size) error {
	if m := l.gauge.read(); x.isOllama() || m.server == ollama {
		l.loaded.Do(func() { // now it can tell its window
			ctx, cancel := context.WithTimeout(ctx, probeTimeout)
			defer cancel()
			l.gauge.tell(0, ollama)
			l.askOllama(ctx)
		})
	}
	m, read := l.gauge.read(), x.tally().prompt
	if read == 0 {
		return nil
	}
	// A template may drop earlier thinking at a user's message, but never at a tool result.
	shrank := c.turns[len(c.turns)-1].role == "tool" && read <= c.counted.prompt
	atLimit := m.server == ollama && m.sure && read >= m.window-1 ||
		read >= 2048 && bits.OnesCount(uint(read)) == 1 && EstimateTokens(sent.bytes) > read*11/10
	if !atLimit && !shrank && !c.lostTask(m, sent, read) && read >= sent.least {
		return nil
	}
	if m.server != ollama && !atLimit {
		if counts, err := c.countsTokens(ctx, l, read); err != nil || !counts {
			return err
		}
	}
	f := &fault{
		kind: overflow, text: fmt.Sprintf("the server read only %d tokens of a prompt of about %d", read, max(read+1, m.about(sent))),
		hint: "give the model a larger window (in Ollama, with OLLAMA_CONTEXT_LENGTH)",
	}
	if m.sure && m.server == ollama {
		f.window = m.window
	} else if atLimit {
		f.window = read
	}
	l.gauge.overflowed(f, sent.bytes, 0)
	return f
}

// lostTask reports whether Ollama dropped the task to make room for tool results, so that the count still grew:
// the task would not have fitted beside what was read, and the count is nearer to a prompt without it than with it.
func (c *Conversation) lostTask(m metrics, sent size, read int) bool {
	before := c.counted
	if m.server != ollama || before.prompt == 0 {
		return false
	}
	density := float64(before.prompt) / float64(before.of.bytes)
	task := int(density * float64(len(strings.Join(c.task.Shared, ""))+len(c.task.Text)))
	whole := before.prompt + int(density*float64(sent.told-before.of.told))
	return read < whole-task/2 && (!m.sure || read+task > m.window*9/10)
}

// countsTokens tells a server that truncates from one that reports a fixed number, by whether a prompt of a few words
// gets a lower count than the suspect one. It asks once for each line.
func (c *Conversation) countsTokens(ctx context.Context, l leg, suspect int) (bool, error) {
	l.counting.Lock()
	defer l.counting.Unlock()
	if !l.counting.known {
		control := c.model.Converse(Task{Text: "Say OK.", Priority: c.task.Priority, Judging: c.task.Judging})
		defer control.Close()
		control.account.errand, control.lastTurn, control.fixedCap, control.minPrompt = true, true, 16, suspect
		x, err := control.ask(ctx, l, false)
		for model, spend := range control.spent {
			c.record(model, spend)
		}
		if err != nil {
			return false, err
		}
		l.counting.known, l.counting.yes = true, x.tally().prompt < suspect
	}
	return l.counting.yes, nil
}
