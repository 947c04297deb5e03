package review

import (
	"fmt"
	"strings"

	"reviewer/internal/text"
	"reviewer/provider"
	"reviewer/review/judge"
	"reviewer/review/view"
)

// Finders that read the same code side by side make the same look-ups and report the same defects. So at each back end
// one item reads a shard first, and the others branch from its conversation and add only what is new.

// A firstReading is what the first finder of a shard leaves to the others. It is empty if that finder failed.
type firstReading struct {
	titles     string               // of its claims, one to a line
	summary    string               // of what the shard's changes do
	checkpoint *provider.Checkpoint // nil if its back end cannot continue a conversation, or the window is full
	seen       *view.Seen           // the lines that checkpoint holds
}

const (
	addOnlyWhatIsNew = "Report only defects with another cause: do not repeat, reword or extend those. " +
		"They are no sign that the rest is sound."
	// branchText follows the task of a finder that continues the first one's conversation.
	branchText = "Go through the same code again for this new task, with look-ups if need be. " +
		"What was submitted above is recorded. " + addOnlyWhatIsNew + "\n"
)

// reported tells a finder that starts a conversation of its own what the first one has found.
func (first firstReading) reported() string {
	if first.titles == "" {
		return ""
	}
	return "Another reader has reported these:\n" + view.Quoted(first.titles) + addOnlyWhatIsNew + "\n"
}

func titlesOf(claims []*judge.Claim) string {
	const maxClaims, maxTitleBytes = 12, 120
	var list strings.Builder
	for _, claim := range claims[:min(len(claims), maxClaims)] {
		fmt.Fprintf(&list, "%s:%d %s\n", view.Name(claim.File), claim.Line, text.Clip(claim.Title, maxTitleBytes))
	}
	return list.String()
}
