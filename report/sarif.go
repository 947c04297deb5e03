package report

import (
	"cmp"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"reviewer/review/result"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// What GitHub code scanning accepts.
const (
	maxResults  = 25_000
	maxRelated  = 10
	maxRuleName = 255
)

var sarifLevels = map[result.Severity]string{result.Blocker: "error", result.Major: "error", result.Minor: "warning"}

// SARIF writes report.sarif. It leaves out whatever was set aside, since GitHub opens alerts for suppressed results.
func SARIF(w io.Writer, r *result.Result) error {
	run := sarifRun{Invocations: []sarifInvocation{invocation(r)}, ColumnKind: "utf16CodeUnits", Results: []sarifResult{}}
	run.Automation.ID = "reviewer/"
	if r.Status == result.ChecksOnly {
		run.Automation.ID = "reviewer-checks/" // in the same category, this upload would close the alerts of real reviews
	}
	driver := &run.Tool.Driver
	driver.Name, driver.Rules = "reviewer", []sarifRule{}
	ruleIndex := map[string]int{}
	type alert struct{ rule, file, hash string }
	taken := map[alert]bool{}
	for _, f := range r.Findings[:min(len(r.Findings), maxResults)] {
		if f.File == "" {
			f = withStandInFile(f, r.Files)
		}
		id := ruleID(f.Category)
		if _, known := ruleIndex[id]; !known {
			ruleIndex[id] = len(driver.Rules)
			driver.Rules = append(driver.Rules, rule(id))
		}
		// GitHub would show two findings of one rule on one line as a single alert.
		if f.LineHash == "" || taken[alert{id, f.File, f.LineHash}] {
			f.LineHash = f.Fingerprint + ":1"
		}
		taken[alert{id, f.File, f.LineHash}] = true
		entry := resultOf(f)
		entry.RuleID, entry.RuleIndex = id, ruleIndex[id]
		run.Results = append(run.Results, entry)
	}
	return WriteJSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func invocation(r *result.Result) sarifInvocation {
	v := verdictOf(r)
	in := sarifInvocation{Successful: r.Status != result.Incomplete}
	notify := func(level, text string) {
		in.Notifications = append(in.Notifications, sarifNotification{level, sarifText{message(text)}})
	}
	level := map[result.Status]string{result.Incomplete: "error", result.Complete: "note"}[r.Status]
	notify(cmp.Or(level, "warning"), v.headline+". "+v.detail)
	for _, problem := range r.Problems {
		notify("error", problem)
	}
	for _, file := range r.FilesWith(result.Failed, result.Partial) {
		notify("warning", file.Path+" was not read in full: "+file.Reason)
	}
	return in
}

// withStandInFile moves a finding that names no file to a changed one: a result with no location spoils the upload.
func withStandInFile(f result.Finding, files []result.File) result.Finding {
	f.File, f.Line, f.EndLine = ".", 1, 1
	if len(files) > 0 {
		surviving := slices.IndexFunc(files, func(file result.File) bool { return file.Change != "deleted" })
		f.File = files[max(surviving, 0)].Path
	}
	f.Placement = result.Unplaced
	return f
}

func ruleID(category string) string {
	words := strings.FieldsFunc(strings.ToLower(category), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return cmp.Or(fmt.Sprintf("%.*s", maxRuleName, strings.Join(words, "-")), "general")
}

func rule(id string) sarifRule {
	return sarifRule{
		ID: id, Name: id,
		Short: sarifText{"Code review: " + id},
		Full:  sarifText{"A defect in the category " + id + " that the reviewed change introduces or exposes."},
		Help:  sarifText{"The message names what triggers the defect and suggests a fix. The run's report.md shows the code and the evidence."},
	}
}

// message keeps text from forming SARIF's placeholders and embedded links.
func message(text string) string { return messageSyntax.Replace(visible(text)) }

var messageSyntax = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

func resultOf(f result.Finding) sarifResult {
	entry := sarifResult{Level: cmp.Or(sarifLevels[f.Severity], "note"), Locations: []sarifLocation{primaryLocation(f)}}
	entry.Fingerprints.LineHash, entry.Fingerprints.Own = f.LineHash, f.Fingerprint
	entry.Properties.ID, entry.Properties.Severity, entry.Properties.Verdict = f.ID, string(f.Severity), string(f.Verdict)

	// GitHub takes the first sentence for the title.
	paragraphs := []string{strings.TrimRight(oneLine(f.Title), ". ") + ".", f.Rationale}
	for _, c := range caveats(f) {
		paragraphs = append(paragraphs, c.explanation)
	}
	if f.Suggestion != "" {
		paragraphs = append(paragraphs, "Suggested fix: "+f.Suggestion)
	}
	entry.Message.Text = message(strings.Join(paragraphs, "\n\n"))

	// GitHub shows a related location only where the message links to it.
	var links []string
	for _, e := range f.Evidence {
		if e.OldSide || e.File == "" || len(links) == maxRelated {
			continue
		}
		related := location(e.File, e.Line, e.Line, e.Quote)
		related.ID = len(links) + 1
		entry.Related = append(entry.Related, related)
		links = append(links, fmt.Sprintf("[%s:%d](%d)", related.Physical.Artifact.URI, e.Line, related.ID))
	}
	if len(links) > 0 {
		entry.Message.Text += "\n\nEvidence: " + strings.Join(links, ", ")
	}
	return entry
}

// primaryLocation ends at the finding's last added line: a pull request shows only alerts that lie wholly in its diff.
func primaryLocation(f result.Finding) sarifLocation {
	end, lastLine := f.EndLine, f.Quote[strings.LastIndexByte(f.Quote, '\n')+1:]
	added := false
	for _, row := range f.Code {
		if row.Line < f.Line || row.Line > f.EndLine {
			continue
		}
		if row.Mark == "+" || row.Mark == " " && !added {
			end, lastLine, added = row.Line, row.Text, row.Mark == "+"
		}
	}
	return location(f.File, f.Line, end, lastLine)
}

func location(path string, start, end int, lastLine string) sarifLocation {
	var l sarifLocation
	// A colon in the first segment would be taken for the end of a scheme.
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.PathEscape(segment), ":", "%3A")
	}
	l.Physical.Artifact.URI = strings.Join(segments, "/")
	l.Physical.Region = sarifRegion{
		StartLine: max(start, 1), StartColumn: 1,
		EndLine: max(end, start, 1), EndColumn: len(utf16.Encode([]rune(lastLine))) + 1,
	}
	return l
}
