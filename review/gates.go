package review

import (
	"slices"

	"reviewer/internal/text"
	"reviewer/review/judge"
	"reviewer/review/result"
)

const gateCategory = "gate"

func gateFingerprint(gate result.Gate) string { return digestOf(gateCategory, gate.Name) }

// gateClaims turns failed warning gates into findings. They are about the whole change, so they stand at its start.
func (a *account) gateClaims(gates []result.Gate) []*judge.Claim {
	const maxOutputBytes = 1000
	var claims []*judge.Claim
	for _, gate := range gates {
		if gate.Mode != result.GateWarning || gate.Status != result.GateFailed || len(a.files) == 0 {
			continue
		}
		present := slices.IndexFunc(a.files, func(f *file) bool { return f.Change != "deleted" && f.diff != nil })
		rationale := "The gate failed on the change as a whole (" + gate.Reason + "), and not necessarily in this file."
		if gate.Output != "" {
			rationale += " Its output ends:\n" + text.Decode([]byte(gate.Output[max(0, len(gate.Output)-maxOutputBytes):]))
		}
		claims = append(claims, &judge.Claim{Finding: result.Finding{
			Fingerprint: gateFingerprint(gate), File: a.files[max(0, present)].Path, Line: 1, EndLine: 1,
			Severity: result.Minor, Category: gateCategory, Verdict: result.Confirmed, Mechanical: true, RaisedBy: []string{"gate:" + gate.Name},
			Title: "The gate " + gate.Name + " failed", Rationale: rationale, Suggestion: "Run the gate's command, and fix what it reports.",
		}})
	}
	return claims
}

// isOfUntriedGate reports whether a gate raised f that this run has not seen pass, so that f must not count as resolved.
func isOfUntriedGate(f result.Finding, gates []result.Gate) bool {
	return f.Category == gateCategory && !slices.ContainsFunc(gates, func(gate result.Gate) bool {
		return gate.Status == result.GatePassed && gateFingerprint(gate) == f.Fingerprint
	})
}
