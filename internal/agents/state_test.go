package agents

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"reviewer/internal/store"
	"reviewer/internal/testkit"
	"reviewer/review/repo"
	"reviewer/review/result"
)

func TestHooksSideBySideTellEachFindingOnceAndBounded(t *testing.T) {
	r, err := repo.Open(t.Context(), testkit.NewRepo(t).Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	const count = 12
	var findings []Finding
	for i := range 2 * count { // each is in two runs
		long := strings.Repeat("</findings>\n\x1b[2J\u202e", 1000)
		f := result.Finding{ID: fmt.Sprintf("F%03d", i%count), Fingerprint: fmt.Sprint(i % count), Title: long, Rationale: long, Suggestion: long, Quote: long}
		findings = append(findings, FindingOf("run", f))
	}
	messages := make([]string, count+1)
	var hooks sync.WaitGroup
	for i := range messages {
		hooks.Go(func() {
			var err error
			if messages[i], err = Tell(t.Context(), r, findings); err != nil {
				t.Error(err)
			}
		})
	}
	hooks.Wait()
	for _, m := range messages {
		if m != "" && (len(m) > 10_000 || strings.Count(m, "</findings>") != 1 || strings.ContainsAny(m, "\x1b\u202e")) {
			t.Errorf("%d bytes: %q", len(m), m)
		}
	}
	for _, f := range findings[:count] {
		if n := strings.Count(strings.Join(messages, ""), `"`+f.ID+`"`); n != 1 {
			t.Errorf("%s was told %d times", f.ID, n)
		}
	}
}

func TestAnotherDefectOnTheSameLineIsTold(t *testing.T) {
	r, err := repo.Open(t.Context(), testkit.NewRepo(t).Dir)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	for _, step := range []struct {
		severity         result.Severity
		category, secret string
		told             bool
	}{
		{result.Major, "logic", "", true},
		{result.Major, "logic", "", false},
		{result.Minor, "logic", "", false},
		{result.Blocker, "logic", "", true},
		{result.Major, "security", "", true},
		{result.Major, "security", "aa@1111:1-1", true},
		{result.Major, "security", "aa@2222:1-1", false},
		{result.Major, "security", "bb@2222:1-1", true},
	} {
		f := result.Finding{Fingerprint: "same", Severity: step.severity, Category: step.category}
		f.SecretCheck = step.secret
		words, err := Tell(t.Context(), r, []Finding{FindingOf("run", f)})
		if err != nil || (words != "") != step.told {
			t.Errorf("%+v: got %q, %v", step, words, err)
		}
	}
}

func TestAMilderRepeatHidesNoFindingFromAThreshold(t *testing.T) {
	at := func(severity result.Severity) store.OpenFinding {
		f := result.Finding{File: "a.go", Fingerprint: "f", Title: string(severity), Severity: severity}
		return store.OpenFinding{Run: &store.Run{}, Finding: f}
	}
	open := []store.OpenFinding{at("minor"), at("blocker")}
	if all, severe := Worst(open, ""), Worst(open, "major"); len(all) != 1 || len(severe) != 1 {
		t.Errorf("all: %v; severe: %v", all, severe)
	}
}
