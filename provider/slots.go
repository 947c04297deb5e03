package provider

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
)

// A rank orders conversations: by their review, then by priority, then the older first, so that begun work ends before
// more is begun.
type rank struct {
	review   int64
	priority int
	number   int64
}

func (r rank) compare(other rank) int {
	return cmp.Or(cmp.Compare(r.review, other.review), cmp.Compare(r.priority, other.priority), cmp.Compare(r.number, other.number))
}

// slots bounds the requests in flight, in all and at each endpoint.
type slots struct {
	mu            sync.Mutex
	limit, active int
	waiting       []*slot // by rank
}

// A pace is how hard one endpoint may be driven. It is guarded by its slots.
type pace struct {
	*slots
	ceiling, allowed, busy int
	pausedUntil            time.Time
	slowdowns              int
	successes              int // since allowed last changed
}

type slot struct {
	pace      *pace
	rank      rank
	granted   chan struct{}
	slowdowns int  // of the pace, when it was granted
	alone     bool // nothing else was in flight then
}

func (s *slots) newPace(concurrency int) *pace {
	ceiling := min(s.limit, cmp.Or(concurrency, s.limit))
	return &pace{slots: s, ceiling: ceiling, allowed: ceiling}
}

// change runs f under the lock, and then hands out the slots that are free.
func (s *slots) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	now := time.Now()
	s.waiting = slices.DeleteFunc(s.waiting, func(w *slot) bool {
		p := w.pace
		if s.active >= s.limit || p.busy >= p.allowed || now.Before(p.pausedUntil) {
			return false
		}
		w.slowdowns, w.alone = p.slowdowns, p.busy == 0 && p.allowed == 1
		s.active++
		p.busy++
		close(w.granted)
		return true
	})
}

func (p *pace) acquire(ctx context.Context, r rank) (*slot, error) {
	w := &slot{pace: p, rank: r, granted: make(chan struct{})}
	p.change(func() {
		at, _ := slices.BinarySearchFunc(p.waiting, r, func(w *slot, r rank) int { return w.rank.compare(r) })
		p.waiting = slices.Insert(p.waiting, at, w)
	})
	select {
	case <-w.granted:
		return w, nil
	case <-ctx.Done():
		w.release()
		return nil, context.Cause(ctx)
	}
}

func (w *slot) release() {
	p := w.pace
	p.change(func() {
		if at := slices.Index(p.waiting, w); at >= 0 {
			p.waiting = slices.Delete(p.waiting, at, at+1)
			return
		}
		p.active--
		p.busy--
	})
}

// slowDown halves the endpoint's concurrency and reports true, unless that was done since w was granted:
// requests that were in flight together are one piece of news.
func (w *slot) slowDown() (news bool) {
	p := w.pace
	p.change(func() {
		if news = w.slowdowns == p.slowdowns; news {
			p.slowdowns++
			p.allowed, p.successes = max(1, p.allowed/2), 0
		}
	})
	return news
}

// speedUp allows one more request at once for every second success.
func (p *pace) speedUp() {
	p.change(func() {
		if p.successes++; p.successes >= 2 {
			p.allowed, p.successes = min(p.ceiling, p.allowed+1), 0
		}
	})
}

func (p *pace) pause(wait time.Duration) {
	p.change(func() {
		if until := time.Now().Add(wait); until.After(p.pausedUntil) {
			p.pausedUntil = until
			time.AfterFunc(wait, func() { p.change(func() {}) })
		}
	})
}

// lower sets the most requests that the server can work on at once.
func (p *pace) lower(ceiling int) {
	p.change(func() { p.ceiling, p.allowed = min(p.ceiling, ceiling), min(p.allowed, ceiling) })
}
