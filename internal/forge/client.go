package forge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	maxAttempts  = 4
	maxRedirects = 5
	firstPause   = 500 * time.Millisecond
	// maxPause is the longest that a rate limit is waited out. A job that waited longer would seem to hang.
	maxPause = 5 * time.Minute
	// responseTimeout leaves a forge the time to take a large review.
	responseTimeout = 3 * time.Minute
)

// newClient returns a client that speaks to the server of api and to no other.
func newClient(api *url.URL) *http.Client {
	base := http.DefaultTransport.(*http.Transport).Clone()
	base.ResponseHeaderTimeout = responseTimeout
	return &http.Client{Transport: &transport{api: api, base: base}, CheckRedirect: checkRedirect}
}

// checkRedirect refuses a redirect that turns a write into a read, which would look like success.
func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects || next.Method != earlier[0].Method {
		return errors.New("the forge redirects the request; the repository may have moved")
	}
	return nil
}

type transport struct {
	api  *url.URL
	base http.RoundTripper
}

func sameOrigin(a, b *url.URL) bool { return a.Scheme == b.Scheme && strings.EqualFold(a.Host, b.Host) }

// RoundTrip sees every request, also those that follow a redirect or a link to a next page.
func (t *transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if !sameOrigin(req.URL, t.api) {
		return nil, fmt.Errorf("the token is only for %s://%s, so this request was not sent", t.api.Scheme, t.api.Host)
	}
	req, err := resendable(req)
	if err != nil {
		return nil, err
	}
	for attempt := 1; ; attempt++ {
		resp, err := t.exchange(req)
		pause, again := pauseBeforeRetry(req, resp, attempt)
		if !again || attempt == maxAttempts || pause > maxPause || errors.Is(err, errTooMuch) {
			return resp, err
		}
		if req, err = resendAfter(req, pause); err != nil {
			return nil, err
		}
	}
}

// exchange reads the whole response, so that one which breaks off counts as a failure and can be asked for again.
func (t *transport) exchange(req *http.Request) (*http.Response, error) {
	resp, err := t.base.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxResponseBytes+1))
	if err != nil {
		return nil, err
	}
	if err := allowanceOf(req.Context()).spend(body); err != nil {
		return nil, err
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// resendable returns a request whose body can be read more than once. Not every client library makes one.
func resendable(req *http.Request) (*http.Request, error) {
	if req.Body == nil || req.GetBody != nil {
		return req, nil
	}
	defer req.Body.Close()
	body, err := io.ReadAll(req.Body)
	copied := req.Clone(req.Context())
	copied.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	copied.Body = io.NopCloser(bytes.NewReader(body))
	return copied, err
}

func resendAfter(req *http.Request, pause time.Duration) (_ *http.Request, err error) {
	select {
	case <-req.Context().Done():
		return nil, req.Context().Err()
	case <-time.After(pause):
	}
	next := req.Clone(req.Context())
	if req.GetBody != nil {
		next.Body, err = req.GetBody()
	}
	return next, err
}

// pauseBeforeRetry says whether to send a request again, and when. resp is nil if none arrived.
// A write that failed may have taken effect, so only one that a rate limit refused is sent again.
func pauseBeforeRetry(req *http.Request, resp *http.Response, attempt int) (pause time.Duration, again bool) {
	if resp != nil {
		if pause, limited := rateLimit(req, resp); limited {
			return pause, true
		}
	}
	// GraphQL is used to read and to resolve, which can both be done twice.
	harmless := req.Method == http.MethodGet || isGraphQL(req)
	failed := resp == nil || resp.StatusCode >= http.StatusInternalServerError
	return firstPause << (attempt - 1), harmless && failed
}

// rateLimit reports whether a response is a rate limit's refusal, and how long it asks to wait.
func rateLimit(req *http.Request, resp *http.Response) (pause time.Duration, limited bool) {
	isForbidden := resp.StatusCode == http.StatusForbidden
	saysSo := resp.StatusCode == http.StatusTooManyRequests || (isForbidden || isGraphQL(req)) && hasRateLimitError(resp)
	if !saysSo && !isForbidden {
		return 0, false
	}
	retryAfter := resp.Header.Get("Retry-After")
	if seconds, err := strconv.ParseInt(retryAfter, 10, 32); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if date, err := http.ParseTime(retryAfter); err == nil {
		return time.Until(date), true
	}
	for _, prefix := range []string{"X-RateLimit-", "RateLimit-"} {
		reset, err := strconv.ParseInt(resp.Header.Get(prefix+"Reset"), 10, 64)
		if err == nil && resp.Header.Get(prefix+"Remaining") == "0" {
			return time.Until(time.Unix(reset, 0)) + time.Second, true
		}
	}
	return time.Minute, saysSo
}

func isGraphQL(req *http.Request) bool { return strings.HasSuffix(req.URL.Path, "/graphql") }

// hasRateLimitError looks into an answer, since GitHub sends this refusal with status 403, or with 200 for GraphQL.
// The headers do not tell: the last request that is allowed also has none remaining.
func hasRateLimitError(resp *http.Response) bool {
	body, _ := io.ReadAll(resp.Body) // exchange has put it into memory
	resp.Body = io.NopCloser(bytes.NewReader(body))
	var answer struct {
		Message string
		Errors  []graphQLError
	}
	if json.Unmarshal(body, &answer) != nil {
		return false
	}
	return slices.ContainsFunc(append(answer.Errors, graphQLError{Message: answer.Message}), func(e graphQLError) bool {
		return strings.HasPrefix(e.Type, "RATE_LIMIT") || strings.Contains(e.Message, "secondary rate limit")
	})
}

// withoutNulls drops what a client library makes of null in a list.
func withoutNulls[T any](list []*T) []*T {
	return slices.DeleteFunc(list, func(item *T) bool { return item == nil })
}
