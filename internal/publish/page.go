package publish

import (
	"context"
	"slices"

	"reviewer/internal/forge"
	"reviewer/report"
	"reviewer/review/result"
)

// A page is a pull request's conversation, with our own part picked out.
type page struct {
	forge.Conversation
	summaries []forge.Comment // more than one only if two runs began at once
	parts     []forge.Comment // hold what the summary has no room for
	threads   []*thread       // ours, oldest first
	replied   map[string]bool // the keys of the answers that stand in a thread as replies of ours
}

// A thread is the thread of one finding.
type thread struct {
	forge.Thread
	record
	// unreliable means that the record is damaged, or that someone else has edited it. It then only serves to know
	// the finding again.
	unreliable bool
}

// A record is what travels in a thread's mark.
type record struct {
	Finding result.Finding `json:"finding"`
	Closed  report.Closure `json:"closed,omitzero"`
	// Fence makes the finding's replacement one click. It is "" unless that is for just the thread's lines.
	Fence   string   `json:"fence,omitempty"`
	Answers []answer `json:"answers,omitempty"`
	// Spent has the keys of the dismissals that no longer count, because the finding has changed or come back since.
	Spent []string `json:"spent,omitempty"`

	// These tell when two runs have posted without seeing each other's threads.
	Batch string `json:"batch"` // the same for threads that were posted together
	After int64  `json:"after"` // the highest ID among our threads that the run had seen
}

func (t *thread) first() forge.Comment { return t.Comments[0] }

func (t *thread) isOpen() bool { return t.Closed.As == "" }

func editedByOther(c forge.Comment) bool { return c.Editor != "" && c.Editor != c.Author }

// readPage reads the conversation anew. A mark counts only in a comment that our own account wrote.
func (p *Publication) readPage(ctx context.Context) error {
	conversation, err := p.forge.Conversation(ctx)
	if err != nil {
		return err
	}
	p.page = page{Conversation: conversation, replied: map[string]bool{}}
	for _, comment := range conversation.Comments {
		if _, ok := readMark(summaryMark, comment.Body); ok && comment.Author == p.account {
			p.page.summaries = append(p.page.summaries, comment)
		}
		if _, ok := readMark(partMark, comment.Body); ok && comment.Author == p.account {
			p.page.parts = append(p.page.parts, comment)
		}
	}
	for _, t := range conversation.Threads {
		if words, ok := readMark(forge.ThreadMark, t.Comments[0].Body); ok && t.Comments[0].Author == p.account {
			p.page.threads = append(p.page.threads, newThread(t, words))
		}
		for _, reply := range t.Comments[1:] {
			if words, _ := readMark(answerMark, reply.Body); len(words) == 1 && reply.Author == p.account {
				p.page.replied[words[0]] = true
			}
		}
	}
	return nil
}

// newThread reads the words of a thread's mark: the finding's id, its fingerprint, and the record.
func newThread(t forge.Thread, words []string) *thread {
	words = append(words, "", "", "")
	stored, ok := unpack[record](words[2])
	if !ok {
		stored.Finding = result.Finding{ID: words[0], Fingerprint: words[1]}
	}
	unreliable := !ok || editedByOther(t.Comments[0])
	if unreliable {
		stored = record{Finding: stored.Finding}
		stored.Finding.Rebuttal = nil
	}
	return &thread{Thread: t, record: stored, unreliable: unreliable}
}

// threadOf returns the thread of the finding with an id, or nil.
func (pg page) threadOf(id string) *thread {
	at := slices.IndexFunc(pg.threads, func(t *thread) bool { return t.Finding.ID == id })
	if at < 0 {
		return nil
	}
	return pg.threads[at]
}

func (pg page) highestNumber() (highest int) {
	for _, t := range pg.threads {
		if hasPlainID(t.Finding) {
			highest = max(highest, t.Finding.Number())
		}
	}
	return highest
}
