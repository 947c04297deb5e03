package agent

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"reviewer/provider"
	"reviewer/review/alias"
	"reviewer/review/result"
)

// A Label says what a conversation is for.
type Label struct {
	Stage result.Stage
	Item  string // the checklist item that its usage counts under, or ""
	Name  string // of its transcript
}

// A Meter runs conversations and adds up what they spend. Every command counts its usage with one.
// The zero value is ready, and it is safe for concurrent use.
type Meter struct {
	// OnTokens, which may be nil, is called after each reply, when Tokens has grown.
	OnTokens func(result.Stage)
	// OnTranscript, which may be nil, gets each conversation that sent anything, one at a time.
	OnTranscript func(Label, []provider.Message)

	mu      sync.Mutex
	usage   result.Usage // of the conversations that have ended
	running int          // the tokens of the others

	transcriptMu sync.Mutex
	aliases      alias.Table
}

// Run has backend hold the task's conversation, and counts what it spends even if it fails.
// The model gets an alias for each token that stands in a path or another name.
func (m *Meter) Run(ctx context.Context, backend provider.Backend, label Label, task provider.Task) error {
	counted := 0 // this conversation's part of m.running
	task.OnTokens = func(tokens int) {
		m.mu.Lock()
		m.running += tokens - counted
		counted = tokens
		m.mu.Unlock()
		if m.OnTokens != nil {
			m.OnTokens(label.Stage)
		}
	}
	outcome, err := backend.Run(ctx, m.aliases.Apply(task))

	m.mu.Lock()
	m.running -= counted
	for model, spend := range outcome.Spend {
		m.usage.Record(result.Entry{Stage: label.Stage, Item: label.Item, Model: model, Spend: spend})
	}
	m.mu.Unlock()

	if m.OnTranscript != nil && len(outcome.Transcript) > 0 {
		m.transcriptMu.Lock()
		defer m.transcriptMu.Unlock()
		m.OnTranscript(label, outcome.Transcript)
	}
	return err
}

// Tokens returns the prompt and output tokens so far, with those of the conversations that are still running.
func (m *Meter) Tokens() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.usage.PromptTokens + m.usage.OutputTokens + m.running
}

// Usage returns what the ended conversations spent, in an order that does not depend on which ended first.
func (m *Meter) Usage() result.Usage {
	m.mu.Lock()
	defer m.mu.Unlock()
	usage := m.usage
	usage.Ledger = slices.Clone(usage.Ledger)
	stages := []result.Stage{result.Find, result.Verify, result.Rule}
	slices.SortStableFunc(usage.Ledger, func(a, b result.Entry) int {
		byStage := slices.Index(stages, a.Stage) - slices.Index(stages, b.Stage)
		return cmp.Or(byStage, cmp.Compare(a.Item, b.Item), cmp.Compare(a.Model, b.Model))
	})
	return usage
}

// Add counts the usage of a run that had a meter of its own.
func (m *Meter) Add(usage result.Usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, entry := range usage.Ledger {
		m.usage.Record(entry)
	}
}
