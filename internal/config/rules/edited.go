package rules

import (
	"path"
	"slices"
	"strings"

	"reviewer/internal/config"
	"reviewer/internal/text"
	"reviewer/review/repo"
)

// EditNotes returns a note if the change edits rule files, since it is not reviewed under its own version of them.
func EditNotes(cfg *config.Config, guidelines Guidelines, change *repo.Change) []string {
	sources := map[string]bool{}
	for _, rule := range guidelines.Rules {
		sources[rule.Source] = true
	}
	var edited []string
	for _, file := range change.Files {
		switch {
		case isRuleFile(cfg, file.Path) || sources[file.Path]:
			edited = append(edited, file.Path)
		case isRuleFile(cfg, file.Old.Path) || sources[file.Old.Path]:
			edited = append(edited, file.Old.Path)
		}
	}
	if len(edited) == 0 {
		return nil
	}
	const maxListedBytes = 300
	listed := text.Clip(strings.Join(edited, ", "), maxListedBytes)
	return []string{"the change edits its own rules (" + listed + "), so the target's were used; " +
		"to try new ones before they are merged, commit them, edit some code and run reviewer --dirty"}
}

// isRuleFile reports whether a review reads the file at a path for its rules, or would if the target had it.
func isRuleFile(cfg *config.Config, name string) bool {
	folder := path.Dir(name)
	return strings.HasSuffix("/"+name, "/"+config.RepositoryFile) && !cfg.HasConfigFlag() ||
		slices.Contains(config.CodeRabbitFiles, name) ||
		strings.HasSuffix("/"+folder, "/"+path.Join(Dir, ChecklistDir)) ||
		folder == path.Join(Dir, PromptsDir) ||
		slices.Contains(cfg.Run.GuidelineFiles, name) ||
		slices.Contains(cfg.Run.GuidelineFiles, path.Base(name)) ||
		readsOtherTools(cfg) && isOtherToolsFile(name)
}
