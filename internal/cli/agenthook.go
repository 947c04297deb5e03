package cli

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"reviewer/internal/agents"
	"reviewer/internal/history"
	"reviewer/internal/problem"
)

func agentHookCommand(c console) *cli.Command {
	f := &agentFlags{}
	minimum := textFlag("", "min-severity", "bring only findings from `SEVERITY` up", &f.minSeverity)
	return withSubcommands("agent-hook", "bring open findings to a coding agent when it stops",
		&cli.Command{
			Name: "install", Usage: "add the hook to an agent's settings", Flags: append(f.scopeFlags(), minimum),
			Action: func(ctx *cli.Context) error { return installAgentHook(ctx, c, f) },
		},
		&cli.Command{
			Name: "uninstall", Usage: "take it out again", Flags: f.scopeFlags(),
			Action: func(ctx *cli.Context) error { return uninstallAgentHook(ctx, c, f) },
		},
		&cli.Command{
			Name:   "run",
			Usage:  "what the agent runs: read its stop event, and answer with findings that are new to it",
			Flags:  []cli.Flag{f.agentFlag(), minimum, repoFlag("", &f.dir)},
			Action: func(ctx *cli.Context) error { return reportOnly(c, answerStop(ctx.Context, c, f)) },
			OnUsageError: func(ctx *cli.Context, err error, _ bool) error {
				return reportOnly(c, usageError(ctx, err, true))
			},
		},
	)
}

func agentHookScope(ctx *cli.Context, c console, f *agentFlags) (agents.Scope, error) {
	if f.agent == "" || ctx.NArg() > 0 {
		return agents.Scope{}, problem.New("name one agent, with --agent", "it knows "+agents.Names())
	}
	return agentScope(ctx.Context, c, f)
}

func installAgentHook(ctx *cli.Context, c console, f *agentFlags) error {
	scope, err := agentHookScope(ctx, c, f)
	if err != nil {
		return err
	}
	minimum, err := history.ParseSeverity(f.minSeverity)
	if err != nil {
		return err
	}
	agent, known := agents.Named(f.agent)
	if !known {
		c.say("nothing was installed: %q is none of %s", f.agent, agents.Names())
		c.say("if it takes hooks in Claude Code's form, add this to its settings; " +
			"else have it run `reviewer agent-hook run`, which prints plain text")
		_, err := fmt.Fprint(c.stdout, agents.Snippet(scope.Program(), minimum))
		return err
	}
	changed, err := agent.Install(scope, agent.Command(scope.Program(), minimum))
	if err != nil {
		return err
	}
	news := "%s has the hook already, in %s"
	if changed {
		news = "Installed the hook for %s in %s"
	}
	err = c.tell(news, agent.Title, agent.HookFile(scope))
	if changed && agent.Next != "" {
		c.say("%s", agent.Next)
	}
	return err
}

func uninstallAgentHook(ctx *cli.Context, c console, f *agentFlags) error {
	scope, err := agentHookScope(ctx, c, f)
	if err != nil {
		return err
	}
	agent, known := agents.Named(f.agent)
	if !known {
		return problem.New(fmt.Sprintf("%q is none of %s", f.agent, agents.Names()),
			"take the hook out of its settings by hand")
	}
	changed, err := agent.Uninstall(scope)
	if err != nil {
		return err
	}
	if len(changed) == 0 {
		return c.tell("%s has no hook of ours in %s", agent.Title, agent.HookFile(scope))
	}
	return c.tell("Removed the hook for %s from %s", agent.Title, strings.Join(changed, " and "))
}
