// Package agents connects coding agents to reviews: it installs their stop hooks and skills, and answers the stop
// hook with the open findings.
package agents

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An Agent is a coding agent's conventions. Paths are slash-separated.
type Agent struct {
	Name, Title string
	// Next is what the user must still do after installing, or "".
	Next string

	folder      string // its settings, in the home folder
	folderVar   string // the variable that names that folder
	parentVar   string // the variable that stands in for the folder above it
	hookFile    string // in folder
	projectFile string // from a repository's root; "" if a repository cannot have hooks
	ownSkills   bool   // it reads skills in folder, and not in sharedSkills

	format hookFormat // of hookFile and projectFile
	// A file of this name beside the hook file is read in its place, if it exists.
	overridingFile   string
	overridingFormat hookFormat

	alwaysSaysForced bool // its stop_hook_active is true at every stop
	reply            func(message string) reply
}

// Names lists the agents that Named knows.
func Names() string {
	var names []string
	for _, a := range known {
		names = append(names, a.Name)
	}
	return strings.Join(names, ", ")
}

// Named returns an agent by its name or its title: "claude", "Claude Code" or "claude-code".
func Named(name string) (Agent, bool) {
	name = strings.ReplaceAll(strings.TrimSpace(name), "-", " ")
	at := slices.IndexFunc(known, func(a Agent) bool {
		return strings.EqualFold(name, a.Name) || strings.EqualFold(name, a.Title)
	})
	if at < 0 {
		return Agent{}, false
	}
	return known[at], true
}

// A Scope says whose files to change: the user's, or with Project set those of one repository.
type Scope struct {
	Home    string
	Getenv  func(string) string
	Project string // the root of a work tree
}

func (a Agent) folderIn(s Scope) string {
	switch {
	case s.Project != "":
		return filepath.Join(s.Project, a.folder)
	case a.folderVar != "" && s.Getenv(a.folderVar) != "":
		return s.Getenv(a.folderVar)
	case a.parentVar != "" && s.Getenv(a.parentVar) != "":
		return filepath.Join(s.Getenv(a.parentVar), path.Base(a.folder))
	}
	return filepath.Join(s.Home, filepath.FromSlash(a.folder))
}

// HookFile returns the file in which the agent looks for hooks.
func (a Agent) HookFile(s Scope) string { return a.hookFiles(s)[0].path }

// A hookFile is a file that may hold our hook.
type hookFile struct {
	path   string
	format hookFormat
	keep   bool // even if it is empty, since that it exists has a meaning
}

// hookFiles returns the file that the agent reads, and then any that it overrides.
func (a Agent) hookFiles(s Scope) []hookFile {
	usual := hookFile{path: filepath.Join(a.folderIn(s), filepath.FromSlash(a.hookFile)), format: a.format}
	if s.Project != "" {
		usual.path = filepath.Join(s.Project, filepath.FromSlash(a.projectFile))
	}
	if a.overridingFile != "" {
		beside := filepath.Join(filepath.Dir(usual.path), a.overridingFile)
		overriding := hookFile{path: beside, format: a.overridingFormat, keep: true}
		if _, err := os.Lstat(overriding.path); err == nil {
			return []hookFile{overriding, usual}
		}
	}
	return []hookFile{usual}
}
