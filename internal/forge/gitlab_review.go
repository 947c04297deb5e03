package forge

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	gitlab "gitlab.com/gitlab-org/api/client-go/v3"
)

// Takes looks at the last line alone, which is where the thread will stand. Just after a push GitLab still has
// the diff of the last head, and takes none.
func (g *gitLab) Takes(ctx context.Context, place Place) (bool, error) {
	if err := g.loadDiffs(ctx); err != nil {
		return false, err
	}
	_, isShown := g.diffs[place.Path].lines[place.EndLine]
	return isShown && g.request.DiffRefs.HeadSha == g.request.SHA, nil
}

// loadDiffs makes sure that g.diffs and g.request are set.
func (g *gitLab) loadDiffs(ctx context.Context) error {
	if err := g.loadRequest(ctx); err != nil || g.diffs != nil {
		return err
	}
	// Some versions of GitLab fail on larger pages of this list.
	options := &gitlab.ListMergeRequestDiffsOptions{ListOptions: gitlab.ListOptions{PerPage: 20}}
	files, err := gitlab.ScanAndCollect(func(page gitLabPage) ([]*gitlab.MergeRequestDiff, *gitlab.Response, error) {
		return g.client.MergeRequests.ListMergeRequestDiffs(g.project, g.number, options, page, gitlab.WithContext(ctx))
	})
	if err != nil {
		return explainGitLab(err)
	}
	g.diffs = map[string]fileDiff{}
	for _, file := range withoutNulls(files) {
		g.diffs[file.NewPath] = fileDiff{oldPath: file.OldPath, lines: parseHunks(file.Diff)}
	}
	return nil
}

// PostReview writes drafts and publishes them together. That publishes all of the account's drafts, so if a person's
// own are among them, it posts the threads one by one instead.
func (g *gitLab) PostReview(ctx context.Context, review Review) error {
	if err := g.checkPlaces(ctx, review); err != nil {
		return err
	}
	othersRemain, err := g.discardOurDrafts(ctx)
	if err != nil {
		return explainGitLab(err)
	}
	post := g.postDraft
	if othersRemain {
		post = g.postDiscussion
	}
	for _, thread := range review.Threads {
		err := post(ctx, thread)
		if gitLabStatus(err) == http.StatusBadRequest {
			return fmt.Errorf("%w: %w", ErrRefused, err)
		}
		if err != nil {
			return explainGitLab(err)
		}
	}
	if !othersRemain {
		_, err = g.client.DraftNotes.PublishAllDraftNotes(g.project, g.number, gitlab.WithContext(ctx))
	}
	return explainGitLab(err)
}

// checkPlaces refuses what GitLab would accept as a draft, and then drop without a word when it is published.
func (g *gitLab) checkPlaces(ctx context.Context, review Review) error {
	for _, thread := range review.Threads {
		takes, err := g.Takes(ctx, thread.Place)
		if err != nil {
			return err
		}
		if !takes || g.request.DiffRefs.HeadSha != review.Head {
			return fmt.Errorf("%w: %s:%d is not in GitLab's diff", ErrRefused, thread.Place.Path, thread.Place.EndLine)
		}
	}
	return nil
}

func (g *gitLab) discardOurDrafts(ctx context.Context) (othersRemain bool, err error) {
	drafts, err := gitlab.ScanAndCollect(func(page gitLabPage) ([]*gitlab.DraftNote, *gitlab.Response, error) {
		return g.client.DraftNotes.ListDraftNotes(g.project, g.number, nil, page, gitlab.WithContext(ctx))
	})
	if err != nil {
		return false, err
	}
	for _, draft := range withoutNulls(drafts) {
		if !strings.HasPrefix(draft.Note, ThreadMark) { // a person has lent their token
			othersRemain = true
			continue
		}
		_, err := g.client.DraftNotes.DeleteDraftNote(g.project, g.number, draft.ID, gitlab.WithContext(ctx))
		if err != nil && gitLabStatus(err) != http.StatusNotFound {
			return false, err
		}
	}
	return othersRemain, nil
}

func (g *gitLab) postDraft(ctx context.Context, thread NewThread) error {
	options := &gitlab.CreateDraftNoteOptions{Note: &thread.Body, Position: g.position(thread.Place)}
	_, _, err := g.client.DraftNotes.CreateDraftNote(g.project, g.number, options, gitlab.WithContext(ctx))
	return err
}

func (g *gitLab) postDiscussion(ctx context.Context, thread NewThread) error {
	options := &gitlab.CreateMergeRequestDiscussionOptions{Body: &thread.Body, Position: g.position(thread.Place)}
	_, _, err := g.client.Discussions.CreateMergeRequestDiscussion(g.project, g.number, options, gitlab.WithContext(ctx))
	return err
}

// position names an added line by its new number alone, and an unchanged one by both its numbers, as GitLab demands.
func (g *gitLab) position(place Place) *gitlab.PositionOptions {
	refs := g.request.DiffRefs
	diff := g.diffs[place.Path]
	position := &gitlab.PositionOptions{
		PositionType: new("text"),
		BaseSHA:      &refs.BaseSha,
		StartSHA:     &refs.StartSha,
		HeadSHA:      &refs.HeadSha,
		OldPath:      &diff.oldPath,
		NewPath:      &place.Path,
		NewLine:      new(int64(place.EndLine)),
	}
	if oldLine := diff.lines[place.EndLine].oldLine; oldLine != 0 {
		position.OldLine = new(int64(oldLine))
	}
	return position
}
