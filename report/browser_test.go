package report

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"reviewer/review/result"
)

// A tab shows reports in Chromium, and notes every request and complaint.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu     sync.Mutex
	events []string
}

func newTab(t *testing.T) *tab {
	program := os.Getenv("REVIEWER_TEST_CHROMIUM")
	if program == "" {
		t.Skip("REVIEWER_TEST_CHROMIUM does not name Chromium; .ci/run sets it")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	t.Cleanup(cancel)
	// chromedp turns the sandbox off for root alone.
	ctx, cancel = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.WSURLReadTimeout(time.Minute),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"))...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx, chromedp.WithErrorf(func(string, ...any) {})) // events newer than chromedp
	t.Cleanup(cancel)
	b := &tab{t: t, ctx: ctx}
	chromedp.ListenTarget(ctx, func(event any) {
		b.mu.Lock()
		defer b.mu.Unlock()
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if e.Type != network.ResourceTypeDocument {
				b.events = append(b.events, "request for "+e.Request.URL)
			}
		case *log.EventEntryAdded:
			b.events = append(b.events, e.Entry.Text)
		case *runtime.EventExceptionThrown:
			b.events = append(b.events, e.ExceptionDetails.Error())
		}
	})
	return b
}

func (b *tab) do(actions ...chromedp.Action) {
	b.t.Helper()
	if err := chromedp.Run(b.ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) open(r *result.Result, fragment string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(render(b.t, HTML, r)), 0o644); err != nil {
		b.t.Fatal(err)
	}
	b.do(chromedp.Navigate((&url.URL{Scheme: "file", Path: filepath.ToSlash(path), Fragment: fragment}).String()))
}

func (b *tab) expect(expression, want string) {
	b.t.Helper()
	var got string
	if b.do(chromedp.Evaluate("(async () => String(await ("+expression+")))()", &got, awaited)); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func awaited(p *runtime.EvaluateParams) *runtime.EvaluateParams { return p.WithAwaitPromise(true) }

func (b *tab) choose(filter, value string) {
	b.t.Helper()
	b.do(chromedp.SetValue(fmt.Sprintf("select[name=%s]", filter), "="+value, chromedp.ByQuery))
}

func TestHTMLInChromium(t *testing.T) {
	const (
		shown   = `[...document.querySelectorAll(".finding")].filter((f) => f.checkVisibility()).length`
		current = `document.activeElement.parentElement.id + " " + document.activeElement.parentElement.open`
		paper   = `getComputedStyle(document.body).backgroundColor`
		fits    = `document.documentElement.scrollWidth <= document.documentElement.clientWidth`
	)
	b := newTab(t)

	// Five hundred findings, filtered and walked through.
	b.open(crowded(500), "F321")
	b.do(chromedp.WaitVisible("#F321 .body", chromedp.ByQuery))
	b.expect(shown, "500")
	b.expect(current, "F321 true")
	b.choose("severity", "minor")
	b.expect(shown, "125")
	b.choose("state", "open")
	b.choose("file", "pkg/p5/file51.go")
	b.expect(`document.getElementById("shown").value`, "2 of 500")
	b.do(chromedp.KeyEvent("jj"))
	b.expect(current, "F352 true")
	b.do(chromedp.KeyEvent("k"), chromedp.KeyEvent(kb.Enter))
	b.expect(current, "F252 false")
	b.do(chromedp.KeyEvent(kb.Escape), chromedp.KeyEvent("/FILE77.go"))
	b.expect(shown, "5")
	b.do(chromedp.KeyEvent("jk"))
	b.expect(`document.getElementById("nothing").checkVisibility()`, "true")

	// Light, dark and a phone.
	for scheme, want := range map[string]string{"light": "rgb(247, 246, 243)", "dark": "rgb(21, 23, 27)"} {
		b.do(emulation.SetEmulatedMedia().WithFeatures([]*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}))
		b.expect(paper, want)
	}
	b.do(chromedp.EmulateViewport(360, 740))
	for _, r := range []*result.Result{sample(), rerun(), cleanRun(), filledWith(strings.Repeat("long", 100))} {
		b.open(r, "")
		b.expect(fits, "true")
	}

	// Text stays text.
	const markup = `"'></title></pre></script><img src=x><script>document.title = 1</script><a href=x>{{.}}`
	b.open(filledWith(markup), "")
	b.expect(`document.querySelector(".finding .title").textContent`, markup)
	b.expect(`[document.scripts.length, document.images.length, document.querySelectorAll("a:not([href^='#'])").length]`, "1,0,0")

	b.mu.Lock()
	if len(b.events) > 0 {
		t.Errorf("the pages were not quiet: %q", b.events)
	}
	b.mu.Unlock()

	// The policy is in force: a script that is not ours does not run.
	b.expect(`(document.head.append(Object.assign(document.createElement("script"), {text: "window.ran = true"})), window.ran)`, "undefined")
}
