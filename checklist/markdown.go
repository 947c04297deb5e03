package checklist

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Markdown returns the item as a file that Parse reads back.
func (item Item) Markdown() (string, error) {
	var b strings.Builder
	encoder := yaml.NewEncoder(&b)
	encoder.SetIndent(2)
	if err := encoder.Encode(item); err != nil {
		return "", err
	}
	return "---\n" + b.String() + "---\n" + item.Text + "\n", nil
}

// Depths are those at which an item runs unasked. nil means all, and an empty list none.
type Depths []Depth

// IsZero keeps an empty list in the front matter.
func (d Depths) IsZero() bool { return d == nil }
