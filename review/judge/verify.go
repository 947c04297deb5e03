package judge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"reviewer/internal/text"
	"reviewer/provider"
	"reviewer/review/agent"
	"reviewer/review/result"
	"reviewer/review/view"
)

// relatedBytes is the allowance for code beyond a claim's own function.
const relatedBytes = 1200

var (
	claimReach = view.Reach{File: 30, Function: 45, Margin: 10}
	// tightReach is for a window that the usual prompt overflows.
	tightReach = view.Reach{Margin: 5}
)

// Verify is stage 1: it decides whether claims of one likely cause are true. Those that it cannot decide stay
// unverified. A claim leaves the list here only if it is itself refuted, with proof.
func (j *Judge) Verify(ctx context.Context, claims []*Claim, priority int) error {
	lookUps := j.LookUps || slices.ContainsFunc(claims, func(c *Claim) bool { return c.Unchecked != "" })
	err := j.verifyWithinWindow(ctx, claims, priority, lookUps)
	unsure := slices.DeleteFunc(Standing(claims), func(c *Claim) bool { return c.Verdict != result.Unsure })
	if err == nil && !lookUps && len(unsure) > 0 {
		// They have a verdict already, which stands if this fails.
		_ = j.verifyWithinWindow(ctx, unsure, priority, true)
	}
	if len(claims) == 1 || err != nil && !errors.Is(err, provider.ErrNoAnswer) && !errors.Is(err, provider.ErrOverflow) {
		return err
	}
	// A claim is still unverified if the group was too much for the model, or if it was called a repeat of a claim that
	// did not hold. It gets a conversation of its own.
	err = nil
	for _, claim := range claims {
		if claim.Verdict == result.Unverified {
			err = cmp.Or(err, j.Verify(ctx, []*Claim{claim}, priority))
		}
	}
	return err
}

func (j *Judge) verifyWithinWindow(ctx context.Context, claims []*Claim, priority int, lookUps bool) error {
	err := j.verify(ctx, claims, attempt{priority, claimReach, min(relatedBytes, j.Model.Room(ctx)/8), lookUps})
	if errors.Is(err, provider.ErrOverflow) {
		err = j.verify(ctx, claims, attempt{priority, tightReach, 0, lookUps})
	}
	return err
}

// An attempt says what one conversation of stage 1 gets.
type attempt struct {
	priority  int
	reach     view.Reach
	allowance int // bytes of related code
	lookUps   bool
}

func (j *Judge) verify(ctx context.Context, claims []*Claim, a attempt) error {
	seen := &view.Seen{}
	prompt, err := j.excerptFor(ctx, claims, a.reach, a.allowance, seen)
	if err != nil {
		return err
	}
	conv := &conversation{stage: result.Verify, name: claims[0].Location(), notice: j.Notice}
	conv.object = func(v verdict) string { return j.objectTo(claims[slices.Index(conv.ids, v.ID)], v, conv.ids) }
	prompt += "\n# To check\n"
	for i, claim := range claims {
		conv.ids = append(conv.ids, claimID(i))
		prompt += claim.statement(claimID(i)) + claim.objectionPrompt() + claim.circumstances()
	}
	if !j.LookUps {
		conv.task.MaxTurns = 1
	}
	if a.lookUps {
		conv.task.Handlers = agent.ReadOnly(j.Change, seen)
		prompt += "\nLook up only what the code above leaves open, all in one turn."
	}
	conv.task.System = j.Prompts.Verify
	conv.task.Text = prompt + "\nFinish by calling submit_verdicts."
	conv.task.Priority = a.priority
	err = j.hold(ctx, conv)
	for i, claim := range claims {
		if v, ok := conv.rulings[claimID(i)]; ok && v.Verdict != result.Duplicate {
			j.applyTruth(claim, v)
		}
	}
	for i, claim := range claims {
		v := conv.rulings[claimID(i)]
		original := slices.Index(conv.ids, v.DuplicateOf)
		switch {
		case v.Verdict != result.Duplicate:
		case len(claims) == 1:
			j.applyTruth(claim, v)
		case original >= 0 && claims[original].Stands() && claims[original].Verdict != result.Unverified:
			claim.shareVerdict(claims[original])
		}
	}
	return err
}

// circumstances is what a prompt says of a claim whose code is not simply there.
func (c *Claim) circumstances() string {
	const maxQuoteBytes = 600
	var said string
	if c.wasEdited() {
		said = "The code has been edited since this was raised. If it no longer holds, it is a false_positive: " +
			"cite the lines that show it as they stand now.\n"
	}
	if c.Unchecked != "" {
		said += "Its reviewer could not check this:\n" + view.Quoted(c.Unchecked)
	}
	if c.Misquote != "" {
		said += "Its quote was not found in the code:\n" + view.Quoted(text.Clip(c.Misquote, maxQuoteBytes))
	}
	if c.Placement == result.Unplaced {
		said += "Its line is a guess. If you confirm it, cite the line at fault first.\n"
	}
	return said
}

// objectTo returns why a verdict of stage 1 cannot count as it is, or "".
func (j *Judge) objectTo(claim *Claim, v verdict, ids []string) string {
	switch v.Verdict {
	case result.FalsePositive:
		if flaw := j.checkProof(claim, v).flaw; flaw != "" {
			return "the refutation is void, because " + flaw + ". " +
				"Cite whole lines of code that refute the claim, copied exactly, or change the verdict."
		}
	case result.Duplicate:
		if v.DuplicateOf == v.ID || !slices.Contains(ids, v.DuplicateOf) {
			return "duplicate_of names no other claim that is given here. Rule on this claim itself."
		}
	}
	return ""
}

// applyTruth applies a verdict of stage 1. A refutation without proof only makes the claim unsure.
func (j *Judge) applyTruth(claim *Claim, v verdict) {
	proof := j.checkProof(claim, v)
	claim.recordVerdict(v.Verdict, v.Reason, proof.evidence)
	switch {
	case v.Verdict == result.FalsePositive && proof.flaw != "":
		claim.recordVerdict(result.Unsure, "The judge doubted this, but "+proof.flaw+": "+v.Reason, proof.evidence)
	case v.Verdict == result.FalsePositive && claim.wasEdited():
		claim.Resolve(v.Reason)
	case v.Verdict == result.FalsePositive:
		claim.SetAside(result.ByVerify, v.Verdict, v.Reason)
	case v.Verdict == result.Nitpick, v.Verdict == result.Duplicate:
		claim.recordVerdict(result.Unsure, v.Reason, proof.evidence) // neither says whether it is true
	case claim.Placement == result.Unplaced && proof.flaw == "" && (v.Verdict == result.Confirmed || claim.wasEdited()):
		claim.placeBy(proof.places)
	}
}

// shareVerdict gives a repeat the verdict of its original. It stays on the list until stage 2 has ranked them both, so
// that it does not fall with a claim that is milder, or dropped.
func (c *Claim) shareVerdict(original *Claim) {
	c.recordVerdict(original.Verdict, original.Judgement, original.Evidence)
	c.sameCause = original
}

// placeBy moves a claim whose quote is not in the code to the first place that the judge cites, in its own file if
// there is one.
func (c *Claim) placeBy(places []view.Place) {
	own := slices.IndexFunc(places, func(p view.Place) bool { return p.Path == c.File })
	if own >= 0 || !c.wasEdited() {
		c.PutAt(places[max(0, own)])
	}
}
