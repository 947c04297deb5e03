package code

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/ledongthuc/pdf"
)

// MaxPDFTime is how long the text of one PDF may take to extract. Past it the file is ErrUnreadable.
const MaxPDFTime = 10 * time.Second

const (
	maxPageBytes     = 8 << 20 // of a page's unpacked instructions
	maxPageGlyphs    = 250_000 // the library keeps about 200 bytes for each
	maxPageTreeDepth = 64
)

func pdfText(data []byte) ([]byte, error) { return pdfTextWithin(data, MaxPDFTime) }

func pdfTextWithin(data []byte, limit time.Duration) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = readPDF(expiringReader{ctx, bytes.NewReader(data)}, int64(len(data)))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, fmt.Errorf("%w within %v", ErrUnreadable, limit)
	case err := <-done:
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
	}
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, ErrBinary
	}
	return text, nil
}

func readPDF(r io.ReaderAt, size int64) (_ []byte, err error) {
	defer func() {
		// The library reports most damage by panicking. Its messages may quote the file, which is not masked yet.
		if recover() != nil {
			err = errDamagedPDF
		}
	}()
	document, err := pdf.NewReader(r, size)
	if errors.Is(err, pdf.ErrInvalidPassword) {
		return nil, err
	} else if err != nil {
		return nil, errDamagedPDF
	}
	var text bytes.Buffer
	pages, err := writePages(&text, document.Trailer().Key("Root").Key("Pages"), 0)
	if err != nil {
		return nil, err
	}
	if pages < document.NumPage() {
		return nil, errDamagedPDF
	}
	return text.Bytes(), nil
}

// writePages writes and counts the pages under a node of the page tree. The library's own way to a page starts from
// the first each time.
func writePages(text *bytes.Buffer, node pdf.Value, depth int) (pages int, err error) {
	if depth > maxPageTreeDepth {
		return 0, errDamagedPDF
	}
	if node.Key("Type").Name() == "Page" {
		if err := checkContents(node.Key("Contents")); err != nil {
			return 0, err
		}
		writeGlyphs(text, pdf.Page{V: node}.Content().Text)
		return 1, nil
	}
	kids := node.Key("Kids")
	for i := range kids.Len() {
		written, err := writePages(text, kids.Index(i), depth+1)
		if err != nil {
			return 0, err
		}
		pages += written
	}
	return pages, nil
}

var errDamagedPDF = errors.New("the PDF is damaged")

// checkContents refuses the pages on which the library would use memory or time without end.
func checkContents(contents pdf.Value) error {
	var streams []io.Reader
	if contents.Kind() == pdf.Stream {
		streams = append(streams, contents.Reader())
	}
	for i := range contents.Len() {
		streams = append(streams, contents.Index(i).Reader())
	}
	data, err := io.ReadAll(io.LimitReader(io.MultiReader(streams...), maxPageBytes+1))
	if len(data) > maxPageBytes {
		return fmt.Errorf("a page unpacks to more than %d MiB", maxPageBytes>>20)
	}
	if endsInHexString(data) || err != nil {
		return errDamagedPDF
	}
	if len(data) > maxPageGlyphs && countGlyphs(contents) > maxPageGlyphs {
		return fmt.Errorf("a page has more than %d characters", maxPageGlyphs)
	}
	return nil
}

// endsInHexString reports whether data ends after a < and its digits. The library reads digits in pairs, so the last
// may be any byte.
func endsInHexString(data []byte) bool {
	const spaces = " \t\r\n\f\x00"
	data = bytes.TrimRight(data, spaces)
	if last := len(data) - 1; last >= 0 && data[last] != '<' && data[last] != '>' {
		data = data[:last]
	}
	return bytes.HasSuffix(bytes.TrimRight(data, "0123456789abcdefABCDEF"+spaces), []byte("<"))
}

// countGlyphs returns the bytes in a page's strings. Each graphics state that is saved at one time counts too, since it
// takes as much memory.
func countGlyphs(contents pdf.Value) int {
	var glyphs, saved, mostSaved int
	pdf.Interpret(contents, func(operands *pdf.Stack, operator string) {
		for operands.Len() > 0 {
			operand := operands.Pop()
			glyphs += len(operand.RawString())
			for i := range operand.Len() {
				glyphs += len(operand.Index(i).RawString())
			}
		}
		switch operator {
		case "q":
			saved++
			mostSaved = max(mostSaved, saved)
		case "Q":
			saved = max(0, saved-1)
		}
	})
	return glyphs + mostSaved
}

// writeGlyphs writes a page. A PDF need not store spaces or line ends, so they are told from the positions.
func writeGlyphs(text *bytes.Buffer, glyphs []pdf.Text) {
	var last pdf.Text
	for _, g := range glyphs {
		if g.S == "\n" {
			continue
		}
		size := math.Abs(g.FontSize)
		switch {
		case last.S == "":
		case math.Abs(g.Y-last.Y) > size/2:
			text.WriteByte('\n')
		case g.X-last.X-last.W > size/6 && g.S != " " && last.S != " ":
			text.WriteByte(' ')
		}
		text.WriteString(g.S)
		last = g
	}
	if last.S != "" {
		text.WriteByte('\n')
	}
}

// An expiringReader fails once ctx is done, which stops the library in a file whose objects refer to each other in a
// circle.
type expiringReader struct {
	ctx context.Context
	io.ReaderAt
}

func (r expiringReader) ReadAt(p []byte, offset int64) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.ReaderAt.ReadAt(p, offset)
}
