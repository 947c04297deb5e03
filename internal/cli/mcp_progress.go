package cli

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/review"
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
	progress, started := &tally{}, time.Now()
	changed, stopped := make(chan struct{}, 1), make(chan struct{})
	var sending sync.WaitGroup
	sending.Go(func() {
		for n := 1.0; ; n++ {
			// A client that has gone ends the call by itself.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: n, Message: progress.status(started).String()})
			select {
			case <-stopped:
				return
			case <-changed:
			case <-time.After(heartbeat):
			}
		}
	})
	update = func(p review.Progress) {
		progress.note(p)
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
