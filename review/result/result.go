// Package result is the findings.json format: what one review read, found and cost.
package result

import (
	"slices"
	"time"
)

// Version is the format version that this program writes.
const Version = 1

// Status says how much of the change a run covered. It says nothing about findings.
type Status string

// The statuses of a run.
const (
	Complete        Status = "complete"          // every file was reviewed, or skipped by rule
	NothingToReview Status = "nothing_to_review" // no file changed, or all were skipped by rule
	ChecksOnly      Status = "checks_only"       // no model read the code
	Incomplete      Status = "incomplete"        // source was left unread, or a claim unjudged
)

// A Result is everything that a run produced. Every report is rendered from it alone.
type Result struct {
	Version    int        `json:"version"`
	Kind       Kind       `json:"kind"`
	Status     Status     `json:"status"`
	Stopped    StopReason `json:"stopped,omitempty"`
	Base       string     `json:"base"` // commit id; empty below a root commit
	Head       string     `json:"head"` // commit id; for uncommitted work, the commit under it
	BaseName   string     `json:"base_name"`
	HeadName   string     `json:"head_name"`
	Branch     string     `json:"branch,omitempty"`      // what was checked out, for uncommitted work
	CheckedOut string     `json:"checked_out,omitempty"` // the branch that it was started from, if it reviewed another
	Depth      string     `json:"depth"`
	Setup      Setup      `json:"setup,omitzero"`      // zero if no model was asked
	ChangeID   string     `json:"change_id,omitempty"` // the same for the same change and Setup, rebased or not
	Since      time.Time  `json:"since,omitzero"`      // the start of the earlier run that it built on
	StartedAt  time.Time  `json:"started_at"`
	Seconds    float64    `json:"seconds"`
	Summary    string     `json:"summary"`            // the judge's words; may be empty
	Problems   []string   `json:"problems,omitempty"` // why the run is incomplete
	Notes      []string   `json:"notes,omitempty"`    // choices made for the user, such as which target was taken
	Gates      []Gate     `json:"gates,omitempty"`
	Decisions  []Decision `json:"decisions,omitempty"`
	Ignored    []string   `json:"ignored_keys,omitempty"` // of CodeRabbit's settings
	Panel      string     `json:"panel,omitempty"`
	Members    []Member   `json:"members,omitempty"`
	Files      []File     `json:"files"`
	Findings   []Finding  `json:"findings"` // ranked, worst first
	SetAside   []Aside    `json:"set_aside"`
	Usage      Usage      `json:"usage"`

	Overview   string `json:"overview,omitempty"`    // what the change does, in the finders' words
	LastNumber int    `json:"last_number,omitempty"` // of the highest id given so far, here or in the runs before

	LocalWork *LocalWork `json:"local_work,omitempty"` // nil for uncommitted work, and if no model was asked
}

// Coverage says how much of a changed file was read.
type Coverage string

// The coverages of a file.
const (
	Reviewed Coverage = "reviewed" // every checklist item that applies saw every changed line
	Partial  Coverage = "partial"
	Skipped  Coverage = "skipped" // by rule, or because no model was asked
	Failed   Coverage = "failed"  // it should have been read and was not
)

// ReadEarlier is the reason of a reviewed file that this run had no need to send.
const ReadEarlier = "read by an earlier run, and unchanged since"

// A File accounts for one changed file.
type File struct {
	Path    string   `json:"path"` // slash-separated, from the repository root
	OldPath string   `json:"old_path,omitempty"`
	Change  string   `json:"change"` // added, modified, deleted or renamed
	Status  Coverage `json:"status"`
	Reason  string   `json:"reason"` // may be empty for a reviewed file
	Added   int      `json:"added"`
	Removed int      `json:"removed"`
	Read    []string `json:"read,omitempty"` // digests of the parts that every item read

	RestsOn []string `json:"rests_on,omitempty"` // for each of Read, a digest of the code that gave it its meaning
	Order   []string `json:"order,omitempty"`    // digests of those parts and their neighbours, in order
	Imports []string `json:"imports,omitempty"`  // digests of the imports that any part may need
}

// FilesWith returns the files that have any of the given coverages, in order.
func (r *Result) FilesWith(wanted ...Coverage) []File {
	var files []File
	for _, file := range r.Files {
		if slices.Contains(wanted, file.Status) {
			files = append(files, file)
		}
	}
	return files
}
