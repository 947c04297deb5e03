package precheck

import (
	"cmp"
	"context"
	"errors"
	"path"
	"strings"
	"sync"

	"reviewer/internal/redact"
	"reviewer/review/code"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// addedSecrets reports, once for each file, secrets that were in none of the changed files before.
func addedSecrets(_ context.Context, in Input) ([]result.Finding, error) {
	var findings []result.Finding
	removed := removedLines(in.Diffs)
	for _, d := range in.Diffs {
		if d.After == nil || holdsSamples(d.Path) {
			continue
		}
		var kind string
		var lines []result.Evidence
		secrets := certainSecrets(rawText(d.After))
		for line, text := range addedLines(d) {
			s, found := secrets[line]
			// Manuals show made-up values of every look; only a vendor's own form is telling there.
			if found && !removed()[strings.TrimSpace(text)] && (s.Kind != redact.Assigned || !isProse(d.Path)) {
				kind, lines = cmp.Or(kind, s.Kind), append(lines, cite(d.After, line))
			}
		}
		if len(lines) > 0 {
			findings = append(findings, placed(secretFinding(kind), lines...))
		}
	}
	for _, f := range in.Change.Files {
		if !f.New.Exists() || f.New.Mode == repo.Submodule || !redact.Withheld(f.Path) || holdsSamples(f.Path) {
			continue
		}
		s, err := newWithheldSecret(in.Change, f)
		if err != nil && !errors.Is(err, repo.ErrTooLarge) {
			return nil, err
		}
		if s.Certain {
			findings = append(findings, placed(secretFinding(s.Kind),
				result.Evidence{File: f.Path, Line: s.Line, Quote: redact.Placeholder}))
		}
	}
	return findings, nil
}

func secretFinding(kind string) result.Finding {
	return result.Finding{
		Severity:   result.Blocker,
		Title:      "Secret committed: " + kind,
		Rationale:  "Anyone who can read the repository or its history can use this value, even after a later commit deletes it.",
		Suggestion: "Revoke it, take it out of the branch's history, and read the new one from the environment or a secret store.",
	}
}

func holdsSamples(file string) bool {
	return code.IsTest(file) || isFixture(file) || inFolder(file, "example", "examples") ||
		containsAny(strings.ToLower(path.Base(file)), "example", "sample", "-test.", ".test.")
}

// certainSecrets returns secrets by their line.
func certainSecrets(text string) map[int]redact.Secret {
	secrets := map[int]redact.Secret{}
	for _, s := range redact.Find(text) {
		if s.Certain {
			secrets[s.Line] = s
		}
	}
	return secrets
}

// removedLines gathers, on first use, the trimmed lines that the change removes: one that comes back only moved.
func removedLines(diffs []*code.Diff) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		lines := map[string]bool{}
		for _, d := range diffs {
			for _, e := range d.Edits {
				for i := e.OldStart; i < e.OldEnd; i++ {
					lines[strings.TrimSpace(d.Before.Raw()[i])] = true
				}
			}
		}
		return lines
	})
}

// newWithheldSecret returns the first certain secret that a withheld file gains, or the zero Secret.
func newWithheldSecret(change *repo.Change, f repo.FileChange) (redact.Secret, error) {
	after, err := change.Head.Read(f.Path)
	var before []byte
	if err == nil && f.Old.Exists() && f.Old.Mode != repo.Submodule {
		before, err = change.Base.Read(f.Old.Path)
	}
	if err != nil {
		return redact.Secret{}, err
	}
	old := map[string]bool{}
	for line := range strings.Lines(string(before)) {
		old[strings.TrimSpace(line)] = true
	}
	lines := strings.Split(string(after), "\n")
	for _, s := range redact.Find(string(after)) {
		if s.Certain && !old[strings.TrimSpace(lines[s.Line-1])] {
			return s, nil
		}
	}
	return redact.Secret{}, nil
}
