package review

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"reviewer/review/result"
)

// pricedBranch has been reviewed once. Its code rests on another file, on a setting and on an unchanged caller.
func pricedBranch(t *testing.T) *life {
	t.Helper()
	l := newLife(t, texts{
		"shop/rate.go":      "package shop\n\nfunc taxRate() int { return 7 }\n",
		"shop/total.go":     "package shop\n\nfunc total(n int) int {\n\treturn n\n}\n",
		"shop/page.go":      "package shop\n\nfunc page() int { return total(1) }\n",
		"shop/rate_test.go": "package shop\n\nfunc wanted() int { return 7 }\n",
		"README.md":         "Shop\n",
	})
	l.push(texts{
		"shop/total.go": "package shop\n\nfunc total(n int) int {\n\treturn n * taxRate() / get(\"max_items\")\n}\n" +
			"\nfunc half(n int) int { return n / 2 }\n",
		"shop/total_test.go": "package shop\n\nfunc check() bool { return total(1) == wanted() }\n",
		"limits.yml":         "max_items: 3\n",
		"run.py":             "def run():\n    return 1\n",
	}, plant("shop/total.go", 4, "return n * taxRate()", "Divides by zero"))
	l.wantOpen("shop/total.go:4")
	return l
}

// Whatever happens to a branch, a run that reuses local work ends as one that repeats it all.
func TestReusedWorkEqualsRepeatedWork(t *testing.T) {
	commit := func(files texts) func(*life) { return func(l *life) { l.Commit("Work", files) } }
	for name, event := range map[string]func(*life){
		"nothing":         func(*life) {},
		"a page":          commit(texts{"README.md": "A shop\n"}),
		"other language":  commit(texts{"run.py": "def run():\n    return 2\n"}),
		"a definition":    commit(texts{"shop/rate.go": "package shop\n\nfunc taxRate() int { return 0 }\n"}),
		"a test's helper": commit(texts{"shop/rate_test.go": "package shop\n\nfunc wanted() int { return 8 }\n"}),
		"a setting":       commit(texts{"limits.yml": "max_items: 0\n"}),
		"a new caller":    commit(texts{"shop/api.go": "package shop\n\nfunc api() int { return total(2) }\n"}),
		"a broken file":   commit(texts{"data.json": "{\n"}),
		"a setting taken back": func(l *life) {
			l.Git("rm", "-q", "limits.yml")
		},
		"a deleted definition": func(l *life) { l.Git("rm", "-q", "shop/rate.go") },
		"a moved file":         func(l *life) { l.Git("mv", "shop/total.go", "shop/sum.go") },
		"the target's definition": func(l *life) {
			l.rebase(texts{"shop/rate.go": "package shop\n\nfunc taxRate() int { return 0 }\n"})
		},
		"the target's caller": func(l *life) {
			l.rebase(texts{"shop/api.go": "package shop\n\nfunc api() int { return total(2) }\n"})
		},
		"the target takes the setting": func(l *life) { l.rebase(texts{"limits.yml": "max_items: 3\n"}) },
		"the target's attributes": func(l *life) {
			l.Git("checkout", "-q", "main")
			l.Commit("Encrypt", texts{".gitattributes": "rate.go filter=git-crypt\n"})
			l.Git("checkout", "-q", "feature")
		},
		"a folder's exclusion": func(l *life) {
			l.adjust = func(o *Options) { o.Scope.FolderExclude = []string{"limits.yml"} }
		},
		"a folder's rule": func(l *life) {
			rule := Rule{Source: "shop/AGENTS.md", Folder: "shop", Text: "Round down."}
			l.adjust = func(o *Options) { o.Instructions.Rules = []Rule{rule} }
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := pricedBranch(t)
			first := l.last
			event(l)
			reused := l.push(nil)
			readWithReuse := l.read

			l.last = new(*first)
			l.last.LocalWork = nil
			repeated := l.push(nil)
			if len(readWithReuse) != len(l.read) || reused.ChangeID != repeated.ChangeID {
				t.Errorf("with reuse it read\n%s\nand without\n%s", readWithReuse, l.read)
			}
			reused.LocalWork.Head = repeated.LocalWork.Head
			for _, pair := range [][2]any{
				{reused.Files, repeated.Files}, {reused.Findings, repeated.Findings}, {reused.LocalWork, repeated.LocalWork},
			} {
				if !reflect.DeepEqual(pair[0], pair[1]) {
					t.Errorf("with reuse: %+v\nwithout: %+v", pair[0], pair[1])
				}
			}
		})
	}
}

// A digest that no tracing would give shows whether the record was taken over.
func TestLocalWorkIsReusedOnlyWhereItIsProved(t *testing.T) {
	for name, c := range map[string]struct {
		pushed texts
		spoil  func(*result.LocalWork)
		reused bool
	}{
		"nothing":         {reused: true},
		"a page":          {pushed: texts{"README.md": "A shop\n"}, reused: true},
		"a test":          {pushed: texts{"shop/new_test.go": "package shop\n"}, reused: true},
		"another setting": {pushed: texts{"other.yml": "min_items: 1\n"}, reused: true},
		"its language":    {pushed: texts{"shop/new.go": "package shop\n"}},
		"another build":   {spoil: func(w *result.LocalWork) { w.Program = "other" }},
		"a lost commit":   {spoil: func(w *result.LocalWork) { w.Head = strings.Repeat("1", 40) }},
		"no commit id":    {spoil: func(w *result.LocalWork) { w.Base = "HEAD\nHEAD" }},
		"rows past the end": {spoil: func(w *result.LocalWork) {
			for _, f := range w.Files {
				f.Parts[0] = "rows 0-999, lines 1-2"
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			l := pricedBranch(t)
			isTotal := func(f result.File) bool { return f.Path == "shop/total.go" }
			l.last.Files[slices.IndexFunc(l.last.Files, isTotal)].RestsOn[0] = "marked"
			if c.spoil != nil {
				c.spoil(l.last.LocalWork)
			}
			files := l.push(c.pushed).Files
			if got := files[slices.IndexFunc(files, isTotal)].RestsOn[0] == "marked"; got != c.reused {
				t.Errorf("reused: %v, want %v", got, c.reused)
			}
		})
	}
}

func TestACheckIsSkippedOnlyIfItPassedOnTheSameFiles(t *testing.T) {
	l := newLife(t, texts{"README.md": "Shop\n"})
	l.push(texts{"data.json": "{\n"})
	l.push(nil)
	l.wantOpen("data.json:1")

	l.last.Findings = nil
	l.last.LocalWork.Passed = append(l.last.LocalWork.Passed, "syntax")
	l.push(nil)
	l.wantOpen()

	l.push(texts{"README.md": "A shop\n"})
	l.wantOpen("data.json:1")
}

func TestCodeThatUsesANameDeclaredManyTimesRestsOnEachDeclaration(t *testing.T) {
	script := func(last string) string { return strings.Repeat("limit = 1\n", 300) + "limit = " + last + "\n\n\n\n\n" }
	const function = "def allowed(n):\n    return n < limit\n"
	l := newLife(t, texts{"limits.py": script("2")})
	l.push(texts{"limits.py": script("2") + function})
	l.rebase(texts{"other.py": "size = 1\n"})
	if l.push(nil); l.read != "" {
		t.Errorf("an unrelated commit had it read\n%s", l.read)
	}
	l.rebase(texts{"limits.py": script("0")})
	if l.push(nil); !strings.Contains(l.read, "return n < limit") {
		t.Errorf("after its limit changed it read\n%s", l.read)
	}
}

func TestAFunctionWithManyCallersIsReadAgainWhenItGainsOne(t *testing.T) {
	callers := func(n int) string { return "from lib import send\n" + strings.Repeat("send(1)\n", n) }
	l := newLife(t, texts{"lib.py": "def send(n):\n    return n\n", "app.py": callers(300)})
	l.push(texts{"lib.py": "def send(n):\n    return -n\n"})
	l.rebase(texts{"app.py": callers(301)})
	if l.push(nil); !strings.Contains(l.read, "return -n") {
		t.Errorf("it read\n%s", l.read)
	}
}
