package repo_test

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"reviewer/internal/problem"
	"reviewer/internal/testkit"
	"reviewer/review/repo"
)

func TestRepositoryShapes(t *testing.T) {
	t.Parallel()
	for name, shape := range map[string]func(*testing.T, *testkit.Repo) (dir string){
		"bare":   func(t *testing.T, r *testkit.Repo) string { return clone(t, r, "--bare") },
		"shared": func(t *testing.T, r *testkit.Repo) string { return clone(t, r, "--shared") },
		"sparse": func(t *testing.T, r *testkit.Repo) string { return clone(t, r, "--sparse") },
		"bare inside another": func(_ *testing.T, r *testkit.Repo) string {
			r.Git("clone", "-q", "--bare", ".", "inner.git")
			r.Git("checkout", "-q", "main")
			return filepath.Join(r.Dir, "inner.git")
		},
		"git directory": func(_ *testing.T, r *testkit.Repo) string { return filepath.Join(r.Dir, ".git") },
		"subdirectory": func(_ *testing.T, r *testkit.Repo) string {
			r.Git("config", "diff.relative", "true")
			return filepath.Join(r.Dir, "dir")
		},
		"maintenance packs": func(_ *testing.T, r *testkit.Repo) string {
			r.Git("maintenance", "run", "--task=loose-objects")
			r.Git("prune-packed")
			return r.Dir
		},
		"replaced commit": func(_ *testing.T, r *testkit.Repo) string {
			good := r.Git("rev-parse", "HEAD")
			r.Git("reset", "-q", "--hard", "HEAD~2")
			r.Git("replace", r.Commit("replaced", files{"wrong.go": "wrong\n"}), good)
			return r.Dir
		},
		"settings that go-git refuses": func(_ *testing.T, r *testkit.Repo) string {
			r.Git("gc", "-q")
			r.Git("config", "extensions.worktreeConfig", "true")
			r.Git("config", "branch.feat.rebase", "merges")
			return r.Dir
		},
		"blobless": func(t *testing.T, r *testkit.Repo) string { return partialClone(t, r, "blob:none") },
		"treeless": func(t *testing.T, r *testkit.Repo) string { return partialClone(t, r, "tree:0") },
		"reftable": func(t *testing.T, r *testkit.Repo) string {
			if exec.Command("git", "init", "--ref-format=reftable", t.TempDir()).Run() != nil {
				t.Skip("this git has no reftable")
			}
			return clone(t, r, "--ref-format=reftable")
		},
		"SHA-256": func(t *testing.T, r *testkit.Repo) string {
			dir := t.TempDir()
			r.Git("init", "-q", "--object-format=sha256", "-b", "feat", dir)
			importer := exec.Command("git", "-C", dir, "fast-import", "--quiet")
			importer.Stdin = strings.NewReader(r.Git("fast-export", "--all") + "\n")
			check(t, importer.Run())
			r.Git("-C", dir, "reset", "-q", "--hard")
			check(t, os.WriteFile(filepath.Join(dir, "a.go"), []byte("new\n"), 0o644))
			wantFiles(t, change(t, dir, repo.Selection{Dirty: true}))
			return dir
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := change(t, shape(t, forked(t)), againstMain)
			wantFeat(t, c)
			want := files{"a.go": "new\n", "dir/b.go": "b\n", "lib/same.go": "same\n"}
			if got := readAll(t, c.Head, 100); !maps.Equal(got, want) {
				t.Errorf("the head holds %q, want %q", got, want)
			}
		})
	}
}

func partialClone(t *testing.T, r *testkit.Repo, filter string) string {
	t.Helper()
	r.Git("config", "uploadpack.allowFilter", "true")
	return clone(t, r, "--no-checkout", "--filter="+filter)
}

func TestPartialCloneFetchesInBatches(t *testing.T) {
	t.Parallel()
	r := forked(t)
	r.Commit("more", files{"c": "c", "d": "d", "e": "e"})
	r.Commit("last", files{"c": "cc", "f": "f"})
	dir := partialClone(t, r, "blob:none")
	wantPacks := func(want int) {
		t.Helper()
		if packs, _ := filepath.Glob(filepath.Join(dir, ".git", "objects", "pack", "*.pack")); len(packs) != want {
			t.Errorf("the clone has %d packs, want %d", len(packs), want)
		}
	}
	refused(t, dir, repo.Selection{Target: strings.Repeat("1", 40)}, "unknown revision")
	c := change(t, dir, repo.Selection{Commit: "HEAD"})
	wantText(t, c.Base, "c", "c")
	wantText(t, c.Head, "f", "f")
	wantPacks(2)
	if got := readAll(t, c.Head, 100); len(got) != 7 {
		t.Errorf("the head holds %q, want 7 files", got)
	}
	wantPacks(3)
}

func TestPartialCloneWithoutItsRemote(t *testing.T) {
	t.Parallel()
	r := forked(t)
	dir := partialClone(t, r, "blob:none")
	c := change(t, dir, repo.Selection{Commit: "HEAD"})
	r.Git("-C", dir, "remote", "set-url", "origin", filepath.Join(dir, "gone"))
	if got := readAll(t, c.Head, 100); !maps.Equal(got, files{"dir/b.go": "b\n"}) {
		t.Errorf("the head holds %q, want only the fetched file", got)
	}
	refused(t, dir, againstMain, "partial clone", "git fetch origin")
}

func TestLinkedWorktreeAndStaleSetting(t *testing.T) {
	t.Parallel()
	r := forked(t)
	r.Git("checkout", "-q", "main")
	linked := filepath.Join(r.Dir, "linked")
	r.Git("worktree", "add", "-q", linked, "feat")
	r.Write(files{".git/info/exclude": "linked\n", "linked/extra": "x\n"})
	r.Git("config", "core.worktree", filepath.Join(r.Dir, "moved", "away"))
	wantFeat(t, change(t, linked, againstMain))
	wantFiles(t, change(t, linked, repo.Selection{Dirty: true}), "added extra")
	wantFiles(t, change(t, r.Dir, repo.Selection{Dirty: true}))
	if got := open(t, filepath.Join(linked, "dir")); got.Root() != linked || got.Branch() != "feat" {
		t.Errorf("root %s on %q, want %s on feat", got.Root(), got.Branch(), linked)
	}
}

func TestInsideAHook(t *testing.T) {
	r, other := forked(t), forked(t)
	other.Write(files{"theirs": "x\n"})
	other.Git("add", "theirs")
	// As for `git commit -a`, what will be committed is in an index of its own.
	r.Write(files{"a.go": "newer\n"})
	r.Git("add", "a.go")
	index := filepath.Join(r.Dir, ".git", "next-index")
	check(t, os.Rename(filepath.Join(r.Dir, ".git", "index"), index))
	r.Git("reset", "-q")

	t.Chdir(filepath.Join(r.Dir, "dir"))
	for _, gitDir := range []string{"", filepath.Join(r.Dir, ".git")} {
		if gitDir != "" {
			t.Setenv("GIT_DIR", gitDir)
		}
		for _, name := range []string{index, ".git/next-index"} {
			t.Setenv("GIT_INDEX_FILE", name)
			wantFiles(t, change(t, ".", repo.Selection{Staged: true}), "modified a.go")
			wantFiles(t, change(t, ".", repo.Selection{Dirty: true}), "modified a.go")
			wantFiles(t, change(t, other.Dir, repo.Selection{Staged: true}), "added theirs")
		}
	}
	t.Chdir(t.TempDir())
	wantFeat(t, change(t, ".", againstMain))
}

func TestOpenExplainsWhatIsWrong(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	wantRefusal := func(dir, words string) {
		t.Helper()
		if _, err := repo.Open(t.Context(), dir); problem.Hint(err) == "" || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q and a hint", err, words)
		}
	}
	wantRefusal(dir, "not in a git repository")
	wantRefusal(filepath.Join(dir, "absent"), "not a folder")
	t.Setenv("PATH", dir)
	wantRefusal(dir, "git was not found")
}
