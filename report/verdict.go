package report

import (
	"fmt"
	"strings"

	"reviewer/review/result"
)

// A verdict is the outcome of a run in words. It holds no text from a model or a repository.
type verdict struct {
	headline string
	detail   string // whole sentences
	clean    bool   // a model read all that was due, and nothing was found
}

func verdictOf(r *result.Result) verdict {
	found := r.Gating(result.Nit) // includes what a display limit hid
	read := len(r.FilesWith(result.Reviewed))
	var v verdict
	switch r.Status {
	case result.Complete:
		v = verdict{headline: "No findings", detail: coverage(r), clean: len(found) == 0}
		if len(found) > 0 {
			v.headline = tally(found)
		}
		if read < len(r.Files) {
			v.headline += fmt.Sprintf(" in the %d of %s read", read, Count(len(r.Files), "file"))
		}
	case result.ChecksOnly:
		v = verdict{headline: "Not reviewed: no model read the code", detail: "Only the built-in checks ran."}
		if len(found) == 0 {
			v.detail = "Only the built-in checks ran. They raised nothing, which says little about the change."
		}
	case result.NothingToReview:
		v = verdict{headline: "Nothing was reviewed: no file changed", detail: "If you expected a change, check the revisions."}
		if len(r.Files) > 0 {
			v = verdict{headline: "Nothing was reviewed: every changed file was skipped by rule", detail: coverage(r)}
		}
	default:
		v = verdict{headline: "Incomplete review", detail: "This is not a clean result. " + coverage(r)}
	}
	if r.Status != result.Complete && len(found) > 0 {
		v.headline += "; " + tally(found)
	}
	v.detail += reservations(found, len(found)-len(r.Findings))
	return v
}

// tally returns "3 findings (1 blocker, 2 minor)".
func tally(findings []result.Finding) string {
	counts := map[result.Severity]int{}
	for _, f := range findings {
		counts[f.Severity]++
	}
	var parts []string
	for _, severity := range result.Severities {
		if n := counts[severity]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, severity))
		}
	}
	return fmt.Sprintf("%s (%s)", Count(len(findings), "finding"), strings.Join(parts, ", "))
}

// gaps names the coverages short of reviewed, worst first.
var gaps = []struct {
	coverage result.Coverage
	label    string
}{
	{result.Failed, "left unread"},
	{result.Partial, "read in part"},
	{result.Skipped, "skipped"},
}

func coverage(r *result.Result) string {
	read := len(r.FilesWith(result.Reviewed))
	var rest []string
	for _, gap := range gaps {
		if n := len(r.FilesWith(gap.coverage)); n > 0 {
			rest = append(rest, fmt.Sprintf("%d %s", n, gap.label))
		}
	}
	sentence := fmt.Sprintf("A model read %d of %s", read, Count(len(r.Files), "changed file"))
	if len(rest) > 0 {
		sentence += " (" + strings.Join(rest, ", ") + ")"
	}
	return sentence + "."
}

func reservations(found []result.Finding, limited int) string {
	unverified := 0
	for _, f := range found {
		if f.Verdict == result.Unverified {
			unverified++
		}
	}
	var text string
	if unverified > 0 {
		text += fmt.Sprintf(" No judge ruled on %s.", Count(unverified, "finding"))
	}
	if limited > 0 {
		text += fmt.Sprintf(" The count includes %s that --min-severity or --max-findings set aside.", Count(limited, "finding"))
	}
	return text
}

// A caveat is a reason to trust a finding, or its line, less.
type caveat struct{ label, explanation string }

func caveats(f result.Finding) []caveat {
	var all []caveat
	switch f.Verdict {
	case result.Unverified:
		all = append(all, caveat{"unverified", "No judge checked this claim."})
	case result.Unsure:
		all = append(all, caveat{"unsure", "The judge could neither confirm nor refute this claim."})
	}
	switch f.Placement {
	case result.OldSide:
		all = append(all, caveat{"removed code", fmt.Sprintf("The quoted code stood at line %d before the change.", f.OldLine)})
	case result.Unplaced:
		all = append(all, caveat{"unplaced", "The quoted code was not found, so the line is only the model's word."})
	}
	return all
}

// An omission is the files that went unread in the same way and for the same reason.
type omission struct {
	label, reason string
	paths         []string
}

// omissions accounts for every file that was not read in full, worst first.
func omissions(r *result.Result) []omission {
	var all []omission
	for _, gap := range gaps {
		byReason := map[string]int{}
		for _, file := range r.FilesWith(gap.coverage) {
			i, seen := byReason[file.Reason]
			if !seen {
				i = len(all)
				byReason[file.Reason] = i
				all = append(all, omission{label: gap.label, reason: file.Reason})
			}
			all[i].paths = append(all[i].paths, file.Path)
		}
	}
	return all
}

// String returns "2 files skipped: generated".
func (o omission) String() string {
	return strings.TrimSuffix(Count(len(o.paths), "file")+" "+o.label+": "+o.reason, ": ")
}
