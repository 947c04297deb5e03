package rules

import (
	"slices"
	"testing"
)

func TestWhereImportsStartAndEnd(t *testing.T) {
	for markdown, want := range map[string][]string{
		"See\u00a0@a.md\u00a0and\u3000@b.md.": {"a.md", "b.md"},
		"`<!--` @a.md <!-- @b.md --> @c.md":   {"a.md", "c.md"},
		"@a.md\n<!-- no end\n@b.md":           {"a.md"},
	} {
		if got := importsIn(markdown); !slices.Equal(got, want) {
			t.Errorf("%q imports %q, want %q", markdown, got, want)
		}
	}
}
