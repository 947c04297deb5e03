package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"reviewer/internal/forge"
	"reviewer/internal/problem"
	"reviewer/internal/redact"
	"reviewer/internal/text"
	"reviewer/report"
	"reviewer/review"
	"reviewer/review/result"
)

// requests are the commands on a page, sorted by what becomes of them.
type requests struct {
	dismissals []request
	objections []request
	ignored    []report.Ignored
	isIgnored  map[report.Ignored]bool
}

// A request is a command that counts, with the finding that it is about.
type request struct {
	command
	finding result.Finding
	own     bool // it is from the pull request's author
}

// readRequests sorts the commands on the page.
func (p *Publication) readRequests(ctx context.Context) error {
	p.requests = requests{isIgnored: map[report.Ignored]bool{}}
	for _, c := range p.page.commands(p.account) {
		if _, asked := p.writers[c.by]; !asked && len(p.writers) >= maxCommanders {
			p.ignore(c, fmt.Sprintf("only the commands of the first %d people are read", maxCommanders))
			continue
		}
		switch canWrite, err := p.CanWrite(ctx, c.by); {
		case errors.Is(err, forge.ErrAccessUnknown):
			p.ignore(c, err.Error()+": "+problem.Hint(err))
		case err != nil:
			return err
		case canWrite:
			p.sortRequest(c)
		default:
			p.ignore(c, "only people who can write to the repository count")
		}
	}
	return nil
}

func (p *Publication) sortRequest(c command) {
	c.text = text.Clip(redact.Mask(c.text), maxCommandBytes)
	finding, known := p.findingOf(c)
	r := request{command: c, finding: finding, own: c.by == p.PullRequest.Author}
	t := p.page.threadOf(c.id)
	switch {
	case c.verb != dismissVerb && c.verb != rebutVerb:
		p.ignore(c, "the commands are dismiss and rebut")
	case c.id == "":
		p.ignore(c, "give the finding's id, unless it has the thread to itself")
	case !known:
		p.ignore(c, "there was no such finding")
	case c.verb == rebutVerb && c.text == "":
		p.ignore(c, "say why the finding is wrong")
	case c.verb == rebutVerb:
		p.requests.objections = append(p.requests.objections, r)
	case t == nil || !slices.Contains(t.Spent, c.key):
		r.text = cmp.Or(r.text, "no reason given")
		p.requests.dismissals = append(p.requests.dismissals, r)
		if t != nil && t.unreliable {
			p.ignore(c, "the thread's first comment was edited, so dismiss the finding again")
		}
	}
}

func (p *Publication) ignore(c command, why string) {
	ignored := report.Ignored{By: string(c.by), FindingID: c.id, Why: why}
	if !p.requests.isIgnored[ignored] {
		p.requests.isIgnored[ignored] = true
		p.requests.ignored = append(p.requests.ignored, ignored)
	}
}

// An access is what the forge said of a user.
type access struct {
	canWrite bool
	err      error
}

// CanWrite reports whether a user can write to the repository. The forge is asked once.
func (p *Publication) CanWrite(ctx context.Context, user forge.User) (bool, error) {
	known, asked := p.writers[user]
	if !asked && user != "" {
		known.canWrite, known.err = p.forge.CanWrite(ctx, user)
		p.writers[user] = known
	}
	return known.canWrite, known.err
}

// findingOf returns the finding that a command names. It remembers one that has no thread, and that there was none.
func (p *Publication) findingOf(c command) (_ result.Finding, known bool) {
	if f, ok := p.state.Named[c.key]; ok {
		return f, f.ID != ""
	}
	if t := p.page.threadOf(c.id); t != nil {
		return t.Finding, true
	}
	named := p.state.finding(c.id)
	if p.state.Named == nil {
		p.state.Named = map[string]result.Finding{}
	}
	p.state.Named[c.key] = named
	return named, named.ID != ""
}

// dismissalsOf returns the dismissals of the finding with an id. Those of others come before the author's own.
func (r requests) dismissalsOf(id string) []request {
	var others, own []request
	for _, d := range r.dismissals {
		if d.id == id && d.own {
			own = append(own, d)
		} else if d.id == id {
			others = append(others, d)
		}
	}
	return append(others, own...)
}

// Dismissals returns people's dismissals, for the review to apply. Call it once.
func (p *Publication) Dismissals() []review.Dismissal {
	var all []review.Dismissal
	for _, d := range p.requests.dismissals {
		p.given[d.id+d.key] = true
		t := p.page.threadOf(d.id)
		// Without a thread a dismissal is never spent, so one of code that is gone must not hide a later one.
		rivals := p.requests.dismissalsOf(d.id)
		strongest := slices.IndexFunc(rivals, func(other request) bool { return sameQuote(other.finding, d.finding) })
		isStrongest := rivals[strongest].key == d.key
		if isStrongest && (t == nil || !t.unreliable) {
			all = append(all, p.asDismissal(d))
		}
	}
	return all
}

func (p *Publication) asDismissal(d request) review.Dismissal {
	d.finding.Rebuttal = nil
	return review.Dismissal{
		ID:       "pull-request-" + d.id,
		Finding:  d.finding,
		Reason:   string(d.by) + ": " + d.text,
		OnBranch: d.own,
		Accepted: p.AcceptOwn,
	}
}
