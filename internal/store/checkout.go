package store

import (
	"context"
	"strings"
	"sync"

	"reviewer/review/repo"
)

// maxCommits is how far back from HEAD the commits of runs are looked for.
const maxCommits = 20_000

// A checkout is what the work tree is on. It tells which runs are this branch's.
type checkout struct {
	branch string // "" when HEAD is detached
	// These ask git on first use. Where git fails, as in a repository with no commit, they give nothing.
	head        func() string
	trunk       func() string          // the local branch that work is merged into
	ownCommits  func() map[string]bool // those that no other local branch has
	workCommits func() map[string]bool // those that the trunk lacks; on the trunk or a detached HEAD, all
	branches    func() map[string]bool // the local ones
	unmerged    func() map[string]bool // the local branches that the trunk does not contain

	// These ask git each time.
	within       func(tip string, commits []string) map[string]bool // gives those of the commits that tip contains
	openVersions func() *repo.VersionReader
	// changesSince gives the commits of HEAD that changed a file after a commit, oldest first.
	changesSince func(commit, path string) []string
}

func newCheckout(ctx context.Context, r *repo.Repo) *checkout {
	trunk := sync.OnceValue(func() string { return r.LocalTrunk(ctx) })
	return &checkout{
		branch:     r.Branch(),
		head:       sync.OnceValue(func() string { return orNothing(r.HeadID(ctx)) }),
		trunk:      trunk,
		ownCommits: lazySet(func() ([]string, error) { return r.OwnCommits(ctx, maxCommits) }),
		workCommits: lazySet(func() ([]string, error) {
			if r.Branch() == "" || r.Branch() == trunk() {
				return r.CommitsBeyond(ctx, "", maxCommits)
			}
			return r.CommitsBeyond(ctx, trunk(), maxCommits)
		}),
		branches: lazySet(func() ([]string, error) { return r.LocalBranches(ctx, "") }),
		unmerged: lazySet(func() ([]string, error) { return r.LocalBranches(ctx, trunk()) }),
		within: func(tip string, commits []string) map[string]bool {
			return orNothing(r.AncestorsAmong(ctx, commits, tip))
		},
		openVersions: func() *repo.VersionReader { return r.NewVersionReader(ctx) },
		changesSince: func(commit, path string) []string { return orNothing(r.ChangesSince(ctx, commit, path)) },
	}
}

func orNothing[T any](value T, err error) (nothing T) {
	if err != nil {
		return nothing
	}
	return value
}

func lazySet(list func() ([]string, error)) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool { return setOf(orNothing(list())) })
}

// BranchName returns the branch that is checked out, or "".
func (s *Store) BranchName() string {
	if s.checkout == nil {
		return ""
	}
	return s.checkout.branch
}

// IsHere reports whether a run belongs to the branch that is checked out. One that names another branch or none does
// if it reviewed a commit that only this branch has, as it is after the branch was renamed.
func (s *Store) IsHere(e *Entry) bool {
	c := s.checkout
	switch {
	case c == nil:
		return true
	case c.branch != "" && e.BranchName() == c.branch:
		return true
	case c.branch != "" && !e.namesBranch() && e.CheckedOut == c.branch:
		return true
	case (c.branch == "" || !e.namesBranch()) && e.Head == c.head():
		return true
	}
	return c.ownCommits()[e.Head]
}

// namesBranch is false for a run whose head is named by a commit id, or counted from HEAD.
func (e *Entry) namesBranch() bool {
	return e.Branch != "" || !strings.HasPrefix(e.HeadName, "HEAD") && !strings.HasPrefix(e.Head, e.HeadName)
}

// Latest returns the newest run of the branch that is checked out, of those that wanted accepts. If the branch has
// none, the newest that was started from it or is of the very same commit stands in; with a detached HEAD, any.
// It may be nil.
func (l *Listing) Latest(wanted func(*Entry) bool) *Entry {
	branch := l.Store.BranchName()
	var standIn *Entry
	for _, e := range l.Entries {
		switch {
		case !wanted(e):
		case l.Store.IsHere(e):
			return e
		case standIn == nil && (branch == "" || e.CheckedOut == branch || e.Head == l.Store.checkout.head()):
			standIn = e
		}
	}
	return standIn
}
