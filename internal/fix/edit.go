package fix

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"reviewer/internal/redact"
	"reviewer/review/repo"
)

// The errors of an edit are written for the model.
var (
	errPlaceholder = errors.New(redact.Placeholder + " only stands for a secret, and cannot be written into a file")
	errSecret      = errors.New("this would change, uncover or add a secret; leave each " + redact.Placeholder +
		" and the name that it is given to as they are, and write no credential")
)

// A splice puts text in the place of a span.
type splice struct {
	span
	text string
}

// replace makes an edit that is stated in masked text on the stored bytes. All that it does not change keeps its bytes.
func replace(stored []byte, oldText, newText string) ([]byte, error) {
	body, form, err := unpack(stored)
	if err != nil {
		return nil, err
	}
	lent := "" // a model cannot see that the last line has no end
	switch {
	case strings.HasSuffix(body, "\r"):
		lent = "\r\n"
	case body != "" && !strings.HasSuffix(body, "\n"):
		lent = lineEnd(body, len(body))
	}
	d, err := readDocument(form.pack(body + lent))
	if err != nil {
		return nil, err
	}
	place, err := findOnce(d.shown, withLF(oldText))
	if err != nil {
		return nil, err
	}
	newText = withLF(newText)
	if body, err = d.spliced(narrow(place.start, d.shown[place.start:place.end], newText)); err != nil {
		return nil, err
	}
	wanted := d.shown[:place.start] + newText + d.shown[place.end:]
	if lent != "" && strings.HasSuffix(body, "\n") {
		body, wanted = strings.TrimSuffix(body, lineEnd(body, len(body))), strings.TrimSuffix(wanted, "\n")
	}
	edited := form.pack(body)
	switch after, err := readDocument(edited); {
	case err != nil:
		return nil, err
	case strings.Count(wanted, redact.Placeholder) > strings.Count(d.shown, redact.Placeholder):
		return nil, errPlaceholder
	case after.shown != wanted || !after.sameSecrets(d):
		return nil, errSecret
	}
	return edited, nil
}

// spliced returns the body with splices of the shown text, which come in order.
func (d *document) spliced(splices []splice) (string, error) {
	if len(splices) == 0 {
		return "", errors.New("new_text is the same as old_text")
	}
	var b strings.Builder
	c, isUTF8 := cursor{body: d.body, decoded: d.decoded}, utf8.ValidString(d.body)
	for _, s := range splices {
		place, ok := d.unmask(s.span)
		switch {
		case strings.Contains(s.text, redact.Placeholder):
			return "", errPlaceholder
		case !ok:
			return "", errSecret
		case strings.ContainsFunc(s.text, isInvisible):
			return "", errors.New("new_text adds a control character or U+FFFD; write it as an escape, or edit around it")
		case !isUTF8 && utf8.RuneCountInString(s.text) != len(s.text):
			return "", errors.New("the file is not UTF-8, so only ASCII can be added to it")
		}
		from := c.at
		b.WriteString(d.body[from:c.seek(place.start)])
		b.WriteString(strings.ReplaceAll(s.text, "\n", lineEnd(d.body, c.at)))
		c.seek(place.end)
	}
	return b.String() + d.body[c.at:], nil
}

func isInvisible(r rune) bool {
	return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) || isUnreadable(r)
}

// findOnce returns the one place of old. Blanks at the ends of lines need not match, since listings leave them out.
func findOnce(shown, old string) (span, error) {
	if old == "" && shown != "" {
		return span{}, errors.New("old_text is empty, but the file exists")
	}
	if start := strings.Index(shown, old); start >= 0 {
		if start != strings.LastIndex(shown, old) {
			return span{}, fmt.Errorf("old_text stands %d times in the file; add a neighbouring line to it", max(2, strings.Count(shown, old)))
		}
		return span{start, start + len(old)}, nil
	}
	if loose, err := regexp.Compile(strings.ReplaceAll(regexp.QuoteMeta(old), "\n", `[ \t]*\n`)); err == nil {
		if found := loose.FindAllStringIndex(shown, 2); len(found) == 1 {
			return span{found[0][0], found[0][1]}, nil
		}
	}
	return span{}, errors.New("old_text is not in the file; read the lines again and copy them exactly, with their indentation and without numbers or marks")
}

// narrow returns the least splices that turn old, which stands at an offset, into replacement.
func narrow(at int, old, replacement string) (splices []splice) {
	a, b := strings.SplitAfter(old, "\n"), strings.SplitAfter(replacement, "\n")
	passed := 0
	for _, e := range repo.DiffLines(a, b) {
		at, passed = at+len(strings.Join(a[passed:e.OldStart], "")), e.OldStart
		splices = append(splices, around(at, strings.Join(a[e.OldStart:e.OldEnd], ""), strings.Join(b[e.NewStart:e.NewEnd], ""))...)
	}
	return splices
}

// around is narrow within changed lines. It keeps in place what the shown text does not spell out: secrets, bytes
// that are not text, and line ends.
func around(at int, old, replacement string) (splices []splice) {
	if old == replacement {
		return nil
	}
	for _, fixed := range []string{redact.Placeholder, "\uFFFD", "\n"} {
		if a, b := strings.Split(old, fixed), strings.Split(replacement, fixed); len(a) > 1 && len(a) == len(b) {
			for i := range a {
				splices, at = append(splices, around(at, a[i], b[i])...), at+len(a[i])+len(fixed)
			}
			return splices
		}
	}
	a, b := []rune(old), []rune(replacement)
	head, tail := commonEnds(a, b)
	start := at + len(string(a[:head]))
	return []splice{{span{start, start + len(string(a[head:len(a)-tail]))}, string(b[head : len(b)-tail])}}
}

// commonEnds counts what a and b have in common at their starts, and then at their ends.
func commonEnds[T comparable](a, b []T) (head, tail int) {
	for head < min(len(a), len(b)) && a[head] == b[head] {
		head++
	}
	for head+tail < min(len(a), len(b)) && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return head, tail
}
