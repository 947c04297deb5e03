// Package alias keeps from a model the tokens that stand in the names of files, folders and branches. A file's content
// is masked when it is read, but a path must stay whole until it is sent, and resolve again when the model names it.
package alias

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"reviewer/internal/redact"
	"reviewer/provider"
)

var aliasPattern = regexp.MustCompile(`REDACTED-name-[0-9a-f]{10}`)

// A Table remembers the aliases that it gave. The zero value is ready, and it is safe for concurrent use.
type Table struct {
	tokens sync.Map // by alias
}

// Apply returns a task whose model sees aliases, while its handlers see the real names.
func (t *Table) Apply(task provider.Task) provider.Task {
	task.System = t.hide(task.System)
	task.Text = t.hide(task.Text)
	task.Shared = slices.Clone(task.Shared)
	for i, part := range task.Shared {
		task.Shared[i] = t.hide(part)
	}
	task.Handlers = slices.Clone(task.Handlers)
	for i, handler := range task.Handlers {
		task.Handlers[i].Run = func(ctx context.Context, arguments json.RawMessage, room int) (string, error) {
			result, err := handler.Run(ctx, t.reveal(arguments), room)
			if err != nil {
				return "", errors.New(t.hide(err.Error()))
			}
			return t.hide(result), nil
		}
	}
	if accept := task.Accept; accept != nil {
		task.Accept = func(arguments json.RawMessage) string { return t.hide(accept(t.reveal(arguments))) }
	}
	return task
}

// hide replaces each token by its alias. That is the same in every run, so prompts can still be cached.
func (t *Table) hide(text string) string {
	tokens := redact.TokensInNames(text)
	if len(tokens) == 0 {
		return text
	}
	slices.SortStableFunc(tokens, func(a, b string) int { return cmp.Compare(len(b), len(a)) }) // one may hold another
	var pairs []string
	for _, token := range tokens {
		alias := fmt.Sprintf("REDACTED-name-%.5x", sha256.Sum256([]byte(token)))
		t.tokens.Store(alias, token)
		pairs = append(pairs, token, alias)
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

// reveal undoes hide. No token has a character that JSON escapes.
func (t *Table) reveal(arguments json.RawMessage) json.RawMessage {
	return aliasPattern.ReplaceAllFunc(arguments, func(alias []byte) []byte {
		stored, _ := t.tokens.Load(string(alias))
		if token, known := stored.(string); known {
			return []byte(token)
		}
		return alias
	})
}
