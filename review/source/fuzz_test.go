package source

import (
	"strings"
	"testing"
	"unicode/utf8"
)

var fuzzCharsets = []string{"", "cp1251", "gbk", "shift_jis", "utf-16le", "utf-32be", "iso-2022-jp", "ibm037"}

var fuzzSeeds = []string{
	assign(live) + "x = 1\r\n", "\xff\xfea\x00\r\x00\n\x00", "\xef\xbb\xbfa\rb ⟦CR⟧ [REDACTED]", "\xd6\xd0\x81\n\x1b$B$\"\x1b(B",
	"p\x00assword: " + live + "\xe9\n",
	// The hex digits of the escape look like the secret of the key beside them.
	"AK" + "IAB2C3D4E5F6G7H2A3 \x81\x92\xa3\xb4\x85\x96\xa7\xb8\x89\x9a\xab\xbc\x8d\x9e\xaf\xb1\n",
	"password=" + strings.Repeat("a1é", 49) + "a1béé\n",
}

func fuzzFile(stored string, charset uint8) *File {
	return New("a.yml", []byte(stored), fuzzCharsets[int(charset)%len(fuzzCharsets)])
}

func FuzzViewLeadsBackToTheBytes(f *testing.F) {
	for i, seed := range fuzzSeeds {
		f.Add(seed, uint8(0))
		f.Add(seed, uint8(i+1))
	}
	f.Fuzz(func(t *testing.T, stored string, charset uint8) {
		file := fuzzFile(stored, charset)
		shown := file.View()
		if !utf8.ValidString(shown) || strings.Contains(shown, "\r") || len(file.Lines()) != len(file.lines()) {
			t.Fatalf("it is shown as %q", shown)
		}
		if joined := file.Join(file.StoredLines()); string(joined) != stored {
			t.Fatalf("its lines join to %q", joined)
		}
		again, err := file.Replace(0, len(shown), shown)
		if err != nil || again.stored != stored {
			t.Fatalf("%q did not come back: %v", shown, err)
		}
		if file.codec.charset != nil {
			return
		}
		labels := file.Secrets()
		for i, at := range file.StoredSecrets() {
			want, _ := file.codec.encode(file.view().values[labels[i]])
			if got := stored[at.Start:at.End]; got != want {
				t.Fatalf("the secret %q is placed at %q", want, got)
			}
		}
	})
}

func FuzzEditsTurnOneVersionIntoTheOther(f *testing.F) {
	for i, seed := range fuzzSeeds[1:] {
		f.Add(fuzzSeeds[i], seed, uint8(i))
	}
	f.Add("a\nb\r\nc\n", "a\r\nb\nc", uint8(0))
	f.Fuzz(func(t *testing.T, old, current string, charset uint8) {
		before := fuzzFile(old, charset)
		after := fuzzFile(current, charset)
		c := Compare(before, after)
		oldLines := SplitLines(before.text)
		newLines := SplitLines(after.text)
		var made []string
		passed := 0
		for _, e := range c.Edits {
			made = append(made, oldLines[passed:e.OldStart]...)
			made = append(made, newLines[e.NewStart:e.NewEnd]...)
			passed = e.OldEnd
		}
		made = append(made, oldLines[passed:]...)
		if strings.Join(made, "\n") != strings.Join(newLines, "\n") {
			t.Fatalf("%+v gives %q", c, made)
		}
		if old != current && before.text+after.text != "" && len(c.Edits) == 0 {
			t.Fatalf("the change has no row: %+v", c)
		}
	})
}

func FuzzReplaceIsExactOrRefused(f *testing.F) {
	for i, seed := range fuzzSeeds {
		f.Add(seed, uint8(i), uint8(1), uint8(3), "x\n")
	}
	f.Fuzz(func(t *testing.T, stored string, charset, start, length uint8, text string) {
		file := fuzzFile(stored, charset)
		end := int(start) + int(length)
		edited, err := file.Replace(int(start), end, text)
		if err != nil {
			return
		}
		want := file.reveal(file.View()[:start] + strings.ReplaceAll(text, "\r\n", "\n") + file.View()[end:])
		if got := fuzzFile(edited.stored, charset).Text(); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
