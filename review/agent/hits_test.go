package agent

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"reviewer/internal/testkit"
	"reviewer/review/code"
	"reviewer/review/repo"
	"reviewer/review/view"
)

func TestGrepListsTheBestHitsAndNamesTheRest(t *testing.T) {
	calls := func(n int) string { return "package p\n\nfunc f() {\n" + strings.Repeat("\tLoad()\n", n) + "}\n" }
	content := map[string]string{"b/busy.go": calls(900), "y/once.go": calls(1), "z/load.go": "package p\n\nfunc Load() {\n}\n"}
	for i := range 8 {
		content[fmt.Sprintf("a/%d_test.go", i)] = calls(90)
	}
	r := testkit.NewRepo(t)
	r.Commit("Start", content)
	opened, err := repo.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	change, err := opened.Change(t.Context(), repo.Selection{Commit: "HEAD"})
	if err != nil {
		t.Fatal(err)
	}
	tools := reader{change: view.NewChange(code.NewTree(change.Base), code.NewTree(change.Head), nil), seen: &view.Seen{}}
	got, err := tools.grep(t.Context(), struct{ Pattern, Glob string }{Pattern: `Load\(`}, 0)
	if err != nil || !strings.HasPrefix(got, "## z/load.go\n3  func Load() {\n") {
		t.Fatalf("the declaration is not first (%v):\n%s", err, got)
	}
	if !strings.Contains(got, "## y/once.go") || strings.Contains(got, "## a/") || !strings.Contains(got, "a/0_test.go (90)") {
		t.Errorf("product code should be listed, and tests only named:\n%s", got)
	}
}

func TestASearchSaysWhatAPartialCloneKeptFromIt(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("Start", map[string]string{"big.go": "package p\n\nfunc Load() {}\n" + strings.Repeat("// filler\n", 500)})
	r.Commit("Add", map[string]string{"small.py": "pass\n"})
	r.Git("config", "uploadpack.allowFilter", "true")
	clone := t.TempDir()
	r.Git("clone", "--bare", "--filter=blob:limit=1k", "file://"+filepath.ToSlash(r.Dir), clone)
	opened, err := repo.Open(t.Context(), clone)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	head, err := opened.FilesAt(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	tools := reader{change: view.NewChange(nil, code.NewTree(head), nil), seen: &view.Seen{}}
	for glob, want := range map[string]string{"": "(The search is incomplete", "*.py": "No matches."} {
		got, err := tools.grep(t.Context(), struct{ Pattern, Glob string }{"Load", glob}, 0)
		if err != nil || !strings.HasPrefix(got, want) {
			t.Errorf("in %q: %q, %v; want %q", glob, got, err, want)
		}
	}
	got, err := tools.findSymbol(t.Context(), struct{ Name string }{"Load"}, 1000)
	if err != nil || !strings.Contains(got, "lacks 1 of") || strings.Contains(got, "in the repository") {
		t.Errorf("find_symbol: %q, %v", got, err)
	}
}

func TestFindSymbolSaysThatThereMayBeMore(t *testing.T) {
	text := "package p\n\n" + strings.Repeat("func Load() {\n\tLoad()\n}\n", code.MaxCounted)
	change, err := repo.InMemory(t.Context(), nil, map[string]string{"a.go": text})
	if err != nil {
		t.Fatal(err)
	}
	tools := reader{change: view.NewChange(nil, code.NewTree(change.Head), nil), seen: &view.Seen{}}
	got, err := tools.findSymbol(t.Context(), struct{ Name string }{"Load"}, 1000)
	if err != nil || !strings.Contains(got, "(At least 480 more definitions") || strings.Count(got, "(At least") != 2 {
		t.Errorf("%v:\n%s", err, got)
	}
}
