package forge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
)

// inGiteaActions tells Gitea's and Forgejo's runners from GitHub's. All three set the GITHUB_ variables.
func inGiteaActions(env Env) bool {
	return env("GITEA_ACTIONS") == "true" || env("FORGEJO_ACTIONS") == "true"
}

// maxEventBytes is the size of the largest event that GitHub sends.
const maxEventBytes = 25 << 20

// readEvent decodes the event that started an Actions job.
func readEvent[T any](env Env) (event T, _ error) {
	file, err := os.Open(env("GITHUB_EVENT_PATH"))
	if err != nil {
		return event, fmt.Errorf("reading the job's event: %w", err)
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxEventBytes+1))
	if len(data) > maxEventBytes {
		return event, fmt.Errorf("the job's event in %s is larger than %d MB", file.Name(), maxEventBytes>>20)
	}
	if err == nil {
		err = json.Unmarshal(data, &event)
	}
	if err != nil {
		return event, fmt.Errorf("reading the job's event in %s: %w", file.Name(), err)
	}
	return event, nil
}

// actionsPullNumber returns the number of the pull request that an Actions job is for, or 0.
func actionsPullNumber(env Env) (int, error) {
	if env("GITHUB_EVENT_PATH") == "" {
		return 0, nil
	}
	type numbered struct{ Number int }
	event, err := readEvent[struct {
		PullRequest numbered `json:"pull_request"`
		Issue       struct {
			Number      int
			PullRequest *struct{} `json:"pull_request"`
		}
		WorkflowRun struct {
			PullRequests []numbered `json:"pull_requests"`
		} `json:"workflow_run"`
	}](env)
	if err != nil {
		return 0, err
	}
	number := event.PullRequest.Number
	if event.Issue.PullRequest != nil {
		number = cmp.Or(number, event.Issue.Number)
	}
	if len(event.WorkflowRun.PullRequests) == 1 {
		number = cmp.Or(number, event.WorkflowRun.PullRequests[0].Number)
	}
	return number, nil
}
