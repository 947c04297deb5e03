package store

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"reviewer/internal/testkit"
	"reviewer/review/result"
)

func TestDismissalsAtOnceLoseNothing(t *testing.T) {
	const writers = 12
	s := newFixture(t)
	var all sync.WaitGroup
	for i := range writers {
		all.Go(func() {
			finding := result.Finding{File: "a.go", Title: fmt.Sprint("n", i)}
			if err := s.DismissFinding(finding, "no", testkit.Day(1)); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if stored, err := s.Dismissals(); len(stored) != writers {
		t.Errorf("got %+v, %v", stored, err)
	}
	if left, _ := os.ReadDir(filepath.Dir(s.Dir)); len(left) != 2 {
		t.Errorf("want the file and .gitattributes, got %v", left)
	}
}

// A dismissal can cover a finding in other words, if the finding's review matched the two.
func TestEveryReaderAgreesOnWhatIsDismissed(t *testing.T) {
	s := newFixture(t)
	first, err := s.Dismiss(s.add("a", 1, "first words"), []string{"f001"}, "known", testkit.Day(1))
	s.must(err)
	findings := testkit.Titled("other words", "still open")
	findings[0].DismissedAs = first[0].ID
	dir := testkit.StoreRun(t, s.root, "b", result.Result{StartedAt: testkit.Day(2), Findings: findings})

	expectOpen := func(listed string, want int) {
		t.Helper()
		l := s.expect(listed)
		d, err := l.Detail(l.Entries[0])
		s.must(err)
		open, err := s.Backlog(dir)
		s.must(err)
		undecided, err := s.Undecided(d.Run, d.Run.Findings)
		s.must(err)
		if len(open.Here) != want || len(undecided) != want || (d.Findings[0].Outcome == StillOpen) != (want == 2) {
			t.Errorf("want %d open, got %d open, %d undecided, and %+v", want, len(open.Here), len(undecided), d.Findings[0])
		}
	}
	expectOpen("b:1 a:0.", 1)
	_, err = s.Undismiss("b", []string{"F001"})
	s.must(err)
	expectOpen("b:2 a:1", 2)
}

func TestOneBadIDDismissesNothing(t *testing.T) {
	s := newFixture(t)
	_, err := s.Dismiss(s.add("a", 1, "one"), []string{"F001", "F009"}, "known", testkit.Day(1))
	if err == nil {
		t.Error("F009 was accepted")
	}
	s.expect("a:1")
}

func TestADismissalCoversOnlyItsClaim(t *testing.T) {
	l, err := parseDismissals([]byte(`[dismissed]
"" = { file = "a.go", title = "nameless" }
d1 = { file = "a.go", line = 3, title = "in a function", within = "f" }
d2 = { file = "a.go", line = 3, title = "outside" }`))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		line                 int
		title, within, match string
		covered              bool
	}{
		{9, "in a function", "f", "", true}, {3, "in a function", "g", "", false},
		{3, "outside", "", "", true}, {9, "outside", "", "", false},
		{3, "reworded", "", "d2", true}, {3, "reworded", "", "undone", false},
	} {
		f := result.Finding{File: "a.go", Line: c.line, Title: c.title}
		f.Within, f.DismissedAs = c.within, c.match
		if _, covered := l.Covering(f); covered != c.covered {
			t.Errorf("%+v gives %v", c, covered)
		}
	}
}
