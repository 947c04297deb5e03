package cli

import (
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"reviewer/internal/fix"
	"reviewer/report"
	"reviewer/review/result"
)

// fixed is what came of fixing some findings.
type fixed struct {
	outcomes []fix.Outcome
	files    []string
	diff     fix.Diff
	commit   string
	usage    result.Usage
}

// An outcomeRow is a fix.Outcome in JSON.
type outcomeRow struct {
	Run    string     `json:"run,omitempty"`
	ID     string     `json:"id"`
	File   string     `json:"file"`
	Line   int        `json:"line"`
	Title  string     `json:"title"`
	Status fix.Status `json:"status"`
	Reason string     `json:"reason"`
	Plan   string     `json:"plan,omitempty"`
}

func outcomeRows(outcomes []fix.Outcome) []outcomeRow {
	rows := make([]outcomeRow, len(outcomes))
	for i, o := range outcomes {
		rows[i] = outcomeRow{"", o.Job.ID, o.Job.File, o.Job.Line, o.Job.Title, o.Status, o.Reason, o.Plan}
		if o.Job.Run.Dir != "" {
			rows[i].Run = filepath.Base(o.Job.Run.Dir)
		}
	}
	return rows
}

func (c console) sayOutcome(o fix.Outcome) {
	if o.Status != fix.Planned {
		fmt.Fprint(c.stderr, plansOf(o))
	}
	switch o.Status {
	case fix.Planned:
	case fix.Fixed:
		c.say("%s %s fixed: %s", o.Job.ID, o.Job.Location(), o.Reason)
	default:
		c.say("%s %s not fixed: %s", o.Job.ID, o.Job.Location(), o.Reason)
	}
}

// plansOf returns the outcomes' plans as printable lines.
func plansOf(outcomes ...fix.Outcome) string {
	var b strings.Builder
	for _, o := range outcomes {
		if o.Plan != "" {
			fmt.Fprintln(&b, report.Printable(fmt.Sprintf("Plan for %s %s: %s", o.Job.ID, o.Job.Location(), o.Job.Title)))
			fmt.Fprintln(&b, printableLines("    "+strings.ReplaceAll(o.Plan, "\n", "\n    ")))
		}
	}
	return b.String()
}

func (c console) printFixed(done fixed, f *fixing, asJSON bool) error {
	count := fmt.Sprintf("%d of %s", len(fix.With(done.outcomes, fix.Fixed)), report.Count(len(done.outcomes), "finding"))
	spent := report.Tokens(done.usage.PromptTokens+done.usage.OutputTokens) + " tokens"
	switch {
	case len(done.outcomes) == 0:
	case len(done.files) == 0:
		c.say("nothing was changed; %s", spent)
	case f.mode() == fix.Commit:
		c.say("fixed %s in commit %s; %s", count, abbreviated(done.commit), spent)
	case f.mode() == fix.Apply:
		c.say("fixed %s in %s, unstaged; %s", count, strings.Join(done.files, ", "), spent)
	default:
		for _, name := range slices.Sorted(maps.Keys(done.diff.Binary)) {
			c.say("the patch has %s as a binary hunk, since a plain one would show a secret or bytes that are not plain text. It changes:", name)
			for _, line := range done.diff.Binary[name] {
				c.say("  %s", line)
			}
		}
		c.say("the patch fixes %s; %s", count, spent)
	}
	switch {
	case asJSON:
		return report.WriteJSON(c.stdout, struct {
			Findings []outcomeRow `json:"findings"`
			Files    []string     `json:"files"`
			Patch    string       `json:"patch"`
			Commit   string       `json:"commit,omitempty"`
			Usage    result.Spend `json:"usage"`
		}{outcomeRows(done.outcomes), append([]string{}, done.files...), done.diff.Text, done.commit, done.usage.Spend})
	case f.planOnly:
		_, err := io.WriteString(c.stdout, plansOf(done.outcomes...))
		return err
	case f.mode() == fix.Print:
		_, err := io.WriteString(c.stdout, done.diff.Text)
		return err
	}
	return nil
}
