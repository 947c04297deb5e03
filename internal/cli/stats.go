package cli

import (
	"time"

	"github.com/urfave/cli/v2"

	"reviewer/internal/stats"
	"reviewer/report"
)

func (c console) statsCommand() *cli.Command {
	f := &historyFlags{}
	return &cli.Command{
		Name:   "stats",
		Usage:  "sum up cost, time, failures and what became of findings",
		Flags:  append(f.periodFlags(), f.jsonFlag()),
		Before: noOperands,
		Action: func(ctx *cli.Context) error {
			return c.withHistory(ctx.Context, f, func(s scope) error {
				sum := stats.Collect(s.Set, f.filter, time.Local)
				switch {
				case f.json:
					return report.WriteJSON(c.stdout, sum)
				case sum.Total.Runs == 0:
					c.sayNoRuns(f.filter)
					return nil
				}
				return c.printLines(sum.Lines(c.pen()))
			})
		},
	}
}
