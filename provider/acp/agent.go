// Package acp runs coding agents over the Agent Client Protocol, as models that can use our tools and no others.
//
//	presets.go      how each known agent is started, with its own tools switched off
//	environment.go  the folder and the variables that an agent gets
//	agent.go        keeps an agent's processes, for reuse
//	process.go      one process; inbox.go sorts and limits the messages from it
//	session.go      one conversation with it; model.go chooses its model, and turn.go sends its prompts
//	toolserver.go   serves the conversation's tools over MCP
//	guard.go        tells our tools from the agent's own; call.go reads the news of a call
//	errors.go       what an agent's failures mean
package acp

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	// idleTime ends a process that has nothing to do. It matters in a program that outlives a review.
	idleTime = time.Minute
	// maxSessions bounds the conversations of one process, since agents keep them all in memory.
	maxSessions = 50
)

// Settings say how an agent is run.
type Settings struct {
	Name    string            // for messages
	Preset  string            // one of PresetNames, or ""
	Command []string          // program and arguments; with a preset, it may be empty
	Env     map[string]string // variables that the user gives it
	Environ []string          // the user's environment, of which it gets only a part

	StallTimeout time.Duration // how long it may be silent
	Timeout      time.Duration // for a whole conversation
}

// An Agent starts a process for each conversation that runs at one time, and reuses it for later ones.
// It is safe for concurrent use.
type Agent struct {
	settings Settings
	preset   preset
	program  string // as found on PATH

	// starting lets one process start at a time. Agents migrate their files and renew their login as they start.
	starting chan struct{}

	mu        sync.Mutex
	idle      []*process
	toolNames []string // of all conversations so far

	// banned ends, with the reason as its cause, when the agent has used a tool of its own.
	banned context.Context
	ban    context.CancelCauseFunc
}

// New finds the agent's program. It runs nothing.
func New(settings Settings) (*Agent, error) {
	a := &Agent{settings: settings, preset: presets[settings.Preset], starting: make(chan struct{}, 1)}
	a.banned, a.ban = context.WithCancelCause(context.Background())
	var err error
	a.program, err = a.preset.findProgram(settings.Command)
	return a, err
}

// Program returns the path of the agent's program.
func (a *Agent) Program() string { return a.program }

// take returns a process that may call the named tools. It must be given back, or stopped.
// onStart is called when a new process is due, and others no longer keep it waiting.
func (a *Agent) take(ctx context.Context, toolNames []string, onStart func()) (*process, error) {
	if p := a.takeUsable(toolNames); p != nil {
		return p, nil
	}
	select {
	case a.starting <- struct{}{}:
		defer func() { <-a.starting }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if p := a.takeUsable(toolNames); p != nil { // one was given back meanwhile
		return p, nil
	}
	onStart()
	return a.start(ctx, a.rememberTools(toolNames))
}

// takeUsable returns an idle process that may call the named tools, or nil. It stops those that it passes over.
func (a *Agent) takeUsable(toolNames []string) *process {
	for p := a.takeIdle(); p != nil; p = a.takeIdle() {
		if p.isRunning() && p.mayCall(toolNames) {
			return p
		}
		p.stop()
	}
	return nil
}

func (a *Agent) takeIdle() *process {
	a.mu.Lock()
	defer a.mu.Unlock()
	if len(a.idle) == 0 {
		return nil
	}
	p := a.idle[0]
	a.idle = a.idle[1:]
	p.idleTimer.Stop()
	return p
}

// rememberTools returns the names of the tools of all conversations, with these added.
func (a *Agent) rememberTools(names []string) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	all := slices.Concat(a.toolNames, names)
	slices.Sort(all)
	a.toolNames = slices.Compact(all)
	return a.toolNames
}

// giveBack keeps a process for the next conversation.
func (a *Agent) giveBack(p *process) {
	p.sessions++
	if p.sessions >= maxSessions {
		p.stop()
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	p.idleTimer = time.AfterFunc(idleTime, func() {
		if a.removeIdle(p) {
			p.stop()
		}
	})
	a.idle = append(a.idle, p)
}

func (a *Agent) removeIdle(p *process) (wasIdle bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	at := slices.Index(a.idle, p)
	if at >= 0 {
		a.idle = slices.Delete(a.idle, at, at+1)
	}
	return at >= 0
}

// StopIdle ends the processes that hold no conversation.
func (a *Agent) StopIdle() {
	for p := a.takeIdle(); p != nil; p = a.takeIdle() {
		p.stop()
	}
}
