package mcp

import (
	"context"
	"encoding/json"
	"path/filepath"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/internal/agents"
	"reviewer/internal/app"
	"reviewer/internal/store"
	"reviewer/review/result"
)

// changeArguments are all that a caller may say about a review. None is a path, an endpoint or a permission.
type changeArguments struct {
	Target    string   `json:"target,omitempty" jsonschema:"the revision to compare with; by default the main branch, or HEAD for uncommitted work"`
	Source    string   `json:"source,omitempty" jsonschema:"the revision to review; by default HEAD"`
	Commit    string   `json:"commit,omitempty" jsonschema:"review this one commit against its parent"`
	Staged    bool     `json:"staged,omitempty" jsonschema:"review what is staged"`
	Dirty     bool     `json:"dirty,omitempty" jsonschema:"review all uncommitted work, untracked files included"`
	Depth     string   `json:"depth,omitempty" jsonschema:"quick, standard or thorough"`
	Only      []string `json:"only,omitempty" jsonschema:"run only these checklist items, such as security"`
	SinceLast bool     `json:"since_last,omitempty" jsonschema:"build on this branch's last run, and read only what has changed; much cheaper after a fix"`
}

// requestFor returns the user's request, for the change that a caller names.
func (s Server) requestFor(in changeArguments) app.Request {
	req := s.Request
	req.Change = app.Selection{
		Target: in.Target,
		Source: in.Source,
		Commit: in.Commit,
		Staged: in.Staged,
		Dirty:  in.Dirty,
	}
	req.Checklist.Only = in.Only
	if in.Depth != "" {
		req.Overrides = req.Overrides.With("run.depth", in.Depth)
	}
	if in.SinceLast {
		req.Since = app.SinceLast
	}
	return req
}

type reviewReply struct {
	Run           string        `json:"run"`
	Status        result.Status `json:"status" jsonschema:"complete; or incomplete, checks_only or nothing_to_review, none of which is a clean result"`
	Running       bool          `json:"running,omitempty" jsonschema:"not finished: no file counts as read yet"`
	Next          string        `json:"next,omitempty"`
	Problems      []string      `json:"problems,omitempty"`
	Notes         []string      `json:"notes,omitempty"`
	FilesRead     int           `json:"files_read"`
	NotRead       []listedFile  `json:"not_read"`
	MoreNotRead   int           `json:"more_not_read,omitempty"`
	Resolved      int           `json:"resolved,omitempty" jsonschema:"with since_last: the earlier findings that are gone"`
	Tokens        int           `json:"tokens"`
	TokensUnknown bool          `json:"tokens_unknown,omitempty" jsonschema:"tokens is only a lower bound"`
	findingsReply
}

// review waits for the review that these arguments have started, or starts it. If that takes too long, it answers with
// what there is and leaves the review running.
func (s Server) review(ctx context.Context, call *sdk.CallToolRequest, in changeArguments) (*reviewReply, error) {
	deadline := s.deadline()
	req := s.requestFor(in)
	var earlier *result.Result
	for {
		j, started, err := s.jobs.joinOrStart(in.key(), func(ctx context.Context, j *job) {
			j.review(ctx, s.App, req, earlier)
		})
		if err != nil {
			return nil, err
		}
		ended := j.wait(ctx, call, deadline)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if !ended {
			return replyWhileRunning(j.progress), nil
		}
		outdated := !started && j.isOutdated(ctx, s.App, req)
		s.jobs.forget(in.key(), j)
		switch {
		case !outdated && j.err != nil:
			return nil, j.err
		case !outdated:
			return replyFor(j.run), nil
		case j.run != nil:
			earlier = j.run.Result
		}
	}
}

// key is the same for calls that ask for the same review, whether or not they build on the last one.
func (in changeArguments) key() string {
	in.SinceLast = false
	encoded, _ := json.Marshal(in) // plain values always encode
	return string(encoded)
}

func replyWhileRunning(p *progress) *reviewReply {
	status := p.tally.Status()
	return &reviewReply{
		Status:   result.Incomplete,
		Running:  true,
		Problems: []string{"the review has not finished, so this is no result yet: " + status.String()},
		Next: "Call review again with the same arguments. The review goes on meanwhile, and nothing is paid for twice. " +
			"Any findings here have no ids yet, and may still be merged, ranked lower or dropped.",
		NotRead:       []listedFile{},
		Tokens:        status.Tokens,
		findingsReply: pageOf(p.findings(), 0),
	}
}

func replyFor(run *store.Run) *reviewReply {
	reply := &reviewReply{
		Run:       filepath.Base(run.Dir),
		Status:    run.Status,
		Problems:  printableAll(run.Problems),
		Notes:     printableAll(run.Notes),
		FilesRead: len(run.FilesWith(result.Reviewed)),
		Tokens:    run.Usage.PromptTokens + run.Usage.OutputTokens,
	}
	reply.TokensUnknown = run.Usage.TokensUnknown
	for _, gate := range run.Gates {
		if gate.Status == result.GateFailed {
			failure := "the gate " + gate.Name + " failed: " + gate.Reason + ": " + gate.Output
			reply.Problems = append(reply.Problems, agents.Line(failure, 2000))
		}
	}
	for _, aside := range run.SetAside {
		if aside.By == result.ByFix {
			reply.Resolved++
		}
	}
	reply.NotRead, reply.MoreNotRead = listFiles(run.Files, result.Failed, result.Partial, result.Skipped)
	var findings []agents.Finding
	for _, f := range run.Standing() {
		findings = append(findings, agents.FindingOf(reply.Run, f))
	}
	reply.findingsReply = pageOf(findings, 0)
	return reply
}
