package review

import (
	"cmp"
	"slices"
	"sync"

	"reviewer/provider"
	"reviewer/review/result"
)

// A meter counts a run's conversations and what they spend, and tells those who watch.
type meter struct {
	progress func(Progress)
	trace    func(Trace)

	mu          sync.Mutex
	done, total map[result.Stage]int
	usage       result.Usage
}

func newMeter(opts Options) *meter {
	return &meter{progress: opts.Progress, trace: opts.Trace, done: map[result.Stage]int{}, total: map[result.Stage]int{}}
}

func (m *meter) expect(stage result.Stage, conversations int) { m.count(stage, conversations, 0) }
func (m *meter) finish(stage result.Stage)                    { m.count(stage, 0, 1) }

func (m *meter) count(stage result.Stage, expected, finished int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total[stage] += expected
	m.done[stage] += finished
	if m.progress != nil && expected+finished > 0 {
		m.progress(Progress{stage, m.done[stage], m.total[stage], m.usage.PromptTokens + m.usage.OutputTokens})
	}
}

func (m *meter) record(stage result.Stage, item, name string, talk *provider.Conversation) {
	m.mu.Lock()
	defer m.mu.Unlock()
	spent := talk.Spend()
	for model, spend := range spent {
		m.usage.Record(result.Entry{Stage: stage, Item: item, Model: model, Spend: spend})
	}
	if m.trace != nil && len(spent) > 0 {
		m.trace(Trace{stage, name, talk.Transcript()})
	}
}

// ledger returns the usage, in an order that does not depend on which request ended first.
func (m *meter) ledger() result.Usage {
	stages := []result.Stage{result.Find, result.Verify, result.Rule}
	slices.SortFunc(m.usage.Ledger, func(a, b result.Entry) int {
		return cmp.Or(slices.Index(stages, a.Stage)-slices.Index(stages, b.Stage), cmp.Compare(a.Item, b.Item), cmp.Compare(a.Model, b.Model))
	})
	return m.usage
}
