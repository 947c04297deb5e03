package redact

import (
	"strings"
	"testing"
)

// Both indexes go by three bytes, so an entry with fewer would never be found.
func TestEveryKeywordAndFilePatternCanBeFound(t *testing.T) {
	for _, list := range keywords() {
		for _, k := range list {
			if len(k.text) < 3 || k.text != strings.ToLower(k.text) {
				t.Errorf("the rule %s has the keyword %q", k.rule.ID, k.text)
			}
		}
	}
	for _, pattern := range credentialFiles {
		if path := "a/" + strings.ReplaceAll(pattern, "*", "x"); !Withheld(path) {
			t.Errorf("%s is not withheld", path)
		}
	}
}
