package review

import (
	"cmp"
	"slices"
	"time"

	"reviewer/review/rerun"
	"reviewer/review/result"
)

// newResult returns the parts of a result that every kind of run fills in the same way.
func (r *runState) newResult(kind result.Kind, ranked ranking) *result.Result {
	res := &result.Result{
		Version:   result.Version,
		Kind:      kind,
		Base:      r.change.Base.Commit(),
		Head:      r.change.Head.Commit(),
		BaseName:  r.change.BaseName,
		HeadName:  r.change.HeadName,
		Branch:    r.change.Branch,
		Depth:     string(r.opts.Instructions.Depth),
		StartedAt: r.started.UTC().Truncate(time.Second),
		Seconds:   time.Since(r.started).Seconds(),
		Findings:  ranked.findings,
		SetAside:  ranked.setAside,
		Usage:     r.progress.meter.Usage(),
	}
	res.LastNumber = ranked.lastNumber
	res.Problems, res.Stopped = r.problems.report()
	return res
}

// reviewResult returns the result of a run in which finders read the change.
func (r *runState) reviewResult(p *reviewPlan, ranked ranking, summary string) *result.Result {
	coverage := r.account.Coverage()
	p.bases.Record(coverage)

	res := r.newResult(r.opts.Scope.Kind(), ranked)
	res.Files = coverage
	res.Status = status(res)
	res.Summary = cmp.Or(summary, p.earlier.Summary(res.Findings))
	res.Overview = p.overview()
	res.Notes = slices.Concat(r.change.Notes, p.notes)
	res.Gates = r.opts.Prior.Gates
	res.Decisions = p.decisions
	res.Setup = r.opts.setup(p.items)
	res.ChangeID = p.changeID()
	res.LocalWork = rerun.RecordWork(r.opts.Program, r.change, p.bases, p.checked())
	res.Since = p.earlier.StartedAt()
	if items := r.opts.Instructions.Items; len(items) > 0 && items[0].MemberOf != "" {
		res.Panel = r.opts.Instructions.Panel
		res.Members = r.panelMembers(p.decisions)
	}
	return res
}

// status says how much of the change a run has covered. It never depends on the findings.
func status(res *result.Result) result.Status {
	switch {
	case len(res.Problems) > 0, len(res.FilesWith(result.Partial, result.Failed)) > 0:
		return result.Incomplete
	case len(res.FilesWith(result.Reviewed)) == 0:
		return result.NothingToReview
	}
	return result.Complete
}

// Kind returns the kind of run that reads this scope.
func (s Scope) Kind() result.Kind {
	if s.WholeFiles {
		return result.Analysis
	}
	return result.Review
}
