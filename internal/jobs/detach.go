package jobs

import (
	"os"
	"os/exec"
	"slices"
	"strings"
)

// commandVariables are what git sets for one command and its hooks. They would mislead a runner that outlives it.
var commandVariables = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_CONFIG_PARAMETERS",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH", "GIT_REFLOG_ACTION",
	"GIT_AUTHOR_DATE", "GIT_EDITOR",
}

// Detach starts this program with args as the queue's runner, free of the terminal, unless one is at work.
func (q *Queue) Detach(args ...string) error {
	if q.HasRunner() {
		return nil
	}
	program, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.Create(q.path("runner.log"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr, cmd.SysProcAttr = q.Root, log, detached()
	cmd.Env = slices.DeleteFunc(os.Environ(), func(pair string) bool {
		name, _, _ := strings.Cut(pair, "=")
		return slices.Contains(commandVariables, name)
	})
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }() // leaves no zombie if this process lives on; its jobs hold the outcome
	return nil
}
