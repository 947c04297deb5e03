package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"reviewer/internal/agents"
	"reviewer/internal/problem"
	"reviewer/internal/recheck"
	"reviewer/report"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// agentHookTime is how long the hook may keep an agent waiting. The agents themselves allow more.
const agentHookTime = 10 * time.Second

// agentFlags say which agent is meant, and whose files.
type agentFlags struct {
	dir, agent, minSeverity string
	project                 bool
}

func (f *agentFlags) agentFlag() cli.Flag {
	return textFlag("", "agent", "the coding agent called `NAME`: "+agents.Names(), &f.agent)
}

func (f *agentFlags) scopeFlags() []cli.Flag {
	return []cli.Flag{f.agentFlag(), switchFlag("", "project", "in this repository, not in your home folder", &f.project), repoFlag("", &f.dir)}
}

func (c console) agentScope(ctx context.Context, f *agentFlags) (s agents.Scope, err error) {
	s.Getenv = c.getenv
	if !f.project {
		s.Home, err = os.UserHomeDir()
		return s, err
	}
	r, err := repo.Open(ctx, c.repoDir(f.dir))
	if err != nil {
		return s, err
	}
	defer r.Close()
	if s.Project = r.Root(); !r.HasWorkTree() {
		return s, problem.New("a bare repository has no place for an agent's files", "run this in a checkout")
	}
	return s, nil
}

func minimumSeverity(written string) (result.Severity, error) {
	severity := result.Severity(strings.ToLower(strings.TrimSpace(written)))
	if severity != "" && severity.Rank() < 0 {
		return "", problem.New(fmt.Sprintf("%q is no severity", written), "use blocker, major, minor or nit")
	}
	return severity, nil
}

// onlySubcommands is the action of a command that only groups others.
func onlySubcommands(ctx *cli.Context) error {
	if ctx.NArg() > 0 {
		return problem.New(fmt.Sprintf("%s has no command %q", ctx.Command.Name, ctx.Args().First()), "reviewer "+ctx.Command.Name+" --help lists them")
	}
	return cli.ShowSubcommandHelp(ctx)
}

func (c console) agentHookCommand() *cli.Command {
	f := &agentFlags{}
	minimum := textFlag("", "min-severity", "bring only findings from `SEVERITY` up", &f.minSeverity)
	run := &cli.Command{
		Name: "run", Usage: "what the agent runs: read its stop event, and answer with findings that are new to it",
		Flags:  []cli.Flag{f.agentFlag(), minimum, repoFlag("", &f.dir)},
		Action: func(ctx *cli.Context) error { return c.forgive(c.answerStop(ctx.Context, f)) },
	}
	return &cli.Command{
		Name:     "agent-hook",
		Category: commandsSetUp,
		Usage:    "bring open findings to a coding agent when it stops",
		Action:   onlySubcommands,
		Before: func(*cli.Context) error { // not sooner, since app gives every command the usual one
			run.OnUsageError = func(_ *cli.Context, err error, _ bool) error { return c.forgive(err) }
			return nil
		},
		Subcommands: []*cli.Command{
			{
				Name: "install", Usage: "add the hook to an agent's settings", Flags: append(f.scopeFlags(), minimum),
				Action: func(ctx *cli.Context) error { return c.installAgentHook(ctx, f) },
			},
			{
				Name: "uninstall", Usage: "take it out again", Flags: f.scopeFlags(),
				Action: func(ctx *cli.Context) error { return c.uninstallAgentHook(ctx, f) },
			},
			run,
		},
	}
}

// forgive reports a failure of the hook without failing: agents take exit code 2 as an order to go on.
func (c console) forgive(err error) error {
	if err != nil {
		c.say("the agent hook did nothing: %v", err)
		if hint := problem.Hint(err); hint != "" {
			fmt.Fprintln(c.stderr, "hint:", report.Printable(hint))
		}
	}
	return nil
}

func (c console) agentHookScope(ctx *cli.Context, f *agentFlags) (agents.Scope, error) {
	if f.agent == "" || ctx.NArg() > 0 {
		return agents.Scope{}, problem.New("name one agent, with --agent", "it knows "+agents.Names())
	}
	return c.agentScope(ctx.Context, f)
}

func (c console) installAgentHook(ctx *cli.Context, f *agentFlags) error {
	scope, err := c.agentHookScope(ctx, f)
	minimum, badMinimum := minimumSeverity(f.minSeverity)
	if err = cmp.Or(err, badMinimum); err != nil {
		return err
	}
	agent, known := agents.Named(f.agent)
	if !known {
		c.say("nothing was installed: %q is none of %s", f.agent, agents.Names())
		c.say("if it takes hooks in Claude Code's form, add this to its settings; else have it run `reviewer agent-hook run`, which prints plain text")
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
	_, err = fmt.Fprintln(c.stdout, report.Printable(fmt.Sprintf(news, agent.Title, agent.HookFile(scope))))
	if changed && agent.Next != "" {
		c.say("%s", agent.Next)
	}
	return err
}

func (c console) uninstallAgentHook(ctx *cli.Context, f *agentFlags) error {
	scope, err := c.agentHookScope(ctx, f)
	if err != nil {
		return err
	}
	agent, known := agents.Named(f.agent)
	if !known {
		return problem.New(fmt.Sprintf("%q is none of %s", f.agent, agents.Names()), "take the hook out of its settings by hand")
	}
	changed, err := agent.Uninstall(scope)
	if err != nil {
		return err
	}
	news := "%s has no hook of ours in %s"
	if changed {
		news = "Removed the hook for %s from %s"
	}
	_, err = fmt.Fprintln(c.stdout, report.Printable(fmt.Sprintf(news, agent.Title, agent.HookFile(scope))))
	return err
}

func (c console) answerStop(ctx context.Context, f *agentFlags) error {
	ctx, cancel := withTimeout(ctx, time.Now(), agentHookTime)
	defer cancel()
	message, err := unlessDone(ctx, func() (_ string, err error) {
		defer func() {
			if cause := recover(); cause != nil { // it would exit with 2
				err = fmt.Errorf("internal error: %v", cause)
			}
		}()
		return c.stopMessage(ctx, f)
	})
	agent, _ := agents.Named(f.agent)
	return cmp.Or(agent.Reply(c.stdout, message), err)
}

func (c console) stopMessage(ctx context.Context, f *agentFlags) (message string, err error) {
	minimum, err := minimumSeverity(f.minSeverity)
	var stop agents.Stop
	if err == nil && !term.IsTerminal(int(os.Stdin.Fd())) {
		stop, err = agents.ReadStop(os.Stdin)
	}
	if err != nil || stop.Final() {
		return "", err
	}
	for _, dir := range stop.Dirs() {
		message, failure := c.newsFor(ctx, cmp.Or(f.dir, dir), minimum)
		if message != "" {
			return message, nil
		}
		err = cmp.Or(err, failure)
	}
	return "", err
}

func (c console) newsFor(ctx context.Context, dir string, minimum result.Severity) (string, error) {
	r, history, err := c.openHistory(ctx, dir)
	if err != nil {
		return "", err
	}
	defer r.Close()
	backlog, err := recheck.Load(ctx, r, history, "")
	if err != nil {
		return "", err
	}
	return agents.Tell(ctx, r, agents.Worst(backlog.Here, minimum))
}
