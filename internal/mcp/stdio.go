package mcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/internal/problem"
)

// drainTime is how long unanswered calls may take once the client's input has ended. Then they are cancelled.
const drainTime = 3 * time.Second

// maxRequestBytes bounds one message from the client. A longer one ends the server, since its id is unknown.
const maxRequestBytes = 1 << 20

// stdio is the SDK's transport, except that it answers requests which were piped in. The SDK's own stops as soon as the
// input ends.
type stdio struct {
	in  io.ReadCloser
	out io.Writer
}

func (s stdio) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := (&sdk.IOTransport{Reader: &boundedLines{ReadCloser: s.in}, Writer: keptOpen{s.out}}).Connect(ctx)
	return &drainingConnection{Connection: conn, answered: make(chan struct{}, 1)}, err
}

// boundedLines fails on a line that is too long. The SDK's own error does not say what the limit is.
type boundedLines struct {
	io.ReadCloser
	length int // of the last line so far
}

func (b *boundedLines) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	for line := range bytes.Lines(p[:n]) {
		b.length += len(line)
		if b.length > maxRequestBytes {
			return 0, problem.New(fmt.Sprintf("the client sent a request of over %d MB", maxRequestBytes>>20),
				"send one request to a line, with shorter arguments")
		}
		if bytes.HasSuffix(line, []byte("\n")) {
			b.length = 0
		}
	}
	return n, err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// A drainingConnection holds back the end of its input until all calls are answered, or drainTime has passed.
type drainingConnection struct {
	sdk.Connection
	unanswered atomic.Int64
	answered   chan struct{}
}

func (c *drainingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.unanswered.Add(1)
	}
	if err == nil {
		return message, nil
	}
	deadline := time.After(drainTime)
	for c.unanswered.Load() > 0 {
		select {
		case <-c.answered:
		case <-deadline:
			return nil, err
		}
	}
	return message, err
}

func (c *drainingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if _, ok := message.(*jsonrpc.Response); ok {
		c.unanswered.Add(-1)
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}
