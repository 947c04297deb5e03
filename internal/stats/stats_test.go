package stats

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"reviewer/internal/history"
	"reviewer/internal/testkit"
	"reviewer/review/result"
)

const awkward = `<b>big</b>`

// sample has a branch whose second run found one finding fixed and one dismissed, and an incomplete run of another.
func sample(t *testing.T) history.Set {
	dir := testkit.NewRepo(t).Dir
	raised := func(title string, by ...string) result.Finding {
		return result.Finding{Title: title, Fingerprint: title, RaisedBy: by}
	}
	usage := func(model string, usd *float64) result.Usage {
		spend := result.Spend{Requests: 2, Retries: 1, PromptTokens: 100, OutputTokens: 10, CostUSD: usd}
		return result.Usage{Ledger: []result.Entry{
			{Stage: result.Find, Item: "sweep", Model: model, Spend: spend}, {Stage: result.Verify, Model: model, Spend: spend},
		}}
	}
	stays, fixed, declined := raised("stays", "sweep", "safety"), raised("fixed", "sweep"), raised("declined", "safety")
	small := result.Setup{Model: "small"}
	testkit.StoreRun(t, dir, "a", result.Result{
		StartedAt: testkit.Day(1), Seconds: 10, Setup: small, Usage: usage("small", new(0.25)), Findings: []result.Finding{stays, fixed, declined},
	})
	testkit.StoreRun(t, dir, "b", result.Result{
		StartedAt: testkit.Day(2), Since: testkit.Day(1), Seconds: 20, Setup: small, Usage: usage("small", new(0.0)), Findings: []result.Finding{stays},
		SetAside: []result.Aside{{Finding: fixed, By: result.ByFix}, {Finding: declined, By: result.ByDismissal}, {Finding: raised("false", "sweep"), By: result.ByVerify}},
	})
	testkit.StoreRun(t, dir, "c", result.Result{
		StartedAt: testkit.Day(400), HeadName: "other", Seconds: 90, Status: result.Incomplete, Problems: []string{awkward},
		Setup: result.Setup{Model: awkward}, Usage: usage(awkward, nil), Findings: []result.Finding{{Title: "marker", Mechanical: true}},
		Members: []result.Member{{Item: "sweep", Model: awkward, Failed: true}},
	})
	r, err := history.Load(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return history.Set{r}
}

func TestSums(t *testing.T) {
	set := sample(t)
	want := []string{
		"all 3 1 1 ≥$0.50 660 {4 1 1 0 2}",
		"small 2 0 0 $0.50 440 {3 1 1 0 1}", "(no model) 0 0 0 - 0 {1 0 0 0 1}", awkward + " 1 1 1 unknown 220 {0 0 0 0 0}",
		"sweep 3 1 1 ≥$0.25 330 {2 1 0 0 1}", "safety 0 0 0 - 0 {2 0 1 0 1}", "(built-in checks) 0 0 0 - 0 {1 0 0 0 1}", "(judge: verify) 3 1 0 ≥$0.25 330 {0 0 0 0 0}",
	}
	for _, source := range []string{"the runs", "the cache"} {
		s := Collect(set, history.Filter{}, time.UTC)
		var got []string
		for _, g := range slices.Concat([]*Group{s.Total}, s.Models, s.Items) {
			got = append(got, fmt.Sprintf("%s %d %d %d %s %s %v", g.Name, g.Runs, g.Incomplete, g.FailedMembers, g.Cost(), g.Tokens(), g.Findings))
		}
		if !slices.Equal(got, want) || s.Total.MedianSeconds != 20 || s.Total.P90Seconds != 90 || len(s.Days) != 3 {
			t.Errorf("from %s: %+v\n%s", source, s.Total, strings.Join(got, "\n"))
		}
	}
}

func TestPageKeepsTextAsText(t *testing.T) {
	var page strings.Builder
	if err := Collect(sample(t), history.Filter{}, time.UTC).HTML(&page, []string{awkward}); err != nil {
		t.Fatal(err)
	}
	for part, wanted := range map[string]bool{
		"&lt;b&gt;big": true, "by week": true, `<rect class="fixed"`: true, "default-src &#39;none&#39;": true,
		awkward: false, "NaN": false, "ZgotmplZ": false, "http:": false, "https:": false, "<script": false,
	} {
		if strings.Contains(page.String(), part) != wanted {
			t.Errorf("the page holding %q is %t", part, !wanted)
		}
	}
}
