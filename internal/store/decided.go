package store

import (
	"slices"

	"reviewer/review/result"
)

// Decided returns a run's result as a review should build on it: with what recheck, rebut and fix have decided since,
// and with the numbers that the branch has used.
func (s *Store) Decided(run *Run) (*result.Result, error) {
	l, err := s.List()
	if err != nil {
		return nil, err
	}
	e, err := l.entryAt(run.Dir)
	if err != nil {
		return nil, err
	}
	state, err := l.state(run.Dir)
	if err != nil {
		return nil, err
	}
	res := new(*run.Result)
	for _, other := range l.Entries {
		if other.BranchName() == e.BranchName() {
			res.LastNumber = max(res.LastNumber, other.LastNumber)
		}
	}
	standing := run.Standing()
	findings := slices.Concat(standing, run.unfolded(state.lastRulings()))
	trail := l.newFoldTrail()
	amendment := res.Amend()
	for i, summary := range slices.Collect(e.allSummaries()) {
		ruling, err := trail.rulingBehind(run.Dir, summary)
		if err != nil || i >= len(findings) {
			return amendment.Result(), err
		}
		applyRuling(amendment, findings[i], ruling, i >= len(standing))
	}
	return amendment.Result(), nil
}

func applyRuling(amendment *result.Amendment, f result.Finding, ruling Ruling, wasRepeat bool) {
	switch {
	case ruling.Outcome == Rebutted:
		amendment.Rebut(f, result.Rebuttal{Reason: ruling.Reason, Evidence: ruling.Evidence})
	case ruling.Outcome == Resolved:
		f.Verdict = result.FalsePositive
		f.Evidence = ruling.Evidence
		f.Basis = ruling.Basis
		amendment.Move(result.Aside{Finding: f, By: result.ByFix, Reason: ruling.Reason})
	case wasRepeat:
		amendment.Move(result.Aside{Finding: f.Unjudged()})
	}
}

// Current is Decided for a report. It also moves aside what has been dismissed since, which counts as the branch's
// own dismissal until a review has compared it with the target.
func (s *Store) Current(run *Run) (*result.Result, error) {
	res, err := s.Decided(run)
	if err != nil {
		return nil, err
	}
	res.LastNumber = run.LastNumber
	dismissals, err := ReadDismissals(s.Root)
	if err != nil {
		return nil, err
	}
	amendment := res.Amend()
	for _, f := range res.Findings {
		if dismissal, ok := dismissals.Covering(f); ok {
			amendment.Move(result.Aside{Finding: f, By: result.ByBranchDismissal, Reason: dismissal.Reason})
		}
	}
	res = amendment.Result()
	if len(res.Findings) != len(run.Findings) {
		res.Summary = "" // it speaks of findings that have ended
	}
	return res, nil
}
