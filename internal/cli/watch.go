package cli

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"reviewer/internal/text"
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
	width   int // of the terminal; 0 for a log
	started time.Time
	ticking sync.WaitGroup
	stopped chan struct{}

	mu     sync.Mutex
	stages map[result.Stage]review.Progress
	tokens int
}

// watch attaches a watcher to opts. Call its stop when the run has ended.
func (c console) watch(f *reviewFlags, change *repo.Change, opts *review.Options) *watcher {
	w := &watcher{console: c, width: c.styleOf(c.stderr).Width, started: time.Now(), stopped: make(chan struct{}), stages: map[result.Stage]review.Progress{}}
	if opts.Finder == nil {
		return w
	}
	c.say("reviewing %s against %s with %s: %s, depth %s",
		change.HeadName, change.BaseName, opts.Finder.Name(), report.Count(len(change.Files), "changed file"), opts.Depth)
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
	if w.width > 0 {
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
	if w.width > 0 {
		fmt.Fprint(w.stderr, "\r\x1b[K")
	}
}

func (w *watcher) show() {
	var parts []string
	for _, s := range stageWords {
		if p, begun := w.stages[s.stage]; begun {
			parts = append(parts, fmt.Sprintf("%s %d/%d", s.word, p.Done, p.Total))
		}
	}
	elapsed := time.Since(w.started)
	parts = append(parts, report.Tokens(w.tokens)+" tokens", elapsed.Round(time.Second).String())
	if w.width == 0 {
		w.say("%s", strings.Join(parts, ", "))
		return
	}
	if left, known := w.timeLeft(elapsed); known {
		parts = append(parts, "about "+left.Round(time.Second).String()+" left")
	}
	w.erase()
	fmt.Fprint(w.stderr, text.Clip(strings.Join(parts, ", "), w.width-2))
}

// timeLeft goes by the pace so far, once enough has ended for that to mean something.
func (w *watcher) timeLeft(elapsed time.Duration) (time.Duration, bool) {
	done, total := 0, 0
	for _, p := range w.stages {
		done, total = done+p.Done, total+p.Total
	}
	if done < 3 || done == total {
		return 0, false
	}
	return max(time.Second, elapsed*time.Duration(total-done)/time.Duration(done)), true
}
