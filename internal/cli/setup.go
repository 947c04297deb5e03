package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/provider"
	"reviewer/review"
	"reviewer/review/repo"
	"reviewer/review/result"
)

const repositorySettings = ".reviewer/config.toml"

// loadConfig reads the settings. rules is the snapshot that a repository's own are trusted from, or nil.
func (c console) loadConfig(f *reviewFlags, rules *repo.Snapshot) (*config.Config, error) {
	sources := config.Sources{Getenv: c.getenv, File: f.configFile, Flags: f.settings}
	if rules != nil && f.configFile == "" {
		data, err := rules.Read(repositorySettings)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", repositorySettings, err)
		}
		sources.Repository = data
	}
	return config.Load(sources)
}

// configHere reads the settings for a command that needs no change, and so works outside a repository too.
func (c console) configHere(ctx context.Context, f *reviewFlags) (*config.Config, error) {
	r, err := repo.Open(ctx, f.dir)
	if err != nil {
		if f.selection.Target != "" {
			return nil, err
		}
		return c.loadConfig(f, nil)
	}
	defer r.Close()
	change, err := r.Change(ctx, f.selection)
	switch {
	case err == nil:
		return c.loadConfig(f, change.Rules)
	case f.selection.Target != "":
		return nil, err
	}
	if change, err = r.Change(ctx, repo.Selection{Target: "HEAD", Getenv: c.getenv}); err != nil {
		return c.loadConfig(f, nil) // there is no commit yet
	}
	return c.loadConfig(f, change.Rules)
}

// reviewOptions turns settings into a review's options, still without models.
func reviewOptions(f *reviewFlags, cfg *config.Config) (review.Options, error) {
	run := cfg.Run
	items, err := checklist.Select(checklist.Choice{Depth: checklist.Depth(run.Depth), From: f.checklist, Only: f.only})
	return review.Options{
		Depth: checklist.Depth(run.Depth), Items: items, Prompts: checklist.DefaultPrompts().In(run.Language),
		Guidelines: run.Guidelines, Exclude: run.Exclude, Concurrency: run.Concurrency, MaxTurns: run.MaxTurns,
		MinSeverity: result.Severity(run.MinSeverity), MaxFindings: run.MaxFindings,
	}, err
}

// addModels gives opts its finder and judge, which share one pool. It sends nothing.
func addModels(opts *review.Options, cfg *config.Config, judged bool) (err error) {
	limits := provider.Limits{Concurrency: cfg.Run.Concurrency, BudgetTokens: cfg.Run.BudgetTokens, BudgetUSD: cfg.Run.BudgetUSD}
	if judged {
		limits.JudgeShare = review.JudgeShare
	}
	pool := provider.NewPool(limits)
	model := func(role config.Role) (*provider.Model, error) {
		routes, err := cfg.Routes(role)
		if err != nil {
			return nil, err
		}
		return pool.Model(routes...)
	}
	if opts.Finder, err = model(cfg.Reviewer); err == nil && judged {
		opts.Judge, err = model(cfg.Judge)
	}
	return err
}
