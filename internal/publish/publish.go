// Package publish keeps a pull request up to date with its reviews: a thread for each finding, and one summary.
//
// The pull request is the only state. A run takes three steps:
//
//	Open       reads what earlier runs and people have written, for the review to build on
//	Reconcile  gives the review's findings the ids of their threads
//	Post       writes what differs between the pull request and the review
//
// Post compares with what is there, and not with a record of what was sent. So any run finishes one that died.
package publish

import (
	"context"
	"errors"
	"strings"

	"reviewer/internal/forge"
	"reviewer/internal/text"
)

// A Publication is one run's dealings with a pull request. It is not for concurrent use.
type Publication struct {
	PullRequest forge.PullRequest // as it was when the run began

	// AcceptOwn lets the author's own dismissals pass the gate.
	AcceptOwn bool
	// Untrusted says that the result was read from a file that anyone may have written. It never becomes the state.
	Untrusted bool
	// KeepGates says that the run ran no gates, so those in the state stay.
	KeepGates bool

	forge   forge.Forge
	account forge.User
	writers map[forge.User]access // as far as that was asked

	page     page     // as last read
	requests requests // of people, in page
	state    state    // from the summary when the run began, with what the run has added
	note     string
	given    map[string]bool // the keys of the dismissals that the review was given

	cannotResolve bool
	refusals      int             // of reviews, by the forge
	deleted       map[string]bool // the addresses of the twins whose deletion was tried
	twinErr       error           // the first failure of that
}

// Open reads a pull request. It writes nothing.
func Open(ctx context.Context, f forge.Forge) (_ *Publication, err error) {
	p := &Publication{forge: f, writers: map[forge.User]access{}, given: map[string]bool{}, deleted: map[string]bool{}}
	if p.PullRequest, err = f.PullRequest(ctx); err != nil {
		return nil, err
	}
	if p.account, err = f.Account(ctx); err != nil {
		return nil, err
	}
	if p.account == "" {
		return nil, errors.New("the forge does not say whose token this is")
	}
	if err := p.readPage(ctx); err != nil {
		return nil, err
	}
	p.state, p.note = p.page.state()
	return p, p.readRequests(ctx)
}

// Intent returns what the author says the change is for.
func (p *Publication) Intent() string {
	return text.Clip(strings.TrimSpace(p.PullRequest.Title+"\n\n"+p.PullRequest.Description), maxIntentBytes)
}

// Note says why the review cannot build on the last one, or is "".
func (p *Publication) Note() string { return p.note }

// isNewest reports whether a commit is still the head of the pull request.
func (p *Publication) isNewest(ctx context.Context, head string) (bool, error) {
	now, err := p.forge.PullRequest(ctx)
	return err == nil && now.Head == head, err
}
