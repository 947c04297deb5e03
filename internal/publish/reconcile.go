package publish

import (
	"context"
	"slices"

	"reviewer/review/result"
)

// Reconcile reads the pull request again, and returns the result as it is to be stored and posted: findings have the
// ids of their threads, and those that people dismissed without the review knowing are set aside.
func (p *Publication) Reconcile(ctx context.Context, res *result.Result) (*result.Result, error) {
	if err := p.readPage(ctx); err != nil {
		return nil, err
	}
	if err := p.readRequests(ctx); err != nil {
		return nil, err
	}
	reconciled := *res
	reconciled.Findings = []result.Finding{}
	reconciled.SetAside = []result.Aside{}
	for _, e := range foldRestated(p.entriesUpTo(res, p.highestPlausible(res))) {
		e = p.withLateDecision(e)
		if e.By == "" {
			reconciled.Findings = append(reconciled.Findings, e.Finding)
		} else {
			reconciled.SetAside = append(reconciled.SetAside, e.Aside)
		}
	}
	reconciled.LastNumber = max(reconciled.HighestNumber(), p.state.LastNumber)
	return &reconciled, nil
}

// foldRestated sets aside a new finding that has the title and the lines of one with a thread. A review that began
// afresh raises it again, and there may be no judge to tell that it is the same.
func foldRestated(entries []entry) []entry {
	withThread := map[uint64][]int{} // places among the entries, by statement
	for i, e := range entries {
		if e.thread != nil && e.stands() {
			withThread[e.StatementKey()] = append(withThread[e.StatementKey()], i)
		}
	}
	for i, e := range entries {
		if e.thread != nil || !e.stands() {
			continue
		}
		same := withThread[e.StatementKey()]
		near := slices.IndexFunc(same, func(at int) bool { return result.Near(e.Finding, entries[at].Finding, 0) })
		if near < 0 {
			continue
		}
		at := same[near]
		if e.Severity.AtLeast(entries[at].Severity) {
			entries[at].Severity = e.Severity
		}
		entries[i].By = result.ByMerge
		entries[i].Reason = "it repeats a finding that has a thread"
		entries[i].DuplicateOf = entries[at].ID
	}
	return entries
}

// entries returns a result's findings, each with its thread and with the id that it has in the pull request.
func (p *Publication) entries(res *result.Result) []entry { return p.entriesUpTo(res, highestID) }

// highestPlausible keeps a stored run from using up the pull request's ids.
func (p *Publication) highestPlausible(res *result.Result) int {
	if !p.Untrusted {
		return highestID
	}
	const ofEarlierRuns = 1000 // that it may have built on, and that were never published
	return max(p.page.highestNumber(), p.state.LastNumber) + ofEarlierRuns + len(res.Findings) + len(res.SetAside)
}

// entriesUpTo is entries, with new ids for the findings whose numbers are above highest.
func (p *Publication) entriesUpTo(res *result.Result, highest int) []entry {
	keepsID := func(f result.Finding) bool { return hasPlainID(f) && f.Number() <= highest }
	entries := entriesOf(res, p.page.threads)
	last := max(p.page.highestNumber(), p.state.LastNumber)
	for _, e := range entries {
		if keepsID(e.Finding) {
			last = max(last, e.Number())
		}
	}
	renamed := map[string]string{}
	taken := map[string]bool{}
	for i, e := range entries {
		if e.thread == nil && e.Number() == 0 && !e.isLive() {
			continue // it was never listed
		}
		named := e.Finding
		named.ID = e.currentID()
		// Of two runs at once, each may have given the same id to another finding. The older thread keeps it.
		owner := p.page.threadOf(named.ID)
		if !keepsID(named) || taken[named.ID] || owner != e.thread {
			last++
			named.ID = idOf(last)
		}
		taken[named.ID] = true
		renamed[e.ID] = named.ID
		entries[i].ID = named.ID
	}
	for i, e := range entries {
		if id, ok := renamed[e.DuplicateOf]; ok && e.DuplicateOf != "" {
			entries[i].DuplicateOf = id
		}
	}
	return entries
}

// highestID is the highest number that a command can name.
const highestID = 999_999

// hasPlainID reports whether a finding has an id that a command can name.
func hasPlainID(f result.Finding) bool {
	return 0 < f.Number() && f.Number() <= highestID && f.ID == idOf(f.Number())
}

// withLateDecision sets a finding aside if it was dismissed or rebutted without the review knowing, and its code is
// still the same. That happens while a review runs, and to every stored run.
func (p *Publication) withLateDecision(e entry) entry {
	if !e.stands() && e.By != result.ByBranchDismissal || e.thread != nil && e.thread.unreliable {
		return e
	}
	for _, d := range p.requests.dismissalsOf(e.ID) {
		if !p.given[d.id+d.key] && sameQuote(d.finding, e.Finding) {
			dismissal := p.asDismissal(d)
			e.DismissedAs = dismissal.ID
			e.Reason = dismissal.Reason
			e.By = result.ByDismissal
			if d.own && !p.AcceptOwn {
				e.By = result.ByBranchDismissal
			}
			return e
		}
	}
	if p.Untrusted && e.thread != nil && e.thread.Finding.Rebuttal != nil && sameQuote(e.thread.Finding, e.Finding) {
		e.Rebuttal = e.thread.Finding.Rebuttal
		e.Reason = e.Rebuttal.Reason
		e.By = result.ByRebuttal
	}
	return e
}

// sameQuote reports whether two findings quote the same code, with the same secrets under its masks.
func sameQuote(a, b result.Finding) bool {
	_, secretOfA := a.Topic()
	_, secretOfB := b.Topic()
	return a.File == b.File && bounded(a).Quote == bounded(b).Quote && secretOfA == secretOfB
}
