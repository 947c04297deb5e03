package provider

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

func TestEmbed(t *testing.T) {
	const vectors = `{"data": [{"index": 1, "embedding": [3, 4]}, {"index": 0, "embedding": [1, 2]}]}`
	for _, test := range []struct {
		statuses   []int
		body, want string
	}{
		{[]int{200}, vectors, "[[1 2] [3 4]]"},
		{[]int{429, 503, 200}, vectors, "[[1 2] [3 4]]"},
		{[]int{503, 503, 503, 503}, "busy", "answered 503"},
		{[]int{401}, `{"error": "bad key the-key-of-the-test"}`, "answered 401"},
		{[]int{404}, `{"error": "no such model"}`, "no such model"},
		{[]int{200}, `{"data": [{"embedding": [1]}]}`, "1 vectors for 2 texts"},
		{[]int{200}, "<html>", "no usable embeddings"},
	} {
		requests := make(chan string, 2*embedAttempts)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			w.WriteHeader(test.statuses[min(len(requests), len(test.statuses)-1)])
			requests <- fmt.Sprint(r.URL.Path, " ", r.Header.Get("Authorization"), " ", string(body))
			fmt.Fprint(w, test.body)
		}))
		e, err := NewEmbedder(Endpoint{BaseURL: server.URL + "/v1", APIKey: "the-key-of-the-test", EmbeddingModel: "tiny", RetryWait: Duration(time.Millisecond)})
		if err != nil {
			t.Fatal(err)
		}
		got, err := e.Embed(t.Context(), []string{"a", "b"})
		server.Close()
		if outcome := fmt.Sprint(got, err); !strings.Contains(outcome, test.want) || strings.Contains(outcome, "the-key") || len(requests) != len(test.statuses) {
			t.Errorf("%v gave %s in %d requests", test.statuses, outcome, len(requests))
		}
		holds(t, <-requests, "/v1/embeddings Bearer the-key-of-the-test", `"input":["a","b"]`, `"model":"tiny"`)
	}
}
