package recheck

import (
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"reviewer/internal/runs"
	"reviewer/review"
	"reviewer/review/result"
)

// Record marks the docket's findings in their own runs: as resolved, or as folded into the run that the recheck wrote.
// ids are those of review.RecheckRuns.
func (d *Docket) Record(h *runs.History, into *runs.Run, ids []string, now time.Time) (err error) {
	asides := map[string]result.Aside{}
	for _, aside := range into.SetAside {
		asides[aside.ID] = aside
	}
	rulings := map[string][]runs.Ruling{}
	for i, f := range d.open {
		ruling := runs.Ruling{At: now, Finding: f.ID, Outcome: runs.Folded, Into: filepath.Base(into.Dir), IntoID: ids[i]}
		switch aside := asides[ids[i]]; {
		case aside.By == result.ByFix:
			ruling = runs.Ruling{At: now, Finding: f.ID, Outcome: runs.Resolved, Reason: WithEvidence(aside.Reason, aside.Evidence)}
		case aside.DuplicateOf != "":
			ruling.IntoID = aside.DuplicateOf
		}
		rulings[f.Run.Dir] = append(rulings[f.Run.Dir], ruling)
	}
	for dir, ofRun := range rulings {
		err = errors.Join(err, h.Record(dir, ofRun...))
	}
	return err
}

// Ruling returns the record of an objection to the finding with an id, and of the judge's answer.
func Ruling(id, objection string, answer *review.Answer, now time.Time) runs.Ruling {
	ruling := runs.Ruling{
		At: now, Finding: id, Outcome: runs.Upheld, Rebuttal: objection, Verdict: answer.Verdict, Reason: WithEvidence(answer.Reason, answer.Evidence),
	}
	if answer.Gone {
		ruling.Outcome, ruling.Verdict = runs.Resolved, ""
	} else if answer.Verdict == result.FalsePositive {
		ruling.Outcome = runs.Rebutted
	}
	return ruling
}

// RecordAnswer records a Ruling in the finding's run or, if it has been folded since, where it stands now.
func RecordAnswer(h *runs.History, run *runs.Run, ruling runs.Ruling) error {
	dir := run.Dir
	for seen := map[string]bool{}; !seen[dir]; {
		seen[dir] = true
		state, err := h.State(dir)
		if err != nil {
			return err
		}
		for _, earlier := range state.Rulings {
			if earlier.Finding == ruling.Finding && earlier.Outcome == runs.Folded {
				if next, err := h.Read(filepath.Join(h.Dir, filepath.Base(earlier.Into))); err == nil {
					dir, ruling.Finding = next.Dir, earlier.IntoID
					break
				}
			}
		}
	}
	return h.Record(dir, ruling)
}

// WithEvidence returns a judge's reason, and below it the lines that it cited.
func WithEvidence(reason string, evidence []result.Evidence) string {
	for _, e := range evidence {
		side := ""
		if e.OldSide {
			side = " (before the change)"
		}
		reason += fmt.Sprintf("\n%s:%d%s: %s", e.File, e.Line, side, e.Quote)
	}
	return reason
}
