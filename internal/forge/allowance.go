package forge

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
)

// These limit one call of a Forge, with all its pages. They stop a server whose pages never end.
const (
	maxRequests      = 2000
	maxResponseBytes = 64 << 20
	// maxListItems bounds memory, since an item of three bytes can decode to a struct of hundreds.
	maxListItems = 200_000
)

var errTooMuch = errors.New("the forge sends too much")

// An allowance counts what one call of a Forge has used.
type allowance struct{ requests, bytes, items atomic.Int64 }

type allowanceKey struct{}

// withAllowance makes the requests of a context share one allowance. Otherwise each has its own.
func withAllowance(ctx context.Context) context.Context {
	return context.WithValue(ctx, allowanceKey{}, new(allowance))
}

func allowanceOf(ctx context.Context) *allowance {
	if shared, ok := ctx.Value(allowanceKey{}).(*allowance); ok {
		return shared
	}
	return new(allowance)
}

// spend counts a response, and returns an error if that passes a limit.
func (a *allowance) spend(body []byte) error {
	switch {
	case a.requests.Add(1) > maxRequests:
		return fmt.Errorf("%w: more than %d pages", errTooMuch, maxRequests)
	case a.bytes.Add(int64(len(body))) > maxResponseBytes:
		return fmt.Errorf("%w: more than %d MB", errTooMuch, maxResponseBytes>>20)
	case a.items.Add(int64(listItems(body))) > maxListItems:
		return fmt.Errorf("%w: more than %d items", errTooMuch, maxListItems)
	}
	return nil
}

// listItems counts the items in all the arrays of some JSON, without decoding it. An empty array counts as one.
func listItems(json []byte) (items int) {
	var open []byte // the brackets that are not yet closed
	inString := false
	for i := 0; i < len(json); i++ {
		switch c := json[i]; {
		case c == '"':
			inString = !inString
		case c == '\\':
			i++
		case inString:
		case c == '[':
			items++
			open = append(open, c)
		case c == '{':
			open = append(open, c)
		case len(open) == 0:
		case c == ']' || c == '}':
			open = open[:len(open)-1]
		case c == ',' && open[len(open)-1] == '[':
			items++
		}
	}
	return items
}

// limited gives one allowance to each call that reads pages.
type limited struct{ Forge }

func (l limited) Conversation(ctx context.Context) (Conversation, error) {
	return l.Forge.Conversation(withAllowance(ctx))
}

func (l limited) Takes(ctx context.Context, place Place) (bool, error) {
	return l.Forge.Takes(withAllowance(ctx), place)
}

func (l limited) PostReview(ctx context.Context, review Review) error {
	return l.Forge.PostReview(withAllowance(ctx), review)
}
