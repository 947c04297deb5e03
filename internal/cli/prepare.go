package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/internal/policy"
	"reviewer/internal/problem"
	"reviewer/provider"
	"reviewer/review"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// A prepared review has its change, settings and options. Nothing has been sent, run or written for it.
type prepared struct {
	flags   *reviewFlags
	started time.Time
	repo    *repo.Repo
	change  *repo.Change
	cfg     *config.Config
	lineup  *config.Lineup // nil where a command uses no checklist
	opts    review.Options // without models until connect
}

// prepare reads all that a review needs. The caller closes the result.
func (c console) prepare(ctx context.Context, f *reviewFlags) (p *prepared, err error) {
	p = &prepared{flags: f, started: time.Now()}
	if p.repo, err = repo.Open(ctx, c.repoDir(f.dir)); err != nil {
		return nil, err
	}
	if err := c.read(ctx, p); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *prepared) close() { p.repo.Close() }

func (c console) read(ctx context.Context, p *prepared) (err error) {
	f := p.flags
	ctx, cancel := withTimeout(ctx, p.started, time.Duration(f.settings.Run.Timeout))
	defer cancel()
	f.selection.Getenv = c.getenv
	if p.change, err = p.repo.Change(ctx, f.selection); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if p.cfg, err = c.loadConfig(f, p.change.Rules); err != nil {
		return err
	}
	run := p.cfg.Run
	p.opts = review.Options{
		Depth: checklist.Depth(run.Depth), Guidelines: run.Guidelines, Exclude: run.Exclude, Include: run.Include,
		Concurrency: run.Concurrency, MaxTurns: run.MaxTurns,
		MinSeverity: result.Severity(run.MinSeverity), MaxFindings: run.MaxFindings,
	}
	if err := c.readRules(p); err != nil {
		return err
	}
	if p.opts.Dismissals, err = policy.Dismissals(p.change, p.workTreeOfSource(), run.AcceptBranchDismissals); err != nil {
		return err
	}
	if f.since != "" {
		p.opts.Earlier, err = earlierRun(ctx, p)
	}
	return err
}

// workTreeOfSource returns the work tree if what is reviewed is checked out there, or "".
func (p *prepared) workTreeOfSource() string {
	s := p.flags.selection
	unnamed := s.Source == "" && s.Commit == "" && !strings.Contains(s.Target, "..")
	if p.repo.HasWorkTree() && (unnamed || p.change.HeadName == p.repo.Branch()) {
		return p.repo.Root()
	}
	return ""
}

// pool returns a pool with this review's limits.
func (p *prepared) pool() *provider.Pool {
	run := p.cfg.Run
	limits := provider.Limits{Concurrency: run.Concurrency, BudgetTokens: run.BudgetTokens, BudgetUSD: run.BudgetUSD}
	if !p.flags.noJudge {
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
