package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"reviewer/internal/history"
	"reviewer/report"
)

func (c console) listCommand() *cli.Command {
	f, p := &historyFlags{}, &page{}
	return &cli.Command{
		Name:   "list",
		Usage:  "list the stored runs, newest first",
		Flags:  slices.Concat(f.filterFlags(), p.flags(50), []cli.Flag{jsonFlag(&f.json)}),
		Before: noOperands,
		Action: func(ctx *cli.Context) error {
			// A program that asks for JSON is not to miss runs unawares.
			p.all = p.all || f.json && !ctx.IsSet("limit")
			return c.withHistory(ctx.Context, f, func(s scope) error {
				items := s.Items(f.filter)
				shown := items[:p.of(len(items))]
				defer c.sayRest(len(shown), len(items), "older run")
				switch {
				case f.json:
					return report.WriteJSON(c.stdout, rowsOf(shown))
				case len(items) == 0:
					c.sayNoRuns(f.filter)
					return nil
				}
				return c.printLines(c.pen().Runs(shown, len(s.Set) > 1))
			})
		},
	}
}

func rowsOf(items []history.Item) []history.Row {
	rows := make([]history.Row, len(items))
	for i, it := range items {
		rows[i] = it.Row()
	}
	return rows
}

func (c console) sayNoRuns(f history.Filter) {
	if f == (history.Filter{}) {
		c.say("there is no run yet")
	} else {
		c.say("no run passes the filters")
	}
}
