package forge

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/google/go-github/v93/github"

	"reviewer/internal/problem"
)

func (g *gitHub) AddComment(ctx context.Context, body string) (Comment, error) {
	if err := g.writes.Wait(ctx); err != nil {
		return Comment{}, err
	}
	added, _, err := g.client.Issues.CreateComment(ctx, g.owner, g.repo, g.number, github.IssueCommentRequest{Body: body})
	if err != nil {
		return Comment{}, explainGitHub(err)
	}
	author := User(added.GetUser().GetLogin())
	return Comment{ID: added.GetID(), Author: author, Body: added.GetBody(), URL: added.GetHTMLURL()}, nil
}

func (g *gitHub) EditComment(ctx context.Context, comment Comment, body string) error {
	err := g.writes.Wait(ctx)
	if err != nil {
		return err
	}
	if comment.InThread {
		edit := github.UpdatePullRequestCommentRequest{Body: body}
		_, _, err = g.client.PullRequests.UpdateComment(ctx, g.owner, g.repo, comment.ID, edit)
	} else {
		_, _, err = g.client.Issues.UpdateComment(ctx, g.owner, g.repo, comment.ID, github.IssueCommentRequest{Body: body})
	}
	return explainGitHub(err)
}

func (g *gitHub) DeleteComment(ctx context.Context, comment Comment) error {
	if err := g.writes.Wait(ctx); err != nil {
		return err
	}
	remove := g.client.Issues.DeleteComment
	if comment.InThread {
		remove = g.client.PullRequests.DeleteComment
	}
	_, err := remove(ctx, g.owner, g.repo, comment.ID)
	if gitHubStatus(err) == http.StatusNotFound {
		return nil
	}
	return explainGitHub(err)
}

// Takes asks GitHub's own diff, which leaves out very large files, and all files after the first 3,000.
func (g *gitHub) Takes(ctx context.Context, place Place) (bool, error) {
	if g.diffs == nil {
		diffs := map[string]fileDiff{}
		pages := &github.ListOptions{PerPage: 100}
		for file, err := range g.client.PullRequests.ListFilesIter(ctx, g.owner, g.repo, g.number, pages) {
			if err != nil {
				return false, explainGitHub(err)
			}
			diffs[file.GetFilename()] = fileDiff{lines: parseHunks(file.GetPatch())}
		}
		g.diffs = diffs
	}
	return g.diffs[place.Path].inOneHunk(place), nil
}

// PostReview makes one request, so it leaves no drafts behind, and posts all the threads or none.
func (g *gitHub) PostReview(ctx context.Context, review Review) error {
	request := &github.PullRequestReviewRequest{CommitID: &review.Head, Body: &review.Body, Event: new("COMMENT")}
	for _, thread := range review.Threads {
		place := thread.Place
		comment := &github.DraftReviewComment{
			Path: &place.Path, Body: &thread.Body, Line: &place.EndLine, Side: new("RIGHT"),
		}
		if place.Line < place.EndLine {
			comment.StartLine = &place.Line
			comment.StartSide = comment.Side
		}
		request.Comments = append(request.Comments, comment)
	}
	if err := g.writes.Wait(ctx); err != nil {
		return err
	}
	_, _, err := g.client.PullRequests.CreateReview(ctx, g.owner, g.repo, g.number, request)
	switch {
	case gitHubStatus(err) != http.StatusUnprocessableEntity:
		return explainGitHub(err)
	case strings.Contains(err.Error(), "pending review"):
		return problem.Wrap(err, submitOrDiscardHint)
	case blamesAThread(err):
		return fmt.Errorf("%w: %w", ErrRefused, err)
	}
	return err
}

// blamesAThread tells GitHub's refusal of one thread from that of a whole review, which has the same status.
func blamesAThread(err error) bool {
	refusal, ok := errors.AsType[*github.ErrorResponse](err)
	aboutAThread := regexp.MustCompile(`(?i)line|path|position|diff|too long`)
	return ok && aboutAThread.MatchString(fmt.Sprint(refusal.Message, refusal.Errors))
}

func (g *gitHub) Reply(ctx context.Context, thread Thread, body string) error {
	if err := g.writes.Wait(ctx); err != nil {
		return err
	}
	// The library's own call for this leaves out fields that GitHub's schema requires.
	path := fmt.Sprintf("repos/%s/%s/pulls/%d/comments/%d/replies", g.owner, g.repo, g.number, thread.Comments[0].ID)
	request, err := g.client.NewRequest(ctx, http.MethodPost, path, github.IssueCommentRequest{Body: body})
	if err != nil {
		return err
	}
	_, err = g.client.Do(request, nil)
	return explainGitHub(err)
}

// Resolve needs the permission contents: write, which a careful workflow does not grant.
func (g *gitHub) Resolve(ctx context.Context, thread Thread, resolved bool) error {
	if err := g.writes.Wait(ctx); err != nil {
		return err
	}
	mutation := `mutation($thread: ID!) { unresolveReviewThread(input: {threadId: $thread}) { thread { id } } }`
	if resolved {
		mutation = `mutation($thread: ID!) { resolveReviewThread(input: {threadId: $thread}) { thread { id } } }`
	}
	_, err := askGitHub[struct{}](ctx, g, mutation, graphQLVariables{Thread: thread.ID})
	if refusal, ok := errors.AsType[graphQLError](err); ok && refusal.Type == "FORBIDDEN" {
		return ErrUnsupported
	}
	return err
}

func (g *gitHub) SetStatus(ctx context.Context, head string, passed bool, description, url string) error {
	status := github.RepoStatus{Context: new("reviewer"), State: new("failure"), Description: &description}
	if passed {
		status.State = new("success")
	}
	const maxDescription = 140
	if letters := []rune(description); len(letters) > maxDescription {
		status.Description = new(string(letters[:maxDescription-1]) + "…")
	}
	if url != "" {
		status.TargetURL = &url
	}
	if err := g.writes.Wait(ctx); err != nil {
		return err
	}
	_, _, err := g.client.Repositories.CreateStatus(ctx, g.owner, g.repo, head, status)
	if code := gitHubStatus(err); code == http.StatusForbidden || code == http.StatusNotFound {
		return ErrUnsupported
	}
	return explainGitHub(err)
}
