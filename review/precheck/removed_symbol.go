package precheck

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"reviewer/review/code"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// maxUses is how many lines may hold a name before it counts as too common to follow.
const maxUses = 500

// A removal is a declaration that its file no longer has.
type removal struct {
	code.Symbol
	diff  *code.Diff
	owner string // the type that it was a member of
}

// removedSymbols reports declarations that the change removes or renames while code still uses them.
func removedSymbols(ctx context.Context, in Input) ([]result.Finding, error) {
	var findings []result.Finding
	reported := map[result.Evidence]bool{}
	for _, d := range in.Diffs {
		for _, r := range removals(d) {
			uses, err := r.danglingUses(ctx, in.Head)
			if errors.Is(err, repo.ErrTooLarge) {
				return findings, nil
			}
			if err != nil {
				return nil, err
			}
			if len(uses) > 0 && !reported[uses[0]] {
				reported[uses[0]] = true
				findings = append(findings, placed(result.Finding{
					Severity:   result.Major,
					Title:      r.Name + " is gone but still used",
					Rationale:  fmt.Sprintf("The change removes the %s %s from %s, and nothing that this line can see declares it.", r.Kind, r.Name, d.Old.Path),
					Suggestion: "Update the remaining uses, or keep the declaration.",
				}, uses...))
			}
		}
	}
	return findings, nil
}

// removals returns the top-level declarations and the members that a diff takes away.
func removals(d *code.Diff) []removal {
	if d.Before == nil || d.Before.Extracted || scopeOf(d.Old.Path) == nil || isFixture(d.Old.Path) ||
		!slices.ContainsFunc(d.Edits, func(e repo.Edit) bool { return e.OldEnd > e.OldStart }) {
		return nil
	}
	seen := map[string]bool{"_": true}
	if d.After != nil {
		for _, s := range d.After.Outline() {
			seen[s.Name] = true
		}
	}
	var found []removal
	var outer code.Symbol
	for _, s := range d.Before.Outline() {
		r := removal{Symbol: s, diff: d}
		if s.Start > outer.End {
			outer = s
		} else if r.owner = outer.Name; outer.Kind != code.Type {
			continue
		}
		if receiver := goReceiver().FindStringSubmatch(r.declaration()); receiver != nil {
			r.owner = receiver[1]
		}
		if !seen[s.Name] && removesLine(d, s.Start) {
			seen[s.Name], found = true, append(found, r)
		}
	}
	return found
}

var goReceiver = lazyPattern(`^func \((?:\w+ )?\*?(\w+)`)

func removesLine(d *code.Diff, line int) bool {
	i, _ := slices.BinarySearchFunc(d.Edits, line, func(e repo.Edit, line int) int { return e.OldEnd - line })
	return i < len(d.Edits) && d.Edits[i].OldStart < line
}

func (r removal) declaration() string { return r.diff.Before.Raw()[r.Start-1] }

// danglingUses returns the lines that meant the removed declaration, if nothing has taken its place.
func (r removal) danglingUses(ctx context.Context, head *code.Tree) ([]result.Evidence, error) {
	s := scopeOf(r.diff.Old.Path)
	hits, total, err := head.Uses(ctx, r.Name, maxUses)
	if err != nil || total == 0 || total > maxUses {
		return nil, err
	}
	definitions, err := head.Definitions(ctx, r.Name)
	if err != nil || slices.ContainsFunc(definitions, func(d code.Definition) bool { return s.replaces(r, d) }) {
		return nil, err
	}
	var uses []result.Evidence
	for len(hits) > 0 {
		n := 1
		for n < len(hits) && hits[n].Path == hits[0].Path {
			n++
		}
		if name := hits[0].Path; scopeOf(name) == s && !isFixture(name) && !isForeign(name) {
			file, err := head.File(name)
			if err != nil {
				return nil, err
			}
			lines, rebound := s.usesIn(r, file, hits[:n])
			if rebound && s.shares(r, name) {
				return nil, nil
			}
			uses = append(uses, lines...)
		}
		hits = hits[n:]
	}
	return uses, nil
}

// isPrivate reports whether a member can only be the project's own: any other may have overridden a library's.
func (r removal) isPrivate() bool {
	switch extension(r.diff.Old.Path) {
	case ".go":
		return r.Name[0] >= 'a' && r.Name[0] <= 'z'
	case ".py":
		return strings.HasPrefix(r.Name, "_") && !strings.HasSuffix(r.Name, "__")
	}
	return strings.Contains(r.declaration(), "private ") && !strings.Contains(r.declaration(), "override ")
}
