package cli

import (
	"os"

	"github.com/urfave/cli/v2"

	"reviewer/internal/mcp"
	"reviewer/internal/problem"
)

func mcpCommand(c console) *cli.Command {
	f := &reviewFlags{}
	answerWithin := &cli.DurationFlag{
		Name: "answer-within", Value: mcp.DefaultAnswerWithin,
		Usage: "answer a review or rebut call after `TIME`, and let the next call go on; 0 waits for the end",
	}
	flags := f.chosen(modelFlagNames + " language concurrency allow-commands checklist format")
	return &cli.Command{
		Name:      "mcp",
		Usage:     "serve reviews to a coding agent, over the Model Context Protocol on stdio",
		UsageText: "reviewer mcp [flags]",
		Flags:     append(flags, answerWithin),
		Before:    noOperands,
		Action: func(ctx *cli.Context) error {
			server := mcp.Server{App: c.quiet(), Request: f.request(), Version: version}
			server.AnswerWithin = answerWithin.Get(ctx)
			if server.AnswerWithin < 0 {
				return problem.New("--answer-within is negative", "give a time such as 45s, or 0 for no limit")
			}
			return server.Serve(ctx.Context, os.Stdin, c.stdout)
		},
	}
}
