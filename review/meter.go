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
	usage       result.Usage                   // of the conversations that have ended
	running     map[*provider.Conversation]int // the tokens of the others
}

func newMeter(opts Options) *meter {
	return &meter{
		progress: opts.Progress, trace: opts.Trace,
		done: map[result.Stage]int{}, total: map[result.Stage]int{}, running: map[*provider.Conversation]int{},
	}
}

func (m *meter) expect(stage result.Stage, conversations int) { m.count(stage, conversations, 0) }
func (m *meter) finish(stage result.Stage)                    { m.count(stage, 0, 1) }

func (m *meter) count(stage result.Stage, expected, finished int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.total[stage] += expected
	m.done[stage] += finished
	if expected+finished > 0 {
		m.tell(stage)
	}
}

// replied counts what a conversation has spent so far.
func (m *meter) replied(stage result.Stage, talk *provider.Conversation) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.running[talk] = 0
	for _, spend := range talk.Spend() {
		m.running[talk] += spend.PromptTokens + spend.OutputTokens
	}
	m.tell(stage)
}

func (m *meter) tell(stage result.Stage) {
	if m.progress == nil {
		return
	}
	tokens := m.usage.PromptTokens + m.usage.OutputTokens
	for _, spent := range m.running {
		tokens += spent
	}
	m.progress(Progress{stage, m.done[stage], m.total[stage], tokens})
}

func (m *meter) record(stage result.Stage, item, name string, talk *provider.Conversation) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.running, talk)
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
