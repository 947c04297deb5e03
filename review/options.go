package review

import (
	"reviewer/checklist"
	"reviewer/internal/glob"
	"reviewer/provider"
	"reviewer/review/result"
)

// JudgeShare is the part of a budget that finders must leave to the judge.
const JudgeShare = 0.2

// Options say how to review a change.
type Options struct {
	Scope        Scope
	Instructions Instructions
	Agents       Agents
	Prior        Prior
	Show         Show
	Watch        Watch

	// Program identifies this build. A run reuses the local work of Prior.Run only if that had the same; "" reuses none.
	Program string
}

// Scope says which files are read.
type Scope struct {
	Include       []string // globs; if there are any, all other files are skipped
	Exclude       []string // globs
	NarrowedTo    []string // like Include, and a file must match both
	FolderExclude []string // like Exclude, from the settings of the folders that the change touches
	PathFilters   glob.PathFilters
	WholeFiles    bool // the change stands for whole files, so the run is an analysis
}

// Instructions are what the models are told.
type Instructions struct {
	Depth      checklist.Depth
	Items      []checklist.Item
	Panel      string // the name of the panel whose members Items are, or ""
	Prompts    checklist.Prompts
	Guidelines string // the team's own rules, from a trusted source
	Rules      []Rule // more of them, each from a named source
	Context    string // what the change is meant to do: a ticket, a design note
	// Intent is a pull request's title and description. They are the author's, and editing them has nothing read again.
	Intent string
}

// Agents are the models that do the work, and their bounds.
type Agents struct {
	Finder provider.Backend // reads the code; Run needs one
	Judge  provider.Backend // without one, findings stay unverified
	// ByItem has, by id, the items that have a finder of their own. If one fails, the others go on.
	ByItem map[string]provider.Backend
	// Decider answers the questions in items' conditions. Without one, Finder does.
	Decider provider.Backend

	Tools   []provider.ToolHandler // further tools for finders
	ToolsID string                 // differs whenever Tools would, and is known before they are started

	Concurrency int // of the models' pool; no more shards are prepared than it can serve
	MaxTurns    int // 0 means the default
}

// Prior is what is known before the review starts.
type Prior struct {
	Run        *result.Result   // an earlier run, whose work is reused where it still holds; may be nil
	LastNumber int              // new findings are numbered from above this, and above those of Run
	Open       []result.Finding // those of earlier commits, which finders are told not to raise again
	Dismissals []Dismissal
	Gates      []result.Gate // what became of the commands that ran before
	// KeepFindings has Run's findings judged again even if its readings are of no use.
	KeepFindings bool
}

// Show limits the findings that are listed. The others are set aside, and still count for the exit code.
type Show struct {
	MinSeverity result.Severity // "" shows all
	MaxFindings int             // 0 shows all
}

// Watch has the callbacks that follow a run. Each may be nil. They are called from many goroutines, one at a time.
type Watch struct {
	Progress func(Progress)
	Trace    func(Trace)
}

// Progress is the state of a run after one of its conversations began, got a reply or ended.
type Progress struct {
	Stage       result.Stage // whose counts changed
	Done, Total int          // conversations of that stage; Total grows as claims come in
	Tokens      int          // of the whole run so far
	// Confirmed has the claims that the conversation which just ended has confirmed. They have no ids, and stage 2 may
	// still merge, rank or drop them.
	Confirmed []result.Finding
}

// A Trace is one whole conversation.
type Trace struct {
	Stage    result.Stage       `json:"stage"`
	Name     string             `json:"name"`
	Messages []provider.Message `json:"messages"`
}
