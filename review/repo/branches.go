package repo

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// The methods in this file only run git, so they still work after Close.

// HasLocalBranch reports whether a local branch has that name. It is false on any failure.
func (r *Repo) HasLocalBranch(ctx context.Context, name string) bool {
	_, err := r.git.Run(ctx, "show-ref", "--verify", "--quiet", localPrefix+name)
	return err == nil
}

// LocalTrunk returns the local branch that work is merged into, or "".
func (r *Repo) LocalTrunk(ctx context.Context) string {
	const origin = remotePrefix + "origin/"
	ofRemote, _ := r.git.Run(ctx, "symbolic-ref", "--quiet", origin+"HEAD") // many repositories have none
	for _, name := range []string{strings.TrimPrefix(ofRemote, origin), "main", "master"} {
		if name != "" && r.HasLocalBranch(ctx, name) {
			return name
		}
	}
	return ""
}

// LocalBranches returns the names of the local branches: all, or those that the local branch notIn does not contain.
func (r *Repo) LocalBranches(ctx context.Context, notIn string) ([]string, error) {
	args := []string{"for-each-ref", "--format=%(refname:lstrip=2)"}
	if notIn != "" {
		args = append(args, "--no-merged="+localPrefix+notIn)
	}
	return r.words(ctx, append(args, localPrefix)...)
}

// HeadID returns the commit that is checked out, or "" if there is none yet.
func (r *Repo) HeadID(ctx context.Context) (string, error) {
	return r.git.Find(ctx, "rev-parse", "--verify", "--quiet", "HEAD")
}

// OwnCommits returns the newest commits of HEAD that no other local branch has, up to a limit.
func (r *Repo) OwnCommits(ctx context.Context, limit int) ([]string, error) {
	return r.newestCommits(ctx, limit, "HEAD", "--not", "--exclude="+r.branch, "--branches")
}

// CommitsBeyond returns the newest commits of HEAD that a local branch lacks, up to a limit. With no branch, all count.
func (r *Repo) CommitsBeyond(ctx context.Context, branch string, limit int) ([]string, error) {
	if branch == "" {
		return r.newestCommits(ctx, limit, "HEAD")
	}
	return r.newestCommits(ctx, limit, "HEAD", "--not", localPrefix+branch)
}

func (r *Repo) newestCommits(ctx context.Context, limit int, revisions ...string) ([]string, error) {
	command := []string{"rev-list", "--max-count=" + strconv.Itoa(limit)}
	return r.words(ctx, slices.Concat(command, revisions, []string{"--"})...)
}

// ChangesSince returns the commits of HEAD that changed a file after a commit, oldest first.
func (r *Repo) ChangesSince(ctx context.Context, commit, path string) ([]string, error) {
	return r.words(ctx, "rev-list", "--reverse", "--end-of-options", commit+"..HEAD", "--", path)
}

// AncestorsAmong returns those of some commit ids that the revision tip contains. It leaves out any that the
// repository lacks. However many there are, it runs git twice.
func (r *Repo) AncestorsAmong(ctx context.Context, ids []string, tip string) (map[string]bool, error) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		return id == "" || strings.Trim(id, "0123456789abcdef") != ""
	})
	if len(ids) == 0 {
		return nil, nil
	}
	types, err := r.neverFetching().Feed(ctx, ids, "cat-file", "--batch-check=%(objectname) %(objecttype)")
	if err != nil {
		return nil, err
	}
	ancestors := map[string]bool{}
	revisions := []string{"^" + tip}
	for line := range strings.SplitSeq(types, "\n") {
		if id, isCommit := strings.CutSuffix(line, " commit"); isCommit {
			ancestors[id] = true
			revisions = append(revisions, id)
		}
	}
	beyond, err := r.git.Feed(ctx, revisions, "rev-list", "--stdin")
	if err != nil {
		return nil, err
	}
	for id := range strings.FieldsSeq(beyond) {
		delete(ancestors, id)
	}
	return ancestors, nil
}

func (r *Repo) words(ctx context.Context, args ...string) ([]string, error) {
	out, err := r.git.Run(ctx, args...)
	return strings.Fields(out), err
}
