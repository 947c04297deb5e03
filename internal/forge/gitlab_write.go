package forge

import (
	"context"
	"net/http"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

func (g *gitLab) AddComment(ctx context.Context, body string) (Comment, error) {
	if err := g.loadRequest(ctx); err != nil {
		return Comment{}, err
	}
	options := &gitlab.CreateMergeRequestNoteOptions{Body: &body}
	note, err := notNull(g.client.Notes.CreateMergeRequestNote(g.project, g.number, options, gitlab.WithContext(ctx)))
	if err != nil {
		return Comment{}, explainGitLab(err)
	}
	return g.comment(note), nil
}

func (g *gitLab) EditComment(ctx context.Context, comment Comment, body string) error {
	options := &gitlab.UpdateMergeRequestNoteOptions{Body: &body}
	_, _, err := g.client.Notes.UpdateMergeRequestNote(g.project, g.number, comment.ID, options, gitlab.WithContext(ctx))
	return explainGitLab(err)
}

func (g *gitLab) DeleteComment(ctx context.Context, comment Comment) error {
	_, err := g.client.Notes.DeleteMergeRequestNote(g.project, g.number, comment.ID, gitlab.WithContext(ctx))
	if gitLabStatus(err) == http.StatusNotFound {
		return nil
	}
	return explainGitLab(err)
}

func (g *gitLab) Reply(ctx context.Context, thread Thread, body string) error {
	options := &gitlab.AddMergeRequestDiscussionNoteOptions{Body: &body}
	_, _, err := g.client.Discussions.AddMergeRequestDiscussionNote(
		g.project, g.number, thread.ID, options, gitlab.WithContext(ctx))
	return explainGitLab(err)
}

// Resolve needs the role Developer, whereas a Reporter can comment.
func (g *gitLab) Resolve(ctx context.Context, thread Thread, resolved bool) error {
	options := &gitlab.ResolveMergeRequestDiscussionOptions{Resolved: &resolved}
	_, _, err := g.client.Discussions.ResolveMergeRequestDiscussion(
		g.project, g.number, thread.ID, options, gitlab.WithContext(ctx))
	if gitLabStatus(err) == http.StatusForbidden {
		return ErrUnsupported
	}
	return explainGitLab(err)
}

// SetStatus sets none. GitLab retries a job within its pipeline, so the job itself is the merge gate, and a status
// would start a second pipeline beside it.
func (g *gitLab) SetStatus(context.Context, string, bool, string, string) error {
	return ErrUnsupported
}
