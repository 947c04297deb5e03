package provider

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"reviewer/internal/problem"
	"reviewer/provider/acp"
)

// DiagnoseAgent checks a coding agent with one short conversation. The pool keeps its process for what follows, since
// a start takes seconds.
func (p *Pool) DiagnoseAgent(ctx context.Context, route Route) []Check {
	if !p.budget.Unlimited() {
		p = NewPool(Limits{}) // a pool with a budget refuses agents
	}
	backend, err := p.newAgentBackend(route)
	if err != nil {
		return []Check{{"program", "fail", err.Error(), problem.Hint(err)}}
	}
	checks := []Check{{"program", "ok", backend.agent.Program(), ""}, ownToolsCheck(route.Endpoint)}

	var submitted string
	task := trialTask(0)
	task.Handlers[0].Run = func(context.Context, json.RawMessage, int) (string, error) { return trialWord, nil }
	task.Accept = func(arguments json.RawMessage) string {
		submitted = string(arguments)
		return ""
	}
	outcome, err := backend.Run(ctx, task)
	switch {
	case err != nil:
		return append(checks, Check{"tools", "fail", err.Error(), problem.Hint(err)})
	case strings.Contains(strings.ToLower(submitted), trialWord):
		checks = append(checks, Check{"tools", "ok", "a call and its result went both ways", ""})
	default:
		checks = append(checks, Check{"tools", "warn", "the model calls tools, but did not use the result",
			"choose a stronger model"})
	}

	spend := outcome.Spend[backend.Name()]
	usage := Check{"usage", "ok", "it reports its tokens; a budget cannot be used with it", ""}
	if spend.TokensUnknown {
		usage = Check{"usage", "warn", "it does not report all its tokens, so reports show them as unknown", ""}
	}
	return append(checks, usage, Check{"speed", "ok", fmt.Sprintf("%.1fs for a short conversation", spend.Seconds), ""})
}

func ownToolsCheck(e Endpoint) Check {
	if acp.SwitchesToolsOff(e.Agent) {
		return Check{"own tools", "ok", "switched off where it allows that; using one stops the run", ""}
	}
	return Check{"own tools", "warn", "reviewer cannot switch them off; using one stops the run, but only after the fact",
		"switch off its shell, edit, read and web tools in its own settings"}
}
