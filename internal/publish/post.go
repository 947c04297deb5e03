package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"reviewer/internal/forge"
	"reviewer/internal/text"
	"reviewer/report"
	"reviewer/review/result"
)

// Posted says what Post did.
type Posted struct {
	Stale   bool   // the pull request has another head now, so the run of that head is left to post
	URL     string // of the summary
	Started int    // threads
	Closed  int
}

// Post brings the pull request up to date with a result that Reconcile returned. passed is what the check of the head
// is to show. Post does all that it can before it returns an error.
func (p *Publication) Post(ctx context.Context, res *result.Result, passed bool) (posted Posted, err error) {
	newest, err := p.isNewest(ctx, res.Head)
	if err != nil || !newest {
		return Posted{Stale: err == nil}, err
	}
	if len(p.page.summaries) == 0 { // it is posted first, so that it stands above the threads
		body, _ := p.summary(res, 0)
		if _, err := p.forge.AddComment(ctx, body); err != nil {
			return posted, fmt.Errorf("posting the summary: %w", err)
		}
		if err := p.readPage(ctx); err != nil {
			return posted, err
		}
	}
	p.removeTwins(ctx)
	var startErr, updateErr error
	posted.Started, startErr = p.startThreads(ctx, res)

	// A newer run may have begun by now. What it says of findings, and its state, must not be overwritten.
	newest, err = p.isNewest(ctx, res.Head)
	if err != nil || !newest {
		posted.Stale = err == nil
		return posted, cmp.Or(startErr, err, p.twinErr)
	}
	posted.Closed, updateErr = p.updateThreads(ctx, res)
	posted.URL, err = p.updateSummary(ctx, res)
	return posted, cmp.Or(startErr, updateErr, err, p.setStatus(ctx, res, passed, posted.URL), p.twinErr)
}

// setStatus lets a run that a comment started decide the pull request's check, which its own job does not.
func (p *Publication) setStatus(ctx context.Context, res *result.Result, passed bool, url string) error {
	const maxDescriptionBytes = 130
	if p.Untrusted {
		return nil
	}
	err := p.forge.SetStatus(ctx, res.Head, passed, text.Clip(report.Headline(res), maxDescriptionBytes), url)
	if err != nil && !errors.Is(err, forge.ErrUnsupported) {
		return fmt.Errorf("setting the check: %w", err)
	}
	return nil
}

// readEverything reports whether a result may close threads.
func readEverything(res *result.Result) bool {
	return (res.Status == result.Complete || res.Status == result.NothingToReview) && !res.StoppedByGate()
}
