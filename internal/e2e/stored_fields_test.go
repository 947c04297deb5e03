package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"reviewer/internal/agents"
	"reviewer/internal/config"
	"reviewer/internal/queue"
	"reviewer/internal/store"
	"reviewer/internal/testkit"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// everyFieldOfV1 has what 1.0.0 stored for its rarer fields, and for settings. Its README lists the files.
const everyFieldOfV1 = "testdata/stored/v1-every-field"

// forEachRelease runs a test on the files that each release stored for the same steps.
func forEachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	t.Helper()
	for _, folder := range []string{everyFieldOfV1, "testdata/stored/v1.1"} {
		t.Run(filepath.Base(folder), func(t *testing.T) { test(t, folder) })
	}
}

func readStored(t *testing.T, folder, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func asJSON[T any](t *testing.T, value T) json.RawMessage {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestStoredSettingsKeepTheirValues(t *testing.T) {
	folder, err := filepath.Abs(everyFieldOfV1 + "/settings")
	if err != nil {
		t.Fatal(err)
	}
	env := map[string]string{"XDG_CONFIG_HOME": folder}
	cfg, err := config.Load(config.Sources{Getenv: func(name string) string { return env[name] }})
	if err != nil {
		t.Fatal(err)
	}
	today := map[string]config.Value{}
	for _, value := range cfg.Values(nil) {
		today[value.Key] = value
	}
	var listedByV1 []config.Value
	if err := json.Unmarshal(readStored(t, folder, "list.json"), &listedByV1); err != nil || len(listedByV1) == 0 {
		t.Fatalf("%d settings: %v", len(listedByV1), err)
	}
	for _, was := range listedByV1 {
		if is := today[was.Key]; is.Text != was.Text || !slices.Equal(is.Items, was.Items) {
			t.Errorf("%s was %q, and is %q", was.Key, was.Text, is.Text)
		}
	}
}

func TestStoredDismissalsKeepEveryField(t *testing.T) { forEachRelease(t, checkDismissals) }

func checkDismissals(t *testing.T, folder string) {
	stored := readStored(t, folder, "dismissed.toml")
	r := testkit.NewRepo(t)
	r.Write(map[string]string{store.DismissedFile: string(stored)})
	read, err := store.ReadDismissals(r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]store.Dismissal{}
	for _, dismissal := range read.All {
		byID[dismissal.ID] = dismissal
	}
	again, err := toml.Marshal(map[string]map[string]store.Dismissal{"dismissed": byID})
	if err != nil {
		t.Fatal(err)
	}
	checkKept(t, "dismissed", dismissalsAsJSON(t, stored), dismissalsAsJSON(t, again))
}

// dismissalsAsJSON keeps every key of the entries, whether or not the program knows it.
func dismissalsAsJSON(t *testing.T, file []byte) json.RawMessage {
	t.Helper()
	var decoded struct{ Dismissed map[string]map[string]any }
	if err := toml.Unmarshal(file, &decoded); err != nil || len(decoded.Dismissed) == 0 {
		t.Fatalf("no dismissals in %s: %v", file, err)
	}
	return asJSON(t, decoded.Dismissed)
}

func TestStoredEndedJobsAreListedWhole(t *testing.T) { forEachRelease(t, checkEndedJobs) }

func checkEndedJobs(t *testing.T, folder string) {
	gitDir := t.TempDir()
	if err := os.CopyFS(filepath.Join(gitDir, "reviewer", "queue"), os.DirFS(folder+"/queue")); err != nil {
		t.Fatal(err)
	}
	jobs, err := queue.Open(t.TempDir(), gitDir).List()
	if err != nil || len(jobs) != 4 {
		t.Fatalf("listed %d jobs: %v", len(jobs), err)
	}
	for _, job := range jobs {
		checkKept(t, job.ID, readStored(t, folder, "queue/ended/"+job.ID+".json"), asJSON(t, job))
	}
}

func TestStoredStopHookStateStillHolds(t *testing.T) { forEachRelease(t, checkStopHookState) }

func checkStopHookState(t *testing.T, folder string) {
	work := testkit.NewRepo(t)
	work.Commit("Start", nil)
	work.Write(map[string]string{store.Dir + "/.agent-hook.json": string(readStored(t, folder, "agent-hook.json"))})
	tells := func(findings ...result.Finding) bool {
		r, err := repo.Open(t.Context(), work.Dir)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		var open []agents.Finding
		for _, f := range findings {
			open = append(open, agents.FindingOf("run", f))
		}
		words, err := agents.Tell(t.Context(), r, open)
		if err != nil {
			t.Fatal(err)
		}
		return words != ""
	}
	run, err := store.Read(folder + "/runs/since.json")
	if err != nil || len(run.Findings) == 0 {
		t.Fatalf("no findings: %v", err)
	}

	if !tells(result.Finding{Fingerprint: "new", Severity: result.Major}) { // this rewrites the state
		t.Error("a new finding was not told")
	}
	if tells(run.Findings...) {
		t.Error("a finding was told again")
	}
	work.Git("checkout", "-q", "-b", "feature")
	if tells(result.Finding{Fingerprint: "newer", Severity: result.Major}) {
		t.Error("the branch is no longer snoozed")
	}
}
