package publish

import (
	"crypto/rand"
	"strings"
	"testing"

	"reviewer/internal/forge"
	"reviewer/review/result"
)

func stateOfComment(c forge.Comment) (state, string) {
	return page{summaries: []forge.Comment{c}}.state()
}

func TestStateCountsOnlyWhenWholeAndOurs(t *testing.T) {
	run := forNextRun(&result.Result{Version: result.Version, Status: result.Complete})
	for range 200 {
		run.Files = append(run.Files, result.File{Path: rand.Text()})
	}
	stored := state{Version: stateVersion, Run: run, LastNumber: 7}
	whole := marked(summaryMark, "text", stored.packed(60_000, nil))
	if got, note := stateOfComment(forge.Comment{Body: whole}); got.Run == nil || len(got.Run.Files) != 200 {
		t.Fatalf("the state was lost: %s", note)
	}
	for name, comment := range map[string]forge.Comment{
		"edited by another": {Body: whole, Author: "bot", Editor: "author"},
		"cut":               {Body: whole[:len(whole)/2]},
		"too large":         {Body: marked(summaryMark, "text", stored.packed(500, nil))},
		"newer":             {Body: marked(summaryMark, "text", pack(state{Version: stateVersion + 1, Run: run}))},
		"further down":      {Body: marked(summaryMark, whole)},
	} {
		if got, note := stateOfComment(comment); got.Run != nil || !strings.Contains(note, "afresh") {
			t.Errorf("%s: the run is used, or nothing says why not: %q", name, note)
		}
	}
}

func TestCommands(t *testing.T) {
	for body, want := range map[string]command{
		"/reviewer dismiss F001 by design":        {verb: "dismiss", id: "F001", text: "by design"},
		"  /Reviewer DISMISS f12: by design\r\n":  {verb: "dismiss", id: "F012", text: "by design"},
		"/reviewer rebut\nsee the guard":          {verb: "rebut", text: "see the guard"},
		"/reviewer dismiss F1score is what it is": {verb: "dismiss", text: "F1score is what it is"},
		"> /reviewer dismiss F001 quoted":         {},
		"Try\n/reviewer dismiss F001 below":       {},
	} {
		got, _ := parseCommand(forge.Comment{Body: body}, "")
		got.key = ""
		if got != want {
			t.Errorf("%q: got %+v, want %+v", body, got, want)
		}
	}
}

func TestARewordedFindingKeepsItsThread(t *testing.T) {
	then := result.Finding{Fingerprint: "a", File: "a.go", Quote: "return sum / n", Title: "Divides by zero", Category: "bug"}
	reworded := result.Finding{Fingerprint: "b", File: "a.go", Quote: "n := len(xs)\nreturn sum / n", Title: "Panics", Category: "bug"}
	elsewhere := then
	elsewhere.Fingerprint = "c"
	elsewhere.File = "b.go"
	matched := match([]result.Finding{elsewhere, reworded}, []*thread{{record: record{Finding: then}}})
	if matched[0] != nil || matched[1] == nil {
		t.Errorf("matched %v", matched)
	}
}

func FuzzComment(f *testing.F) {
	f.Add(marked(forge.ThreadMark, "text", "F001", "ab", pack(record{Batch: "b"})))
	f.Add(marked(summaryMark, "text", pack(state{Version: stateVersion})))
	f.Add(marked(summaryMark, "text", "AAAA", "digest", "2"))
	f.Add("/reviewer dismiss F1 no")
	f.Fuzz(func(t *testing.T, body string) {
		comment := forge.Comment{Body: body}
		if got, note := stateOfComment(comment); got.Run == nil && note == "" {
			t.Error("there is no run, and no note")
		}
		words, isThread := readMark(forge.ThreadMark, body)
		newThread(forge.Thread{Comments: []forge.Comment{comment}}, words)
		if _, isCommand := parseCommand(comment, "F001"); isCommand && isThread {
			t.Error("a comment of ours counts as a command")
		}
	})
}
