package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/review/repo"
)

// The groups of flags, as help lists them. It sorts them by name.
const (
	groupChange = "Change to review"
	groupDepth  = "Depth and cost"
	groupModel  = "Model and settings"
	groupOutput = "Output"
	groupOnly   = "Without reviewing"
)

// reviewFlags is what the user asked of a review.
type reviewFlags struct {
	delivery
	trigger                           trigger
	dir, since, configFile, checklist string
	panel                             string
	only, context                     []string
	selection                         repo.Selection
	settings                          config.Settings

	noJudge, noModel, trace, verbose    bool
	diffOnly, checkProvider, showConfig bool
}

func (f *reviewFlags) definitions() []cli.Flag {
	run, role := &f.settings.Run, &f.settings.Reviewer
	return []cli.Flag{
		repoFlag(groupChange, &f.dir),
		textFlag(groupChange, "commit", "one commit, `REV`, against its parent", &f.selection.Commit),
		switchFlag(groupChange, "staged", "what is staged", &f.selection.Staged),
		switchFlag(groupChange, "dirty", "all uncommitted work, untracked files included", &f.selection.Dirty),
		switchFlag(groupChange, "fetch", "fetch the history that a shallow clone lacks", &f.selection.Fetch),
		textFlag(groupChange, "since", "build on an earlier `RUN`: its path, or last for this branch's latest", &f.since),
		repeatableFlag(groupChange, "context", "read what the change is meant to do from `FILE`, such as a ticket", func(files []string) { f.context = files }),

		textFlag(groupDepth, "depth", "`DEPTH`: quick, standard (default) or thorough", &run.Depth),
		listFlag(groupDepth, "only", "run only these checklist `ITEMS`, such as security", &f.only),
		textFlag(groupDepth, "checklist", "take the checklist items from `DIR`", &f.checklist),
		textFlag(groupDepth, "panel", "review with the panel called `NAME`, or with none", &f.panel),
		switchFlag(groupDepth, "no-judge", "leave findings unverified", &f.noJudge),
		switchFlag(groupDepth, "no-model", "run only the built-in checks", &f.noModel),
		countFlag(groupDepth, "concurrency j", "send up to `N` requests at once", "16", &run.Concurrency),
		countFlag(groupDepth, "budget-tokens", "spend at most `N` prompt and output tokens", "no limit", &run.BudgetTokens),
		&cli.Float64Flag{Category: groupDepth, Name: "budget-usd", Usage: "spend at most `DOLLARS`, by the prices in provider.toml", DefaultText: "no limit", Destination: &run.BudgetUSD},
		&cli.DurationFlag{Category: groupDepth, Name: "timeout", Usage: "stop after `TIME`, such as 10m", DefaultText: "no limit", Destination: (*time.Duration)(&run.Timeout)},

		textFlag(groupModel, "provider", "the endpoint or preset called `NAME`", &role.Provider),
		textFlag(groupModel, "model", "the model called `NAME`", &role.Model),
		textFlag(groupModel, "config", "take settings from `FILE` alone", &f.configFile),
		switchFlag(groupModel, "allow-commands", "run the repository's gates and hooks", &run.AllowCommands),

		textFlag(groupOutput, "output o", "write straight into `DIR` (or $REVIEWER_OUTPUT)", &f.output),
		listFlag(groupOutput, "format", "write these `FORMATS` (default: md,sarif)", &run.Format),
		textFlag(groupOutput, "language", "write findings in `LANGUAGE`, such as ru", &run.Language),
		textFlag(groupOutput, "fail-on", "exit 1 from `SEVERITY` up: blocker, major, minor, nit or never", &run.FailOn),
		textFlag(groupOutput, "min-severity", "list only findings from `SEVERITY` up", &run.MinSeverity),
		countFlag(groupOutput, "max-findings", "list at most `N` findings", "all", &run.MaxFindings),
		switchFlag(groupOutput, "json", "print the result as JSON", &f.json),
		switchFlag(groupOutput, "open", "open the HTML report in a browser", &f.open),
		switchFlag(groupOutput, "trace", "write every conversation into the run folder", &f.trace),
		switchFlag(groupOutput, "verbose v", "report each conversation as it ends", &f.verbose),

		switchFlag(groupOnly, "diff-only", "show files, shards and estimated cost; send nothing", &f.diffOnly),
		switchFlag(groupOnly, "check-provider", "diagnose the endpoint", &f.checkProvider),
		switchFlag(groupOnly, "show-config", "print the settings in effect", &f.showConfig),
	}
}

// modelFlagNames are the review's flags that bear on any command which asks a model.
const modelFlagNames = "repo config provider model budget-tokens budget-usd timeout"

// chosen returns those of the review's flags that are named in a list with blanks between.
func (f *reviewFlags) chosen(names string) []cli.Flag {
	return slices.DeleteFunc(f.definitions(), func(flag cli.Flag) bool { return !slices.Contains(strings.Fields(names), flag.Names()[0]) })
}

// takeRevisions reads the operands [target] [source].
func (f *reviewFlags) takeRevisions(operands cli.Args) error {
	if operands.Len() > 2 {
		return problem.New("too many revisions: "+strings.Join(operands.Slice(), " "), "give a target, and at most one source")
	}
	f.selection.Target, f.selection.Source = operands.Get(0), operands.Get(1)
	return nil
}
