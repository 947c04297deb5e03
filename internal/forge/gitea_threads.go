package forge

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"code.gitea.io/sdk/gitea"
	"golang.org/x/sync/errgroup"

	"reviewer/internal/problem"
)

func (g *giteaForge) Conversation(ctx context.Context) (Conversation, error) {
	var conversation Conversation
	options := gitea.ListIssueCommentOptions{ListOptions: gitea.ListOptions{Page: 1}}
	for options.Page != 0 {
		comments, resp, err := g.in(ctx).ListIssueComments(g.owner, g.repo, g.number, options)
		if err != nil {
			return Conversation{}, giteaError(resp, err)
		}
		for _, comment := range withoutNulls(comments) {
			conversation.Comments = append(conversation.Comments, giteaComment(comment))
		}
		options.Page = resp.NextPage
	}
	onLines, err := g.lineComments(ctx)
	conversation.Threads = giteaThreads(onLines)
	return conversation, err
}

// reviews reads pages until one is empty, since Gitea gives no link to the next page of reviews.
func (g *giteaForge) reviews(ctx context.Context) ([]*gitea.PullReview, error) {
	var all []*gitea.PullReview
	for page := 1; ; page++ {
		options := gitea.ListPullReviewsOptions{ListOptions: gitea.ListOptions{Page: page, PageSize: 50}}
		reviews, resp, err := g.in(ctx).ListPullReviews(g.owner, g.repo, g.number, options)
		if err != nil || len(reviews) == 0 {
			return all, giteaError(resp, err)
		}
		all = append(all, withoutNulls(reviews)...)
	}
}

// lineComments returns the comments of all submitted reviews, oldest first.
func (g *giteaForge) lineComments(ctx context.Context) ([]*gitea.PullReviewComment, error) {
	reviews, err := g.reviews(ctx)
	if err != nil {
		return nil, err
	}
	const atOnce = 4 // each review takes a request of its own
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	client := g.in(ctx)
	byReview := make([][]*gitea.PullReviewComment, len(reviews))
	for i, review := range reviews {
		if review.State == gitea.ReviewStatePending || review.CodeCommentsCount == 0 {
			continue
		}
		group.Go(func() error {
			comments, resp, err := client.ListPullReviewComments(g.owner, g.repo, g.number, review.ID)
			byReview[i] = withoutNulls(comments)
			return giteaError(resp, err)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	all := slices.Concat(byReview...)
	slices.SortFunc(all, func(a, b *gitea.PullReviewComment) int { return cmp.Compare(a.ID, b.ID) })
	return all, nil
}

// giteaThreads groups comments by their line, since Gitea does not say what a comment replies to. A reply joins the
// first thread on that line in its own review, or else the latest in another.
func giteaThreads(comments []*gitea.PullReviewComment) []Thread {
	type line struct {
		review   int64 // 0 stands for any
		path     string
		new, old uint64
	}
	var threads []Thread
	threadAt := map[line]int{}
	for _, c := range comments {
		inAnyReview := line{path: c.Path, new: c.LineNum, old: c.OldLineNum}
		inItsReview := inAnyReview
		inItsReview.review = c.ReviewID
		at, inReview := threadAt[inItsReview]
		isReply := inReview
		if !inReview {
			at, isReply = threadAt[inAnyReview]
		}
		if !isReply || strings.HasPrefix(c.Body, ThreadMark) { // two findings may share a line
			if inReview {
				threads[at].Shared = true
			}
			at = len(threads)
			resolver := giteaUser(c.Resolver)
			threads = append(threads, Thread{ID: strconv.FormatInt(c.ID, 10), Resolved: resolver != "", ResolvedBy: resolver})
			threadAt[inAnyReview] = at
		}
		if !inReview {
			threadAt[inItsReview] = at
		}
		comment := Comment{ID: c.ID, InThread: true, Author: giteaUser(c.Reviewer), Body: c.Body, URL: c.HTMLURL}
		threads[at].Comments = append(threads[at].Comments, comment)
	}
	return threads
}

// Takes is always true: Gitea takes any line, and shows those outside the diff in the conversation.
func (g *giteaForge) Takes(context.Context, Place) (bool, error) { return true, nil }

func (g *giteaForge) PostReview(ctx context.Context, review Review) error {
	if err := g.discardDraft(ctx); err != nil {
		return err
	}
	options := gitea.CreatePullReviewOptions{State: gitea.ReviewStateComment, Body: review.Body, CommitID: review.Head}
	for _, thread := range review.Threads {
		// Gitea has no ranges. It shows the lines that lead up to a comment, so the last line is the best.
		options.Comments = append(options.Comments, gitea.CreatePullReviewComment{
			Path: thread.Place.Path, NewLineNum: int64(thread.Place.EndLine), Body: thread.Body,
		})
	}
	_, resp, err := g.in(ctx).CreatePullReview(g.owner, g.repo, g.number, options)
	return giteaError(resp, err)
}

// discardDraft removes the threads that an interrupted request left in a pending review, which the next would publish.
func (g *giteaForge) discardDraft(ctx context.Context) error {
	reviews, err := g.reviews(ctx)
	if err != nil {
		return err
	}
	account, err := g.Account(ctx)
	if err != nil {
		return err
	}
	for _, review := range reviews {
		if review.State != gitea.ReviewStatePending || giteaUser(review.Reviewer) != account {
			continue
		}
		drafts, resp, err := g.in(ctx).ListPullReviewComments(g.owner, g.repo, g.number, review.ID)
		if err != nil {
			return giteaError(resp, err)
		}
		for _, draft := range withoutNulls(drafts) {
			if !strings.HasPrefix(draft.Body, ThreadMark) { // a person has lent their token
				return problem.New("posting would publish the token's owner's unfinished review", submitOrDiscardHint)
			}
			if err := g.DeleteComment(ctx, Comment{ID: draft.ID}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *giteaForge) Reply(ctx context.Context, thread Thread, body string) error {
	reply := gitea.CreatePullReviewCommentReplyOptions{Body: body}
	_, resp, err := g.in(ctx).CreatePullReviewCommentReply(g.owner, g.repo, g.number, thread.Comments[0].ID, reply)
	return giteaError(resp, err, giteaLacks...)
}

func (g *giteaForge) Resolve(ctx context.Context, thread Thread, resolved bool) error {
	call := g.in(ctx).UnresolvePullReviewComment
	if resolved {
		call = g.in(ctx).ResolvePullReviewComment
	}
	resp, err := call(g.owner, g.repo, thread.Comments[0].ID)
	return giteaError(resp, err, giteaLacks...)
}
