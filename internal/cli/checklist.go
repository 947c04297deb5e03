package cli

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/internal/policy"
	"reviewer/internal/problem"
	"reviewer/report"
)

const builtInSource = "built in"

var itemName = regexp.MustCompile(`^[a-z][a-z0-9_-]*$`)

// A checklistEntry is an item or a prompt, as the checklist commands print it.
type checklistEntry struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"` // "item" or "prompt"
	Title    string `json:"title"`
	Runs     string `json:"runs"`
	Source   string `json:"source"`
	Markdown string `json:"markdown"`
}

func (c console) checklistCommand() *cli.Command {
	f := &configFlags{}
	reading := append(f.flags(), jsonFlag(&f.json))
	named := func(act func(context.Context, *configFlags, string) error) cli.ActionFunc {
		return func(ctx *cli.Context) error {
			if ctx.NArg() != 1 {
				return problem.New("checklist "+ctx.Command.Name+" takes one name", "reviewer checklist list shows those that exist")
			}
			return act(ctx.Context, f, strings.TrimSuffix(strings.ToLower(ctx.Args().First()), ".md"))
		}
	}
	return withSubcommands("checklist", "list, show or add checklist items and prompts",
		&cli.Command{Name: "list", Usage: "list the items and prompts", Flags: reading, Action: func(ctx *cli.Context) error { return c.listChecklist(ctx.Context, f) }},
		&cli.Command{Name: "show", Usage: "print an item or a prompt", ArgsUsage: "NAME", Flags: reading, Action: named(c.showChecklistEntry)},
		&cli.Command{Name: "new", Usage: "start an item, or copy an item or a prompt to change it", ArgsUsage: "NAME", Flags: f.flags(), Action: named(c.newChecklistEntry)},
	)
}

// checklistEntries reads the repository's files from the work tree, which it also returns.
func (c console) checklistEntries(ctx context.Context, s owner) (entries []checklistEntry, root string, err error) {
	if root, err = c.workTreeFor(ctx, s); err != nil {
		return nil, "", err
	}
	userDir := config.UserDir(c.getenv)
	if s.local {
		userDir = ""
	}
	custom, err := policy.ReadCustom(userDir, workTreeRules(root))
	if err != nil {
		return nil, "", err
	}
	library, err := checklist.NewLibrary(custom.Items...)
	if err != nil {
		return nil, "", err
	}
	for _, item := range library {
		markdown, err := item.Markdown()
		if err != nil {
			return nil, "", err
		}
		entries = append(entries, checklistEntry{item.ID, "item", item.Title, whenItRuns(item), cmp.Or(item.Source, builtInSource), markdown})
	}
	for _, name := range checklist.PromptNames {
		entries = append(entries, checklistEntry{name, "prompt", "System prompt", "always", cmp.Or(custom.PromptFiles[name], builtInSource), *custom.Prompts.Named(name) + "\n"})
	}
	return entries, root, nil
}

func whenItRuns(item checklist.Item) string {
	var depths []string
	for _, depth := range item.Depths {
		depths = append(depths, string(depth))
	}
	runs := cmp.Or(strings.Join(depths, ", "), "when named")
	if item.Depths == nil {
		runs = "every depth"
	}
	if item.When != nil {
		runs += ", if due"
	}
	return runs
}

func (c console) listChecklist(ctx context.Context, f *configFlags) error {
	entries, _, err := c.checklistEntries(ctx, f.owner)
	switch {
	case err != nil:
		return err
	case f.json:
		return report.WriteJSON(c.stdout, entries)
	}
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tRUNS\tTITLE\tSOURCE")
	for _, e := range entries {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", report.Printable(e.Name), e.Runs, report.Printable(e.Title), report.Printable(e.Source))
	}
	return table.Flush()
}

func (c console) showChecklistEntry(ctx context.Context, f *configFlags, name string) error {
	entries, _, err := c.checklistEntries(ctx, f.owner)
	at := slices.IndexFunc(entries, func(e checklistEntry) bool { return e.Name == name })
	switch {
	case err != nil:
		return err
	case at < 0:
		return problem.New(fmt.Sprintf("no checklist item or prompt is named %q", name), "reviewer checklist list shows those that exist")
	case f.json:
		return report.WriteJSON(c.stdout, entries[at])
	}
	_, err = fmt.Fprint(c.stdout, printableLines(entries[at].Markdown))
	return err
}

const newItem = `---
title: %q
# paths: ["db/**"]    # read only these files
# for: documents      # or only documents
# model: NAME         # in place of the reviewer's
# when: Does the change touch billing?
---
Say what to look for, and what goes wrong when it is there.
`

func (c console) newChecklistEntry(ctx context.Context, f *configFlags, name string) error {
	if !itemName.MatchString(name) || name == "readme" {
		return problem.New(fmt.Sprintf("%q cannot name an item", name), "start with a letter, and use letters, digits, - and _")
	}
	entries, root, err := c.checklistEntries(ctx, f.owner)
	if err != nil {
		return err
	}
	entry, folder := checklistEntry{Markdown: fmt.Sprintf(newItem, name)}, policy.ChecklistDir
	if at := slices.IndexFunc(entries, func(e checklistEntry) bool { return e.Name == name }); at >= 0 {
		entry = entries[at]
	}
	if entry.Kind == "prompt" {
		folder = policy.PromptsDir
	}
	home, file := path.Join(policy.Dir, folder), policy.File{}
	if root != "" {
		file = policy.RepositoryFile(root, path.Join(home, name+".md"))
	} else if userDir := config.UserDir(c.getenv); userDir != "" {
		home = path.Join(filepath.ToSlash(userDir), folder)
		file = policy.OwnFile(path.Join(home, name+".md"))
	}
	if path.Dir(entry.Source) == home {
		return problem.New(entry.Source+" exists already", "edit it, or delete it first")
	}
	if err := file.Create(entry.Markdown); err != nil {
		return err
	}
	if root != "" {
		c.say("reviews use it once it is on their target branch")
	}
	return c.tell("%s", nearby(file.Path()))
}
