package glob

import (
	"fmt"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Limits on one glob. A match may try every choice that its braces give, and their number multiplies with each pair.
const (
	maxBytes   = 4096
	maxChoices = 1000
)

// Check reports the first glob that is blank, malformed or past a limit. The error completes a sentence such as
// "the list holds".
func Check(globs ...string) error {
	for _, glob := range globs {
		switch {
		case len(glob) > maxBytes:
			return fmt.Errorf("a glob of over %d bytes, which starts %.40q", maxBytes, glob)
		case strings.TrimSpace(glob) == "" || !doublestar.ValidatePattern(glob):
			return fmt.Errorf("%q, which is not a glob", glob)
		case choices(glob) > maxChoices:
			return fmt.Errorf("%q, whose braces give over %d choices", glob, maxChoices)
		}
	}
	return nil
}

// A group counts the choices in one pair of braces.
type group struct {
	earlier int // of the alternatives before the last comma
	current int // of the alternative that is being read
}

// choices returns how many globs without braces a glob stands for. It stops counting past maxChoices.
func choices(glob string) int {
	open := []group{{current: 1}} // the first is the glob itself
	for i := 0; i < len(glob); i++ {
		inner := &open[len(open)-1]
		inBraces := len(open) > 1
		switch {
		case glob[i] == '\\':
			i++
		case glob[i] == '{':
			open = append(open, group{current: 1})
		case glob[i] == ',' && inBraces:
			inner.earlier += inner.current
			inner.current = 1
		case glob[i] == '}' && inBraces:
			open = open[:len(open)-1]
			outer := &open[len(open)-1]
			outer.current *= inner.earlier + inner.current
			if outer.current > maxChoices {
				return outer.current
			}
		}
	}
	return open[0].current
}
