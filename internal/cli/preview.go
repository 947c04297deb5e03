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
)

// An estimate is a plan with its totals.
type estimate struct {
	*review.Plan
	Tokens  int      `json:"estimated_tokens"`
	CostUSD *float64 `json:"estimated_cost_usd"` // null without prices
}

// preview is --diff-only. It reads the endpoint's window and prices from the settings, and never asks it.
func (c console) preview(ctx context.Context, p *prepared) error {
	f, cfg := p.flags, p.cfg
	if p.opts.Earlier != nil && cfg.HasEndpoint() { // reuse depends on the models' names
		if err := p.connect(p.pool()); err != nil {
			return err
		}
	}
	finder, judge := firstRoute(cfg, cfg.Reviewer), firstRoute(cfg, cfg.Judge)
	plan, err := review.Preview(ctx, p.change, p.opts, finder.Endpoint.Room())
	if err != nil {
		return err
	}
	if f.noJudge {
		plan.Judge = review.Estimate{}
	}
	e := estimate{Plan: plan, Tokens: plan.Find.PromptTokens + plan.Find.OutputTokens + plan.Judge.PromptTokens + plan.Judge.OutputTokens}
	findCost, findKnown := costOf(finder, plan.Find)
	if judgeCost, judgeKnown := costOf(judge, plan.Judge); findKnown && (judgeKnown || f.noJudge) {
		e.CostUSD = new(findCost + judgeCost)
	}
	if f.json {
		return report.WriteJSON(c.stdout, e)
	}
	_, err = fmt.Fprint(c.stdout, e)
	return err
}

// firstRoute returns a role's model, or the zero Route where none is usable: a preview needs none.
func firstRoute(cfg *config.Config, role config.Role) provider.Route {
	if routes, err := cfg.Routes(role); err == nil && len(routes) > 0 {
		return routes[0]
	}
	return provider.Route{}
}

func costOf(route provider.Route, e review.Estimate) (float64, bool) {
	return route.Endpoint.Cost(cmp.Or(route.Model, route.Endpoint.Model), e.PromptTokens, e.CachedTokens, e.OutputTokens)
}

func (e estimate) String() string {
	var b strings.Builder
	line := func(format string, args ...any) { b.WriteString(report.Printable(fmt.Sprintf(format, args...)) + "\n") }
	line("%s against %s (%.10s..%.10s): %s", e.HeadName, e.BaseName, e.Base, e.Head, report.Count(len(e.Files), "changed file"))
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
