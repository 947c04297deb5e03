package stats

import (
	"cmp"
	"slices"
	"strings"

	"reviewer/internal/store"
	"reviewer/review/result"
)

const (
	// digestCache names the cache of digests. Change it when digest or digestOf changes.
	digestCache = "stats3"
	// noModel stands for the model of what no model did.
	noModel = "(no model)"
	// builtIn stands for the checklist item of a finding that a check raised.
	builtIn = "(built-in checks)"
)

// A digest is what the statistics need of one run.
type digest struct {
	Seconds  float64
	Charges  []charge
	Findings []finding // the run's Standing findings, then those that it set aside as resolved or dismissed
	Problems []string
	Failed   []source // the members of a panel that failed
}

// A source is a checklist item, or a stage of the judge, and the model that ran it.
type source struct{ Item, Model string }

// A charge is what the requests of one source took.
type charge struct {
	Source source
	Spend  Spend
}

// A finding is what the statistics need of one.
type finding struct {
	Fingerprint string
	Sources     []source
	Outcome     store.Outcome // only of one that was set aside
}

func digestOf(run *store.Run) digest {
	d := digest{Seconds: run.Seconds, Problems: slices.Compact(slices.Sorted(slices.Values(run.Problems)))}
	agentOf := map[string]source{} // by checklist item
	for _, e := range run.Usage.Ledger {
		item := cmp.Or(e.Item, "(judge: "+string(e.Stage)+")")
		d.Charges = append(d.Charges, charge{source{item, e.Model}, spendOf(e.Spend)})
		for part := range strings.SplitSeq(item, "+") { // one agent may take several items, and is charged once
			agentOf[part] = source{item, e.Model}
		}
	}
	for _, member := range run.Members {
		if member.Failed {
			d.Failed = append(d.Failed, source{member.Item, member.Model})
		}
	}
	add := func(f result.Finding, outcome store.Outcome) {
		counted := finding{Fingerprint: f.Fingerprint, Outcome: outcome}
		for _, item := range f.RaisedBy {
			agent := cmp.Or(agentOf[item], source{Item: item})
			agent.Model = cmp.Or(agent.Model, run.Setup.Model, noModel)
			if !slices.Contains(counted.Sources, agent) {
				counted.Sources = append(counted.Sources, agent)
			}
		}
		if f.Mechanical {
			counted.Sources = []source{{builtIn, noModel}}
		}
		d.Findings = append(d.Findings, counted)
	}
	for _, f := range run.Standing() {
		add(f, "")
	}
	for _, aside := range run.SetAside {
		switch aside.By {
		case result.ByFix:
			add(aside.Finding, store.Resolved)
		case result.ByDismissal, result.ByBranchDismissal:
			add(aside.Finding, store.Dismissed)
		}
	}
	return d
}
