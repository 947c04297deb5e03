package report

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reviewer/review/result"
)

var annotation = regexp.MustCompile(`(?m)^::(error|warning|notice) ([^:\n]*)::(.*)$`)

func decoded[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

func diagnostics(t *testing.T, r *result.Result) []rdDiagnostic {
	t.Helper()
	return decoded[rdResult](t, render(t, RDJSON, r)).Diagnostics
}

func cleanRun() *result.Result {
	return &result.Result{Status: result.Complete, Files: []result.File{{Path: "a.go", Status: result.Reviewed}}}
}

func TestOnlyACleanRunLooksClean(t *testing.T) {
	for words, spoil := range map[string]func(*result.Result){
		"Incomplete review":      func(r *result.Result) { r.Status = result.Incomplete },
		"no model read the code": func(r *result.Result) { r.Status = result.ChecksOnly },
		"Nothing was reviewed":   func(r *result.Result) { r.Status, r.Files = result.NothingToReview, nil },
		"Stopped by a failed gate": func(r *result.Result) {
			r.Status, r.Gates = result.ChecksOnly, []result.Gate{{Name: "vet", Mode: "error", Status: result.GateFailed}}
		},
		"1 finding dismissed on this branch": func(r *result.Result) {
			r.SetAside = []result.Aside{{Finding: aside("S001", "declined"), By: result.ByBranchDismissal}}
		},
	} {
		r := cleanRun()
		spoil(r)
		for _, format := range formats {
			if got := render(t, format.Write, r); !strings.Contains(got, words) || strings.Contains(got, "display limit") {
				t.Errorf("%s should say %q:\n%s", format.Name, words, got)
			}
		}
	}
	r := cleanRun()
	if got := render(t, CodeQuality, r) + render(t, GitHub, r); got != "[]\n" || diagnostics(t, r) == nil || len(diagnostics(t, r)) > 0 {
		t.Errorf("a clean run gives %q and %v", got, diagnostics(t, r))
	}
}

// GitLab's parser stops at the first entry that breaks its schema, and shows equal fingerprints once.
func TestCodeQualityFollowsGitLabsRules(t *testing.T) {
	twins := awkward()
	twins.Findings[1].Fingerprint, twins.Findings[2].Fingerprint = "a", ""
	for _, r := range []*result.Result{sample(), rerun(), twins, {Status: result.ChecksOnly}} {
		entries := decoded[[]struct {
			Description, Fingerprint, Severity string
			CheckName                          string `json:"check_name"`
			Location                           struct {
				Path  string
				Lines struct{ Begin int }
			}
		}](t, render(t, CodeQuality, r))
		seen := map[string]bool{"": true}
		for _, e := range entries {
			if e.Description == "" || e.CheckName == "" || seen[e.Fingerprint] || e.Location.Lines.Begin < 1 ||
				e.Location.Path == "" || strings.HasPrefix(e.Location.Path, "./") ||
				!slices.Contains([]string{"info", "minor", "major", "critical", "blocker"}, e.Severity) {
				t.Errorf("GitLab would lose %+v", e)
			}
			seen[e.Fingerprint] = true
		}
		if len(entries) < max(1, len(r.Findings)) {
			t.Errorf("%d entries for %d findings", len(entries), len(r.Findings))
		}
	}
}

// crowded is a run with n findings of all severities and states, spread over many files.
func crowded(n int) *result.Result {
	r := rerun()
	model := r.Findings[0]
	r.Findings, r.Gates, r.Members = nil, nil, nil
	for i := range n {
		f := model
		f.ID, f.File = fmt.Sprintf("F%03d", i+1), fmt.Sprintf("pkg/p%d/file%d.go", i%100/10, i%100)
		f.Severity, f.State = result.Severities[i*4/n], []result.State{result.New, result.Open}[i%2]
		if r.Findings = append(r.Findings, f); i < 100 {
			r.Files = append(r.Files, result.File{Path: f.File, Status: result.Reviewed, Added: 1 + i*i%97})
		}
	}
	return r
}

func TestAnnotationsFitGitHubsLimits(t *testing.T) {
	r := crowded(48)
	r.Findings[0].File, r.Findings[0].Rationale = "a,b:c.go", "100%\r\n0A"+strings.Repeat("я", 5000)
	got, counts := annotation.FindAllStringSubmatch(render(t, GitHub, r), -1), map[string]int{}
	for _, a := range got {
		if counts[a[1]]++; counts[a[1]] > 10 || len(a[3]) > 4096 {
			t.Errorf("%s number %d has %d bytes", a[1], counts[a[1]], len(a[3]))
		}
	}
	if first := got[1]; !strings.HasPrefix(first[2], "file=a%2Cb%3Ac.go,line=9,endLine=9,title=blocker") || !strings.Contains(first[3], "100%25%0A0A") {
		t.Errorf("the worst finding is %.200s", first[0])
	}
	// Of thirty annotations, one is the notice and one the count.
	if last := got[len(got)-1][3]; len(got) != 30 || !strings.HasPrefix(last, "20 more findings") {
		t.Errorf("%d annotations end with %q", len(got), last)
	}
}

func TestJobSummaryIsCutBetweenBlocks(t *testing.T) {
	r := sample()
	whole := render(t, Markdown, r)
	for room := 0; room < len(whole)+200; room += 97 {
		var out strings.Builder
		err := JobSummary(&out, r, int64(maxSummaryBytes-room))
		switch got := out.String(); {
		case len(got) > room, (err != nil) != (got == ""):
			t.Fatalf("%d bytes and %v in a room of %d", len(got), err, room)
		case err != nil, strings.Contains(got, whole):
		case !strings.Contains(got, "# Incomplete review") || !strings.Contains(toHTML(t, got), "<strong>This summary is cut short"):
			t.Fatalf("in a room of %d:\n%s", room, got)
		}
	}
}

func TestAFixKeepsTheLastLineEnd(t *testing.T) {
	change := sarifOf(t, rerun()).Results[0].Fixes[0].Changes[0]
	want := sarifReplacement{sarifRegion{StartLine: 9, StartColumn: 1, EndLine: 10}, sarifText{"\tn := max(1, len(xs))\n\treturn sum(xs) / n\n}"}}
	if change.Artifact.URI != "stats/mean.go" || !slices.Equal(change.Replacements, []sarifReplacement{want}) {
		t.Errorf("got %+v", change)
	}
}

func TestAFixThatHidesSomethingIsOnlyShown(t *testing.T) {
	r := rerun()
	r.Findings[0].Replacement.New[0] += "\u202e"
	if sarifOf(t, r).Results[0].Fixes != nil || diagnostics(t, r)[1].Suggestions != nil || !strings.Contains(render(t, Markdown, r), `\u202e`) {
		t.Error("an invisible character is offered as a fix, or not shown")
	}
}

func TestACommentIsTheSameInTheNextRun(t *testing.T) {
	next := rerun()
	next.Findings[0].ID, next.Findings[0].State = "F007", result.Open
	if !reflect.DeepEqual(diagnostics(t, next)[1], diagnostics(t, rerun())[1]) {
		t.Error("reviewdog would post the finding again")
	}
}

func TestReviewdogReadsBothFormats(t *testing.T) {
	reviewdog := os.Getenv("REVIEWER_TEST_REVIEWDOG")
	if reviewdog == "" {
		t.Skip("REVIEWER_TEST_REVIEWDOG does not name the reviewdog program; .ci/run sets it")
	}
	read := func(format, report string) []rdDiagnostic {
		cmd := exec.Command(reviewdog, "-f="+format, "-reporter=rdjson", "-filter-mode=nofilter")
		cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = t.TempDir(), []string{"PATH=" + os.Getenv("PATH")}, strings.NewReader(report), t.Output()
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("reviewdog refuses our %s: %v", format, err)
		}
		return decoded[rdResult](t, string(out)).Diagnostics
	}
	for _, r := range []*result.Result{sample(), rerun(), awkward(), cleanRun()} {
		ours := diagnostics(t, r)
		for format, want := range map[string][]rdDiagnostic{"rdjson": ours, "sarif": ours[len(ours)-len(r.Findings):]} {
			got := read(format, render(t, writers["report."+format], r))
			if !slices.EqualFunc(got, want, func(a, b rdDiagnostic) bool {
				return a.Location.Path == b.Location.Path && a.Location.Range.Start == b.Location.Range.Start && a.Severity == b.Severity &&
					slices.Equal(a.Suggestions, b.Suggestions) && (a.Message == b.Message || a.Message == braces.Replace(b.Message))
			}) {
				t.Errorf("from %s reviewdog reads\n%+v, not\n%+v", format, got, want)
			}
		}
	}
}
