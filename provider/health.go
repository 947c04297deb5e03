package provider

import (
	"sync"
	"time"
)

const (
	// After shakyStrikes requests in a row have been given up, a request gets one attempt. After deadStrikes it gets
	// none. That is more than one shard has finders, so that code which upsets a server does not end the review.
	shakyStrikes = 3
	deadStrikes  = 12
	// downTime is how long a line is left alone, for a pool that outlives a review.
	downTime = time.Minute
)

// health is how a line has been answering. It keeps a review from grinding on against an endpoint that is down.
type health struct {
	mu        sync.Mutex
	worked    bool // ever
	strikes   int  // requests given up since the last success
	pauses    int  // for rate limits, since the last success
	paused    time.Duration
	down      *fault
	downUntil time.Time
}

// err returns why the line is not to be tried, or nil.
func (h *health) err() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Now().Before(h.downUntil) {
		return h.down
	}
	return nil
}

func (h *health) state() (worked, shaky bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.worked, h.strikes >= shakyStrikes
}

func (h *health) succeed() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.worked, h.strikes, h.pauses, h.paused = true, 0, 0, 0
	if h.down != nil && h.down.kind < badKey {
		h.down, h.downUntil = nil, time.Time{}
	}
}

func (h *health) strike(f *fault) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.strikes++; h.strikes >= deadStrikes || f.kind == unreachable || f.kind == rateLimited || f.kind >= badKey {
		h.down, h.downUntil = f, time.Now().Add(max(downTime, f.wait))
		h.pauses, h.paused = 0, 0
	}
}

// pause counts a rate limit, and returns its place in the present run of them and how long that has taken.
func (h *health) pause(wait func(round int) time.Duration) (round int, this, total time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	this = wait(h.pauses)
	h.pauses, h.paused = h.pauses+1, h.paused+this
	return h.pauses, this, h.paused
}
