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

// A tally is how far each stage of a run has come. It is safe for concurrent use.
type tally struct {
	mu     sync.Mutex
	stages map[result.Stage]review.Progress
	tokens int
}

// note reports whether p is the first news of its stage.
func (t *tally) note(p review.Progress) (first bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.stages == nil {
		t.stages = map[result.Stage]review.Progress{}
	}
	_, begun := t.stages[p.Stage]
	t.stages[p.Stage], t.tokens = p, p.Tokens
	return !begun
}

func (t *tally) status(started time.Time) report.Status {
	t.mu.Lock()
	defer t.mu.Unlock()
	status := report.Status{Tokens: t.tokens, Elapsed: time.Since(started)}
	for _, s := range stageWords {
		if p, begun := t.stages[s.stage]; begun {
			status.Stages = append(status.Stages, report.StageCount{Name: s.word, Done: p.Done, Total: p.Total})
		}
	}
	return status
}

// A watcher follows a run and shows its progress on stderr.
type watcher struct {
	console
	live    bool // stderr is a terminal, where one line is redrawn
	started time.Time
	ticking sync.WaitGroup
	stopped chan struct{}
	tally   tally
	writing sync.Mutex
}

// watch attaches a watcher to opts. Call its stop when the run has ended.
func (c console) watch(f *reviewFlags, change *repo.Change, opts *review.Options) *watcher {
	w := &watcher{console: c, live: c.styleOf(c.stderr).Width > 0, started: time.Now(), stopped: make(chan struct{})}
	if opts.Finder == nil {
		return w
	}
	opening := fmt.Sprintf("reviewer: reviewing %s with %s: %s, depth %s",
		report.Subject(change.HeadName, change.BaseName, change.BaseName), opts.Finder.Name(), report.CountFiles(len(change.Files), change.BaseName), opts.Depth)
	fmt.Fprint(c.stderr, c.styleOf(c.stderr).Wrap(opening))
	opts.Progress = w.update
	opts.Trace = func(trace review.Trace) {
		if f.verbose {
			w.writing.Lock()
			defer w.writing.Unlock()
			w.erase()
			c.say("%s %s: ended after %s", trace.Stage, trace.Name, report.Count(len(trace.Messages), "message"))
		}
	}
	w.ticking.Go(w.tick)
	return w
}

func (w *watcher) update(p review.Progress) {
	if w.tally.note(p) {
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
			w.show()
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
	w.writing.Lock()
	defer w.writing.Unlock()
	status := w.tally.status(w.started)
	if w.live {
		// The window may have been resized. Clearing after the text, not before it, does not flicker.
		fmt.Fprint(w.stderr, "\r"+status.Live(w.styleOf(w.stderr))+"\x1b[K")
	} else {
		w.say("%s", status)
	}
}
