package judge

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"reviewer/provider"
	"reviewer/review/result"
	"reviewer/review/view"
)

const (
	// maxOthers bounds the findings that a conversation sees by title alone.
	maxOthers = 40
	// maxKnown bounds the decided claims that a conversation sees in full.
	maxKnown = 24
)

// A claimList is every claim that stage 2 sees, under the ids that all its conversations share.
type claimList struct {
	claims, decided []*Claim
	index           map[*Claim]int
	byID            map[string]*Claim
}

func newClaimList(claims, decided []*Claim) claimList {
	list := claimList{
		claims:  slices.Concat(decided, claims),
		decided: decided,
		index:   map[*Claim]int{},
		byID:    map[string]*Claim{},
	}
	for i, claim := range list.claims {
		list.index[claim] = i
		list.byID[claimID(i)] = claim
	}
	return list
}

func (list claimList) id(claim *Claim) string { return claimID(list.index[claim]) }

// Rule is stage 2: it sets the severities of claims, and sets aside repeats and nitpicks. A claim may be folded into
// one of decided, which are not ruled on. After an error, the claims that it missed are as stage 1 left them.
func (j *Judge) Rule(ctx context.Context, claims, decided []*Claim) (summary string, err error) {
	list := newClaimList(claims, decided)
	groups := groupForRule(claims, (j.Model.Room(ctx)-len(j.Prompts.Rule))/2) // the rest is for claims to compare with
	worst := slices.MinFunc(claims, BySeverity)
	j.Progress.Expect(result.Rule, len(groups))
	conversations := make([]*conversation, len(groups))
	var g errgroup.Group
	for i, group := range groups {
		conversations[i] = j.rulingOn(group, list, slices.Contains(group, worst))
		g.Go(func() error {
			defer j.Progress.Finish(result.Rule)
			return j.hold(ctx, conversations[i])
		})
	}
	err = g.Wait()

	rulings := map[string]verdict{}
	for _, conv := range conversations {
		maps.Copy(rulings, conv.rulings)
	}
	for _, claim := range claims {
		if v, ok := rulings[list.id(claim)]; ok {
			applyWorth(claim, v)
			claim.Unlike = nil
			for _, known := range decided {
				if known.Dismissal != "" && claim.MayRepeat(known) {
					claim.Unlike = append(claim.Unlike, known.Dismissal)
				}
			}
		}
	}
	list.foldRepeats(claims, rulings)
	for i, group := range groups {
		if slices.Contains(group, worst) && len(Standing(claims)) > 0 {
			summary = conversations[i].summary
		}
	}
	return summary, err
}

// rulingOn returns the conversation that rules on one group.
func (j *Judge) rulingOn(group []*Claim, list claimList, withSummary bool) *conversation {
	conv := &conversation{stage: result.Rule, name: group[0].Location()}
	var b strings.Builder
	unrelated := func(c *Claim) bool { return !slices.ContainsFunc(group, c.MayRepeat) }
	known := slices.DeleteFunc(slices.Clone(list.decided), unrelated)
	known = known[:min(len(known), maxKnown)]
	if len(known) > 0 {
		b.WriteString("# Known already\nA finding duplicates one of these only if it is the same defect.\n")
	}
	for _, claim := range known {
		b.WriteString(claim.statement(list.id(claim)))
	}
	from := max(0, min(list.index[group[0]]-maxOthers/2, len(list.claims)-maxOthers))
	heading := "# Other findings of this review\n"
	for _, other := range list.claims[from:min(len(list.claims), from+maxOthers)] {
		if other.Dismissal == "" && !slices.Contains(group, other) && !slices.Contains(known, other) {
			b.WriteString(heading + other.heading(list.id(other)))
			heading = ""
		}
	}
	b.WriteString("\n# To rule on\n")
	for _, claim := range group {
		conv.ids = append(conv.ids, list.id(claim))
		b.WriteString(claim.forRuling(list.id(claim)) + list.sameCauseNote(claim) + "\n")
	}
	if !withSummary {
		b.WriteString("Give no summary. ")
	}
	conv.task = provider.Task{System: j.Prompts.Rule, Text: b.String() + "Finish by calling submit_verdicts."}
	return conv
}

// forRuling is a claim as stage 2 sees it.
func (c *Claim) forRuling(id string) string {
	checked := "Checked, and " + string(c.Verdict)
	if c.Judgement == "" || c.sameCause != nil {
		return c.statement(id) + checked + ".\n"
	}
	return c.statement(id) + checked + ":\n" + view.Quoted(c.Judgement)
}

// sameCauseNote passes on that stage 1, which saw the code, took a claim for a repeat.
func (list claimList) sameCauseNote(claim *Claim) string {
	if _, listed := list.index[claim.sameCause]; !listed {
		return ""
	}
	return "The check found that it has one cause with " + list.id(claim.sameCause) + ".\n"
}

// applyWorth heeds only the verdicts of stage 2. After any other, the claim stays as stage 1 left it.
func applyWorth(claim *Claim, v verdict) {
	if !slices.Contains(verdictsOf[result.Rule], v.Verdict) {
		claim.KeepSeverity()
		return
	}
	claim.recordWorth(v.Severity)
	if v.Verdict == result.Nitpick {
		claim.SetAside(result.ByRule, v.Verdict, v.Reason)
	}
}
