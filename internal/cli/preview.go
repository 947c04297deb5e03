package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"reviewer/internal/config"
	"reviewer/provider"
	"reviewer/report"
	"reviewer/review"
	"reviewer/review/result"
)

// An estimate is a plan with its totals.
type estimate struct {
	*review.Plan
	Tokens  int      `json:"estimated_tokens"`
	CostUSD *float64 `json:"estimated_cost_usd"` // null without prices
}

// preview is --diff-only.
func (c console) preview(ctx context.Context, p *prepared) error {
	e, err := p.estimate(ctx)
	if err != nil {
		return err
	}
	c.sayAll(e.Notes[len(p.change.Notes):])
	if p.flags.json {
		return report.WriteJSON(c.stdout, e)
	}
	_, err = fmt.Fprint(c.stdout, e)
	return err
}

// estimate reads the endpoint's window and prices from the settings, and never asks it.
func (p *prepared) estimate(ctx context.Context) (*estimate, error) {
	f, cfg := p.flags, p.cfg
	if err := p.readGuidelines(); err != nil {
		return nil, err
	}
	if p.opts.Earlier != nil && cfg.HasEndpoint() { // reuse depends on the models' names
		if err := p.connect(p.pool()); err != nil {
			return nil, err
		}
	}
	finders, room := map[string]provider.Route{}, firstRoute(cfg, cfg.Reviewer).Endpoint.Room()
	for i, item := range p.opts.Items {
		if p.lineup.Refusal == nil {
			finders[item.ID] = firstRoute(cfg, item.Role)
		}
		if own := finders[item.ID].Endpoint.Room(); i == 0 || own < room {
			room = own
		}
	}
	plan, err := review.Preview(ctx, p.change, p.opts, room)
	if err != nil {
		return nil, err
	}
	if f.noJudge {
		plan.Judge = review.Estimate{}
	}
	e := &estimate{Plan: plan, Tokens: plan.Find.PromptTokens + plan.Find.OutputTokens + plan.Judge.PromptTokens + plan.Judge.OutputTokens}
	findCost, findKnown := costOfFinding(plan, finders, firstRoute(cfg, cfg.Reviewer))
	if judgeCost, judgeKnown := costOf(firstRoute(cfg, p.lineup.Judge), plan.Judge); findKnown && (judgeKnown || f.noJudge) {
		e.CostUSD = new(findCost + judgeCost)
	}
	return e, nil
}

// firstRoute returns a role's model, or the zero Route where none is usable: a preview needs none.
func firstRoute(cfg *config.Config, role config.Role) provider.Route {
	if routes, err := cfg.Routes(role); err == nil && len(routes) > 0 {
		return routes[0]
	}
	return provider.Route{}
}

// costOfFinding shares the finders' tokens among their models, by the prompts that each would read.
func costOfFinding(plan *review.Plan, finders map[string]provider.Route, usual provider.Route) (usd float64, known bool) {
	total := 0
	for _, shard := range plan.Shards {
		for _, id := range shard.Items {
			route, listed := finders[id]
			if !listed { // several items in one
				route = usual
			}
			whole, priced := costOf(route, plan.Find)
			if !priced {
				return 0, false
			}
			usd, total = usd+whole*float64(shard.PromptTokens), total+shard.PromptTokens
		}
	}
	return usd / float64(max(1, total)), true
}

func costOf(route provider.Route, e review.Estimate) (float64, bool) {
	return route.Endpoint.Cost(cmp.Or(route.Model, route.Endpoint.Model), e.PromptTokens, e.CachedTokens, e.OutputTokens)
}

func (e estimate) String() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(report.Printable(fmt.Sprintf(format, args...)) + "\n") }
	commits := abbreviated(e.Head)
	if e.BaseName != result.WholeFiles {
		commits = abbreviated(e.Base) + ".." + commits
	}
	line("%s (%s): %s", report.Subject(e.HeadName, e.BaseName, e.BaseName), commits, report.CountFiles(len(e.Files), e.BaseName))
	for _, file := range e.Files {
		name := file.Path
		if file.OldPath != "" {
			name = file.OldPath + " -> " + name
		}
		if file.Status != review.ToReview {
			name += fmt.Sprintf("  [%s: %s]", file.Status, file.Reason)
		}
		counts := ""
		if file.Added+file.Removed > 0 {
			counts = fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		}
		line("  %-8s %11s  %s", file.Change, counts, name)
	}
	if len(e.Shards) == 0 {
		return b.String() + "\nThere is nothing to review. Nothing was sent.\n"
	}
	for i, shard := range e.Shards {
		line("")
		line("Shard %d: %s, up to %s tokens, read by %s", i+1, report.Count(shard.ChangedLines, "changed line"),
			report.Tokens(shard.PromptTokens), strings.Join(shard.Items, ", "))
		for _, path := range shard.Files {
			line("  %s", path)
		}
	}
	cost := "unknown, since provider.toml has no prices for the model"
	if e.CostUSD != nil {
		cost = "about " + report.Dollars(*e.CostUSD)
	}
	line("")
	line("Estimated: %s tokens, %d%% of them cached.", report.Tokens(e.Tokens), 100*(e.Find.CachedTokens+e.Judge.CachedTokens)/e.Tokens)
	line("Cost: %s. Nothing was sent.", cost)
	return b.String()
}
