package store

import (
	"errors"
	"fmt"
	"io/fs"

	"reviewer/internal/lockfile"
	"reviewer/review"
	"reviewer/review/repo"
)

// DismissalsFor returns the dismissals that a review of a change is given. Those of the target branch are trusted,
// unless the branch has taken them back. Those that the branch adds are marked, and count only with acceptBranch.
// workTree, unless empty, is where the branch is checked out: its uncommitted dismissals are the branch's too.
func DismissalsFor(change *repo.Change, workTree string, acceptBranch bool) ([]review.Dismissal, error) {
	ofTarget, err := dismissalsIn(change.Rules, " (on the target)")
	if err != nil {
		return nil, err
	}
	ofBase, _ := dismissalsIn(change.Base, "") // if that file was damaged, the branch can have taken nothing back
	ofBranch, err := dismissalsOfBranch(change, workTree)
	if err != nil {
		return nil, err
	}
	inTarget := setOf(ofTarget)
	inBase := setOf(ofBase)
	inBranch := setOf(ofBranch)
	var all []review.Dismissal
	for _, d := range ofTarget {
		takenBack := inBase[d] && !inBranch[d]
		if !takenBack {
			all = append(all, review.Dismissal{ID: d.ID, Finding: d.finding(), Reason: d.Reason})
		}
	}
	for _, d := range ofBranch {
		if !inTarget[d] && !inBase[d] {
			all = append(all, review.Dismissal{
				ID: d.ID, Finding: d.finding(), Reason: d.Reason, OnBranch: true, Accepted: acceptBranch,
			})
		}
	}
	return all, nil
}

func dismissalsOfBranch(change *repo.Change, workTree string) ([]Dismissal, error) {
	if workTree == "" {
		return dismissalsIn(change.Head, "")
	}
	data, err := lockfile.Read(workTree, DismissedFile)
	if err != nil {
		return nil, err
	}
	if data == nil {
		return dismissalsIn(change.Head, "")
	}
	return parseDismissed(DismissedFile, data)
}

// dismissalsIn reads the dismissals of a snapshot. where follows the file's name in errors.
func dismissalsIn(snapshot *repo.Snapshot, where string) ([]Dismissal, error) {
	data, err := snapshot.Read(DismissedFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s%s: %w", DismissedFile, where, err)
	}
	return parseDismissed(DismissedFile+where, data)
}

func setOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}
