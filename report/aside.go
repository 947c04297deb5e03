package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"reviewer/review/result"
)

// asideCount says how many findings are not on the list, or is "" if all are.
func asideCount(r *result.Result) string {
	if len(r.SetAside) == 0 {
		return ""
	}
	count := Count(len(r.SetAside), "finding") + " set aside"
	if repeats := countIf(r.SetAside, isRepeat); repeats > 0 {
		count += ", including " + Count(repeats, "repeat")
	}
	return count + "."
}

func isRepeat(a result.Aside) bool { return a.DuplicateOf != "" }

// bareWord matches a path that no shell reads anything into.
var bareWord = regexp.MustCompile(`^[\w./:\\-]+$`)

// SetAsideCommand returns the command that shows what a run set aside. The run is given by its name or its folder.
func SetAsideCommand(run string) string {
	if !bareWord.MatchString(run) {
		run = "'" + strings.ReplaceAll(run, "'", `'\''`) + "'"
	}
	return "reviewer report --set-aside " + Printable(run)
}

// SetAside writes each finding that was set aside in full, with the reason and the lines that the judge cited.
// A repeat gets one line.
func SetAside(w io.Writer, r *result.Result, s Style) error {
	t := &screen{Style: s}
	if len(r.SetAside) == 0 {
		t.paragraph("", Plain, "Nothing was set aside.")
	}
	t.paragraph("", Plain, asideCount(r))
	for _, a := range r.SetAside {
		if isRepeat(a) {
			continue
		}
		a.State = "" // "still open" would contradict the reason below
		t.finding(a.Finding)
		t.paragraph("  ", Yellow, whyAside(a))
		for _, e := range a.Evidence {
			t.paragraph("    ", Faint, result.Finding{File: e.File, Line: e.Line}.Location()+": "+e.Quote)
		}
	}
	if slices.ContainsFunc(r.SetAside, isRepeat) {
		t.heading("Repeats")
	}
	for _, a := range r.SetAside {
		if isRepeat(a) {
			line := fmt.Sprintf("%s: %s: %s [%s, repeats %s]", a.Location(), a.Severity, a.Title, a.ID, a.DuplicateOf)
			t.paragraph("  ", Plain, line)
		}
	}
	_, err := io.WriteString(w, t.String())
	return err
}
