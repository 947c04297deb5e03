package judge

import (
	"slices"

	"reviewer/review/result"
	"reviewer/review/view"
)

// This file has every change of a claim's state. A claim starts unverified and standing, and then:
//
//	gets a verdict     recordVerdict (stage 1), recordWorth (stage 2)
//	loses it           ForgetVerdict, or one of the Mark methods when its code has been edited
//	leaves the list    SetAside, Resolve, FoldInto, Dismiss
//	returns to it      Reinstate, Unfold, Reset

// An edit says how much of a claim's code has changed since an earlier run raised it.
type edit int

const (
	unedited  edit = iota
	edited         // its code, or code that its verdict rested on
	rewritten      // the very lines that it quoted are gone
)

// A removal says why a claim is off the list.
type removal struct {
	by            result.Remover
	reason        string
	verdictBefore result.Verdict
	foldedInto    *Claim // nil unless it is a repeat
}

// NewFromRefuted returns the claim for a finding that an earlier run refuted. The author has never seen it as open.
func NewFromRefuted(f result.Finding) *Claim {
	f.State = ""
	f.Basis = ""
	f.Replacement = nil
	return &Claim{Finding: f}
}

// Reset starts the claim over, as a standing claim of f with no Place.
func (c *Claim) Reset(f result.Finding) { *c = Claim{Finding: f} }

// Continue marks the claim as the same that an earlier run reported.
func (c *Claim) Continue(earlier result.Finding) {
	c.State = result.Open
	c.Fingerprint = earlier.Fingerprint
}

func (c *Claim) recordVerdict(verdict result.Verdict, reason string, evidence []result.Evidence) {
	c.Verdict = verdict
	c.Judgement = reason
	c.Evidence = evidence
}

// recordWorth records that stage 2 has ruled. Only the first ruling sets the severity, and only to a valid one.
func (c *Claim) recordWorth(severity result.Severity) {
	if !c.Ranked && severity.Rank() >= 0 {
		c.Severity = severity
	}
	c.Ranked = true
}

// KeepSeverity stops stage 2 and folding from changing the claim's severity.
func (c *Claim) KeepSeverity() { c.Ranked = true }

// ForgetVerdict makes the claim unverified again.
func (c *Claim) ForgetVerdict() {
	c.recordVerdict(result.Unverified, "", nil)
	c.Basis = ""
}

// MarkBasisEdited records that code on which the verdict rested has changed.
func (c *Claim) MarkBasisEdited() {
	c.ForgetVerdict()
	c.edit = max(c.edit, edited)
}

// MarkCodeEdited records that the code around the claim has changed. That may have made the defect worse, so the claim
// is ranked again too.
func (c *Claim) MarkCodeEdited() {
	c.MarkBasisEdited()
	c.Replacement = nil
	c.Ranked = false
}

// MarkRewritten records that the quoted lines are gone. guess is where they probably stood.
func (c *Claim) MarkRewritten(guess view.Place) {
	c.PutAt(guess)
	c.Placement = result.Unplaced
	c.MarkCodeEdited()
	c.edit = rewritten
}

// WasRewritten reports whether MarkRewritten was called.
func (c *Claim) WasRewritten() bool { return c.edit == rewritten }

func (c *Claim) wasEdited() bool { return c.edit != unedited }

// Stands reports whether the claim is still on the list.
func (c *Claim) Stands() bool { return c.removal == nil }

// Removal returns the step that took the claim off the list, and why. Both are "" while it stands.
func (c *Claim) Removal() (by result.Remover, reason string) {
	if c.Stands() {
		return "", ""
	}
	return c.removal.by, c.removal.reason
}

// FoldedInto returns the claim that c was set aside as a repeat of, or nil.
func (c *Claim) FoldedInto() *Claim {
	if c.Stands() {
		return nil
	}
	return c.removal.foldedInto
}

// Root returns the claim that stands for c after all folding, which may be c.
func (c *Claim) Root() *Claim {
	for c.FoldedInto() != nil {
		c = c.FoldedInto()
	}
	return c
}

// SetAside takes the claim off the list.
func (c *Claim) SetAside(by result.Remover, verdict result.Verdict, reason string) {
	c.removal = &removal{by: by, reason: reason, verdictBefore: c.Verdict}
	c.Verdict = verdict
}

// Reinstate puts a claim that is off the list back on it, with the verdict that it had.
func (c *Claim) Reinstate() {
	c.Verdict = c.removal.verdictBefore
	c.removal = nil
}

// Resolve sets aside an earlier run's claim that no longer holds.
func (c *Claim) Resolve(reason string) {
	c.SetAside(result.ByFix, result.FalsePositive, reason)
	c.State = result.Resolved
}

// ResolveWithRoot resolves a repeat if the claim that stands for it is resolved.
func (c *Claim) ResolveWithRoot() {
	root := c.Root()
	if root != c && root.State == result.Resolved {
		_, reason := root.Removal()
		c.Evidence = root.Evidence
		c.Resolve(reason)
	}
}

// FoldInto sets c aside as a repeat of other, unless that would leave neither on the list.
func (c *Claim) FoldInto(other *Claim, by result.Remover, reason string) {
	root := other.Root()
	if root == c {
		return
	}
	c.SetAside(by, result.Duplicate, reason)
	c.removal.foldedInto = root
	severityIsFinal := root.Ranked || root.Mechanical || root.Dismissal != ""
	if !severityIsFinal && c.TiedToCode() && BySeverity(c, root) < 0 {
		root.Severity = c.Severity
	}
	if c.State == result.Open && root.State != result.Open && root.Dismissal == "" {
		root.Continue(c.Finding) // to the author it is the finding that they already know
		c.State = ""
		c.Fingerprint = ""
	}
	for _, item := range c.RaisedBy {
		if !slices.Contains(root.RaisedBy, item) {
			root.RaisedBy = append(root.RaisedBy, item)
		}
	}
}

// Unfold puts a repeat back on the list if the claim that stands for it has been refuted and has other words or
// another place: a detail may make the one true and the other false. It reports whether it did.
func (c *Claim) Unfold() bool {
	root := c.Root()
	if root == c || root.Verdict != result.FalsePositive || result.SameClaim(c.Finding, root.Finding) {
		return false
	}
	c.Reinstate()
	return true
}

// Dismiss takes a claim that was folded into a dismissal, and makes it the one that the report lists as dismissed.
// The dismissal's other repeats become repeats of c.
func (c *Claim) Dismiss(by result.Remover, reason string) {
	dismissed := c.FoldedInto()
	c.Reinstate()
	c.SetAside(by, c.Verdict, reason)
	c.DismissedAs = dismissed.Dismissal
	dismissed.removal = &removal{by: by, foldedInto: c}
}
