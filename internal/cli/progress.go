package cli

import (
	"fmt"
	"sync"
	"time"

	"reviewer/internal/app"
	"reviewer/report"
	"reviewer/review"
)

// How often progress is shown: redrawn on a terminal, and as a new line in a log.
const (
	liveInterval = 200 * time.Millisecond
	logInterval  = 15 * time.Second
	// The lines of a log come ever more slowly, up to this. CI services stop a job that is silent for much longer.
	maxLogInterval = 2 * time.Minute
)

// A progressView shows on stderr how far a review has come. It follows one review at a time.
type progressView struct {
	console
	verbose bool // each conversation that ends gets a line

	live    bool // stderr is a terminal, where one line is redrawn
	tally   *app.Tally
	stopped chan struct{}
	ticking sync.WaitGroup
	writing sync.Mutex
}

func (v *progressView) start(s app.Start) {
	style := v.styleOf(v.stderr)
	v.live = style.Width > 0
	v.tally = app.NewTally()
	v.stopped = make(chan struct{})

	change := s.Change
	subject := report.Subject(s.Kind, change.HeadName, change.BaseName)
	files := report.CountFiles(s.Kind, len(change.Files))
	opening := fmt.Sprintf("reviewer: reviewing %s with %s: %s, depth %s", subject, s.Model, files, s.Depth)
	fmt.Fprint(v.stderr, style.Wrap(opening))
	v.ticking.Go(v.tick)
}

func (v *progressView) stop() {
	close(v.stopped)
	v.ticking.Wait()
}

func (v *progressView) update(p review.Progress) {
	if v.tally.Add(p) {
		v.show()
	}
}

func (v *progressView) conversationEnded(trace review.Trace) {
	if !v.verbose {
		return
	}
	v.writing.Lock()
	defer v.writing.Unlock()
	v.erase()
	v.say("%s %s: ended after %s", trace.Stage, trace.Name, report.Count(len(trace.Messages), "message"))
}

func (v *progressView) tick() {
	interval := logInterval
	if v.live {
		interval = liveInterval
	}
	for {
		select {
		case <-v.stopped:
			v.erase()
			return
		case <-time.After(interval):
			v.show()
		}
		if !v.live {
			interval = min(2*interval, maxLogInterval)
		}
	}
}

func (v *progressView) erase() {
	if v.live {
		fmt.Fprint(v.stderr, "\r\x1b[K")
	}
}

func (v *progressView) show() {
	v.writing.Lock()
	defer v.writing.Unlock()
	status := v.tally.Status()
	if !v.live {
		v.say("%s", status)
		return
	}
	// The window may have been resized. Clearing after the text, not before it, does not flicker.
	fmt.Fprint(v.stderr, "\r"+status.Live(v.styleOf(v.stderr))+"\x1b[K")
}
