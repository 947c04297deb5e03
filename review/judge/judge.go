// Package judge rules on claims in two stages: whether each is true, then whether it is worth the author's time.
package judge

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"reviewer/checklist"
	"reviewer/internal/redact"
	"reviewer/provider"
	"reviewer/review/agent"
	"reviewer/review/result"
	"reviewer/review/view"
)

// A Judge holds what both stages need. It is safe for concurrent use on different claims.
type Judge struct {
	Model    *provider.Model
	Prompts  checklist.Prompts
	Change   *view.Change
	LookUps  bool // stage 1 may use tools; otherwise it rules in one turn on what was gathered
	MaxTurns int
	// Replied sees each conversation after each turn, and Observe once it has ended.
	Replied func(stage result.Stage, talk *provider.Conversation)
	Observe func(stage result.Stage, name string, talk *provider.Conversation)
}

var verdicts = []result.Verdict{result.Confirmed, result.FalsePositive, result.Nitpick, result.Duplicate, result.Unsure}

func submitTool() provider.Tool {
	return provider.Tool{
		Name:        "submit_verdicts",
		Description: "Give a verdict for each claim, and finish.",
		Parameters: agent.Object(1,
			agent.List("verdicts", agent.Object(3,
				agent.Text("finding_id", ""),
				agent.Text("reason", ""), // before the verdict, so that the verdict follows from it
				agent.OneOf("verdict", verdicts...),
				agent.Text("duplicate_of", ""),
				agent.OneOf("severity", result.Severities...),
				agent.List("evidence", agent.Object(3, agent.Text("file", ""), agent.Number("line"), agent.Text("quote", ""))),
			)),
			agent.Text("summary", ""),
		),
	}
}

type verdict struct {
	ID          string            `json:"finding_id"`
	Verdict     result.Verdict    `json:"verdict"`
	DuplicateOf string            `json:"duplicate_of"`
	Severity    result.Severity   `json:"severity"`
	Reason      string            `json:"reason"`
	Evidence    []result.Evidence `json:"evidence"`
}

// A hearing is one conversation that is to rule on some claims.
type hearing struct {
	stage result.Stage
	name  string
	task  provider.Task
	tools []agent.Tool
	ids   []string
	// object returns what is wrong with a verdict, or "". The model hears an objection once.
	object func(verdict) string

	summary  string
	rulings  map[string]verdict
	objected bool
}

// hold runs the hearing. After an error, h.rulings has what was ruled before it.
func (j *Judge) hold(ctx context.Context, h *hearing) error {
	h.rulings, h.task.Judging = map[string]verdict{}, true
	err := agent.Run(ctx, agent.Job{
		Model: j.Model, Task: h.task, Tools: h.tools, Submit: submitTool(), MaxTurns: j.MaxTurns,
		Accept:  h.accept,
		Replied: func(talk *provider.Conversation) { j.Replied(h.stage, talk) },
		Observe: func(talk *provider.Conversation) { j.Observe(h.stage, h.name, talk) },
	})
	if len(h.rulings) == len(h.ids) {
		return nil
	}
	return err
}

func (h *hearing) accept(arguments json.RawMessage) string {
	var submitted struct {
		Summary  string    `json:"summary"`
		Verdicts []verdict `json:"verdicts"`
	}
	if err := json.Unmarshal(arguments, &submitted); err != nil {
		return "The arguments do not fit the schema: " + err.Error()
	}
	if submitted.Summary != "" {
		h.summary = redact.Mask(strings.TrimSpace(submitted.Summary))
	}
	var complaints []string
	for _, v := range submitted.Verdicts {
		v = v.tidied()
		if !slices.Contains(h.ids, v.ID) || !slices.Contains(verdicts, v.Verdict) {
			continue
		}
		h.rulings[v.ID] = v
		if h.object != nil && !h.objected {
			if objection := h.object(v); objection != "" {
				complaints = append(complaints, v.ID+": "+objection)
			}
		}
	}
	h.objected = true
	for _, id := range h.ids {
		if _, ok := h.rulings[id]; !ok {
			complaints = append(complaints, fmt.Sprintf("%s still needs a verdict, one of %v.", id, verdicts))
		}
	}
	return strings.Join(complaints, "\n")
}

func (v verdict) tidied() verdict {
	word := func(s string) string {
		return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(s)))
	}
	v.ID, v.DuplicateOf = strings.ToUpper(word(v.ID)), strings.ToUpper(word(v.DuplicateOf))
	v.Verdict, v.Severity = result.Verdict(word(string(v.Verdict))), result.Severity(word(string(v.Severity)))
	v.Reason = redact.Mask(strings.TrimSpace(v.Reason))
	return v
}
