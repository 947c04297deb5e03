package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"reviewer/internal/testkit"
	"reviewer/review/result"
)

// A fixture is a store in which the files whose paths hold any of inGit count as tracked.
type fixture struct {
	*Store
	t     *testing.T
	root  string
	inGit []string
}

func newFixture(t *testing.T) *fixture {
	s := &fixture{t: t, root: t.TempDir()}
	s.Store = &Store{Root: s.root, Dir: filepath.Join(s.root, Dir), hasWorkTree: true, tracked: func(file string) bool {
		return slices.ContainsFunc(s.inGit, func(part string) bool { return strings.Contains(filepath.ToSlash(file), part) })
	}}
	return s
}

func (s *fixture) add(name string, day int, titles ...string) string {
	findings := testkit.Titled(titles...)
	for i := range findings {
		findings[i].Fingerprint = name + findings[i].Title // each run is about other code
	}
	return testkit.StoreRun(s.t, s.root, name, result.Result{StartedAt: testkit.Day(day), Findings: findings})
}

func (s *fixture) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// expect checks the listing, written as name:open findings, with a dot after a closed run and ! before a damaged one.
func (s *fixture) expect(want string) *Listing {
	s.t.Helper()
	l, err := s.List()
	s.must(err)
	var words []string
	for _, e := range l.Entries {
		words = append(words, fmt.Sprintf("%s:%d%s", e.Name, e.OpenCounts().Total(), map[bool]string{true: "."}[e.Closed()]))
	}
	for _, d := range l.Damaged {
		words = append(words, "!"+d.Name)
	}
	if got := strings.Join(words, " "); got != want {
		s.t.Fatalf("listed %q, want %q", got, want)
	}
	return l
}

// spoil ruins a run's file and keeps its size and time, so that only a cache can still know the run.
func (s *fixture) spoil(dir string) {
	file := filepath.Join(dir, ResultFile)
	size := measure(file).Size
	s.must(errors.Join(os.WriteFile(file, make([]byte, size), 0o644), os.Chtimes(file, testkit.Day(1), testkit.Day(1))))
}

func TestIndexFollowsTheFolders(t *testing.T) {
	s := newFixture(t)
	s.expect("")
	a := s.add("a", 2, "one")
	s.add("b", 1)
	s.expect("a:1 b:0.")
	s.add("copied", 3, "one")
	s.add("b", 1, "one", "two")
	s.must(os.RemoveAll(a))
	s.must(os.Mkdir(filepath.Join(s.Dir, "empty"), 0o755))
	s.expect("copied:1 b:2 !empty")
}

func TestIndexIsOnlyACache(t *testing.T) {
	cache := func(s *fixture) string { return filepath.Join(s.Dir, cacheDir) }
	for name, loseIndex := range map[string]func(*fixture){
		"deleted": func(s *fixture) { s.must(os.RemoveAll(cache(s))) },
		"tracked": func(s *fixture) { s.inGit = []string{cacheDir} },
		"blocked": func(s *fixture) { s.must(errors.Join(os.RemoveAll(cache(s)), os.WriteFile(cache(s), nil, 0o444))) },
		"altered": func(s *fixture) {
			files, _ := filepath.Glob(filepath.Join(cache(s), indexCache+"*"))
			for _, file := range files {
				data, err := os.ReadFile(file)
				s.must(errors.Join(err, os.WriteFile(file, []byte(strings.ReplaceAll(string(data), "feature", "faature")), 0o644)))
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newFixture(t)
			s.add("a", 2, "one")
			b := s.add("b", 1, "one")
			s.expect("a:1 b:1")
			s.spoil(b)
			s.expect("a:1 b:1")
			loseIndex(s)
			s.expect("a:1 !b")
		})
	}
}

func TestTrackedFilesAreNotHistory(t *testing.T) {
	s := newFixture(t)
	a := s.add("a", 2, "one")
	s.add("b", 1, "one")
	s.must(s.SetClosed(a, true))
	s.must(os.Chtimes(filepath.Join(a, StateFile), testkit.Day(1), testkit.Day(1)))
	s.expect("a:0. b:1")
	s.inGit = []string{"/a/" + StateFile, "/b/" + ResultFile}
	s.expect("a:1 !b")
	if err := s.SetClosed(a, true); !errors.Is(err, ErrTracked) {
		t.Errorf("writing a tracked state gave %v", err)
	}
}

func TestOldTrackedRunIsRefusedToo(t *testing.T) {
	s := newFixture(t)
	s.add("a", 1, "one")
	for i := range alwaysChecked {
		s.must(os.Mkdir(filepath.Join(s.Dir, fmt.Sprint("z", i)), 0o755))
	}
	s.inGit = []string{"/a/" + ResultFile}
	if l, err := s.List(); err != nil || len(l.Entries) > 0 || !errors.Is(l.Damaged[alwaysChecked].Err, ErrTracked) {
		t.Errorf("listed %v, %v", l.Entries, err)
	}
}

func TestOnlyAWholeReviewClosesItself(t *testing.T) {
	s := newFixture(t)
	hidden := result.Aside{Finding: result.Finding{ID: "S001", Severity: result.Nit}, By: result.ByLimit}
	testkit.StoreRun(t, s.root, "d", result.Result{Status: result.Incomplete})
	testkit.StoreRun(t, s.root, "c", result.Result{Status: result.ChecksOnly})
	testkit.StoreRun(t, s.root, "b", result.Result{SetAside: []result.Aside{hidden}})
	a := testkit.StoreRun(t, s.root, "a", result.Result{})
	s.expect("d:0 c:0 b:1 a:0.")
	s.must(s.SetClosed(a, false))
	s.expect("d:0 c:0 b:1 a:0")
}

func TestOpenFindings(t *testing.T) {
	s := newFixture(t)
	s.add("old", 1, "superseded")
	s.add("other", 2, "of another branch")
	s.must(s.SetClosed(s.add("shut", 3, "closed"), true))
	testkit.StoreRun(t, s.root, "fork", result.Result{StartedAt: testkit.Day(4), Since: testkit.Day(2), HeadName: "fork"})
	dir := testkit.StoreRun(t, s.root, "new", result.Result{
		StartedAt: testkit.Day(5), Since: testkit.Day(1), Findings: testkit.Titled("resolved", "folded", "rebutted", "back again", "dismissed"),
	})
	s.must(s.Record(dir, Ruling{Finding: "F001", Outcome: Resolved}, Ruling{Finding: "F002", Outcome: Folded},
		Ruling{Finding: "F003", Outcome: Rebutted}, Ruling{Finding: "F004", Outcome: Resolved}, Ruling{Finding: "F004", Outcome: Upheld}))
	_, err := s.Dismiss(dir, []string{"F005"}, "known", testkit.Day(6))
	s.must(err)
	s.expect("new:1 fork:0. shut:0. other:1 old:0.")
	backlog, err := s.Backlog("")
	s.must(err)
	var titles []string
	for _, f := range backlog.Here {
		titles = append(titles, f.Title)
	}
	if !slices.Equal(titles, []string{"back again", "of another branch"}) {
		t.Errorf("open: %q", titles)
	}
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	const writers = 8
	s := newFixture(t)
	dir := s.add("a", 1, "one")
	var group sync.WaitGroup
	for i := range writers {
		group.Go(func() {
			s.add(fmt.Sprint("b", i), 2)
			_, err := s.List()
			if err = errors.Join(err, s.Comment(dir, Comment{Text: "note"})); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	if l := s.expect("b7:0. b6:0. b5:0. b4:0. b3:0. b2:0. b1:0. b0:0. a:1"); l.Entries[writers].Comments != writers {
		t.Errorf("%d comments", l.Entries[writers].Comments)
	}
}

func TestUnreadableStateIsNotOverwritten(t *testing.T) {
	for _, content := range []string{`{"version": 2}`, `{"closed": tru`} {
		s := newFixture(t)
		dir := s.add("a", 1)
		s.must(os.WriteFile(filepath.Join(dir, StateFile), []byte(content), 0o644))
		err := s.SetClosed(dir, true)
		if after, _ := os.ReadFile(filepath.Join(dir, StateFile)); err == nil || string(after) != content {
			t.Errorf("%s became %s: %v", content, after, err)
		}
		s.expect("!a")
	}
}

func TestPrune(t *testing.T) {
	s := newFixture(t)
	s.add("newest", 9)
	s.add("young", 8)
	s.add("open", 5, "one")
	reopened, linking, partly := s.add("reopened", 4), s.add("linking", 3), s.add("partly", 2)
	s.add("pointed", 1)
	outside := testkit.StoreRun(t, t.TempDir(), "outside", result.Result{})
	if err := errors.Join(os.Symlink(outside, filepath.Join(linking, "trace")), os.Symlink(outside, filepath.Join(s.Dir, "link")),
		os.Symlink("pointed", filepath.Join(s.Dir, latest))); err != nil {
		t.Skip(err)
	}
	s.must(os.WriteFile(filepath.Join(partly, "report.md"), nil, 0o644))
	s.inGit = []string{"report.md"}

	l := s.expect("newest:0. young:0. open:1 reopened:0. linking:0. partly:0. pointed:0.")
	Digest(l, "names", func(r *Run) string { return r.Dir }, func(int, *string) {})
	stale := l.Stale(testkit.Day(7))
	s.must(s.SetClosed(reopened, false)) // while the user is asked
	_, err := s.Delete(stale)
	s.must(err)
	s.expect("newest:0. young:0. open:1 reopened:0 partly:0. pointed:0.")
	if _, err := Read(outside); err != nil {
		t.Errorf("a link was followed: %v", err)
	}
	if left, _ := filepath.Glob(filepath.Join(s.Dir, cacheDir, digestPrefix+"*")); left != nil {
		t.Errorf("text of deleted runs stays in %q", left)
	}

	moved := filepath.Join(t.TempDir(), "runs")
	s.must(errors.Join(os.Rename(s.Dir, moved), os.Symlink(moved, s.Dir)))
	if gone, err := s.Delete(l.Stale(testkit.Day(9))); err == nil || gone != nil {
		t.Errorf("deleted %v through a link: %v", gone, err)
	}
}
