package review

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"reviewer/checklist"
	"reviewer/internal/testkit"
	"reviewer/provider"
	"reviewer/review/account"
	"reviewer/review/plan"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// goFile returns a Go file whose every line can be told from all others.
func goFile(name string, functions int) string {
	var b strings.Builder
	b.WriteString("package shop\n")
	for i := range functions {
		fmt.Fprintf(&b, "\nfunc %[1]s%[2]d(total int) int {\n\tpart := total / count(%[2]d) // %[1]s\n\treturn part + offset(%[2]d) // %[1]s\n}\n", name, i)
	}
	return b.String()
}

func lineOf(name string, function int) string {
	return fmt.Sprintf("part := total / count(%d) // %s", function, name)
}

func lastCommit(t testing.TB, r *testkit.Repo) *repo.Change {
	t.Helper()
	opened, err := repo.Open(t.Context(), r.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { opened.Close() })
	change, err := opened.Change(t.Context(), repo.Selection{Commit: "HEAD"})
	if err != nil {
		t.Fatal(err)
	}
	return change
}

func optionsFor(t testing.TB, e *testkit.Endpoint, limits provider.Limits) Options {
	t.Helper()
	items, err := checklist.Select(checklist.Choice{Depth: checklist.Standard})
	if err != nil {
		t.Fatal(err)
	}
	limits.Concurrency, limits.JudgeShare = 16, JudgeShare
	endpoint := provider.Endpoint{BaseURL: e.URL, Model: testkit.ModelName, RetryWait: provider.Duration(time.Millisecond)}
	model, err := provider.NewPool(limits).Backend(provider.Route{Endpoint: endpoint})
	if err != nil {
		t.Fatal(err)
	}
	return Options{
		Instructions: Instructions{Depth: checklist.Standard, Items: items, Prompts: checklist.DefaultPrompts()},
		Agents:       Agents{Finder: model, Judge: model, Concurrency: 16},
		Program:      "test",
	}
}

// shop commits six files with one planted finding each.
func shop(t *testing.T) (*repo.Change, testkit.Script) {
	t.Helper()
	files, script := map[string]string{}, testkit.Script{LookUps: []testkit.Call{{Name: "list_files", Arguments: []byte("{}")}}}
	for i, name := range []string{"cart", "stock", "price", "order", "tax", "ship"} {
		path := name + "/" + name + ".go"
		files[path] = goFile(name, 30)
		script.Findings = append(script.Findings, testkit.Planted{Report: testkit.Report{File: path, Quote: lineOf(name, i), Title: name + " divides by zero"}})
	}
	r := testkit.NewRepo(t)
	r.Commit("Add a shop", files)
	return lastCommit(t, r), script
}

var faults = []testkit.Reply{
	{Status: 429, Text: "Rate limit reached"},
	{Status: 500, Text: "Internal error"},
	{Status: 502, Text: "<html>Bad gateway</html>"},
	{Status: 400, Text: "The request was refused by a filter"},
	{Cut: true, Calls: []testkit.Call{{Name: "submit_findings", Arguments: []byte(`{"findings": [], "summary": "all is well here"}`)}}},
	{},
	{Text: "The change looks good."},
	{Calls: []testkit.Call{{Name: "submit_findings", Arguments: []byte(`{"summary": "no list"}`)}}},
	{Calls: []testkit.Call{{Name: "submit_verdicts", Arguments: []byte(`{"verdicts": []}`)}}},
	{Calls: []testkit.Call{{Name: "read_file", Arguments: []byte(`{"path": [`)}}},
	{Thinking: 1 << 20, Calls: []testkit.Call{{Name: "submit_findings", Arguments: []byte(`{"findings": [], "summary": "cut at the output cap"}`)}}},
}

func TestFaultsNeverLoseAFindingSilentlyOrOverspend(t *testing.T) {
	change, script := shop(t)
	statuses := map[result.Status]int{}
	for seed := range uint64(24) {
		var mu sync.Mutex
		random := rand.New(rand.NewPCG(seed, 0))
		budget := []int{0, 0, 60_000, 150_000}[seed%4]
		e := testkit.NewEndpoint(testkit.Options{}, func(r *testkit.Request) testkit.Reply {
			mu.Lock()
			defer mu.Unlock()
			if random.IntN(5) == 0 {
				return faults[random.IntN(len(faults))]
			}
			return script.Reply(r)
		})
		res, err := Run(t.Context(), change, optionsFor(t, e, provider.Limits{BudgetTokens: budget}))
		e.Close()
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		statuses[res.Status]++
		if spent := e.Tally(); budget > 0 && spent.Prompt+spent.Output > budget {
			t.Errorf("seed %d: spent %+v of %d", seed, spent, budget)
		}
		for _, planted := range script.Findings {
			found := slices.ContainsFunc(res.Findings, func(f result.Finding) bool { return f.Title == planted.Title && f.Verdict == result.Confirmed })
			if !found && res.Status != result.Incomplete {
				t.Errorf("seed %d: %s, without %q", seed, res.Status, planted.Title)
			}
		}
	}
	if statuses[result.Complete] == 0 || statuses[result.Incomplete] == 0 {
		t.Errorf("both outcomes should occur: %v", statuses)
	}
}

func TestABudgetIsMostlyUsedAndKeepsTheJudgesShare(t *testing.T) {
	change, script := shop(t)
	const budget = 40_000
	e := testkit.NewEndpoint(testkit.Options{}, script.Reply)
	defer e.Close()
	res, err := Run(t.Context(), change, optionsFor(t, e, provider.Limits{BudgetTokens: budget}))
	if err != nil {
		t.Fatal(err)
	}
	if spent := e.Tally().Prompt + e.Tally().Output; res.Status != result.Incomplete || spent < budget*6/10 || spent > budget {
		t.Errorf("%s after %d tokens", res.Status, spent)
	}
	if res.Stopped != result.BudgetSpent {
		t.Errorf("stopped by %q", res.Stopped)
	}
	if len(res.Findings) == 0 || res.Findings[0].Verdict != result.Confirmed {
		t.Errorf("nothing was judged: %+v", res.Findings)
	}
}

func TestEveryChangedLineIsInExactlyOneShard(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 2)), testkit.NewRepo(t)
	before, after := map[string]string{}, map[string]string{}
	for i := range 40 {
		path := fmt.Sprintf("dir%d/file%d%s", i%5, i, []string{".go", ".go", "_test.go", ".md"}[i%4])
		before[path] = goFile(fmt.Sprint("f", i), 1+random.IntN(1<<(i%9)))
		for line := range strings.Lines(before[path]) {
			after[path] += []string{line, line, "", "\tchanged()\n", line + "\tadded()\n"}[random.IntN(5)]
		}
	}
	r.Commit("Before", before)
	r.Commit("After", after)
	a, err := account.Open(t.Context(), lastCommit(t, r), account.Filter{})
	if err != nil {
		t.Fatal(err)
	}
	for _, room := range []int{2000, 20_000, 400_000} {
		shown := map[string]int{}
		for _, s := range plan.Shards(a, plan.Capacity{Room: room, Concurrency: 16}) {
			if s.Size.Bytes > room {
				t.Errorf("a shard of %d bytes in a room of %d", s.Size.Bytes, room)
			}
			for _, p := range s.Pieces {
				shown[p.Path] += p.Size.Changed
			}
		}
		for _, f := range a.Waiting() {
			if shown[f.Path] != f.Added+f.Removed {
				t.Errorf("room %d: %s shows %d of %d changed lines", room, f.Path, shown[f.Path], f.Added+f.Removed)
			}
		}
	}
}

func TestProgressCountsTokensBeforeAConversationEnds(t *testing.T) {
	change, script := shop(t)
	e := testkit.NewEndpoint(testkit.Options{}, script.Reply)
	defer e.Close()
	var first sync.Once
	opts, ended, tokens := optionsFor(t, e, provider.Limits{}), 0, 0
	opts.Watch.Trace = func(Trace) { ended++ }
	opts.Watch.Progress = func(p Progress) {
		if p.Tokens < tokens {
			t.Errorf("the count fell from %d to %d", tokens, p.Tokens)
		}
		if tokens = p.Tokens; tokens > 0 {
			first.Do(func() {
				if ended > 0 {
					t.Error("no tokens were shown until a conversation had ended")
				}
			})
		}
	}
	res, err := Run(t.Context(), change, opts)
	if err != nil || tokens != res.Usage.PromptTokens+res.Usage.OutputTokens {
		t.Errorf("shown %d of %+v: %v", tokens, res.Usage.Spend, err)
	}
}

func TestBlankLinesCountTowardsTheLimitOnChangedText(t *testing.T) {
	l := newLife(t, nil)
	if res := l.push(texts{"a.py": strings.Repeat("\n", account.MaxChangedBytes+1)}); res.Status != result.Incomplete || l.asked > 0 {
		t.Errorf("%s after %d requests", res.Status, l.asked)
	}
}
