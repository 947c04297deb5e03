package source

import "testing"

func TestLineEndsAreToldOnlyWhenOneChanges(t *testing.T) {
	const mixed = "a\nb\nc\r\nd\n"
	for after, want := range map[string]bool{
		"new\n" + mixed:      false,
		"b\nc\r\nd\n":        false,
		"new\r\n" + mixed:    true,
		"A\r\nb\nC\nd\n":     true,
		"a\r\nb\r\nc\r\nd\n": true,
	} {
		if got := Compare(open(mixed), open(after)).FormChanges; (len(got) > 0) != want {
			t.Errorf("%q: told %q", after, got)
		}
	}
}
