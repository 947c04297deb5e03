package publish

import (
	"slices"

	"reviewer/internal/text"
	"reviewer/report"
	"reviewer/review"
	"reviewer/review/result"
)

// maxObjections is how many objections one run puts to the judge. The others wait for the next run.
const maxObjections = 10

// An answer is the judge's reply to an objection. It is kept, so that no objection is paid for or answered twice.
type answer struct {
	Key string `json:"key"` // of the command
	report.Answer
}

// A Judge tests an objection to a finding.
type Judge func(f result.Finding, objection string) (*review.Answer, error)

// AnswerObjections puts to the judge the objections that have no answer yet. Where it agrees, the run that Earlier
// returns afterwards has the finding as rebutted. After an error the objection waits for the next run.
func (p *Publication) AnswerObjections(judge Judge) error {
	asked := 0
	var earlier *result.Result // nil until needed, and after a rebuttal has changed it
	var entries []entry
	for _, objection := range p.requests.objections {
		if p.isAnswered(objection) {
			continue
		}
		if earlier == nil {
			earlier = p.Earlier()
			entries = entriesOf(earlier, p.page.threads)
		}
		at := slices.IndexFunc(entries, func(e entry) bool { return e.currentID() == objection.id })
		if at < 0 || !entries[at].isLive() || entries[at].By == result.ByRebuttal {
			continue
		}
		asked++
		if asked > maxObjections {
			break
		}
		f := entries[at].Finding
		reply, err := judge(f, objection.text)
		if err != nil {
			return err
		}
		if reply.Gone {
			continue // the review will find it fixed
		}
		agreed := reply.Verdict == result.FalsePositive
		p.state.Answers = append(p.state.Answers, answer{objection.key, report.Answer{
			FindingID: objection.id,
			To:        string(objection.by),
			Verdict:   reply.Verdict,
			Reason:    text.Clip(reply.Reason, maxLineBytes),
			Evidence:  boundedEvidence(reply.Evidence),
		}})
		if agreed {
			p.state.Run = earlier.WithRebuttal(f, result.Rebuttal{Reason: reply.Reason, Evidence: reply.Evidence})
			earlier = nil
		}
	}
	return nil
}

// currentID returns the id that people know a finding by.
func (e entry) currentID() string {
	if e.thread != nil {
		return e.thread.Finding.ID
	}
	return e.ID
}

func (p *Publication) isAnswered(objection request) bool {
	return slices.ContainsFunc(p.answersTo(objection.id), func(a answer) bool { return a.Key == objection.key })
}

// answersTo returns the answers about a finding, from its thread and from the state. Either may have been lost.
func (p *Publication) answersTo(id string) []answer {
	var all []answer
	if t := p.page.threadOf(id); t != nil {
		all = slices.Clone(t.Answers)
	}
	for _, a := range p.state.Answers {
		if a.FindingID == id && !slices.ContainsFunc(all, func(other answer) bool { return other.Key == a.Key }) {
			all = append(all, a)
		}
	}
	return all
}
