package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"

	"reviewer/internal/problem"
	"reviewer/review/repo"
)

// helpFor returns the command that prints the help of the one in ctx.
func helpFor(ctx *cli.Context) string {
	return strings.TrimSuffix(ctx.Command.HelpName, " review") + " --help"
}

func usageError(ctx *cli.Context, err error, _ bool) error {
	hint := helpFor(ctx) + " lists the flags"
	if name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); unknown {
		var names []string
		for _, flag := range ctx.Command.VisibleFlags() {
			names = append(names, flag.Names()...)
		}
		if meant := mistypedFrom(name, names); meant != "" {
			hint = "did you mean " + dashed(meant) + "? " + hint
		}
		return problem.New(ctx.Command.HelpName+" has no flag "+dashed(name), hint)
	}
	return problem.Wrap(err, hint)
}

func dashed(flag string) string { return "--"[:min(2, len(flag))] + flag }

// noOperands refuses words after a command that takes none.
func noOperands(ctx *cli.Context) error {
	if ctx.NArg() == 0 {
		return nil
	}
	return problem.New(fmt.Sprintf("%s takes only flags, not %q", ctx.Command.Name, ctx.Args().First()), helpFor(ctx)+" lists them")
}

// withSubcommands makes a command that does nothing without one of them.
func withSubcommands(name, usage string, subcommands ...*cli.Command) *cli.Command {
	var names []string
	for _, command := range subcommands {
		names = append(names, command.Name)
	}
	return &cli.Command{
		Name: name, Usage: usage, UsageText: "reviewer " + name + " COMMAND [flags]", Subcommands: subcommands,
		Action: func(ctx *cli.Context) error {
			return problem.New(name+" needs one of: "+strings.Join(names, ", "), helpFor(ctx)+" says what they do")
		},
	}
}

// mistypedFrom returns the name that word is a slip for, or "".
func mistypedFrom(word string, names []string) (meant string) {
	best := 0.85
	for _, name := range names {
		if score := smetrics.JaroWinkler(strings.ToLower(word), name, 0.7, 4); score > best && len(word) <= len(name)+1 {
			meant, best = name, score
		}
	}
	return meant
}

// suggestCommand follows a failed review whose target is no revision, but is much like a command.
func (c console) suggestCommand(ctx context.Context, app *cli.App, line commandLine) {
	if len(line.command) > 0 || len(line.operands) == 0 {
		return
	}
	word, names := line.operands[0], []string{"help", "version"}
	for _, command := range app.VisibleCommands() {
		if command.Name != "man" { // a word like that is meant to be main
			names = append(names, command.Name)
		}
	}
	meant := mistypedFrom(word, names)
	if meant == "" {
		return
	}
	if r, err := repo.Open(ctx, c.repoDir(line.dir())); err == nil {
		defer r.Close()
		if _, err := r.Span(ctx, word); err == nil {
			return
		}
	}
	if app.Command(meant) == nil {
		meant = dashed(meant)
	}
	c.sayHint("if you meant a command, try: reviewer " + meant)
}

// noteBranchNamedAsCommand speaks up where a line that ran a command could have meant the review against a branch.
func (c console) noteBranchNamedAsCommand(ctx context.Context, app *cli.App, line commandLine) {
	review := app.Command("review")
	isForeign := func(given givenFlag) bool {
		return !slices.ContainsFunc(review.Flags, func(flag cli.Flag) bool { return slices.Contains(flag.Names(), given.name()) })
	}
	if len(line.command) != 1 || len(line.operands) > 1 || review.HasName(line.command[0]) && len(line.operands) > 0 || slices.ContainsFunc(line.flags, isForeign) || slices.Contains(line.arranged(), "--help") {
		return
	}
	r, err := repo.Open(ctx, c.repoDir(line.dir()))
	if err != nil {
		return
	}
	defer r.Close()
	name := line.command[0]
	if tip, _ := r.BranchTip(ctx, name); tip != "" && name != r.Branch() { // the note is a courtesy
		c.say("%s was taken as the command; to review against the branch, write: reviewer review %[1]s", name)
	}
}
