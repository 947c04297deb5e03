package review

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"reviewer/internal/redact"
	"reviewer/internal/text"
	"reviewer/review/code"
	"reviewer/review/repo"
)

// maxDataBytes is the size above which JSON, XML and YAML are data rather than configuration.
const maxDataBytes = 256 << 10

// A nameRule skips files by their lower-case path.
type nameRule struct {
	reason    string
	attribute string // in the target's .gitattributes, which overrides the names either way
	folders   []string
	names     []string
	suffixes  []string
}

var nameRules = []nameRule{
	{
		reason: "lock file", suffixes: []string{".lock", ".lockfile", ".lock.json", ".lock.hcl"},
		names: []string{"go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "package.resolved", "cartfile.resolved", "pylock.toml"},
	},
	{
		reason: "vendored", attribute: "linguist-vendored",
		folders: []string{"vendor", "node_modules", "bower_components", "third_party", "third-party", "thirdparty", "Pods", "Carthage", ".yarn"},
	},
	{
		reason: "generated", attribute: "linguist-generated", folders: []string{"__generated__"},
		suffixes: []string{
			".pb.go", ".pb.gw.go", ".pb.cc", ".pb.h", ".pb.swift", "_pb2.py", "_pb2.pyi", "_pb2_grpc.py", "_generated.go", ".gen.go", ".gen.ts",
			".generated.go", ".generated.ts", ".generated.cs", ".generated.swift", ".g.cs", ".designer.cs", ".g.dart", ".freezed.dart", ".js.map", ".css.map",
		},
	},
	{reason: "minified", suffixes: []string{".min.js", ".min.mjs", ".min.css"}},
	{reason: "dismissals", suffixes: []string{"/.reviewer/dismissed.toml"}},
	{reason: "data", suffixes: []string{".csv", ".tsv", ".jsonl", ".ndjson"}},
}

func (r nameRule) matches(file string, rules *repo.Snapshot) bool {
	if r.attribute != "" {
		if value, ok := rules.Attribute(file, r.attribute); ok {
			return value != "false"
		}
	}
	name := strings.ToLower(path.Base(file))
	return slices.Contains(r.names, name) ||
		slices.ContainsFunc(r.suffixes, func(suffix string) bool { return strings.HasSuffix("/"+strings.ToLower(file), suffix) }) ||
		slices.ContainsFunc(r.folders, func(folder string) bool { return strings.Contains("/"+file, "/"+folder+"/") })
}

// skippedByName returns the rule that skips a file unread, or "". A rule must hold for both names of a renamed file,
// so that moving a file does not hide what was done to it.
func skippedByName(f repo.FileChange, rules *repo.Snapshot, opts Options) string {
	both := func(holds func(string) bool) bool { return holds(f.Path) && (!f.Old.Exists() || holds(f.Old.Path)) }
	if f.New.Mode == repo.Submodule || f.Old.Mode == repo.Submodule && !f.New.Exists() {
		return "submodule: " + cmp.Or(f.Old.ID, "none") + " to " + cmp.Or(f.New.ID, "none")
	}
	if redact.Withheld(f.Path) || f.Old.Exists() && redact.Withheld(f.Old.Path) {
		return "withheld: it may hold credentials"
	}
	if both(rules.Encrypted) {
		return "withheld: git stores it encrypted"
	}
	for _, glob := range opts.Exclude {
		if both(func(file string) bool { return code.MatchGlob(glob, file) }) {
			return "excluded by " + glob
		}
	}
	if len(opts.Include) > 0 && both(func(file string) bool { return !matchesAny(opts.Include, file) }) {
		const maxListedBytes = 200
		return "not among the paths that include or path_filters allow: " + text.Clip(strings.Join(opts.Include, ", "), maxListedBytes)
	}
	for _, rule := range nameRules {
		if both(func(file string) bool { return rule.matches(file, rules) }) {
			return rule.reason
		}
	}
	return ""
}

// skippedByContent returns the rule that skips a file for what it holds, or "".
func skippedByContent(d *code.Diff, rules *repo.Snapshot) string {
	all := func(holds func(*code.File) bool) bool {
		return (d.Before == nil || holds(d.Before)) && (d.After == nil || holds(d.After))
	}
	_, attributeDecides := rules.Attribute(d.Path, "linguist-generated")
	switch {
	case d.Path == ".reviewer/.gitattributes" && all(func(f *code.File) bool { return slices.Equal(f.Raw(), []string{DismissalsMergeRule}) }):
		return "dismissals"
	case all(isLFSPointer):
		return "binary: a Git LFS pointer"
	case code.HasExtension(d.Path, ".json", ".geojson", ".xml", ".svg", ".yaml", ".yml") && cmp.Or(d.After, d.Before).Size > maxDataBytes:
		return "data"
	case code.HasExtension(d.Path, ".js", ".mjs", ".cjs", ".css", ".svg") && all(isMinified):
		return "minified"
	case !attributeDecides && d.Before != nil && all(saysGenerated):
		return "generated"
	}
	return ""
}

func isLFSPointer(f *code.File) bool {
	lines := f.Raw()
	return len(lines) >= 3 && f.Size < 1024 && lines[0] == "version https://git-lfs.github.com/spec/v1"
}

// isMinified goes by the usual line, so that one long literal does not hide the code around it.
func isMinified(f *code.File) bool {
	const longLine = 1000
	long := 0
	for _, line := range f.Raw() {
		if len(line) > longLine {
			long++
		}
	}
	return long > 0 && long*10 >= len(f.Raw())
}

var generatedHeader = regexp.MustCompile(`(?i)^\W*(code generated .*do not edit|@generated\b|<auto-generated|(this file (is|was) )?(auto-?|automatically )?generated\b.*do not (edit|modify))`)

func saysGenerated(f *code.File) bool {
	const headerLines = 30
	return slices.ContainsFunc(f.Raw()[:min(headerLines, len(f.Raw()))], generatedHeader.MatchString)
}
