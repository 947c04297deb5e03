package rules

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
)

// maxImportHops is how far a chain of imports is followed, as in Claude Code.
const maxImportHops = 5

var (
	// anImport is @ and a path, at the start of a word. A blank in the path has a backslash before it.
	anImport = regexp.MustCompile(`(?:^|[\s\p{Zs}(*_>])@((?:\\ |[^\s\p{Zs}])+)`)
	// onlyImports is a file that does no more than point to others, as a CLAUDE.md of "@AGENTS.md" does.
	onlyImports = regexp.MustCompile(`\A(\s*@\S+)*\z`)

	codeFence = regexp.MustCompile("^[ \t>]*(`{3,}|~{3,})([^`]*)$")
	// A comment with no end takes the rest of the file. Otherwise each <!-- would search all of that again.
	codeOrComment = regexp.MustCompile("``[^\n]*?``|`[^`\n]*`|(?s:<!--.*?(?:-->|$))")
)

// addWithImports adds a file, and the files that it imports.
func (c *collector) addWithImports(name string, in scope) {
	if file := c.read(name); file.text != "" {
		c.addImporter(name, file, in)
	}
}

// addImporter adds a file that has been read, and then its imports, nearest first, for the same files.
func (c *collector) addImporter(name string, file guidelineFile, in scope) {
	type imported struct {
		guidelineFile
		name string
		hops int
	}
	queue := []imported{{file, name, 0}}
	seen := map[string]bool{name: true, file.path: true}
	for i := 0; i < len(queue); i++ {
		from := queue[i]
		if !onlyImports.MatchString(from.text) {
			c.add(from.name, from.text, in)
		}
		for _, written := range importsIn(from.text) {
			next := path.Join(path.Dir(from.path), written)
			if seen[next] {
				continue
			}
			seen[next] = true
			switch {
			case path.IsAbs(written) || strings.HasPrefix(written, "~") || !fs.ValidPath(next):
				c.noteLostImport(from.name, written, "it is outside the repository")
			case from.hops == maxImportHops:
				c.noteLostImport(from.name, written, "imports are followed 5 deep")
			case c.read(next).text != "":
				queue = append(queue, imported{c.read(next), next, from.hops + 1})
			default:
				if _, exists := c.files[next]; !exists {
					c.noteLostImport(from.name, written, "the target has no such file")
				}
			}
		}
	}
}

// noteLostImport speaks only of Markdown files, since @ also starts the names of people, packages and decorators.
func (c *collector) noteLostImport(from, written, why string) {
	if strings.EqualFold(path.Ext(written), ".md") {
		c.note("%s: @%s is not read: %s", from, written, why)
	}
}

// importsIn returns the paths that a Markdown text imports. Code and comments import nothing.
func importsIn(markdown string) []string {
	var paths []string
	prose := codeOrComment.ReplaceAllString(withoutCodeBlocks(markdown), " ")
	for _, match := range anImport.FindAllStringSubmatch(prose, -1) {
		written, _, _ := strings.Cut(match[1], "#")
		written = strings.TrimRight(written, `.,;:!?)*_"'`) // the end of the sentence or of its markup
		if written != "" {
			paths = append(paths, strings.ReplaceAll(written, `\ `, " "))
		}
	}
	return paths
}

func withoutCodeBlocks(markdown string) string {
	var prose strings.Builder
	openFence := ""
	for line := range strings.Lines(markdown) {
		fence := codeFence.FindStringSubmatch(line)
		switch {
		case openFence == "" && fence != nil:
			openFence = fence[1]
		case openFence == "":
			prose.WriteString(line)
		case fence != nil && strings.HasPrefix(fence[1], openFence) && strings.TrimSpace(fence[2]) == "":
			openFence = ""
		}
	}
	return prose.String()
}
