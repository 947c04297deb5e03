package cli

import (
	"context"
	"errors"
	"os"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/urfave/cli/v2"

	"reviewer/internal/agents"
	"reviewer/report"
)

func (c console) mcpCommand() *cli.Command {
	f := &reviewFlags{}
	return &cli.Command{
		Name:      "mcp",
		Usage:     "serve reviews to a coding agent, over the Model Context Protocol on stdio",
		UsageText: "reviewer mcp [flags]",
		Flags:     f.chosen(modelFlagNames + " language concurrency allow-commands checklist format"),
		Before:    noOperands,
		Action: func(ctx *cli.Context) error {
			return c.mcpServer(ctx.Context, *f).Run(ctx.Context, stdio{os.Stdin, c.stdout})
		},
	}
}

// A toolbox answers tool calls. Only the user's flags say where, with which endpoint, and within which limits.
type toolbox struct {
	console
	flags      reviewFlags
	dismissing *sync.Mutex // calls come side by side, and each rewrites the file
}

// mcpServer returns the server, whose calls end when lifetime does.
func (c console) mcpServer(lifetime context.Context, flags reviewFlags) *mcp.Server {
	t := toolbox{c, flags, &sync.Mutex{}}
	t.stdout = c.stderr // that is the protocol's
	t.getenv = func(name string) string {
		if name == "REVIEWER_OUTPUT" { // tools name runs, so those must be in the history
			return ""
		}
		return c.getenv(name)
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "reviewer", Version: version}, &mcp.ServerOptions{
		Instructions: "Reviews git changes of one repository with a separate model. " + agents.Caution,
	})
	reads := &mcp.ToolAnnotations{ReadOnlyHint: true, DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)}
	asksModel := &mcp.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(true)}
	adds := &mcp.ToolAnnotations{DestructiveHint: new(false), IdempotentHint: true, OpenWorldHint: new(false)}
	addTool(lifetime, server, t.reviewTool, &mcp.Tool{
		Name: "review", Title: "Review a change", Annotations: asksModel,
		Description: "Review a git change, and store the run. By default that is this branch's commits; set dirty to include uncommitted work. " +
			"It sends code to the user's model endpoint, costs tokens, may take minutes, and runs the gates and hooks that the user has permitted. " +
			"Only the status complete means that all was read.",
	})
	addTool(lifetime, server, t.previewTool, &mcp.Tool{
		Name: "preview", Title: "Preview a review", Annotations: reads,
		Description: "Show which files review would read with the same arguments, and about what it would cost. It sends nothing.",
	})
	addTool(lifetime, server, t.findingsTool, &mcp.Tool{
		Name: "findings", Title: "List open findings", Annotations: reads,
		Description: "List the open findings of earlier reviews of the checked-out code, worst first. An empty list does not mean that the code was reviewed.",
	})
	addTool(lifetime, server, t.dismissTool, &mcp.Tool{
		Name: "dismiss", Title: "Dismiss a finding", Annotations: adds,
		Description: "Decline a finding in .reviewer/dismissed.toml, so that later reviews leave it out. Use it when the user says so, or after rebut has succeeded.",
	})
	addTool(lifetime, server, t.rebutTool, &mcp.Tool{
		Name: "rebut", Title: "Rebut a finding", Annotations: asksModel,
		Description: "Have the judge test your objection to a finding against the code, and record its answer. The outcome rebutted closes the finding; upheld leaves it open.",
	})
	return server
}

// addTool serves a function, with the hints of its errors.
func addTool[In, Out any](lifetime context.Context, server *mcp.Server, call func(context.Context, *mcp.CallToolRequest, In) (Out, error), tool *mcp.Tool) {
	mcp.AddTool(server, tool, func(ctx context.Context, req *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(lifetime, cancel)()
		out, err := call(ctx, req, in)
		if err != nil {
			return nil, out, errors.New(report.Printable(withHint(err)))
		}
		return nil, out, nil
	})
}
