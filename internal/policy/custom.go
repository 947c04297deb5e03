package policy

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"reviewer/checklist"
	"reviewer/internal/config"
)

// Where items and prompts stand, below Dir in a repository and below the user's own folder.
const (
	Dir          = ".reviewer"
	ChecklistDir = "checklist"
	PromptsDir   = "prompts"
)

// Settings adds a repository's files of settings to sources.
func Settings(rules Source, sources *config.Sources) (err error) {
	for _, name := range config.CodeRabbitFiles {
		if sources.CodeRabbit.Data == nil && err == nil {
			sources.CodeRabbit.Path = name
			sources.CodeRabbit.Data, err = rules.Read(name)
		}
	}
	if err == nil && sources.File == "" {
		sources.Repository, err = rules.Read(config.RepositoryFile)
	}
	return err
}

// Custom is what the user and a repository have added to the checklist.
type Custom struct {
	Items   []checklist.Item  // the user's, then the repository's
	Prompts checklist.Prompts // the built-in ones, with theirs in place
	// PromptFiles has, by name, where each replaced prompt stands.
	PromptFiles map[string]string
}

// ReadCustom reads the items and prompts in the user's folder, unless that is "", and in rules, unless that is nil.
func ReadCustom(userDir string, rules Source) (*Custom, error) {
	c := &Custom{Prompts: checklist.DefaultPrompts(), PromptFiles: map[string]string{}}
	if userDir != "" {
		if err := c.add(own{}, filepath.ToSlash(userDir)); err != nil {
			return nil, err
		}
	}
	if rules == nil {
		return c, nil
	}
	return c, c.add(rules, Dir)
}

func (c *Custom) add(source Source, dir string) error {
	itemDir, promptDir := path.Join(dir, ChecklistDir), path.Join(dir, PromptsDir)
	listed, err := source.List(itemDir, promptDir)
	if err != nil {
		return err
	}
	files, err := markdownIn(source, listed, itemDir)
	if err != nil {
		return err
	}
	items, err := checklist.ParseCustom(files)
	if err != nil {
		return err
	}
	c.Items = append(c.Items, items...)
	if files, err = markdownIn(source, listed, promptDir); err != nil {
		return err
	}
	for _, file := range files {
		if err := c.Prompts.Override(file); err != nil {
			return err
		}
		c.PromptFiles[checklist.IDOf(file.Path)] = file.Path
	}
	return nil
}

// IsForeign reports whether a repository, whose work tree is root, may have written an item. That includes the items of
// a --checklist folder in the work tree, which the branch under review can edit.
func IsForeign(item checklist.Item, root string) bool {
	if item.Source == "" || strings.HasPrefix(item.Source, Dir+"/") {
		return item.Source != ""
	}
	folder, err := filepath.Abs(filepath.Dir(item.Source))
	resolved, _ := filepath.EvalSymlinks(folder) // "" lies in no root
	return err != nil || slices.ContainsFunc([]string{folder, resolved}, func(dir string) bool {
		relative, err := filepath.Rel(root, dir)
		return err == nil && filepath.IsLocal(relative)
	})
}
