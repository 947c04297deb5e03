package review

import (
	"context"
	"slices"
	"sync"

	"reviewer/checklist"
	"reviewer/provider"
	"reviewer/review/judge"
	"reviewer/review/plan"
	"reviewer/review/rerun"
	"reviewer/review/result"
)

// A reviewPlan is the work that a review has to do.
type reviewPlan struct {
	items     []checklist.Item // those that are due
	decisions []result.Decision
	notes     []string

	prefix promptPrefix
	shards []*plan.Shard // riskiest first

	shardSummaries  []string // what each shard's first finder says that it does
	earlierOverview string

	earlier *rerun.Earlier // nil if everything is reviewed afresh
	carried []*judge.Claim // the earlier run's claims, at today's lines
	repeats []*judge.Claim // those that its judge folded into them

	// These take long, so each does its work on first use. find starts them once the first request is out.
	bases    *rerun.Bases
	changeID func() string
	checked  func() rerun.Checked
	checks   func() []*judge.Claim // the claims of built-in checks and gates, compared with the earlier run's
}

// plan decides which items read which code. It asks a model only if an item's condition has a question for one.
func (r *runState) plan(ctx context.Context) *reviewPlan {
	allItems := r.opts.Instructions.Items
	p := &reviewPlan{bases: rerun.NewBases(ctx, r.account, r.reuse)}
	p.checked = sync.OnceValue(func() rerun.Checked { return r.check(ctx, r.reuse.PassedChecks()) })
	if r.opts.Prior.Run != nil {
		go p.checked() // there may be no model to wait for later
	}
	p.changeID = sync.OnceValue(func() string { return p.bases.ChangeID(r.opts.setup(allItems)) })

	p.chooseItems(allItems, func(item checklist.Item) decision { return r.decide(ctx, item, p.changeID) })
	r.account.AssignReaders(p.items)

	r.buildOnEarlier(p)
	p.carried = p.earlier.Carry(ctx)
	p.repeats = p.earlier.Repeats(p.carried)
	p.checks = sync.OnceValue(func() []*judge.Claim { return p.earlier.CompareChecks(p.checked()) })

	if len(r.account.Waiting()) == 0 {
		p.prefix.rules = wholeRulebook(r.opts.Instructions) // the judge may still need the rules
		return p
	}
	r.formShards(p, r.opts.Agents.room(ctx, p.items))
	return p
}

// chooseItems keeps the items that are due, and records why for those that have a condition.
func (p *reviewPlan) chooseItems(items []checklist.Item, decide func(checklist.Item) decision) {
	for _, item := range items {
		d := decision{due: true}
		if item.When != nil {
			d = decide(item)
			p.notes = append(p.notes, "the "+item.ID+" review "+d.String())
			p.decisions = append(p.decisions, result.Decision{Item: item.ID, Due: d.due, Reason: d.reason})
		}
		if d.due {
			p.items = append(p.items, item)
		}
	}
}

// buildOnEarlier marks in the account what the earlier run has read, or notes why that run is of no use.
func (r *runState) buildOnEarlier(p *reviewPlan) {
	earlier := r.opts.Prior.Run
	if earlier == nil {
		return
	}
	if why := rerun.WhyUnusable(earlier, r.opts.setup(p.items)); why != "" {
		keep := r.opts.Prior.KeepFindings
		if keep {
			p.earlier = rerun.BuildOn(rerun.FindingsOnly(earlier), r.account, p.bases)
		}
		if !keep || earlier.Setup != (result.Setup{}) { // findings alone are no run to speak of
			p.notes = append(p.notes, "everything is reviewed afresh: "+why)
		}
		return
	}
	p.earlierOverview = earlier.Overview
	p.earlier = rerun.BuildOn(earlier, r.account, p.bases)
}

// formShards packs the waiting files for models that take prompts of room bytes.
func (r *runState) formShards(p *reviewPlan, room int) {
	p.prefix = r.newPromptPrefix(p.items, room)
	p.prefix.known = r.knownFindings(p.carried)
	p.notes = append(p.notes, p.prefix.rules.notes(r.account.WaitingNames())...)
	p.shards = plan.Shards(r.account, plan.Capacity{
		Room:        p.prefix.roomForCode(room),
		Items:       len(p.items),
		Concurrency: r.opts.Agents.Concurrency,
	})
}

func (a Agents) finderOf(item checklist.Item) provider.Backend {
	if own := a.ByItem[item.ID]; own != nil {
		return own
	}
	return a.Finder
}

// room returns the bytes of a prompt that every item's finder can take. It shrinks if an endpoint refuses a prompt.
func (a Agents) room(ctx context.Context, items []checklist.Item) int {
	var rooms []int
	for _, item := range items {
		rooms = append(rooms, a.finderOf(item).Room(ctx))
	}
	return slices.Min(rooms)
}
