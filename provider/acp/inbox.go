package acp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"
)

// Limits on what an agent may send. All but the first are for one conversation.
const (
	maxLineBytes   = 8 << 20
	maxOutputBytes = 128 << 20
	maxCalls       = 10_000 // of tools, and as many requests to us
)

// An inbox stands between an agent's output and the SDK, which reads from it. It keeps the agent within the limits, and
// takes the notifications out: the SDK would queue them, and hang up on an agent that is 1,024 ahead of us.
type inbox struct {
	lines    *bufio.Scanner
	onUpdate func(params json.RawMessage)
	onExcess func(what error)
	pending  []byte // what the SDK has yet to read of a line

	bytes, requests atomic.Int64 // in this conversation
}

func newInbox(output io.Reader, onUpdate func(json.RawMessage), onExcess func(error)) *inbox {
	in := &inbox{lines: bufio.NewScanner(output), onUpdate: onUpdate, onExcess: onExcess}
	in.lines.Buffer(nil, maxLineBytes)
	return in
}

func (in *inbox) beginConversation() {
	in.bytes.Store(0)
	in.requests.Store(0)
}

func (in *inbox) Read(p []byte) (int, error) {
	for len(in.pending) == 0 {
		more := in.lines.Scan()
		if more {
			in.sort(in.lines.Bytes())
		}
		if err := in.excess(); err != nil {
			in.onExcess(err)
			return 0, err
		}
		if !more {
			return 0, io.EOF
		}
	}
	n := copy(p, in.pending)
	in.pending = in.pending[n:]
	return n, nil
}

// sort delivers an update, keeps a request or a response for the SDK, and drops all else.
func (in *inbox) sort(line []byte) {
	in.bytes.Add(int64(len(line)) + 1)
	var message struct {
		ID, Params json.RawMessage
		Method     string
	}
	switch {
	case json.Unmarshal(line, &message) != nil: // some agents log to their output
	case message.ID != nil && string(message.ID) != "null":
		if message.Method != "" {
			in.requests.Add(1)
		}
		in.pending = fmt.Appendf(nil, "%s\n", line)
	case message.Method == sdk.ClientMethodSessionUpdate:
		in.onUpdate(message.Params)
	}
}

// excess returns which limit the agent has passed, or nil.
func (in *inbox) excess() error {
	switch {
	case errors.Is(in.lines.Err(), bufio.ErrTooLong):
		return fmt.Errorf("sent a message of over %d MB", maxLineBytes>>20)
	case in.bytes.Load() > maxOutputBytes:
		return fmt.Errorf("sent over %d MB in one conversation", maxOutputBytes>>20)
	case in.requests.Load() > maxCalls:
		return fmt.Errorf("made over %d requests in one conversation", maxCalls)
	}
	return nil
}
