package forge

import (
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"testing"

	"reviewer/internal/forge/forgetest"
)

func TestGitLabAddresses(t *testing.T) {
	want := Address{API: "https://git.example.com/api/v4", Repo: "a/b/c", Number: 7}
	page, err := url.Parse("https://git.example.com/a/b/c/-/merge_requests/7/diffs#note_1")
	noError(t, err)
	if got, _ := gitLabFromURL(page); got != want {
		t.Errorf("from the URL: got %+v", got)
	}
	inFork := map[string]string{
		"GITLAB_CI": "true", "CI_API_V4_URL": want.API, "CI_PROJECT_PATH": "someone/c",
		"CI_MERGE_REQUEST_PROJECT_PATH": "a/b/c", "CI_MERGE_REQUEST_IID": "7",
	}
	if got, _, err := gitLabFromCI(envOf(inFork)); got != want || err != nil {
		t.Errorf("in a fork's pipeline: got %+v, %v", got, err)
	}
}

func TestGitLabDiscardsOnlyOurOwnDrafts(t *testing.T) {
	t.Parallel()
	for _, personal := range [][]string{nil, {"half a thought"}, {"> " + ThreadMark + "-->\nI disagree"}} {
		site := forgetest.NewGitLab(t)
		p := openStandIn(t, site)
		for _, draft := range append(slices.Repeat([]string{ThreadMark + "--> left over"}, 10), personal...) {
			site.Draft(draft)
		}
		noError(t, p.PostReview(t.Context(), p.review(Place{renamedPath, 2, 2}, Place{renamedPath, 20, 22})))
		if page := site.Page(); len(page.Threads) != 2 || len(page.Comments) != 0 || !slices.Equal(site.Drafts(), personal) {
			t.Errorf("the page is %+v, and the drafts are %q", page, site.Drafts())
		}
	}
}

func TestGitLabThreadResolvedByAPushIsNobodysDecision(t *testing.T) {
	t.Parallel()
	site := forgetest.NewGitLab(t)
	p := openStandIn(t, site)
	p.firstThread(t)
	site.ResolveByPush(site.Page().Threads[0])
	if got := p.conversation(t).Threads[0]; !got.Resolved || got.ResolvedBy != "" || len(got.Comments) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestGitLabSuggestionCountsUpwards(t *testing.T) {
	for endLine, want := range map[int]string{5: "suggestion:-0+0", 105: "suggestion:-100+0", 106: ""} {
		if got := new(gitLab).Suggestion(Place{Line: 5, EndLine: endLine}); got != want {
			t.Errorf("lines 5 to %d: got %q", endLine, got)
		}
	}
}

func TestGitLabUnderAPath(t *testing.T) {
	t.Parallel()
	site := forgetest.NewGitLab(t)
	p := openStandIn(t, site)
	target, err := url.Parse(site.URL())
	noError(t, err)
	for _, path := range []string{"/gitlab", "/tools/git"} {
		mux := http.NewServeMux()
		mux.Handle(path+"/", http.StripPrefix(path, httputil.NewSingleHostReverseProxy(target)))
		mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Private-Token") != "" {
				t.Errorf("the application at %s got the token", r.URL)
			}
			http.Error(w, `{"message":"Sign in to the wiki"}`, http.StatusUnauthorized)
		})
		server := httptest.NewServer(mux)
		t.Cleanup(server.Close)

		page := server.URL + path + "/team/web/shop/-/merge_requests/1"
		opened, err := Connect(page, envOf(map[string]string{TokenVariable: site.Token()}))
		noError(t, err)
		pull, err := opened.PullRequest(t.Context())
		noError(t, err)
		_, err = opened.AddComment(t.Context(), path)
		noError(t, err)
		if comments := site.Page().Comments; pull.Head != p.head || comments[len(comments)-1].Body != path {
			t.Errorf("under %s: got %+v and %+v", path, pull, comments)
		}
	}
}
