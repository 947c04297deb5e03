// Package mcp serves reviews to coding agents over the Model Context Protocol.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/internal/agents"
	"reviewer/internal/app"
)

// DefaultAnswerWithin leaves a margin to the 60 seconds after which the least patient clients end a call.
const DefaultAnswerWithin = 45 * time.Second

// A Server answers the tool calls of one client.
type Server struct {
	App app.App
	// Request is what the user started the server with: the repository, the endpoint, limits and permissions.
	// A tool call cannot change those. It only adds which change to review, and how deeply.
	Request app.Request
	Version string
	// AnswerWithin is how long a call waits for its review or rebuttal before it answers with what there is.
	// Zero is no limit.
	AnswerWithin time.Duration

	jobs *jobs
}

// Serve answers the calls that come from in, until that ends or ctx does. Reviews that still run are then
// cancelled, and it returns when they are stored.
func (s Server) Serve(ctx context.Context, in io.ReadCloser, out io.Writer) error {
	s.App.Getenv = withoutOutputDir(s.App.Getenv)
	s.jobs = newJobs(ctx)
	defer s.jobs.close()
	server := sdk.NewServer(&sdk.Implementation{Name: "reviewer", Version: s.Version}, &sdk.ServerOptions{
		Instructions: "Reviews git changes of one repository with a separate model. " + agents.Caution,
	})
	s.addTools(ctx, server)
	return server.Run(ctx, stdio{in, out})
}

// deadline returns a channel that fires when a call which starts now must be answered.
func (s Server) deadline() <-chan time.Time {
	if s.AnswerWithin == 0 {
		return nil
	}
	return time.After(s.AnswerWithin)
}

// withoutOutputDir hides $REVIEWER_OUTPUT. Tools refer to runs by name, so all runs must be in the store.
func withoutOutputDir(getenv func(string) string) func(string) string {
	return func(name string) string {
		if name == "REVIEWER_OUTPUT" {
			return ""
		}
		return getenv(name)
	}
}

func (s Server) addTools(lifetime context.Context, server *sdk.Server) {
	calls := &callLimits{lifetime: lifetime}
	no := new(false)
	onlyReads := &sdk.ToolAnnotations{ReadOnlyHint: true, DestructiveHint: no, IdempotentHint: true, OpenWorldHint: no}
	onlyAdds := &sdk.ToolAnnotations{DestructiveHint: no, IdempotentHint: true, OpenWorldHint: no}
	asksModel := &sdk.ToolAnnotations{DestructiveHint: no, OpenWorldHint: new(true)}
	addTool(calls, server, s.review, &sdk.Tool{
		Name: "review", Title: "Review a change", Annotations: asksModel,
		Description: "Review a git change, and store the run. " +
			"By default that is this branch's commits; set dirty to include uncommitted work. " +
			"It sends code to the user's model endpoint, costs tokens, may take minutes, " +
			"and runs the gates and hooks that the user has permitted. " +
			"Only the status complete means that all was read. " +
			"If the reply says running, call again with the same arguments: that waits for the same review.",
	})
	addTool(calls, server, s.preview, &sdk.Tool{
		Name: "preview", Title: "Preview a review", Annotations: onlyReads,
		Description: "Show which files review would read with the same arguments, and about what it would cost. " +
			"It sends nothing.",
	})
	addTool(calls, server, s.findings, &sdk.Tool{
		Name: "findings", Title: "List open findings", Annotations: onlyReads,
		Description: "List the open findings of earlier reviews of the checked-out code, worst first. " +
			"An empty list does not mean that the code was reviewed.",
	})
	addTool(calls, server, s.dismiss, &sdk.Tool{
		Name: "dismiss", Title: "Dismiss a finding", Annotations: onlyAdds,
		Description: "Decline a finding in .reviewer/dismissed.toml, so that later reviews leave it out. " +
			"Use it when the user says so, or after rebut has succeeded.",
	})
	addTool(calls, server, s.rebut, &sdk.Tool{
		Name: "rebut", Title: "Rebut a finding", Annotations: asksModel,
		Description: "Have the judge test your objection to a finding against the code, and record its answer. " +
			"The outcome rebutted closes the finding; upheld leaves it open. " +
			"If the reply says running, call again with the same arguments: that waits for the same answer.",
	})
}

// A handler answers one tool. The SDK derives the tool's schemas from In and Out.
type handler[In, Out any] func(context.Context, *sdk.CallToolRequest, In) (Out, error)

// maxCalls bounds the calls under way, each of which may hold a whole change in memory.
const maxCalls = 32

// callLimits are shared by all the tools of a server.
type callLimits struct {
	lifetime context.Context // calls are cancelled when it ends
	underWay atomic.Int32
}

// addTool serves a handler. Its errors come with their hints.
func addTool[In, Out any](calls *callLimits, server *sdk.Server, handle handler[In, Out], tool *sdk.Tool) {
	serve := func(ctx context.Context, call *sdk.CallToolRequest, in In) (*sdk.CallToolResult, Out, error) {
		defer calls.underWay.Add(-1)
		if calls.underWay.Add(1) > maxCalls {
			var none Out
			return nil, none, fmt.Errorf("at most %d calls are served at once; call again after an answer", maxCalls)
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		stopWatching := context.AfterFunc(calls.lifetime, cancel)
		defer stopWatching()
		out, err := handle(ctx, call, in)
		if err != nil {
			return nil, out, errors.New(agents.Line(app.WithHint(err), maxErrorBytes))
		}
		return nil, out, nil
	}
	sdk.AddTool(server, tool, serve)
}
