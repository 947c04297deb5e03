package forge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

func (g *gitLab) Conversation(ctx context.Context) (Conversation, error) {
	if err := g.loadRequest(ctx); err != nil {
		return Conversation{}, err
	}
	options := &gitlab.ListMergeRequestDiscussionsOptions{ListOptions: gitlab.ListOptions{PerPage: 100}}
	discussions, err := gitlab.ScanAndCollect(func(page gitLabPage) ([]*gitlab.Discussion, *gitlab.Response, error) {
		return g.client.Discussions.ListMergeRequestDiscussions(g.project, g.number, options, page, gitlab.WithContext(ctx))
	})
	if err != nil {
		return Conversation{}, explainGitLab(err)
	}
	var conversation Conversation
	for _, discussion := range withoutNulls(discussions) {
		discussion.Notes = withoutNulls(discussion.Notes)
		thread := g.thread(discussion)
		if len(thread.Comments) > 0 && thread.Comments[0].InThread {
			conversation.Threads = append(conversation.Threads, thread)
		} else {
			conversation.Comments = append(conversation.Comments, thread.Comments...)
		}
	}
	// A reply is listed with its discussion, which can be older than the comments between them.
	slices.SortFunc(conversation.Comments, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	return conversation, nil
}

type gitLabPage = gitlab.PaginationOptionFunc

func (g *gitLab) thread(discussion *gitlab.Discussion) Thread {
	thread := Thread{ID: discussion.ID}
	for _, note := range discussion.Notes {
		if note.System {
			continue
		}
		if len(thread.Comments) == 0 {
			thread.Resolved = note.Resolved
			if !resolvedByPush(note, discussion) {
				thread.ResolvedBy = g.user(note.ResolvedBy.Username, note.ResolvedBy.ID)
			}
		}
		comment := g.comment(note)
		comment.InThread = discussion.Notes[0].Type == gitlab.DiffNote
		comment.ThreadID = discussion.ID
		thread.Comments = append(thread.Comments, comment)
	}
	return thread
}

// resolvedByPush recognises a thread that GitLab resolved itself, in the name of whoever changed its line. A project
// can ask for that, and it is nobody's decision on the finding. The only sign is a system note of the same moment.
func resolvedByPush(first *gitlab.Note, discussion *gitlab.Discussion) bool {
	return first.ResolvedAt != nil && slices.ContainsFunc(discussion.Notes, func(note *gitlab.Note) bool {
		return note.System && note.CreatedAt != nil && note.CreatedAt.Sub(*first.ResolvedAt).Abs() < 5*time.Second
	})
}

func (g *gitLab) comment(note *gitlab.Note) Comment {
	return Comment{
		ID:     note.ID,
		Author: g.user(note.Author.Username, note.Author.ID),
		Body:   note.Body,
		URL:    fmt.Sprintf("%s#note_%d", g.request.WebURL, note.ID),
	}
}
