package precheck

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"reviewer/internal/glob"
	"reviewer/internal/redact"
	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// removedFiles reports files that the change deletes or moves, and that an import, a link or a command still names.
func removedFiles(ctx context.Context, in Input) ([]result.Finding, error) {
	gone := map[string]repo.FileChange{}
	words := map[string]bool{}
	for _, f := range in.Change.Files {
		if f.Old.Exists() && f.Old.Path != f.New.Path && f.Old.Mode != repo.Submodule && !redact.Withheld(f.Old.Path) {
			gone[f.Old.Path] = f
			words[referenceWord(f.Old.Path)] = true
		}
	}
	if len(gone) == 0 {
		return nil, nil
	}
	entries, err := in.Change.Head.Entries()
	if err != nil {
		return nil, err
	}
	holders, err := filesHolding(ctx, in.Change.Head, words, func(file string) bool {
		return formsOf(file) != nil && !lang.Fixture.Is(file) && !lang.Vendored.Is(file)
	})
	if err != nil {
		return nil, err
	}
	referrers := slices.Concat(slices.Collect(maps.Values(holders))...)
	slices.Sort(referrers)
	present := pathsOf(entries)
	stale := map[string][]result.Evidence{}
	for _, name := range slices.Compact(referrers) {
		file, err := in.Head.Peek(name)
		if err != nil {
			continue // it has no text
		}
		for ref := range references(file) {
			i := slices.IndexFunc(ref.paths, func(p string) bool { return gone[p].Path != "" })
			if i >= 0 && !slices.ContainsFunc(ref.paths, func(p string) bool { return present[p] }) &&
				!mayBeInstalled(ref.name, ref.paths[i], present) {
				stale[ref.paths[i]] = append(stale[ref.paths[i]], cite(file, ref.line))
			}
		}
	}
	var findings []result.Finding
	for _, f := range in.Change.Files {
		if lines := slices.Compact(stale[f.Old.Path]); len(lines) > 0 && !isIgnored(in.Head, f.Old.Path) {
			findings = append(findings, staleFileFinding(f, lines))
		}
	}
	return findings, nil
}

// mayBeInstalled reports whether an absolute Python import meant a file of a package that is gone whole. Such a
// package has usually become a dependency, or moved under another root.
func mayBeInstalled(module, file string, present map[string]bool) bool {
	if lang.Extension(file) != ".py" || strings.HasPrefix(module, ".") {
		return false
	}
	top, _, _ := strings.Cut(module, ".")
	root, _, inPackage := strings.Cut("/"+file, "/"+top+"/")
	return inPackage && !present[path.Join(".", root, top, "__init__.py")]
}

func staleFileFinding(f repo.FileChange, lines []result.Evidence) result.Finding {
	severity := result.Minor
	if i := slices.IndexFunc(lines, func(e result.Evidence) bool { return !lang.Document.Is(e.File) }); i >= 0 {
		severity = result.Major
		lines[0], lines[i] = lines[i], lines[0]
	}
	return placed(result.Finding{
		Severity:   severity,
		Title:      f.Old.Path + " is gone but still referred to",
		Rationale:  "The change " + fate(f) + ", so this reference leads nowhere.",
		Suggestion: "Update or remove the reference, or keep the file.",
	}, lines...)
}

// fate says what the change does to a file that is no longer at its old path.
func fate(f repo.FileChange) string {
	if f.New.Exists() {
		return "moves " + f.Old.Path + " to " + f.New.Path
	}
	return "deletes " + f.Old.Path
}

// referenceWord returns a word that a reference to a file is sure to hold.
func referenceWord(file string) string {
	name := lang.Stem(file)
	if name == "index" || name == "__init__" || name == "mod" {
		name = cmp.Or(strings.Trim(path.Base(path.Dir(file)), "."), name)
	}
	for _, word := range wordsOf(name + " " + path.Base(file)) {
		return word
	}
	return ""
}

// pathsOf returns every name by which a reference can reach a file or a folder.
func pathsOf(entries []repo.Entry) map[string]bool {
	paths := make(map[string]bool, len(entries))
	for _, e := range entries {
		paths[anywhere(e.Path)] = true
		if e.Mode == repo.Submodule {
			paths[inSubmodule] = true
		}
		for name := e.Path; !paths[name]; name = path.Dir(name) {
			paths[name] = true
		}
	}
	return paths
}

// isIgnored reports whether a .gitignore names a file, which is then most likely made by the build.
func isIgnored(tree *code.Tree, file string) bool {
	for folder := range ancestors(file) {
		rules, err := tree.File(path.Join(folder, ".gitignore"))
		if err != nil {
			continue
		}
		if slices.ContainsFunc(rules.Raw(), func(rule string) bool {
			rule = strings.TrimSpace(rule)
			return rule != "" && glob.Match(rule, strings.TrimPrefix(file, folder+"/"))
		}) {
			return true
		}
	}
	return false
}
