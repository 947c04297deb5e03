// Package config gathers settings and endpoints from files, the environment and flags.
package config

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"reviewer/internal/problem"
	"reviewer/provider"
)

// RepositoryFile is where a repository keeps its settings.
const RepositoryFile = ".reviewer/config.toml"

// Sources is what a configuration is made from, beside the user's files.
type Sources struct {
	Getenv     func(string) string
	File       string   // --config: replaces the user's and the repository's file
	Repository []byte   // the target branch's RepositoryFile; nil if none
	Flags      Settings // zero values are unset
}

// A Config is the effective settings of a run, and the endpoints that it may use.
type Config struct {
	Settings // Judge holds what it inherits from Reviewer

	getenv       func(string) string
	read         []string                     // the files that were read
	providerFile string                       // where provider.toml is, or would be
	endpoints    map[string]provider.Endpoint // its tables by lower-case name, not yet expanded
	picked       string                       // --provider
	wantsModel   bool                         // the user, as opposed to a repository, named a model or an endpoint
	refusal      error                        // the repository chose an endpoint that it may not
}

// Load merges, from weakest to strongest: defaults, the user's file, the repository's, the environment and flags.
// It checks the settings. What is wrong with an endpoint is an error only of Routes, since a run may need none.
func Load(s Sources) (*Config, error) {
	c := &Config{Settings: defaults(), getenv: s.Getenv}
	flags := s.Flags
	if err := flags.tidy(func(key, cause, hint string) error {
		return problem.New("--"+strings.ReplaceAll(key, "_", "-")+" "+cause, hint)
	}); err != nil {
		return nil, err
	}
	c.picked = flags.Reviewer.Provider
	if err := c.loadEndpoints(); err != nil {
		return nil, err
	}
	doc, err := c.open(s.File, c.userFile("config.toml"), "--config")
	if err != nil {
		return nil, err
	}
	user, err := decodeSettings(doc)
	if err != nil {
		return nil, err
	}
	environment := Settings{Reviewer: Role{Model: c.env(envModel)}}
	if c.env(envBaseURL) != "" {
		environment.Reviewer.Provider = defaultEndpoint
	}

	c.apply(user)
	if s.File == "" && s.Repository != nil {
		if err := c.applyRepository(s.Repository, cmp.Or(c.picked, environment.Reviewer.Provider) != ""); err != nil {
			return nil, err
		}
	}
	c.apply(environment)
	c.apply(flags)
	c.Judge = c.override(c.Reviewer, c.Judge)
	for _, role := range []Role{user.Reviewer, user.Judge, environment.Reviewer, flags.Reviewer, flags.Judge} {
		c.wantsModel = c.wantsModel || role.Provider != "" || role.Model != ""
	}
	return c, nil
}

func (c *Config) apply(layer Settings) {
	c.Reviewer = c.override(c.Reviewer, layer.Reviewer)
	c.Judge = c.override(c.Judge, layer.Judge)
	c.Run = c.Run.with(layer.Run)
	c.Queue, c.History, c.Fix = overlay(c.Queue, layer.Queue), overlay(c.History, layer.History), overlay(c.Fix, layer.Fix)
}

// applyRepository applies a repository's file as far as it is trusted. overruled says that the user picked the
// reviewer's endpoint for this run, so that the repository's choice of it does not matter.
func (c *Config) applyRepository(data []byte, overruled bool) error {
	doc, err := ParseTOML(RepositoryFile, data)
	if err != nil {
		return err
	}
	layer, err := decodeSettings(doc)
	if err != nil {
		return err
	}
	c.read = append(c.read, RepositoryFile+" (from the target branch)")
	if overruled && layer.Reviewer.Provider != "" {
		layer.Reviewer.Provider, layer.Reviewer.Model = "", ""
	}
	for _, choice := range []struct {
		role, key string
		name      *string
	}{
		{"reviewer", "provider", &layer.Reviewer.Provider},
		{"reviewer", "backup_provider", &layer.Reviewer.BackupProvider},
		{"judge", "provider", &layer.Judge.Provider},
		{"judge", "backup_provider", &layer.Judge.BackupProvider},
	} {
		if name := *choice.name; name != "" && !c.endpoints[name].Selectable {
			c.refusal = doc.Problem([]string{choice.role, choice.key},
				fmt.Sprintf("%s.%s chooses the endpoint %q, which your provider.toml does not mark selectable", choice.role, choice.key, name),
				"to let repositories send code there, set selectable = true in its table; or replace their settings with --config FILE")
			*choice.name = ""
		}
	}
	layer.Run, layer.History = layer.Run.within(c.Run), History{}
	c.apply(layer)
	return nil
}

func decodeSettings(doc *Document) (Settings, error) {
	var s Settings
	if err := refuseEndpoints(doc); err != nil {
		return s, err
	}
	if err := doc.Decode(&s); err != nil {
		return s, err
	}
	err := s.tidy(func(key, cause, hint string) error {
		return doc.Problem([]string{"run", key}, "run."+key+" "+cause, hint)
	})
	return s, err
}

// refuseEndpoints keeps URLs and keys out of settings, which are shared and committed.
func refuseEndpoints(doc *Document) error {
	const hint = `move it to provider.toml in ~/.config/reviewer, and choose an endpoint here with provider = "NAME" under [reviewer]`
	for _, table := range []string{"provider", "providers"} {
		if doc.Has(table) {
			return doc.Problem([]string{table}, "["+table+"] does not belong in a settings file", hint)
		}
	}
	for _, name := range []string{"base_url", "api_key", "api_key_env", "api_key_command"} {
		for _, key := range [][]string{{name}, {"reviewer", name}, {"judge", name}} {
			if doc.Has(key...) {
				return doc.Problem(key, strings.Join(key, ".")+" does not belong in a settings file", hint)
			}
		}
	}
	return nil
}

func (c *Config) env(name string) string { return strings.TrimSpace(c.getenv(name)) }

func (c *Config) home() string { return cmp.Or(c.env("HOME"), c.env("USERPROFILE")) }

// userFile returns the usual path of one of the user's files, or "" if the user has no home.
func (c *Config) userFile(name string) string {
	if dir := c.env("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "reviewer", name)
	}
	if c.home() == "" {
		return ""
	}
	return filepath.Join(c.home(), ".config", "reviewer", name)
}

// open parses the file that the user named through source, which must exist, or else the usual one, which need not.
func (c *Config) open(named, usual, source string) (*Document, error) {
	path := cmp.Or(named, usual)
	data, err := readBounded(path)
	switch {
	case err == nil:
		c.read = append(c.read, path)
	case named != "":
		return nil, problem.Wrap(err, "check the path in "+source)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, problem.Wrap(err, "make it a readable file, or remove it")
	}
	return ParseTOML(path, data)
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}
