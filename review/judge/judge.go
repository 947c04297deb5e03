// Package judge rules on claims in two stages: whether each is true, then whether it is worth the author's time.
package judge

import (
	"encoding/json"
	"strings"

	"reviewer/checklist"
	"reviewer/internal/redact"
	"reviewer/provider"
	"reviewer/review/agent"
	"reviewer/review/result"
	"reviewer/review/source"
	"reviewer/review/view"
)

// A Judge holds what both stages need. It is safe for concurrent use on different claims.
type Judge struct {
	Model    provider.Backend
	Prompts  checklist.Prompts
	Change   *view.Change
	LookUps  bool // stage 1 has tools from the start; otherwise for one round, where a claim is in doubt
	MaxTurns int
	Meter    *agent.Meter
	Progress Progress
	// Notice, which may be nil, lets stage 1 add findings. It gets the arguments of a call that has some.
	Notice func(arguments json.RawMessage)
}

// Progress counts the conversations of stage 2, which only Rule knows.
type Progress interface {
	Expect(stage result.Stage, conversations int)
	Finish(stage result.Stage)
}

// verdictsOf is what each stage may rule. Stage 1 knows nothing of worth, and stage 2 sees too little code to refute.
var verdictsOf = map[result.Stage][]result.Verdict{
	result.Verify: {result.Confirmed, result.FalsePositive, result.Duplicate, result.Unsure},
	result.Rule:   {result.Confirmed, result.Nitpick, result.Duplicate},
}

func (j *Judge) submitTool(stage result.Stage) provider.Tool {
	id := agent.Text("finding_id", "")
	ruling := agent.OneOf("verdict", verdictsOf[stage]...)
	original := agent.Text("duplicate_of", "")
	severity := agent.OneOf("severity", result.Severities...)
	reason := agent.Text("reason", "")
	submit := provider.Tool{Name: "submit_verdicts", Description: "Give a verdict for each claim, and finish."}
	if stage == result.Rule {
		verdicts := agent.List("verdicts", agent.Object(2, id, ruling, severity, original, reason))
		submit.Parameters = agent.Object(1, verdicts, agent.Text("summary", ""))
		return submit
	}

	file := agent.Text("file", "")
	line := agent.Number("line")
	quote := agent.Text("quote", "")
	evidence := agent.List("evidence", agent.Object(2, line, quote, file))
	// The reason comes before the verdict, so that the verdict follows from it.
	verdicts := agent.List("verdicts", agent.Object(3, id, reason, ruling, original, evidence))
	submit.Parameters = agent.Object(1, verdicts)
	if j.Notice != nil {
		finding := agent.Object(6, file, line, quote, agent.Text("title", ""), agent.Text("rationale", ""), severity)
		submit.Parameters = agent.Object(1, verdicts, agent.List("findings", finding))
		submit.Description += " In findings, add a defect of another cause that you came across in checking. " +
			"Do not search for any: reviewers have read this code."
	}
	return submit
}

// A verdict is one entry of submit_verdicts.
type verdict struct {
	ID          string            `json:"finding_id"`
	Verdict     result.Verdict    `json:"verdict"`
	DuplicateOf string            `json:"duplicate_of"`
	Severity    result.Severity   `json:"severity"`
	Reason      string            `json:"reason"`
	Evidence    []result.Evidence `json:"evidence"`

	garbled bool // a part of it could not be read
}

func (v verdict) tidied() verdict {
	word := func(s string) string {
		return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.TrimSpace(s)))
	}
	v.ID = strings.ToUpper(word(v.ID))
	v.DuplicateOf = strings.ToUpper(word(v.DuplicateOf))
	v.Verdict = result.Verdict(word(string(v.Verdict)))
	v.Severity = result.Severity(word(string(v.Severity)))
	v.Reason = Sanitize(v.Reason)
	return v
}

// Sanitize makes a model's words fit to be stored: trimmed, in plain text, and with secrets masked.
func Sanitize(words string) string {
	return source.Plain(redact.Mask(source.Plain(strings.TrimSpace(words))))
}
