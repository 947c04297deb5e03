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
	for _, saved := range []string{clean, "\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), "\n\n" + clean + "\n\n"} {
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

func TestATeamsItemsAddAndReplace(t *testing.T) {
	custom, err := ParseCustom([]File{
		{"money.md", []byte("Cents.")}, {"1-Sweep.md", []byte("Ours.")}, {"safety.md", []byte("---\ndepths: []\n---\nOnly by name.")},
	})
	if err != nil {
		t.Fatal(err)
	}
	items, err := Select(Choice{Depth: Standard, Custom: custom})
	if got := IDs(items); err != nil || !slices.Equal(got, []string{"sweep", "contracts", "money"}) || items[0].Text != "Ours." {
		t.Errorf("%v, %v", got, err)
	}
}

func TestMarkdownReadsBack(t *testing.T) {
	item, err := Parse("a.md", []byte("---\nfor: Documents\npaths: ['*.md']\ndepths: []\nmodel: m\nwhen: Is it new?\n---\nText."))
	if err != nil || item.When.Ask != "Is it new?" || item.Role.Model != "m" || item.For != ForDocuments {
		t.Fatalf("%+v, %v", item, err)
	}
	markdown, _ := item.Markdown()
	if again, err := Parse("a.md", []byte(markdown)); err != nil || !reflect.DeepEqual(again, item) {
		t.Errorf("%q gives %+v, %v", markdown, again, err)
	}
}

func TestJoinLeavesApartWhatNeedsItsOwnAgent(t *testing.T) {
	items := []Item{{ID: "a"}, {ID: "model", Role: Role{Model: "m"}}, {ID: "member", MemberOf: "a"}, {ID: "paths", Paths: []string{"x"}}, {ID: "b"}}
	if got := IDs(Join(items)); !slices.Equal(got, []string{"a+b", "model", "member", "paths"}) {
		t.Errorf("got %v", got)
	}
}
