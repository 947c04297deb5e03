package provider

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"time"
)

const (
	defaultRetryWait = 500 * time.Millisecond
	// maxWait is the longest that a server can ask a review to wait, in one pause or several in a row.
	maxWait = 5 * time.Minute
	// maxPauses in a row, each twice the last, outlast a limit by the minute.
	maxPauses = 8
	// maxRateLimits bounds one request that is refused while others pass.
	maxRateLimits = 30
	fewAttempts   = 3
)

// A retrier decides what follows the failures of one turn on one line.
type retrier struct {
	*line
	hasBackup            bool
	failures, rateLimits int
}

// after returns how long to wait before the next attempt, or false if there is to be none.
// It runs while the slot is held, so that no other request slips in ahead of a pause.
func (r *retrier) after(f *fault, s *slot) (wait time.Duration, again bool) {
	worked, shaky := r.health.state()
	attempts := 5
	switch f.kind {
	case rateLimited:
		return 0, r.pause(f, s)
	case transient:
		if worked {
			attempts = 7 // half a minute, for a restart
		}
	case unreachable:
		if attempts = fewAttempts; worked {
			attempts = 5
		}
	case crowded:
		if s.slowDown(); s.alone {
			f.kind = overflow
			return 0, false
		}
		attempts = 8
	case timedOut:
		s.slowDown()
		r.health.strike(f) // each attempt, since each is slow
		attempts = fewAttempts
	case slip:
		attempts = fewAttempts
	case overflow:
		return 0, false
	default:
		// Where other requests pass, a 403 is a firewall that dislikes this code, and a 404 a gateway between deployments.
		if worked && (f.status == http.StatusForbidden || f.status == http.StatusNotFound && f.kind == badAddress) {
			f.kind = rejected
		}
		attempts = 1
	}
	if r.hasBackup {
		attempts = min(attempts, fewAttempts)
	}
	if r.failures++; r.failures >= attempts || shaky || f.wait > maxWait {
		r.health.strike(f)
		return 0, false
	}
	if f.wait > 0 {
		r.pace.pause(f.wait)
		return 0, true
	}
	return r.backoff(r.failures - 1), true
}

func (r *retrier) pause(f *fault, s *slot) bool {
	if r.rateLimits++; r.rateLimits > maxRateLimits {
		return false
	}
	round, wait, total := 0, f.wait, f.wait
	if s.slowDown() {
		round, wait, total = r.health.pause(func(round int) time.Duration { return cmp.Or(f.wait, r.backoff(round)) })
	}
	if total > maxWait || round >= maxPauses || r.hasBackup && round > fewAttempts {
		r.health.strike(f)
		return false
	}
	r.pace.pause(wait)
	return true
}

func (l *line) backoff(earlier int) time.Duration {
	wait := min(l.RetryWait.or(defaultRetryWait)<<earlier, time.Minute)
	return wait + rand.N(wait/4+1)
}

// ask gets the next turn from one line, trying as often as is worthwhile.
func (c *Conversation) ask(ctx context.Context, l leg, hasBackup bool) (*exchange, error) {
	r := retrier{line: l.line, hasBackup: hasBackup}
	shrunk, wasEmpty := false, false
	for retry := false; ; retry = true {
		var wait time.Duration
		var again bool
		x, err := c.attempt(ctx, l, retry, func(f *fault, sent request, s *slot) {
			if again = l.quirks.learn(f, sent); !again {
				wait, again = r.after(f, s)
			}
		})
		f, failed := errors.AsType[*fault](err)
		switch {
		case err == nil && x.isEmpty() && !wasEmpty:
			wasEmpty = true
			continue
		case err == nil && x.isEmpty():
			l.health.strike(&fault{kind: slip, text: "the model's replies are empty", hint: "run reviewer --check-provider"})
			return x, nil // a reminder may help where a repeat did not
		case err == nil:
			l.health.succeed()
			l.pace.speedUp()
			return x, nil
		case !failed || x == nil:
			return nil, err
		case f.kind == overflow:
			l.gauge.overflowed(f, c.size(l.line).bytes, x.request.outputCap)
			// Some servers count the cap as part of the prompt.
			if outputCap, fits := c.outputCap(l.line); shrunk || !fits || f.window == 0 || outputCap >= x.request.outputCap {
				return nil, err
			}
			shrunk = true
		case !again:
			return nil, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}
