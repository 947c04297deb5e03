package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"reviewer/internal/config"
	"reviewer/internal/policy"
	"reviewer/internal/problem"
	"reviewer/provider"
	"reviewer/report"
)

const maxModelsListed = 40

type initFlags struct {
	owner
	config.Starter
}

func (c console) initCommand() *cli.Command {
	f := &initFlags{}
	return &cli.Command{
		Name:  "init",
		Usage: "choose an endpoint and a model, check them, and write your files",
		Flags: []cli.Flag{
			textFlag("", "base-url", "the endpoint's `URL` (or $REVIEWER_BASE_URL)", &f.Endpoint),
			textFlag("", "provider", "or the preset called `NAME`: "+strings.Join(provider.PresetNames(), ", "), &f.Endpoint),
			textFlag("", "model", "the model called `NAME` (or $REVIEWER_MODEL)", &f.Model),
			textFlag("", "api-key-env", "the `VARIABLE` that holds the key, in place of REVIEWER_API_KEY", &f.KeyVariable),
			switchFlag("", "local", "also write "+config.RepositoryFile, &f.local),
			repoFlag("", &f.dir),
		},
		Action: func(ctx *cli.Context) error {
			if ctx.NArg() > 1 || ctx.NArg() == 1 && f.Endpoint != "" {
				return problem.New("init takes one endpoint", "such as: reviewer init --base-url https://api.example.com/v1")
			}
			f.Endpoint = cmp.Or(f.Endpoint, ctx.Args().First())
			return c.initialize(ctx.Context, f)
		},
	}
}

func (c console) initialize(ctx context.Context, f *initFlags) error {
	type starter struct {
		policy.File
		content string
	}
	settings, endpoints := config.UserFiles(c.getenv)
	files := []starter{{File: policy.OwnFile(endpoints)}, {policy.OwnFile(settings), config.StarterSettings}}
	if f.local {
		root, err := c.workTreeFor(ctx, f.owner)
		if err != nil {
			return err
		}
		files = append(files, starter{policy.RepositoryFile(root, config.RepositoryFile), config.StarterRules})
	}
	switch {
	case !files[0].Exists():
		if err := c.chooseEndpoint(ctx, &f.Starter); err != nil {
			return err
		}
		files[0].content = f.File()
	case f.Starter != config.Starter{}:
		return problem.New(endpoints+" exists already, and init overwrites nothing", "change it with: reviewer config set provider.base_url URL, or provider.model NAME")
	}
	for _, file := range files {
		outcome := "Kept"
		if !file.Exists() {
			if err := file.Create(file.content); err != nil {
				return err
			}
			outcome = "Wrote"
		}
		fmt.Fprintln(c.stdout, outcome, report.Printable(nearby(file.Path())))
	}
	return nil
}

// chooseEndpoint completes s by asking, and checks it.
func (c console) chooseEndpoint(ctx context.Context, s *config.Starter) (err error) {
	answers := bufio.NewScanner(os.Stdin)
	if s.Endpoint = cmp.Or(s.Endpoint, strings.TrimSpace(c.getenv("REVIEWER_BASE_URL"))); s.Endpoint == "" {
		if s.Endpoint = c.question(ctx, answers, "Endpoint (a URL, or one of "+strings.Join(provider.PresetNames(), ", ")+"):"); s.Endpoint == "" {
			return problem.New("no endpoint was given", "pass --base-url URL, or --provider ollama")
		}
		if s.KeyVariable == "" && c.getenv("REVIEWER_API_KEY") == "" && config.IsWebURL(s.Endpoint) {
			s.KeyVariable = c.question(ctx, answers, "Name of the variable that holds its key (empty for no key):")
		}
	}
	endpoint, err := s.Resolve(c.getenv)
	if err != nil {
		return err
	}
	if s.Model = cmp.Or(s.Model, strings.TrimSpace(c.getenv("REVIEWER_MODEL"))); s.Model == "" {
		if s.Model, err = c.chooseModel(ctx, answers, endpoint); err != nil {
			return err
		}
	}
	d := diagnosis{Model: s.Model, Checks: provider.Diagnose(ctx, provider.Route{Endpoint: endpoint, Model: s.Model})}
	if c.printDiagnosis(d); d.failed() {
		return problem.New("the endpoint failed its check, so nothing was written", "follow the fix above, and run reviewer init again")
	}
	return nil
}

func (c console) chooseModel(ctx context.Context, answers *bufio.Scanner, endpoint provider.Endpoint) (string, error) {
	models, err := provider.ListModels(ctx, endpoint)
	if err != nil {
		c.say("its models cannot be listed: %v", err)
	}
	for i, model := range models[:min(len(models), maxModelsListed)] {
		fmt.Fprintf(c.stdout, "%3d  %s\n", i+1, report.Printable(model))
	}
	if len(models) > maxModelsListed {
		fmt.Fprintf(c.stdout, "     and %d more\n", len(models)-maxModelsListed)
	}
	if len(models) == 1 {
		return models[0], nil
	}
	answer := c.question(ctx, answers, "Model (its number or name):")
	if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(models) && !slices.Contains(models, answer) {
		return models[n-1], nil
	}
	if answer == "" {
		return "", problem.New("no model was chosen", cmp.Or(problem.Hint(err), "pass --model NAME"))
	}
	return answer, nil
}
