package review

import (
	"fmt"
	"strings"
	"testing"

	"reviewer/internal/testkit"
	"reviewer/provider"
	"reviewer/review/result"
)

// reviewOfEdit returns a function that reviews an edit, with a model that finds nothing.
func reviewOfEdit(b *testing.B, before, after texts) func(earlier *result.Result) *result.Result {
	b.Helper()
	r := testkit.NewRepo(b)
	r.Commit("Start", before)
	r.Commit("Edit", after)
	change := lastCommit(b, r)
	endpoint := testkit.NewEndpoint(testkit.Options{}, testkit.Script{}.Reply)
	b.Cleanup(endpoint.Close)
	opts := optionsFor(b, endpoint, provider.Limits{})
	return func(earlier *result.Result) *result.Result {
		opts.Prior.Run = earlier
		res, err := Run(b.Context(), change, opts)
		if err != nil || res.Status != result.Complete {
			b.Fatalf("the review did not complete: %v", err)
		}
		return res
	}
}

// Every other line of one file is edited. Ten times the lines should take about ten times as long.
func BenchmarkScatteredEdits(b *testing.B) {
	for _, shape := range []struct{ name, file, line string }{
		{"variables", "a.py", "x%d = %d\n"},
		{"one variable", "a.py", "total = %d + %d\n"},
		{"functions", "a.c", "int get%d(void) { return %d; }\n"},
		{"script", "a.sh", "MAX_%d=%d\n"},
	} {
		for _, lines := range []int{2_000, 20_000} {
			b.Run(fmt.Sprint(shape.name, "/", lines), func(b *testing.B) {
				var before, after strings.Builder
				for i := range lines {
					fmt.Fprintf(&before, shape.line, i, i%2)
					fmt.Fprintf(&after, shape.line, i, 0)
				}
				review := reviewOfEdit(b, texts{shape.file: before.String()}, texts{shape.file: after.String()})
				for b.Loop() {
					review(nil)
				}
			})
		}
	}
}

func BenchmarkRerunWithNothingChanged(b *testing.B) {
	before := texts{}
	after := texts{}
	for i := range 200 {
		name := fmt.Sprintf("part%dx", i)
		before[name+".go"] = goFile(name, 100)
		after[name+".go"] = goFile(name, 101)
	}
	review := reviewOfEdit(b, before, after)
	first := review(nil)
	for b.Loop() {
		review(first)
	}
}
