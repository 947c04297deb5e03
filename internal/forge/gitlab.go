package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
	"golang.org/x/time/rate"

	"reviewer/internal/problem"
)

// CI_JOB_TOKEN can neither read discussions nor post. It is named so that a job with no other token is told that.
var _ = register(Kind{
	Name:           "GitLab",
	FromURL:        gitLabFromURL,
	FromCI:         gitLabFromCI,
	TokenVariables: []string{"CI_JOB_TOKEN"},
	Open:           openGitLab,
})

const gitLabTokenHint = "set REVIEWER_FORGE_TOKEN to an access token with the scope api and the role Developer; " +
	"CI_JOB_TOKEN cannot post"

// gitLab is a merge request on gitlab.com or on a self-managed GitLab.
type gitLab struct {
	client  *gitlab.Client
	project string
	number  int64

	findRoot func(context.Context) error // corrects client and project; nil once it has run

	request *gitlab.MergeRequest // as last seen; nil until needed
	diffs   map[string]fileDiff  // of request, by path; nil until needed
	userIDs map[User]int64       // of all users seen so far
}

func gitLabFromURL(page *url.URL) (Address, bool) {
	parts := regexp.MustCompile(`^/(.+/.+)/-/merge_requests/([1-9]\d{0,8})(/|$)`).FindStringSubmatch(page.Path)
	if parts == nil {
		return Address{}, false
	}
	number, _ := strconv.Atoi(parts[2]) // the pattern admits only small numbers
	return Address{API: page.Scheme + "://" + page.Host + "/api/v4", Repo: parts[1], Number: number}, true
}

func gitLabFromCI(env Env) (Address, bool, error) {
	if env("GITLAB_CI") != "true" {
		return Address{}, false, nil
	}
	address := Address{API: strings.TrimSuffix(env("CI_API_V4_URL"), "/"), Repo: env("CI_PROJECT_PATH")}
	iid := env("CI_MERGE_REQUEST_IID")
	if iid == "" {
		return address, true, nil
	}
	number, err := strconv.Atoi(iid)
	if err != nil {
		return address, true, fmt.Errorf("$CI_MERGE_REQUEST_IID is %q, which is not a number", iid)
	}
	address.Number = number
	// A fork's pipeline runs in the fork, but its merge request is the parent's.
	if parent := env("CI_MERGE_REQUEST_PROJECT_PATH"); parent != "" {
		address.Repo = parent
	}
	return address, true, nil
}

func openGitLab(address Address, token string, httpClient *http.Client) (Forge, error) {
	if strings.HasPrefix(token, "glcbt-") { // as job tokens start
		return nil, problem.New("the forge's token is the job's own", gitLabTokenHint)
	}
	g := &gitLab{number: int64(address.Number), userIDs: map[User]int64{}}
	use := func(at Address) (err error) {
		g.project = at.Repo
		g.client, err = newGitLabClient(at.API, token, httpClient)
		return err
	}
	g.findRoot = func(ctx context.Context) error {
		g.findRoot = nil
		return use(findGitLab(ctx, address, httpClient))
	}
	if err := use(address); err != nil {
		return nil, err
	}
	return g, nil
}

func newGitLabClient(api, token string, httpClient *http.Client) (*gitlab.Client, error) {
	return gitlab.NewClient(token,
		gitlab.WithBaseURL(api),
		gitlab.WithHTTPClient(httpClient),
		gitlab.WithoutRetries(),
		gitlab.WithCustomLimiter(rate.NewLimiter(rate.Inf, 0)), // httpClient waits when GitLab says so
		gitlab.WithDetailedNotFoundErrors(),
	)
}

// PullRequest must be the first call, since it finds out under which path GitLab is served.
func (g *gitLab) PullRequest(ctx context.Context) (PullRequest, error) {
	if g.findRoot != nil {
		if err := g.findRoot(ctx); err != nil {
			return PullRequest{}, err
		}
	}
	request, err := notNull(g.client.MergeRequests.GetMergeRequest(g.project, g.number, nil, gitlab.WithContext(ctx)))
	if err != nil {
		return PullRequest{}, explainGitLab(err)
	}
	if g.request == nil || g.request.DiffRefs != request.DiffRefs {
		g.diffs = nil
	}
	g.request = request
	pull := PullRequest{
		URL:         request.WebURL,
		Title:       request.Title,
		Description: request.Description,
		Head:        request.SHA,
		HeadBranch:  request.SourceBranch,
		BaseBranch:  request.TargetBranch,
	}
	if request.Author != nil {
		pull.Author = g.user(request.Author.Username, request.Author.ID)
	}
	return pull, nil
}

// loadRequest makes sure that g.request is set.
func (g *gitLab) loadRequest(ctx context.Context) error {
	if g.request != nil {
		return nil
	}
	_, err := g.PullRequest(ctx)
	return err
}

// user notes the ID that goes with a name, because GitLab looks members up by ID.
func (g *gitLab) user(name string, id int64) User {
	if name != "" {
		g.userIDs[User(name)] = id
	}
	return User(name)
}

func (g *gitLab) Account(ctx context.Context) (User, error) {
	account, err := notNull(g.client.Users.CurrentUser(gitlab.WithContext(ctx)))
	if err != nil {
		return "", explainGitLab(err)
	}
	return g.user(account.Username, account.ID), nil
}

// CanWrite counts the members of parent groups and of invited groups too. It knows the users that g has returned.
func (g *gitLab) CanWrite(ctx context.Context, user User) (bool, error) {
	id, isKnown := g.userIDs[user]
	if !isKnown {
		return false, nil
	}
	member, err := notNull(g.client.ProjectMembers.GetInheritedProjectMember(g.project, id, gitlab.WithContext(ctx)))
	if gitLabStatus(err) == http.StatusNotFound {
		return false, nil
	}
	if err != nil {
		return false, explainGitLab(err)
	}
	return member.AccessLevel >= gitlab.DeveloperPermissions, nil
}

// Suggestion counts upwards, since a thread stands at the last line of its place.
func (g *gitLab) Suggestion(place Place) string {
	const maxLinesAbove = 100
	above := place.EndLine - place.Line
	if above > maxLinesAbove {
		return ""
	}
	return fmt.Sprintf("suggestion:-%d+0", above)
}

func (g *gitLab) MaxBody() int { return 1_000_000 }

// notNull makes an error of the answer null, which the library takes for a success.
func notNull[T any](answer *T, _ *gitlab.Response, err error) (*T, error) {
	if err == nil && answer == nil {
		return nil, errors.New("GitLab's answer is empty")
	}
	return answer, err
}

// gitLabStatus returns the HTTP status with which GitLab refused a request, or 0.
func gitLabStatus(err error) int {
	if refusal, ok := errors.AsType[*gitlab.ErrorResponse](err); ok {
		return refusal.StatusCode
	}
	return 0
}

// explainGitLab adds the next step to the errors that a token causes.
func explainGitLab(err error) error {
	switch gitLabStatus(err) {
	case http.StatusUnauthorized, http.StatusForbidden:
		return problem.Wrap(err, gitLabTokenHint)
	case http.StatusNotFound:
		return problem.Wrap(err, "check the merge request's address, and "+gitLabTokenHint)
	}
	return err
}
