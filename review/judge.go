package review

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"reviewer/checklist"
	"reviewer/review/judge"
	"reviewer/review/result"
)

// judgedClaims are all claims of a review, on the list or off it, once the judge is done.
type judgedClaims struct {
	claims  []*judge.Claim
	summary string // the judge's words; may be empty
}

// judge verifies the earlier run's claims at once and each shard's as they arrive (stage 1). It then adds the claims of
// the built-in checks, and rules on all of them together (stage 2).
func (r *runState) judge(ctx context.Context, p *reviewPlan, shards iter.Seq[shardClaims]) judgedClaims {
	j := &judging{runState: r, rules: p.prefix.rules, items: p.items, mayNotice: true}

	j.startVerifying(ctx, p.carried, 0)
	claims := slices.Concat(p.carried, p.repeats, j.verifyAsTheyArrive(ctx, shards, len(p.shards)))
	j.finishVerifying(ctx, claims)
	claims = j.verifyNoticed(ctx, claims)

	claims = merge(claims) // now across shards, and with the earlier run's claims
	claims = append(claims, p.checks()...)
	if !j.hasJudge() {
		p.earlier.ResolveRewritten(claims)
	}
	p.earlier.ReopenIfUnread(claims)

	summary := j.ruleBesideDismissals(ctx, claims)
	judge.NoteOtherPlaces(claims)
	p.earlier.MarkNew(claims)
	return judgedClaims{claims, summary}
}

// judging brings claims before the judge. Run, Recheck and Rebut all go through it.
type judging struct {
	*runState
	rules     rulebook
	items     []checklist.Item // those that may have raised the claims
	verifying sync.WaitGroup

	mayNotice bool       // stage 1 may add findings
	noticing  sync.Mutex // guards noticed
	noticed   []*judge.Claim
}

func (j *judging) hasJudge() bool { return j.opts.Agents.Judge != nil }

// startVerifying starts stage 1 on the standing claims that have no verdict. A lower priority is served first.
func (j *judging) startVerifying(ctx context.Context, claims []*judge.Claim, priority int) {
	if !j.hasJudge() {
		return
	}
	var due []*judge.Claim
	for _, claim := range judge.Standing(claims) {
		switch {
		case claim.Verdict != result.Unverified:
		case claim.Place.Path == "":
			j.leaveUnverified(ctx, unreadable(claim))
		default:
			due = append(due, claim)
		}
	}
	groups := judge.GroupForVerify(due)
	j.progress.Expect(result.Verify, len(groups))
	for _, group := range groups {
		j.verifying.Go(func() { _ = j.verify(ctx, group, priority) }) // the error is among the run's problems
	}
}

// verify holds one conversation of stage 1.
func (j *judging) verify(ctx context.Context, group []*judge.Claim, priority int) error {
	defer j.progress.finishVerify(group)
	verifier := j.judgeFor(ctx, group)
	if j.mayNotice {
		verifier.Notice = j.noticeBeside(group)
	}
	err := verifier.Verify(ctx, group, priority)
	return j.problems.add(ctx, "claims were left unverified", err)
}

// finishVerifying waits for stage 1. It then verifies those of claims that were folded into one that has been refuted.
func (j *judging) finishVerifying(ctx context.Context, claims []*judge.Claim) {
	j.verifying.Wait()
	var unfolded []*judge.Claim
	for _, claim := range claims {
		if claim.Unfold() {
			unfolded = append(unfolded, claim)
		}
	}
	j.startVerifying(ctx, unfolded, 0)
	j.verifying.Wait()
}

// leaveUnverified makes the run incomplete, because a finding could not be put to the judge or to its check.
func (r *runState) leaveUnverified(ctx context.Context, why error) {
	_ = r.problems.add(ctx, "findings were left unverified", why)
}

func unreadable(claim *judge.Claim) error {
	return errors.New("the judge cannot be shown " + claim.File + ": it is withheld, deleted or not text")
}

// ruleBesideDismissals runs stage 2 on the verified claims that it has not seen yet, and returns its summary. The judge
// also sees the dismissals near them, and a claim that repeats one is dismissed.
func (j *judging) ruleBesideDismissals(ctx context.Context, claims []*judge.Claim) (summary string) {
	dismissals := j.dismissalsNear(claims)
	j.foldIntoDismissals(claims, dismissals)

	var due, decided []*judge.Claim
	for _, d := range dismissals {
		decided = append(decided, d.claim)
	}
	for _, claim := range judge.Standing(claims) {
		claim.Within = j.account.View.Within(claim.File, claim.Line)
		uncompared := func(d placedDismissal) bool { return d.needsComparing(claim) }
		switch {
		case claim.Verdict == result.Unverified:
		case claim.Mechanical, claim.Ranked && !slices.ContainsFunc(dismissals, uncompared):
			decided = append(decided, claim)
		default:
			due = append(due, claim)
		}
	}
	summary = j.rule(ctx, due, decided, "findings were left unranked, with their finders' severities")
	j.dismissFolded(claims, dismissals)
	return summary
}

// rule runs stage 2 on due, which may turn out to repeat one of decided. ifFails tells the user what a failure means.
func (j *judging) rule(ctx context.Context, due, decided []*judge.Claim, ifFails string) (summary string) {
	if len(due) == 0 || !j.hasJudge() {
		return ""
	}
	summary, err := j.judgeFor(ctx, due).Rule(ctx, due, decided)
	_ = j.problems.add(ctx, ifFails, err)
	return summary
}

func (j *judging) judgeFor(ctx context.Context, claims []*judge.Claim) *judge.Judge {
	prompts := j.opts.Instructions.Prompts
	rules := j.rulesFor(ctx, claims)
	prompts.Verify += rules
	prompts.Rule += rules
	return &judge.Judge{
		Model:    j.opts.Agents.Judge,
		Prompts:  prompts,
		Change:   j.account.View,
		LookUps:  j.opts.Instructions.Depth != checklist.Quick,
		MaxTurns: j.opts.Agents.MaxTurns,
		Meter:    j.progress.meter,
		Progress: j.progress,
	}
}

// rulesFor renders the team's rules that claims may rest on. Without them the judge would take a breach for a matter
// of taste.
func (j *judging) rulesFor(ctx context.Context, claims []*judge.Claim) string {
	var names []string
	raised := map[string]bool{}
	for _, claim := range claims {
		names = append(names, claim.File)
		if d := j.account.View.Diff(claim.File); d != nil && d.Old.Exists() {
			names = append(names, d.Old.Path)
		}
		for _, id := range claim.RaisedBy {
			raised[id] = true
		}
	}
	var tasks []Rule
	for _, item := range j.items {
		if item.ShowJudge && raised[item.ID] {
			tasks = append(tasks, Rule{Source: "checklist item " + item.ID, Text: item.Text})
		}
	}
	return j.rules.within(j.opts.Agents.Judge.Room(ctx)).forJudge(names, tasks)
}
