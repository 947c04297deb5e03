package config

import (
	"path"
	"slices"
	"strings"

	"reviewer/internal/glob"
)

// A Folder is what the .reviewer folder of one part of a monorepo says about the files in that part.
type Folder struct {
	Path           string
	Exclude        []string       // globs from the repository's root, which match only below Path
	Instructions   []Instructions // their globs are like those of Exclude
	GuidelineFiles []string       // counted from Path
}

// folderKeys are all that a folder's settings can hold. The others are about a review as a whole.
var folderKeys = []string{"run.exclude", "run.guidelines", "run.guideline_files", "instructions"}

// AddFolder takes in a folder that has rules of its own. data is its config.toml, or nil if it has none.
func (c *Config) AddFolder(dir string, data []byte) error {
	name := path.Join(dir, RepositoryFile)
	doc, err := ParseTOML(name, data)
	if err != nil {
		return err
	}
	s, err := decodeSource(doc)
	if err != nil {
		return err
	}
	folder := Folder{Path: dir, Exclude: inFolder(dir, s.Run.Exclude), GuidelineFiles: s.Run.GuidelineFiles}
	if s.Run.Guidelines != "" {
		folder.Instructions = append(folder.Instructions, Instructions{Text: s.Run.Guidelines, Source: name})
	}
	for _, key := range names(s.Instructions) {
		instructions := s.Instructions[key]
		instructions.Paths = inFolder(dir, instructions.Paths)
		instructions.Source = name + " (instructions." + key + ")"
		folder.Instructions = append(folder.Instructions, instructions)
	}
	c.Folders = append(c.Folders, folder)
	c.noteIgnoredInFolder(s)
	return nil
}

func (c *Config) noteIgnoredInFolder(s source) {
	values := s.allValues()
	var ignored []string
	for _, d := range definitions {
		key := keyText(d.path())
		if !slices.Contains(folderKeys, key) && anySet(values, d.path()) {
			ignored = append(ignored, key)
		}
	}
	if s.Judge != (Role{}) {
		ignored = append(ignored, "judge")
	}
	if len(ignored) > 0 {
		c.Notes = append(c.Notes,
			s.name+": ignored, since a folder gives only excludes and guidelines: "+strings.Join(ignored, ", "))
	}
}

func inFolder(dir string, globs []string) []string {
	var confined []string
	for _, pattern := range globs {
		confined = append(confined, glob.InFolder(dir, pattern))
	}
	return confined
}

// FolderExcludes returns the excludes of all folders.
func (c *Config) FolderExcludes() []string {
	var globs []string
	for _, folder := range c.Folders {
		globs = append(globs, folder.Exclude...)
	}
	return globs
}
