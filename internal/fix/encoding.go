package fix

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// A form is how a file stores its text. Unlike text.Decode, unpack loses nothing, so that pack gives the same bytes.
type form struct {
	mark  string // the byte order mark
	coder encoding.Encoding
}

var forms = []form{
	{"\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{"\xef\xbb\xbf", encoding.Nop},
}

// unpack returns a file's body: its text with its own line ends, and with bytes that are not UTF-8 as they are.
func unpack(stored []byte) (string, form, error) {
	for _, f := range forms {
		if rest, ok := bytes.CutPrefix(stored, []byte(f.mark)); ok {
			body, err := f.coder.NewDecoder().String(string(rest))
			if err != nil || !bytes.Equal(f.pack(body), stored) {
				return "", f, errors.New("the file is damaged UTF-16, which cannot be written back as it is")
			}
			return body, f, nil
		}
	}
	return string(stored), form{coder: encoding.Nop}, nil
}

func (f form) pack(body string) []byte { return []byte(f.mark + f.encode(body)) }

func (f form) encode(body string) string {
	encoded, _ := f.coder.NewEncoder().String(body) // replaces, never fails
	return encoded
}

// A cursor finds the places in a body that offsets in its decoded text stand for.
type cursor struct {
	body, decoded string
	at, decodedAt int
}

// seek takes offsets in rising order. It passes a run of bytes that are not text as a whole.
func (c *cursor) seek(offset int) int {
	unreadable := func(s string) int { return len(s) - len(strings.TrimLeftFunc(s, isUnreadable)) }
	for c.decodedAt < offset {
		r, size := utf8.DecodeRuneInString(c.decoded[c.decodedAt:])
		switch {
		case isUnreadable(r):
			c.at, c.decodedAt = c.at+unreadable(c.body[c.at:]), c.decodedAt+unreadable(c.decoded[c.decodedAt:])
		case r == '\n' && c.body[c.at] == '\r':
			c.at, c.decodedAt = c.at+2, c.decodedAt+1
		default:
			c.at, c.decodedAt = c.at+size, c.decodedAt+size
		}
	}
	return c.at
}

func isUnreadable(r rune) bool { return r == utf8.RuneError }

// lineEnd returns the end of the line that holds an offset, or of the line before if that one has none.
func lineEnd(body string, offset int) string {
	end := strings.LastIndexByte(body, '\n')
	if next := strings.IndexByte(body[offset:], '\n'); next >= 0 {
		end = offset + next
	}
	if end > 0 && body[end-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

func withLF(s string) string { return strings.ReplaceAll(s, "\r\n", "\n") }
