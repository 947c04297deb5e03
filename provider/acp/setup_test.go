package acp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	sdk "github.com/coder/acp-go-sdk"

	"reviewer/provider/tool"
)

func TestProxyIsKeptFromTheToolServer(t *testing.T) {
	for environ, want := range map[string]string{
		"LANG=C":                             "LANG=C",
		"http_proxy=p":                       "NO_PROXY=127.0.0.1 no_proxy=127.0.0.1",
		"ALL_PROXY=p no_proxy=a":             "NO_PROXY=a,127.0.0.1 no_proxy=a,127.0.0.1",
		"HTTP_PROXY=p NO_PROXY=* no_proxy=b": "NO_PROXY=* no_proxy=b,127.0.0.1",
	} {
		a := &Agent{settings: Settings{Environ: strings.Fields(environ)}}
		if got := strings.Join(a.environment().Variables, " "); !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s", environ, got)
		}
	}
}

func TestFolderIsInTheCacheOfANewAccount(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems come with a cache folder")
	}
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CACHE_HOME", "")
	folder, err := newFolder()
	if err != nil || filepath.Base(filepath.Dir(folder)) != ".cache" {
		t.Errorf("got %s, %v", folder, err)
	}
	os.Remove(folder)
}

func TestSchemasOfOutsideTools(t *testing.T) {
	for schema, usable := range map[string]bool{
		`{}`: true, `{"properties":{"q":{"type":"string"}}}`: true,
		`{"type":"string"}`: false, `true`: false, `{"type":"object","x-mcp-header":"a"}`: false,
	} {
		server, err := serveTools([]tool.Definition{{Name: "a", RawParameters: json.RawMessage(schema)}}, "", nil)
		if (err == nil) != usable {
			t.Errorf("%s: %v", schema, err)
		}
		if err == nil {
			server.http.Close()
		}
	}
}

func TestWhatAnAgentsErrorsMean(t *testing.T) {
	for message, want := range map[string]string{
		"You've hit your usage limit.":                    "usage cap",
		"429 You exceeded your current quota":             "usage cap",
		"5-hour limit reached":                            "usage cap",
		"429 Too Many Requests":                           "rate-limited",
		"Quota exceeded for metric 'requests per minute'": "rate-limited",
		"output token limit reached":                      "failed",
		"write: disk quota exceeded":                      "failed",
	} {
		err := new(Agent).classify(&process{}, &sdk.RequestError{Message: message})
		if before, _, _ := strings.Cut(err.Error(), ":"); !strings.Contains(before, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestACrashIsExplainedByItsCause(t *testing.T) {
	for log, want := range map[string]string{
		"a.js:1\n  throw err\n\nError: Cannot find module 'x'\n    at load\n\nNode.js v22.1.0\n": "Cannot find module 'x'",
		"Error [ERR_REQUIRE_ESM]: no\n    at load\n\nNode.js v22.1.0\n":                          "[ERR_REQUIRE_ESM]: no",
		"starting\nno such flag\n": "it ended: no such flag",
	} {
		p := &process{exited: make(chan struct{})}
		close(p.exited)
		_, _ = p.stderr.Write([]byte(log))
		if got := p.describe(os.ErrClosed); !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
