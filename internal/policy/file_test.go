package policy

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"reviewer/internal/config"
	"reviewer/review/result"
)

func TestEditsAtOnceLoseNothing(t *testing.T) {
	const writers = 12
	root := t.TempDir()
	settings := RepositoryFile(root, config.RepositoryFile)
	var all sync.WaitGroup
	for i := range writers {
		name := fmt.Sprint("n", i)
		all.Go(func() {
			if err := ChangeLedger(root, func(l *Ledger) error {
				_, err := l.Add(result.Finding{File: "a.go", Title: name}, "no", time.Now())
				return err
			}); err != nil {
				t.Error(err)
			}
		})
		all.Go(func() {
			if err := settings.Edit(func(data []byte) ([]byte, error) {
				return config.Set("config.toml", data, []string{"items", name, "model"}, []string{"m"})
			}); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	if l, err := OpenLedger(root); err != nil || len(l.Entries) != writers {
		t.Errorf("got %+v, %v", l, err)
	}
	if data, _ := os.ReadFile(settings.Path()); strings.Count(string(data), "model = 'm'") != writers {
		t.Errorf("got %s", data)
	}
	if left, _ := filepath.Glob(filepath.Join(root, Dir, "*")); len(left) != 3 {
		t.Errorf("want the two files and .gitattributes, got %q", left)
	}
}

func TestALinkInPlaceOfTheLockIsNotFollowed(t *testing.T) {
	file, elsewhere := RepositoryFile(t.TempDir(), "a.toml"), filepath.Join(t.TempDir(), "made")
	if err := os.Symlink(elsewhere, file.Path()+".lock"); err != nil {
		t.Skip(err)
	}
	if err := file.Create("a = 1"); err == nil || OwnFile(elsewhere).Exists() {
		t.Errorf("the link was followed: %v", err)
	}
}

func TestADismissalCoversOnlyItsClaim(t *testing.T) {
	l, err := parseLedger([]byte(`[dismissed]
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
