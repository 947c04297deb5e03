package policy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"reviewer/internal/config"
	"reviewer/internal/text"
	"reviewer/review"
	"reviewer/review/repo"
)

// maxGuidelineBytes of a file are kept, which is more than any prompt takes.
const maxGuidelineBytes = 64 << 10

// onlyImports is a file that does no more than point to others, as a CLAUDE.md of "@AGENTS.md" does.
var onlyImports = regexp.MustCompile(`\A(\s*@\S+)*\z`)

// Rules returns the instructions in the settings, then the target's guideline files that a change falls under.
func Rules(cfg *config.Config, change *repo.Change) ([]review.Rule, error) {
	var rules []review.Rule
	for _, name := range slices.Sorted(maps.Keys(cfg.Instructions)) {
		i := cfg.Instructions[name]
		rules = append(rules, review.Rule{Source: cmp.Or(i.Source, "instructions."+name), Text: strings.TrimSpace(i.Text), Paths: i.Paths})
	}
	for _, folder := range foldersOf(change) {
		var seen []string
		for _, name := range cfg.Run.GuidelineFiles {
			if folder != "" && strings.Contains(name, "/") {
				continue
			}
			file := path.Join(folder, name)
			data, err := Committed{Snapshot: change.Rules}.Read(file)
			if errors.Is(err, repo.ErrTooLarge) {
				return nil, fmt.Errorf("%w, which is too much for guidelines", err)
			} else if err != nil {
				return nil, err
			}
			if data == nil {
				continue
			}
			body := text.Clip(strings.TrimSpace(text.Decode(data)), maxGuidelineBytes)
			if !onlyImports.MatchString(body) && !slices.Contains(seen, body) {
				seen, rules = append(seen, body), append(rules, review.Rule{Source: file, Text: body, Folder: folder})
			}
		}
	}
	return rules, nil
}

// foldersOf returns "" for the root, and every folder that holds a changed file, in order.
func foldersOf(change *repo.Change) []string {
	folders := map[string]bool{"": true}
	for _, f := range change.Files {
		for _, name := range []string{f.Old.Path, f.New.Path} {
			for folder := path.Dir(name); folder != "." && !folders[folder]; folder = path.Dir(folder) {
				folders[folder] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// ChangedRules returns a note if the change edits files of rules, and so is not reviewed under its own version of them.
// ownSettings says that --config stands in for the repository's settings.
func ChangedRules(cfg *config.Config, change *repo.Change, ownSettings bool) []string {
	isRules := func(name string) bool {
		return name == config.RepositoryFile && !ownSettings || slices.Contains(config.CodeRabbitFiles, name) ||
			path.Dir(name) == Dir+"/"+ChecklistDir || path.Dir(name) == Dir+"/"+PromptsDir ||
			slices.Contains(cfg.Run.GuidelineFiles, name) || slices.Contains(cfg.Run.GuidelineFiles, path.Base(name))
	}
	var changed []string
	for _, f := range change.Files {
		if at := slices.IndexFunc([]string{f.Path, f.Old.Path}, isRules); at >= 0 {
			changed = append(changed, []string{f.Path, f.Old.Path}[at])
		}
	}
	if len(changed) == 0 {
		return nil
	}
	const maxListedBytes = 300
	return []string{"the change edits its own rules (" + text.Clip(strings.Join(changed, ", "), maxListedBytes) +
		"), so the target's were used; to try new ones before they are merged, pass --config FILE or --checklist DIR"}
}
