package review

import (
	"reviewer/checklist"
	"reviewer/provider"
	"reviewer/review/agent"
	"reviewer/review/result"
)

// JudgeShare is the part of a budget that finders must leave to the judge.
const JudgeShare = 0.2

// Options say how to review a change.
type Options struct {
	Depth      checklist.Depth
	Items      []checklist.Item
	Prompts    checklist.Prompts
	Guidelines string   // the team's own rules, from a trusted source
	Rules      []Rule   // more of them, each from a named source
	Context    string   // what the change is meant to do: a ticket, a design note
	Exclude    []string // globs
	Include    []string // globs; if there are any, all other files are skipped

	Panel string        // the name of the panel whose members Items are, or ""
	Gates []result.Gate // what became of the commands that ran before

	Outside   []agent.Tool // further tools for finders
	OutsideID string       // differs whenever Outside would, and is known before they are started

	Earlier    *result.Result // its work is reused where it still holds; may be nil
	Dismissals []Dismissal

	Finder *provider.Model // nil: only the built-in checks run
	Judge  *provider.Model // nil: findings stay unverified
	// Models has, by id, the items that have a model of their own. If one fails, the others go on.
	Models map[string]*provider.Model
	// Decider answers the questions of items' conditions. nil means Finder.
	Decider *provider.Model

	Concurrency int // of the models' pool; no more shards are prepared than it can serve
	MaxTurns    int // 0 means the default

	MinSeverity result.Severity // "" shows all
	MaxFindings int             // 0 shows all

	// Progress and Trace may be nil. They are called from many goroutines, one at a time.
	Progress func(Progress)
	Trace    func(Trace)
}

// Progress is the state of a run after one of its conversations began, got a reply or ended.
type Progress struct {
	Stage       result.Stage // whose counts changed
	Done, Total int          // conversations of that stage; Total grows as claims come in
	Tokens      int          // of the whole run so far
}

// A Trace is one whole conversation.
type Trace struct {
	Stage    result.Stage       `json:"stage"`
	Name     string             `json:"name"`
	Messages []provider.Message `json:"messages"`
}
