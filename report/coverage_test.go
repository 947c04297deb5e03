package report

import (
	"fmt"
	"strings"
	"testing"

	"reviewer/review/result"
)

func TestALongListOfSkippedFilesIsCutAndCounted(t *testing.T) {
	var r result.Result
	for i := range 150 {
		r.Files = append(r.Files, result.File{Path: fmt.Sprintf("f%d.go", i), Status: result.Skipped, Reason: "excluded"})
	}
	var d document
	d.notReviewed(&r)
	text := strings.Join(d.blocks, "\n")
	if !strings.Contains(text, "150 files skipped") || !strings.Contains(text, "and 50 more") ||
		strings.Contains(text, "f100.go") {
		t.Error(text)
	}
}

func TestAStatusSaysThatTheModelHasNotAnsweredYet(t *testing.T) {
	for done, want := range []string{"waiting for the model", "no token count yet"} {
		if got := (Status{Stages: []StageCount{{"finding", done, 4}}}).String(); !strings.Contains(got, want) {
			t.Errorf("with %d done: %s", done, got)
		}
	}
}

func TestAQuoteAfterAnAddressIsNoPartOfIt(t *testing.T) {
	if got := inline(`curl "https://h/x?a=1" fails`); got != "curl \"`https://h/x?a=1`\" fails" {
		t.Error(got)
	}
}
