package glob

import (
	"strings"
	"testing"
)

func TestChoices(t *testing.T) {
	for glob, want := range map[string]int{
		"a,b": 1, "*.{go,py}": 2, "{a,b}/{c,d,e}": 6, "{a,{b,c}{d,e}}": 5, "{,a}": 2, `\{a,b\}`: 1, `{a\,b,c}`: 2,
	} {
		if got := choices(glob); got != want {
			t.Errorf("%s has %d choices, want %d", glob, got, want)
		}
	}
}

func TestGlobsPastALimitAreRefused(t *testing.T) {
	const digits = "{0,1,2,3,4,5,6,7,8,9}"
	if err := Check(strings.Repeat(digits, 3), strings.Repeat("a", maxBytes)); err != nil {
		t.Errorf("at the limits: %v", err)
	}
	for glob, want := range map[string]string{
		strings.Repeat(digits, 3) + "{a,b}":      "over 1000 choices",
		strings.Repeat("{a,a}", 64):              "over 1000 choices",
		"{" + strings.Repeat("{a,a}", 64) + ",}": "over 1000 choices",
		strings.Repeat("a", maxBytes+1):          "over 4096 bytes",
	} {
		if err := Check(glob); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", glob, err, want)
		}
	}
}
