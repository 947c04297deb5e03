package publish

import (
	"context"
	"fmt"
	"slices"

	"reviewer/internal/forge"
	"reviewer/review/result"
)

// removeTwins deletes what two runs at once have both posted. No forge offers a lock, so each run looks afterwards,
// and all agree that the oldest comment stays. One that cannot be deleted is left out of the page all the same.
func (p *Publication) removeTwins(ctx context.Context) {
	var surplus []forge.Comment
	if len(p.page.summaries) > 1 {
		surplus = slices.Clone(p.page.summaries[1:])
		p.page.summaries = p.page.summaries[:1]
	}
	twins := laterTwins(p.page.threads)
	for _, t := range twins {
		surplus = append(surplus, t.first())
	}
	p.page.threads = slices.DeleteFunc(p.page.threads, func(t *thread) bool { return slices.Contains(twins, t) })
	for _, comment := range surplus {
		if p.deleted[comment.URL] {
			continue
		}
		p.deleted[comment.URL] = true
		if err := p.forge.DeleteComment(ctx, comment); err != nil && p.twinErr == nil {
			p.twinErr = fmt.Errorf("deleting a comment that was posted twice: %w", err)
		}
	}
}

// laterTwins returns the threads that repeat an older one which their run had not seen. A thread in which someone has
// written, or that someone has resolved, stays.
func laterTwins(threads []*thread) []*thread {
	var batches [][]*thread
	for _, t := range threads {
		at := slices.IndexFunc(batches, func(batch []*thread) bool { return batch[0].Batch == t.Batch })
		if at >= 0 {
			batches[at] = append(batches[at], t)
		} else if t.Batch != "" {
			batches = append(batches, []*thread{t})
		}
	}
	var twins []*thread
	for i, batch := range batches {
		for _, other := range batches[:i] {
			twins = append(twins, twinsBetween(other, batch)...)
		}
	}
	return slices.DeleteFunc(twins, func(t *thread) bool { return len(t.Comments) > 1 || t.Resolved })
}

// twinsBetween returns the later thread of each pair that two batches have in common.
func twinsBetween(older, newer []*thread) []*thread {
	unseen := slices.DeleteFunc(slices.Clone(older), func(t *thread) bool { return t.first().ID <= newer[0].After })
	var findings []result.Finding
	for _, t := range newer {
		findings = append(findings, t.Finding)
	}
	var twins []*thread
	for i, t := range match(findings, unseen) {
		switch {
		case t == nil:
		case t.first().ID < newer[i].first().ID:
			twins = append(twins, newer[i])
		default:
			twins = append(twins, t)
		}
	}
	return twins
}
