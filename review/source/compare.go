package source

import (
	"fmt"
	"slices"

	"reviewer/review/repo"
)

// A Comparison is the difference between two versions of a file.
type Comparison struct {
	// Added and Removed count the lines whose stored bytes differ, as git does. Git takes UTF-16 and UTF-32 for
	// binary; their lines are counted as if they were UTF-8.
	Added, Removed int

	// Edits are the lines to show: all whose text differs. Of those that differ only in how they are stored, just the
	// first and the file's last are among them, so that there is a row to read and to tie a finding to.
	Edits []repo.Edit

	// FormChanges tells a model what the rows cannot show, such as "line ends were LF, are CRLF".
	FormChanges []string
}

// Compare returns the difference between two versions. One that does not exist is nil.
func Compare(before, after *File) Comparison {
	none := New("", nil, "")
	if before == nil {
		before = none
	}
	if after == nil {
		after = none
	}
	var c Comparison
	c.Edits = repo.DiffLines(before.storedKeys(), after.storedKeys())
	for _, e := range c.Edits {
		c.Added += e.NewEnd - e.NewStart
		c.Removed += e.OldEnd - e.OldStart
	}
	if before.isPlain() && after.isPlain() && !before.lacksFinalEnd() && !after.lacksFinalEnd() {
		return c
	}
	c.Edits = repo.DiffLines(SplitLines(before.text), SplitLines(after.text))
	formEdits := storedDifferently(before, after, c.Edits)
	c.FormChanges = formChanges(before, after, c.Edits, formEdits)
	if len(formEdits) > 0 {
		c.Edits = withEdit(c.Edits, formEdits[0])
	}
	if len(formEdits) > 1 && before.lacksFinalEnd() != after.lacksFinalEnd() {
		c.Edits = withEdit(c.Edits, formEdits[len(formEdits)-1])
	}
	return c
}

// storedKeys returns a string for each line. Two are equal exactly when git takes the lines to be equal.
func (f *File) storedKeys() []string {
	if f.isPlain() && !f.lacksFinalEnd() {
		return SplitLines(f.text)
	}
	if f.text == "" && f.stored != "" {
		return []string{f.stored + "\n"} // a byte order mark alone is a line without an end
	}
	// The usual end adds nothing, so that these keys compare with those of a plain file.
	endKeys := map[string]string{"\n": "", "\r\n": "\r", "": "\n"}
	keys := make([]string, len(f.lines()))
	for i, line := range f.lines() {
		if len(f.codec.lf) > 1 {
			line.Bytes = f.codec.decode(line.Bytes)
		}
		keys[i] = line.Bytes + endKeys[line.End]
	}
	if len(keys) > 0 {
		keys[0] = f.codec.mark + keys[0]
	}
	return keys
}

// storedDifferently returns, as an edit each, the lines outside edits that are stored differently.
func storedDifferently(before, after *File, edits []repo.Edit) []repo.Edit {
	var found []repo.Edit
	oldLines := before.lines()
	newLines := after.lines()
	i := 0
	j := 0
	for _, e := range append(slices.Clone(edits), repo.Edit{OldStart: len(oldLines)}) {
		for ; i < e.OldStart; i++ {
			if oldLines[i] != newLines[j] || j == 0 && before.Encoding() != after.Encoding() {
				found = append(found, repo.Edit{OldStart: i, OldEnd: i + 1, NewStart: j, NewEnd: j + 1})
			}
			j++
		}
		i = e.OldEnd
		j = e.NewEnd
	}
	return found
}

func formChanges(before, after *File, edits, formEdits []repo.Edit) []string {
	if after.text == "" {
		return nil
	}
	var changes []string
	was := before.Encoding()
	is := after.Encoding()
	switch {
	case was == is:
	case before.stored == "":
		changes = append(changes, "stored as "+is)
	default:
		changes = append(changes, fmt.Sprintf("encoding was %s, is %s", was, is))
	}
	endChanged := func(e repo.Edit) bool {
		was := before.lines()[e.OldStart].End
		is := after.lines()[e.NewStart].End
		return was != is && was != "" && is != ""
	}
	was = before.lineEnds()
	is = after.lineEnds()
	switch {
	case is == "", was == "" && is == "LF":
	case was == "":
		changes = append(changes, "line ends are "+is)
	case was != is && !onlyShiftsRareEnds(before, after, slices.Concat(edits, formEdits)),
		slices.ContainsFunc(formEdits, endChanged):
		changes = append(changes, fmt.Sprintf("line ends were %s, are %s", was, is))
	}
	switch {
	case before.text == "" || before.lacksFinalEnd() == after.lacksFinalEnd():
	case after.lacksFinalEnd():
		changes = append(changes, "the final newline was removed")
	default:
		changes = append(changes, "a final newline was added")
	}
	return changes
}

// onlyShiftsRareEnds reports whether all the lines of edits have the end that is usual in both versions.
func onlyShiftsRareEnds(before, after *File, edits []repo.Edit) bool {
	usual := before.usualEnd()
	isRare := func(line StoredLine) bool { return line.End != usual && line.End != "" }
	return usual == after.usualEnd() && !slices.ContainsFunc(edits, func(e repo.Edit) bool {
		return slices.ContainsFunc(before.lines()[e.OldStart:e.OldEnd], isRare) ||
			slices.ContainsFunc(after.lines()[e.NewStart:e.NewEnd], isRare)
	})
}

// withEdit adds an edit of lines that edits keep, and joins it to those that it touches.
func withEdit(edits []repo.Edit, added repo.Edit) []repo.Edit {
	at := slices.IndexFunc(edits, func(e repo.Edit) bool { return e.OldStart >= added.OldEnd })
	if at < 0 {
		at = len(edits)
	}
	from := at
	to := at
	if at > 0 && edits[at-1].OldEnd == added.OldStart {
		from--
		added.OldStart = edits[from].OldStart
		added.NewStart = edits[from].NewStart
	}
	if at < len(edits) && edits[at].OldStart == added.OldEnd {
		to++
		added.OldEnd = edits[at].OldEnd
		added.NewEnd = edits[at].NewEnd
	}
	return slices.Replace(edits, from, to, added)
}
