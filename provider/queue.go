package provider

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	defaultRequestTimeout = 10 * time.Minute
	defaultStallTimeout   = 90 * time.Second
	// overtaking is how many later requests may be served first before a request no longer counts as queued.
	overtaking = 32
)

// patience is how long a request may take.
type patience struct {
	first, between time.Duration // silence before the first output, and after it
	whole          time.Duration
}

func (l *line) patience(tier string) patience {
	// Reading a prompt and hidden thinking are silent.
	p := patience{first: 3 * defaultStallTimeout, between: defaultStallTimeout, whole: defaultRequestTimeout}
	// Flex requests wait for capacity. Local servers are slow, and may hold back a call until it is whole.
	if server := l.gauge.read().server; tier == "flex" || server != "" {
		p = patience{first: 15 * time.Minute, between: 5 * time.Minute, whole: 30 * time.Minute}
	}
	whole := l.RequestTimeout.or(p.whole)
	if whole > p.whole {
		p.first = whole
	}
	return patience{l.StallTimeout.or(p.first), l.StallTimeout.or(p.between), whole}
}

// A queue times the requests at one endpoint. The server may answer one at a time, so the clocks of a request
// with no output yet start again whenever a request ahead of it advances.
type queue struct {
	mu      sync.Mutex
	flights []*flight
	joined  int
}

type flight struct {
	queue *queue
	patience
	number      int
	start, last time.Time
	writing     bool
	timer       *time.Timer
}

func (q *queue) join(p patience, cancel context.CancelCauseFunc) *flight {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.joined++
	f := &flight{queue: q, patience: p, number: q.joined, start: time.Now(), last: time.Now()}
	f.timer = time.AfterFunc(min(p.first, p.between, p.whole), func() {
		if err := f.check(); err != nil {
			cancel(err)
		}
	})
	q.flights = append(q.flights, f)
	return f
}

// check returns the limit that has passed, or sets the timer for the next that can.
func (f *flight) check() error {
	f.queue.mu.Lock()
	defer f.queue.mu.Unlock()
	silence := f.first
	if f.writing {
		silence = f.between
	}
	untilStall, untilEnd := silence-time.Since(f.last), f.whole-time.Since(f.start)
	switch {
	case untilEnd <= 0:
		return &fault{kind: timedOut, text: fmt.Sprintf("a request took more than %s", f.whole), hint: "raise request_timeout in provider.toml"}
	case untilStall <= 0:
		return &fault{kind: timedOut, text: fmt.Sprintf("the endpoint was silent for %s", silence), hint: "if the model is that slow, raise stall_timeout in provider.toml"}
	case slices.Contains(f.queue.flights, f):
		f.timer.Reset(min(untilStall, untilEnd, f.between))
	}
	return nil
}

// touch notes a sign of life.
func (f *flight) touch() {
	f.queue.mu.Lock()
	defer f.queue.mu.Unlock()
	f.last = time.Now()
}

// advance notes output.
func (f *flight) advance() {
	f.queue.mu.Lock()
	defer f.queue.mu.Unlock()
	now := time.Now()
	f.writing, f.last = true, now
	for _, other := range f.queue.flights {
		if !other.writing && f.number < other.number+overtaking {
			other.start, other.last = now, now
		}
	}
}

func (f *flight) leave() {
	f.queue.mu.Lock()
	defer f.queue.mu.Unlock()
	f.timer.Stop()
	f.queue.flights = slices.DeleteFunc(f.queue.flights, func(other *flight) bool { return other == f })
}
