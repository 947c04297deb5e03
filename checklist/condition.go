package checklist

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Condition says which changes an item is due for. What makes it due is tested first, so that no commit subject can
// talk a large or sensitive change out of it.
type Condition struct {
	Paths    []string `yaml:"paths,omitempty" toml:"paths"`         // due if a changed file matches
	MinLines int      `yaml:"min_lines,omitempty" toml:"min_lines"` // due from this many added and removed lines
	MinFiles int      `yaml:"min_files,omitempty" toml:"min_files"`
	Subjects []string `yaml:"subjects,omitempty" toml:"subjects"` // due if a commit's subject matches one of these expressions

	SkipPaths    []string `yaml:"skip_paths,omitempty" toml:"skip_paths"`       // files that count for nothing here
	TrivialLines int      `yaml:"trivial_lines,omitempty" toml:"trivial_lines"` // not due up to this many lines
	SkipSubjects []string `yaml:"skip_subjects,omitempty" toml:"skip_subjects"` // not due if every subject matches

	Ask string `yaml:"ask,omitempty" toml:"ask"` // a question for a model, where nothing else decides
}

// UnmarshalYAML takes the keys, or plain text as the question.
func (c *Condition) UnmarshalYAML(decode func(any) error) error {
	if decode(&c.Ask) == nil {
		return nil
	}
	type keys Condition
	return decode((*keys)(c))
}

// Check reports the first value that cannot work.
func (c Condition) Check() error {
	if min(c.MinLines, c.MinFiles, c.TrivialLines) < 0 {
		return errors.New("a count is negative")
	}
	for _, pattern := range slices.Concat(c.Subjects, c.SkipSubjects) {
		if _, err := regexp.Compile(pattern); err != nil {
			return fmt.Errorf("%q is not a regular expression", pattern)
		}
	}
	if err := CheckGlobs(slices.Concat(c.Paths, c.SkipPaths)); err != nil {
		return fmt.Errorf("a list of paths holds %w", err)
	}
	return nil
}

// CheckGlobs reports the first pattern that is blank or malformed.
func CheckGlobs(patterns []string) error {
	for _, pattern := range patterns {
		if strings.TrimSpace(pattern) == "" || !doublestar.ValidatePattern(pattern) {
			return fmt.Errorf("%q, which is not a glob", pattern)
		}
	}
	return nil
}
