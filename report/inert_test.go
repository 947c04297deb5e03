package report

import (
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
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
			got := render(t, write, filledWith(text))
			if name == "github.txt" {
				if ours := annotation.FindAllString(got, -1); len(ours) != 3 {
					t.Fatalf("%q gives %d annotations, not the notice and two findings:\n%s", text, len(ours), got)
				}
				got = annotation.ReplaceAllString(got, "ours $2 $3")
			}
			if found := danger.FindString(got); found != "" {
				t.Fatalf("%q puts %q into %s", text, found, name)
			}
		}
	}
}

// reviewdog posts a message behind its own words, and prints it into the log.
func TestCommentsAddNoMarkup(t *testing.T) {
	markup := regexp.MustCompile(`<(\w+)`)
	for _, text := range append(randomTexts(200), "/approve", "a\n /merge") {
		r := filledWith(text)
		for _, body := range []string{diagnostics(t, r)[0].Message, diagnostics(t, r)[1].Message, sarifOf(t, r).Results[0].Message.Markdown} {
			rendered := toHTML(t, "reviewdog<br>"+body)
			for _, tag := range markup.FindAllStringSubmatch(rendered, -1) {
				if !slices.Contains([]string{"p", "br", "code", "pre", "strong", "ul", "li", "blockquote"}, tag[1]) {
					t.Fatalf("%q adds <%s>:\n%s", text, tag[1], body)
				}
			}
			if defuse(body) != body || strings.Contains(body, "\n/") {
				t.Fatalf("%q adds a command:\n%s", text, body)
			}
		}
	}
}

func TestHighlightingKeepsTheText(t *testing.T) {
	for _, file := range []string{"a.go", "a.ts", "a.py", "a.sql", "a"} {
		for _, line := range randomTexts(100) {
			var got strings.Builder
			for _, token := range highlight(file, line) {
				got.WriteString(token.Text)
			}
			if got.String() != line {
				t.Fatalf("%q in %s becomes %q", line, file, &got)
			}
		}
	}
	got := slices.DeleteFunc(highlight("a.RS", `fn f<'a>(x: &'a T) { x.type("//", 1) } // if`), func(t token) bool { return t.Class == "" })
	if want := []token{{"keyword", "fn"}, {"call", "type"}, {"string", `"//"`}, {"literal", "1"}, {"comment", "// if"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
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
