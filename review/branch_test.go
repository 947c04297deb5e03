package review

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"reviewer/checklist"
	"reviewer/internal/testkit"
	"reviewer/provider"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// reviewWithAllItems plays the finders of standard, confirms all claims, and returns the finders' opening requests.
func reviewWithAllItems(t *testing.T, change *repo.Change, find role) (*result.Result, []*testkit.Request) {
	t.Helper()
	var mu sync.Mutex
	var openings []*testkit.Request
	e := testkit.NewEndpoint(testkit.Options{}, func(r *testkit.Request) testkit.Reply {
		if r.Stage() != result.Find {
			return confirming(r)
		}
		mu.Lock()
		defer mu.Unlock()
		if r.Turn() == 0 {
			openings = append(openings, r)
		}
		return find(r)
	})
	defer e.Close()
	res, err := Run(t.Context(), change, optionsFor(t, e, provider.Limits{}))
	if err != nil {
		t.Fatal(err)
	}
	return res, openings
}

func isSweep(r *testkit.Request) bool { return strings.Contains(r.Task(), "Line-by-line sweep") }

func TestLaterItemsContinueTheFirstOnesConversation(t *testing.T) {
	sweep := answering(calling("grep", `{"pattern":"cents"}`), submitting(meanBug))
	res, openings := reviewWithAllItems(t, meanChange(t), func(r *testkit.Request) testkit.Reply {
		if isSweep(r) {
			return sweep(r)
		}
		return submitting()
	})
	if res.Status != result.Complete || len(res.Findings) != 1 || len(openings) != 2 {
		t.Fatalf("%s, %d findings, %d finders", res.Status, len(res.Findings), len(openings))
	}
	for _, r := range openings[1:] {
		sent := r.String()
		if !strings.HasPrefix(sent, openings[0].String()) || !strings.Contains(sent, "call grep") ||
			!strings.Contains(sent, "Divides by zero") || strings.Count(sent, "# Your task") != 2 {
			t.Errorf("not the first conversation and one more task:\n%s", sent)
		}
	}
}

func TestAFailureCountsOnlyAgainstItsOwnItem(t *testing.T) {
	for _, sweepFails := range []bool{true, false} {
		res, openings := reviewWithAllItems(t, meanChange(t), func(r *testkit.Request) testkit.Reply {
			if isSweep(r) == sweepFails {
				return testkit.Reply{Text: "It looks good."}
			}
			return answering(submitting(meanBug))(r)
		})
		if res.Status != result.Incomplete || len(res.Findings) != 1 || len(openings) != 2 {
			t.Fatalf("sweep fails %v: %s, %d findings, %d finders", sweepFails, res.Status, len(res.Findings), len(openings))
		}
		if openings[1].Continues() == sweepFails {
			t.Errorf("sweep fails %v: a conversation is continued if and only if it has finished", sweepFails)
		}
	}
}

func TestAnItemStartsAfreshIfTheFirstConversationOverflows(t *testing.T) {
	res, openings := reviewWithAllItems(t, meanChange(t), func(r *testkit.Request) testkit.Reply {
		switch {
		case r.Continues():
			return testkit.Reply{Status: 400, Text: "This model's maximum context length is 32000 tokens."}
		case isSweep(r):
			return submitting(meanBug)
		}
		return submitting()
	})
	last := openings[len(openings)-1]
	if res.Status != result.Complete || !strings.Contains(last.Task(), "mean.go:5 Divides by zero") {
		t.Errorf("%s %v:\n%s", res.Status, res.Problems, last.Task())
	}
}

func TestOnlyTheFirstItemReadsAChangeOfComments(t *testing.T) {
	const before = "package shop\n\n// Old words.\nvar text = `\n// a\n`\n\nvar rate = 1\n"
	for after, finders := range map[string]int{
		strings.Replace(before, "Old", "New", 1):                           1,
		strings.Replace(before, "// a", "// b", 1):                         2,
		strings.Replace(before, "var rate = 1", "/*\nvar rate = 1\n*/", 1): 2,
		strings.Replace(before, "var rate", "// var rate", 1):              2,
	} {
		r := testkit.NewRepo(t)
		r.Commit("Start", texts{"a.go": before})
		r.Commit("Edit", texts{"a.go": after})
		res, openings := reviewWithAllItems(t, lastCommit(t, r), answering())
		if res.Status != result.Complete || len(openings) != finders {
			t.Errorf("%q: %s with %d finders, not %d", after, res.Status, len(openings), finders)
		}
	}
}

func TestTrivialShardsWithTheSameReadersArePackedTogether(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("Add", texts{"mean.go": meanFile, "mean_test.go": "package shop\n\nvar want = 2\n", "README.md": "Use Mean.\n"})
	_, openings := reviewWithAllItems(t, lastCommit(t, r), answering())
	hasBoth := func(r *testkit.Request) bool {
		return strings.Contains(r.Task(), "var want = 2") && strings.Contains(r.Task(), "Use Mean.")
	}
	if len(openings) != 3 || !slices.ContainsFunc(openings, hasBoth) {
		t.Errorf("%d finders, where two should read the code and one the rest", len(openings))
	}
}

const rateBug = `{"file":"rate.go","line":3,"quote":"var rate = cents * 10000","title":"Mean divides the rate by zero",` +
	`"rationale":"It calls Mean() with nothing.","severity":"minor"}`

func TestOneCauseIsVerifiedOnceAndReportedWithItsOtherPlaces(t *testing.T) {
	first := strings.Replace(meanBug, "An empty list crashes it", "An empty list crashes Mean()", 1)
	judge := byTitle(map[string]ruling{
		"Mean divides the rate by zero": {Verdict: result.Duplicate, DuplicateOf: "Divides by zero"},
	})
	verify := func(r *testkit.Request) testkit.Reply {
		if len(r.Claims()) != 2 || !strings.Contains(r.Task(), "var rate") || !strings.Contains(r.Task(), "len(xs)") {
			t.Errorf("not both claims and their code:\n%s", r.Task())
		}
		return judge(r)
	}
	res := play(t, meanChange(t), answering(submitting(first, rateBug)), verify, judge)
	if len(res.Findings) != 1 || !slices.Equal(res.Findings[0].OtherPlaces, []result.Place{{File: "rate.go", Line: 3}}) {
		t.Errorf("%+v", res.Findings)
	}
}

func TestWhatStageOneNoticesIsVerifiedAndAddsNoMore(t *testing.T) {
	verify := func(r *testkit.Request) testkit.Reply {
		noticed := rateBug
		if r.Claims()[0].Title != "Divides by zero" {
			noticed = strings.Replace(meanBug, "Divides by zero", "A third", 1)
		}
		return calling("submit_verdicts", `{"verdicts":[{"finding_id":"C001","verdict":"confirmed"}],"findings":[`+noticed+`]}`)
	}
	res := play(t, meanChange(t), answering(submitting(meanBug)), verify, confirming)
	if len(res.Findings) != 2 || len(res.SetAside) != 0 {
		t.Fatalf("%+v", res.Findings)
	}
	if added := res.Findings[1]; added.Verdict != result.Confirmed || !slices.Equal(added.RaisedBy, []string{"judge"}) {
		t.Errorf("%+v", added)
	}
}

func TestAtQuickOnlyAnUnsureJudgeGetsALookUp(t *testing.T) {
	for _, firstVerdict := range []result.Verdict{result.Unsure, result.Confirmed} {
		lookedUp := false
		verify := func(r *testkit.Request) testkit.Reply {
			switch {
			case !r.Offers("grep"):
				return always(firstVerdict)(r)
			case r.Turn() == 0:
				return calling("grep", `{"pattern":"Mean"}`)
			}
			lookedUp = strings.Contains(r.String(), "no time for more look-ups")
			return confirming(r)
		}
		opts := cast(t, answering(submitting(meanBug)), verify, confirming)
		opts.Instructions.Depth = checklist.Quick
		res, err := Run(t.Context(), meanChange(t), opts)
		if err != nil || res.Findings[0].Verdict != result.Confirmed || lookedUp != (firstVerdict == result.Unsure) {
			t.Errorf("%s at first: looked up %v, %v, %+v", firstVerdict, lookedUp, err, res.Findings)
		}
	}
}

func TestStageTwoSeesAllSurvivorsAtOnce(t *testing.T) {
	change, script := shop(t)
	var ruled []int
	rule := func(r *testkit.Request) testkit.Reply {
		ruled = append(ruled, len(r.Claims()))
		return script.Reply(r)
	}
	res := play(t, change, script.Reply, script.Reply, rule)
	if !slices.Equal(ruled, []int{6}) || len(res.Findings) != 6 {
		t.Errorf("conversations of %v claims, and %d findings", ruled, len(res.Findings))
	}
}

func TestIntentKeepsALongMessageAmongMerges(t *testing.T) {
	long := "Merge the two parsers\n\n" + strings.Repeat("Why. ", 500) + "The end."
	messages := []string{long + "\n\nSigned-off-by: A <a@example.com>", "Fix a typo"}
	for i := range 40 {
		messages = append(messages, fmt.Sprintf("Merge branch 'main' into topic-%d", i))
	}
	got := intent(messages, maxMessagesBytes)
	if !strings.Contains(got, "The end.") || !strings.Contains(got, "Fix a typo") ||
		strings.Contains(got, "topic-") || strings.Contains(got, "Signed-off") {
		t.Error(got)
	}
	if got := intent([]string{"Merge pull request #7 from a/b\n\nAdd Mean"}, 100); !strings.Contains(got, "Add Mean") {
		t.Errorf("the only message is lost: %q", got)
	}
}
