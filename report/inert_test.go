package report

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"
)

var fragments = []string{
	"`", "``", "```", "\n```\n", "~~~", "\n", "\n\n", "\r", "\r\n", " ", "    ", "\t", "\\", "a", "_", "*", "**", "~~", "|", "#", "# ",
	"- ", "+ ", "1. ", "1)", "> ", "===", "---", ":-:", "[", "]", "(", ")", "!", "[a](b)", "[a]: b", "[^1]", "[x] ", "<", "<b>", "<!--",
	"<img src=x>", "&lt;", "&#x202e;", "&", "http://a.example/b", "www.a.example", "a@b.example", "@", ":", "::", "::error::", "##",
	"##[error]", "##vso[a]", "##VSO[a]", "\x1b[2J", "\u009b", "\u202e", "\u2066", "\u2028", "\u00a0", "\u200b", "\x00", "\xff", "я",
}

func randomTexts(n int) []string {
	random := rand.New(rand.NewPCG(1, 2))
	texts := make([]string, n)
	for i := range texts {
		for range 1 + random.IntN(8) {
			texts[i] += fragments[random.IntN(len(fragments))]
		}
	}
	return append(texts, fragments...)
}

func toHTML(t *testing.T, markdown string) string {
	t.Helper()
	var out strings.Builder
	converter := goldmark.New(goldmark.WithExtensions(extension.GFM, extension.Footnote), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// Whatever the text, a Markdown parser finds the same structure; only paragraphs and code may come and go.
func TestTextAddsNoMarkup(t *testing.T) {
	tag := regexp.MustCompile(`<[^/][^\s>]*`)
	structure := func(text string) map[string]int {
		counts := map[string]int{}
		for _, name := range tag.FindAllString(toHTML(t, render(t, Markdown, filledWith(text))), -1) {
			counts[name]++
		}
		for _, free := range []string{"<p", "<br", "<code", "<pre"} {
			delete(counts, free)
		}
		return counts
	}
	want := structure("plain")
	for _, text := range randomTexts(300) {
		for _, text := range []string{text + "\n```\nend", "start\n" + text} { // never blank, so that no section is left out
			if got := structure(text); !maps.Equal(got, want) {
				t.Fatalf("%q gives %v, want %v:\n%s", text, got, want, render(t, Markdown, filledWith(text)))
			}
		}
	}
}

func TestTextSteersNoTerminalOrRunner(t *testing.T) {
	danger := regexp.MustCompile(`(?im)^[\s\x{a0}\x{200b}]*::|##\[|##vso\[|[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202e}\x{2066}\x{2028}]`)
	all := maps.Clone(writers)
	all["narrow terminal"] = inTerminal(Style{Width: 1})
	for _, text := range randomTexts(100) {
		for name, write := range all {
			if found := danger.FindString(render(t, write, filledWith(text))); found != "" {
				t.Fatalf("%q puts %q into %s", text, found, name)
			}
		}
	}
}

func TestProseReadsAsWritten(t *testing.T) {
	for text, want := range map[string]string{
		"call `a[*p]` or ``x`y``":       "<p>call <code>a[*p]</code> or <code>x`y</code></p>",
		"a lone ` and *p, __init__":     "<p>a lone ` and *p, __init__</p>",
		"List<T> & a_b &lt; [x](y)":     "<p>List&lt;T&gt; &amp; a_b &amp;lt; [x](y)</p>",
		"see http://a.example. @bob #1": "<p>see <code>http://a.example</code>. <code>@bob</code> <code>#1</code></p>",
		"1. one\n- two\n\n1.5 s":        "<p>1. one<br>\n- two</p>\n<p>1.5 s</p>",
		"```mermaid\n a<b\n```\nafter":  "<pre><code> a&lt;b\n</code></pre>\n<p>after</p>",
	} {
		if got := strings.TrimSpace(toHTML(t, prose(text))); got != want {
			t.Errorf("%q renders as %q, want %q", text, got, want)
		}
	}
}
