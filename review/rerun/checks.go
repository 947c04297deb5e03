package rerun

import (
	"slices"

	"reviewer/review/account"
	"reviewer/review/judge"
	"reviewer/review/result"
)

// Checked is what the built-in checks and the gates found in this run.
type Checked struct {
	Claims   []*judge.Claim
	Finished bool     // the built-in checks ran to their end
	Passed   []string // the built-in checks that found nothing
	Gates    []result.Gate
}

// CompareChecks marks the claims of checks that the earlier run had too. It returns them with that run's claims that
// no check has raised again. Those are resolved if their check has passed.
func (e *Earlier) CompareChecks(today Checked) []*judge.Claim {
	claims := today.Claims
	if e == nil {
		return claims
	}
	unmatched := map[string][]*judge.Claim{}
	for _, claim := range claims {
		unmatched[claim.CheckKey()] = append(unmatched[claim.CheckKey()], claim)
	}
	for _, f := range e.openFindings() {
		if !f.Mechanical {
			continue
		}
		same := unmatched[f.CheckKey()]
		at := slices.IndexFunc(same, func(c *judge.Claim) bool { return holdsSecretsOf(e.account.View, c, f) })
		if at >= 0 {
			same[at].Continue(f)
			unmatched[f.CheckKey()] = slices.Delete(same, at, at+1)
			continue
		}
		isOfGate := f.Category == result.GateCategory
		if isOfGate && !gatePassed(f, today.Gates) {
			continue // its gate did not run, which resolves nothing
		}
		gone := &judge.Claim{Finding: f}
		if path := UncheckedFileWith(e.account, f, claims); path != "" {
			gone.File = path
		} else if today.Finished || isOfGate {
			gone.Resolve("the check passes now")
		}
		claims = append(claims, gone)
	}
	return claims
}

// gatePassed reports whether the gate that raised f is among those that passed.
func gatePassed(f result.Finding, gates []result.Gate) bool {
	return slices.ContainsFunc(gates, func(gate result.Gate) bool {
		return gate.Status == result.GatePassed && gate.Fingerprint() == f.Fingerprint
	})
}

// UncheckedFileWith returns a changed file that has a finding's code and that the built-in checks pass over, or "".
// A file does not count if one of checked already reports that code in it.
func UncheckedFileWith(a *account.Account, f result.Finding, checked []*judge.Claim) string {
	if f.Quote == "" || f.Category == result.GateCategory {
		return ""
	}
	for _, other := range a.Files {
		reported := func(c *judge.Claim) bool {
			return c.File == other.Path && c.State != result.Resolved && c.Quote == f.Quote
		}
		if other.Diff == nil && !slices.ContainsFunc(checked, reported) && holdsQuote(a.View, other.Path, f) {
			return other.Path
		}
	}
	return ""
}
