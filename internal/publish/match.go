package publish

import (
	"slices"
	"strings"

	"reviewer/review/result"
)

// likenesses tell whether a finding is the one that a thread is about, surest first. The first is enough while the
// state is there. The others are for a review that began afresh, in which a model may quote and word it differently.
var likenesses = []func(a, b result.Finding) bool{
	func(a, b result.Finding) bool { return result.SameCode(a, b) && a.Title == b.Title },
	func(a, b result.Finding) bool { return a.Title == b.Title && a.StatementKey() == b.StatementKey() },
	func(a, b result.Finding) bool { return sharesCode(a, b) && result.SimilarText(a, b) },
	result.SameCode,
	func(a, b result.Finding) bool { return sharesCode(a, b) && a.Category == b.Category },
	func(a, b result.Finding) bool { return result.MayRepeat(a, b) && result.SimilarText(a, b) },
}

// sharesCode reports whether two findings quote the same line of the same declaration.
func sharesCode(a, b result.Finding) bool {
	const shortestLine = 8 // a lone brace or keyword says nothing
	if a.File != b.File || a.Within != b.Within {
		return false
	}
	for line := range strings.Lines(a.Quote) {
		line = strings.TrimSpace(line)
		if len(line) >= shortestLine && strings.Contains(b.Quote, line) {
			return true
		}
	}
	return false
}

// match returns, for each finding, its thread or nil. No thread goes to two findings.
func match(findings []result.Finding, threads []*thread) []*thread {
	// Every likeness needs the same file or the same fingerprint.
	inFile := map[string][]*thread{}
	ofCode := map[string][]*thread{}
	for _, t := range threads {
		inFile[t.Finding.File] = append(inFile[t.Finding.File], t)
		ofCode[t.Finding.Fingerprint] = append(ofCode[t.Finding.Fingerprint], t)
	}
	matched := make([]*thread, len(findings))
	taken := map[*thread]bool{}
	for _, alike := range likenesses {
		for i, f := range findings {
			isIts := func(t *thread) bool { return !taken[t] && alike(t.Finding, f) }
			for _, candidates := range [][]*thread{ofCode[f.Fingerprint], inFile[f.File]} {
				if matched[i] != nil {
					break
				}
				if at := slices.IndexFunc(candidates, isIts); at >= 0 {
					matched[i] = candidates[at]
					taken[candidates[at]] = true
				}
			}
		}
	}
	return matched
}

// An entry is a finding that is or was on the list, with its thread. Its By is "" if it stands.
type entry struct {
	result.Aside
	thread *thread // nil if it has none
}

func (e entry) stands() bool { return e.By == "" || e.By == result.ByLimit }

func (e entry) isDismissed() bool {
	return e.By == result.ByDismissal || e.By == result.ByBranchDismissal
}

// isLive reports whether a later review carries the finding on.
func (e entry) isLive() bool { return e.stands() || e.isDismissed() || e.By == result.ByRebuttal }

// entriesOf returns all findings of a result in the order of Result.All, each with its thread.
func entriesOf(res *result.Result, threads []*thread) []entry {
	entries := make([]entry, 0, len(res.Findings)+len(res.SetAside))
	for _, f := range res.Findings {
		entries = append(entries, entry{Aside: result.Aside{Finding: f}})
	}
	for _, aside := range res.SetAside {
		entries = append(entries, entry{Aside: aside})
	}
	// A claim that was never listed must not take the thread from the finding that it repeats.
	free := giveThreads(entries, threads, func(e entry) bool { return e.isLive() || e.By == result.ByFix })
	giveThreads(entries, free, func(e entry) bool { return !e.isLive() && e.By != result.ByFix })
	for i, repeat := range entries {
		if repeat.thread == nil || repeat.DuplicateOf == "" {
			continue
		}
		original := slices.IndexFunc(entries, func(e entry) bool { return e.ID == repeat.DuplicateOf })
		if original >= 0 && entries[original].thread == nil {
			entries[original].thread = repeat.thread
			entries[i].thread = nil
		}
	}
	return entries
}

// giveThreads matches threads with the chosen entries, and returns the threads that are left.
func giveThreads(entries []entry, threads []*thread, chosen func(entry) bool) []*thread {
	var findings []result.Finding
	var places []int
	for i, e := range entries {
		if chosen(e) {
			findings = append(findings, e.Finding)
			places = append(places, i)
		}
	}
	matched := match(findings, threads)
	for i, t := range matched {
		entries[places[i]].thread = t
	}
	return slices.DeleteFunc(slices.Clone(threads), func(t *thread) bool { return slices.Contains(matched, t) })
}

// entryOf returns the entry that has a thread.
func entryOf(entries []entry, t *thread) (entry, bool) {
	for i := range entries { // by index, since an entry is too large to copy for every comparison
		if entries[i].thread == t {
			return entries[i], true
		}
	}
	return entry{}, false
}
