package cli

import (
	"github.com/urfave/cli/v2"

	"reviewer/internal/jobs"
	"reviewer/review/repo"
)

func (c console) queueCommands() []*cli.Command { return nil }

func queueOf(r *repo.Repo) *jobs.Queue { return jobs.Open(r.Root(), r.CommonDir()) }

// startRunner has the queue's pending jobs run in the background. It returns at once.
func (c console) startRunner(q *jobs.Queue) error {
	return q.Detach("queue", "--as-runner", "-C", q.Root)
}
