package rules

import (
	"fmt"
	"maps"
	"path"
	"slices"

	"reviewer/checklist"
	"reviewer/internal/config"
	"reviewer/internal/glob"
	"reviewer/internal/problem"
	"reviewer/review/repo"
)

// maxFolderItems bounds the checklist items of one folder, since each costs an agent for every shard that it reads.
const maxFolderItems = 100

// AddFolders gives the settings each folder that holds a changed file and has a Dir of its own on the target.
func AddFolders(cfg *config.Config, change *repo.Change) error {
	target := Committed{change.Rules}
	for _, folder := range foldersOf(change)[1:] {
		files, err := target.List(path.Join(folder, Dir))
		if err != nil {
			return err
		}
		if len(files) == 0 {
			continue
		}
		var settings []byte
		if !cfg.HasConfigFlag() {
			settings, err = target.Read(path.Join(folder, config.RepositoryFile))
			if err != nil {
				return err
			}
		}
		if err := cfg.AddFolder(folder, settings); err != nil {
			return err
		}
	}
	return nil
}

// itemsOf returns a folder's own checklist items. Their ids start with the folder, so they replace no other item.
func itemsOf(source Source, folder string) ([]checklist.Item, error) {
	dir := path.Join(folder, Dir, ChecklistDir)
	listed, err := source.List(dir)
	if err != nil {
		return nil, err
	}
	files, err := markdownIn(source, listed, dir)
	if err != nil {
		return nil, err
	}
	if len(files) > maxFolderItems {
		return nil, problem.New(fmt.Sprintf("%s has over %d checklist items", dir, maxFolderItems),
			"merge some, or turn them into guidelines")
	}
	items, err := checklist.ParseCustom(files)
	for i := range items {
		item := &items[i]
		item.ID = folder + "/" + item.ID
		item.Folder = folder
		for j, pattern := range item.Paths {
			item.Paths[j] = glob.InFolder(folder, pattern)
		}
		if len(item.Paths) == 0 {
			item.Text += "\nThis task is only about files in " + folder + "/."
		}
	}
	return items, err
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
