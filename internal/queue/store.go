package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/moby/sys/atomicwriter"

	"reviewer/internal/lockfile"
	"reviewer/internal/problem"
)

// The parts of a queue's folder.
const (
	activeDir      = "active"
	endedDir       = "ended"
	ownersDir      = "owners"
	filesLockFile  = "files.lock"
	runnerLockFile = "runner.lock"
)

// keepEnded is how long an ended job is listed. Its run folder stays.
const keepEnded = 7 * 24 * time.Hour

func (q *Queue) path(parts ...string) string {
	return filepath.Join(append([]string{q.dir}, parts...)...)
}

// locked runs f while no other process or goroutine changes jobs, or takes or gives up the runner's lock.
func (q *Queue) locked(f func() error) error {
	for _, dir := range []string{activeDir, endedDir, ownersDir} {
		if err := os.MkdirAll(q.path(dir), 0o755); err != nil {
			return q.cannotWrite(err)
		}
	}
	unlock, err := lockfile.Lock(context.Background(), q.path(filesLockFile))
	if err != nil {
		return q.cannotWrite(err)
	}
	defer unlock()
	return f()
}

func (q *Queue) cannotWrite(cause error) error {
	return problem.Wrap(fmt.Errorf("cannot write the queue: %w", cause), "make "+q.dir+" a folder that you can write")
}

// isLocked reports whether a live process holds a lock file. The system frees the locks of one that was killed.
func isLocked(path string) bool {
	lock := flock.New(path, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

// maxFileBytes is far above the size of a job, or of a hook's consent.
const maxFileBytes = 1 << 20

// ReadFile reads a job or a hook's consent. It refuses what is too large, and what could block, such as a pipe.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, fmt.Errorf("it is not a file of at most %d MB", maxFileBytes>>20)
	}
	return os.ReadFile(path)
}

// read returns a job, and whether it exists. A damaged file gives a failed job, so that it is seen and blocks nothing.
func (q *Queue) read(dir, id string) (Job, bool) {
	path := q.path(dir, id+".json")
	data, err := ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Job{}, false
	}
	var job Job
	if err == nil {
		err = json.Unmarshal(data, &job)
	}
	inWrongFolder := job.State.Active() != (dir == activeDir)
	if err == nil && job.State != Failed && (job.revision() == "" || inWrongFolder) {
		err = errors.New("it is not a job")
	}
	if err != nil {
		job = Job{Outcome: cannotRun(fmt.Sprintf("%s is damaged: %v", path, err))}
	}
	job.ID = id
	return job, true
}

// readAll returns the jobs in one folder, oldest first.
func (q *Queue) readAll(dir string) ([]Job, error) {
	entries, err := os.ReadDir(q.path(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var jobs []Job
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), ".json"); ok && !strings.HasPrefix(id, ".") {
			if job, exists := q.read(dir, id); exists {
				jobs = append(jobs, job)
			}
		}
	}
	slices.SortFunc(jobs, byAge)
	return jobs, nil
}

// write stores a job in the folder for its state. An ended job is written before its active file is removed, so a kill
// in between leaves it active, never lost.
func (q *Queue) write(job Job) error {
	data, err := json.Marshal(job)
	if err != nil {
		return err
	}
	active := q.path(activeDir, job.ID+".json")
	if job.State.Active() {
		return atomicwriter.WriteFile(active, data, 0o644)
	}
	if err := atomicwriter.WriteFile(q.path(endedDir, job.ID+".json"), data, 0o644); err != nil {
		return err
	}
	return os.Remove(active)
}

// removeStaleFiles removes old jobs, and the files that killed processes left. What it cannot remove does no harm.
func (q *Queue) removeStaleFiles() {
	for _, dir := range []string{activeDir, endedDir, ownersDir} {
		entries, _ := os.ReadDir(q.path(dir))
		for _, entry := range entries {
			path := q.path(dir, entry.Name())
			stale := strings.HasPrefix(entry.Name(), ".") || dir == ownersDir && !isLocked(path)
			if dir == endedDir && !stale {
				info, err := entry.Info()
				stale = err == nil && time.Since(info.ModTime()) > keepEnded
			}
			if stale {
				os.Remove(path)
			}
		}
	}
}
