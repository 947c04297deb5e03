package fix

import (
	"strings"
	"testing"

	"reviewer/review/result"
)

func TestTheFixerIsToldOfAFindingsOtherPlaces(t *testing.T) {
	f := result.Finding{File: "a.go", Line: 3, OtherPlaces: []result.Place{{File: "b.go", Line: 7}}}
	if said := statement(f); !strings.Contains(said, "b.go:7") {
		t.Error(said)
	}
}
