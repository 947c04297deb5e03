package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"reviewer/internal/agents"
	"reviewer/internal/problem"
	"reviewer/report"
)

type skillsFlags struct {
	agentFlags
	output      string
	force, json bool
}

type skillsAction func(s agents.Scope, dir string, force bool) ([]agents.Skill, error)

func (c console) skillsCommand() *cli.Command {
	f := &skillsFlags{}
	command := func(name, usage string, act skillsAction) *cli.Command {
		return &cli.Command{
			Name: name, Usage: usage, Action: func(ctx *cli.Context) error { return c.changeSkills(ctx, f, act) },
			Flags: append(f.scopeFlags(),
				textFlag("", "output o", "in the skills folder `DIR`, for any agent", &f.output),
				switchFlag("", "force", "even a skill that you have edited", &f.force),
				switchFlag("", "json", "print the files as JSON", &f.json),
			),
		}
	}
	return &cli.Command{
		Name:     "skills",
		Category: commandsSetUp,
		Usage:    "teach coding agents to review, fix and set up reviews",
		Action:   onlySubcommands,
		Subcommands: []*cli.Command{
			command("install", "write or update the skills", agents.InstallSkills),
			command("uninstall", "remove them", agents.UninstallSkills),
		},
	}
}

func (c console) changeSkills(ctx *cli.Context, f *skillsFlags, act skillsAction) error {
	agent, known := agents.Named(f.agent)
	switch {
	case ctx.NArg() > 0:
		return problem.New("skills takes no operands", "name an agent with --agent, or a folder with -o")
	case f.output != "" && (f.agent != "" || f.project):
		return problem.New("-o cannot be combined with --agent or --project", "-o alone names the folder")
	case f.agent != "" && !known:
		return problem.New(fmt.Sprintf("%q is none of %s", f.agent, agents.Names()), "name its skills folder with -o DIR")
	}
	scope, err := c.agentScope(ctx.Context, &f.agentFlags)
	if err != nil {
		return err
	}
	dirs := []string{f.output}
	if known {
		dirs = []string{agent.SkillDir(scope)}
	} else if f.output == "" {
		dirs = agents.SkillDirs(scope)
	}
	var skills []agents.Skill
	for _, dir := range dirs {
		done, err := act(scope, dir, f.force)
		if err != nil {
			return err
		}
		skills = append(skills, done...)
	}
	if f.json {
		return report.WriteJSON(c.stdout, skills)
	}
	for _, skill := range skills {
		if skill.State == agents.Edited {
			skill.State += ", so left alone without --force"
		}
		if _, err := fmt.Fprintln(c.stdout, report.Printable(skill.Path+": "+string(skill.State))); err != nil {
			return err
		}
	}
	return nil
}
