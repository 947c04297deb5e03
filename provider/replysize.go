package provider

import (
	"context"
	"fmt"
	"io"

	"reviewer/provider/fault"
	"reviewer/provider/wire"
)

const (
	// maxStreamBytes bounds a whole stream, in which each token comes with a few hundred bytes around it.
	maxStreamBytes = 128 << 20
	// maxOutputBytes bounds the text of a reply, unless the output cap allows more. A stream is cut off at the cap,
	// but a reply may come whole.
	maxOutputBytes = 1 << 20
)

// checkSize refuses a reply that is far past the output cap.
func (x *exchange) checkSize() error {
	if limit := max(maxOutputBytes, 2*runawayBytes*x.request.OutputCap); x.reply.OutputBytes > limit {
		return tooLarge(fmt.Sprintf("a reply with over %d MB of text", limit>>20))
	}
	return nil
}

func tooLarge(what string) error {
	return &fault.Error{
		Kind:   fault.Rejected,
		Text:   "the server sent " + what,
		Advice: "check the base URL, and any gateway in front of the model",
	}
}

// A boundedBody ends a request whose reply is too large. It is not sent again: the server would do the same.
type boundedBody struct {
	io.Reader
	cancel       context.CancelCauseFunc
	total, event int // bytes read in all, and since the last whole event
}

func (b *boundedBody) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	b.total += n
	b.event += n
	switch {
	case b.event > wire.MaxEventBytes:
		return 0, b.refuse(fmt.Sprintf("over %d MB in one piece", wire.MaxEventBytes>>20))
	case b.total > maxStreamBytes:
		return 0, b.refuse(fmt.Sprintf("a stream of over %d MB", maxStreamBytes>>20))
	}
	return n, err
}

func (b *boundedBody) refuse(what string) error {
	err := tooLarge(what)
	b.cancel(err) // the libraries may report the cut-off event instead
	return err
}
