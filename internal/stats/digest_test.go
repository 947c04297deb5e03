package stats

import (
	"slices"
	"testing"

	"reviewer/internal/store"
	"reviewer/review/result"
)

func TestFindingCountsOnceUnderTheAgentThatWasCharged(t *testing.T) {
	d := digestOf(&store.Run{Result: &result.Result{
		Usage:    result.Usage{Ledger: []result.Entry{{Stage: result.Find, Item: "contracts+safety", Model: "m"}}},
		Findings: []result.Finding{{RaisedBy: []string{"contracts", "safety", "other"}}},
	}})
	want := []source{{"contracts+safety", "m"}, {"other", noModel}}
	if got := d.Findings[0].Sources; !slices.Equal(got, want) {
		t.Errorf("counted under %v, want %v", got, want)
	}
}
