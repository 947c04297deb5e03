package checklist

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"reviewer/internal/problem"
)

func TestEachDepthHasItsSet(t *testing.T) {
	for depth, want := range map[Depth]string{
		Quick:    "review",
		Standard: "sweep* contracts safety",
		Thorough: "correctness* error-handling concurrency api-contracts security performance tests* architecture",
	} {
		items, err := Select(Choice{Depth: depth})
		var got []string
		for _, item := range items {
			got = append(got, item.ID+map[bool]string{true: "*"}[item.Tests])
		}
		if err != nil || strings.Join(got, " ") != want {
			t.Errorf("%s: %v, %v", depth, got, err)
		}
	}
}

func TestOnlyReachesEverySet(t *testing.T) {
	items, err := Select(Choice{Depth: Quick, Only: []string{" Security", "sweep", "security"}})
	if got := IDs(items); err != nil || !slices.Equal(got, []string{"security", "sweep"}) {
		t.Errorf("%v, %v", got, err)
	}
}

func TestAnItemReadsTheSameHoweverItWasSaved(t *testing.T) {
	const clean = "---\ntitle: Money\ntests: true\n---\nWhole cents.\nNo floats.\n"
	want := Item{ID: "money", Title: "Money", Tests: true, Text: "Whole cents.\nNo floats."}
	for _, saved := range []string{clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "\n\n" + clean + "\n\n"} {
		if got, err := Parse("20-Money.MD", []byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: %+v, %v", saved, got, err)
		}
	}
}

func TestABadItemIsNamed(t *testing.T) {
	for _, saved := range []string{"", "---\ntitle: x\n---\n", "---\ncolour: red\n---\nText", strings.Repeat("x", maxItemBytes+1)} {
		if _, err := Parse("bad.md", []byte(saved)); err == nil || !strings.Contains(err.Error(), "bad.md") || problem.Hint(err) == "" {
			t.Errorf("%.30q: %v", saved, err)
		}
	}
}
