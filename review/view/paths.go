package view

import (
	"fmt"
	"path"
	"strings"
)

// Paths renders sorted paths, one folder to a line. Past limit, it gives folders with their file counts instead,
// as deep as the limit allows.
func Paths(paths []string, limit int) string {
	var b strings.Builder
	if len(paths) <= limit {
		folders, files := groupBy(paths, path.Dir)
		for _, folder := range folders {
			names := files[folder]
			for i, name := range names {
				names[i] = Name(path.Base(name))
			}
			fmt.Fprintf(&b, "%s/: %s\n", Name(folder), strings.Join(names, ", "))
		}
		return b.String()
	}
	const deepest = 8
	for depth := deepest; ; depth-- {
		folders, files := groupBy(paths, func(file string) string {
			parts := strings.Split(path.Dir(file), "/")
			return strings.Join(parts[:min(depth, len(parts))], "/")
		})
		if len(folders) > limit && depth > 1 {
			continue
		}
		for _, folder := range folders[:min(limit, len(folders))] {
			fmt.Fprintf(&b, "%s/: %d files\n", Name(folder), len(files[folder]))
		}
		if len(folders) > limit {
			fmt.Fprintf(&b, "and %d more folders\n", len(folders)-limit)
		}
		return b.String()
	}
}

func groupBy(paths []string, key func(string) string) (keys []string, groups map[string][]string) {
	groups = map[string][]string{}
	for _, file := range paths {
		k := key(file)
		if groups[k] == nil {
			keys = append(keys, k)
		}
		groups[k] = append(groups[k], file)
	}
	return keys, groups
}
