package repo

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"reviewer/internal/problem"
	"reviewer/review/result"
)

// A Selection says which change to read.
type Selection struct {
	Target        string              // any revision, "A..B" or "A...B"; "" is the CI system's, else the default branch
	Source        string              // any revision; "" is HEAD
	Commit        string              // one commit, against its first parent
	Staged, Dirty bool                // up to the index or the work tree, from HEAD or from the merge base with Target
	Fetch         bool                // missing branches and history may be fetched
	Getenv        func(string) string // gives the CI system's variables; nil for none
}

func (s Selection) uncommitted() bool { return s.Staged || s.Dirty }

// normalized splits a range into Target and Source, and refuses selections that contradict themselves.
func (s Selection) normalized() (Selection, error) {
	from, to, isRange := strings.Cut(s.Target, "..")
	switch {
	case s.Staged && s.Dirty:
		return s, problem.New("--staged and --dirty cannot be combined", "--dirty alone includes what is staged")
	case s.Commit != "" && (s.uncommitted() || s.Target != "" || s.Source != ""):
		return s, problem.New("--commit cannot be combined with a target, a source, --staged or --dirty",
			"give --commit alone to review one commit")
	case strings.Contains(s.Commit, ".."):
		return s, problem.New("--commit takes one commit, not a range", "give the range without --commit")
	case isRange && s.Source != "":
		return s, problem.New("a range cannot be combined with a source", "give either A..B or A B")
	case s.uncommitted() && (isRange || s.Source != ""):
		return s, problem.New("--staged and --dirty cannot be combined with a source or a range",
			"uncommitted work lies on HEAD: name only the target")
	case isRange:
		s.Target, s.Source = cmp.Or(from, "HEAD"), strings.TrimPrefix(to, ".")
	}
	if s.Getenv == nil {
		s.Getenv = func(string) string { return "" }
	}
	return s, nil
}

// endpoints are the commits of a change; "" is the empty tree.
type endpoints struct{ target, base, head string }

// A selector finds the commits that a selection means, and tells the change their names and what it chose.
type selector struct {
	*Repo
	Selection
	change *Change
}

func (s *selector) choose(ctx context.Context) (ends endpoints, err error) {
	if s.Commit != "" {
		return s.oneCommit(ctx)
	}
	if s.uncommitted() && s.Target == "" {
		ends.head, err = s.commitID(ctx, "HEAD")
		ends.target, ends.base = ends.head, ends.head
		s.change.BaseName = "HEAD"
	} else {
		ends, err = s.fromMergeBase(ctx)
	}
	if s.Staged {
		s.change.HeadName, s.change.Branch = result.Staged, s.branch
	} else if s.Dirty {
		s.change.HeadName, s.change.Branch = result.Dirty, s.branch
	}
	return ends, err
}

func (s *selector) fromMergeBase(ctx context.Context) (endpoints, error) {
	source, err := s.resolve(ctx, cmp.Or(s.Source, "HEAD"))
	if err != nil {
		return endpoints{}, err
	}
	if source.name == "HEAD" {
		source.name = cmp.Or(s.branch, short(source.id))
	}
	target, err := s.target(ctx)
	if err != nil {
		return endpoints{}, err
	}
	s.change.BaseName, s.change.HeadName = target.name, source.name
	base, err := s.deepenFor(ctx, func() (string, error) { return s.git.ask(ctx, "merge-base", target.id, source.id) })
	switch {
	case err != nil:
		return endpoints{}, err
	case base == "" && s.shallow():
		return endpoints{}, s.tooShallow(fmt.Sprintf("%s and %s have no merge base", target.name, source.name))
	case base == "":
		return endpoints{}, problem.New(
			fmt.Sprintf("%s and %s have no merge base: the clone is not shallow, so their histories are unrelated",
				target.name, source.name),
			"name the branch that the work started from, or review one commit with: reviewer --commit "+short(source.id))
	case base == source.id && !s.uncommitted():
		s.change.note("%s has no commits that are not in %s", source.name, target.name)
	}
	return endpoints{target.id, base, source.id}, nil
}

func (s *selector) oneCommit(ctx context.Context) (endpoints, error) {
	commit, err := s.resolve(ctx, s.Commit)
	if err != nil {
		return endpoints{}, err
	}
	s.change.BaseName, s.change.HeadName = "the empty tree", short(commit.id)
	_, parents, err := s.commitLinks(commit.id)
	if err != nil || len(parents) == 0 {
		return endpoints{head: commit.id}, err
	}
	parent, err := s.deepenFor(ctx, func() (string, error) { return s.commitID(ctx, parents[0]) })
	if err != nil {
		return endpoints{}, err
	}
	if parent == "" {
		return endpoints{}, s.tooShallow("the parent of " + short(commit.id) + " is missing")
	}
	s.change.BaseName = short(parent)
	if len(parents) > 1 {
		s.change.note("%s is a merge: it is compared with its first parent, %s", short(commit.id), short(parent))
	}
	return endpoints{parent, parent, commit.id}, nil
}

func short(id string) string { return id[:min(len(id), 10)] }
