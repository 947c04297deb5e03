package store

import "reviewer/review/repo"

// fileVersions gives files as commits have them. Neighbouring commits share most files, so it keeps the version of each
// that was last asked for. Keeping all versions would take too much memory.
type fileVersions struct {
	reader *repo.VersionReader
	last   map[string]committedFile // by path
}

type committedFile struct {
	commit string
	id     string // of the content; empty for a missing file
	text   fileText
}

func newFileVersions(reader *repo.VersionReader) *fileVersions {
	return &fileVersions{reader, map[string]committedFile{}}
}

// at gives an empty text for a file that is missing.
func (v *fileVersions) at(commit, path string) fileText {
	last, isKnown := v.last[path]
	if isKnown && last.commit == commit {
		return last.text
	}
	file := committedFile{commit: commit, id: orNothing(v.reader.ID(commit, path)), text: last.text}
	if file.id == "" || file.id != last.id {
		file.text = newFileText(orNothing(v.reader.Read(commit, path)))
	}
	v.last[path] = file
	return file.text
}
