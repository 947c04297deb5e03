package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"reviewer/internal/problem"
)

const endpointHint = "set REVIEWER_BASE_URL, REVIEWER_MODEL and REVIEWER_API_KEY, or use a local server with --provider ollama --model NAME"

func (c console) reviewCommand() *cli.Command {
	f := &reviewFlags{}
	return &cli.Command{
		Name:      "review",
		Category:  commandsReview,
		Usage:     "review the change from target to source (the default command)",
		ArgsUsage: "[target] [source]",
		Flags:     f.definitions(),
		Action: func(ctx *cli.Context) error {
			args := ctx.Args()
			if args.Len() > 2 {
				return problem.New("too many revisions: "+strings.Join(args.Slice(), " "), "give a target, and at most one source")
			}
			f.selection.Target, f.selection.Source = args.Get(0), args.Get(1)
			f.output = cmp.Or(f.output, c.getenv("REVIEWER_OUTPUT"))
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
	p, err := c.prepare(ctx, f)
	if err != nil {
		return err
	}
	defer p.close()
	for _, note := range p.change.Notes {
		c.say("%s", note)
	}
	if f.diffOnly {
		return c.preview(ctx, p)
	}
	if err := p.connect(p.pool()); err != nil {
		return err
	}
	code, err := c.performAloud(ctx, p)
	return cmp.Or[error](err, code)
}

func withTimeout(ctx context.Context, started time.Time, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, started.Add(limit), fmt.Errorf("the time limit of %s ran out", limit))
}
