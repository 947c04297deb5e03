package repo_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"reviewer/internal/problem"
	"reviewer/internal/testkit"
	"reviewer/review/repo"
)

type files = map[string]string

// TestMain keeps the developer's git settings, and the variables of a hook that runs the tests, away from them.
func TestMain(m *testing.M) {
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "GIT_") {
			_ = os.Unsetenv(name)
		}
	}
	_ = os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	_ = os.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	_ = os.Setenv("XDG_CONFIG_HOME", os.DevNull)
	os.Exit(m.Run())
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func skipOnWindows(t *testing.T) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs POSIX files")
	}
}

// forked returns a repository on the branch feat, which edits a.go and adds dir/b.go while main has moved on.
func forked(t *testing.T) *testkit.Repo {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Commit("start", files{"a.go": "old\n", "lib/same.go": "same\n"})
	r.Git("branch", "feat")
	r.Commit("other work", files{"other.go": "other\n"})
	r.Git("checkout", "-q", "feat")
	r.Commit("edit a", files{"a.go": "new\n"})
	r.Commit("add b\n\nwith a body", files{"dir/b.go": "b\n"})
	return r
}

// wantFeat checks that c is the change of forked's branch.
func wantFeat(t *testing.T, c *repo.Change) {
	t.Helper()
	wantFiles(t, c, "modified a.go", "added dir/b.go")
	wantText(t, c.Base, "a.go", "old\n")
	wantText(t, c.Head, "a.go", "new\n")
}

func clone(t *testing.T, r *testkit.Repo, options ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "clone")
	url := "file:///" + strings.TrimPrefix(filepath.ToSlash(r.Dir), "/")
	if slices.Contains(options, "--shared") {
		url = r.Dir
	}
	r.Git(slices.Concat([]string{"clone", "-q"}, options, []string{url, dir})...)
	return dir
}

func open(t testing.TB, dir string) *repo.Repo {
	t.Helper()
	r, err := repo.Open(t.Context(), dir)
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

func change(t testing.TB, dir string, s repo.Selection) *repo.Change {
	t.Helper()
	c, err := open(t, dir).Change(t.Context(), s)
	check(t, err)
	return c
}

var againstMain = repo.Selection{Target: "main"}

// refused checks that the selection fails with each of the words in its cause or hint, and returns the hint.
func refused(t *testing.T, dir string, s repo.Selection, words ...string) string {
	t.Helper()
	_, err := open(t, dir).Change(t.Context(), s)
	if problem.Hint(err) == "" {
		t.Fatalf("%+v: got %v, want an error with a hint", s, err)
	}
	for _, word := range words {
		if text := err.Error() + "; " + problem.Hint(err); !strings.Contains(text, word) {
			t.Errorf("%+v: %q lacks %q", s, text, word)
		}
	}
	return problem.Hint(err)
}

func wantFiles(t *testing.T, c *repo.Change, want ...string) {
	t.Helper()
	var got []string
	for _, f := range c.Files {
		line := f.Kind() + " " + f.Path
		if f.Kind() == "renamed" {
			line += " from " + f.Old.Path
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		t.Errorf("files are %q, want %q", got, want)
	}
}

func wantText(t *testing.T, s *repo.Snapshot, path, want string) {
	t.Helper()
	if got, err := s.Read(path); err != nil || string(got) != want {
		t.Errorf("%s is %q, %v; want %q", path, got, err, want)
	}
}

func wantNote(t *testing.T, c *repo.Change, words string) {
	t.Helper()
	if !strings.Contains(strings.Join(c.Notes, "\n"), words) {
		t.Errorf("notes %q lack %q", c.Notes, words)
	}
}

// readAll returns what ReadEach gives for the whole snapshot.
func readAll(t *testing.T, s *repo.Snapshot, maxBytes int64) files {
	t.Helper()
	entries, err := s.Entries()
	check(t, err)
	var mu sync.Mutex
	got := files{}
	check(t, s.ReadEach(t.Context(), entries, maxBytes, func(e repo.Entry, data []byte) {
		mu.Lock()
		defer mu.Unlock()
		got[e.Path] = string(data)
	}))
	return got
}

// numbered returns n distinct lines.
func numbered(word string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, "%s number %d\n", word, i)
	}
	return text.String()
}
