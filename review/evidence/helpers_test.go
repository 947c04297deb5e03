package evidence

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reviewer/internal/testkit"
	"reviewer/review/code"
	"reviewer/review/repo"
)

// queryFor commits before and then after, and asks about the second commit with only its added lines shown.
func queryFor(t *testing.T, before, after files, deleted ...string) (*code.Tree, Query) {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Commit("Start", before)
	for _, path := range deleted {
		r.Git("rm", path)
	}
	r.Commit("Change", after)
	change := lastCommit(t, r)
	base := code.NewTree(change.Base)
	head := code.NewTree(change.Head)
	q := Query{Bytes: 6000}
	for _, f := range change.Files {
		d := must[*code.Diff](t)(code.NewDiff(base, head, f))
		q.Changed = append(q.Changed, *d)
		for _, e := range d.Edits {
			q.Shown = append(q.Shown, code.Span{Path: d.Path, Start: e.NewStart + 1, End: e.NewEnd})
		}
	}
	return head, q
}

// evidence returns the answer to q as "path (why): text" lines, and checks what every answer promises.
func evidence(t *testing.T, tree *code.Tree, q Query) string {
	t.Helper()
	var out strings.Builder
	taken := spanSet{}
	size := 0
	for _, span := range q.Shown {
		taken.add(span)
	}
	excerpts := must[[]Excerpt](t)(Find(t.Context(), tree, q))
	headings := map[string]bool{} // a prompt names each file once
	for _, e := range excerpts {
		if !headings[e.Path] {
			size += len(e.Path) + len(e.Why)
		}
		headings[e.Path] = true
		for i, line := range must[*code.File](t)(tree.File(e.Path)).Lines()[e.Start-1 : e.End] {
			if taken.has(e.Path, e.Start+i) {
				t.Errorf("%s:%d is repeated", e.Path, e.Start+i)
			}
			size += len(line) + 1
			fmt.Fprintf(&out, "%s (%s): %s\n", e.Path, e.Why, strings.TrimSpace(line))
		}
		taken.add(e.Span)
	}
	if size > q.Bytes {
		t.Errorf("%d bytes exceed the allowance of %d", size, q.Bytes)
	}
	if again := must[[]Excerpt](t)(Find(t.Context(), tree, q)); !slices.Equal(again, excerpts) {
		t.Errorf("the same query gave %v, then %v", excerpts, again)
	}
	return out.String()
}

func wantText(t *testing.T, got string, present, absent []string) {
	t.Helper()
	for _, text := range present {
		if !strings.Contains(got, text) {
			t.Errorf("%q is missing from:\n%s", text, got)
		}
	}
	for _, text := range absent {
		if strings.Contains(got, text) {
			t.Errorf("%q should not be in:\n%s", text, got)
		}
	}
}

type files = map[string]string

func must[T any](t *testing.T) func(T, error) T {
	return func(v T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// lastCommit returns the change that r's last commit made.
func lastCommit(t *testing.T, r *testkit.Repo) *repo.Change {
	t.Helper()
	opened := must[*repo.Repo](t)(repo.Open(t.Context(), r.Dir))
	t.Cleanup(func() { _ = opened.Close() })
	return must[*repo.Change](t)(opened.Change(t.Context(), repo.Selection{Commit: "HEAD"}))
}

func treeOf(t *testing.T, content files) *code.Tree {
	t.Helper()
	r := testkit.NewRepo(t)
	r.Commit("Start", content)
	return code.NewTree(lastCommit(t, r).Head)
}
