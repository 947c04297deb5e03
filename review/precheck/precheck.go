// Package precheck holds the checks that need no model. Each reports only what the change introduces, and stays quiet
// unless it is certain: what it passes over is left to the model.
package precheck

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"reviewer/review/code"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// Input is the change to check.
type Input struct {
	Change     *repo.Change // all changed files, skipped ones too
	Base, Head *code.Tree
	Diffs      []*code.Diff // the changed text files that are not excluded, vendored, generated or minified
}

// A check is one built-in check.
type check struct {
	id, category string
	find         func(context.Context, Input) ([]result.Finding, error)
}

var checks = []check{
	{"conflict-marker", "correctness", conflictMarkers},
	{"syntax", "correctness", brokenSyntax},
	{"secret", "security", addedSecrets},
	{"removed-symbol", "api-contract", removedSymbols},
	{"removed-file", "api-contract", removedFiles},
	{"xcode-source", "correctness", xcodeSources},
	{"xcode-resource", "correctness", xcodeResources},
}

// Run returns the findings of every check whose id is not in skip, confirmed and with masked quotes. The caller adds
// ID, Fingerprint, Code and LineHash.
func Run(ctx context.Context, in Input, skip ...string) ([]result.Finding, error) {
	findings := make([][]result.Finding, len(checks))
	errs := make([]error, len(checks))
	var running sync.WaitGroup
	for i, c := range checks {
		if !slices.Contains(skip, c.id) {
			running.Go(func() { findings[i], errs[i] = c.run(ctx, in) })
		}
	}
	running.Wait()
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.Concat(findings...), nil
}

func (c check) run(ctx context.Context, in Input) ([]result.Finding, error) {
	findings, err := c.find(ctx, in)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, fmt.Errorf("built-in check %s: %w", c.id, err)
	}
	for i := range findings {
		f := &findings[i]
		f.Category = c.category
		f.Verdict = result.Confirmed
		f.RaisedBy = []string{c.id}
		f.EndLine = max(f.EndLine, f.Line)
	}
	return findings, nil
}

// Passed returns the ids of the checks that raised none of the findings.
func Passed(findings []result.Finding) (ids []string) {
	for _, c := range checks {
		if !slices.ContainsFunc(findings, func(f result.Finding) bool { return f.RaisedBy[0] == c.id }) {
			ids = append(ids, c.id)
		}
	}
	return ids
}

// maxEvidence is how many lines a finding cites.
const maxEvidence = 6

// cite returns a line of a file, masked.
func cite(file *code.File, line int) result.Evidence {
	return result.Evidence{File: file.Path, Line: line, Quote: file.Lines()[line-1]}
}

// placed puts a finding on the first line of its evidence.
func placed(f result.Finding, evidence ...result.Evidence) result.Finding {
	f.File = evidence[0].File
	f.Line = evidence[0].Line
	f.Quote = evidence[0].Quote
	f.Evidence = evidence[:min(len(evidence), maxEvidence)]
	return f
}

// addedLines yields the number and the unmasked text of each line that a diff adds.
func addedLines(d *code.Diff) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, e := range d.Edits {
			for i := e.NewStart; i < e.NewEnd; i++ {
				if !yield(i+1, d.After.Raw()[i]) {
					return
				}
			}
		}
	}
}

func rawText(file *code.File) string { return strings.Join(file.Raw(), "\n") + "\n" }

func inFolder(file string, names ...string) bool {
	folders := strings.Split(strings.ToLower(path.Dir(file)), "/")
	return slices.ContainsFunc(folders, func(folder string) bool { return slices.Contains(names, folder) })
}
