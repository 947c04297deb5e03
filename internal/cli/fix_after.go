package cli

import (
	"cmp"
	"context"

	"github.com/urfave/cli/v2"

	"reviewer/internal/fix"
	"reviewer/review/result"
)

// fixAfter is the flags of a command that can go on to fix what it finds.
type fixAfter struct {
	fixing
	asked bool
}

func (f *fixAfter) flags() []cli.Flag {
	return append(f.deliveryFlags(), switchFlag(groupFixing, "fix", "fix what is found, and print the patch", &f.asked))
}

func (f *fixAfter) wanted() bool { return f.asked || f.mode() != fix.Print }

// performAndFix performs a connected review, and fixes its findings as the command fix would. Stdout is the fix's alone.
func (c console) performAndFix(ctx context.Context, p *prepared, f *fixing) error {
	if _, err := c.fixer(p, f); err != nil {
		return err
	}
	aside, asJSON := c, p.flags.json
	aside.stdout, p.flags.json = c.stderr, false
	run, err := aside.performAndPresent(ctx, p)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	if run.StoppedByGate() {
		return c.conclude(ctx, run.Result, p.cfg.Run.FailOn)
	}
	p.flags.json = asJSON
	if err = c.fixFindings(ctx, p, fix.Of(run, run.Findings), f); err == nil && run.Status == result.Incomplete {
		return exitIncomplete
	}
	return err
}
