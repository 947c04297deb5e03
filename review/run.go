// Package review runs one review of a change. It knows no flags, writes no files and prints nothing.
//
// Run lists the steps. They are in package account, then in plan.go, find.go, merge.go, judge.go and rank.go.
// RunChecks is a review without a model. Recheck and Rebut bring stored findings before the same judge.
package review

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"reviewer/checklist"
	"reviewer/review/account"
	"reviewer/review/repo"
	"reviewer/review/rerun"
	"reviewer/review/result"
)

// Run reviews a change. When ctx ends, or the endpoint fails for good (provider.ErrFatal, which is returned too), the
// result has what was found until then and says what was not read. The result is nil only if the review could not
// start.
func Run(ctx context.Context, change *repo.Change, opts Options) (*result.Result, error) {
	if result.BlockingGateFailed(opts.Prior.Gates) {
		return RunChecks(ctx, change, opts)
	}
	if opts.Agents.Finder == nil {
		return nil, errors.New("a review needs a model to read the code")
	}
	r, err := start(ctx, change, opts) // account: every changed file, and whether a model is to read it
	if err != nil {
		return nil, err
	}
	modelCtx, stop := r.problems.untilFatal(ctx)
	defer stop()

	// Finding, merging and judging overlap in time: claims go on as soon as their finder is done.
	planned := r.plan(ctx)                       // which items read which shards, less what an earlier run read
	found := r.find(modelCtx, planned)           // the finders' claims, shard by shard
	merged := mergeEach(found)                   // without obvious repeats
	judged := r.judge(modelCtx, planned, merged) // which are true and worth reading, with the built-in checks' claims
	ranked := r.rank(judged.claims, opts.Show)   // the findings, worst first, and what was set aside

	return r.reviewResult(planned, ranked, judged.summary), r.problems.fatal()
}

// RunChecks is Run without a model: only the built-in checks look at the change. opts.Agents is not used.
func RunChecks(ctx context.Context, change *repo.Change, opts Options) (*result.Result, error) {
	opts.Agents = Agents{}
	r, err := start(ctx, change, opts)
	if err != nil {
		return nil, err
	}
	unread := r.account.Waiting()
	for _, f := range unread {
		f.Skip("no model was asked")
	}

	claims := r.check(ctx, nil).Claims
	r.dismissPlainRepeats(claims)
	ranked := r.rank(claims, opts.Show)

	res := r.newResult(opts.Scope.Kind(), ranked)
	res.Notes = slices.Clone(change.Notes)
	res.Gates = opts.Prior.Gates
	res.Files = r.account.Coverage()
	res.Status = status(res)
	if len(res.Problems) == 0 && (len(unread) > 0 || res.StoppedByGate()) {
		res.Status = result.ChecksOnly
	}
	return res, nil
}

// A runState has what all steps of one review share.
type runState struct {
	change   *repo.Change
	opts     Options
	started  time.Time
	account  *account.Account
	reuse    *rerun.Reuse // the earlier run's local work that still holds; may be nil
	progress *progress
	problems *problems

	recording sync.Mutex // held while a finder writes to the account and to outcomes
	outcomes  itemOutcomes
}

// start opens the account of a change. Files are split into units only if there is a finder to read them.
func start(ctx context.Context, change *repo.Change, opts Options) (*runState, error) {
	started := time.Now()
	files, err := account.Open(ctx, change, opts.filter())
	if err != nil {
		return nil, err
	}
	var reuse *rerun.Reuse
	if opts.Agents.Finder != nil {
		reuse = rerun.FindReuse(ctx, opts.Prior.Run, opts.Program, change, files)
		if err := files.SplitIntoUnits(opts.Instructions.forFile, reuse.UnitsOf); err != nil {
			return nil, err
		}
	}
	return &runState{
		change:   change,
		opts:     opts,
		started:  started,
		account:  files,
		reuse:    reuse,
		progress: newProgress(opts.Watch),
		problems: &problems{},
		outcomes: itemOutcomes{},
	}, nil
}

func (o Options) filter() account.Filter {
	return account.Filter{
		Include:     o.Scope.Include,
		Exclude:     slices.Concat(o.Scope.Exclude, o.Scope.FolderExclude),
		NarrowedTo:  o.Scope.NarrowedTo,
		PathFilters: o.Scope.PathFilters,
		SkipTests:   o.Instructions.Depth == checklist.Quick,
	}
}
