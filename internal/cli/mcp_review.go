package cli

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/internal/agents"
	"reviewer/report"
	"reviewer/review"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// Bounds on what a tool lists, since it all goes into an agent's window.
const (
	maxToolFindings = 25
	maxToolFiles    = 100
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

func (t toolbox) flagsFor(in changeArguments) *reviewFlags {
	f := t.flags
	f.selection = repo.Selection{Target: in.Target, Source: in.Source, Commit: in.Commit, Staged: in.Staged, Dirty: in.Dirty}
	f.settings.Run.Depth, f.only = in.Depth, in.Only
	if in.SinceLast {
		f.since = "last"
	}
	return &f
}

type toolFile struct {
	Path   string          `json:"path"`
	Status result.Coverage `json:"status"`
	Reason string          `json:"reason,omitempty"`
}

// toolFiles lists files by status, in the order given, and counts those that do not fit.
func toolFiles(files []result.File, statuses ...result.Coverage) (listed []toolFile, more int) {
	listed = []toolFile{}
	for _, status := range statuses {
		for _, file := range files {
			switch {
			case file.Status != status:
			case len(listed) == maxToolFiles:
				more++
			default:
				listed = append(listed, toolFile{agents.Line(file.Path, 300), status, agents.Line(file.Reason, 200)})
			}
		}
	}
	return listed, more
}

func printableAll(lines []string) (safe []string) {
	for _, line := range lines {
		safe = append(safe, report.Printable(line))
	}
	return safe
}

type reviewReply struct {
	Run         string        `json:"run"`
	Status      result.Status `json:"status" jsonschema:"complete; or incomplete, checks_only or nothing_to_review, none of which is a clean result"`
	Problems    []string      `json:"problems,omitempty"`
	Notes       []string      `json:"notes,omitempty"`
	FilesRead   int           `json:"files_read"`
	NotRead     []toolFile    `json:"not_read"`
	MoreNotRead int           `json:"more_not_read,omitempty"`
	Resolved    int           `json:"resolved,omitempty" jsonschema:"with since_last: the earlier findings that are gone"`
	Tokens      int           `json:"tokens"`
	findingsReply
}

func (t toolbox) reviewTool(ctx context.Context, req *mcp.CallToolRequest, in changeArguments) (*reviewReply, error) {
	update, stop := notifyProgress(ctx, req)
	defer stop()
	p, err := t.prepare(ctx, t.flagsFor(in))
	if err != nil {
		return nil, err
	}
	defer p.close()
	if err := p.connect(p.pool()); err != nil {
		return nil, err
	}
	p.opts.Progress = update
	run, err := t.perform(ctx, p)
	if err = cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	reply := &reviewReply{
		Run: filepath.Base(run.Dir), Status: run.Status, Problems: printableAll(run.Problems), Notes: printableAll(run.Notes),
		FilesRead: len(run.FilesWith(result.Reviewed)), Tokens: run.Usage.PromptTokens + run.Usage.OutputTokens,
	}
	for _, gate := range run.Gates {
		if gate.Status == result.GateFailed {
			reply.Problems = append(reply.Problems, agents.Line("the gate "+gate.Name+" failed: "+gate.Reason+": "+gate.Output, 2000))
		}
	}
	for _, aside := range run.SetAside {
		if aside.By == result.ByFix {
			reply.Resolved++
		}
	}
	reply.NotRead, reply.MoreNotRead = toolFiles(run.Files, result.Failed, result.Partial, result.Skipped)
	var findings []agents.Finding
	for _, f := range run.Standing() {
		findings = append(findings, agents.FindingOf(reply.Run, f))
	}
	reply.findingsReply = pageOf(findings, 0)
	return reply, nil
}

type previewReply struct {
	BaseName  string     `json:"base_name"`
	HeadName  string     `json:"head_name"`
	Notes     []string   `json:"notes,omitempty"`
	Files     []toolFile `json:"files"`
	MoreFiles int        `json:"more_files,omitempty"`
	Shards    int        `json:"shards"`
	Tokens    int        `json:"estimated_tokens"`
	CostUSD   *float64   `json:"estimated_cost_usd,omitempty"`
}

func (t toolbox) previewTool(ctx context.Context, _ *mcp.CallToolRequest, in changeArguments) (*previewReply, error) {
	p, err := t.prepare(ctx, t.flagsFor(in))
	if err != nil {
		return nil, err
	}
	defer p.close()
	e, err := p.estimate(ctx)
	if err != nil {
		return nil, err
	}
	reply := &previewReply{
		BaseName: report.Printable(e.BaseName), HeadName: report.Printable(e.HeadName), Notes: printableAll(e.Notes),
		Shards: len(e.Shards), Tokens: e.Tokens, CostUSD: e.CostUSD,
	}
	reply.Files, reply.MoreFiles = toolFiles(e.Files, result.Failed, review.ToReview, result.Reviewed, result.Skipped)
	return reply, nil
}
