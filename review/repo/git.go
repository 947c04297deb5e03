package repo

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

// A runner starts git in one place, with the helpers that settings can name switched off.
type runner struct {
	dir     string
	env     []string
	options []string // placed before the subcommand
}

// with returns a runner that also has the given environment variables.
func (g runner) with(env ...string) runner {
	g.env = slices.Concat(g.env, env)
	return g
}

func (g runner) command(ctx context.Context, args ...string) *exec.Cmd {
	quiet := []string{"-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(quiet, g.options, args)...)
	cmd.Dir = g.dir
	cmd.Env = g.with("GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C").env
	cmd.WaitDelay = time.Second // a transport that git started may outlive it
	return cmd
}

// run returns git's output without its last line end.
func (g runner) run(ctx context.Context, args ...string) (string, error) {
	return g.feed(ctx, nil, args...)
}

// feed is run with lines on git's standard input.
func (g runner) feed(ctx context.Context, lines []string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := g.command(ctx, args...)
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
		return "", &gitError{args[0], exit.ExitCode(), complaint(stderr.String())}
	}
	return "", fmt.Errorf("git %s: %w", args[0], err)
}

// ask is run for commands that answer "there is none" with exit code 1; that answer is "".
func (g runner) ask(ctx context.Context, args ...string) (string, error) {
	out, err := g.run(ctx, args...)
	if failed := (*gitError)(nil); errors.As(err, &failed) && failed.code == 1 {
		return "", nil
	}
	return out, err
}

// A gitError is a git command that ran and failed.
type gitError struct {
	command string
	code    int
	message string
}

func (e *gitError) Error() string {
	if e.message == "" {
		return fmt.Sprintf("git %s: exit code %d", e.command, e.code)
	}
	return fmt.Sprintf("git %s: %s", e.command, e.message)
}

// complaint picks the line of git's error output that names the cause.
func complaint(stderr string) string {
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

// records splits output in which every record ends with a NUL.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

// settings are git's effective configuration, by key as `git config --list` spells it.
type settings map[string]string

func readSettings(ctx context.Context, git runner) (settings, error) {
	out, err := git.run(ctx, "config", "--list", "-z")
	s := settings{}
	for _, record := range records(out) {
		key, value, hasValue := strings.Cut(record, "\n")
		if !hasValue {
			value = "true"
		}
		s[key] = value
	}
	return s, err
}

func (s settings) enabled(key string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(s[key]))
}

// names returns, sorted, each NAME for which section.NAME.key is set for one of the keys.
func (s settings) names(section string, keys ...string) []string {
	var names []string
	for full := range s {
		rest, ok := strings.CutPrefix(full, section+".")
		if dot := strings.LastIndexByte(rest, '.'); ok && dot > 0 && slices.Contains(keys, rest[dot+1:]) {
			names = append(names, rest[:dot])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
