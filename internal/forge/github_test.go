package forge

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"reviewer/internal/forge/forgetest"
)

func TestGitHubAddresses(t *testing.T) {
	for page, want := range map[string]string{
		"https://github.com/o/r/pull/7":                  "https://api.github.com/graphql",
		"https://WWW.GitHub.com/o/r/pull/7/files?w=1#r1": "https://api.github.com/graphql",
		"https://acme.ghe.com/o/r/pull/7/":               "https://api.acme.ghe.com/graphql",
		"https://git.example.com:8443/o/r/pull/7":        "https://git.example.com:8443/api/graphql",
		"https://github.com/o/r/issues/7":                "",
		"https://github.com/o/r/pulls/7":                 "",
		"https://github.com/o/r/pull/7x":                 "",
		"https://github.com/o/r/pull/0":                  "",
	} {
		parsed, err := url.Parse(page)
		noError(t, err)
		address, ok := gitHubFromURL(parsed)
		if ok != (want != "") {
			t.Errorf("%s: recognised is %t", page, ok)
		}
		if !ok {
			continue
		}
		opened, err := openGitHub(address, "token", &http.Client{}) // makes no request
		noError(t, err)
		if got := opened.(*gitHub).graphQLURL; got != want || address.Repo != "o/r" || address.Number != 7 {
			t.Errorf("%s: got %+v and %s", page, address, got)
		}
	}
}

func TestGitHubTellsWhoEditedOurComment(t *testing.T) {
	t.Parallel()
	site := forgetest.NewGitHub(t)
	p := openStandIn(t, site)
	_, err := p.AddComment(t.Context(), "summary")
	noError(t, err)
	site.EditAs(forgetest.Author, site.Page().Comments[0], "forged")
	if got := p.conversation(t).Comments[0]; got.Editor != forgetest.Author || got.Author != forgetest.Bot+"[bot]" {
		t.Errorf("got %+v", got)
	}
}

func TestGitHubStatusIsCutToFit(t *testing.T) {
	t.Parallel()
	p := openStandIn(t, forgetest.NewGitHub(t))
	noError(t, p.SetStatus(t.Context(), p.head, true, strings.Repeat("é", 200), "https://example.com"))
	if got := p.site.Page().Status; got != "success" {
		t.Errorf("the status is %q", got)
	}
}

func TestGitHubRateLimitWithStatus200(t *testing.T) {
	const (
		viewer    = `{"data":{"viewer":{"login":"ann"}}}`
		primary   = `{"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}`
		secondary = `{"errors":[{"message":"You have exceeded a secondary rate limit"}]}`
	)
	resetsIn := func(wait time.Duration) map[string]string {
		reset := fmt.Sprint(time.Now().Add(wait).Unix())
		return map[string]string{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": reset}
	}
	for name, test := range map[string]struct {
		first    string
		header   map[string]string
		requests int32
		want     User
	}{
		"primary":          {primary, resetsIn(-time.Second), 2, "ann"},
		"secondary":        {secondary, map[string]string{"Retry-After": "0"}, 2, "ann"},
		"too long to wait": {primary, resetsIn(time.Hour), 1, ""},
		"the last allowed": {viewer, resetsIn(-time.Second), 1, "ann"},
		"another error":    {`{"errors":[{"type":"NOT_FOUND","message":"Gone"}]}`, resetsIn(-time.Second), 1, ""},
	} {
		t.Run(name, func(t *testing.T) {
			var requests atomic.Int32
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				if requests.Add(1) > 1 {
					fmt.Fprint(w, viewer)
					return
				}
				for key, value := range test.header {
					w.Header().Set(key, value)
				}
				fmt.Fprint(w, test.first)
			}))
			defer server.Close()
			opened, err := Connect(server.URL+"/o/r/pull/1", envOf(map[string]string{TokenVariable: "token"}))
			noError(t, err)
			got, err := opened.Account(t.Context())
			if got != test.want || (err != nil) != (test.want == "") || requests.Load() != test.requests {
				t.Errorf("got %q and %v after %d requests", got, err, requests.Load())
			}
		})
	}
}

func TestGitHubSecondaryLimitWithoutHeaders(t *testing.T) {
	for body, want := range map[string]bool{
		`{"message":"You have exceeded a secondary rate limit."}`: true,
		`{"message":"Resource not accessible by integration"}`:    false,
	} {
		response := httptest.NewRecorder()
		http.Error(response, body, http.StatusForbidden)
		pause, limited := rateLimit(httptest.NewRequest(http.MethodPost, "/reviews", nil), response.Result())
		if limited != want || pause != time.Minute {
			t.Errorf("%s: got %v, %t", body, pause, limited)
		}
	}
}
