package provider

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"reviewer/provider/estimate"
	"reviewer/provider/fault"
	"reviewer/provider/limit"
	"reviewer/provider/wire"
)

const (
	// drainTimeout is how long a finished stream has to close, which lets its connection serve again.
	drainTimeout = 50 * time.Millisecond
	// runawayBytes, for each token of the output cap, is more than a reply has unless the server ignores the cap.
	runawayBytes = 8
)

// An exchange is one request and its reply, in any wire format. It is that format's wire.Transport.
type exchange struct {
	model       *servedModel
	request     wire.Request
	promptSize  estimate.Size
	outputCap   outputCap // before the budget lowered it, if it did
	isRetry     bool
	underBudget bool
	onPrefilled func()

	watch  *limit.Watch
	sent   atomic.Bool // the server has the request, and may bill it
	header http.Header
	body   boundedBody

	reply        wire.Reply
	outputEvents int  // how many events brought output
	stoppedByUs  bool // the server went past the output cap
	duration     time.Duration
}

// run returns nil once the reply is whole, and otherwise a *fault.Error or the cause of ctx.
func (x *exchange) run(parent context.Context) error {
	ctx, cancel := context.WithCancelCause(parent)
	defer cancel(nil)
	x.watch = x.model.watchdog.Start(x.model.timeouts(x.request.ServiceTier), cancel)
	defer x.watch.Stop()
	x.body.cancel = cancel

	started := time.Now()
	err := x.receive(ctx, cancel)
	x.duration = time.Since(started)
	if cause := context.Cause(ctx); err != nil && cause != nil {
		return cause
	}
	if f, ok := fault.As(err); ok && f.Kind == fault.CutAtCap {
		x.reply = wire.Reply{Started: true, Finish: wire.AtOutputCap, Usage: wire.Usage{OutputTokens: x.request.OutputCap}}
		return nil
	}
	return cmp.Or(err, x.checkSize(), x.checkFinish())
}

func (x *exchange) receive(ctx context.Context, cancel context.CancelCauseFunc) error {
	trace := &httptrace.ClientTrace{WroteRequest: func(info httptrace.WroteRequestInfo) { x.sent.Store(info.Err == nil) }}
	stream, err := wire.Open(httptrace.WithClientTrace(ctx, trace), x, x.request)
	if err != nil {
		return err
	}
	defer stream.Close()

	for !x.stoppedByUs {
		before := x.reply
		err := stream.ReadInto(&x.reply)
		x.body.event = 0
		if errors.Is(err, io.EOF) {
			x.drain(cancel)
			return nil
		}
		if f, ok := fault.As(err); ok && f.Status == 0 && before.Finish != wire.Unfinished {
			return nil // the connection broke when only the usage was still to come
		}
		if err != nil {
			return err
		}
		x.noteProgress(before)
	}
	return nil
}

// noteProgress acts on what the last event added to the reply.
func (x *exchange) noteProgress(before wire.Reply) {
	if x.reply.Started && !before.Started {
		x.onPrefilled()
	}
	grew := x.reply.OutputBytes > before.OutputBytes
	finished := x.reply.Finish != wire.Unfinished
	if grew {
		x.outputEvents++
	}
	if grew || finished {
		x.watch.SawOutput()
	}
	goesOn := !finished || grew && before.Finish != wire.Unfinished
	if goesOn && x.isPastCap() {
		x.reply.Finish = wire.AtOutputCap
		x.stoppedByUs = true
	}
}

// isPastCap reports whether a stream has gone on past its output cap. Few servers count tokens before the end, so it
// goes by an estimate: a close one under a budget, and otherwise one that no reply within the cap can reach.
func (x *exchange) isPastCap() bool {
	if x.underBudget {
		return max(x.reply.Usage.OutputTokens, x.likelyOutputTokens()) > x.request.OutputCap
	}
	return x.reply.OutputBytes > runawayBytes*x.request.OutputCap
}

// likelyOutputTokens estimates the tokens that have arrived. Most servers send an event for each token, which is a
// better measure than bytes for text such as numbers, but some send one for each character.
func (x *exchange) likelyOutputTokens() int {
	return max(estimate.Tokens(x.reply.OutputBytes), min(x.outputEvents, x.reply.OutputBytes/2))
}

func (x *exchange) drain(cancel context.CancelCauseFunc) {
	timer := time.AfterFunc(drainTimeout, func() { cancel(nil) })
	defer timer.Stop()
	_, _ = io.Copy(io.Discard, &x.body) // a failure costs only the connection
}

// checkFinish returns an error unless the stream ended with a reply that can be used.
func (x *exchange) checkFinish() error {
	if !x.reply.Started {
		return &fault.Error{
			Kind:   fault.Transient,
			Status: http.StatusOK,
			Text:   x.model.base.Host + " answered with no reply in it",
			Advice: "check the base URL, which mostly ends in /v1",
		}
	}
	switch x.reply.Finish {
	case wire.Unfinished, wire.Failed:
		return &fault.Error{Kind: fault.Transient, Text: "the reply broke off before its end"}
	case wire.Filtered:
		return &fault.Error{Kind: fault.Rejected, Text: "a content filter stopped the reply", Advice: fault.FilterAdvice}
	case wire.MalformedCall:
		return &fault.Error{Kind: fault.BadToolCall, Text: "the model wrote a tool call that the server could not read"}
	}
	return nil
}

// Faults implements wire.Transport.
func (x *exchange) Faults() fault.Reader { return x.model.faults }

// Do implements wire.Transport.
func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	resp, err := x.model.send(req, x.model.pathOf(req.URL.Path))
	if err != nil {
		return nil, err
	}
	x.header = resp.Header
	x.body.Reader = watchedReader{resp.Body, x.watch}
	resp.Body = readCloser{&x.body, resp.Body}
	return resp, nil
}
