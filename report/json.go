package report

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"reviewer/review/result"
)

// JSON writes findings.json. An empty list is never null.
func JSON(w io.Writer, r *result.Result) error {
	out := *r
	out.Files = list(r.Files)
	out.Findings = list(r.Findings)
	out.SetAside = list(r.SetAside)
	out.Usage.Ledger = list(r.Usage.Ledger)
	for i := range out.Findings {
		fillLists(&out.Findings[i])
	}
	for i := range out.SetAside {
		fillLists(&out.SetAside[i].Finding)
	}
	return WriteJSON(w, out)
}

func fillLists(f *result.Finding) {
	f.Evidence = list(f.Evidence)
	f.RaisedBy = list(f.RaisedBy)
}

// list returns a copy of items that is not nil.
func list[T any](items []T) []T { return append([]T{}, items...) }

// WriteJSON writes value as indented JSON that is safe for a terminal and a CI log, yet decodes to the same text.
func WriteJSON(w io.Writer, value any) error {
	encoded, err := EncodeJSON(value)
	if err != nil {
		return err
	}
	_, err = w.Write(append(encoded, '\n'))
	return err
}

// EncodeJSON returns what WriteJSON writes, without the last line end.
func EncodeJSON(value any) ([]byte, error) {
	// This writes the same bytes as encoding/json, five times as fast.
	encoded, err := json.MarshalIndentWithOption(value, "", "  ", json.DisableHTMLEscape())
	if err != nil {
		return nil, err
	}
	// Both kinds of danger can stand only inside strings, where any character has a \u spelling.
	return escapeHidden(escapeCommands(encoded)), nil
}

// escapeCommands escapes the second # of each command to a CI runner.
func escapeCommands(encoded []byte) []byte {
	if !bytes.Contains(encoded, []byte("##")) {
		return encoded
	}
	return inlineCommand.ReplaceAllFunc(encoded, func(command []byte) []byte {
		return append([]byte(`#\u0023`), command[len("##"):]...)
	})
}

// escapeHidden escapes the hidden characters that JSON allows in a string. The first of them is DEL.
func escapeHidden(encoded []byte) []byte {
	const del = 0x7F
	var safe []byte
	copied := 0
	for at, b := range encoded {
		if b < del {
			continue
		}
		r, size := utf8.DecodeRune(encoded[at:]) // inside a character it gives U+FFFD, which is not hidden
		if !hidden(r) {
			continue
		}
		safe = append(safe, encoded[copied:at]...)
		for _, unit := range utf16.AppendRune(nil, r) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
		copied = at + size
	}
	if copied == 0 {
		return encoded
	}
	return append(safe, encoded[copied:]...)
}
