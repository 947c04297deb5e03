package publish

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"reviewer/internal/forge"
	"reviewer/report"
	"reviewer/review/result"
)

// maxPostAttempts counts the first. A thread is sent again only after the pull request was seen to lack it.
const maxPostAttempts = 2

// A draft is a thread that is yet to be started.
type draft struct {
	entry      int // the finding's place among the result's entries
	finding    result.Finding
	place      forge.Place
	suggestion string // the fence that replaces the place, if the finding's replacement is for just those lines
}

// startThreads starts a thread for each finding that has none and stands where the forge takes one.
func (p *Publication) startThreads(ctx context.Context, res *result.Result) (started int, err error) {
	drafts, err := p.drafts(ctx, res)
	if err != nil {
		return 0, err
	}
	err = p.postDrafts(ctx, res, drafts, 1)
	return len(drafts) - len(p.unposted(res, drafts)), err
}

func (p *Publication) drafts(ctx context.Context, res *result.Result) ([]draft, error) {
	var drafts []draft
	for i, e := range p.entries(res) {
		if e.By != "" || e.thread != nil || len(drafts) == maxNewThreads {
			continue
		}
		d, ok, err := p.place(ctx, e.Finding, res)
		if err != nil {
			return nil, err
		}
		if ok && len(p.body(d.record("", 0), nil)) <= p.forge.MaxBody() {
			d.entry = i
			drafts = append(drafts, d)
		}
	}
	return drafts, nil
}

// place finds the lines for a finding's thread: those that its replacement is for, its own, or one of its own.
func (p *Publication) place(ctx context.Context, f result.Finding, res *result.Result) (draft, bool, error) {
	isDeleted := func(file result.File) bool { return file.Path == f.File && file.Change == "deleted" }
	inHead := filepath.IsLocal(f.File) && !slices.ContainsFunc(res.Files, isDeleted)
	if !inHead || f.Placement == result.Unplaced || f.Line < 1 {
		return draft{}, false, nil
	}
	f = bounded(f)
	lines := func(first, last int) draft {
		return draft{finding: f, place: forge.Place{Path: f.File, Line: first, EndLine: last}}
	}
	var candidates []draft
	if last, ok := report.SuggestionEnd(f); ok {
		d := lines(f.Line, last)
		d.suggestion = p.forge.Suggestion(d.place)
		candidates = append(candidates, d)
	}
	last := max(f.Line, f.EndLine)
	for _, d := range append(candidates, lines(f.Line, last), lines(f.Line, f.Line), lines(last, last)) {
		if taken, err := p.forge.Takes(ctx, d.place); taken || err != nil {
			return d, taken, err
		}
	}
	return draft{}, false, nil
}

func (d draft) record(batch string, after int64) record {
	d.finding.Rebuttal = nil
	return record{Finding: d.finding, Fence: d.suggestion, Batch: batch, After: after}
}

// postDrafts posts one review, and then looks at what arrived: a request that failed may have taken effect, and one
// that succeeded may have lost a thread. If the forge refuses a line, halves are posted until that thread stands alone.
func (p *Publication) postDrafts(ctx context.Context, res *result.Result, drafts []draft, attempt int) error {
	if len(drafts) == 0 || p.refusals == maxRefusals {
		return nil
	}
	postErr := p.forge.PostReview(ctx, p.review(res.Head, drafts))
	if err := p.readPage(ctx); err != nil {
		return errors.Join(postErr, err)
	}
	p.removeTwins(ctx)
	missing := p.unposted(res, drafts)
	refused := errors.Is(postErr, forge.ErrRefused)
	if refused {
		p.refusals++
	}
	switch {
	case len(missing) == 0, refused && len(drafts) == 1:
		return nil
	case refused:
		half := len(missing) / 2
		if err := p.postDrafts(ctx, res, missing[:half], attempt); err != nil {
			return err
		}
		return p.postDrafts(ctx, res, missing[half:], attempt)
	case attempt < maxPostAttempts:
		return p.postDrafts(ctx, res, missing, attempt+1)
	case postErr != nil:
		return fmt.Errorf("posting the review: %w", postErr)
	}
	return nil // the forge drops them without a word, so the summary shows them
}

func (p *Publication) review(head string, drafts []draft) forge.Review {
	batch := rand.Text()
	var after int64
	for _, t := range p.page.threads {
		after = max(after, t.first().ID)
	}
	review := forge.Review{Head: head, Body: report.Count(len(drafts), "new finding") + "."}
	for _, d := range drafts {
		body := p.body(d.record(batch, after), nil)
		review.Threads = append(review.Threads, forge.NewThread{Place: d.place, Body: body})
	}
	return review
}

// unposted returns the drafts whose findings still have no thread.
func (p *Publication) unposted(res *result.Result, drafts []draft) []draft {
	entries := entriesOf(res, p.page.threads)
	return slices.DeleteFunc(slices.Clone(drafts), func(d draft) bool { return entries[d.entry].thread != nil })
}
