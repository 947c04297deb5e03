package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"reviewer/internal/display"
	"reviewer/internal/problem"
	"reviewer/internal/recheck"
	"reviewer/internal/runs"
	"reviewer/report"
	"reviewer/review"
	"reviewer/review/result"
)

// modelFlagNames are the review's flags that bear on any command which asks a model.
var modelFlagNames = []string{"repo", "config", "provider", "model", "language", "concurrency", "budget-tokens", "budget-usd", "timeout"}

// modelFlags returns those flags, and more of the review's by name.
func (f *reviewFlags) modelFlags(more ...string) []cli.Flag {
	return slices.DeleteFunc(f.definitions(), func(flag cli.Flag) bool {
		return !slices.Contains(slices.Concat(modelFlagNames, more), flag.Names()[0])
	})
}

type recheckFlags struct {
	reviewFlags
	run string
	all bool
}

func (c console) recheckCommand() *cli.Command {
	f := &recheckFlags{}
	return &cli.Command{
		Name:      "recheck",
		Category:  commandsFindings,
		Usage:     "judge the open findings against today's code, and fold the rest into one run",
		UsageText: "reviewer recheck [flags]",
		Flags: append(f.modelFlags("format", "fail-on", "json"),
			textFlag(groupChange, "run", "only the findings of the run called `NAME`, or at that path", &f.run),
			switchFlag(groupChange, "all", "also the findings of other branches, as after a squash merge", &f.all),
		),
		Action: func(ctx *cli.Context) error {
			if ctx.NArg() > 0 {
				return problem.New("recheck takes no operands", "it judges all open findings; --run NAME picks one run's")
			}
			return c.recheck(ctx.Context, f)
		},
	}
}

func (c console) recheck(ctx context.Context, f *recheckFlags) error {
	r, history, err := c.openHistory(ctx, f.dir)
	if err != nil {
		return err
	}
	defer r.Close()
	var only string
	if f.run != "" {
		run, err := history.Open(f.run)
		if err != nil {
			return err
		}
		only = run.Dir
	}
	backlog, err := recheck.Load(ctx, r, history, only)
	if err != nil {
		return err
	}
	for _, damage := range backlog.Damaged {
		c.say("skipped a run: %v", damage.Err)
	}
	open := backlog.Here
	if f.all {
		open = slices.Concat(open, backlog.Elsewhere)
	} else if n := len(backlog.Elsewhere); n > 0 {
		c.say("left alone: %s of other branches; --all takes those too", report.Count(n, "open finding"))
	}
	if len(open) == 0 {
		c.say("there is no open finding to recheck")
		if f.json {
			return report.JSON(c.stdout, &result.Result{Version: result.Version, Status: result.NothingToReview})
		}
		return nil
	}
	f.selection = recheck.Today(ctx, r, open[0].Run)
	f.noModel = !slices.ContainsFunc(open, func(f runs.OpenFinding) bool { return !f.Mechanical })
	p, err := c.prepareToJudge(ctx, &f.reviewFlags)
	if err != nil {
		return err
	}
	defer p.close()
	run, err := c.performRecheck(ctx, p, history, open)
	if err == nil {
		err = c.printRecheck(run, f.json)
	}
	if err != nil {
		return err
	}
	return c.conclude(ctx, run.Result, p.cfg.Run.FailOn)
}

// prepareToJudge prepares and connects a command that cannot do without a judge, unless f.noModel is set.
func (c console) prepareToJudge(ctx context.Context, f *reviewFlags) (*prepared, error) {
	p, err := c.prepare(ctx, f)
	if err != nil {
		return nil, err
	}
	if f.noModel || p.cfg.HasEndpoint() {
		err = p.connect(p.pool())
	} else {
		err = problem.New("no endpoint is set, so there is no judge to ask", endpointHint)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// performRecheck writes the new run before it marks the old ones, so that a failure between the two loses no finding.
func (c console) performRecheck(ctx context.Context, p *prepared, history *runs.History, open []runs.OpenFinding) (*runs.Run, error) {
	d := &p.flags.delivery
	if err := d.choose(p.cfg.Run.Format); err != nil {
		return nil, err
	}
	folder, err := runs.Create(p.repo.Root(), "")
	if err != nil {
		return nil, err
	}
	defer folder.Discard()
	ctx, cancel := withTimeout(ctx, p.started, time.Duration(p.cfg.Run.Timeout))
	defer cancel()
	docket, err := recheck.NewChanges(p.repo, p.flags.selection, p.change).Docket(ctx, open)
	if err != nil {
		return nil, err
	}
	c.say("rechecking %s against the work tree", report.Count(len(docket.Stored), "open finding"))
	res, ids, err := review.RecheckRuns(ctx, docket.Change, docket.Stored, p.opts)
	if err != nil {
		return nil, err
	}
	if n := docket.Undecidable; n > 0 {
		res.Status = result.Incomplete
		res.Problems = append(res.Problems, report.Count(n, "finding")+" of the built-in checks could not be rechecked: the commit that the review started from is gone")
	}
	run := &runs.Run{Result: res}
	if run.Dir, err = d.save(folder, res, nil); err != nil {
		return nil, err
	}
	return run, docket.Record(history, run, ids, time.Now())
}

func (c console) printRecheck(run *runs.Run, asJSON bool) error {
	if asJSON {
		return report.JSON(c.stdout, run.Result)
	}
	pen := display.Pen(c.styleOf(c.stdout))
	var lines []string
	add := func(f result.Finding, state string, tone display.Tone, reason string) {
		heading := fmt.Sprintf("%s: %s: %s [%s]", f.Location(), f.Severity, f.Title, state)
		lines = slices.Concat(lines, []string{"", pen.Paint(tone, heading)}, pen.Wrap("    ", display.Plain, reason))
	}
	resolved, repeats := 0, 0
	for _, f := range run.Findings {
		state := f.ID
		if f.Verdict != result.Confirmed {
			state += ", " + string(f.Verdict)
		}
		add(f, state, display.Bold, f.Rationale)
	}
	shown := map[[2]string]bool{}
	for _, aside := range run.SetAside {
		words := [2]string{aside.Location(), aside.Title}
		switch {
		case aside.DuplicateOf != "", shown[words]:
			repeats++
			continue
		case aside.By == result.ByFix:
			add(aside.Finding, "resolved", display.Green, aside.Reason)
			resolved++
		default:
			add(aside.Finding, "dismissed", display.Faint, aside.Reason)
		}
		shown[words] = true
	}
	tally := fmt.Sprintf("%d still open, %d resolved, %s folded. New defects were not looked for.", len(run.Findings), resolved, report.Count(repeats, "repeat"))
	top := pen.Wrap("", display.Bold, tally)
	for _, problem := range run.Problems {
		top = append(top, pen.Wrap("", display.Yellow, "Incomplete: "+problem)...)
	}
	_, err := fmt.Fprintln(c.stdout, strings.Join(slices.Concat(top, lines, []string{"", pen.Paint(display.Plain, "Run: "+filepath.Base(run.Dir))}), "\n"))
	return err
}
