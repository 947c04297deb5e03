package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/report"
	"reviewer/review/agent"
	"reviewer/review/ask"
)

func (c console) askCommand() *cli.Command {
	f := &reviewFlags{noJudge: true, panel: config.NoPanel}
	return &cli.Command{
		Name:      "ask",
		Usage:     "answer a question about the repository, citing its lines",
		ArgsUsage: "QUESTION",
		Flags: append(f.chosen(modelFlagNames+" json"),
			switchFlag(groupChange, "dirty", "read the work tree, not HEAD", &f.selection.Dirty)),
		Action: func(ctx *cli.Context) error {
			question := strings.TrimSpace(strings.Join(ctx.Args().Slice(), " "))
			if question == "" {
				return problem.New("ask needs a question", `for example: reviewer ask "where are failed requests retried?"`)
			}
			return c.ask(ctx.Context, f, question)
		},
	}
}

func (c console) ask(ctx context.Context, f *reviewFlags, question string) error {
	f.selection.Target = "HEAD"
	p, err := c.prepare(ctx, f)
	if err != nil {
		return err
	}
	defer p.close()
	if !p.cfg.HasEndpoint() {
		return noEndpoint("a question")
	}
	model, err := modelFor(p.pool(), p.cfg, p.cfg.Reviewer)
	if err != nil {
		return err
	}
	ctx, cancel := p.inTime(ctx)
	defer cancel()
	c.say("asking %s", model.Name())
	answer, err := ask.Ask(ctx, ask.Question{Text: question, About: p.change.Head, Model: model, MaxTurns: p.cfg.Run.MaxTurns})
	if errors.Is(err, agent.ErrNoAnswer) {
		err = problem.Wrap(err, "ask something narrower, or choose another model with --model")
	}
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if f.json {
		err = report.WriteJSON(c.stdout, answer)
	} else {
		_, err = fmt.Fprint(c.stdout, renderAnswer(answer))
	}
	c.say("%s tokens", report.Tokens(answer.Usage.PromptTokens+answer.Usage.OutputTokens))
	switch wrong := len(answer.Unverified()); {
	case err != nil:
		return err
	case wrong > 0:
		c.say("%s could not be found in the code, so do not rely on the answer", report.Count(wrong, "citation"))
		return exitIncomplete
	case len(answer.Citations) == 0:
		c.say("the answer cites no line, so nothing in it was checked")
	}
	return nil
}

func renderAnswer(answer *ask.Answer) string {
	var b strings.Builder
	for line := range strings.Lines(answer.Text) {
		indent := len(line) - len(strings.TrimLeft(line, " "))
		fmt.Fprintln(&b, line[:indent]+report.Printable(strings.TrimSpace(line)))
	}
	for i, citation := range answer.Citations {
		if i == 0 {
			b.WriteString("\n")
		}
		if !citation.Verified {
			citation.Quote = "(not found in the code)"
		}
		fmt.Fprintln(&b, report.Printable(fmt.Sprintf("[%d] %s:%d: %s", i+1, citation.File, citation.Line, citation.Quote)))
	}
	return b.String()
}
