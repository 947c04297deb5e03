package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"reviewer/internal/config"
	"reviewer/review/repo"
)

// loadConfig reads the settings. rules is the snapshot that a repository's own are trusted from, or nil.
func (c console) loadConfig(f *reviewFlags, rules *repo.Snapshot) (*config.Config, error) {
	sources := config.Sources{Getenv: c.getenv, File: f.configFile, Flags: f.settings}
	if rules != nil && f.configFile == "" {
		data, err := rules.Read(config.RepositoryFile)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%s: %w", config.RepositoryFile, err)
		}
		sources.Repository = data
	}
	return config.Load(sources)
}

// configHere reads the settings for a command that needs no change, and so works outside a repository too.
func (c console) configHere(ctx context.Context, f *reviewFlags) (*config.Config, error) {
	r, err := repo.Open(ctx, c.repoDir(f.dir))
	if err != nil {
		if f.selection.Target != "" {
			return nil, err
		}
		return c.loadConfig(f, nil)
	}
	defer r.Close()
	f.selection.Getenv = c.getenv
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
