package policy

import (
	"errors"
	"fmt"
	"io/fs"

	"reviewer/review"
	"reviewer/review/repo"
)

// Dismissals returns those that hold for a change: the target's, less any that the branch has undone, and the
// branch's own. workTree, unless empty, is where the branch is checked out; its uncommitted ones are the branch's too.
func Dismissals(change *repo.Change, workTree string, acceptBranch bool) ([]review.Dismissal, error) {
	trusted, err := dismissedIn(change.Rules, " (on the target)")
	if err != nil {
		return nil, err
	}
	inherited, _ := dismissedIn(change.Base, "") // if that was damaged, the branch can have undone nothing
	own, err := ownDismissals(change, workTree)
	if err != nil {
		return nil, err
	}
	inTarget, inBase, inBranch := setOf(trusted), setOf(inherited), setOf(own)
	var all []review.Dismissal
	for _, e := range trusted {
		if inBranch[e] || !inBase[e] {
			all = append(all, review.Dismissal{ID: e.ID, Finding: e.finding(), Reason: e.Reason})
		}
	}
	for _, e := range own {
		if !inTarget[e] && !inBase[e] {
			all = append(all, review.Dismissal{ID: e.ID, Finding: e.finding(), Reason: e.Reason, OnBranch: true, Accepted: acceptBranch})
		}
	}
	return all, nil
}

func ownDismissals(change *repo.Change, workTree string) ([]Entry, error) {
	if workTree != "" {
		if data, err := readInside(workTree, DismissedFile); data != nil || err != nil {
			if err != nil {
				return nil, err
			}
			return parseDismissed(DismissedFile, data)
		}
	}
	return dismissedIn(change.Head, "")
}

func dismissedIn(snapshot *repo.Snapshot, where string) ([]Entry, error) {
	data, err := snapshot.Read(DismissedFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s%s: %w", DismissedFile, where, err)
	}
	return parseDismissed(DismissedFile+where, data)
}

func setOf(entries []Entry) map[Entry]bool {
	set := map[Entry]bool{}
	for _, entry := range entries {
		set[entry] = true
	}
	return set
}
