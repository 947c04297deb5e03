package provider

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
)

// maxStreamBytes bounds a whole stream, in which each token comes with a few hundred bytes around it.
const maxStreamBytes = 128 << 20

// An eventReader turns any 2xx body into what go-openai can read: one "data:" line for each JSON value.
// It drops keep-alives, passes a plain JSON reply as one event, and fails with a *fault at an error in the body.
type eventReader struct {
	io.Closer
	client *client
	header http.Header
	lines  *bufio.Scanner
	alive  func()

	streamed bool // there was a data line
	done     bool // the server marked the end
	stray    []byte
	ready    bytes.Buffer
}

func newEventReader(c *client, resp *http.Response, alive func()) *eventReader {
	lines := bufio.NewScanner(io.LimitReader(resp.Body, maxStreamBytes))
	lines.Buffer(nil, maxBodyBytes)
	return &eventReader{Closer: resp.Body, client: c, header: resp.Header, lines: lines, alive: alive}
}

func (r *eventReader) Read(p []byte) (int, error) {
	if r.ready.Len() == 0 {
		event, err := r.next()
		if err != nil {
			return 0, err
		}
		var compact bytes.Buffer
		if json.Compact(&compact, event) != nil || compact.Bytes()[0] != '{' || isError(compact.Bytes()) {
			return 0, r.client.refusal(http.StatusOK, r.header, event)
		}
		// The space keeps the library from taking {"error":null for an error.
		r.ready.WriteString("data: { " + compact.String()[1:] + "\n")
	}
	return r.ready.Read(p)
}

func (r *eventReader) next() ([]byte, error) {
	var data []byte
	failed := false
	for !r.done && r.lines.Scan() {
		r.alive()
		line := bytes.TrimSpace(bytes.TrimPrefix(r.lines.Bytes(), []byte("\uFEFF")))
		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimSpace(value)
		switch string(field) {
		case "data":
			r.streamed, r.done = true, string(value) == "[DONE]"
			switch {
			case failed && !r.done:
				return nil, r.client.refusal(http.StatusOK, r.header, value)
			case data != nil && !r.done: // an event of several lines ends at an empty one
				data = append(data, value...)
			case bytes.HasPrefix(value, []byte("{")), bytes.HasPrefix(value, []byte("[{")):
				if data = slices.Clone(value); json.Valid(data) {
					return data, nil
				}
			}
		case "error":
			return nil, r.client.refusal(http.StatusOK, r.header, value)
		case "event":
			failed = string(value) == "error"
		case "", "id", "retry":
			if len(line) == 0 && data != nil {
				return whole(data)
			}
		default:
			if len(r.stray) < maxBodyBytes {
				r.stray = append(append(r.stray, line...), '\n')
			}
		}
	}
	switch stray := r.stray; {
	case r.lines.Err() != nil:
		return nil, r.client.networkFault(r.lines.Err())
	case data != nil:
		return whole(data)
	case stray != nil && !r.streamed && stray[0] == '{':
		r.stray, r.done = nil, true
		return whole(stray)
	case stray != nil && (!r.streamed || isError(stray)):
		return nil, r.client.refusal(http.StatusOK, r.header, stray)
	}
	return nil, io.EOF
}

func whole(event []byte) ([]byte, error) {
	if !json.Valid(event) {
		return nil, &fault{kind: transient, text: "the reply broke off in the middle of an event"}
	}
	return event, nil
}

func isError(event []byte) bool {
	if !bytes.Contains(event, []byte(`"error"`)) {
		return false
	}
	var e struct {
		Error        any
		Type, Object string
		Response     struct{ Error any }
	}
	_ = json.Unmarshal(event, &e) // fields of other types are not these
	return e.Error != nil && e.Error != "" || e.Response.Error != nil || e.Type == "error" || e.Object == "error"
}

func (r *eventReader) drain() {
	for r.lines.Scan() {
		r.alive()
	}
}
