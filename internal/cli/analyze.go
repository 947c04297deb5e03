package cli

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/report"
	"reviewer/review/repo"
	"reviewer/review/result"
)

func (c console) analyzeCommand() *cli.Command {
	f, list, then := &reviewFlags{}, false, &fixAfter{}
	return &cli.Command{
		Name:        "analyze",
		Usage:       "look for one kind of problem in whole files, as they are at HEAD",
		ArgsUsage:   "TYPE[,TYPE] PATH...",
		Description: "Types: " + analysisTypes() + ".\nA path is a file, a folder or a glob.",
		Flags: append(f.chosen(modelFlagNames+" since depth checklist no-judge concurrency "+
			"output format language fail-on min-severity max-findings json open trace verbose diff-only"),
			append(then.flags(), switchFlag(groupOnly, "list", "list the types", &list))...),
		Action: func(ctx *cli.Context) error {
			if list {
				return c.listAnalyses()
			}
			f.output = cmp.Or(f.output, c.getenv("REVIEWER_OUTPUT"))
			return c.analyze(ctx.Context, f, then, ctx.Args().First(), ctx.Args().Tail())
		},
	}
}

func analysisTypes() string { return strings.Join(checklist.AnalysisIDs(), ", ") }

func (c console) listAnalyses() error {
	items, err := checklist.Analyses()
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(c.stdout, 0, 0, 2, ' ', 0)
	for _, item := range items {
		fmt.Fprintf(table, "%s\t%s\n", item.ID, item.Title)
	}
	return table.Flush()
}

func (c console) analyze(ctx context.Context, f *reviewFlags, then *fixAfter, types string, paths []string) error {
	p, err := c.prepareAnalysis(ctx, f, types, paths)
	if err != nil {
		return err
	}
	defer p.close()
	c.sayAll(p.change.Notes)
	if f.diffOnly {
		return c.preview(ctx, p)
	}
	if !p.cfg.HasEndpoint() {
		return noEndpoint("an analysis")
	}
	if err := p.connect(p.pool()); err != nil {
		return err
	}
	if then.wanted() {
		return c.performAndFix(ctx, p, &then.fixing)
	}
	code, err := c.performAloud(ctx, p)
	return cmp.Or[error](err, code)
}

// prepareAnalysis is prepare for whole files at HEAD. The caller closes the result.
func (c console) prepareAnalysis(ctx context.Context, f *reviewFlags, types string, paths []string) (p *prepared, err error) {
	ids := commaList(types)
	if len(ids) == 0 {
		return nil, problem.New("analyze needs a type and paths", "choose from "+analysisTypes())
	}
	items, err := checklist.Analyses(ids...)
	if f.checklist != "" {
		items, err = checklist.Select(checklist.Choice{From: f.checklist, Only: ids})
	}
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return nil, problem.New("analyze needs paths", "name files or folders, or . for all; --diff-only estimates the cost")
	}
	since := f.since
	f.selection, f.since, f.panel = repo.Selection{Target: "HEAD"}, "", config.NoPanel
	if p, err = c.prepare(ctx, f); err != nil {
		return nil, err
	}
	p.cfg.Gates, p.cfg.Hooks, p.cfg.Run.ContextCommand = nil, nil, "" // they are about a change
	p.opts.Items, p.opts.Prompts = items, checklist.AnalysisPrompts().WithTone(p.cfg.Run.Tone).In(p.cfg.Run.Language)
	if err = c.takeWholeFiles(ctx, p, paths); err == nil && since != "" {
		f.since = since
		p.opts.Earlier, err = earlierRun(ctx, p)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// takeWholeFiles gives the change a name that no branch can have, so that --since last keeps the two apart.
func (c console) takeWholeFiles(ctx context.Context, p *prepared, operands []string) error {
	paths, err := fromRepoRoot(p.repo.Root(), c.repoDir(p.flags.dir), operands)
	if err != nil {
		return err
	}
	if p.change, err = p.change.Head.Whole(ctx, paths...); err != nil {
		return err
	}
	change := p.change
	change.HeadName = strings.Join(checklist.IDs(p.opts.Items), ", ") + " in " + nameOfPaths(paths)
	change.BaseName, change.Branch = result.WholeFiles, p.repo.Branch()
	if !p.repo.HasWorkTree() {
		return nil
	}
	dirty, err := p.repo.Change(ctx, repo.Selection{Dirty: true})
	if err != nil {
		return nil // the note is a courtesy
	}
	edited := slices.DeleteFunc(dirty.Files, func(f repo.FileChange) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return repo.Selects(path, f.Path) })
	})
	if len(edited) > 0 {
		change.Notes = append(change.Notes, fmt.Sprintf("the files are read at HEAD, without the uncommitted work in %s", report.Count(len(edited), "file")))
	}
	return nil
}

// nameOfPaths stays short, and still tells lists apart, when the shell has expanded a glob.
func nameOfPaths(paths []string) string {
	const listed = 3
	all := strings.Join(paths, " ")
	if len(paths) <= listed {
		return all
	}
	return fmt.Sprintf("%s and %d more (%08x)", paths[0], len(paths)-1, crc32.ChecksumIEEE([]byte(all)))
}

// fromRepoRoot turns paths that count from dir, as git's do, into sorted slash-separated ones from the root.
func fromRepoRoot(root, dir string, operands []string) (paths []string, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	for _, operand := range operands {
		path := filepath.Join(dir, operand)
		if filepath.IsAbs(operand) {
			parent, _ := filepath.EvalSymlinks(filepath.Dir(operand)) // a glob has none
			path = filepath.Join(cmp.Or(parent, filepath.Dir(operand)), filepath.Base(operand))
		}
		relative, err := filepath.Rel(root, path)
		if err != nil || !filepath.IsLocal(relative) {
			return nil, problem.New(operand+" is outside the repository at "+root, "name its repository with -C")
		}
		paths = append(paths, filepath.ToSlash(relative))
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
