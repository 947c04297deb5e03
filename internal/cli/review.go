package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/internal/runs"
	"reviewer/report"
	"reviewer/review"
	"reviewer/review/repo"
	"reviewer/review/result"
)

const endpointHint = "set REVIEWER_BASE_URL, REVIEWER_MODEL and REVIEWER_API_KEY, or use a local server with --provider ollama --model NAME"

func (c console) reviewCommand() *cli.Command {
	f := &reviewFlags{}
	return &cli.Command{
		Name:      "review",
		Usage:     "review the change from target to source (the default command)",
		ArgsUsage: "[target] [source]",
		Flags:     f.definitions(),
		Action: func(ctx *cli.Context) error {
			args := ctx.Args()
			if args.Len() > 2 {
				return problem.New("too many revisions: "+strings.Join(args.Slice(), " "), "give a target, and at most one source")
			}
			f.selection.Target, f.selection.Source, f.selection.Getenv = args.Get(0), args.Get(1), c.getenv
			f.dir, f.output = c.repoDir(f.dir), cmp.Or(f.output, c.getenv("REVIEWER_OUTPUT"))
			switch {
			case f.showConfig:
				return c.showConfig(ctx.Context, f)
			case f.checkProvider:
				return c.checkProvider(ctx.Context, f)
			}
			return c.review(ctx.Context, f)
		},
	}
}

func (c console) repoDir(flag string) string { return cmp.Or(flag, c.getenv("REVIEWER_REPO"), ".") }

func (c console) showConfig(ctx context.Context, f *reviewFlags) error {
	cfg, err := c.configHere(ctx, f)
	if err != nil {
		return err
	}
	return cfg.Show(c.stdout)
}

func (c console) review(ctx context.Context, f *reviewFlags) error {
	started := time.Now()
	opening, cancel := withTimeout(ctx, started, time.Duration(f.settings.Run.Timeout))
	defer cancel()
	r, err := repo.Open(ctx, f.dir)
	if err != nil {
		return err
	}
	defer r.Close()
	change, err := r.Change(opening, f.selection)
	if err != nil {
		return cmp.Or(context.Cause(opening), err)
	}
	cfg, err := c.loadConfig(f, change.Rules)
	if err != nil {
		return err
	}
	opts, err := reviewOptions(f, cfg)
	if err != nil {
		return err
	}
	formats, err := report.Formats(cfg.Run.Format)
	if err != nil {
		return err
	}
	for _, note := range change.Notes {
		c.say("%s", note)
	}
	if f.diffOnly {
		return c.preview(ctx, f, cfg, change, opts)
	}
	if err := connect(f, cfg, &opts); err != nil {
		return err
	}
	folder, err := runs.Create(r.Root(), f.output)
	if err != nil {
		return err
	}
	defer folder.Discard()

	ctx, cancel = withTimeout(ctx, started, time.Duration(cfg.Run.Timeout))
	defer cancel()
	watch := c.watch(f, change, &opts)
	res, runErr := review.Run(ctx, change, opts)
	watch.stop()
	if res == nil {
		return runErr
	}
	if res.Status == result.ChecksOnly && !f.noModel {
		res.Notes = append(res.Notes, "no endpoint is set, so no model read the code: "+endpointHint)
		defer c.say("%s", res.Notes[len(res.Notes)-1])
	}
	if err := c.deliver(res, folder, formats, watch.traces, f.json); err != nil {
		return err
	}
	return cmp.Or[error](runErr, c.conclude(ctx, res, cfg.Run.FailOn))
}

// connect gives opts its models, if the run is to have any.
func connect(f *reviewFlags, cfg *config.Config, opts *review.Options) error {
	switch {
	case f.noModel:
		return nil
	case cfg.HasEndpoint():
		return addModels(opts, cfg, !f.noJudge)
	case result.Severity(cfg.Run.FailOn).Rank() >= 0:
		return problem.New("--fail-on is set but no endpoint is, so the gate would pass code that nothing read",
			endpointHint+"; to gate on the built-in checks alone, add --no-model")
	}
	return nil
}

func withTimeout(ctx context.Context, started time.Time, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, started.Add(limit), fmt.Errorf("the time limit of %s ran out", limit))
}
