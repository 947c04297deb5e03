package fix

import (
	"slices"
	"strings"

	"reviewer/internal/redact"
	"reviewer/internal/text"
)

// A span is the bytes [start, end) of some text.
type span struct{ start, end int }

// A secret is a masked value. Several on one line count as one, with what stands between them.
type secret struct{ shown, decoded span }

// A document is a file in the three forms that an edit passes through.
type document struct {
	form
	body    string // as unpack gives it
	decoded string // as text.Decode gives it
	shown   string // masked, as a model sees it
	secrets []secret
}

func readDocument(stored []byte) (*document, error) {
	body, form, err := unpack(stored)
	if err != nil {
		return nil, err
	}
	d := &document{form: form, body: body, decoded: text.Decode(stored)}
	d.shown = redact.Mask(d.decoded)
	decoded, shownAt, decodedAt := strings.SplitAfter(d.decoded, "\n"), 0, 0
	for i, line := range strings.SplitAfter(d.shown, "\n") {
		if line != decoded[i] {
			before := strings.Index(line, redact.Placeholder)
			after := len(line) - strings.LastIndex(line, redact.Placeholder) - len(redact.Placeholder)
			d.secrets = append(d.secrets, secret{
				span{shownAt + before, shownAt + len(line) - after},
				span{decodedAt + before, decodedAt + len(decoded[i]) - after},
			})
		}
		shownAt, decodedAt = shownAt+len(line), decodedAt+len(decoded[i])
	}
	return d, nil
}

// unmask returns where a span of the shown text lies in the decoded text. It fails if a secret is part of it.
func (d *document) unmask(s span) (span, bool) {
	shift := 0
	for _, secret := range d.secrets {
		switch {
		case secret.shown.end <= s.start:
			shift = secret.decoded.end - secret.shown.end
		case secret.shown.start < s.end:
			return s, false
		}
	}
	return span{s.start + shift, s.end + shift}, true
}

func (d *document) sameSecrets(other *document) bool {
	return slices.EqualFunc(d.secrets, other.secrets, func(a, b secret) bool {
		return d.decoded[a.decoded.start:a.decoded.end] == other.decoded[b.decoded.start:b.decoded.end]
	})
}

// storedSecrets returns where the secrets lie among the file's bytes.
func (d *document) storedSecrets() []span {
	c, at := cursor{body: d.body, decoded: d.decoded}, len(d.mark)
	stored := func(offset int) int {
		from := c.at
		at += len(d.encode(d.body[from:c.seek(offset)]))
		return at
	}
	var spans []span
	for _, secret := range d.secrets {
		spans = append(spans, span{stored(secret.decoded.start), stored(secret.decoded.end)})
	}
	return spans
}
