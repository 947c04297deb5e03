// Package gitcmd runs the git program, with the hooks and helpers that a repository's settings can name switched off.
package gitcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"reviewer/internal/problem"
)

// A Runner starts git in one folder and with one environment.
type Runner struct {
	Dir     string
	Env     []string
	Options []string // placed before the subcommand
}

// With returns a runner that also has the given environment variables.
func (g Runner) With(env ...string) Runner {
	g.Env = slices.Concat(g.Env, env)
	return g
}

// Command returns git with args, not yet started.
func (g Runner) Command(ctx context.Context, args ...string) *exec.Cmd {
	noHelpers := []string{"-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(noHelpers, g.Options, args)...)
	cmd.Dir = g.Dir
	cmd.Env = g.With("GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C").Env
	// A transport that git started may outlive it. On a busy machine, copying its output can take seconds too.
	cmd.WaitDelay = 10 * time.Second
	return cmd
}

// Run returns git's output without its last line end.
func (g Runner) Run(ctx context.Context, args ...string) (string, error) {
	return g.Feed(ctx, nil, args...)
}

// Feed is Run with lines on git's standard input.
func (g Runner) Feed(ctx context.Context, lines []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := g.Command(ctx, args...)
	cmd.Stderr = &stderr
	if len(lines) > 0 {
		cmd.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	}
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return strings.TrimSuffix(string(out), "\n"), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", problem.New("git was not found on PATH", "install git 2.31 or later")
	case errors.As(err, &exit):
		return "", &Error{args[0], exit.ExitCode(), Cause(stderr.String())}
	}
	return "", fmt.Errorf("git %s: %w", args[0], err)
}

// Find is Run for commands that answer "there is none" with exit code 1; that answer is "".
func (g Runner) Find(ctx context.Context, args ...string) (string, error) {
	out, err := g.Run(ctx, args...)
	var failed *Error
	if errors.As(err, &failed) && failed.Code == 1 {
		return "", nil
	}
	return out, err
}

// An Error is a git command that ran and failed.
type Error struct {
	Command string
	Code    int
	Message string
}

func (e *Error) Error() string {
	if e.Message == "" {
		return fmt.Sprintf("git %s: exit code %d", e.Command, e.Code)
	}
	return fmt.Sprintf("git %s: %s", e.Command, e.Message)
}

// Cause picks the line of git's error output that names the cause.
func Cause(stderr string) string {
	for line := range strings.Lines(stderr) {
		for _, prefix := range []string{"fatal: ", "error: "} {
			if cause, ok := strings.CutPrefix(line, prefix); ok {
				return strings.TrimRight(cause, ".\r\n")
			}
		}
	}
	first, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
	return first
}

// Records splits output in which every record ends with a NUL.
func Records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
