package forge

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"code.gitea.io/sdk/gitea"
)

// Forgejo began as Gitea, and has the same API for all that is used here.
var _ = register(Kind{
	Name:           "Gitea",
	FromURL:        giteaFromURL,
	FromCI:         giteaFromCI,
	TokenVariables: []string{"GITEA_TOKEN", "FORGEJO_TOKEN", "GITHUB_TOKEN"},
	Open:           openGitea,
})

// giteaPage matches the folder that the server is in, the repository and the number.
var giteaPage = regexp.MustCompile(`^(.*?)/([^/]+/[^/]+)/pulls/(\d{1,9})(?:/|$)`)

func giteaFromURL(page *url.URL) (Address, bool) {
	match := giteaPage.FindStringSubmatch(page.Path)
	if match == nil {
		return Address{}, false
	}
	number, _ := strconv.Atoi(match[3]) // it has only digits
	root := url.URL{Scheme: page.Scheme, Host: page.Host, Path: match[1]}
	return Address{API: root.String(), Repo: match[2], Number: number}, true
}

func giteaFromCI(env Env) (Address, bool, error) {
	if !inGiteaActions(env) {
		return Address{}, false, nil
	}
	root := cmp.Or(env("GITHUB_SERVER_URL"), strings.TrimSuffix(env("GITHUB_API_URL"), "/api/v1"))
	number, err := actionsPullNumber(env)
	return Address{API: root, Repo: env("GITHUB_REPOSITORY"), Number: number}, true, err
}

type giteaForge struct {
	client      *gitea.Client
	owner, repo string
	number      int64
	access      *giteaAccess // nil until needed
}

func openGitea(address Address, token string, httpClient *http.Client) (Forge, error) {
	// Without a version the SDK would ask the server for one, and it misreads Forgejo's.
	client, err := gitea.NewClient(address.API,
		gitea.SetToken(token), gitea.SetHTTPClient(httpClient), gitea.SetGiteaVersion(""))
	owner, repo, _ := strings.Cut(address.Repo, "/")
	return &giteaForge{client: client, owner: owner, repo: repo, number: int64(address.Number)}, err
}

// in returns the client, which takes its context beforehand and not with each call.
func (g *giteaForge) in(ctx context.Context) *gitea.Client {
	g.client.SetContext(ctx)
	return g.client
}

// giteaError adds the HTTP status, which the SDK leaves out. Any of the unsupported statuses gives ErrUnsupported.
func giteaError(resp *gitea.Response, err error, unsupported ...int) error {
	switch {
	case err == nil || resp == nil || resp.Response == nil:
		return err
	case slices.Contains(unsupported, resp.StatusCode):
		return ErrUnsupported
	}
	return fmt.Errorf("%s: %w", resp.Status, err)
}

// giteaLacks are the answers to a call that the server is too old for, or that the token may not make.
var giteaLacks = []int{http.StatusForbidden, http.StatusNotFound, http.StatusMethodNotAllowed}

func giteaUser(user *gitea.User) User {
	if user == nil {
		return ""
	}
	return User(user.UserName)
}

func (g *giteaForge) PullRequest(ctx context.Context) (PullRequest, error) {
	pr, resp, err := g.in(ctx).GetPullRequest(g.owner, g.repo, g.number)
	if err != nil {
		return PullRequest{}, giteaError(resp, err)
	}
	if pr.Head == nil || pr.Base == nil {
		return PullRequest{}, fmt.Errorf("the answer for pull request %d names no branches", g.number)
	}
	return PullRequest{
		URL:         pr.HTMLURL,
		Title:       pr.Title,
		Description: pr.Body,
		Author:      giteaUser(pr.Poster),
		Head:        pr.Head.Sha,
		HeadBranch:  pr.Head.Name,
		BaseBranch:  pr.Base.Ref,
	}, nil
}

func (g *giteaForge) Account(ctx context.Context) (User, error) {
	user, resp, err := g.in(ctx).GetMyUserInfo()
	return giteaUser(user), giteaError(resp, err)
}

func giteaComment(c *gitea.Comment) Comment {
	return Comment{ID: c.ID, Author: giteaUser(c.Poster), Body: c.Body, URL: c.HTMLURL}
}

func (g *giteaForge) AddComment(ctx context.Context, body string) (Comment, error) {
	options := gitea.CreateIssueCommentOption{Body: body}
	added, resp, err := g.in(ctx).CreateIssueComment(g.owner, g.repo, g.number, options)
	if err != nil {
		return Comment{}, giteaError(resp, err)
	}
	return giteaComment(added), nil
}

func (g *giteaForge) EditComment(ctx context.Context, comment Comment, body string) error {
	_, resp, err := g.in(ctx).EditIssueComment(g.owner, g.repo, comment.ID, gitea.EditIssueCommentOption{Body: body})
	return giteaError(resp, err)
}

func (g *giteaForge) DeleteComment(ctx context.Context, comment Comment) error {
	resp, err := g.in(ctx).DeleteIssueComment(g.owner, g.repo, comment.ID)
	if resp != nil && resp.StatusCode == http.StatusNotFound {
		return nil
	}
	return giteaError(resp, err)
}

func (g *giteaForge) SetStatus(ctx context.Context, head string, passed bool, description, url string) error {
	status := gitea.CreateStatusOption{
		State: gitea.StatusFailure, Context: "reviewer", Description: description, TargetURL: url,
	}
	if passed {
		status.State = gitea.StatusSuccess
	}
	_, resp, err := g.in(ctx).CreateStatus(g.owner, g.repo, head, status)
	return giteaError(resp, err, giteaLacks...)
}

// Suggestion returns "", since Gitea has no suggestions.
func (g *giteaForge) Suggestion(Place) string { return "" }

// MaxBody is what a TEXT column of MySQL holds, which older installations keep comments in.
func (g *giteaForge) MaxBody() int { return 65535 }
