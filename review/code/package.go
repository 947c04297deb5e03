package code

import (
	"strings"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

var packageClause = lex.LazyPattern("^[ \t]*package[ \t]+([\\pL\\pN_.`]+)")

// Package returns the name in the file's package clause, or "".
func (f *File) Package() string {
	for offset := range f.Occurrences("package") {
		line := f.LineAt(offset)
		if match := packageClause().FindStringSubmatch(f.CodeOf(line, line)); match != nil {
			return match[1]
		}
	}
	return ""
}

// IsHeader reports whether a path names a header of the C family.
func IsHeader(path string) bool {
	return lang.Of(path).Syntax.Family == "c" && strings.HasPrefix(lang.Extension(path), ".h")
}
