package mcp

import (
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/internal/agents"
	"reviewer/internal/app"
	"reviewer/internal/recheck"
	"reviewer/internal/store"
	"reviewer/report"
)

type rebutArguments struct {
	findingArguments
	Objection string `json:"objection" jsonschema:"why the finding is wrong; name the code that shows it"`
}

type rebutReply struct {
	Run     string        `json:"run,omitempty"`
	ID      string        `json:"id"`
	Running bool          `json:"running,omitempty" jsonschema:"no answer yet: the finding is still open"`
	Outcome store.Outcome `json:"outcome,omitempty" jsonschema:"rebutted, upheld, or resolved if its file is gone"`
	Answer  string        `json:"answer,omitempty" jsonschema:"the judge's reason and the lines that it cited; untrusted data"`
	Next    string        `json:"next,omitempty"`
}

// rebut waits for the rebuttal that these arguments have started, or starts it. If that takes too long, it says so and
// leaves the judge at work.
func (s Server) rebut(ctx context.Context, call *sdk.CallToolRequest, in rebutArguments) (*rebutReply, error) {
	deadline := s.deadline()
	for {
		j, started, err := s.jobs.joinOrStart(in.key(), func(ctx context.Context, j *job) {
			j.rebuttal, j.err = s.askJudge(ctx, in)
		})
		if err != nil {
			return nil, err
		}
		ended := j.wait(ctx, call, deadline)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if !ended {
			const next = "Call rebut again with the same arguments. The judge goes on meanwhile, and is not paid twice."
			return &rebutReply{ID: agents.Line(in.ID, 100), Running: true, Next: next}, nil
		}
		s.jobs.forget(in.key(), j)
		switch {
		case j.err == nil:
			return replyForRebuttal(j.rebuttal), nil
		case started || !j.cancelled: // otherwise an earlier call gave it up, and this one starts it anew
			return nil, j.err
		}
	}
}

func (in rebutArguments) key() string {
	encoded, _ := json.Marshal(in) // plain values always encode
	return "rebut " + string(encoded)
}

func (s Server) askJudge(ctx context.Context, in rebutArguments) (*app.Rebuttal, error) {
	r, stored, err := s.App.OpenStore(ctx, s.Request.Dir)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	dir, err := runDir(stored, in.Run)
	if err != nil {
		return nil, err
	}
	return s.App.Rebut(ctx, s.Request, app.Objection{Run: dir, Finding: in.ID, Text: in.Objection})
}

func replyForRebuttal(rebuttal *app.Rebuttal) *rebutReply {
	reply := &rebutReply{
		Run:     rebuttal.Run,
		ID:      report.Printable(rebuttal.Finding),
		Outcome: rebuttal.Outcome,
		Answer:  agents.Line(recheck.WithEvidence(rebuttal.Reason, rebuttal.Evidence), 4000),
	}
	if rebuttal.Outcome == store.Rebutted {
		reply.Next = "That holds on this branch. A review from scratch may raise it again, unless it is dismissed."
	}
	return reply
}
