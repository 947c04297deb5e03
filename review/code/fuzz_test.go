package code

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"reviewer/review/lang/langtest"
)

func FuzzImports(f *testing.F) {
	for path, sample := range langtest.Samples {
		f.Add(path, sample.Source)
	}
	f.Add("a.go", "import (\n\tx \"a/v2\"\n\t\"b\"")
	f.Add("a.rs", "pub use a::{b,\n c as d};")
	f.Fuzz(func(t *testing.T, path, text string) {
		file := fileOf(path, text)
		imports := file.Imports()
		for line := range imports.Lines {
			if line < 1 || line > file.LineCount() {
				t.Fatalf("an import on line %d of %d", line, file.LineCount())
			}
		}
		for word, statement := range imports.ByWord {
			if !strings.Contains(file.RawText, word) || !strings.Contains(file.RawText, statement) {
				t.Fatalf("the file does not import %q by %q", word, statement)
			}
		}
	})
}

func FuzzNotebook(f *testing.F) {
	f.Add(`{"cells": [{"cell_type": "code", "source": ["x = 1\n", "y"]}, {"source": null}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := notebookText([]byte(text)); err != nil && !errors.Is(err, ErrUnreadable) {
			t.Fatalf("error %v", err)
		}
		cell, _ := json.Marshal(text)
		var want string
		_ = json.Unmarshal(cell, &want) // bytes that are not UTF-8 were replaced
		got, err := notebookText(fmt.Appendf(nil, `{"cells": [{"cell_type": "code", "source": %s}]}`, cell))
		if err != nil || string(got) != "# %% [code]\n"+strings.TrimSuffix(want, "\n")+"\n" {
			t.Fatalf("a cell came back as %q, %v", got, err)
		}
	})
}

func FuzzPDFPage(f *testing.F) {
	f.Add("q BT /F1 12 Tf 72 700 Td [(a) -300 <62>] TJ T* (c) ' ET Q")
	f.Add("BT <4a z")
	f.Fuzz(func(t *testing.T, content string) {
		text, err := pdfTextWithin([]byte(onePagePDF(content)), 5*time.Second)
		if (len(text) > 0) == (errors.Is(err, ErrUnreadable) || errors.Is(err, ErrBinary)) {
			t.Fatalf("got %q, %v", text, err)
		}
		if err != nil && strings.Contains(err.Error(), "within") {
			t.Fatal("the library does not finish this page")
		}
	})
}

func TestAPageIsRefusedForItsCharactersAndNotItsDrawings(t *testing.T) {
	show := "BT /F1 12 Tf (a) Tj ET "
	for content, refused := range map[string]bool{
		"BT /F1 12 Tf [(" + strings.Repeat("a", maxPageGlyphs+1) + ")] TJ ET": true,
		show + strings.Repeat("q ", maxPageGlyphs):                            true,
		show + strings.Repeat("q Q ", maxPageGlyphs/2):                        false,
	} {
		_, err := pdfText([]byte(onePagePDF(content)))
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "characters") {
			t.Errorf("%.30s: error %v", content, err)
		}
	}
}

func TestPagesAreReadInTheOrderOfTheirTree(t *testing.T) {
	page := func(contents int) string { return fmt.Sprintf("<< /Type /Page /Contents %d 0 R >>", contents) }
	stream := func(word string) string { return "<< /Length 12 >>\nstream\nBT (" + word + ") Tj ET\nendstream" }
	file := pdfOf(pdfCatalogue, "<< /Type /Pages /Kids [3 0 R 4 0 R] /Count 2 >>",
		"<< /Type /Pages /Kids [5 0 R] /Count 1 >>", page(7), page(6), stream("a"), stream("b"))
	if text, err := pdfText([]byte(file)); string(text) != "a\nb\n" {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := pdfText([]byte(strings.Replace(file, "/Count 2", "/Count 3", 1))); !errors.Is(err, ErrUnreadable) {
		t.Errorf("with a page missing: error %v", err)
	}
}
