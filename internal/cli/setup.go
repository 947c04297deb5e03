package cli

import (
	"context"

	"reviewer/internal/config"
	"reviewer/internal/policy"
	"reviewer/review/repo"
)

// loadConfig reads the settings. rules is the snapshot that a repository's own are trusted from, or nil.
func (c console) loadConfig(f *reviewFlags, rules *repo.Snapshot) (*config.Config, error) {
	return c.configFrom(f, sourceOf(rules))
}

func sourceOf(rules *repo.Snapshot) policy.Source {
	if rules == nil {
		return nil
	}
	return policy.Committed{Snapshot: rules}
}

func (c console) configFrom(f *reviewFlags, rules policy.Source) (*config.Config, error) {
	sources := config.Sources{Getenv: c.getenv, File: f.configFile, Flags: f.settings}
	if rules != nil {
		if err := policy.Settings(rules, &sources); err != nil {
			return nil, err
		}
	}
	return config.Load(sources)
}

// configHere reads the settings for a command that needs no change, and so works outside a repository too.
func (c console) configHere(ctx context.Context, f *reviewFlags) (cfg *config.Config, err error) {
	err = c.withRulesHere(ctx, f, func(rules *repo.Snapshot, _ string) error {
		cfg, err = c.loadConfig(f, rules)
		return err
	})
	return cfg, err
}

// withRulesHere calls use with the rules that a review would have here, or nil, and with the repository's root.
func (c console) withRulesHere(ctx context.Context, f *reviewFlags, use func(rules *repo.Snapshot, root string) error) error {
	r, err := repo.Open(ctx, c.repoDir(f.dir))
	if err != nil {
		if f.selection.Target != "" {
			return err
		}
		return use(nil, "")
	}
	defer r.Close()
	f.selection.Getenv = c.getenv
	change, err := r.Change(ctx, f.selection)
	switch {
	case err == nil:
		return use(change.Rules, r.Root())
	case f.selection.Target != "":
		return err
	}
	if change, err = r.Change(ctx, repo.Selection{Target: "HEAD", Getenv: c.getenv}); err != nil {
		return use(nil, r.Root()) // there is no commit yet
	}
	return use(change.Rules, r.Root())
}
