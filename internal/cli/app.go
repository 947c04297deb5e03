// Package cli is the command line: it parses, calls and prints.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/urfave/cli/v2"

	"reviewer/internal/problem"
	"reviewer/report"
)

// A console is the program's surroundings. Results go to stdout, all else to stderr.
type console struct {
	stdout, stderr io.Writer
	getenv         func(string) string
}

// Main runs the program and returns its exit code.
func Main() int {
	ctx, interrupt := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		signal.Stop(signals) // a second one ends the program at once
		interrupt(errInterrupted)
	}()
	return console{os.Stdout, os.Stderr, os.Getenv}.run(ctx, os.Args[1:])
}

func (c console) run(ctx context.Context, args []string) int {
	app := c.app()
	err := app.RunContext(ctx, append([]string{app.Name}, arrange(app, args)...))
	var code exitCode
	switch {
	case err == nil:
		return int(exitOK)
	case errors.As(err, &code):
		return int(code)
	case ctx.Err() != nil:
		c.say("%v", errInterrupted)
		return int(exitInterrupted)
	}
	c.say("%v", err)
	if hint := problem.Hint(err); hint != "" {
		fmt.Fprintln(c.stderr, "hint:", report.Printable(hint))
	}
	return int(exitCannotRun)
}

// say writes one line about the run to stderr.
func (c console) say(format string, args ...any) {
	fmt.Fprintln(c.stderr, "reviewer:", report.Printable(fmt.Sprintf(format, args...)))
}

const examples = `reviewer develop                  review this branch against develop
reviewer develop feature/login    review a branch that is not checked out
reviewer --staged                 review what is about to be committed
reviewer develop --diff-only      show what would be sent, and send nothing
reviewer develop --fail-on major  exit 1 on a major finding, as a CI step
reviewer --check-provider         diagnose the endpoint

Set REVIEWER_BASE_URL, REVIEWER_MODEL and REVIEWER_API_KEY to name the endpoint.
Exit codes: 0 done, 1 --fail-on was met, 2 could not run, 3 incomplete, 130 interrupted.`

// The groups of commands, as help lists them. It sorts them by name.
const (
	commandsReview   = "Code review"
	commandsFindings = "Findings"
	commandsHistory  = "History"
	commandsSetUp    = "Set-up"
)

func (c console) app() *cli.App {
	review := c.reviewCommand()
	app := &cli.App{
		Name:        "reviewer",
		Usage:       "review a git change with a model on your own endpoint",
		UsageText:   "reviewer [review] [target] [source] [flags]",
		Description: examples,
		Version:     fullVersion(),
		Commands: slices.Concat(
			[]*cli.Command{review}, c.queueCommands(), c.analyzeCommands(),
			[]*cli.Command{c.reportCommand(), c.dismissCommand()}, c.fixCommands(),
			c.historyCommands(), c.settingsCommands(), c.agentCommands(), c.manualCommands(),
		),
		Flags: append(review.Flags[:len(review.Flags):len(review.Flags)], &cli.BoolFlag{Name: "version", Usage: "print the version", DisableDefaultText: true}),
		Action: func(ctx *cli.Context) error {
			cli.ShowVersion(ctx) // arrange leaves nothing else to the root
			return nil
		},
		Writer:                    c.stdout,
		ErrWriter:                 c.stderr,
		HideVersion:               true, // its -v is ours
		HideHelpCommand:           true, // or a branch named h would print help
		DisableSliceFlagSeparator: true,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
	}
	walk(app.Commands, func(command *cli.Command) { command.OnUsageError, command.HideHelpCommand = usageError, true })
	return app
}

func walk(commands []*cli.Command, visit func(*cli.Command)) {
	for _, command := range commands {
		visit(command)
		walk(command.Subcommands, visit)
	}
}

func usageError(_ *cli.Context, err error, _ bool) error {
	return problem.Wrap(err, "reviewer --help lists the flags")
}
