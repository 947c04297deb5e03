package repo

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// HooksDir returns the folder that git runs hooks from, and whether settings beyond this repository's name it.
func (r *Repo) HooksDir(ctx context.Context) (dir string, shared bool, err error) {
	out, err := r.git.run(ctx, "config", "-z", "--show-scope", "--type=path", "--get-all", "core.hooksPath")
	dir = filepath.Join(r.commonDir, "hooks")
	for fields := records(out); len(fields) > 1; fields = fields[2:] {
		scope, value := fields[0], filepath.FromSlash(fields[1])
		if scope == "command" { // the runner's own, which switches hooks off
			continue
		}
		if dir, shared = value, scope == "global" || scope == "system"; !filepath.IsAbs(dir) {
			dir, shared = filepath.Join(r.Root(), dir), false
		}
	}
	return dir, shared, err
}

// A Tip is what is checked out, and where.
type Tip struct {
	Commit
	Branch          string // "" when HEAD is detached
	Root, CommonDir string
	Replaying       bool // a rebase, or a series of picks or reverts, is under way
}

// ReadTip reads HEAD as the git that runs a hook sees it. It takes a fraction of the time that Open does.
func ReadTip(ctx context.Context, dir string) (tip Tip, err error) {
	git := runner{dir: dir, env: os.Environ()}
	var commits []Commit
	var group errgroup.Group
	group.Go(func() (err error) {
		commits, err = listCommits(ctx, git, "HEAD", "--max-count=1")
		return err
	})
	out, err := git.run(ctx, "rev-parse", "--path-format=absolute", "--git-dir", "--git-common-dir", "--show-toplevel", "--symbolic-full-name", "HEAD")
	if listErr := group.Wait(); err == nil {
		err = listErr
	}
	if err != nil {
		return tip, err
	}
	lines := strings.Split(out, "\n")
	if len(lines) != 4 || len(commits) != 1 {
		return tip, fmt.Errorf("git rev-parse gave an unexpected answer: %q", out)
	}
	gitDir := filepath.Clean(lines[0])
	tip = Tip{Commit: commits[0], CommonDir: filepath.Clean(lines[1]), Root: filepath.Clean(lines[2])}
	if branch, ok := strings.CutPrefix(lines[3], localPrefix); ok {
		tip.Branch = branch
	}
	holds := func(dir, name string) bool { _, err := os.Stat(filepath.Join(dir, name)); return err == nil }
	if !holds(tip.Root, ".git") { // only git's variables tie this work tree to its repository
		tip.Root = gitDir
	}
	tip.Replaying = slices.ContainsFunc([]string{"rebase-merge", "rebase-apply", "sequencer"}, func(name string) bool { return holds(gitDir, name) })
	return tip, nil
}
