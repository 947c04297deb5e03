package mcp

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/internal/app"
	"reviewer/internal/problem"
	"reviewer/internal/store"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// maxJobs bounds the reviews and rebuttals that run at once, since a caller can start one and walk away.
const maxJobs = 16

// A job is a review or a rebuttal that outlasts the call which started it. Cutting it off at the client's deadline
// would lose the conversations under way, and a slow model would never finish one.
type job struct {
	progress *progress
	cancel   context.CancelFunc
	waiting  atomic.Int32 // calls
	done     chan struct{}

	// These may be read once done is closed.
	files     []repo.FileChange // what it reviewed
	run       *store.Run
	rebuttal  *app.Rebuttal
	err       error
	cancelled bool
}

// review does the work of a review. earlier, which may be nil, is the run to build on.
func (j *job) review(ctx context.Context, a app.App, req app.Request, earlier *result.Result) {
	a.Observer.Progress = j.progress.add
	in, err := a.Load(ctx, req)
	if err != nil {
		j.err = err
		return
	}
	defer in.Close()
	j.files = in.Change.Files
	reviewer, err := in.Connect(nil)
	if err != nil {
		j.err = err
		return
	}
	outcome, err := reviewer.Run(ctx, app.RunOptions{Earlier: earlier})
	j.err = err
	if outcome != nil {
		j.run = outcome.Run
	}
}

// wait reports whether the job ends before the deadline. The job is cancelled with the last call that waits for it.
func (j *job) wait(ctx context.Context, call *sdk.CallToolRequest, deadline <-chan time.Time) (ended bool) {
	stop := j.progress.notify(ctx, call)
	defer stop()
	j.waiting.Add(1)
	select {
	case <-j.done:
	case <-deadline:
	case <-ctx.Done():
	}
	if j.waiting.Add(-1) == 0 && ctx.Err() != nil {
		j.cancel()
	}
	return j.hasEnded()
}

func (j *job) hasEnded() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

// isOutdated reports whether a job that has ended cannot answer a later request, as when the code has changed since.
func (j *job) isOutdated(ctx context.Context, a app.App, req app.Request) bool {
	if j.cancelled || j.err != nil {
		return j.cancelled
	}
	now, err := a.Load(ctx, req)
	if err != nil {
		return true // the next job reports the error
	}
	defer now.Close()
	return !slices.Equal(j.files, now.Change.Files)
}

// jobs are a server's reviews and rebuttals, from their start until a call has taken their result.
type jobs struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup

	mu    sync.Mutex
	byKey map[string]*job
}

func newJobs(ctx context.Context) *jobs {
	ctx, cancel := context.WithCancel(ctx)
	return &jobs{ctx: ctx, cancel: cancel, byKey: map[string]*job{}}
}

// joinOrStart returns the job with a key. If there is none, it starts one that does work.
func (js *jobs) joinOrStart(key string, work func(context.Context, *job)) (j *job, started bool, err error) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if err := context.Cause(js.ctx); err != nil {
		return nil, false, err
	}
	if known := js.byKey[key]; known != nil {
		return known, false, nil
	}
	if len(js.byKey) >= maxJobs {
		maps.DeleteFunc(js.byKey, func(_ string, j *job) bool { return j.hasEnded() }) // their results are stored
	}
	if len(js.byKey) >= maxJobs {
		return nil, false, problem.New(fmt.Sprintf("%d reviews or rebuttals are running already", maxJobs),
			"wait for one, by calling its tool with the same arguments")
	}
	ctx, cancel := context.WithCancel(js.ctx)
	j = &job{progress: newProgress(), cancel: cancel, done: make(chan struct{})}
	js.byKey[key] = j
	js.running.Go(func() {
		defer close(j.done)
		defer cancel()
		work(ctx, j)
		j.cancelled = ctx.Err() != nil
	})
	return j, true, nil
}

// forget makes the next call with a key start a new job.
func (js *jobs) forget(key string, j *job) {
	js.mu.Lock()
	defer js.mu.Unlock()
	if js.byKey[key] == j {
		delete(js.byKey, key)
	}
}

// close cancels the jobs, and waits until they have stored what they found.
func (js *jobs) close() {
	js.mu.Lock()
	js.cancel()
	js.mu.Unlock()
	js.running.Wait()
}
