package queue

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func TestOversizedJobIsListedAsFailed(t *testing.T) {
	q := Open(t.TempDir(), t.TempDir())
	content := []byte(strings.Repeat(" ", maxFileBytes) + "{}")
	err := errors.Join(os.MkdirAll(q.path(activeDir), 0o755), os.WriteFile(q.path(activeDir, "a.json"), content, 0o644))
	if err != nil {
		t.Fatal(err)
	}
	if job, _ := q.Get("a"); job.State != Failed || !strings.Contains(job.Reason, "at most 1 MB") {
		t.Errorf("got %+v", job.Outcome)
	}
}
