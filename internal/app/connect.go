package app

import (
	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/provider"
	"reviewer/review"
	"reviewer/review/result"
)

// A Reviewer is inputs together with the models that are to read them. It is ready to run.
type Reviewer struct {
	*Inputs
	agents review.Agents
}

// NewPool returns a pool for reviews to share. Unless noJudge is set, it keeps a part of the budget for the judge.
func NewPool(limits provider.Limits, noJudge bool) *provider.Pool {
	if !noJudge {
		limits.JudgeShare = review.JudgeShare
	}
	return provider.NewPool(limits)
}

// configuredPool returns a pool with the limits of the settings.
func configuredPool(cfg *config.Config, noJudge bool) *provider.Pool {
	run := cfg.Run
	limits := provider.Limits{Concurrency: run.Concurrency, BudgetTokens: run.BudgetTokens, BudgetUSD: run.BudgetUSD}
	return NewPool(limits, noJudge)
}

// Connect chooses the models, if the review is to have any. It sends nothing.
// Reviews that get the same pool share its budget and its limit on concurrent requests. With nil, a review has its own.
func (in *Inputs) Connect(pool *provider.Pool) (*Reviewer, error) {
	req := in.Request
	switch {
	case req.NoModel:
		return &Reviewer{Inputs: in, agents: agentLimits(in.Config)}, nil
	case !in.Config.HasEndpoint() && in.failOn().Rank() >= 0:
		return nil, problem.New("--fail-on is set but no endpoint is, so the gate would pass code that nothing read",
			EndpointHint+"; to gate on the built-in checks alone, add --no-model")
	case !in.Config.HasEndpoint():
		return &Reviewer{Inputs: in, agents: agentLimits(in.Config)}, nil
	}
	if pool == nil {
		pool = configuredPool(in.Config, req.NoJudge)
	}
	agents, err := connectAgents(pool, in.Config, in.items, in.assignment, req.NoJudge)
	if err != nil {
		return nil, err
	}
	return &Reviewer{Inputs: in, agents: agents}, nil
}

// ModelName returns the name of the model that finds, or "" if only the built-in checks run.
func (r *Reviewer) ModelName() string {
	if r.agents.Finder == nil {
		return ""
	}
	return r.agents.Finder.Name()
}

// Options returns what review.Run gets, but for what the user's commands add when the review runs.
func (r *Reviewer) Options() review.Options {
	run := r.Config.Run
	return review.Options{
		Scope: review.Scope{
			Include:       run.Include,
			Exclude:       run.Exclude,
			NarrowedTo:    r.Config.NarrowedTo,
			FolderExclude: r.Config.FolderExcludes(),
			PathFilters:   r.Config.CodeRabbit.Filters,
			WholeFiles:    r.Request.isAnalysis(),
		},
		Instructions: review.Instructions{
			Depth:      checklist.Depth(run.Depth),
			Items:      r.items,
			Panel:      r.assignment.Panel,
			Prompts:    r.prompts,
			Guidelines: run.Guidelines,
			Rules:      r.guidelines,
			Context:    r.context,
		},
		Agents: r.agents,
		Prior:  review.Prior{Run: r.earlier, Dismissals: r.dismissals},
		Show:   review.Show{MinSeverity: result.Severity(run.MinSeverity), MaxFindings: run.MaxFindings},

		Program: programID(),
	}
}
