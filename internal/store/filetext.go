package store

import (
	"strings"
	"sync"

	"reviewer/internal/text"
)

// A fileText is a file in which quotes are looked for.
type fileText struct {
	content string
	oneLine func() string // slow for a large file, and seldom needed
}

func newFileText(data []byte) fileText {
	content := text.Decode(data)
	return fileText{content, sync.OnceValue(func() string { return text.OneLine(content) })}
}

// holds ignores how the code is indented and wrapped.
func (f fileText) holds(quote string) bool {
	if strings.Contains(f.content, quote) {
		return true
	}
	for word := range strings.FieldsSeq(quote) {
		if !strings.Contains(f.content, word) {
			return false
		}
	}
	return strings.Contains(f.oneLine(), text.OneLine(quote))
}
