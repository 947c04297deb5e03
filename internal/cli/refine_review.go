package cli

import (
	"context"

	"reviewer/provider"
	"reviewer/review"
	"reviewer/review/result"
)

// roundReviews runs the reviews of one refine, on one budget.
type roundReviews struct {
	console
	first  *prepared
	pool   *provider.Pool
	branch string
	usage  result.Spend
	traces []review.Trace
}

func (r *roundReviews) keep(trace review.Trace) {
	if r.first.flags.trace {
		r.traces = append(r.traces, trace)
	}
}

func (r *roundReviews) run(ctx context.Context, p *prepared) (*result.Result, error) {
	watch := r.watch(p.flags, p.change, &p.opts)
	watched := p.opts.Trace
	p.opts.Trace = func(trace review.Trace) { watched(trace); r.keep(trace) }
	run, err := p.reviewAndSave(ctx) // hooks hear only of the last review
	watch.stop()
	if run == nil {
		return nil, err
	}
	r.usage.Add(run.Usage.Spend)
	if p == r.first {
		r.sayAll(run.Notes)
	}
	return run.Result, err
}

// again reviews a round's commit as the first review did its head: against the same target, with the same dismissals.
func (r *roundReviews) again(ctx context.Context, commit string, earlier *result.Result) (*result.Result, error) {
	flags, first := *r.first.flags, r.first
	flags.selection.Target, flags.selection.Source, flags.since = first.change.Rules.Commit(), commit, ""
	p, err := r.prepare(ctx, &flags)
	if err != nil {
		return nil, err
	}
	defer p.close()
	p.change.BaseName, p.change.HeadName = first.change.BaseName, r.branch
	p.started, p.opts.Dismissals, p.opts.Earlier = first.started, first.opts.Dismissals, earlier
	if err := p.connect(r.pool); err != nil {
		return nil, err
	}
	return r.run(ctx, p)
}
