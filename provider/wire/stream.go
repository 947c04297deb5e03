package wire

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"slices"

	"reviewer/provider/fault"
)

// MaxEventBytes is the limit that a Transport sets on one event of a stream, and on a reply that is not streamed.
const MaxEventBytes = 16 << 20

// maxLineBytes bounds buffers. It is higher, so that the Transport's refusal comes first.
const maxLineBytes = 2 * MaxEventBytes

// A lineReader reads what next returns, call after call.
type lineReader struct {
	next    func() ([]byte, error)
	pending []byte
}

func (r *lineReader) Read(p []byte) (n int, err error) {
	for len(r.pending) == 0 {
		if r.pending, err = r.next(); err != nil {
			return 0, err
		}
	}
	n = copy(p, r.pending)
	r.pending = r.pending[n:]
	return n, nil
}

// A streamFilter stands between a 2xx body and go-openai. It does not parse events. It passes on the data lines, and
// handles what the library gets wrong, each of which is a case in TestWhatTheLibraryMisreads:
//
//   - many keep-alives in a row abort the stream;
//   - a first line with a byte order mark, and a last line with no line break, are lost;
//   - a reply in plain JSON reads as an empty stream;
//   - an error is lost if it follows a comment, and "error":null is taken for one;
//   - a stream that broke off ends like one that is whole.
type streamFilter struct {
	lineReader
	io.Closer
	lines  *bufio.Scanner
	header http.Header
	faults fault.Reader

	sawData      bool
	sawEnd       bool   // the server marked the end, or sent a whole reply
	inErrorEvent bool   // the last event line named an error
	otherLines   []byte // those that are no part of an event
}

func newStreamFilter(resp *http.Response, faults fault.Reader) *streamFilter {
	f := &streamFilter{Closer: resp.Body, lines: bufio.NewScanner(resp.Body), header: resp.Header, faults: faults}
	f.lines.Buffer(nil, maxLineBytes)
	f.next = f.nextDataLine
	return f
}

func (f *streamFilter) nextDataLine() ([]byte, error) {
	for !f.sawEnd && f.lines.Scan() {
		line := bytes.TrimSpace(bytes.TrimPrefix(f.lines.Bytes(), []byte("\uFEFF")))
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch string(field) {
		case "data":
			f.sawData = true
			f.sawEnd = string(value) == "[DONE]"
			if f.inErrorEvent && !f.sawEnd {
				return nil, f.serverError(value)
			}
			if f.sawEnd && isError(f.otherLines) {
				return nil, f.serverError(f.otherLines)
			}
			return dataLine(value), nil
		case "error":
			return nil, f.serverError(value)
		case "event":
			f.inErrorEvent = string(value) == "error"
		case "", "id", "retry":
		default:
			if len(f.otherLines) < maxLineBytes {
				f.otherLines = append(append(f.otherLines, line...), ' ')
			}
		}
	}
	return f.atEnd()
}

// atEnd returns a reply in plain JSON as one data line, and otherwise why the stream ended.
func (f *streamFilter) atEnd() ([]byte, error) {
	other := f.otherLines
	f.otherLines = nil
	switch {
	case f.lines.Err() != nil:
		return nil, f.faults.FromNetwork(f.lines.Err())
	case other != nil && !f.sawData && other[0] == '{':
		f.sawEnd = true
		return dataLine(other), nil
	case other != nil && (!f.sawData || isError(other)):
		return nil, f.serverError(other)
	}
	return nil, io.EOF
}

func dataLine(value []byte) []byte {
	if bytes.HasPrefix(value, []byte(`{"error":`)) {
		value = slices.Concat([]byte("{ "), value[1:]) // with the space, the library passes it on
	}
	return slices.Concat([]byte("data: "), value, []byte("\n"))
}

func (f *streamFilter) serverError(body []byte) error {
	return f.faults.FromResponse(http.StatusOK, f.header, body)
}
