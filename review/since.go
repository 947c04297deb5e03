package review

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"reviewer/review/judge"
	"reviewer/review/result"
)

// Setup returns what a result records of the options. Finder must not be nil.
func (o Options) Setup() result.Setup {
	items, _ := json.Marshal(o.Items) // plain values always encode
	// Which folders' rules are read depends on the change. They count in the digests of their files' units.
	rules := slices.DeleteFunc(slices.Clone(o.Rules), func(rule Rule) bool { return rule.Folder != "" })
	setup := result.Setup{
		Model: o.Finder.Name(), Depth: string(o.Depth),
		Prompts:   digestOf(o.Prompts.Find, o.Prompts.Verify, o.Prompts.Rule),
		Checklist: digestOf(string(items)),
		Rules:     digestOf(o.Guidelines, fmt.Sprintf("%q %q %q", rules, o.Exclude, o.Include), o.Context, o.OutsideID),
	}
	if o.Judge != nil {
		setup.Judge = o.Judge.Name()
	}
	for _, item := range o.Items {
		if model := o.Models[item.ID]; model != nil {
			setup.Checklist = digestOf(setup.Checklist, item.ID, model.Name())
		}
	}
	return setup
}

// whyAfresh returns why the earlier result cannot be reused, or "".
func (o Options) whyAfresh() string {
	if o.Earlier.Setup == (result.Setup{}) {
		return "no model read the code in the earlier run"
	}
	if differences := o.Setup().Differences(o.Earlier.Setup); len(differences) > 0 {
		return "the earlier run differed in " + strings.Join(differences, ", ")
	}
	return ""
}

// A memory is an earlier run, related to the files of this one.
type memory struct {
	*result.Result
	account *account
	renamed map[string]string // from its paths to today's
}

// recall marks what the earlier run has read. Where that is of no use it returns nil, and may add a note.
func (a *account) recall(opts Options, notes *[]string) *memory {
	if opts.Earlier == nil || opts.Finder == nil {
		return nil
	}
	if why := opts.whyAfresh(); why != "" {
		*notes = append(*notes, "everything is reviewed afresh: "+why)
		return nil
	}
	m := &memory{Result: opts.Earlier, account: a, renamed: map[string]string{}}
	read, present := map[string][]string{}, map[string]bool{}
	for _, f := range a.files {
		present[f.Path] = true
	}
	orphans := map[string][]string{} // by digest: the files that held it, and whose names are gone
	for _, f := range m.Files {
		read[f.Path] = f.Read
		for _, digest := range f.Read {
			if !present[f.Path] {
				orphans[digest] = append(orphans[digest], f.Path)
			}
		}
	}
	for _, f := range a.waiting() {
		name := f.Path
		if _, ok := read[name]; !ok {
			name = m.formerName(f, orphans)
		}
		if f.recall(read[name]); !f.hasNews() {
			f.Status, f.Reason = result.Reviewed, result.ReadEarlier
		}
	}
	return m
}

// formerName finds what a file was called in the earlier run. Git cannot tell, where the branch itself added the file.
func (m *memory) formerName(f *file, orphans map[string][]string) string {
	const ambiguous = 20
	name, shared := f.OldPath, map[string]int{}
	for _, u := range f.units {
		for _, path := range orphans[u.digest][:min(len(orphans[u.digest]), ambiguous)] {
			if shared[path] += u.to - u.from; shared[path] > shared[name] && m.renamed[path] == "" {
				name = path
			}
		}
	}
	m.renamed[name] = f.Path
	return name
}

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
		findings[i].File, findings[i].State, findings[i].Evidence = cmp.Or(m.renamed[f.File], f.File), result.Open, nil
		for _, e := range f.Evidence {
			e.File = cmp.Or(m.renamed[e.File], e.File)
			findings[i].Evidence = append(findings[i].Evidence, e)
		}
	}
	return slices.DeleteFunc(findings, func(f result.Finding) bool { return f.Mechanical != mechanical })
}

// carry returns the models' earlier findings at their new lines. Those whose code or evidence changed are unverified.
func (m *memory) carry() []*judge.Claim {
	var claims []*judge.Claim
	for _, f := range m.open(false) {
		claims = append(claims, carried(m.account, f))
	}
	return claims
}

// resolveUnjudged stands in for a judge: a claim is resolved if its code is gone and what replaced it was read.
func (a *account) resolveUnjudged(claims []*judge.Claim) {
	for _, claim := range judge.Standing(claims) {
		missed := func(f *file) bool { return f.Path == claim.File && (f.missed > 0 || f.Status == result.Failed) }
		if claim.Edited && claim.Placement == result.Unplaced && !slices.ContainsFunc(a.files, missed) {
			claim.Resolve("its code has changed, and the new code was read")
		}
	}
}

func carried(a *account, f result.Finding) *judge.Claim {
	claim := &judge.Claim{Finding: f}
	if place, ok := relocate(a.view, f, a.paths()); ok {
		moveTo(claim, a.view, place)
		if f.Placement == result.Unplaced {
			claim.Placement = f.Placement
		}
		if basisOf(a.view, claim) == f.Basis {
			return claim
		}
	} else if whole, err := a.view.Listing(f.File); err == nil && exists(a.view, f.File) {
		line := f.Line
		if symbol, ok := declaration(a.view, f.File, f.Within); ok && (line < symbol.Start || line > symbol.End) {
			line = symbol.Start
		}
		claim.Settle(whole.PlaceAt(line))
		claim.Placement = result.Unplaced
	} else {
		claim.Resolve("its file is gone")
		return claim
	}
	claim.Edited, claim.Verdict, claim.Judgement, claim.Evidence, claim.Basis = true, result.Unverified, "", nil, ""
	claim.Replacement = nil
	return claim
}

// compare marks the built-in checks' claims that the earlier run had too, and adds those that are gone as resolved.
func (m *memory) compare(checked []*judge.Claim, gates []result.Gate) []*judge.Claim {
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
		gone.Resolve("the check passes now")
		checked = append(checked, gone)
	}
	return checked
}

// summary returns the earlier summary if it still tells of the same findings.
func (m *memory) summary(findings []result.Finding) string {
	if m == nil || !slices.EqualFunc(m.Findings, findings, func(a, b result.Finding) bool { return a.Fingerprint == b.Fingerprint }) {
		return ""
	}
	return m.Summary
}
