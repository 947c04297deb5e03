package cli

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/internal/policy"
	"reviewer/internal/problem"
	"reviewer/internal/redact"
	"reviewer/internal/text"
)

const maxContextFileBytes = 256 << 10

// ciVariables are set by CI systems. Most set the first.
var ciVariables = []string{"CI", "GITHUB_ACTIONS", "GITLAB_CI", "BUILDKITE", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"}

func (c console) occasion(f *reviewFlags) config.Occasion {
	isSet := func(name string) bool {
		return !slices.Contains([]string{"", "0", "false"}, strings.ToLower(strings.TrimSpace(c.getenv(name))))
	}
	switch {
	case f.trigger == byHook:
		return config.ByHook
	case slices.ContainsFunc(ciVariables, isSet):
		return config.InCI
	}
	return config.Manual
}

// lineup returns who is to review under some rules, which may be nil, and with which prompts. root is the work tree.
func (c console) lineup(f *reviewFlags, cfg *config.Config, rules policy.Source, root string) (*config.Lineup, checklist.Prompts, error) {
	custom, err := policy.ReadCustom(config.UserDir(c.getenv), rules)
	if err != nil {
		return nil, checklist.Prompts{}, err
	}
	run := cfg.Run
	lineup, err := cfg.Lineup(config.Request{
		Choice: checklist.Choice{Depth: checklist.Depth(run.Depth), From: f.checklist, Only: f.only, Custom: custom.Items},
		Panel:  f.panel, Occasion: c.occasion(f),
		Foreign: func(item checklist.Item) bool { return policy.IsForeign(item, root) },
	})
	return lineup, custom.Prompts.WithProfile(run.Profile).WithTone(run.Tone).In(run.Language), err
}

// readRules puts the team's rules into the options, and what there is to say about them into the change's notes.
func (c console) readRules(p *prepared) (err error) {
	f, opts := p.flags, &p.opts
	if p.lineup, opts.Prompts, err = c.lineup(f, p.cfg, policy.Committed{Snapshot: p.change.Rules}, p.repo.Root()); err != nil {
		return err
	}
	opts.Items, opts.Panel = p.lineup.Items, p.lineup.Panel
	if len(p.cfg.MCP) > 0 {
		opts.OutsideID = fmt.Sprint(p.cfg.MCP)
	}
	p.change.Notes = slices.Concat(p.change.Notes, policy.ChangedRules(p.cfg, p.change, f.configFile != ""), p.cfg.Notes, p.lineup.Notes)
	opts.Context, err = readContext(f.context)
	return err
}

// readGuidelines is left until a model is to read them, since they depend on the files of the change.
func (p *prepared) readGuidelines() (err error) {
	if p.change != nil {
		p.opts.Rules, err = policy.Rules(p.cfg, p.change)
	}
	return err
}

// readContext reads the files that --context names.
func readContext(names []string) (string, error) {
	var parts []string
	for _, name := range names {
		data, err := config.ReadFile(name)
		body := strings.TrimSpace(text.Decode(data))
		switch {
		case err != nil:
			return "", problem.Wrap(err, "check the path in --context")
		case redact.Withheld(filepath.ToSlash(name)):
			return "", problem.New(name+" may hold credentials", "give --context a ticket or a design note")
		case len(data) > maxContextFileBytes || strings.ContainsRune(body, 0):
			return "", problem.New(fmt.Sprintf("%s is not text of up to %d KB", name, maxContextFileBytes>>10), "give --context a ticket or a design note")
		}
		parts = append(parts, body)
	}
	return strings.Join(parts, "\n\n"), nil
}
