package publish

import (
	"fmt"
	"slices"
	"strings"

	"reviewer/internal/problem"
	"reviewer/internal/text"
	"reviewer/review/result"
)

const (
	// maxNewThreads is how many threads one run starts. Further findings go into the summary.
	maxNewThreads = 200
	// maxStoredFindings bounds a stored run, with those that it set aside.
	maxStoredFindings = 5000
	// maxRefusals is how many reviews the forge may refuse in one run. The findings that are left go into the summary.
	maxRefusals = 40
	// maxCommanders is how many people's commands are read. Each person costs a request, and anyone can comment.
	maxCommanders = 200
	// maxCommandBytes is how much of a reason or an objection is read.
	maxCommandBytes = 4000
	// maxIntentBytes is how much of the title and the description is read.
	maxIntentBytes = 256 << 10

	maxLineBytes = 600
	maxTextBytes = 4000
	maxEvidence  = 8
)

// bounded returns a finding as a thread shows and keeps it: small enough for a comment.
func bounded(f result.Finding) result.Finding {
	f.Title = text.Clip(f.Title, maxLineBytes)
	f.Judgement = text.Clip(f.Judgement, maxLineBytes)
	f.Rationale = text.Clip(f.Rationale, maxTextBytes)
	f.Suggestion = text.Clip(f.Suggestion, maxTextBytes)
	f.Quote = text.Clip(f.Quote, maxTextBytes)
	f.Evidence = boundedEvidence(f.Evidence)
	if r := f.Replacement; r != nil && len(strings.Join(slices.Concat(r.Old, r.New), "\n")) > maxTextBytes {
		f.Replacement = nil
	}
	f.Code = nil
	f.LineHash = ""
	f.State = ""
	return f
}

func boundedEvidence(evidence []result.Evidence) []result.Evidence {
	evidence = slices.Clone(evidence[:min(len(evidence), maxEvidence)])
	for i := range evidence {
		evidence[i].Quote = text.Clip(evidence[i].Quote, maxLineBytes)
	}
	return evidence
}

// CheckStored returns an error if a stored run cannot be posted.
func CheckStored(res *result.Result) error {
	const hint = "name a run that reviewed the pull request's branch"
	switch count := len(res.Findings) + len(res.SetAside); {
	case res.Kind != result.Review:
		return problem.New("only a review of a change can be published", hint)
	case res.HeadName == result.Staged || res.HeadName == result.Dirty:
		return problem.New("the run reviewed uncommitted work, which is not in the pull request", hint)
	case count > maxStoredFindings:
		cause := fmt.Sprintf("the run has %d findings, and at most %d can be published", count, maxStoredFindings)
		return problem.New(cause, "review less, with --include or --exclude")
	}
	return nil
}
