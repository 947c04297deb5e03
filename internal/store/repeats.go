package store

import (
	"cmp"
	"hash/fnv"
	"slices"

	"reviewer/review/result"
)

// This file makes a defect open once, however many runs of its branch have seen it.

// defectKey is equal for findings of different runs that say the same about the same code and the same secret.
func defectKey(f result.Finding) uint64 {
	_, secret := f.Topic()
	digest := fnv.New64a()
	digest.Write([]byte(f.Fingerprint + "\x00" + f.Title + "\x00" + secret))
	return digest.Sum64()
}

// A sighting is the newest summary of a defect so far.
type sighting struct {
	*FindingSummary
	entry *Entry
}

// A decision says where the ruling that ended a defect is stored.
type decision struct {
	run, finding string
	outcome      Outcome
	after        string // the name of the newest run when it was made
}

// holdsFor reports whether a decision also ends the defect in a later run. It does if that run is older than the
// decision. A run that came after it has seen the defect again, which undoes a fix. It undoes a rebuttal only if it
// built on earlier work, since it has then tested the rebuttal itself.
func (d *decision) holdsFor(e *Entry) bool {
	return d != nil && (e.Name <= d.after || d.outcome == Rebutted && e.Since.IsZero())
}

// linkRepeats leaves each defect of a branch to the newest run that has it, and hands rulings on to that run.
func (l *Listing) linkRepeats() {
	type defect struct {
		branch string
		key    uint64
	}
	seen := map[defect]sighting{}
	for _, e := range slices.Backward(l.Entries) {
		branch := e.BranchName()
		for _, key := range e.Ended {
			if before, ok := seen[defect{branch, key}]; ok && l.canStandFor(e, before.entry) {
				before.repeated = true
			}
		}
		for f := range e.allSummaries() {
			before, ok := seen[defect{branch, f.Defect}]
			if ok && before.entry != e && l.canStandFor(e, before.entry) {
				before.repeated = true
			}
			switch {
			case f.Outcome == Folded: // it still stands for the earlier ones, but has no ruling to hand on
				continue
			case f.Outcome != StillOpen:
				f.decision = &decision{e.Dir, f.ID, f.Outcome, f.RuledAfter}
			case ok && before.entry != e && before.decision.holdsFor(e):
				f.decision = before.decision
				f.Outcome = f.decision.outcome
			}
			seen[defect{branch, f.Defect}] = sighting{f, e}
		}
	}
}

// linkRepeatsAcrossNames leaves each defect of the branch that is checked out to its newest run that has it, as
// Branch does. linkRepeats goes by names, which differ for the runs of single commits and after a renaming.
func (l *Listing) linkRepeatsAcrossNames() {
	isUnderOtherName := func(e *Entry) bool { return e.BranchName() != l.Store.BranchName() }
	if !slices.ContainsFunc(l.Entries, isUnderOtherName) {
		return
	}
	newest := map[uint64]*Entry{} // by defectKey
	for _, e := range l.Entries {
		if !l.Store.IsHere(e) {
			continue
		}
		for f := range e.allSummaries() {
			newest[f.Defect] = cmp.Or(newest[f.Defect], e)
			f.repeated = f.repeated || newest[f.Defect] != e
		}
		for _, key := range e.Ended {
			newest[key] = cmp.Or(newest[key], e)
		}
	}
}

// canStandFor is false where it would take a finding off this branch's list.
func (l *Listing) canStandFor(later, earlier *Entry) bool {
	return l.onList[later.Name] || !l.onList[earlier.Name]
}

// OncePerDefect leaves out each finding that a newer run has too, in any words: one about the same code, in the same
// category. open is newest run first.
func OncePerDefect(open []OpenFinding) []OpenFinding {
	return slices.DeleteFunc(slices.Clone(open), topicHolders{}.isRewording)
}

// topicHolders has the newest run with an open finding on each piece of code and topic.
type topicHolders map[codeAndTopic]*Run

// isRewording must be given the findings newest run first.
func (holders topicHolders) isRewording(f OpenFinding) bool {
	key := codeAndTopicOf(f.Finding)
	if holders[key] == nil {
		holders[key] = f.Run
	}
	return holders[key] != f.Run
}

type codeAndTopic struct{ fingerprint, category, secret string }

func codeAndTopicOf(f result.Finding) codeAndTopic {
	category, secret := f.Topic()
	return codeAndTopic{f.Fingerprint, category, secret}
}
