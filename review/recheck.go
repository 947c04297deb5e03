package review

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync"
	"time"

	"reviewer/provider"
	"reviewer/review/code"
	"reviewer/review/judge"
	"reviewer/review/precheck"
	"reviewer/review/repo"
	"reviewer/review/result"
)

const recheckNote = "this is a recheck of earlier findings: no file was reviewed, and new defects were not looked for"

var errNoJudge = errors.New("no model is set to judge them")

// Recheck decides whether findings of earlier runs still hold in the head of change. Those that do are the result's
// findings, and those that nothing ruled on are among them as unverified. The others are set aside: as resolved
// (result.ByFix), dismissed, or repeats. Each keeps its fingerprint, unless an earlier one in findings has the same.
//
// So that nothing takes it for a review, the result has no files and no Setup, and its status is NothingToReview unless
// it is Incomplete. opts.Finder and the display limits are not used.
// A finding about something removed needs a base that still has it. Errors are as for Run.
func Recheck(ctx context.Context, change *repo.Change, findings []result.Finding, opts Options) (*result.Result, error) {
	started := time.Now()
	opts.MinSeverity, opts.MaxFindings = "", 0
	r, asking, err := rehear(ctx, change, opts)
	if err != nil {
		return nil, err
	}
	defer r.stop(nil)

	var stored, mechanical []result.Finding
	for _, f := range r.account.reopened(findings) {
		if f.Mechanical {
			mechanical = append(mechanical, f)
		} else {
			stored = append(stored, f)
		}
	}
	claims := r.checkAgain(ctx, change, mechanical)
	for _, f := range stored {
		claims = append(claims, r.reopen(change, f))
	}
	dismissed := r.declinedNear(judge.Standing(claims))
	r.foldPlainly(claims, dismissed)
	dismiss(claims, dismissed)
	r.judgeAgain(asking, merge(claims))

	res := &result.Result{
		Version: result.Version, Base: change.Base.Commit(), Head: change.Head.Commit(),
		BaseName: change.BaseName, HeadName: change.HeadName, Branch: change.Branch, Depth: string(opts.Depth),
		StartedAt: started.UTC().Truncate(time.Second), Notes: append(slices.Clone(change.Notes), recheckNote), Files: []result.File{},
	}
	publish(res, claims, r.account.view, opts)
	slices.Sort(r.problems)
	res.Problems, res.Usage, res.Seconds = r.problems, r.meter.ledger(), time.Since(started).Seconds()
	res.Status = status(res)
	if cause := context.Cause(asking); errors.Is(cause, provider.ErrFatal) {
		return res, cause
	}
	return res, nil
}

// rehear starts a run that only judges, and returns the context for its requests. The caller calls the run's stop.
func rehear(ctx context.Context, change *repo.Change, opts Options) (*run, context.Context, error) {
	opts.Finder = nil
	opts.Prompts.Verify += judge.AsItStands
	a, err := newAccount(ctx, change, opts)
	if err != nil {
		return nil, nil, err
	}
	asking, stop := context.WithCancelCause(ctx)
	return &run{Options: opts, account: a, meter: newMeter(opts), stop: stop}, asking, nil
}

// reopened returns findings as open ones, under today's file names and with no fingerprint twice.
func (a *account) reopened(findings []result.Finding) []result.Finding {
	renamed, taken := map[string]string{}, map[string]bool{}
	for _, f := range a.files {
		if f.OldPath != "" {
			renamed[f.OldPath] = f.Path
		}
	}
	findings = slices.Clone(findings)
	for i := range findings {
		f := &findings[i]
		if name, ok := renamed[f.File]; ok {
			f.File = name
		}
		if taken[f.Fingerprint] {
			f.Fingerprint = ""
		}
		taken[f.Fingerprint], f.State, f.RaisedBy = true, result.Open, slices.Clone(f.RaisedBy)
	}
	return findings
}

// reopen puts a model's finding at today's lines, without its verdict. It has no Place if its file cannot be read.
func (r *run) reopen(change *repo.Change, f result.Finding) *judge.Claim {
	claim := carried(r.account, f)
	if !claim.Stands() {
		if _, err := change.Head.Entry(f.File); errors.Is(err, fs.ErrNotExist) {
			return claim
		}
		claim = &judge.Claim{Finding: f}
	}
	claim.Verdict, claim.Judgement, claim.Evidence, claim.Basis = result.Unverified, "", nil, ""
	return claim
}

// judgeAgain runs stage 1. The claims were found worth the author's time before, so only a refutation closes one.
func (r *run) judgeAgain(ctx context.Context, claims []*judge.Claim) {
	var due []*judge.Claim
	for _, claim := range judge.Standing(claims) {
		switch {
		case claim.Mechanical:
		case claim.Place.Path == "":
			r.fail(ctx, "findings were left unverified", errors.New(claim.File+" cannot be read as text"))
		case r.Judge == nil:
			r.fail(ctx, "findings were left unverified", errNoJudge)
		default:
			due = append(due, claim)
		}
	}
	var verifying sync.WaitGroup
	r.verify(ctx, due, 0, &verifying)
	verifying.Wait()
	for _, claim := range due {
		switch {
		case claim.SetAsideBy == result.ByVerify && claim.Verdict == result.FalsePositive:
			claim.Resolve(claim.Reason)
		case claim.Verdict == result.Nitpick:
			claim.SetAsideBy, claim.Reason, claim.Verdict = "", "", result.Confirmed
		}
	}
	for _, claim := range claims {
		if root := claim.Root(); root != claim && root.State == result.Resolved {
			claim.SameAs = nil
			claim.Resolve(root.Reason)
		}
	}
}

// checkAgain runs the built-in checks for their earlier findings. What else they find is left to a review, except
// where the same check now objects to another line of the same file: that fault has only moved.
func (r *run) checkAgain(ctx context.Context, change *repo.Change, findings []result.Finding) []*judge.Claim {
	if len(findings) == 0 {
		return nil
	}
	before := len(r.problems)
	ofChange := r.precheck(ctx, change)
	fired := slices.Concat(ofChange, r.checkWhole(ctx, change, findings))
	sameCheck := func(f result.Finding) func(*judge.Claim) bool {
		return func(c *judge.Claim) bool { return c.File == f.File && slices.Contains(f.RaisedBy, c.RaisedBy[0]) }
	}
	var claims []*judge.Claim
	var missing []result.Finding
	take := func(f result.Finding, found *judge.Claim) {
		claim := *found
		claim.State, claim.Fingerprint, claim.RaisedBy = result.Open, f.Fingerprint, f.RaisedBy
		claims = append(claims, &claim)
	}
	taken := func(c *judge.Claim) bool {
		return slices.ContainsFunc(claims, func(other *judge.Claim) bool { return other.Near(c, 0) && sameCheck(other.Finding)(c) })
	}
	for _, f := range findings {
		same := slices.DeleteFunc(slices.Clone(fired), func(c *judge.Claim) bool { return !sameCheck(f)(c) || c.Quote != f.Quote })
		if len(same) == 0 {
			missing = append(missing, f)
			continue
		}
		take(f, same[max(0, slices.IndexFunc(same, func(c *judge.Claim) bool { return !taken(c) }))])
	}
	for _, f := range missing {
		claim := &judge.Claim{Finding: f}
		if at := slices.IndexFunc(ofChange, func(c *judge.Claim) bool { return sameCheck(f)(c) && !taken(c) }); at >= 0 {
			take(f, ofChange[at])
			continue
		}
		if claim.Verdict = result.Unverified; len(r.problems) == before {
			claim.Resolve("the check passes now")
		}
		claims = append(claims, claim)
	}
	return claims
}

// checkWhole checks the findings' files as if they were new, since the checks pass over what the base has too.
func (r *run) checkWhole(ctx context.Context, change *repo.Change, findings []result.Finding) []*judge.Claim {
	v := r.account.view
	whole := *change
	whole.Files = nil
	in := precheck.Input{Change: &whole, Base: v.Base, Head: v.Head}
	for _, f := range findings {
		entry, err := change.Head.Entry(f.File)
		added := repo.FileChange{Path: f.File, New: entry}
		if err != nil || slices.Contains(whole.Files, added) {
			continue
		}
		whole.Files = append(whole.Files, added)
		if d, err := code.NewDiff(v.Base, v.Head, added); err == nil {
			in.Diffs = append(in.Diffs, d)
		}
	}
	found, err := precheck.Run(ctx, in)
	r.fail(ctx, "the built-in checks did not finish", err)
	claims := make([]*judge.Claim, len(found))
	for i, f := range found {
		f.Mechanical = true
		claims[i] = &judge.Claim{Finding: f}
		if listing, err := v.Listing(f.File); err == nil {
			claims[i].Place = listing.PlaceAt(f.Line)
		}
	}
	return claims
}
