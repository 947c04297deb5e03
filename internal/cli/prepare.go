package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/internal/policy"
	"reviewer/review"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// A prepared review has its change, settings and options. Nothing has been sent, run or written for it.
type prepared struct {
	flags   *reviewFlags
	started time.Time
	repo    *repo.Repo
	change  *repo.Change
	cfg     *config.Config
	lineup  *config.Lineup // nil where a command uses no checklist
	opts    review.Options // without models until connect
}

// prepare reads all that a review needs. The caller closes the result.
func (c console) prepare(ctx context.Context, f *reviewFlags) (p *prepared, err error) {
	p = &prepared{flags: f, started: time.Now()}
	if p.repo, err = repo.Open(ctx, c.repoDir(f.dir)); err != nil {
		return nil, err
	}
	if err := c.read(ctx, p); err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

func (p *prepared) close() { p.repo.Close() }

func (c console) read(ctx context.Context, p *prepared) (err error) {
	f := p.flags
	ctx, cancel := withTimeout(ctx, p.started, time.Duration(f.settings.Run.Timeout))
	defer cancel()
	f.selection.Getenv = c.getenv
	if p.change, err = p.repo.Change(ctx, f.selection); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if p.cfg, err = c.loadConfig(f, p.change.Rules); err != nil {
		return err
	}
	run := p.cfg.Run
	p.opts = review.Options{
		Depth: checklist.Depth(run.Depth), Guidelines: run.Guidelines, Exclude: run.Exclude, Include: run.Include,
		Concurrency: run.Concurrency, MaxTurns: run.MaxTurns,
		MinSeverity: result.Severity(run.MinSeverity), MaxFindings: run.MaxFindings,
	}
	if err := c.readRules(p); err != nil {
		return err
	}
	if p.opts.Dismissals, err = policy.Dismissals(p.change, p.workTreeOfSource(), run.AcceptBranchDismissals); err != nil {
		return err
	}
	if f.since != "" {
		p.opts.Earlier, err = earlierRun(ctx, p)
	}
	return err
}

// workTreeOfSource returns the work tree if what is reviewed is checked out there, or "".
func (p *prepared) workTreeOfSource() string {
	s := p.flags.selection
	unnamed := s.Source == "" && s.Commit == "" && !strings.Contains(s.Target, "..")
	if p.repo.HasWorkTree() && (unnamed || p.change.HeadName == p.repo.Branch()) {
		return p.repo.Root()
	}
	return ""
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
		err = noEndpoint("the judge")
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// inTime ends ctx when the review's time limit has passed.
func (p *prepared) inTime(ctx context.Context) (context.Context, context.CancelFunc) {
	return withTimeout(ctx, p.started, time.Duration(p.cfg.Run.Timeout))
}

func withTimeout(ctx context.Context, started time.Time, limit time.Duration) (context.Context, context.CancelFunc) {
	if limit <= 0 {
		return ctx, func() {}
	}
	return context.WithDeadlineCause(ctx, started.Add(limit), fmt.Errorf("the time limit of %s ran out", limit))
}
