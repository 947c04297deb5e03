package agents

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/kballard/go-shellquote"

	"reviewer/internal/problem"
	"reviewer/review/result"
)

const (
	programName = "reviewer"
	// runWords mark a command as ours, wherever the program lies.
	runWords = " agent-hook run --agent "
)

// Program returns how a shell is to name this program. A project's files are shared, so they get no path.
func (s Scope) Program() string {
	path, err := os.Executable()
	if err != nil || s.Project != "" {
		return programName
	}
	// A package manager's link outlasts the version that it points to.
	if link, err := exec.LookPath(programName); err == nil && sameFile(link, path) {
		path = link
	}
	path = filepath.ToSlash(path)
	quoted := shellquote.Join(path)
	if quoted != path && runtime.GOOS == "windows" { // its shells agree on no way to quote
		return programName
	}
	return quoted
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// Command returns what the agent is to run when it stops. minimum may be empty.
func (a Agent) Command(program string, minimum result.Severity) string {
	if minimum == "" {
		return program + runWords + a.Name
	}
	return program + runWords + a.Name + " --min-severity " + string(minimum)
}

// Snippet returns a hook file in Claude Code's form, which many other agents take too.
func Snippet(program string, minimum result.Severity) string {
	data, _ := claudeHooks.with(nil, known[0].Command(program, minimum)) // nothing is in the way
	return string(data)
}

// A hookFormat edits one kind of hook file. Where there is nothing to change, it returns the data as it is.
type hookFormat interface {
	// with returns data in which command is the only hook of ours.
	with(data []byte, command string) ([]byte, error)
	// without returns data with no hook of ours, and whether nothing else is left in it.
	without(data []byte) (rest []byte, empty bool, err error)
}

// Install makes command the agent's only stop hook of ours, and reports whether that changed the file.
func (a Agent) Install(s Scope, command string) (changed bool, err error) {
	if err := a.checkScope(s); err != nil {
		return false, err
	}
	file := a.hookFiles(s)[0]
	f, err := s.open(file.path)
	if err != nil {
		return false, err
	}
	data, err := file.format.with(f.data, command)
	if err != nil {
		return false, leftAlone(f, err)
	}
	if bytes.Equal(data, f.data) {
		return false, nil
	}
	return true, f.write(data)
}

// Uninstall removes our hook, and returns the files that held it. Lists and objects that this leaves empty are removed
// too, and so is the file if nothing else is in it.
func (a Agent) Uninstall(s Scope) (changed []string, err error) {
	if err := a.checkScope(s); err != nil {
		return nil, err
	}
	for _, file := range a.hookFiles(s) {
		removed, err := file.removeHook(s)
		if err != nil {
			return changed, err
		}
		if removed {
			changed = append(changed, file.path)
		}
	}
	return changed, nil
}

func (h hookFile) removeHook(s Scope) (changed bool, err error) {
	f, err := s.open(h.path)
	if err != nil {
		return false, err
	}
	rest, empty, err := h.format.without(f.data)
	switch {
	case err != nil:
		return false, leftAlone(f, err)
	case bytes.Equal(rest, f.data):
		return false, nil
	case empty && !f.linked && !h.keep:
		return true, os.Remove(f.path)
	}
	return true, f.write(rest)
}

func (a Agent) checkScope(s Scope) error {
	if s.Project != "" && a.projectFile == "" {
		return problem.New(a.Title+" takes no hooks from a repository", "leave out --project")
	}
	return nil
}

func leftAlone(f *userFile, cause error) error {
	return problem.Wrap(fmt.Errorf("%s is left as it is: %w", f.path, cause),
		"repair the file, save it as UTF-8, and try again")
}
