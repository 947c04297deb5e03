package code

import (
	"testing"

	"pgregory.net/rapid"
)

func TestTrigramsNeverHideAMatch(t *testing.T) {
	piece := rapid.StringOfN(rapid.RuneFrom([]rune("abKkKſSé \n")), 0, 80, -1)
	for seed := range 300 {
		before, match, after := piece.Example(seed), piece.Example(seed+1000), piece.Example(seed+2000)
		if !trigramsOf(before + match + after).mayHold(foldCase(match)) {
			t.Errorf("%q is hidden between %q and %q", match, before, after)
		}
	}
	if trigramsOf("func load(path string) error").mayHold("unrelated words") {
		t.Error("nothing is sifted out")
	}
}
