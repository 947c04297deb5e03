package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"reviewer/internal/display"
	"reviewer/internal/history"
	"reviewer/internal/problem"
	"reviewer/report"
	"reviewer/review/result"
)

// namedDamage is how many damaged runs of a repository are named one by one.
const namedDamage = 10

func (c console) historyCommands() []*cli.Command {
	commands := []*cli.Command{
		c.listCommand(), c.showCommand(), c.searchCommand(), c.closeCommand(true), c.closeCommand(false),
		c.commentCommand(), c.statsCommand(), c.exportCommand(), c.pruneCommand(), c.browseCommand(),
	}
	for _, command := range commands {
		command.Category = commandsHistory
	}
	return commands
}

// historyFlags is the flags that choose repositories and runs.
type historyFlags struct {
	dirs                    []string
	filter                  history.Filter
	after, before, severity string
	json                    bool
}

func (f *historyFlags) repositories() cli.Flag {
	return &cli.StringSliceFlag{
		Name: "repo", Aliases: []string{"C"}, Usage: "the repository at `DIR` (or $REVIEWER_REPO); repeat it for several", KeepSpace: true,
		Action: func(_ *cli.Context, dirs []string) error {
			f.dirs = dirs
			return nil
		},
	}
}

// periodFlags chooses runs by their repository, branch and date.
func (f *historyFlags) periodFlags() []cli.Flag {
	return []cli.Flag{
		f.repositories(),
		textFlag("", "branch", "only runs of the branch `NAME`, or of those that match a glob", &f.filter.Branch),
		textFlag("", "after", "only runs from `WHEN` on: 2026-03-31, today, 12h, 7d", &f.after),
		textFlag("", "before", "only runs before `WHEN`", &f.before),
	}
}

// filterFlags also chooses by findings.
func (f *historyFlags) filterFlags() []cli.Flag {
	return append(f.periodFlags(),
		textFlag("", "severity min-severity", "only findings from `SEVERITY` up, and runs that have one", &f.severity),
		switchFlag("", "open", "only what is open", &f.filter.Open),
		switchFlag("", "closed", "only what is closed", &f.filter.Closed),
	)
}

func (f *historyFlags) jsonFlag() cli.Flag { return switchFlag("", "json", "print JSON", &f.json) }

func (f *historyFlags) parse() (err error) {
	f.filter.Severity = result.Severity(strings.ToLower(f.severity))
	if f.after != "" {
		if f.filter.After, err = history.ParseTime(f.after, time.Now()); err != nil {
			return fmt.Errorf("--after: %w", err)
		}
	}
	if f.before != "" {
		if f.filter.Before, err = history.ParseTime(f.before, time.Now()); err != nil {
			return fmt.Errorf("--before: %w", err)
		}
	}
	return f.filter.Check()
}

// A scope is the repositories that a history command reads.
type scope struct {
	history.Set
	here bool // the first is the one that the user is in
}

func (s scope) find(ctx context.Context, name string, f history.Filter) (history.Item, error) {
	return s.Find(ctx, name, f, s.here)
}

func (s *scope) add(r *history.Repository) {
	if !slices.ContainsFunc(s.Set, func(other *history.Repository) bool { return other.Root == r.Root }) {
		s.Set = append(s.Set, r)
	}
}

// withHistory calls use with the repositories that -C names, else with this one and those in the user's settings.
// Afterwards it names the runs that were skipped.
func (c console) withHistory(ctx context.Context, f *historyFlags, use func(scope) error) error {
	if err := f.parse(); err != nil {
		return err
	}
	s, err := c.loadScope(ctx, f.dirs)
	if err != nil {
		return err
	}
	err = use(s)
	for _, r := range s.Set {
		if r.LedgerErr != nil {
			c.say("dismissed findings of %s count as open: %v", r.Name(), r.LedgerErr)
		}
		for _, damage := range r.Damaged[:min(len(r.Damaged), namedDamage)] {
			if err == nil || err.Error() != damage.Err.Error() {
				c.say("skipped the run %s: %v", damage.Name, damage.Err)
			}
		}
		if more := len(r.Damaged) - namedDamage; more > 0 {
			c.say("skipped %s in %s", report.Count(more, "more run"), r.History.Dir)
		}
	}
	return err
}

func (c console) loadScope(ctx context.Context, dirs []string) (s scope, err error) {
	if named := c.getenv("REVIEWER_REPO"); len(dirs) == 0 && named != "" {
		dirs = []string{named}
	}
	if len(dirs) == 0 {
		return c.usualScope(ctx)
	}
	for _, dir := range dirs {
		r, err := history.Load(ctx, cmp.Or(dir, "."))
		if err != nil {
			return s, err
		}
		s.add(r)
	}
	return s, nil
}

func (c console) usualScope(ctx context.Context) (s scope, err error) {
	cfg, err := c.loadConfig(&reviewFlags{}, nil)
	if err != nil {
		return s, err
	}
	here, hereErr := history.Load(ctx, ".")
	if s.here = hereErr == nil; s.here {
		s.add(here)
	}
	for _, written := range cfg.History.Repositories {
		dir, err := listedRepository(written)
		if err != nil {
			return s, err
		}
		if s.here && dir == here.Root {
			continue
		}
		if r, err := history.Load(ctx, dir); err != nil {
			c.say("skipped %s of [history] repositories: %v", written, err)
		} else {
			s.add(r)
		}
	}
	if len(s.Set) == 0 {
		return s, hereErr
	}
	return s, nil
}

func listedRepository(written string) (string, error) {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(written)+"/", "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	if !filepath.IsAbs(written) {
		return "", problem.New(fmt.Sprintf("%q in [history] repositories is not a whole path", written), "start it at the root, or with ~/")
	}
	return filepath.Clean(written), nil
}

func (c console) pen() display.Pen { return display.Pen(c.styleOf(c.stdout)) }

// printLines writes lines that are printable already.
func (c console) printLines(lines []string) error {
	_, err := io.WriteString(c.stdout, strings.Join(lines, "\n")+"\n")
	return err
}

// noOperands refuses words after a command that takes none. A branch may have the command's name.
func noOperands(ctx *cli.Context) error {
	if ctx.NArg() == 0 {
		return nil
	}
	name := ctx.Command.Name
	return problem.New(fmt.Sprintf("%s takes only flags, not %q", name, ctx.Args().First()), "reviewer "+name+" --help lists them")
}

// A page is the flags that bound a listing.
type page struct {
	limit int
	all   bool
}

func (p *page) flags(byDefault int) []cli.Flag {
	return []cli.Flag{
		&cli.IntFlag{Name: "limit", Aliases: []string{"n"}, Usage: "print at most `N`", Value: byDefault, Destination: &p.limit, Action: func(_ *cli.Context, n int) error {
			if n < 1 {
				return problem.New("--limit is below 1", "give a positive number, or --all")
			}
			return nil
		}},
		switchFlag("", "all", "print all", &p.all),
	}
}

// of returns how many of total to print.
func (p *page) of(total int) int {
	if p.all {
		return total
	}
	return min(total, p.limit)
}

func (c console) sayRest(shown, total int, noun string) {
	if shown < total {
		c.say("%s not shown; --all prints them", report.Count(total-shown, noun))
	}
}
