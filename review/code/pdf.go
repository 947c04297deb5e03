package code

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/ledongthuc/pdf"
)

// MaxPDFTime is how long the text of one PDF may take to extract. Past it the file is ErrUnreadable.
const MaxPDFTime = 10 * time.Second

func pdfText(data []byte) (string, error) { return pdfTextWithin(data, MaxPDFTime) }

func pdfTextWithin(data []byte, limit time.Duration) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	var text string
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = readPDF(expiringReader{ctx, bytes.NewReader(data)}, int64(len(data)))
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", fmt.Errorf("%w within %v", ErrUnreadable, limit)
	case err := <-done:
		if err != nil {
			return "", fmt.Errorf("%w: %w", ErrUnreadable, err)
		}
	}
	if strings.TrimSpace(text) == "" {
		return "", ErrBinary
	}
	return strings.ToValidUTF8(text, "\uFFFD"), nil
}

func readPDF(r io.ReaderAt, size int64) (_ string, err error) {
	defer func() {
		// The library reports most damage by panicking. Its message may quote the file, which is not masked yet.
		if recover() != nil {
			err = errDamagedPDF
		}
	}()
	document, err := pdf.NewReader(r, size)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for n := range document.NumPage() {
		page := document.Page(n + 1)
		if page.V.IsNull() {
			return "", errDamagedPDF
		}
		writeGlyphs(&text, page.Content().Text)
	}
	return text.String(), nil
}

var errDamagedPDF = errors.New("the PDF is damaged")

// writeGlyphs writes a page. A PDF need not store spaces or line ends, so they are told from the positions.
func writeGlyphs(text *strings.Builder, glyphs []pdf.Text) {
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
