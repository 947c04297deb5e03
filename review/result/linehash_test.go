package result

import (
	"slices"
	"testing"
)

// The expected values are those that github/codeql-action publishes for its own implementation.
func TestLineHashesMatchGitHub(t *testing.T) {
	for _, test := range []struct{ lines, want []string }{
		{nil, nil},
		{
			[]string{" hello; \t", "world!!!", "", "", "  \t\tGreetings", " End"},
			[]string{
				"e9496ae3ebfced30:1", "fb7c023a8b9ccb3f:1", "ce8ba1a563dcdaca:1",
				"e20e36e16fcb0cc8:1", "b3edc88f2938467e:1", "c8e28b0b4002a3a0:1",
			},
		},
		{
			slices.Repeat([]string{"Lorem ipsum dolor sit amet."}, 10),
			[]string{
				"a7f2ff13bc495cf2:1", "a7f2ff13bc495cf2:2", "a7f2ff13bc495cf2:3", "a7f2ff13bc495cf2:4",
				"a7f2ff13bc495cf2:5", "a7f2ff13bc495cf2:6", "a7f2ff1481e87703:1", "a9cf91f7bbf1862b:1",
				"55ec222b86bcae53:1", "cc97dc7b1d7d8f7b:1",
			},
		},
	} {
		if got := LineHashes(test.lines); !slices.Equal(got, test.want) {
			t.Errorf("LineHashes(%q) = %q, want %q", test.lines, got, test.want)
		}
	}
}
