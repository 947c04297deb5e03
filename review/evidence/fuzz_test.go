package evidence

import (
	"strings"
	"testing"

	"reviewer/review/lang/langtest"
)

func FuzzExpressions(f *testing.F) {
	for _, seed := range []string{"new a.B<T>(1, f(2, 3)).c()", "(a, b<c, d>, [e, f],)", ", err := dial()", "x::Y::<Z>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if length := chainLength(text); length < 0 || length > len(text) {
			t.Fatalf("a chain of %d bytes", length)
		}
		if open := openingBracket(text, '(', ')'); open >= 0 &&
			(text[open] != '(' || strings.Count(text[open:], "(") != strings.Count(text[open:], ")")+1) {
			t.Fatalf("the open bracket is not at %d", open)
		}
		if !strings.HasSuffix(text, afterOtherNames(text)) || !strings.HasPrefix(text, withoutTypeArguments(text)) {
			t.Fatal("what is left is no part of the text")
		}
		if items := countItems(text); items > strings.Count(text, ",")+1 {
			t.Fatalf("%d items", items)
		}
	})
}

// FuzzFind follows every name in a new file. The helper checks what every answer promises.
func FuzzFind(f *testing.F) {
	f.Add("py", "from lib import Store\n\ndef f(s: Store):\n    return s.put(1).x\n")
	f.Add("go", "package p\n\nfunc f() { s, err := New(); s.Put(1, g(2)) }\n")
	f.Add("java", "import a.Store;\nclass A { void f(Store<B> s) { s.<C>put(new D(1)).x = 2; } }\n")
	f.Add("rs", "use a::{Store, b as c};\nfn f(s: &mut Store) { c::<T>(s.put(1)?); }\n")
	f.Fuzz(func(t *testing.T, extension, text string) {
		for path, sample := range langtest.Samples {
			if strings.HasSuffix(path, "."+extension) {
				head, q := queryFor(t, files{path: sample.Source}, files{"new." + extension: text + "\n"})
				evidence(t, head, q)
				return
			}
		}
	})
}
