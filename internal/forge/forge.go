// Package forge speaks to the sites that host pull requests. It knows nothing of findings: internal/publish decides
// what to say. To add a forge, implement Forge in a new file, and register its Kind there.
package forge

import (
	"context"
	"errors"
)

// ErrUnsupported means that the forge has no such operation, or that the token may not use it.
var ErrUnsupported = errors.New("the forge or the token cannot do that")

// A Forge is one pull request on one forge. Lists are complete, whatever the number of pages, and oldest first.
// Calls are made one at a time.
type Forge interface {
	// PullRequest returns the pull request as it is now. It is not cached. Call it before the other methods.
	PullRequest(ctx context.Context) (PullRequest, error)
	// Account returns the user that the token posts as, spelled as in Comment.Author.
	Account(ctx context.Context) (User, error)
	// CanWrite reports whether a user may push to the repository that the pull request is to be merged into.
	// It may return ErrAccessUnknown.
	CanWrite(ctx context.Context, user User) (bool, error)

	// Conversation returns all that has been written on the pull request, without drafts and system notes.
	Conversation(ctx context.Context) (Conversation, error)
	// AddComment posts a comment on the pull request as a whole.
	AddComment(ctx context.Context, body string) (Comment, error)
	// EditComment replaces the text of one of our comments, in a thread or not.
	EditComment(ctx context.Context, comment Comment, body string) error
	// DeleteComment removes one of our comments, in a thread or not. One that is already gone is no error.
	DeleteComment(ctx context.Context, comment Comment) error

	// Takes reports whether a thread can start at a place in the newest head.
	Takes(ctx context.Context, place Place) (bool, error)
	// PostReview starts threads, with one notification. It first discards the drafts that a run left when it died.
	// If the forge refuses a place, the error wraps ErrRefused; the other threads may or may not have been posted.
	PostReview(ctx context.Context, review Review) error
	// Reply adds a comment to a thread. It may return ErrUnsupported.
	Reply(ctx context.Context, thread Thread, body string) error
	// Resolve resolves a thread, or opens it again. It may return ErrUnsupported.
	Resolve(ctx context.Context, thread Thread, resolved bool) error
	// SetStatus sets the check "reviewer" of a commit, with a link to url. It may return ErrUnsupported.
	SetStatus(ctx context.Context, head string, passed bool, description, url string) error

	// Suggestion returns the info string of a code fence that replaces the lines of a thread's place with one click,
	// such as "suggestion". It returns "" if the forge has no such fence for that place.
	Suggestion(place Place) string
	// MaxBody is the size in bytes up to which the forge takes a comment.
	MaxBody() int
}

// ErrRefused means that the forge would not start a thread at a place.
var ErrRefused = errors.New("the forge refuses a comment on that line")

const submitOrDiscardHint = "the token's owner has begun a review of this pull request: submit or discard it"

// ErrAccessUnknown means that the forge does not tell this token whether a user can write.
var ErrAccessUnknown = errors.New("the token may not ask whether this user can write")

// A User is an account's login name, without "@". The empty User is unknown or deleted.
type User string

// A PullRequest is what the forge says of a pull request. Its author chose the title, the description and the branch.
type PullRequest struct {
	URL         string // of its web page
	Title       string
	Description string
	Author      User
	Head        string // the newest commit of the branch
	HeadBranch  string
	BaseBranch  string // the target, such as "main"
}

// A Conversation is all that has been written on a pull request.
type Conversation struct {
	Comments []Comment // on the pull request as a whole, replies to those included
	Threads  []Thread  // on lines
}

// A Comment is one message.
type Comment struct {
	ID       int64 // a later comment has a higher ID than an earlier one of the same sort
	InThread bool
	ThreadID string // of the Thread or other discussion that holds it, for a forge that needs it to edit or delete
	Author   User
	Editor   User // who last changed the text, where the forge tells
	Body     string
	URL      string // of the comment on the pull request's web page
}

// A Thread is a conversation about some lines.
type Thread struct {
	ID         string
	Comments   []Comment // never empty: the first started the thread, and the others are replies
	Resolved   bool
	ResolvedBy User
	// Shared says that the forge shows further threads as part of this one, so a reply may be meant for any of them.
	Shared bool
}

// A Place is a range of lines in the head's version of a file.
type Place struct {
	Path    string // slash-separated, from the repository root
	Line    int    // 1-based
	EndLine int    // the last line, which is Line for a single one
}

// A Review is a set of new threads.
type Review struct {
	Head    string // the commit that the places are in
	Body    string // one line; a forge whose reviews need no text of their own may leave it out
	Threads []NewThread
}

// ThreadMark starts the Body of every NewThread.
const ThreadMark = "<!-- reviewer:thread "

// A NewThread is the first comment of a thread.
type NewThread struct {
	Place Place
	Body  string
}
