package search

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"reviewer/internal/history"
	"reviewer/internal/testkit"
	"reviewer/review/result"
)

func setOf(t *testing.T, results ...result.Result) history.Set {
	t.Helper()
	dir := testkit.NewRepo(t).Dir
	for i, res := range results {
		res.StartedAt = testkit.Day(i + 1)
		testkit.StoreRun(t, dir, fmt.Sprint("run", i), res)
	}
	r, err := history.Load(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return history.Set{r}
}

func find(t *testing.T, set history.Set, query string) *Results {
	t.Helper()
	r, err := Find(set, history.Filter{}, query)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// order writes the hits by their places in their runs.
func order(r *Results) (s string) {
	for _, hit := range r.Hits {
		s += fmt.Sprint(hit.Index)
	}
	return s + map[bool]string{true: "?"}[r.Partial]
}

func TestWordsAreRanked(t *testing.T) {
	set := setOf(t, result.Result{Findings: []result.Finding{
		{Title: "Slow loop", Rationale: "It also leaks a handle"},
		{Title: "retryConnect leaks its goroutine", File: "nats/client.go"},
		{Title: "Утечка памяти", Rationale: "空指针导致崩溃"},
		{Title: "The idle query is unbounded", Quote: "max_rows = id"},
	}})
	for query, want := range map[string]string{
		"leak": "10", "LEAKING": "10", "leaks handle": "0", "leak zebra goroutine": "10?", "zebra": "", "eak": "",
		"connect": "1", "retryconnect": "1", "retryConnect()": "1", "nats/client.go": "1", "client/nats": "",
		"утечка": "2", "指针": "2", "针指": "", "queries": "3", "maxRows": "3", "id": "3", "ha": "",
	} {
		if got := order(find(t, set, query)); got != want {
			t.Errorf("%q gave %q, want %q", query, got, want)
		}
	}
	for _, query := range []string{"", " ?! ", strings.Repeat("x", MaxQueryBytes+1)} {
		if _, err := Find(set, history.Filter{}, query); err == nil {
			t.Errorf("%.10q was accepted", query)
		}
	}
}

func TestRepeatsFoldIntoTheNewestRun(t *testing.T) {
	same := result.Result{Findings: testkit.Titled("leak")}
	hits := find(t, setOf(t, same, same, same, result.Result{}), "leak").Hits
	if len(hits) != 1 || hits[0].Name != "run2" || hits[0].Repeats != 2 {
		t.Errorf("got %d hits: %+v", len(hits), hits)
	}
}

// A thesaurus gives texts about crashes one direction, and all others another.
type thesaurus struct {
	name    string
	sent    []string
	failsAt int // the number of texts from which it fails, or 0
}

func (e *thesaurus) Identity() string { return e.name }

func (e *thesaurus) Embed(_ context.Context, texts []string) (vectors [][]float32, err error) {
	if e.failsAt > 0 && len(e.sent) >= e.failsAt {
		return nil, errors.New("no credit")
	}
	for _, text := range texts {
		vector := []float32{-0.02, 0.03}
		if strings.Contains(text, "crash") || strings.Contains(text, "panic") {
			vector = []float32{0.04, 0.01}
		}
		e.sent, vectors = append(e.sent, text), append(vectors, vector)
	}
	return vectors, nil
}

func TestMeaningIsPaidForOnce(t *testing.T) {
	findings := testkit.Titled("slow", "panics on nil", "a crash")
	for i := range batchSize {
		findings = append(findings, result.Finding{Title: fmt.Sprint("filler ", i), Quote: "code"})
	}
	set := setOf(t, result.Result{Findings: findings})
	for _, step := range []struct {
		embedder *thesaurus
		sent     int
	}{
		{&thesaurus{failsAt: 2}, 1 + batchSize}, {&thesaurus{}, 1 + 3}, {&thesaurus{}, 1}, {&thesaurus{name: "other"}, 1 + len(findings)},
	} {
		r, e := find(t, set, "crash"), step.embedder
		err := r.AddMeaning(t.Context(), map[*history.Repository]Embedder{set[0]: e}, func(string, ...any) {})
		if (err != nil) != (e.failsAt > 0) || len(e.sent) != step.sent || strings.Contains(fmt.Sprint(e.sent), "code") {
			t.Fatalf("sent %q, want %d texts and no code: %v", e.sent, step.sent, err)
		}
		if err == nil && !strings.HasPrefix(order(r), "210") {
			t.Errorf("ranked %s", order(r))
		}
	}
}
