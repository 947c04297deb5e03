package precheck

import (
	"context"
	"fmt"
	"path"
	"slices"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
	"reviewer/review/repo"
	"reviewer/review/result"
)

// maxHolders is how many files may hold a name before it counts as too common to follow.
const maxHolders = 200

// removedSymbols reports declarations that the change removes or renames while code still uses them.
func removedSymbols(ctx context.Context, in Input) ([]result.Finding, error) {
	var all []removal
	for _, d := range in.Diffs {
		all = append(all, removals(d)...)
	}
	if slices.ContainsFunc(in.Change.Files, isDependencyChange) {
		// Where using a library's name takes no import of its own, the declaration may have moved into that library.
		all = slices.DeleteFunc(all, func(r removal) bool { return r.scope.reach == lang.ProjectReach && !r.member })
	}
	holders, err := holdersOf(ctx, in.Change.Head, all)
	if err != nil {
		return nil, err
	}
	var findings []result.Finding
	reported := map[result.Evidence]bool{}
	declared := outlines{}
	for _, r := range all {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		uses := r.danglingUses(in, holders[r.Name], declared)
		if len(uses) > 0 && !reported[uses[0]] {
			reported[uses[0]] = true
			findings = append(findings, placed(result.Finding{
				Severity: result.Major,
				Title:    r.Name + " is gone but still used",
				Rationale: fmt.Sprintf("The change takes the %s %s out of %s, and nothing that this line can see declares it.",
					r.Kind, r.Name, r.diff.Old.Path),
				Suggestion: "Update the remaining uses, or keep the declaration.",
			}, uses...))
		}
	}
	return findings, nil
}

var dependencyFile = lex.LazyPattern(`(?:^|/)(?:Package\.(?:swift|resolved)|(?:Podfile|Cartfile|Gemfile|` +
	`composer|conanfile|vcpkg)(?:\.\w+)?|` +
	`Directory\.Packages\.props|[^/]+\.csproj)$`)

func isDependencyChange(f repo.FileChange) bool {
	return f.New.Mode == repo.Submodule || dependencyFile().MatchString(f.Path)
}

// holdersOf returns, by name, the files that hold a removed name, of those that are near enough to use one.
func holdersOf(ctx context.Context, head *repo.Snapshot, all []removal) (map[string][]string, error) {
	names := map[string]bool{}
	folders := map[string]bool{}
	everywhere := map[*scope]bool{}
	for _, r := range all {
		names[r.Name] = true
		folders[r.folder()] = true
		folders[path.Dir(r.diff.Path)] = true
		everywhere[r.scope] = everywhere[r.scope] || !r.isPrivate()
	}
	return filesHolding(ctx, head, names, func(file string) bool {
		far, removedIn := everywhere[scopeOf(file)]
		return removedIn && (far || folders[path.Dir(file)])
	})
}

// outlines remembers the names that files declare.
type outlines map[*code.File]map[string]bool

func (o outlines) has(file *code.File, name string) bool {
	if o[file] == nil {
		o[file] = map[string]bool{}
		for _, s := range file.Outline() {
			o[file][s.Name] = true
		}
	}
	return o[file][name]
}

// danglingUses returns the lines that meant the removed declaration, if nothing has taken its place.
func (r removal) danglingUses(in Input, holders []string, declared outlines) []result.Evidence {
	if len(holders) > maxHolders {
		return nil
	}
	var inScope, users []*code.File
	for _, name := range holders {
		file, err := in.Head.File(name)
		if err != nil || scopeOf(name) != r.scope {
			continue
		}
		own := declared.has(file, r.Name)
		// Macros hide declarations from an outline, so any mention in a header may be a source's replacement.
		if own && r.replacedBy(file) || code.IsHeader(name) && !code.IsHeader(r.diff.Old.Path) {
			return nil
		}
		inScope = append(inScope, file)
		mayUse := !own && !lang.Fixture.Is(name) && !lang.Vendored.Is(name)
		if mayUse && len(r.meant(in.Head, file, file.LinesUsing(r.Name))) > 0 {
			users = append(users, file)
		}
	}
	// Masking a file is slow, so linesUsing waits until there are users.
	suppliesName := func(file *code.File) bool { return r.reboundForAll(file, r.linesUsing(file)) }
	if len(users) == 0 || slices.ContainsFunc(inScope, suppliesName) {
		return nil
	}
	return r.confirm(in, users)
}

// linesUsing returns the lines of a file whose code holds the removed name, outside comments, strings and secrets.
func (r removal) linesUsing(file *code.File) []int {
	return slices.DeleteFunc(file.LinesUsing(r.Name), func(line int) bool { return !file.IsUnmasked(r.Name, line) })
}

// confirm returns the users' lines of code that mean the removed declaration, unless the name has a new source.
func (r removal) confirm(in Input, users []*code.File) []result.Evidence {
	var uses []result.Evidence
	for _, file := range users {
		lines := r.linesUsing(file)
		if r.visibleIn(file) && r.reboundIn(file, lines) {
			continue
		}
		if r.scope.gainsNames(in.Base, file) && (r.visibleIn(file) || r.isJVM()) {
			continue
		}
		for _, line := range r.meant(in.Head, file, lines) {
			uses = append(uses, cite(file, line))
		}
	}
	if r.diff.After != nil && r.scope.reach == lang.FileReach && r.scope.gainsNames(in.Base, r.diff.After) {
		return nil // it may pass the name on
	}
	slices.SortStableFunc(uses, func(a, b result.Evidence) int { return testRank(a.File) - testRank(b.File) })
	return uses
}

func testRank(file string) int {
	if lang.Test.Is(file) {
		return 1
	}
	return 0
}
