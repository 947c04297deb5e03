package provider

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestSlotsGoByPriority(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := (&slots{limit: 1}).newPace(0)
		first, _ := p.acquire(t.Context(), rank{})
		var order []int
		cancelled, cancel := context.WithCancel(t.Context())
		for _, priority := range []int{3, 1, 0, 2} {
			ctx := t.Context()
			if priority == 0 {
				ctx = cancelled
			}
			go func() {
				if s, err := p.acquire(ctx, rank{priority: priority}); err == nil {
					order = append(order, priority)
					s.release()
				}
			}()
		}
		cancel()
		synctest.Wait()
		first.release()
		synctest.Wait()
		equal(t, fmt.Sprint(order), "[1 2 3]")
		equal(t, p.active, 0)
	})
}

func TestARateLimitPausesItsEndpointAndConcurrencyRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		all := &slots{limit: 8}
		l := &line{site: &site{client: &client{}, pace: all.newPace(0)}}
		take := func(p *pace) *slot { s, _ := p.acquire(t.Context(), rank{}); return s }
		started := time.Now()
		for _, s := range []*slot{take(l.pace), take(l.pace), take(l.pace)} {
			_, again := (&retrier{line: l}).after(&fault{kind: rateLimited, wait: 20 * time.Second}, s)
			equal(t, again, true)
			s.release()
		}
		equal(t, l.pace.allowed, 4)
		take(all.newPace(0)).release()
		equal(t, time.Since(started), 0)
		take(l.pace).release()
		equal(t, time.Since(started), 20*time.Second)
		for range 20 {
			l.pace.speedUp()
		}
		equal(t, l.pace.allowed, 8)
	})
}

func TestModelsShareAnEndpointsConcurrency(t *testing.T) {
	var busy, over atomic.Int32
	s := serve(t, func(w http.ResponseWriter, p post) {
		if busy.Add(1) > 2 {
			over.Add(1)
		}
		time.Sleep(2 * time.Millisecond)
		busy.Add(-1)
		submits(w, p)
	})
	pool := NewPool(Limits{Concurrency: 16})
	var wg sync.WaitGroup
	for i := range 12 {
		m, _ := pool.Model(s.route(func(e *Endpoint) { e.Model, e.Concurrency = fmt.Sprint(i%3), 2 }))
		wg.Go(func() { finish(t, m, testTask) })
	}
	wg.Wait()
	equal(t, over.Load(), 0)
}

func TestTimeInAServersQueueIsNotAStall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var q queue
		var ends []context.Context
		var flights []*flight
		for range 5 {
			ctx, cancel := context.WithCancelCause(t.Context())
			ends, flights = append(ends, ctx), append(flights, q.join(patience{first: time.Minute, between: time.Minute, whole: 2 * time.Minute}, cancel))
		}
		for i, f := range flights[:4] {
			for range 2 {
				time.Sleep(50 * time.Second)
				f.advance()
			}
			f.leave()
			equal(t, ends[i].Err(), nil)
		}
		started := time.Now()
		<-ends[4].Done()
		equal(t, time.Since(started), time.Minute)
	})
}

func TestStalledAndEndlessRequestsAreEnded(t *testing.T) {
	short := Duration(20 * time.Millisecond)
	_, err := firstReply(t, serve(t, hanging).model(t, func(e *Endpoint) { e.StallTimeout = short }), testTask)
	holds(t, fmt.Sprint(err), "silent for 20ms")

	endless := func(event string) answer {
		return func(w http.ResponseWriter, p post) {
			for p.Context().Err() == nil {
				fmt.Fprint(w, event)
				w.(http.Flusher).Flush()
				time.Sleep(100 * time.Microsecond)
			}
		}
	}
	_, err = firstReply(t, serve(t, endless(": wait\n\n")).model(t, func(e *Endpoint) { e.RequestTimeout = short }), testTask)
	holds(t, fmt.Sprint(err), "more than 20ms")

	reply, err := firstReply(t, serve(t, endless(sse(deltaOf(`"content":"on and on and on "`)))).model(t, func(e *Endpoint) { e.MaxOutputTokens = 20 }), testTask)
	equal(t, err, nil)
	equal(t, reply.Cut, true)
}

func TestPrefillIsToldAtTheFirstDeltaAndCancellingEndsTheRequest(t *testing.T) {
	s := serve(t, func(w http.ResponseWriter, p post) {
		streamed(deltaOf(`"role":"assistant"`))(w, p)
		hanging(w, p)
	})
	ctx, cancel := context.WithCancelCause(t.Context())
	stop, task := errors.New("stop"), testTask
	task.OnPrefilled = func() { cancel(stop) }
	talk := s.model(t).Converse(task)
	defer talk.Close()
	talk.prefillTimer = time.NewTimer(time.Hour) // so that only the delta can tell
	_, err := talk.Next(ctx)
	equal(t, err, stop)
	equal(t, talk.Spend()["m"].PromptTokens > 0, true)
}

func TestPrefillIsToldWhenNoDeltaComes(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	task := testTask
	task.OnPrefilled = cancel
	talk := serve(t, hanging).model(t).Converse(task)
	defer talk.Close()
	_, err := talk.Next(ctx)
	equal(t, err, context.Canceled)
}

func TestFlexAndLocalServersMayTakeLong(t *testing.T) {
	hosted, local := serve(t), serve(t)
	local.page("/api/ps", `{"models":[]}`)
	equal(t, hosted.model(t).legs[0].patience("").first, 270*time.Second)
	equal(t, hosted.model(t).legs[0].patience("flex").first, 15*time.Minute)
	equal(t, local.model(t).legs[0].patience("").first, 15*time.Minute)
}
