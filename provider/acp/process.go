package acp

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"reviewer/internal/command/shell"
	"reviewer/provider/fault"
)

// A process is a running agent. It holds one conversation at a time: some agents offer the tools of any of their
// sessions to all of them.
type process struct {
	conn         *sdk.Connection
	inbox        *inbox
	capabilities sdk.AgentCapabilities
	workDir      string
	env          shell.Environment
	stderr       shell.Tail
	allowedTools []string // nil if it may call any of ours

	exited chan struct{}
	stop   func()                // ends it and all that it has started, and removes its folder
	excess atomic.Pointer[error] // the limit for which it was stopped

	session   atomic.Pointer[Session] // nil between conversations
	closed    sync.Map                // the *guard of each earlier conversation, by sdk.SessionId
	sessions  int                     // how many it has held
	idleTimer *time.Timer
}

// running holds every *process of the program that has not been stopped.
var running sync.Map

// StopAll ends all agents. The program calls it before it exits.
func StopAll() {
	for p := range running.Range {
		p.(*process).stop()
	}
}

// start runs the agent, and agrees on the protocol with it.
func (a *Agent) start(ctx context.Context, toolNames []string) (*process, error) {
	p := &process{env: a.environment(), exited: make(chan struct{})}
	if err := a.launch(p, toolNames); err != nil {
		return nil, a.cannotStart(err)
	}
	defer context.AfterFunc(ctx, p.stop)()
	// The capabilities are empty: we offer neither files nor a terminal.
	hello := sdk.InitializeRequest{ProtocolVersion: 1, ClientInfo: &sdk.Implementation{Name: "reviewer", Version: "1"}}
	answer, err := sdk.SendRequest[sdk.InitializeResponse](p.conn, ctx, sdk.AgentMethodInitialize, hello)
	p.capabilities = answer.AgentCapabilities
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case err != nil:
		err = a.cannotStart(fmt.Errorf("%s", p.describe(err)))
	case answer.ProtocolVersion != hello.ProtocolVersion:
		err = a.fail(fault.BadModel, fmt.Sprintf("speaks version %d of the protocol, not 1", answer.ProtocolVersion),
			"use another release of it")
	case !p.capabilities.McpCapabilities.Http:
		err = a.fail(fault.BadModel, "cannot reach MCP servers over HTTP, so it could not use our tools",
			"update it, or choose another agent")
	default:
		return p, nil
	}
	p.stop()
	return nil, err
}

func (a *Agent) launch(p *process, toolNames []string) error {
	folder, err := newFolder()
	if err != nil {
		return err
	}
	cmd, err := a.command(p, folder, toolNames)
	if err != nil {
		os.RemoveAll(folder)
		return err
	}
	stdout, toStdout := io.Pipe()
	cmd.Stdout = toStdout
	cmd.Stderr = &p.stderr
	kill := shell.Confine(cmd, p.env)
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		os.RemoveAll(folder)
		return err
	}
	untie, err := tieToThisProgram(cmd.Process, folder)
	p.stop = sync.OnceFunc(func() {
		kill()
		untie()
		_ = cmd.Process.Kill() // it has mostly ended by now
		stdout.Close()
		<-p.exited
		os.RemoveAll(folder)
		running.Delete(p)
	})
	running.Store(p, nil)
	p.connect(stdin, stdout)
	go func() {
		_ = cmd.Wait() // its standard error says more than its exit code
		close(p.exited)
		toStdout.Close()
	}()
	if err != nil {
		p.stop()
	}
	return err
}

func (p *process) connect(stdin io.Writer, stdout io.Reader) {
	p.inbox = newInbox(stdout, p.update, func(excess error) {
		p.excess.Store(&excess)
		go p.stop()
	})
	p.conn = sdk.NewConnection(p.handle, stdin, p.inbox)
	p.conn.SetLogger(slog.New(slog.DiscardHandler))
}

// command prepares folder, and returns the command that starts the agent in an empty part of it.
func (a *Agent) command(p *process, folder string, toolNames []string) (*exec.Cmd, error) {
	args := a.preset.arguments(a.settings.Command)
	if a.preset.policy != nil {
		policyFile := filepath.Join(folder, "policy.toml")
		if err := os.WriteFile(policyFile, []byte(a.preset.policy(toolNames)), 0o600); err != nil {
			return nil, err
		}
		args = append(args, "--policy", policyFile)
		p.allowedTools = toolNames
	}
	p.workDir = filepath.Join(folder, "empty")
	cmd := exec.CommandContext(context.Background(), a.program, args...) // it outlives any one conversation
	cmd.Dir = p.workDir
	return cmd, os.Mkdir(p.workDir, 0o700)
}

func (p *process) isRunning() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

func (p *process) mayCall(toolNames []string) bool {
	isDenied := func(name string) bool { return !slices.Contains(p.allowedTools, name) }
	return p.allowedTools == nil || !slices.ContainsFunc(toolNames, isDenied)
}

// update takes an agent's news. What comes late for an earlier conversation only concerns the guard of that one.
func (p *process) update(params json.RawMessage) {
	var notification sdk.SessionNotification
	if json.Unmarshal(params, &notification) != nil {
		return
	}
	if earlier, isLate := p.closed.Load(notification.SessionId); isLate {
		earlier.(*guard).take(notification.Update)
	} else if session := p.session.Load(); session != nil {
		session.update(notification.Update)
	}
}

// handle answers the agent's requests. Those for files or a terminal are among those that it does not know.
func (p *process) handle(_ context.Context, method string, params json.RawMessage) (any, *sdk.RequestError) {
	if method != sdk.ClientMethodSessionRequestPermission {
		return nil, sdk.NewMethodNotFound(method)
	}
	var request sdk.RequestPermissionRequest
	err := json.Unmarshal(params, &request)
	_, isLate := p.closed.Load(request.SessionId)
	session := p.session.Load()
	if err != nil || isLate || session == nil {
		return sdk.RequestPermissionResponse{Outcome: sdk.NewRequestPermissionOutcomeCancelled()}, nil
	}
	return sdk.RequestPermissionResponse{Outcome: session.guard.decide(request)}, nil
}
