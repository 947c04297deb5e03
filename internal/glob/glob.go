// Package glob gives a path glob its one meaning, wherever a user or a model writes one:
//
//   - * and ? match within a name, ** crosses folders, and [a-z] and {a,b} are alternatives.
//   - A glob that matches a folder also matches everything below it.
//   - A glob with a slash at its start or in its middle counts from the repository's root, and so does "." alone.
//     Any other glob applies in every folder.
//   - A file's full path matches that file even if it has special characters, as app/[id]/page.tsx does.
//
// Paths are slash-separated and count from the root. Patterns in .gitattributes and globs of branch names follow
// other rules.
package glob

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Match reports whether a glob matches a file. The empty glob matches every file.
func Match(glob, file string) bool {
	if appliesInEveryFolder(glob) {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(path.Clean("/"+glob), "/")
	if glob == "" {
		return true
	}
	for name := file; name != "." && name != "/"; name = path.Dir(name) {
		if name == glob || doublestar.MatchUnvalidated(glob, name) {
			return true
		}
	}
	return false
}

func appliesInEveryFolder(glob string) bool {
	hasSlash := strings.Contains(strings.TrimSuffix(glob, "/"), "/")
	return !hasSlash && path.Clean(glob) != "."
}

// MatchAny reports whether any of the globs matches any of the files.
func MatchAny(globs []string, files ...string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		return slices.ContainsFunc(files, func(file string) bool { return Match(glob, file) })
	})
}

// AtRoot returns a glob that counts from the root even if it has no slash, as a path on a command line does.
func AtRoot(glob string) string { return "/" + glob }
