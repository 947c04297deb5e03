package redact_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"reviewer/internal/redact"
)

var fuzzPaths = []string{"", "a.go", "a.py", "a.yml", "a.md", "a.csv", "a.sh", "a.xml"}

func FuzzSpans(f *testing.F) {
	for i, c := range append(forms(), readForms(awkwardPlaces)...) {
		f.Add(uint8(i), strings.ReplaceAll(c.text, "§", random(20)))
	}
	f.Add(uint8(0), armour("BEGIN")+"\n"+random(64)+"\n"+armour("END"))
	f.Fuzz(func(t *testing.T, kind uint8, text string) {
		path := fuzzPaths[int(kind)%len(fuzzPaths)]
		end := 0
		for _, s := range redact.Spans(path, text) {
			if s.Start < end || s.End <= s.Start || s.End > len(text) || strings.Contains(text[s.Start:s.End], "\n") {
				t.Fatalf("bad span %v", s)
			}
			end = s.End
		}
		if masked := redact.MaskFile(path, text); utf8.ValidString(text) && !utf8.ValidString(masked) {
			t.Fatalf("a character is cut in %q", masked)
		}
		lines := strings.Split(text, "\n")
		secretLines := redact.NewSecretLines(path, lines)
		for _, secret := range redact.Find(path, text) {
			if _, ok := secretLines.Passage(secret.Line, secret.EndLine); !ok {
				t.Fatalf("%+v is not on its lines", secret)
			}
		}
		for _, token := range redact.TokensInNames(text) {
			if !strings.Contains(text, token) || strings.ContainsAny(token, "\"\\\n") {
				t.Fatalf("%q cannot have an alias", token)
			}
		}
	})
}
