package queue

import (
	"context"

	"reviewer/internal/app"
	"reviewer/internal/store"
	"reviewer/review/result"
)

// openInEarlierCommits returns what is still open of the commits below a job's, in the files that it changes too.
// They only spare the finders a repeat, so whatever cannot be read is left out.
func openInEarlierCommits(ctx context.Context, in *app.Inputs) []result.Finding {
	if in.Request.Change.Commit == "" || in.Change.Base.Commit() == "" {
		return nil
	}
	runs, err := store.Open(ctx, in.Repo)
	if err != nil {
		return nil
	}
	var files []string
	for _, changed := range in.Change.Files {
		files = append(files, changed.Path)
	}
	open, _ := runs.OpenFindingsBelow(in.Change.Base.Commit(), files)
	var findings []result.Finding
	for _, f := range open {
		findings = append(findings, f.Finding)
	}
	return findings
}
