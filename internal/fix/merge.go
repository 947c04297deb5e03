package fix

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"reviewer/internal/text"
	"reviewer/review/repo"
)

// merge makes in today's file the edits that lead from before to after. It fails if the lines that they touch have
// changed. nil is a missing file. Today's encoding and line ends stay, so a work tree may differ from git in those.
func merge(before, after, today []byte) ([]byte, bool) {
	switch {
	case today != nil && bytes.Equal(today, after), today == nil && before == nil:
		return after, true
	case today == nil || before == nil:
		return nil, false
	}
	beforeBody, _, errBefore := unpack(before)
	afterBody, _, errAfter := unpack(after)
	todayBody, form, errToday := unpack(today)
	if errors.Join(errBefore, errAfter, errToday) != nil {
		return nil, false
	}
	switch crlf := mostlyCRLF(todayBody); {
	case crlf == mostlyCRLF(beforeBody):
	case crlf:
		afterBody = strings.ReplaceAll(withLF(afterBody), "\n", "\r\n")
	default:
		afterBody = withLF(afterBody)
	}
	base, ours, theirs := lines(withLF(beforeBody)), lines(withLF(afterBody)), lines(withLF(todayBody))
	theirEdits, fixed, current := repo.DiffLines(base, theirs), lines(afterBody), lines(todayBody)
	var merged []string
	passed := 0
	for _, e := range repo.DiffLines(base, ours) {
		if slices.ContainsFunc(theirEdits, func(t repo.Edit) bool {
			return t.OldStart == e.OldStart && t.OldEnd == e.OldEnd && slices.Equal(theirs[t.NewStart:t.NewEnd], ours[e.NewStart:e.NewEnd])
		}) {
			continue // it has been made already
		}
		shift, intact := follow(theirEdits, e.OldStart, e.OldEnd)
		if !intact {
			return nil, false
		}
		merged = append(append(merged, current[passed:e.OldStart+shift]...), fixed[e.NewStart:e.NewEnd]...)
		passed = e.OldEnd + shift
	}
	return form.pack(strings.Join(append(merged, current[passed:]...), "")), true
}

// follow returns how far edits move the old lines [start, end), and whether they leave those lines alone.
// An empty range is the place between two lines, and needs both of them.
func follow(edits []repo.Edit, start, end int) (shift int, intact bool) {
	for _, e := range edits {
		switch {
		case e.OldStart < end && e.OldEnd > start, start == end && e.OldStart <= start && start <= e.OldEnd:
			return shift, false
		case e.OldEnd <= start:
			shift = e.NewEnd - e.OldEnd
		}
	}
	return shift, true
}

// editsBetween compares two files by their text.
func editsBetween(before, after []byte) []repo.Edit {
	return repo.DiffLines(strings.Split(text.Decode(before), "\n"), strings.Split(text.Decode(after), "\n"))
}

func lines(body string) []string { return slices.Collect(strings.Lines(body)) }

func mostlyCRLF(body string) bool { return 2*strings.Count(body, "\r\n") > strings.Count(body, "\n") }
