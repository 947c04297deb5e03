package code

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"reviewer/review/repo"
)

// binaryProbeBytes is how far into a file a NUL makes it binary. Git looks as far.
const binaryProbeBytes = 8000

// extractors give the text of formats whose stored lines are not what people read.
var extractors = map[string]func([]byte) (string, error){".ipynb": notebookText, ".pdf": pdfText}

func decodeFile(entry repo.Entry, data []byte) (*File, error) {
	extract, extracted := extractors[extension(entry.Path)]
	standIn := len(data) == 0 || entry.Mode == repo.Symlink || bytes.HasPrefix(data, []byte("version https://git-lfs."))
	if !extracted || standIn {
		extract, extracted = plainText, false
	}
	text, err := extract(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", entry.Path, err)
	}
	f := newFile(entry.Path, text)
	f.Size, f.Extracted = len(data), extracted
	return f, nil
}

func decode(data []byte) string {
	// Neither decoder fails: what it cannot read becomes U+FFFD.
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(text)
}

func plainText(data []byte) (string, error) {
	if strings.Contains(decode(data[:min(len(data), binaryProbeBytes)]), "\x00") {
		return "", ErrBinary
	}
	return decode(data), nil
}

// notebookText returns a notebook's cells, each under a "# %%" line, without their outputs.
func notebookText(data []byte) (string, error) {
	var notebook struct {
		Cells []struct {
			Type   string     `json:"cell_type"`
			Source cellSource `json:"source"`
		} `json:"cells"`
	}
	err := json.Unmarshal([]byte(decode(data)), &notebook)
	if err == nil && notebook.Cells == nil {
		err = errors.New("not a notebook of format 4")
	}
	if err != nil {
		return "", fmt.Errorf("%w: %w", ErrUnreadable, err)
	}
	var text strings.Builder
	for _, cell := range notebook.Cells {
		fmt.Fprintf(&text, "# %%%% [%s]\n%s\n", cell.Type, strings.TrimSuffix(strings.Join(cell.Source, ""), "\n"))
	}
	return text.String(), nil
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
