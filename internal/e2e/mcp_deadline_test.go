package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reviewer/internal/testkit"
	"reviewer/review/result"
)

// startHeldMCP starts a server whose calls hardly wait, and whose model holds back stage 2 until release is called.
// It returns once a review is held there.
func startHeldMCP(t *testing.T) (c *mcpClient, release func()) {
	reached := make(chan struct{})
	released := make(chan struct{})
	reach := sync.OnceFunc(func() { close(reached) })
	release = sync.OnceFunc(func() { close(released) })
	c = startMCP(t, func(r *testkit.Request) testkit.Reply {
		if r.Stage() == result.Rule {
			reach()
			<-released
		}
		return testkit.Script{Findings: mcpFindings}.Reply(r)
	}, "--answer-within", "20ms")
	t.Cleanup(release)
	c.expect(false, "review", `{}`, `"status":"incomplete"`, `"running":true`, "has not finished")
	select {
	case <-reached:
	case <-time.After(time.Minute):
		t.Fatal("the review did not go on after its call was answered")
	}
	return c, release
}

func (c *mcpClient) finishReview() string { return c.finish("review", `{}`) }

// finish calls a tool until its work has ended, and returns the last reply.
func (c *mcpClient) finish(tool, arguments string) string {
	for giveUp := time.Now().Add(time.Minute); time.Now().Before(giveUp); {
		res, err := c.call(c.Context(), tool, arguments)
		if err != nil {
			c.Fatal(err)
		}
		if said := res.Content[0].(*mcp.TextContent).Text; !strings.Contains(said, `"running":true`) {
			return said
		}
	}
	c.Fatal(tool + " never ended")
	return ""
}

func TestMCPAnswersBeforeTheDeadlineAndPaysOnce(t *testing.T) {
	t.Parallel()
	undisturbed := startMCP(t, testkit.Script{Findings: mcpFindings}.Reply)
	undisturbed.expect(false, "review", `{}`, `"status":"complete"`)

	c, release := startHeldMCP(t)
	c.expect(false, "review", `{"since_last": true}`, `"status":"incomplete"`, `"running":true`, "divides by zero", "untrusted")
	release()
	if said := c.finishReview(); !strings.Contains(said, `"status":"complete"`) || !strings.Contains(said, `"id":"F002"`) {
		t.Errorf("the last reply is %s", said)
	}
	if got, want := len(c.endpoint.Requests()), len(undisturbed.endpoint.Requests()); got != want {
		t.Errorf("%d requests, where one call takes %d", got, want)
	}
}

func TestMCPReadsWhatChangedBetweenTwoCalls(t *testing.T) {
	t.Parallel()
	c, release := startHeldMCP(t)
	c.repo.Commit("More", map[string]string{"b.py": "added_meanwhile = 1\n"})
	release()
	if said := c.finishReview(); !strings.Contains(said, `"status":"complete"`) || !strings.Contains(said, `"files_read":2`) {
		t.Errorf("the last reply is %s", said)
	}
	var verified int
	var readNewCode bool
	for _, r := range c.endpoint.Requests() {
		readNewCode = readNewCode || strings.Contains(r.String(), "added_meanwhile")
		if readNewCode && r.Stage() == result.Verify {
			verified++
		}
	}
	if !readNewCode || verified > 0 {
		t.Errorf("the new code was read: %v; requests that verified the old findings again: %d", readNewCode, verified)
	}
}

func TestMCPEndsItsReviewsWithTheServer(t *testing.T) {
	t.Parallel()
	c, _ := startHeldMCP(t)
	if err := c.session.Close(); err != nil { // this waits for the process
		t.Fatal(err)
	}
	stored, err := os.ReadFile(filepath.Join(c.repo.Dir, ".reviewer", "runs", "latest", "findings.json"))
	if err != nil || !strings.Contains(string(stored), `"status": "incomplete"`) || !strings.Contains(string(stored), "off by one") {
		t.Errorf("%v; stored: %s", err, stored)
	}
}

func TestMCPRebutAnswersBeforeTheDeadlineAndPaysOnce(t *testing.T) {
	t.Parallel()
	released := make(chan struct{})
	release := sync.OnceFunc(func() { close(released) })
	var asked atomic.Int32
	c := startMCP(t, func(r *testkit.Request) testkit.Reply {
		if strings.Contains(r.Task(), "> count is positive") {
			asked.Add(1)
			<-released
		}
		return testkit.Script{Findings: mcpFindings}.Reply(r)
	}, "--answer-within", "20ms")
	t.Cleanup(release)
	c.finishReview()
	const objection = `{"id": "F001", "objection": "count is positive"}`
	for range 2 {
		c.expect(false, "rebut", objection, `"running":true`, "Call rebut again")
	}
	release()
	if said := c.finish("rebut", objection); !strings.Contains(said, `"outcome":"upheld"`) || asked.Load() != 1 {
		t.Errorf("after %d requests, the last reply is %s", asked.Load(), said)
	}
}
