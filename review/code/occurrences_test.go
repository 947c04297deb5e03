package code

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reviewer/review/lang/lex"
)

func manyNames(lines int) *File {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "x%d = obj.x%d + 1x%d + 42 + é%d # x%d\n", i, i/2, i, i, i+1)
	}
	return fileOf("a.py", text.String())
}

func TestOccurrencesAreTheSameOnceAFileIsIndexed(t *testing.T) {
	f := manyNames(1000)
	for i := range 3 * scansBeforeIndex {
		for _, term := range []string{fmt.Sprint("x", i), fmt.Sprint("é", i), "obj", "obj.x7", "42", "1x7", "x", ""} {
			got := slices.Collect(f.Occurrences(term))
			if want := slices.Collect(lex.Occurrences(f.Code(), term)); !slices.Equal(got, want) {
				t.Fatalf("search %d: %q stands at %v, want %v", i, term, got, want)
			}
			got = slices.Collect(f.RawOccurrences(term))
			if want := slices.Collect(lex.Occurrences(f.RawText, term)); !slices.Equal(got, want) {
				t.Fatalf("search %d: %q stands at %v in the raw text, want %v", i, term, got, want)
			}
		}
	}
	if f.offsets.byWord == nil {
		t.Error("the file was never indexed")
	}
}

func BenchmarkOccurrencesOfEveryName(b *testing.B) {
	const lines = 20_000
	for b.Loop() {
		f := manyNames(lines)
		for i := range lines {
			_ = slices.Collect(f.Occurrences(fmt.Sprint("x", i)))
		}
	}
}
