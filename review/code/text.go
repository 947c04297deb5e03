package code

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"reviewer/internal/text"
	"reviewer/review/repo"
)

// binaryProbeBytes is how far into a file a NUL makes it binary. Git looks as far.
const binaryProbeBytes = 8000

// extractors give the text of formats whose stored lines are not what people read.
var extractors = map[string]func([]byte) ([]byte, error){".ipynb": notebookText, ".pdf": pdfText}

func decodeFile(entry repo.Entry, data []byte) (*File, error) {
	size := len(data)
	extract, extracted := extractors[Extension(entry.Path)]
	standIn := size == 0 || entry.Mode == repo.Symlink || bytes.HasPrefix(data, []byte("version https://git-lfs."))
	if extracted = extracted && !standIn; extracted {
		var err error
		if data, err = extract(data); err != nil {
			return nil, fmt.Errorf("%s: %w", entry.Path, err)
		}
	} else if isBinary(entry.Path, data) {
		return nil, fmt.Errorf("%s: %w", entry.Path, ErrBinary)
	}
	f := newFile(entry.Path, text.Decode(data))
	f.Size, f.Extracted, f.CRLF = size, extracted, bytes.Contains(data, []byte("\r\n"))
	return f, nil
}

// isBinary is never true of source or a script, or a branch could hide code by adding a NUL to it.
func isBinary(path string, data []byte) bool {
	return !IsSource(path) && !bytes.HasPrefix(data, []byte("#!")) &&
		strings.Contains(text.Decode(data[:min(len(data), binaryProbeBytes)]), "\x00")
}

// notebookText returns a notebook's cells, each under a "# %%" line, without their outputs.
func notebookText(data []byte) ([]byte, error) {
	var notebook struct {
		Cells []struct {
			Type   string     `json:"cell_type"`
			Source cellSource `json:"source"`
		} `json:"cells"`
	}
	err := json.Unmarshal([]byte(text.Decode(data)), &notebook)
	if err == nil && notebook.Cells == nil {
		err = errors.New("not a notebook of format 4")
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	var cells bytes.Buffer
	for _, cell := range notebook.Cells {
		fmt.Fprintf(&cells, "# %%%% [%s]\n%s\n", cell.Type, strings.TrimSuffix(strings.Join(cell.Source, ""), "\n"))
	}
	return cells.Bytes(), nil
}

// A cellSource is stored as one string or as a list of them.
type cellSource []string

func (s *cellSource) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*s = cellSource{""}
		return json.Unmarshal(data, &(*s)[0])
	}
	return json.Unmarshal(data, (*[]string)(s))
}
