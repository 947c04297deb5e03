package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"reviewer/internal/config"
	"reviewer/internal/redact"
	"reviewer/internal/text"
	"reviewer/review"
	"reviewer/review/repo"
)

// Limits on the guideline files of one review.
const (
	maxGuidelineBytes  = 1 << 20 // of one file
	maxGuidelinesBytes = 8 << 20
	maxGuidelineFiles  = 1000
	maxRuleGlobs       = 1000 // in the front matter of one file
	maxNotes           = 10
)

// Guidelines are the rules in prose that a change falls under.
type Guidelines struct {
	Rules []review.Rule
	Notes []string // about files that could not be used
}

// ReadGuidelines returns the instructions in the settings, then the target's guideline files that a change falls under.
func ReadGuidelines(cfg *config.Config, change *repo.Change) (Guidelines, error) {
	c := &collector{target: Committed{change.Rules}, files: map[string]guidelineFile{}}
	for _, name := range slices.Sorted(maps.Keys(cfg.Instructions)) {
		instructions := cfg.Instructions[name]
		instructions.Source = cmp.Or(instructions.Source, "instructions."+name)
		c.addInstructions(instructions, "")
	}
	for _, folder := range foldersOf(change) {
		for _, name := range cfg.Run.GuidelineFiles {
			if folder == "" || !strings.Contains(name, "/") { // a name with a slash is a path from the root
				c.addWithImports(path.Join(folder, name), scope{folder: folder})
			}
		}
		if readsOtherTools(cfg) {
			c.addOtherTools(folder)
		}
	}
	for _, folder := range cfg.Folders {
		for _, instructions := range folder.Instructions {
			c.addInstructions(instructions, folder.Path)
		}
		for _, name := range folder.GuidelineFiles {
			c.addWithImports(path.Join(folder.Path, name), scope{folder: folder.Path})
		}
	}
	if readsOtherTools(cfg) {
		c.addCodeGuidelines(cfg.CodeRabbit.Guidelines)
	}
	return c.Guidelines, c.err
}

// readsOtherTools is false for guideline_files = [], which asks for no files at all.
func readsOtherTools(cfg *config.Config) bool { return len(cfg.Run.GuidelineFiles) > 0 }

// A scope is the files that a rule is for. Its fields are those of review.Rule.
type scope struct {
	folder string
	paths  []string
}

// A guidelineFile is a file's text. It is zero if the file is missing or cannot be used.
type guidelineFile struct {
	path string // after links
	text string
}

// A collector gathers guidelines. It keeps the first error, so that its callers need not check each read.
type collector struct {
	Guidelines
	target Committed
	err    error

	files     map[string]guidelineFile // by the name that was asked for; only those that exist
	bytesRead int
}

func (c *collector) note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if len(c.Notes) < maxNotes && !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

func (c *collector) addInstructions(instructions config.Instructions, folder string) {
	c.Rules = append(c.Rules, review.Rule{
		Source: instructions.Source,
		Text:   strings.TrimSpace(instructions.Text),
		Paths:  instructions.Paths,
		Folder: folder,
	})
}

// add adds a rule, unless its files already get the same text, as they do from a link or from a copy for another tool.
func (c *collector) add(source, body string, in scope) {
	isRepeat := func(rule review.Rule) bool {
		coversFolder := rule.Folder == "" || strings.HasPrefix(in.folder+"/", rule.Folder+"/")
		return rule.Text == body && coversFolder && (rule.Paths == nil || slices.Equal(rule.Paths, in.paths))
	}
	if body != "" && !slices.ContainsFunc(c.Rules, isRepeat) {
		c.Rules = append(c.Rules, review.Rule{Source: source, Text: body, Paths: in.paths, Folder: in.folder})
	}
}

// read returns a file of the target. One that exists but cannot be used gets a note.
func (c *collector) read(name string) guidelineFile {
	if file, known := c.files[name]; known || c.err != nil {
		return file
	}
	entry, err := c.target.follow(name)
	if err != nil || !entry.Exists() {
		c.err = err
		return guidelineFile{}
	}
	if len(c.files) >= maxGuidelineFiles || c.bytesRead > maxGuidelinesBytes {
		c.note("some guideline files are left out: the limit is %d files or %d MB",
			maxGuidelineFiles, maxGuidelinesBytes>>20)
		return guidelineFile{}
	}
	c.files[name] = guidelineFile{}
	if c.target.Withheld(entry.Path) {
		c.note("%s is left out of the guidelines, since it may hold credentials", name)
		return guidelineFile{}
	}
	data, err := c.target.Snapshot.Read(entry.Path)
	if errors.Is(err, repo.ErrTooLarge) || len(data) > maxGuidelineBytes {
		c.note("%s is left out of the guidelines, since it is over %d MB", name, maxGuidelineBytes>>20)
		return guidelineFile{}
	}
	c.err = err
	c.bytesRead += len(data)
	body := strings.TrimSpace(strings.ReplaceAll(text.Decode(data), "\r", "\n"))
	if strings.ContainsRune(body, 0) {
		c.note("%s is left out of the guidelines, since it is not text", name)
		return guidelineFile{}
	}
	// An import can be any file, and only its path tells where its syntax puts a secret.
	c.files[name] = guidelineFile{path: entry.Path, text: redact.MaskFile(entry.Path, body)}
	return c.files[name]
}
