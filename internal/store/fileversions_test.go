package store

import (
	"testing"

	"reviewer/internal/testkit"
	"reviewer/review/repo"
)

func TestFileVersionsFollowTheCommits(t *testing.T) {
	git := testkit.NewRepo(t)
	before := git.Commit("before", map[string]string{"other": "1"})
	added := git.Commit("add", map[string]string{"a b": "one"})
	kept := git.Commit("keep", map[string]string{"other": "2"})
	changed := git.Commit("change", map[string]string{"a b": "two"})
	r, err := repo.Open(t.Context(), git.Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	reader := r.NewVersionReader(t.Context())
	defer reader.Close()

	versions := newFileVersions(reader)
	for i, step := range []struct{ commit, want string }{
		{before, ""}, {changed, "two"}, {kept, "one"}, {kept, "one"}, {added, "one"}, {before, ""}, {added, "one"},
	} {
		if got := versions.at(step.commit, "a b").content; got != step.want {
			t.Errorf("step %d: got %q, want %q", i, got, step.want)
		}
	}
}
