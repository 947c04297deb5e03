package e2e

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"reviewer/internal/history"
	"reviewer/internal/store"
	"reviewer/internal/testkit"
	"reviewer/report"
	"reviewer/review/result"
)

func TestStoredResultsOpenWhole(t *testing.T) {
	paths, _ := filepath.Glob("testdata/stored/*/findings.json")
	rarer, _ := filepath.Glob("testdata/stored/*/runs/*.json")
	if len(paths) == 0 || len(rarer) == 0 {
		t.Fatal("no stored results")
	}
	for _, path := range append(paths, rarer...) {
		run, err := store.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		var again bytes.Buffer
		stored, _ := os.ReadFile(path)
		if err := report.JSON(&again, run.Result); err != nil {
			t.Fatal(err)
		}
		checkKept(t, path, stored, again.Bytes())
	}
}

// checkKept checks that every value of stored stands in the same place in again, which may have more.
func checkKept(t *testing.T, place string, stored, again json.RawMessage) {
	t.Helper()
	var objects [2]map[string]json.RawMessage
	var lists [2][]json.RawMessage
	switch {
	case json.Unmarshal(stored, &objects[0]) == nil && json.Unmarshal(again, &objects[1]) == nil:
		for key, value := range objects[0] {
			checkKept(t, place+"."+key, value, objects[1][key])
		}
	case json.Unmarshal(stored, &lists[0]) == nil && json.Unmarshal(again, &lists[1]) == nil && len(lists[0]) == len(lists[1]):
		for i, value := range lists[0] {
			checkKept(t, place, value, lists[1][i])
		}
	case !bytes.Equal(stored, again):
		t.Errorf("%s was %s, and is %s", place, stored, again)
	}
}

func TestStoredDismissalsOpenWhole(t *testing.T) {
	stored, err := os.ReadFile("testdata/stored/v1/dismissed.toml")
	if err != nil {
		t.Fatal(err)
	}
	want := store.Dismissal{
		ID: "do5ural2", File: "stats/mean.go", Line: 7, Title: "sum overflows", Reason: "Totals stay far below that", Date: "2027-01-04",
		Quote: "\t\tsum += x", Rationale: "Ordinary input shows it: sum overflows.", Within: "Mean",
	}
	for _, saved := range [][]byte{stored, append([]byte("\uFEFF\r\n"), bytes.ReplaceAll(stored, []byte("\n"), []byte("\r\n\r\n"))...)} {
		r := testkit.NewRepo(t)
		r.Write(map[string]string{store.DismissedFile: string(saved)})
		if read, err := store.ReadDismissals(r.Dir); err != nil || len(read.All) != 1 || read.All[0] != want {
			t.Errorf("%+v, %v", read, err)
		}
	}
}

// storeOfV1 is what 1.0.0 stored for two runs. Its README says what was done to them.
const storeOfV1 = "testdata/stored/v1-store"

// loadStoreOfV1 copies the runs and dismissals into a new repository, and lists them.
func loadStoreOfV1(t *testing.T) *history.Repository {
	t.Helper()
	dir := testkit.NewRepo(t).Dir
	if err := os.CopyFS(filepath.Join(dir, ".reviewer"), os.DirFS(storeOfV1+"/reviewer")); err != nil {
		t.Fatal(err)
	}
	r, err := history.Load(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	if len(r.Entries) != 2 || r.Damaged != nil || r.DismissalsErr != nil {
		t.Fatalf("listed %d runs, skipped %v, dismissals: %v", len(r.Entries), r.Damaged, r.DismissalsErr)
	}
	return r
}

func TestStoredRunFoldersOpenWhole(t *testing.T) {
	r := loadStoreOfV1(t)
	var exported bytes.Buffer
	if err := history.Export(t.Context(), &exported, history.Set{r}.Items(history.Filter{}), true); err != nil {
		t.Fatal(err)
	}
	exportedByV1, err := os.ReadFile(storeOfV1 + "/export.json")
	if err != nil {
		t.Fatal(err)
	}
	checkKept(t, "export", exportedByV1, exported.Bytes())
	if r.Entries[0].Kind != result.Recheck || r.Entries[1].Kind != result.Review {
		t.Errorf("the runs are a %s and a %s, want a recheck and a review", r.Entries[0].Kind, r.Entries[1].Kind)
	}
}

func TestStoredRunsOpenInTheBranchsList(t *testing.T) {
	r := loadStoreOfV1(t)
	t.Chdir(r.Root)
	name := r.Entries[1].BranchName()
	if out, err := exec.Command("git", "symbolic-ref", "HEAD", "refs/heads/"+name).CombinedOutput(); err != nil {
		t.Fatal(err, string(out))
	}
	r, err := history.Load(t.Context(), ".")
	if err != nil {
		t.Fatal(err)
	}
	fates := map[string][]store.Fate{}
	for _, f := range r.Branch().Findings {
		fates[f.Title] = append(fates[f.Title], f.Fate)
	}
	for _, e := range r.Entries {
		d, err := r.Detail(e)
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range d.Findings {
			got := fates[f.Title]
			if len(got) != 1 || f.Outcome != store.Folded && got[0] != f.Outcome.Fate() {
				t.Errorf("%q was %s in %s, and is listed as %v", f.Title, f.Outcome, e.Name, got)
			}
		}
	}
}

func TestStoredStateIsKeptWhenItChanges(t *testing.T) {
	r := loadStoreOfV1(t)
	for _, e := range r.Entries {
		path := filepath.Join(e.Dir, store.StateFile)
		before, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := r.Store.Comment(e.Dir, store.Comment{At: time.Now(), Text: "new"}); err != nil {
			t.Fatal(err)
		}
		state, err := r.Store.State(e.Dir)
		if err != nil || len(state.Comments) != e.Comments+1 {
			t.Fatalf("%s has the comments %v: %v", e.Name, state.Comments, err)
		}
		state.Comments = state.Comments[:e.Comments]
		after, err := json.Marshal(state)
		if err != nil {
			t.Fatal(err)
		}
		checkKept(t, path, before, after)
	}
}
