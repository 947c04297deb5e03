package publish

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"reviewer/report"
	"reviewer/review/result"
)

// updateSummary edits the summary, and returns its address.
func (p *Publication) updateSummary(ctx context.Context, res *result.Result) (url string, err error) {
	if len(p.page.summaries) == 0 {
		return "", errors.New("the summary was posted, but the forge does not list it as our account's")
	}
	summary := p.page.summaries[0]
	body, parts := p.summary(res, maxParts)
	partsErr := p.writeParts(ctx, parts)
	if partsErr != nil && len(parts) > 0 {
		body, _ = p.summary(res, 0)
	}
	if body != summary.Body {
		if err := p.forge.EditComment(ctx, summary, body); err != nil {
			return "", fmt.Errorf("editing the summary: %w", err)
		}
	}
	return summary.URL, partsErr
}

// summary returns the summary's comment. What people read may take half of it. The state has what that leaves, and up
// to so many further comments.
func (p *Publication) summary(res *result.Result, further int) (body string, parts []string) {
	const maxShownBytes = 100_000
	maxBody := p.forge.MaxBody()
	entries := p.entries(res)
	shown := report.SummaryComment(p.summaryOf(res, entries), min(maxBody/2, maxShownBytes))
	room := maxBody - len(marked(summaryMark, shown)) - markRoom
	packed := p.nextState(res, entries).packed(room+further*partRoom(maxBody), threadless(entries))
	words, parts := split(packed, room, maxBody)
	return marked(summaryMark, shown, words...), parts
}

func (p *Publication) nextState(res *result.Result, entries []entry) state {
	next := p.state
	next.LastNumber = max(next.LastNumber, p.page.highestNumber())
	for _, e := range entries {
		if hasPlainID(e.Finding) {
			next.LastNumber = max(next.LastNumber, e.Number())
		}
	}
	if !p.Untrusted && res.Setup != (result.Setup{}) { // a run without a model must not displace one with
		next.Run = forNextRun(res)
		next.Listed = nil
	} else {
		next.Listed = threadless(entries)
	}
	if !p.Untrusted && !p.KeepGates {
		next.Gates = res.Gates
		next.GatesAt = res.Head
	}
	onPage := map[string]bool{}
	for _, c := range p.page.commands(p.account) {
		onPage[c.key] = true
	}
	next.Named = maps.Clone(next.Named)
	maps.DeleteFunc(next.Named, func(key string, _ result.Finding) bool { return !onPage[key] })
	return next
}

func (p *Publication) summaryOf(res *result.Result, entries []entry) report.Summary {
	s := report.Summary{Result: res, Stored: p.Untrusted, Ignored: p.requests.ignored}
	for _, e := range entries {
		listed := report.Listed{Aside: e.Aside}
		listed.Finding = bounded(e.Finding)
		if e.thread != nil {
			listed.URL = e.thread.first().URL
		}
		switch {
		case e.By == "" && e.thread == nil:
			s.Threadless = append(s.Threadless, listed)
		case e.By == "", e.stands() && e.thread != nil:
			s.Open = append(s.Open, listed)
		case e.isDismissed():
			s.Dismissed = append(s.Dismissed, listed)
		}
	}
	for _, t := range p.page.threads {
		listed := report.Listed{Aside: result.Aside{Finding: t.Finding}, URL: t.first().URL, Closed: t.Closed}
		e, found := entryOf(entries, t)
		switch {
		case found && (e.stands() || e.isDismissed()), t.unreliable:
		case t.isOpen():
			s.Unchecked = append(s.Unchecked, listed)
		default:
			s.Closed = append(s.Closed, listed)
		}
	}
	for _, a := range p.state.Answers {
		s.Answers = append(s.Answers, a.Answer)
	}
	for _, objection := range p.requests.objections {
		stands := func(e entry) bool { return e.ID == objection.id && e.stands() }
		if !p.isAnswered(objection) && slices.ContainsFunc(entries, stands) {
			const why = "the objection waits for a run with a judge"
			waiting := report.Ignored{By: string(objection.by), FindingID: objection.id, Why: why}
			s.Ignored = append(slices.Clip(s.Ignored), waiting)
		}
	}
	return s
}
