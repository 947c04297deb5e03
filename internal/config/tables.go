package config

import "time"

// Queue holds the settings of the job runner.
type Queue struct {
	ExcludeBranches []string `toml:"exclude_branches"` // globs
	SkipMessages    []string `toml:"skip_messages"`    // text in a commit's message, in any letter case
	JobTimeout      Duration `toml:"job_timeout"`
}

// History holds the settings of the commands that read run folders.
type History struct {
	Repositories []string `toml:"repositories"` // only the user's file can set it
}

// Fix holds the settings of the commands that edit.
type Fix struct {
	Author    string   `toml:"author"` // "Name <address>"; "" is git's own
	CoAuthors []string `toml:"co_authors"`
}

func defaultQueue() Queue {
	return Queue{SkipMessages: []string{"[skip review]", "fixup!", "squash!"}, JobTimeout: Duration(30 * time.Minute)}
}
