package cli

import (
	"context"
	"io"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// lastCalls is how long the calls in flight may take once the client's input has ended. Then they are cancelled.
const lastCalls = 3 * time.Second

// stdio is the SDK's transport, except that it answers requests which were piped in: the SDK stops at the end of input.
type stdio struct {
	in  io.ReadCloser
	out io.Writer
}

func (s stdio) Connect(ctx context.Context) (mcp.Connection, error) {
	conn, err := (&mcp.IOTransport{Reader: s.in, Writer: keptOpen{s.out}}).Connect(ctx)
	return &patientConnection{Connection: conn, answered: make(chan struct{}, 1)}, err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

type patientConnection struct {
	mcp.Connection
	unanswered atomic.Int64
	answered   chan struct{}
}

func (c *patientConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() {
		c.unanswered.Add(1)
	}
	for deadline := time.After(lastCalls); err != nil && c.unanswered.Load() > 0; {
		select {
		case <-c.answered:
		case <-deadline:
			return nil, err
		}
	}
	return message, err
}

func (c *patientConnection) Write(ctx context.Context, message jsonrpc.Message) error {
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
