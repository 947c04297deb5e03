package review

import (
	"context"
	"slices"

	"reviewer/internal/text"
	"reviewer/review/account"
	"reviewer/review/judge"
	"reviewer/review/precheck"
	"reviewer/review/repo"
	"reviewer/review/rerun"
	"reviewer/review/result"
)

// check returns the claims that need no model: those of the built-in checks, and of failed warning gates. It does not
// run the checks that are known to pass.
func (r *runState) check(ctx context.Context, knownToPass []string) rerun.Checked {
	findings, err := runBuiltInChecks(ctx, r.change, r.account, knownToPass...)
	_ = r.problems.add(ctx, "the built-in checks did not finish", err)
	var claims []*judge.Claim
	for _, finding := range findings {
		claims = append(claims, r.claimOfCheck(finding))
	}
	gates := r.opts.Prior.Gates
	for _, gate := range gates {
		if gate.Mode == result.GateWarning && gate.Status == result.GateFailed && len(r.account.Files) > 0 {
			claims = append(claims, r.claimOfGate(gate))
		}
	}
	checked := rerun.Checked{Claims: claims, Finished: err == nil, Gates: gates}
	if checked.Finished {
		checked.Passed = precheck.Passed(findings)
	}
	return checked
}

func runBuiltInChecks(
	ctx context.Context, change *repo.Change, a *account.Account, skip ...string,
) ([]result.Finding, error) {
	input := precheck.Input{Change: change, Base: a.View.Base, Head: a.View.Head, Diffs: a.Diffs()}
	return precheck.Run(ctx, input, skip...)
}

func (r *runState) claimOfCheck(f result.Finding) *judge.Claim {
	f.Mechanical = true
	claim := &judge.Claim{Finding: f}
	if whole, err := r.account.View.Listing(f.File); err == nil {
		claim.Place = whole.PlaceAt(f.Line)
	}
	return claim
}

// claimOfGate makes a claim of a failed gate. It is about the whole change, so it stands atop the first file.
func (r *runState) claimOfGate(gate result.Gate) *judge.Claim {
	const maxOutputBytes = 1000
	files := r.account.Files
	firstWithText := slices.IndexFunc(files, func(f *account.File) bool { return f.Change != "deleted" && f.Diff != nil })
	rationale := "The gate failed on the change as a whole (" + gate.Reason + "), and not necessarily in this file."
	if gate.Output != "" {
		end := gate.Output[max(0, len(gate.Output)-maxOutputBytes):]
		rationale += " Its output ends:\n" + text.Decode([]byte(end))
	}
	return &judge.Claim{Finding: result.Finding{
		Fingerprint: gate.Fingerprint(),
		File:        files[max(0, firstWithText)].Path,
		Line:        1,
		EndLine:     1,
		Severity:    result.Minor,
		Category:    result.GateCategory,
		Title:       "The gate " + gate.Name + " failed",
		Rationale:   rationale,
		Suggestion:  "Run the gate's command, and fix what it reports.",
		Verdict:     result.Confirmed,
		RaisedBy:    []string{"gate:" + gate.Name},
		Mechanical:  true,
	}}
}
