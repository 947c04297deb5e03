package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"reviewer/internal/config"
	"reviewer/internal/glob"
	"reviewer/review/lang"
)

// A toolFiles is one kind of rule file of another tool.
type toolFiles struct {
	place    string // a file, or with an ending, the folder whose files at any depth are meant
	ending   string
	rootOnly bool // else every folder can have its own, for the files in it
	imports  bool // @path brings in that file
	// applies reads the front matter. With no globs, the rule is for every file. If it is nil, there is no front matter.
	applies func(frontMatter) (globs []string, unasked bool)
}

var otherTools = []toolFiles{
	{place: ".claude/CLAUDE.md", imports: true},
	{place: ".claude/rules", ending: ".md", imports: true, applies: claudeApplies},
	{place: ".github/copilot-instructions.md", rootOnly: true},
	{place: ".github/instructions", ending: ".instructions.md", rootOnly: true, applies: copilotApplies},
	{place: ".cursorrules"},
	{place: ".cursor/rules", ending: ".mdc", applies: cursorApplies},
}

func claudeApplies(f frontMatter) ([]string, bool) { return f["paths"], true }

func copilotApplies(f frontMatter) ([]string, bool) {
	return f["applyto"], len(f["applyto"]) > 0 && !f.has("excludeagent", "code-review")
}

func cursorApplies(f frontMatter) ([]string, bool) {
	if f.has("alwaysapply", "true") {
		return nil, true
	}
	return f["globs"], len(f["globs"]) > 0
}

// holds reports whether a file, in whichever folder, is of this kind.
func (t toolFiles) holds(name string) bool {
	if t.ending == "" {
		return strings.HasSuffix("/"+name, "/"+t.place)
	}
	return strings.Contains("/"+name, "/"+t.place+"/") && strings.HasSuffix(strings.ToLower(name), t.ending)
}

func isOtherToolsFile(name string) bool {
	return slices.ContainsFunc(otherTools, func(t toolFiles) bool { return t.holds(name) })
}

// addOtherTools adds the rule files that other tools keep in one folder.
func (c *collector) addOtherTools(folder string) {
	for _, tool := range otherTools {
		if tool.rootOnly && folder != "" {
			continue
		}
		names := []string{path.Join(folder, tool.place)}
		if tool.ending != "" {
			listed, err := c.target.List(names[0])
			c.err = cmp.Or(c.err, err)
			names = listed
		}
		for _, name := range names {
			if !tool.holds(name) {
				continue
			}
			if err := c.addToolFile(tool, name, folder); err != nil {
				c.note("%s is left out of the guidelines, since %v", name, err)
			}
		}
	}
}

// addToolFile adds one file if its tool would apply it unasked. The error says what is wrong with the file.
func (c *collector) addToolFile(tool toolFiles, name, folder string) error {
	file := c.read(name)
	in := scope{folder: folder}
	if tool.applies != nil {
		keys, body, err := splitFrontMatter(file.text)
		if err != nil {
			return err
		}
		globs, unasked := tool.applies(keys)
		if !unasked {
			return nil
		}
		if len(globs) > maxRuleGlobs {
			return fmt.Errorf("it has over %d globs", maxRuleGlobs)
		}
		if err := glob.Check(globs...); err != nil {
			return fmt.Errorf("it holds %w", err)
		}
		file.text = body
		in.paths = pathsIn(folder, globs)
	}
	if tool.imports {
		c.addImporter(name, file, in)
	} else {
		c.add(name, file.text, in)
	}
	return nil
}

// pathsIn confines a rule's globs to its folder. It returns nil if they match every file.
func pathsIn(folder string, globs []string) []string {
	var paths []string
	for _, pattern := range globs {
		if slices.Contains([]string{"*", "**", "**/*"}, pattern) {
			return nil
		}
		if strings.HasPrefix(pattern, "!") {
			continue // a rule that reaches a file too many loses nothing
		}
		if rest, fromRoot := strings.CutPrefix(pattern, folder+"/"); fromRoot && folder != "" {
			pattern = glob.AtRoot(rest)
		}
		paths = append(paths, glob.InFolder(folder, pattern))
	}
	return paths
}

// addCodeGuidelines adds the files that CodeRabbit's code_guidelines names.
func (c *collector) addCodeGuidelines(patterns []config.GuidelinePattern) {
	if len(patterns) == 0 {
		return
	}
	entries, err := c.target.Entries()
	c.err = cmp.Or(c.err, err)
	for _, pattern := range patterns {
		for _, files := range pattern.Files {
			files = strings.TrimPrefix(path.Clean("/"+files), "/")
			found := false
			for _, entry := range entries {
				if doublestar.MatchUnvalidated(files, entry.Path) {
					found = true
					c.addCodeGuideline(entry.Path, pattern.ApplyTo)
				}
			}
			if !found && !strings.Contains(files, "*") {
				c.note("code_guidelines names %s, which the target does not have", files)
			}
		}
	}
}

func (c *collector) addCodeGuideline(name string, applyTo []string) {
	switch {
	case len(applyTo) > 0:
		c.add(name, c.read(name).text, scope{paths: applyTo})
	case !isOtherToolsFile(name): // those have their own scope
		c.add(name, c.read(name).text, scope{folder: c.folderRuledBy(name)})
	}
}

// folderRuledBy returns the folder that a guideline file is for. That is its own, unless that is a place for documents
// or settings, such as docs or .github, where a guideline is meant for the code around it.
func (c *collector) folderRuledBy(name string) string {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		base := path.Base(folder)
		if base == "docs" || base == "doc" || strings.HasPrefix(base, ".") {
			continue
		}
		files, err := c.target.List(folder)
		c.err = cmp.Or(c.err, err)
		if slices.ContainsFunc(files, lang.Source.Is) {
			return folder
		}
	}
	return ""
}
