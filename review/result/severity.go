package result

import "slices"

// Severity is how much a finding matters.
type Severity string

// The severities, worst first.
const (
	Blocker Severity = "blocker"
	Major   Severity = "major"
	Minor   Severity = "minor"
	Nit     Severity = "nit"
)

// Severities lists every severity, worst first.
var Severities = []Severity{Blocker, Major, Minor, Nit}

// Rank is 0 for the worst severity, and -1 for a word that is no severity.
func (s Severity) Rank() int { return slices.Index(Severities, s) }

// AtLeast reports whether s is as bad as threshold. Nothing reaches a threshold that is no severity, such as "never".
func (s Severity) AtLeast(threshold Severity) bool { return s.Rank() <= threshold.Rank() }
