package cli

import (
	"fmt"
	"sync"
	"time"

	"reviewer/report"
	"reviewer/review"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// How often progress is shown: redrawn on a terminal, and as a new line in a log.
const (
	liveInterval = 200 * time.Millisecond
	logInterval  = 15 * time.Second
)

var stageWords = []struct {
	stage result.Stage
	word  string
}{{result.Find, "finding"}, {result.Verify, "verifying"}, {result.Rule, "ranking"}}

// A watcher follows a run and shows its progress on stderr.
type watcher struct {
	console
	live    bool // stderr is a terminal, where one line is redrawn
	started time.Time
	ticking sync.WaitGroup
	stopped chan struct{}

	mu     sync.Mutex
	stages map[result.Stage]review.Progress
	tokens int
}

// watch attaches a watcher to opts. Call its stop when the run has ended.
func (c console) watch(f *reviewFlags, change *repo.Change, opts *review.Options) *watcher {
	w := &watcher{console: c, live: c.styleOf(c.stderr).Width > 0, started: time.Now(), stopped: make(chan struct{}), stages: map[result.Stage]review.Progress{}}
	if opts.Finder == nil {
		return w
	}
	opening := fmt.Sprintf("reviewer: reviewing %s against %s with %s: %s, depth %s",
		change.HeadName, change.BaseName, opts.Finder.Name(), report.Count(len(change.Files), "changed file"), opts.Depth)
	fmt.Fprint(c.stderr, c.styleOf(c.stderr).Wrap(opening))
	opts.Progress = w.update
	opts.Trace = func(trace review.Trace) {
		if f.verbose {
			w.mu.Lock()
			defer w.mu.Unlock()
			w.erase()
			c.say("%s %s: ended after %s", trace.Stage, trace.Name, report.Count(len(trace.Messages), "message"))
		}
	}
	w.ticking.Go(w.tick)
	return w
}

func (w *watcher) update(p review.Progress) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, begun := w.stages[p.Stage]
	w.stages[p.Stage], w.tokens = p, p.Tokens
	if !begun {
		w.show()
	}
}

func (w *watcher) tick() {
	interval := logInterval
	if w.live {
		interval = liveInterval
	}
	for {
		select {
		case <-w.stopped:
			w.erase()
			return
		case <-time.After(interval):
			w.mu.Lock()
			w.show()
			w.mu.Unlock()
		}
	}
}

func (w *watcher) stop() {
	close(w.stopped)
	w.ticking.Wait()
}

func (w *watcher) erase() {
	if w.live {
		fmt.Fprint(w.stderr, "\r\x1b[K")
	}
}

func (w *watcher) show() {
	elapsed := time.Since(w.started)
	status := report.Status{Tokens: w.tokens, Elapsed: elapsed}
	for _, s := range stageWords {
		if p, begun := w.stages[s.stage]; begun {
			status.Stages = append(status.Stages, report.StageCount{Name: s.word, Done: p.Done, Total: p.Total})
		}
	}
	if w.live {
		// The window may have been resized. Clearing after the text, not before it, does not flicker.
		fmt.Fprint(w.stderr, "\r"+status.Live(w.styleOf(w.stderr))+"\x1b[K")
	} else {
		w.say("%s", status)
	}
}
