// Package problem builds errors that name a cause and the next step.
package problem

import "errors"

type hinted struct {
	error
	hint string
}

func (h hinted) Unwrap() error { return h.error }
func (h hinted) Hint() string  { return h.hint }

// New returns an error whose text is cause and whose Hint is the next step.
func New(cause, hint string) error { return hinted{errors.New(cause), hint} }

// Wrap adds the next step to err.
func Wrap(err error, hint string) error { return hinted{err, hint} }

// Hint returns the next step that err or one of its causes names, or "".
func Hint(err error) string {
	var h interface{ Hint() string }
	if errors.As(err, &h) {
		return h.Hint()
	}
	return ""
}
