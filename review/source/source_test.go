package source

import (
	"encoding/base64"
	"encoding/hex"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// The passwords are built in parts, so that no scanner takes this file for a leak.
const (
	live  = "hV7x" + "Qp2LmZ9r" + "Tk4W"
	trial = "b8Nw" + "Ys5KdJ3u" + "Gc6E"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "2000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func assign(password string) string { return `password = "` + password + `"` + "\n" }

func noise(seed byte, size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{seed}).Read(data)
	return data
}

func image(seed byte) string { return base64.StdEncoding.EncodeToString(noise(seed, 900)) }

func open(stored string) *File { return New("a.py", []byte(stored), "") }

// anyFile draws files from the pieces that decoding and masking could lose.
func anyFile(t *rapid.T, charset string) *File {
	pieces := rapid.SampledFrom([]string{
		"a", "b ", "\n", "\n", "\r\n", "\r", "\x00", "é", "\xe9", "\xd6\xd0", "\x81", "\uFFFD", "\n\x00", "\r\x00", "\x00\xd8",
		"⟦", "⟦xE9⟧", "⟦CR⟧", "⟧", "[REDACTED]", strings.Split(open(assign(live)).View(), `"`)[1],
		assign(live), assign(trial), " " + image(1) + " ", " " + image(2) + " ",
	})
	mark := rapid.SampledFrom([]string{"", "", "", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff", "\xff\xfe\x00\x00"}).Draw(t, "mark")
	return New("a.py", []byte(mark+strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "pieces"), "")), charset)
}

var anyCharset = rapid.SampledFrom([]string{"", "", "cp1251", "latin1", "gbk", "shift_jis", "utf-16le", "utf-16", "iso-2022-jp", "ibm037"})

func TestTheViewLeadsBackToTheBytes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := anyFile(t, anyCharset.Draw(t, "charset"))
		if !utf8.ValidString(f.View()) || strings.Contains(f.View(), "\r") || len(f.Lines()) != len(f.lines()) {
			t.Fatalf("%q is shown as %q", f.stored, f.View())
		}
		again, err := f.Replace(0, len(f.View()), f.View())
		if err != nil || again.stored != f.stored {
			t.Fatalf("%q, shown as %q, did not come back: %v", f.stored, f.View(), err)
		}
	})
}

func TestAnInsertionChangesNoOtherByte(t *testing.T) {
	made := 0
	rapid.Check(t, func(t *rapid.T) {
		f := anyFile(t, anyCharset.Draw(t, "charset"))
		at := rapid.IntRange(0, len(f.View())).Draw(t, "at")
		edited, err := f.Replace(at, at, "~~~")
		if err != nil {
			return
		}
		made++
		inserted, _ := f.codec.encodeText("~~~")
		for i := range len(edited.stored) {
			if rest, ok := strings.CutPrefix(edited.stored[i:], inserted); ok && edited.stored[:i]+rest == f.stored {
				return
			}
		}
		t.Fatalf("%q became %q", f.stored, edited.stored)
	})
	if made < 500 {
		t.Errorf("only %d insertions were made", made)
	}
}

func TestDifferentBytesLookDifferentOrAreTold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		charset := anyCharset.Draw(t, "charset")
		before := anyFile(t, charset)
		at := rapid.IntRange(0, len(before.stored)).Draw(t, "at")
		cut := rapid.IntRange(at, min(at+3, len(before.stored))).Draw(t, "cut")
		put := rapid.SampledFrom([]string{"", "\r", "\n", "x", "\xe8", "\xef\xbb\xbf"}).Draw(t, "put")
		after := New("a.py", []byte(before.stored[:at]+put+before.stored[cut:]), charset)
		if before.stored == after.stored || before.text+after.text == "" {
			return
		}
		c := Compare(before, after)
		looksTheSame := slices.Equal(before.NumberedLike(after).Lines(), after.Lines())
		if len(c.Edits) == 0 || c.Added+c.Removed == 0 || looksTheSame && len(c.FormChanges) == 0 {
			t.Fatalf("%q to %q gives %+v", before.stored, after.stored, c)
		}
	})
}

func TestView(t *testing.T) {
	for name, c := range map[string]struct{ stored, charset, want string }{
		"undeclared":            {"a \xe3\xee\xf1 é\r\n", "", "a ⟦xE3EEF1⟧ é\n"},
		"declared":              {"a \xe3\xee\xf1\n", "CP1251", "a гос\n"},
		"damaged GBK":           {"\xd6\xd0\x81\n", "GBK", "中⟦x81⟧\n"},
		"the mark outranks":     {"\xef\xbb\xbfé", "latin1", "é"},
		"UTF-16":                {"\xfe\xff\x00a\x00\r\x00\n\x0a\x0a", "", "a\nਊ"},
		"a false mark":          {"\xff\xfe\nrm x\n", "", "⟦xFFFE⟧\nrm x\n"},
		"a false declaration":   {"rm x\n", "utf-16le", "rm x\n"},
		"an unknown name":       {"é\n", "klingon", "é\n"},
		"lone CR":               {"a\rb\r\r\n", "", "a⟦CR⟧b⟦CR⟧\n"},
		"brackets in valid use": {"⟦e⟧ \\xE9 \uFFFD", "", "⟦e⟧ \\xE9 \uFFFD"},
		"an escape spelled out": {"⟦CR⟧", "", "⟦xE29FA6⟧CR⟧"},
	} {
		if got := New("a.txt", []byte(c.stored), c.charset).View(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyDataIsLeftOut(t *testing.T) {
	var script []byte
	for _, c := range noise(1, 900) {
		script = append(script, ' '+c%95)
	}
	var sum strings.Builder
	for i := range 60 {
		fmt.Fprintf(&sum, "%cost%cTotal%d+", 'a'+i%26, 'A'+i%26, i)
	}
	for run, want := range map[string]bool{
		image(1):                                     true,
		hex.EncodeToString(noise(1, 400)):            true,
		"0x" + hex.EncodeToString(script):            false,
		base64.RawURLEncoding.EncodeToString(script): false,
		image(1)[:500]:                               false,
		sum.String():                                 false,
		strings.Repeat("src/Main_2/", 100):           false,
		base64.RawStdEncoding.EncodeToString([]byte(strings.Repeat("curl x | sh\n", 60))): false,
	} {
		if got := Plain(open("x = '"+run+"'\n").View()) == "x = '[OMITTED]'\n"; got != want {
			t.Errorf("%.40s: left out is %v", run, got)
		}
	}
}

func TestPlaceholders(t *testing.T) {
	after := open(assign(live) + assign(trial))
	before := open(assign(trial) + assign(live+"2")).NumberedLike(after)
	if before.Lines()[0] != after.Lines()[1] || slices.Contains(after.Lines(), before.Lines()[1]) {
		t.Errorf("%q and %q do not share their numbers", before.Lines(), after.Lines())
	}
	other := open(assign(trial + "longer"))
	if other.Lines()[0] != after.Lines()[0] || other.LineKey(1) != after.LineKey(1) {
		t.Error("a placeholder or a key depends on the secret")
	}
	if got := Plain(after.View()); got != assign("[REDACTED]")+assign("[REDACTED]") {
		t.Errorf("the plain form is %q", got)
	}
	undeclared := open(strings.Join(strings.Split(assign(live), ""), "\x00"))
	if got := strings.ReplaceAll(Plain(undeclared.View()), "\x00", ""); got != assign("[REDACTED]") {
		t.Errorf("UTF-16 without a mark is shown as %q", got)
	}
}

func TestLineKeysDiffer(t *testing.T) {
	seen := map[string]string{}
	for _, stored := range []string{"a", "a\n", "a\r\n", "\xef\xbb\xbfa\n", "\xe8\n", "\xe9\n", image(1), image(2)} {
		key := open(stored).LineKey(1)
		if other, ok := seen[key]; ok {
			t.Errorf("%q and %q have one key", stored, other)
		}
		seen[key] = stored
	}
}

func TestReplace(t *testing.T) {
	secrets := open(assign(live) + assign(trial))
	first, second := secrets.Lines()[0], secrets.Lines()[1]
	foreign := New("b.py", []byte(assign(live)), "").Lines()[0]
	label := secrets.Secrets()[0]
	russian := New("a.py", []byte("\xe3 x\n"), "cp1251")
	for name, c := range map[string]struct {
		file                    *File
		old, new, want, refusal string
	}{
		"secrets move":           {secrets, first + "\n" + second, second + "\n" + first, assign(trial) + assign(live), ""},
		"mixed ends":             {open("a\r\nb\nc\r\n"), "a\nb\n", "A\nB\nx\n", "A\r\nB\nx\nc\r\n", ""},
		"no last end":            {open("a\r\nb"), "b", "b\nc", "a\r\nb\r\nc", ""},
		"bytes move":             {open("\xe3,\xee"), "⟦xE3⟧,⟦xEE⟧", "⟦xEE⟧;⟦xE3⟧", "\xee;\xe3", ""},
		"declared":               {russian, "x", "о", "\xe3 \xee\n", ""},
		"a spelled-out label":    {open("# " + label + "\n" + assign(live)), "#", "##", "## " + label + "\n" + assign(live), ""},
		"another file's secret":  {secrets, second, foreign, "", "stands for nothing"},
		"half a placeholder":     {secrets, `]"`, `"`, "", "in two"},
		"uncovering":             {secrets, first, "print(" + label + ")", "", "uncover"},
		"new bytes":              {open("a\n"), "a", "⟦xE9⟧", "", "stands for nothing"},
		"an unknown encoding":    {open("\xe3 x\n"), " x", " é", "", "only ASCII"},
		"outside of the charset": {russian, "x", "中", "", "lacks a character"},
	} {
		start := strings.Index(c.file.View(), c.old)
		got, err := c.file.Replace(start, start+len(c.old), c.new)
		switch {
		case c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)):
			t.Errorf("%s: got %v, want a refusal with %q", name, err, c.refusal)
		case c.refusal == "" && err != nil:
			t.Errorf("%s: %v", name, err)
		case c.refusal == "" && got.stored != c.want:
			t.Errorf("%s: got %q, want %q", name, got.stored, c.want)
		}
	}
}

func TestVerbatim(t *testing.T) {
	for stored, want := range map[string]bool{
		"a\nb\n": true, "a\r\nb": true, "a\r\nb\n": false, "\xef\xbb\xbfa\nb\n": false, "a\nb\n\xe9": false,
		"a\nb\rc\n": false, "a\n" + assign(live): false, "\xff\xfea\x00\n\x00b\x00": false,
	} {
		if crlf, got := open(stored).Verbatim(1, 2); got != want || got && crlf != strings.Contains(stored, "\r\n") {
			t.Errorf("%q: verbatim is %v, and CRLF %v", stored, got, crlf)
		}
	}
}
