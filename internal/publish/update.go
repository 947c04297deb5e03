package publish

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"reviewer/internal/forge"
	"reviewer/internal/text"
	"reviewer/report"
	"reviewer/review/result"
)

// updateThreads closes, opens and rewrites the threads whose findings have changed. Moved lines change nothing.
func (p *Publication) updateThreads(ctx context.Context, res *result.Result) (closed int, err error) {
	entries := p.entries(res)
	for _, t := range p.page.threads {
		wasOpen := t.isOpen()
		e, found := entryOf(entries, t)
		next := p.nextRecord(t, e, found, res)
		canBeRestored := t.unreliable && found && e.stands()
		if !canBeRestored && sameRecord(next, t.record) {
			continue
		}
		if updateErr := p.update(ctx, t, next); updateErr != nil {
			err = cmp.Or(err, fmt.Errorf("updating the thread of %s: %w", t.Finding.ID, updateErr))
		}
		if wasOpen && !t.isOpen() {
			closed++
		}
	}
	return closed, err
}

// sameRecord compares records as they are stored, where an empty list is the same as none.
func sameRecord(a, b record) bool {
	ofA, _ := json.Marshal(a) // plain values always encode
	ofB, _ := json.Marshal(b)
	return bytes.Equal(ofA, ofB)
}

// nextRecord returns what a thread is to say after a review. e is its finding, if that was found.
func (p *Publication) nextRecord(t *thread, e entry, found bool, res *result.Result) record {
	next := t.record
	next.Answers = p.answersTo(t.Finding.ID)
	if !t.Resolved {
		next.Spent = withoutResolving(t.Spent)
	}
	switch {
	case found && e.stands() && (readEverything(res) || t.isOver() || t.unreliable):
		next = p.reopened(next, t, e)
	case found && e.stands(), !readEverything(res):
	case found:
		next = p.closedBy(next, e, res)
	case t.isOpen() && wouldBeFound(t.Finding, res):
		next.Closed = report.Closure{As: report.Gone, Commit: res.Head}
	}
	if found {
		next.Finding.ID = e.ID
	}
	return next
}

func withoutResolving(spent []string) []string {
	return slices.DeleteFunc(slices.Clone(spent), func(key string) bool { return key == resolvedKey })
}

// reopened returns the record of a finding that stands. If it stands in spite of a dismissal, its code has changed.
func (p *Publication) reopened(next record, t *thread, e entry) record {
	next.Closed = report.Closure{}
	next.Spent = slices.Clone(next.Spent)
	for _, d := range p.requests.dismissalsOf(t.Finding.ID) {
		next.Spent = append(next.Spent, d.key)
	}
	if t.isOver() && t.Resolved && !slices.Contains(next.Spent, resolvedKey) {
		next.Spent = append(next.Spent, resolvedKey)
	}
	then := next.Finding
	now := bounded(e.Finding)
	now.Rebuttal = nil
	saysTheSame := then.Title == now.Title && then.Severity == now.Severity && then.Verdict == now.Verdict
	if !t.isOpen() || t.unreliable || !saysTheSame || !sameQuote(then, now) {
		next.Finding = now
		next.Fence = "" // the thread's lines may no longer be the finding's
	}
	return next
}

// closedBy returns the record of a finding that the review has set aside.
func (p *Publication) closedBy(next record, e entry, res *result.Result) record {
	reason := text.Clip(e.Reason, maxLineBytes)
	switch {
	case e.isDismissed():
		next.Closed = report.Closure{As: report.Dismissed, Reason: reason, Counts: e.By == result.ByBranchDismissal}
	case e.thread.isOver():
	case e.By == result.ByFix:
		next.Closed = report.Closure{As: report.Fixed, Commit: res.Head}
	case e.DuplicateOf != "":
		next.Closed = report.Closure{As: report.Withdrawn, Reason: "it repeats " + e.DuplicateOf}
	default:
		next.Closed = report.Closure{As: report.Withdrawn, Reason: reason}
	}
	if !p.Untrusted {
		next.Finding.Rebuttal = e.Rebuttal
	}
	return next
}

// wouldBeFound reports whether a complete review that lacks a finding has looked where it stood.
func wouldBeFound(f result.Finding, res *result.Result) bool {
	isSkipped := func(file result.File) bool { return file.Path == f.File && file.Status != result.Reviewed }
	return !slices.ContainsFunc(res.Files, isSkipped)
}

// update makes a thread say what next does. The edit comes last, so that after a death the next run does it all.
func (p *Publication) update(ctx context.Context, t *thread, next record) error {
	unsaid, err := p.reply(ctx, t, next.Answers)
	if err != nil {
		return err
	}
	isClosed := next.Closed.As != ""
	changes := isClosed == t.isOpen() || !isClosed && slices.Contains(next.Spent, resolvedKey)
	if changes && isClosed != t.Resolved && !p.cannotResolve {
		err := p.forge.Resolve(ctx, t.Thread, isClosed)
		p.cannotResolve = errors.Is(err, forge.ErrUnsupported)
		if err != nil && !p.cannotResolve {
			return err
		}
		if err == nil && !isClosed {
			next.Spent = withoutResolving(next.Spent) // whoever resolves it from now on means it
		}
	}
	if err := p.forge.EditComment(ctx, t.first(), p.body(next, unsaid)); err != nil {
		return err
	}
	t.record = next
	return nil
}

// reply posts the answers that a thread lacks, and returns those that the forge cannot take as replies.
func (p *Publication) reply(ctx context.Context, t *thread, answers []answer) (unsaid []report.Answer, _ error) {
	for _, a := range answers {
		if p.page.replied[a.Key] {
			continue
		}
		err := p.forge.Reply(ctx, t.Thread, marked(answerMark, report.AnswerComment(a.Answer), a.Key))
		if errors.Is(err, forge.ErrUnsupported) {
			unsaid = append(unsaid, a.Answer)
		} else if err != nil {
			return nil, err
		}
	}
	return unsaid, nil
}

var notInWord = regexp.MustCompile(`\W`)

// body returns the first comment of a thread.
func (p *Publication) body(r record, answers []report.Answer) string {
	shown := report.ThreadComment(report.Thread{
		Finding: r.Finding, Closed: r.Closed, SuggestionFence: r.Fence, Answers: answers,
	})
	word := func(s string) string { return cmp.Or(notInWord.ReplaceAllString(s, ""), "_") }
	return marked(forge.ThreadMark, shown, word(r.Finding.ID), word(r.Finding.Fingerprint), pack(r))
}
