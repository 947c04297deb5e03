package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"reviewer/internal/text"
	"reviewer/provider"
	"reviewer/review/agent"
	"reviewer/review/result"
	"reviewer/review/view"
)

const (
	// maxTogether bounds the claims of one stage 1 conversation.
	maxTogether = 4
	// relatedBytes is the allowance for code beyond a claim's own function.
	relatedBytes = 3000
	maxEvidence  = 4
)

var (
	claimReach = view.Reach{File: 40, Function: 50, Margin: 15}
	// tightReach is for a window that the usual prompt overflows.
	tightReach = view.Reach{Margin: 5}
)

// Together groups claims for Verify. Each is heard alone, unless others are about the same lines: those share the
// code, and are often one defect in other words.
func Together(claims []*Claim) [][]*Claim {
	var groups [][]*Claim
	for _, claim := range claims {
		at := slices.IndexFunc(groups, func(group []*Claim) bool { return len(group) < maxTogether && group[0].Near(claim, 2) })
		if at < 0 {
			groups, at = append(groups, nil), len(groups)
		}
		groups[at] = append(groups[at], claim)
	}
	return groups
}

// Verify is stage 1: it decides whether claims about one place are true. Those that it could not rule on stay unverified.
func (j *Judge) Verify(ctx context.Context, claims []*Claim, priority int) error {
	err := j.verify(ctx, claims, priority, claimReach, min(relatedBytes, j.Model.Room(ctx)/8))
	if errors.Is(err, provider.ErrOverflow) {
		err = j.verify(ctx, claims, priority, tightReach, 0)
	}
	return err
}

func (j *Judge) verify(ctx context.Context, claims []*Claim, priority int, reach view.Reach, allowance int) error {
	seen := &view.Seen{}
	prompt, err := j.evidenceFor(ctx, claims, reach, allowance, seen)
	if err != nil {
		return err
	}
	h := &hearing{stage: result.Verify, name: claims[0].Location()}
	h.object = func(v verdict) string { return j.objectToCitations(claims[slices.Index(h.ids, v.ID)], v) }
	prompt += "\n# To check\n"
	for i, claim := range claims {
		h.ids = append(h.ids, claimID(i))
		prompt += claim.statement(claimID(i)) + claim.dispute()
		if claim.Edited {
			prompt += "The code has been edited since this was raised. If it no longer holds, it is a false_positive.\n"
		}
	}
	if j.LookUps {
		h.tools = agent.ReadOnly(j.Change, seen)
		prompt += "\nIf the code above does not settle it, make all the look-ups that you need in one turn."
	}
	h.task = provider.Task{System: j.Prompts.Verify, Text: prompt + "\nFinish by calling submit_verdicts.", Priority: priority}
	err = j.hold(ctx, h)
	for i, claim := range claims {
		if v, ok := h.rulings[claimID(i)]; ok {
			j.applyTruth(claim, v)
			if original := slices.Index(h.ids, v.DuplicateOf); v.Verdict == result.Duplicate && original >= 0 {
				claim.FoldInto(claims[original], result.ByVerify, v.Reason)
			}
		}
	}
	return err
}

// objectToCitations refuses a refutation that cites only lines which are not there, or that sides with an author and cites none.
func (j *Judge) objectToCitations(claim *Claim, v verdict) string {
	if v.Verdict == result.FalsePositive && (len(v.Evidence) > 0 || claim.objection != "") && len(Cited(j.Change, v.Evidence)) == 0 {
		return "none of the lines that you cite is in the code. Copy the lines that refute the claim exactly, or change the verdict."
	}
	return ""
}

func (j *Judge) applyTruth(claim *Claim, v verdict) {
	claim.Verdict, claim.Judgement, claim.Evidence = v.Verdict, v.Reason, Cited(j.Change, v.Evidence)
	switch {
	case j.objectToCitations(claim, v) != "":
		claim.Verdict, claim.Judgement = result.Unsure, "The judge doubted this, but cited lines that are not in the code: "+v.Reason
	case v.Verdict == result.FalsePositive && claim.Edited:
		claim.Resolve(v.Reason)
	case v.Verdict == result.FalsePositive, v.Verdict == result.Nitpick:
		claim.SetAside(result.ByVerify, v.Verdict, v.Reason)
	case v.Verdict == result.Duplicate:
		claim.Verdict = result.Unsure // until it is folded, nothing says that it is true
	case claim.Placement == result.Unplaced && claim.Edited:
		j.followEvidence(claim)
	}
}

// followEvidence moves a claim whose quote was edited away to the line that the judge now points at.
func (j *Judge) followEvidence(claim *Claim) {
	if at := slices.IndexFunc(claim.Evidence, func(e result.Evidence) bool { return e.File == claim.File && !e.OldSide }); at >= 0 {
		whole, _ := j.Change.Listing(claim.File) // the evidence was found there
		claim.Settle(whole.PlaceAt(claim.Evidence[at].Line))
	}
}

// Cited returns the citations that are really in the code, before or after the change, at their true lines.
func Cited(change *view.Change, cited []result.Evidence) []result.Evidence {
	const maxQuoteBytes = 400
	var found []result.Evidence
	for _, e := range cited[:min(len(cited), maxEvidence)] {
		place, ok := locate(change.Resolve, e)
		if !ok { // a skipped file's listing has no removed rows
			place, ok = locate(change.Before, e)
			place.OldLine = place.Line
		}
		if ok {
			found = append(found, result.Evidence{
				File: place.Path, Line: cmp.Or(place.OldLine, place.Line), OldSide: place.OldLine > 0,
				Quote: text.Clip(strings.TrimSpace(place.Text), maxQuoteBytes),
			})
		}
	}
	return found
}

func locate(open func(string) (view.Listing, error), e result.Evidence) (view.Place, bool) {
	whole, err := open(e.File)
	if err != nil {
		return view.Place{}, false
	}
	return whole.Locate(e.Quote, e.Line)
}
