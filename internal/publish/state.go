package publish

import (
	"slices"

	"reviewer/review/result"
)

const stateVersion = 1

// A state is what travels in the summary's mark.
type state struct {
	Version    int            `json:"version"`
	Run        *result.Result `json:"run,omitempty"` // what a review can build on; nil if it was too large
	LastNumber int            `json:"last_number"`   // of the highest id so far
	// Listed has the findings without a thread where Run does not, so that a command can name them.
	Listed []result.Finding `json:"listed,omitempty"`
	// Named has, by a command's key, the finding that its id meant when it was first read, if that had no thread.
	// The zero Finding means that there was none, so that the command never applies to a later one.
	Named   map[string]result.Finding `json:"named,omitempty"`
	Answers []answer                  `json:"answers,omitempty"`

	// Gates are those of the commit GatesAt, for the runs that comments start.
	Gates   []result.Gate `json:"gates,omitempty"`
	GatesAt string        `json:"gates_at,omitempty"`
}

// state returns the state in the summary. If there is no run in it to build on, a note says why.
func (pg page) state() (_ state, note string) {
	const afresh = ", so everything is reviewed afresh"
	none := state{Version: stateVersion}
	if len(pg.summaries) == 0 {
		return none, ""
	}
	summary := pg.summaries[0]
	if editedByOther(summary) {
		return none, "someone else has edited the summary" + afresh
	}
	words, _ := readMark(summaryMark, summary.Body)
	if len(words) == 0 {
		return none, "the summary holds no state" + afresh
	}
	stored, ok := unpack[state](join(words, pg.parts))
	switch {
	case !ok || stored.Version != stateVersion || stored.Run != nil && stored.Run.Validate() != nil:
		return none, "the state in the summary cannot be read" + afresh
	case stored.Run == nil:
		return stored, "the summary holds no earlier review" + afresh
	}
	return stored, ""
}

// GatesAt returns what became of the gates when a commit was reviewed, or nil.
func (p *Publication) GatesAt(head string) []result.Gate {
	if p.state.GatesAt != head {
		return nil
	}
	return p.state.Gates
}

// finding returns the finding with an id, or the zero Finding.
func (s state) finding(id string) result.Finding {
	hasID := func(f result.Finding) bool { return f.ID == id }
	if at := slices.IndexFunc(s.Listed, hasID); at >= 0 {
		return s.Listed[at]
	}
	if s.Run != nil {
		for _, f := range s.Run.All() {
			if hasID(f) {
				return bounded(f)
			}
		}
	}
	return result.Finding{}
}

// packed returns the state as a word of at most room bytes. To make it fit, it puts threadless in place of the run,
// then keeps fewer and fewer of those, and then leaves out all else.
func (s state) packed(room int, threadless []result.Finding) string {
	for {
		word := pack(s)
		switch {
		case word != "" && len(word) <= room:
			return word
		case s.Run != nil:
			s.Run = nil
			s.Listed = threadless
		case len(s.Listed) > 0:
			s.Listed = s.Listed[:len(s.Listed)/2]
		default:
			return pack(state{Version: stateVersion, LastNumber: s.LastNumber})
		}
	}
}

// threadless returns what a command needs of the findings that are listed and have no thread.
func threadless(entries []entry) []result.Finding {
	var findings []result.Finding
	for _, e := range entries {
		if e.thread == nil && (e.stands() || e.isDismissed()) {
			f := bounded(e.Finding)
			f.Evidence = nil
			f.Replacement = nil
			f.Suggestion = ""
			f.Judgement = ""
			findings = append(findings, f)
		}
	}
	return findings
}

// forNextRun returns a copy of a result without what only reports need.
func forNextRun(res *result.Result) *result.Result {
	slim := *res
	slim.Usage = result.Usage{}
	slim.Notes = nil
	slim.Problems = nil
	slim.Gates = nil
	slim.Members = nil
	slim.LocalWork = nil
	slim.Files = append([]result.File{}, res.Files...)
	slim.Findings = append([]result.Finding{}, res.Findings...)
	for i := range slim.Findings {
		slim.Findings[i].Code = nil
		slim.Findings[i].LineHash = ""
	}
	isPlainRepeat := func(a result.Aside) bool { return a.By == result.ByMerge }
	slim.SetAside = slices.DeleteFunc(slices.Clone(res.SetAside), isPlainRepeat)
	for i := range slim.SetAside {
		slim.SetAside[i].Code = nil
		slim.SetAside[i].LineHash = ""
	}
	return &slim
}
