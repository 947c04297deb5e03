package publish

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"reviewer/internal/forge"
)

// A DryRun is a forge that reads the real one, and only notes what would be written.
type DryRun struct {
	forge.Forge
	Writes []Write

	account forge.User
	added   forge.Conversation
}

// A Write is one thing that would be posted or changed.
type Write struct {
	What string `json:"what"`
	Text string `json:"text,omitempty"` // as a reader would see it
}

func (d *DryRun) note(what, body string) error {
	_, shown, _ := strings.Cut(body, markEnd+"\n\n")
	d.Writes = append(d.Writes, Write{What: what, Text: shown})
	return nil
}

// Account is remembered as the author of what would be written.
func (d *DryRun) Account(ctx context.Context) (_ forge.User, err error) {
	d.account, err = d.Forge.Account(ctx)
	return d.account, err
}

// Conversation includes what would have been added.
func (d *DryRun) Conversation(ctx context.Context) (forge.Conversation, error) {
	c, err := d.Forge.Conversation(ctx)
	c.Comments = slices.Concat(c.Comments, d.added.Comments)
	c.Threads = slices.Concat(c.Threads, d.added.Threads)
	return c, err
}

// AddComment does not note the summary, whose final text comes with an edit.
func (d *DryRun) AddComment(_ context.Context, body string) (forge.Comment, error) {
	if strings.HasPrefix(body, partMark) {
		return forge.Comment{}, d.note("a further comment", body)
	}
	comment := forge.Comment{ID: math.MaxInt64, Author: d.account, Body: summaryMark + markEnd}
	d.added.Comments = append(d.added.Comments, comment)
	return comment, nil
}

// EditComment notes the new text.
func (d *DryRun) EditComment(_ context.Context, comment forge.Comment, body string) error {
	if comment.InThread || strings.HasPrefix(body, partMark) {
		return d.note("edit "+comment.URL, body)
	}
	return d.note("the summary", body)
}

// DeleteComment notes the comment.
func (d *DryRun) DeleteComment(_ context.Context, comment forge.Comment) error {
	return d.note("delete "+comment.URL, "")
}

// PostReview notes each thread.
func (d *DryRun) PostReview(_ context.Context, review forge.Review) error {
	for _, t := range review.Threads {
		what := fmt.Sprintf("a new thread at %s:%d", t.Place.Path, t.Place.Line)
		comment := forge.Comment{ID: math.MaxInt64, InThread: true, Author: d.account, Body: t.Body}
		d.added.Threads = append(d.added.Threads, forge.Thread{ID: what, Comments: []forge.Comment{comment}})
		_ = d.note(what, t.Body) // it never fails
	}
	return nil
}

// Reply notes the reply.
func (d *DryRun) Reply(_ context.Context, thread forge.Thread, body string) error {
	return d.note("a reply to "+thread.Comments[0].URL, body)
}

// Resolve notes the thread.
func (d *DryRun) Resolve(_ context.Context, thread forge.Thread, resolved bool) error {
	if resolved {
		return d.note("resolve "+thread.Comments[0].URL, "")
	}
	return d.note("reopen "+thread.Comments[0].URL, "")
}

// SetStatus does nothing: a run that only shows has no verdict.
func (d *DryRun) SetStatus(context.Context, string, bool, string, string) error { return nil }
