package review

import (
	"testing"

	"reviewer/internal/testkit"
	"reviewer/provider"
)

// TestTokensOfAGeneratedChange fails when prompts, tool results or plans grow, or shrink, by a twentieth.
// If that is meant, measure the loads of docs/benchmarks.md again and update the figures.
func TestTokensOfAGeneratedChange(t *testing.T) {
	const prompt, output = 87_500, 4600
	change, _ := shop(t)
	e := testkit.NewEndpoint(testkit.Options{}, testkit.Busywork)
	defer e.Close()
	res, err := Run(t.Context(), change, optionsFor(t, e, provider.Limits{}))
	if err != nil {
		t.Fatal(err)
	}
	spent := e.Tally()
	near := func(got, want int) bool { return max(got-want, want-got) <= want/20 }
	if !near(spent.Prompt, prompt) || !near(spent.Output, output) {
		t.Errorf("%d prompt and %d output tokens, not about %d and %d", spent.Prompt, spent.Output, prompt, output)
	}
	if spent.Cached < spent.Prompt*7/10 {
		t.Errorf("only %d of %d prompt tokens were cached", spent.Cached, spent.Prompt)
	}
	if res.Usage.PromptTokens != spent.Prompt || res.Usage.OutputTokens != spent.Output {
		t.Errorf("the ledger has %+v, and the endpoint %+v", res.Usage.Spend, spent)
	}
}
