package forge

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// A cannedServer answers every request with a body that depends on its number, and always has a next page.
type cannedServer struct {
	body     func(n int64) string
	pages    int64 // if set, further requests are refused
	requests atomic.Int64
}

func (s *cannedServer) RoundTrip(req *http.Request) (*http.Response, error) {
	n := s.requests.Add(1)
	if s.pages > 0 && n > s.pages {
		return &http.Response{StatusCode: http.StatusGone, Body: http.NoBody, Request: req}, nil
	}
	header := http.Header{}
	header.Set("X-Next-Page", fmt.Sprint(n+1))
	header.Set("Link", fmt.Sprintf(`<http://127.0.0.1/?page=%d>; rel="next"`, n+1))
	body := io.NopCloser(strings.NewReader(s.body(n)))
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: body, Request: req}, nil
}

// onEachKind opens each kind of forge on a server that is only a function. GitLab's merge request is already loaded.
func onEachKind(t *testing.T, body func(kind string, n int64) string, test func(string, Forge, *cannedServer)) {
	api := &url.URL{Scheme: "http", Host: "127.0.0.1"}
	for _, kind := range kinds {
		server := &cannedServer{body: func(int64) string { return "{}" }}
		client := &http.Client{Transport: &transport{api: api, base: server}}
		opened, err := kind.Open(Address{API: api.String(), Repo: "o/r", Number: 1}, "token", client)
		noError(t, err)
		_, _ = opened.PullRequest(t.Context()) // Gitea refuses the empty answer, and does not need it
		server.requests.Store(0)
		server.body = func(n int64) string { return body(kind.Name, n) }
		test(kind.Name, limited{opened}, server)
	}
}

func TestRepliesPastALimitAreRefusedAtOnce(t *testing.T) {
	for limit, test := range map[string]struct {
		items    string
		requests int64
	}{
		"2000 pages":   {"{}", maxRequests + 1},
		"64 MB":        {`{"padding":"` + strings.Repeat("x", maxResponseBytes) + `"}`, 1},
		"200000 items": {strings.Repeat("{},", maxListItems) + "{}", 1},
	} {
		page := func(kind string, n int64) string {
			if kind != "GitHub" {
				return "[" + test.items + "]"
			}
			return fmt.Sprintf(`{"data":{"repository":{"pullRequest":{"comments":`+
				`{"pageInfo":{"hasNextPage":true,"endCursor":"%d"},"nodes":[%s]}}}}}`, n, test.items)
		}
		onEachKind(t, page, func(kind string, opened Forge, server *cannedServer) {
			_, err := opened.Conversation(t.Context())
			if !errors.Is(err, errTooMuch) || !strings.Contains(err.Error(), limit) || server.requests.Load() != test.requests {
				t.Errorf("%s, %s: %v after %d requests", kind, limit, err, server.requests.Load())
			}
		})
	}
}

func TestListItems(t *testing.T) {
	for json, want := range map[string]int{
		`{"a":1,"b":2}`: 0, `[1,{"a":1,"b":[2,3]},null]`: 5, `["a,b","\",[","\\",1]`: 4, `]],`: 0,
	} {
		if got := listItems([]byte(json)); got != want {
			t.Errorf("%s: got %d, want %d", json, got, want)
		}
	}
}

// FuzzReplies has every forge get two replies in turn.
func FuzzReplies(f *testing.F) {
	f.Add(`[null]`, `[null]`)
	f.Add(`null`, `null`)
	f.Add(`[]`, `[{"id":1,"comments_count":1}]`)
	f.Add(`[{"notes":[null,{"type":"DiffNote"}]}]`, `[{"comments_count":1,"state":"PENDING"}]`)
	f.Add(`{"data":{"repository":{"pullRequest":{"reviewThreads":{"nodes":[{"comments":{"nodes":[{}]}}]}}}}}`, `{}`)
	f.Add(`[{"filename":"a","new_path":"a","patch":"@@ -1 +1 @@\n+a"}]`, `{"head":{},"base":{},"author":{}}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		reply := func(_ string, n int64) string { return []string{second, first}[n%2] }
		onEachKind(t, reply, func(kind string, opened Forge, server *cannedServer) {
			server.pages = 3
			conversation, _ := opened.Conversation(t.Context())
			for _, thread := range conversation.Threads {
				if len(thread.Comments) == 0 {
					t.Errorf("%s: a thread has no comments", kind)
				}
			}
			for _, call := range []func(){
				func() { _, _ = opened.Account(t.Context()) },
				func() { _, _ = opened.CanWrite(t.Context(), "ann") },
				func() { _, _ = opened.Takes(t.Context(), Place{"a", 1, 1}) },
				func() { _, _ = opened.AddComment(t.Context(), "text") },
				func() { _ = opened.PostReview(t.Context(), Review{}) },
				func() { _, _ = opened.PullRequest(t.Context()) },
			} {
				server.requests.Store(0)
				call()
			}
		})
	})
}

func eventOf(t *testing.T, content string) Env {
	path := filepath.Join(t.TempDir(), "event.json")
	noError(t, os.WriteFile(path, []byte(content), 0o600))
	return envOf(map[string]string{"GITHUB_EVENT_NAME": "issue_comment", "GITHUB_EVENT_PATH": path})
}

func TestEventPastTheLimitIsRefused(t *testing.T) {
	env := eventOf(t, `{"sender":{"login":"ann"}}`+strings.Repeat(" ", maxEventBytes))
	if _, err := actionsPullNumber(env); err == nil || !strings.Contains(err.Error(), "25 MB") {
		t.Errorf("got %v", err)
	}
}

func FuzzEventAndAddress(f *testing.F) {
	f.Add(`{"issue":{"number":1,"pull_request":{}},"sender":{"login":"ann"}}`, "https://example.com/o/r/pull/1")
	f.Add(`{"workflow_run":{"pull_requests":[{"number":2}]}}`, "http://example.com:3000/git/o/r/pulls/1/files")
	f.Add(`null`, "https://example.com/a/b/c/-/merge_requests/1")
	f.Fuzz(func(t *testing.T, event, page string) {
		env := eventOf(t, event)
		_, _ = actionsPullNumber(env)
		if user, err := Commenter(env); user == "" && err == nil {
			t.Error("a comment's job passes for that of a push")
		}
		if _, address, err := locateByURL(page); err == nil && (address.Number < 1 || !strings.Contains(address.Repo, "/")) {
			t.Errorf("the address is %+v", address)
		}
	})
}
