package review

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"reviewer/checklist"
	"reviewer/internal/testkit"
	"reviewer/provider"
	"reviewer/review/judge"
	"reviewer/review/result"
)

func TestTheVerifierIsShownEveryPlaceThatAClaimNames(t *testing.T) {
	var far strings.Builder
	for line := 1; line <= 300; line++ {
		fmt.Fprintf(&far, "mark%d = 0\n", line)
	}
	r := testkit.NewRepo(t)
	r.Commit("Start", texts{"web/ui/deep/form.py": far.String()})
	r.Commit("Add Mean", texts{"mean.go": meanFile})
	change := lastCommit(t, r)
	for _, named := range []string{
		"form.py:100,200", "web/ui/deep/form.py:100 and 200", "web/.../form.py:100-200", "deep/form.py:100, form.py:200",
	} {
		verify := func(r *testkit.Request) testkit.Reply {
			if !strings.Contains(r.Task(), "mark100 =") || !strings.Contains(r.Task(), "mark200 =") {
				t.Errorf("%s is not shown:\n%s", named, r.Task())
			}
			return confirming(r)
		}
		claim := strings.Replace(meanBug, "crashes it", "crashes it ("+named+")", 1)
		play(t, change, answering(submitting(claim)), verify, confirming)
	}
}

func TestAFileIsFoundByItsNameAmongTheFindersOwn(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("Start", texts{"mean.go": meanFile})
	r.Commit("Copy Mean", texts{"stats/mean.go": meanFile + "\nvar more = 1\n"})
	res := play(t, lastCommit(t, r), answering(submitting(meanBug)), confirming, confirming)
	if len(res.Findings) != 1 || res.Findings[0].File != "stats/mean.go" {
		t.Errorf("%+v", res.Findings)
	}
}

func TestAFindersDoubtGoesToTheVerifierAndNotIntoTheReport(t *testing.T) {
	const doubt = "whether a caller passes an empty list"
	told := false
	verify := func(r *testkit.Request) testkit.Reply {
		told = strings.Contains(r.Task(), doubt)
		return confirming(r)
	}
	claim := strings.Replace(meanBug, "{", `{"unchecked":"`+doubt+`",`, 1)
	res := play(t, meanChange(t), answering(submitting(claim)), verify, confirming)
	if !told || len(res.Findings) != 1 || strings.Contains(res.Findings[0].Rationale, doubt) {
		t.Errorf("told %v, %+v", told, res.Findings)
	}
}

func TestStageTwoIsToldOfTheRepeatsThatStageOneSaw(t *testing.T) {
	first := strings.Replace(meanBug, "An empty list crashes it", "An empty list crashes Mean()", 1)
	verify := byTitle(map[string]ruling{
		"Mean divides the rate by zero": {Verdict: result.Duplicate, DuplicateOf: "Divides by zero"},
	})
	told := false
	rule := func(r *testkit.Request) testkit.Reply {
		told = strings.Contains(r.Task(), "one cause with C001")
		return confirming(r)
	}
	res := play(t, meanChange(t), answering(submitting(first, rateBug)), verify, rule)
	if !told || len(res.Findings) != 2 { // stage 2 has the last word
		t.Errorf("told %v, %+v", told, res.Findings)
	}
}

func TestItemsThatShareAFinderAreEachNamedInItsFindings(t *testing.T) {
	res, _ := reviewWithAllItems(t, meanChange(t), func(r *testkit.Request) testkit.Reply {
		if isSweep(r) {
			return submitting()
		}
		return submitting(meanBug)
	})
	if len(res.Findings) != 1 || !slices.Equal(res.Findings[0].RaisedBy, []string{"contracts", "safety"}) {
		t.Errorf("%+v", res.Findings)
	}
}

func TestTheFirstFindersClaimsAreVerifiedWhileTheOthersRead(t *testing.T) {
	verified := make(chan struct{})
	verifiers := 0
	e := testkit.NewEndpoint(testkit.Options{}, func(r *testkit.Request) testkit.Reply {
		switch {
		case r.Stage() == result.Verify:
			if verifiers++; verifiers == 1 {
				close(verified)
			}
		case r.Stage() == result.Find:
			if strings.Count(r.String(), "# Your task") > 1 {
				<-verified
			}
			return submitting(meanBug)
		}
		return confirming(r)
	})
	defer e.Close()
	res, err := Run(t.Context(), meanChange(t), optionsFor(t, e, provider.Limits{}))
	if err != nil || verifiers != 1 || len(res.Findings) != 1 || len(res.Findings[0].RaisedBy) != 3 {
		t.Errorf("%v, %d verifiers, %+v", err, verifiers, res.Findings)
	}
}

func TestAShortNameMeansTheFileThatTheFinderRead(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("Start", texts{"a/util.py": "wrong = 1\n", "b/util.py": "right = 1\n"})
	r.Commit("Add Mean", texts{"mean.go": meanFile})
	shown := ""
	verify := func(r *testkit.Request) testkit.Reply {
		shown = r.Task()
		return confirming(r)
	}
	claim := strings.Replace(meanBug, "crashes it", "crashes it (util.py:1)", 1)
	for _, lookUp := range []testkit.Reply{
		calling("read_file", `{"path":"b/util.py"}`), calling("grep", `{"pattern":"right"}`),
	} {
		play(t, lastCommit(t, r), answering(lookUp, submitting(claim)), verify, confirming)
		if !strings.Contains(shown, "right = 1") || strings.Contains(shown, "wrong = 1") {
			t.Error(shown)
		}
	}
}

func TestASkippedFileIsNotShownAsUnchanged(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Commit("Add Mean", texts{"mean.go": meanFile, "yarn.lock": "left-pad@1\n"})
	shown := ""
	verify := func(r *testkit.Request) testkit.Reply {
		shown = r.Task()
		return confirming(r)
	}
	claim := strings.Replace(meanBug, "crashes it", "crashes it (yarn.lock:1)", 1)
	play(t, lastCommit(t, r), answering(submitting(claim)), verify, confirming)
	if !strings.Contains(shown, "## yarn.lock (changed, but not under review)") {
		t.Error(shown)
	}
}

func TestAtQuickAClaimInDoubtGetsItsLookUpAtOnce(t *testing.T) {
	var offered []bool
	verify := func(r *testkit.Request) testkit.Reply {
		offered = append(offered, r.Offers("grep"))
		return always(result.Unsure)(r)
	}
	claim := strings.Replace(meanBug, "{", `{"unchecked":"the callers",`, 1)
	opts := cast(t, answering(submitting(claim)), verify, confirming)
	opts.Instructions.Depth = checklist.Quick
	if _, err := Run(t.Context(), meanChange(t), opts); err != nil || !slices.Equal(offered, []bool{true}) {
		t.Errorf("%v, tools offered: %v", err, offered)
	}
}

func TestACopiedMistakeStaysOpenWhenOnlyTheFirstPlaceIsFixed(t *testing.T) {
	root := &judge.Claim{Finding: result.Finding{File: "a.go", Line: 3, EndLine: 3, Title: "Leaks the file"}}
	copied := &judge.Claim{Finding: root.Finding}
	copied.File = "b.go"
	copied.FoldInto(root, result.ByRule, "the same mistake")
	root.Resolve("it is closed now")
	if !copied.Unfold() || !copied.Stands() {
		t.Error("the copy fell with the first place")
	}
}
