package cli

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/report"
	"reviewer/review"
	"reviewer/review/result"
)

// heartbeat is the longest silence during a call. Clients give up on one that shows no progress.
const heartbeat = 5 * time.Second

// notifyProgress tells a client that asked for it how a call is going, until stop is called. The protocol wants a
// number that only grows, and a review's total grows too: so the number counts notices, and the message has the facts.
func notifyProgress(ctx context.Context, req *mcp.CallToolRequest) (update func(review.Progress), stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return nil, func() {}
	}
	var mu sync.Mutex
	stages, tokens := map[result.Stage]review.Progress{}, 0
	describe := func() (words string) {
		mu.Lock()
		defer mu.Unlock()
		for _, s := range stageWords {
			if p, begun := stages[s.stage]; begun {
				words += fmt.Sprintf("%s %d/%d, ", s.word, p.Done, p.Total)
			}
		}
		return words + report.Tokens(tokens) + " tokens"
	}
	changed, stopped := make(chan struct{}, 1), make(chan struct{})
	var sending sync.WaitGroup
	sending.Go(func() {
		for n := 1.0; ; n++ {
			// A client that has gone ends the call by itself.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: n, Message: describe()})
			select {
			case <-stopped:
				return
			case <-changed:
			case <-time.After(heartbeat):
			}
		}
	})
	update = func(p review.Progress) {
		mu.Lock()
		defer mu.Unlock()
		stages[p.Stage], tokens = p, p.Tokens
		select {
		case changed <- struct{}{}:
		default:
		}
	}
	return update, func() {
		close(stopped)
		sending.Wait()
	}
}
