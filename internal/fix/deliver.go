package fix

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reviewer/internal/config"
	"reviewer/internal/problem"
	"reviewer/internal/text"
	"reviewer/report"
	"reviewer/review/repo"
)

// Apply writes the patch into the work tree, around whatever else has changed there: all of it, or none.
func (p *Patch) Apply(r *repo.Repo) error { return r.WriteFiles(p.merged("the work tree")) }

// Commit adds the patch, which must be of HEAD, to the checked-out branch and returns the commit. Staged and unstaged
// work stay staged and unstaged.
func (p *Patch) Commit(ctx context.Context, r *repo.Repo, outcomes []Outcome, by Signature) (string, error) {
	commit, err := p.patched.WriteCommit(ctx, by.message(outcomes), by.author)
	if err != nil {
		return "", err
	}
	return commit, p.land(ctx, r, commit, "reviewer fix")
}

// land moves HEAD to a commit that differs from it by the patch.
func (p *Patch) land(ctx context.Context, r *repo.Repo, commit, reason string) error {
	if err := context.Cause(ctx); err != nil {
		return err
	}
	return r.Advance(ctx, p.base.Commit(), commit, reason, p.merged("the index"), p.merged("the work tree"))
}

func (p *Patch) merged(where string) map[string]repo.Rewrite {
	rewrites := map[string]repo.Rewrite{}
	for name, v := range p.files {
		rewrites[name] = func(now []byte) ([]byte, error) {
			if merged, ok := merge(v.before, v.after, now); ok {
				return merged, nil
			}
			return nil, problem.New(fmt.Sprintf("the lines that the fix edits in %s have changed in %s, so nothing was changed", name, where),
				"commit that work and run reviewer recheck, or take the patch")
		}
	}
	return rewrites
}

// A Signature is who the commits of fixes are by.
type Signature struct {
	author    repo.Author
	coAuthors []string
}

var person = regexp.MustCompile(`^\s*([^<>\pC]*[^<>\pC\s]) *<([^<>\pC\s]+)>\s*$`)

// Sign checks the settings, and that git can commit with them.
func Sign(ctx context.Context, r *repo.Repo, settings config.Fix) (by Signature, err error) {
	parse := func(key, value string) (repo.Author, error) {
		match := person.FindStringSubmatch(value)
		if match == nil {
			return repo.Author{}, problem.New(fmt.Sprintf("fix.%s cannot be %q", key, value), `write it as "Name <address>"`)
		}
		return repo.Author{Name: match[1], Email: match[2]}, nil
	}
	if strings.TrimSpace(settings.Author) != "" {
		if by.author, err = parse("author", settings.Author); err != nil {
			return by, err
		}
	}
	for _, value := range settings.CoAuthors {
		coAuthor, err := parse("co_authors", value)
		if err != nil {
			return by, err
		}
		by.coAuthors = append(by.coAuthors, fmt.Sprintf("Co-authored-by: %s <%s>\n", coAuthor.Name, coAuthor.Email))
	}
	return by, r.CheckAuthor(ctx, by.author)
}

// message keeps a model's words to lines that cannot pass for trailers.
func (by Signature) message(outcomes []Outcome) string {
	const maxTitleBytes, maxSummaryBytes = 64, 400
	fixed := With(outcomes, Fixed)
	subject := "Fix " + report.Count(len(fixed), "review finding")
	if len(fixed) == 1 {
		subject = "Fix: " + text.Clip(fixed[0].Job.Title, maxTitleBytes)
	}
	message := report.Printable(subject) + "\n\n"
	for _, o := range fixed {
		message += "- " + report.Printable(o.Job.Location()+": "+o.Job.Title) + "\n  " + report.Printable(text.Clip(o.Reason, maxSummaryBytes)) + "\n"
	}
	return message + "\n" + strings.Join(by.coAuthors, "")
}

// With returns the outcomes that have a status.
func With(outcomes []Outcome, status Status) []Outcome {
	return slices.DeleteFunc(slices.Clone(outcomes), func(o Outcome) bool { return o.Status != status })
}
