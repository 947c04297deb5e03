package review

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reviewer/review/judge"
	"reviewer/review/result"
	"reviewer/review/view"
)

// open returns the findings that the earlier run left standing or dismissed, under today's file names.
func (m *memory) open(mechanical bool) []result.Finding {
	if m == nil {
		return nil
	}
	findings := slices.Clone(m.Findings)
	for _, aside := range m.SetAside {
		if slices.Contains([]result.Remover{result.ByLimit, result.ByDismissal, result.ByBranchDismissal}, aside.By) {
			findings = append(findings, aside.Finding)
		}
	}
	for i, f := range findings {
		findings[i] = m.today(f)
		findings[i].State = result.Open
	}
	return slices.DeleteFunc(findings, func(f result.Finding) bool { return f.Mechanical != mechanical })
}

// today returns a finding under today's file names.
func (m *memory) today(f result.Finding) result.Finding {
	f.File, f.Evidence = cmp.Or(m.renamed[f.File], f.File), slices.Clone(f.Evidence)
	for i, e := range f.Evidence {
		f.Evidence[i].File = cmp.Or(m.renamed[e.File], e.File)
	}
	return f
}

// carry returns the models' earlier findings at their new lines. Those whose code or evidence changed are unverified.
func (m *memory) carry(ctx context.Context) []*judge.Claim {
	if m == nil {
		return nil
	}
	changed := map[string]bool{}
	for _, f := range m.Files {
		changed[f.Path] = true
	}
	var claims []*judge.Claim
	for _, f := range m.open(false) {
		search := m.account.search
		if !changed[f.File] && !exists(m.account.view, f.File) {
			search = m.searchEverywhere(ctx, f.Within) // the target may have renamed it, which no diff shows
		}
		claims = append(claims, carried(m.account.view, f, search))
	}
	return append(claims, m.refuted()...)
}

// searchEverywhere adds to the changed files all others that have a quote's longest line within a declaration.
func (m *memory) searchEverywhere(ctx context.Context, within string) view.Search {
	const maxHits = 50
	return func(quote string) []string {
		paths := slices.Clone(m.account.search(quote))
		longest := slices.MaxFunc(strings.Split(quote, "\n"), func(a, b string) int { return len(a) - len(b) })
		pattern, err := regexp.Compile(regexp.QuoteMeta(strings.Trim(longest, " \t…")))
		if err != nil {
			return paths
		}
		hits, _, _ := m.account.view.Head.Grep(ctx, pattern, "", maxHits) // a tree that cannot be searched has none
		for _, hit := range hits {
			if m.account.view.Within(hit.Path, hit.Line) == within {
				paths = append(paths, hit.Path)
			}
		}
		return paths
	}
}

// refuted returns the claims that the judge refuted by citing a guard or a fix, as long as their code stands. One
// whose citation is gone is unverified again: nothing else would have its unchanged code looked at.
func (m *memory) refuted() []*judge.Claim {
	var claims []*judge.Claim
	taken := map[[3]string]bool{}
	for _, aside := range m.SetAside {
		f, byJudge := m.today(aside.Finding), aside.By == result.ByVerify || aside.By == result.ByFix
		key := [3]string{f.File, f.Quote, f.Title}
		if !byJudge || f.Verdict != result.FalsePositive || f.Mechanical || len(f.Evidence) == 0 || f.Placement == result.Unplaced || taken[key] {
			continue
		}
		place, ok := relocate(m.account.view, f, m.account.search)
		if !ok {
			continue
		}
		claim := &judge.Claim{Finding: f}
		taken[key], claim.State, claim.Basis, claim.Replacement = true, "", "", nil
		if moveTo(claim, m.account.view, place); slices.EqualFunc(claim.Evidence, f.Evidence, sameCitation) {
			claim.SetAside(result.ByVerify, f.Verdict, aside.Reason)
		} else {
			forgetVerdict(claim)
		}
		claims = append(claims, claim)
	}
	return claims
}

// sameCitation is false for a line that the change has come to remove, though a diff still shows it.
func sameCitation(a, b result.Evidence) bool { return a.Quote == b.Quote && a.OldSide == b.OldSide }

func forgetVerdict(claim *judge.Claim) {
	claim.Verdict, claim.Judgement, claim.Evidence, claim.Basis = result.Unverified, "", nil, ""
}

// carried returns a finding of another run as a claim about the head. It has no Place if its file cannot be read.
func carried(change *view.Change, f result.Finding, search view.Search) *judge.Claim {
	whole, err := change.Listing(f.File)
	place, found := relocate(change, f, search)
	if !found {
		place = whole.PlaceAt(f.Line) // a finding with no usable quote may still stand there
	}
	claim := &judge.Claim{Finding: f}
	if found || err == nil {
		if moveTo(claim, change, place); f.Placement == result.Unplaced {
			claim.Placement = f.Placement
		}
		if basisOf(change, claim) == f.Basis && (found || claim.Quote == f.Quote) {
			return claim
		}
	}
	switch {
	case found:
	case !exists(change, f.File):
		claim = &judge.Claim{Finding: f}
		claim.Resolve("its file is gone")
		return claim
	case err != nil:
		return claim
	default:
		if symbol, ok := declaration(change, f.File, f.Within); ok && (f.Line < symbol.Start || f.Line > symbol.End) {
			place = whole.PlaceAt(symbol.Start)
		}
		claim.Settle(place)
		claim.Placement, claim.Rewritten = result.Unplaced, true
	}
	forgetVerdict(claim)
	claim.Edited, claim.Replacement, claim.Ranked = true, nil, false // the edit may have made it worse
	return claim
}

// resolveUnjudged stands in for a judge: a claim is resolved if its code is gone and what replaced it was read.
func (a *account) resolveUnjudged(claims []*judge.Claim) {
	for _, claim := range judge.Standing(claims) {
		missed := func(f *file) bool { return f.Path == claim.File && (f.missed > 0 || f.Status == result.Failed) }
		if claim.Rewritten && !slices.ContainsFunc(a.files, missed) {
			claim.Resolve("its code has changed, and the new code was read")
		}
	}
}

// compare marks the built-in checks' claims that the earlier run had too, and adds those that are gone: as resolved,
// if the checks finished.
func (m *memory) compare(checked []*judge.Claim, finished bool, gates []result.Gate) []*judge.Claim {
	key := func(f result.Finding) string {
		if f.Category == gateCategory {
			return f.Fingerprint
		}
		return fmt.Sprint(f.RaisedBy[:min(1, len(f.RaisedBy))], f.File, f.Quote)
	}
	unmatched := map[string][]*judge.Claim{}
	for _, claim := range checked {
		unmatched[key(claim.Finding)] = append(unmatched[key(claim.Finding)], claim)
	}
	for _, f := range m.open(true) {
		if same := unmatched[key(f)]; len(same) > 0 {
			same[0].State, same[0].Fingerprint, unmatched[key(f)] = result.Open, f.Fingerprint, same[1:]
			continue
		}
		if isOfUntriedGate(f, gates) {
			continue
		}
		gone := &judge.Claim{Finding: f}
		if finished || f.Category == gateCategory {
			gone.Resolve("the check passes now")
		}
		checked = append(checked, gone)
	}
	return checked
}
