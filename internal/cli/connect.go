package cli

import (
	"cmp"
	"fmt"

	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/provider"
	"reviewer/review"
	"reviewer/review/result"
)

// pool returns a pool with this review's limits.
func (p *prepared) pool() *provider.Pool { return newPool(p.cfg.Run, p.flags.noJudge) }

func newPool(run config.Run, noJudge bool) *provider.Pool {
	limits := provider.Limits{Concurrency: run.Concurrency, BudgetTokens: run.BudgetTokens, BudgetUSD: run.BudgetUSD}
	if !noJudge {
		limits.JudgeShare = review.JudgeShare
	}
	return provider.NewPool(limits)
}

// connect gives the review its models from pool, if it is to have any. It sends nothing.
func (p *prepared) connect(pool *provider.Pool) error {
	switch {
	case p.flags.noModel:
		return nil
	case p.cfg.HasEndpoint():
		return cmp.Or(p.readGuidelines(), p.connectModels(pool))
	case result.Severity(p.cfg.Run.FailOn).Rank() >= 0:
		return problem.New("--fail-on is set but no endpoint is, so the gate would pass code that nothing read",
			endpointHint+"; to gate on the built-in checks alone, add --no-model")
	}
	return nil
}

func (p *prepared) connectModels(pool *provider.Pool) (err error) {
	opts, lineup := &p.opts, cmp.Or(p.lineup, &config.Lineup{Judge: p.cfg.Judge})
	if lineup.Refusal != nil {
		return lineup.Refusal
	}
	opts.Models = map[string]*provider.Model{}
	for _, item := range opts.Items {
		if item.Role == (config.Role{}) {
			continue
		}
		if opts.Models[item.ID], err = modelFor(pool, p.cfg, item.Role); err != nil {
			return fmt.Errorf("%s: %w", item.ID, err)
		}
	}
	if opts.Finder, err = modelFor(pool, p.cfg, p.cfg.Reviewer); err != nil {
		if len(opts.Items) == 0 || len(opts.Models) < len(opts.Items) {
			return err
		}
		opts.Finder = opts.Models[opts.Items[0].ID] // no item needs the reviewer's own
	}
	if lineup.Decider != (config.Role{}) {
		if opts.Decider, err = modelFor(pool, p.cfg, lineup.Decider); err != nil {
			return err
		}
	}
	if p.flags.noJudge {
		return nil
	}
	opts.Judge, err = modelFor(pool, p.cfg, lineup.Judge)
	return err
}

func modelFor(pool *provider.Pool, cfg *config.Config, role config.Role) (*provider.Model, error) {
	routes, err := cfg.Routes(role)
	if err != nil {
		return nil, err
	}
	return pool.Model(routes...)
}
