package forge

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"reviewer/internal/forge/forgetest"
	"reviewer/internal/problem"
	"reviewer/internal/testkit"
)

// A standInPull is a pull request on a stand-in, with our client for it.
type standInPull struct {
	Forge
	site forgetest.Site
	repo *testkit.Repo
	head string
	open func(token string) (Forge, error)
}

// renamedPath has three hunks: lines 1 to 5 with 2 and 3 added, lines 18 to 24 with 21 changed, and the last lines.
const renamedPath = "new name/é.txt"

func openStandIn(t *testing.T, site forgetest.Site) standInPull {
	var lines []string
	for i := range 40 {
		lines = append(lines, fmt.Sprintf("line number %d\n", i+1))
	}
	repo := testkit.NewRepo(t)
	repo.Commit("Start", map[string]string{"old.txt": strings.Join(lines, ""), "same.txt": "same\n"})
	repo.Git("checkout", "-q", "-b", "feature")
	repo.Git("rm", "-q", "old.txt")
	lines[18] = "changed\n"
	lines[39] = "no line end"
	files := map[string]string{renamedPath: strings.Join(slices.Insert(lines, 1, "++ added\n", "@@ -1 +9 @@\n"), "")}
	for i := range 20 {
		files[fmt.Sprintf("z%02d.txt", i)] = "new\n"
	}
	pull := standInPull{site: site, repo: repo, head: repo.Commit("Change", files)}
	page := site.URL() + site.Open(repo.Dir, "Title", "Description")
	pull.open = func(token string) (Forge, error) {
		return Connect(page, envOf(map[string]string{TokenVariable: token}))
	}
	opened, err := pull.open(site.Token())
	noError(t, err)
	pull.Forge = opened
	return pull
}

func envOf(variables map[string]string) Env {
	return func(name string) string { return variables[name] }
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func onStandIns(t *testing.T, test func(t *testing.T, p standInPull)) {
	t.Parallel()
	for _, name := range []string{"github", "gitlab"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, openStandIn(t, forgetest.Sites[name](t)))
		})
	}
}

func (p standInPull) review(places ...Place) Review {
	review := Review{Head: p.head, Body: "New findings"}
	for _, place := range places {
		review.Threads = append(review.Threads, NewThread{Place: place, Body: ThreadMark + "-->\nA finding"})
	}
	return review
}

// firstThread posts a thread, and returns it as the client reads it.
func (p standInPull) firstThread(t *testing.T) Thread {
	noError(t, p.PostReview(t.Context(), p.review(Place{renamedPath, 2, 2})))
	return p.conversation(t).Threads[0]
}

func (p standInPull) conversation(t *testing.T) Conversation {
	conversation, err := p.Conversation(t.Context())
	noError(t, err)
	return conversation
}

func TestTakesSaysWhatTheForgeAccepts(t *testing.T) {
	onStandIns(t, func(t *testing.T, p standInPull) {
		places := []Place{{"same.txt", 1, 1}, {"missing.txt", 1, 1}, {"z19.txt", 1, 1}, {"z19.txt", 2, 2}}
		for line := 1; line <= 44; line++ {
			places = append(places, Place{renamedPath, line, line}, Place{renamedPath, line, line + 2})
		}
		places = append(places, Place{renamedPath, 2, 21})
		taken := 0
		for _, place := range places {
			takes, err := p.Takes(t.Context(), place)
			noError(t, err)
			err = p.PostReview(t.Context(), p.review(place))
			if takes && err != nil || !takes && !errors.Is(err, ErrRefused) {
				t.Errorf("%v: Takes says %t, and posting gives %v", place, takes, err)
			}
			if takes {
				taken++
			}
		}
		if shown := len(p.site.Page().Threads); shown != taken || taken < 25 {
			t.Errorf("%d places were taken, and %d threads are shown", taken, shown)
		}
	})
}

func TestTakesFollowsAPush(t *testing.T) {
	onStandIns(t, func(t *testing.T, p standInPull) {
		for _, want := range []bool{false, true} {
			_, err := p.PullRequest(t.Context())
			noError(t, err)
			if takes, err := p.Takes(t.Context(), Place{"same.txt", 1, 1}); takes != want || err != nil {
				t.Errorf("got %t, %v; want %t", takes, err, want)
			}
			p.repo.Commit("More", map[string]string{"same.txt": "other\n"})
			p.site.Push(p.repo.Dir)
		}
	})
}

func TestConversationIsReadToItsLastPage(t *testing.T) {
	onStandIns(t, func(t *testing.T, p standInPull) {
		const count = 20
		noError(t, p.PostReview(t.Context(), p.review(slices.Repeat([]Place{{renamedPath, 2, 3}}, count)...)))
		last := p.site.Page().Threads[count-1]
		for i := range count {
			p.site.Comment(forgetest.Outsider, fmt.Sprint("comment ", i))
			p.site.Reply(forgetest.Author, last, fmt.Sprint("reply ", i))
		}
		p.site.Resolve(forgetest.Maintainer, last, true)

		got := p.conversation(t)
		if len(got.Comments) != count || len(got.Threads) != count || p.site.Page().Reviews != 1 {
			t.Fatalf("got %+v", got)
		}
		thread := got.Threads[count-1]
		if len(thread.Comments) != count+1 || thread.Comments[count].Body != "reply 19" || !thread.Resolved {
			t.Fatalf("got %+v", thread)
		}
		account, err := p.Account(t.Context())
		if err != nil || account != thread.Comments[0].Author {
			t.Errorf("the account is %q (%v), and it posts as %q", account, err, thread.Comments[0].Author)
		}
		writers := map[User]bool{
			thread.ResolvedBy: true, thread.Comments[1].Author: true, got.Comments[0].Author: false, "gone": false, "": false,
		}
		for user, want := range writers {
			if can, err := p.CanWrite(t.Context(), user); can != want || err != nil {
				t.Errorf("CanWrite(%q) = %t, %v", user, can, err)
			}
		}
	})
}

func TestCommentsAreEditedAnsweredAndDeleted(t *testing.T) {
	onStandIns(t, func(t *testing.T, p standInPull) {
		ctx := t.Context()
		thread := p.firstThread(t)
		summary, err := p.AddComment(ctx, "summary")
		noError(t, err)
		longest := strings.Repeat("x", p.MaxBody())
		noError(t, p.EditComment(ctx, summary, longest))
		noError(t, p.EditComment(ctx, thread.Comments[0], "edited"))
		noError(t, p.Reply(ctx, thread, "reply"))
		noError(t, p.Resolve(ctx, thread, true))
		page := p.site.Page()
		shown := page.Threads[0]
		if page.Comments[0].Body != longest || shown.Comments[0].Body != "edited" || len(shown.Comments) != 2 || !shown.Resolved {
			t.Errorf("the thread is %+v", shown)
		}
		if err := p.EditComment(ctx, summary, longest+longest); err == nil {
			t.Error("the stand-in takes a body of any size")
		}

		noError(t, p.Resolve(ctx, thread, false))
		for range 2 { // the second time, they are gone already
			noError(t, p.DeleteComment(ctx, summary))
			noError(t, p.DeleteComment(ctx, thread.Comments[0]))
		}
		if page := p.site.Page(); len(page.Comments) != 0 || len(page.Threads[0].Comments) != 1 || page.Threads[0].Resolved {
			t.Errorf("the page is %+v", page)
		}
	})
}

func TestTokenThatCannotResolve(t *testing.T) {
	t.Parallel()
	gitHub := forgetest.NewGitHub(t)
	gitHub.CannotResolve = true
	gitLab := forgetest.NewGitLab(t)
	gitLab.CannotResolve = true
	for _, site := range []forgetest.Site{gitHub, gitLab} {
		p := openStandIn(t, site)
		if err := p.Resolve(t.Context(), p.firstThread(t), true); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%T: got %v", site, err)
		}
	}
}

func TestWrongTokenNamesTheNextStep(t *testing.T) {
	onStandIns(t, func(t *testing.T, p standInPull) {
		for _, token := range []string{"wrong-token", "glcbt-of-a-job"} {
			client, err := p.open(token)
			if err == nil {
				_, err = client.PullRequest(t.Context())
			}
			if !strings.Contains(problem.Hint(err), "REVIEWER_FORGE_TOKEN") || strings.Contains(err.Error(), token) {
				t.Errorf("got %v, with the hint %q", err, problem.Hint(err))
			}
		}
	})
}

func TestStandInsNoticeWhatTextSetsOff(t *testing.T) {
	t.Parallel()
	p := openStandIn(t, forgetest.NewGitLab(t))
	_, err := p.AddComment(t.Context(), "`@safe` a@b.c \\@ann ![](x)\n/close\n\n```\n/merge @safe\n```\n> /approve")
	noError(t, err)
	if got := p.site.Page().Effects; !slices.Equal(got, []string{"mention @ann", "image", "quick action /close"}) {
		t.Errorf("got %q", got)
	}
}
