package repo_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"reviewer/internal/testkit"
	"reviewer/review/repo"
)

func TestBranchIsReadFromItsMergeBase(t *testing.T) {
	t.Parallel()
	r := forked(t)
	r.Write(files{"a.go": "not committed\n"})
	c := change(t, r.Dir, againstMain)
	wantFeat(t, c)
	got := []string{c.BaseName, c.HeadName, c.Base.Commit(), c.Head.Commit(), c.Rules.Commit()}
	want := append([]string{"main", "feat"}, strings.Fields(r.Git("rev-parse", "main~", "feat", "main"))...)
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := []string{"edit a", "add b\n\nwith a body"}; !slices.Equal(c.Messages, want) || len(c.Notes) > 0 {
		t.Errorf("messages %q and notes %q, want %q and none", c.Messages, c.Notes, want)
	}
	c = change(t, r.Dir, repo.Selection{Target: "feat"})
	wantFiles(t, c)
	wantNote(t, c, "feat has no commits")
}

func TestAnyRevisionNamesAChange(t *testing.T) {
	t.Parallel()
	r := forked(t)
	r.Git("tag", "-a", "-m", "release", "v1", "main")
	r.Git("branch", "--set-upstream-to=main")
	id := r.Git("rev-parse", "--short", "main")
	for _, target := range []string{"HEAD~2", "v1", id, "@{u}", ":/other", "main..", "main..feat", "main...feat"} {
		wantFeat(t, change(t, r.Dir, repo.Selection{Target: target}))
	}
	r.Git("checkout", "-q", "main")
	wantFeat(t, change(t, r.Dir, repo.Selection{Target: "main", Source: "feat"}))
	wantFeat(t, change(t, r.Dir, repo.Selection{Target: "..feat"}))
}

func TestOneCommit(t *testing.T) {
	t.Parallel()
	r := forked(t)
	c := change(t, r.Dir, repo.Selection{Commit: "HEAD~"})
	wantFiles(t, c, "modified a.go")
	wantText(t, c.Rules, "a.go", "old\n")

	c = change(t, r.Dir, repo.Selection{Commit: "HEAD~2"})
	wantFiles(t, c, "added a.go", "added lib/same.go")
	if c.Base.Commit() != "" || len(readAll(t, c.Rules, 100)) > 0 || !slices.Equal(c.Messages, []string{"start"}) {
		t.Errorf("a root commit has base %q and messages %q", c.Base.Commit(), c.Messages)
	}

	r.Git("checkout", "-q", "main")
	r.Git("merge", "-q", "--no-edit", "feat")
	c = change(t, r.Dir, repo.Selection{Commit: "HEAD"})
	wantFeat(t, c)
	wantNote(t, c, "first parent")
}

func TestBadSelectionsAreRefused(t *testing.T) {
	t.Parallel()
	r := forked(t)
	for _, s := range []repo.Selection{
		{Staged: true, Dirty: true}, {Commit: "HEAD", Target: "main"}, {Commit: "HEAD", Dirty: true},
		{Target: "main..feat", Source: "feat"}, {Target: "main", Source: "feat", Staged: true},
		{Target: "main..feat", Dirty: true},
	} {
		refused(t, r.Dir, s, "cannot be combined")
	}
	refused(t, r.Dir, repo.Selection{Commit: "main..feat"}, "not a range")
	refused(t, r.Dir, repo.Selection{Target: "mian"}, `unknown revision "mian"`, "did you mean main?")
	refused(t, r.Dir, repo.Selection{Target: "master"}, "did you mean main?")
	refused(t, r.Dir, repo.Selection{Target: "main", Source: "Feet"}, "did you mean feat?")
	for _, name := range []string{"HEAD~9", "@{u}", "HEAD:a.go", "HEAD^{tree}", "^main", "a.go", "--all", "-h", "x\ny"} {
		refused(t, r.Dir, repo.Selection{Target: name}, "unknown revision")
	}
	r.Git("checkout", "-q", "--orphan", "alone")
	refused(t, r.Dir, againstMain, "no commits yet")
	r.Commit("unrelated", nil)
	refused(t, r.Dir, againstMain, "no merge base", "not shallow")
}

func TestARevisionIsNeverAnOption(t *testing.T) {
	t.Parallel()
	dir := clone(t, forked(t), "--depth=1")
	option := "--output=" + filepath.Join(dir, "written")
	refused(t, dir, repo.Selection{Target: option, Fetch: true}, "unknown revision")
	refused(t, dir, repo.Selection{Commit: option, Fetch: true}, "unknown revision")
	refused(t, dir, repo.Selection{Getenv: variables("CHANGE_TARGET", option), Fetch: true}, "not a branch name")
	if _, err := os.Stat(filepath.Join(dir, "written")); err == nil {
		t.Error("git took the revision for an option")
	}
}

func variables(pairs ...string) func(string) string {
	return func(name string) string {
		if i := slices.Index(pairs, name); i >= 0 {
			return pairs[i+1]
		}
		return ""
	}
}

func TestTargetComesFromTheCISystem(t *testing.T) {
	t.Parallel()
	r := forked(t)
	r.Git("branch", "-m", "main", "develop")
	dir := clone(t, r)
	c := change(t, dir, repo.Selection{Target: "develop"})
	wantFeat(t, c)
	wantNote(t, c, "using origin/develop")

	r.Git("-C", dir, "tag", "develop", "HEAD")
	for name, value := range map[string]string{
		"GITHUB_BASE_REF": "develop", "FORGEJO_BASE_REF": "develop", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME": "develop",
		"BITBUCKET_PR_DESTINATION_BRANCH": "develop", "SYSTEM_PULLREQUEST_TARGETBRANCH": "refs/heads/develop",
		"CHANGE_TARGET": "develop", "BUILDKITE_PULL_REQUEST_BASE_BRANCH": "develop",
	} {
		c := change(t, dir, repo.Selection{Getenv: variables(name, value)})
		wantFeat(t, c)
		wantNote(t, c, "origin/develop, from $"+name)
	}

	gitLab := []string{"CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "not-fetched",
		"CI_MERGE_REQUEST_DIFF_BASE_SHA", r.Git("rev-parse", "HEAD~2")}
	wantFeat(t, change(t, dir, repo.Selection{Getenv: variables(gitLab...)}))
	gitLab = append(gitLab, "CI_MERGE_REQUEST_TARGET_BRANCH_SHA", r.Git("rev-parse", "HEAD~"))
	wantFiles(t, change(t, dir, repo.Selection{Getenv: variables(gitLab...)}), "added dir/b.go")
}

func TestTargetIsOtherwiseTheDefaultBranch(t *testing.T) {
	t.Parallel()
	r := forked(t)
	c := change(t, r.Dir, repo.Selection{})
	wantFeat(t, c)
	wantNote(t, c, "using main")

	r.Git("branch", "-m", "main", "stable")
	refused(t, r.Dir, repo.Selection{}, "no default branch")

	r.Git("checkout", "-q", "stable")
	c = change(t, clone(t, r, "-b", "feat", "-o", "upstream"), repo.Selection{})
	wantFeat(t, c)
	wantNote(t, c, "upstream/stable, the remote's default branch")
	wantFeat(t, change(t, clone(t, r, "-b", "feat", "--depth=1"), repo.Selection{Fetch: true}))
}

func TestStaleLocalBaseGivesWayToTheRemote(t *testing.T) {
	t.Parallel()
	r := forked(t)
	r.Git("rebase", "-q", "main")
	dir := clone(t, r)
	r.Git("-C", dir, "branch", "main", "origin/main~")
	c := change(t, dir, againstMain)
	wantFeat(t, c)
	wantNote(t, c, "main is behind origin/main")

	r.Git("-C", dir, "branch", "-f", "main", "feat~")
	wantFiles(t, change(t, dir, againstMain), "added dir/b.go")
}

func TestShallowCloneGivesTheRemedy(t *testing.T) {
	t.Parallel()
	r := forked(t)
	ci := repo.Selection{Getenv: variables("GITHUB_BASE_REF", "main")}
	follow := func(dir, hint string) {
		_, command, _ := strings.Cut(hint, "run: git ")
		r.Git(append([]string{"-C", dir}, strings.Fields(command)...)...)
		wantFeat(t, change(t, dir, ci))
	}
	dir := clone(t, r, "--depth=1")
	r.Git("-C", dir, "checkout", "-q", "--detach")
	refused(t, dir, repo.Selection{Commit: "HEAD"}, "parent", "shallow", "--unshallow")
	refused(t, dir, repo.Selection{Target: "HEAD~2"}, "shallow", "--unshallow")
	follow(dir, refused(t, dir, ci, "GITHUB_BASE_REF", "shallow", "--fetch"))

	dir = clone(t, r, "--depth=1")
	r.Git("-C", dir, "fetch", "-q", "--depth=1", "origin", "main:refs/remotes/origin/main")
	follow(dir, refused(t, dir, ci, "no merge base", "shallow", "--fetch"))
}

func TestFetchDeepensOnlyAsNeeded(t *testing.T) {
	t.Parallel()
	r := forked(t)
	dir := clone(t, r, "--depth=1")
	r.Git("-C", dir, "checkout", "-q", "--detach")
	c := change(t, dir, repo.Selection{Target: "main", Fetch: true})
	wantFeat(t, c)
	wantNote(t, c, "fetched main")
	wantNote(t, c, "up to 50 commits")
	refused(t, dir, repo.Selection{Target: "nowhere", Fetch: true}, "unknown revision")

	wantFiles(t, change(t, clone(t, r, "--depth=1"), repo.Selection{Commit: "HEAD", Fetch: true}), "added dir/b.go")
	for _, target := range []string{"HEAD~2", "origin/main", r.Git("rev-parse", "HEAD~2"), r.Git("rev-parse", "--short", "HEAD~2")} {
		wantFeat(t, change(t, clone(t, r, "--depth=1"), repo.Selection{Target: target, Fetch: true}))
	}

	dir = clone(t, r, "--depth=1")
	r.Git("-C", dir, "remote", "set-url", "origin", filepath.Join(dir, "gone"))
	refused(t, dir, repo.Selection{Target: "main", Fetch: true}, "cannot fetch from origin")
}

func TestPastedCommandQuotesTheBranch(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Commit("start", nil)
	refused(t, clone(t, r), repo.Selection{Target: "a;b"}, "origin '+refs/heads/a;b:refs/remotes/origin/a;b'")
}
