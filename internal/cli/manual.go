package cli

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"reviewer/internal/problem"
	"reviewer/report"
	"reviewer/review/repo"
)

//go:embed completion
var completionScripts embed.FS

// manualCommands describe the program from its own definitions.
func (c console) manualCommands() []*cli.Command {
	completion := &cli.Command{
		Name: "completion", Category: commandsSetUp, Usage: "print a completion script for bash, zsh or fish", ArgsUsage: "SHELL",
		Action: func(ctx *cli.Context) error {
			script, err := completionScripts.ReadFile("completion/" + strings.ToLower(ctx.Args().First()))
			if err != nil {
				return problem.New(fmt.Sprintf("there is no completion for the shell %q", ctx.Args().First()), "name bash, zsh or fish")
			}
			_, err = c.stdout.Write(script)
			return err
		},
		Subcommands: []*cli.Command{{
			Name: "words", Hidden: true, SkipFlagParsing: true,
			Action: func(ctx *cli.Context) error {
				for _, word := range c.choices(ctx.Context, ctx.App.Commands, ctx.Args().Tail()) {
					fmt.Fprintln(c.stdout, report.Printable(word))
				}
				return nil
			},
		}},
	}
	man := &cli.Command{
		Name: "man", Category: commandsSetUp, Usage: "print the man page",
		Action: func(ctx *cli.Context) error {
			app := *ctx.App
			app.Flags, app.Description = nil, "```\n"+app.Description+"\n```" // the flags stand under review
			page, err := app.ToManWithSection(1)
			if err == nil {
				_, err = fmt.Fprint(c.stdout, page)
			}
			return err
		},
	}
	return []*cli.Command{completion, man}
}

// choices returns what the last of words, which is being typed, could become. With none, shells offer files.
func (c console) choices(ctx context.Context, commands []*cli.Command, words []string) (choices []string) {
	if len(words) == 0 {
		return nil
	}
	typed, words := words[len(words)-1], words[:len(words)-1]
	command := commands[0] // review, unless another is named
	for _, word := range words {
		if at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(word) }); at >= 0 {
			command, commands = commands[at], commands[at].Subcommands
		}
	}
	for _, flag := range command.Flags {
		for _, name := range flag.Names() {
			if len(words) > 0 && strings.TrimLeft(words[len(words)-1], "-") == name && flag.(cli.DocGenerationFlag).TakesValue() {
				return nil
			}
		}
		choices = append(choices, "--"+flag.Names()[0])
	}
	if strings.HasPrefix(typed, "-") {
		return choices
	}
	choices = nil
	for _, next := range commands {
		if !next.Hidden {
			choices = append(choices, next.Name)
		}
	}
	if strings.Contains(command.ArgsUsage, "[target]") {
		choices = append(choices, c.branchNames(ctx)...)
	}
	return choices
}

func (c console) branchNames(ctx context.Context) []string {
	r, err := repo.Open(ctx, c.repoDir(""))
	if err != nil {
		return nil
	}
	defer r.Close()
	return r.RefNames(ctx)
}
