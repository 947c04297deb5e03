package submit

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"reviewer/internal/text"
	"reviewer/review/judge"
	"reviewer/review/result"
)

// severityWords are what models say in place of our severities.
var severityWords = map[string]result.Severity{
	"critical": result.Blocker,
	"high":     result.Major,
	"error":    result.Major,
	"medium":   result.Minor,
	"low":      result.Minor,
	"info":     result.Nit,
}

// A report is a finding as a model submits it.
type report struct {
	File        string `json:"file"`
	Line        int    `json:"line"`
	EndLine     int    `json:"end_line"`
	Quote       string `json:"quote"`
	Severity    string `json:"severity"`
	Category    string `json:"category"`
	Title       string `json:"title"`
	Rationale   string `json:"rationale"`
	Suggestion  string `json:"suggestion"`
	Replacement string `json:"replacement"`
	Unchecked   string `json:"unchecked"`
}

// readReport reads an entry of a finder's list. It accepts the field names that models often use in place of ours.
func readReport(entry json.RawMessage) report {
	var read struct {
		report
		Path, Code, Snippet, Description, Message, Issue, Comment string
	}
	_ = json.Unmarshal(entry, &read) // a field of the wrong type stays empty, and the others are filled
	r := read.report
	r.File = cmp.Or(r.File, read.Path)
	r.Quote = cmp.Or(r.Quote, read.Code, read.Snippet)
	r.Rationale = cmp.Or(r.Rationale, read.Description, read.Message, read.Issue, read.Comment)
	return r
}

func (r report) hasWords() bool { return strings.TrimSpace(r.Title+r.Rationale) != "" }

func prose(words string) string { return text.Clip(judge.Sanitize(words), maxProseBytes) }

func (r report) finding(items []string) result.Finding {
	word := strings.ToLower(strings.TrimSpace(r.Severity))
	severity := cmp.Or(severityWords[word], result.Severity(word))
	if severity.Rank() < 0 {
		severity = result.Major
	}
	category := categories[max(0, slices.Index(categories, strings.ToLower(strings.TrimSpace(r.Category))))]
	return result.Finding{
		Severity: severity, Category: category, Verdict: result.Unverified, RaisedBy: slices.Clone(items),
		Title:     text.Clip(text.OneLine(cmp.Or(prose(r.Title), prose(r.Rationale))), maxTitleBytes),
		Rationale: prose(r.Rationale), Suggestion: prose(r.Suggestion),
	}
}
