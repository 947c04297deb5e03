package checklist

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"reviewer/internal/problem"
	"reviewer/internal/text"
)

// maxItemBytes bounds an item's file, since its text is sent with every shard.
const maxItemBytes = 32 << 10

const keysHint = `its keys are title, for, tests, depths, when, model, provider and paths; write a list as paths: ["db/**", "*.sql"]`

// What an item can be for.
const (
	ForCode      = "code"
	ForDocuments = "documents"
)

// An Item is one thing to look for. One agent works on it for each shard.
type Item struct {
	ID    string `yaml:"-"` // the file's name, in lower case, with no ordering number or extension
	Title string `yaml:"title"`
	Tests bool   `yaml:"tests,omitempty"` // it applies to test files too
	Text  string `yaml:"-"`

	For       string     `yaml:"for,omitempty" json:",omitzero"`   // "" is ForCode
	Paths     []string   `yaml:"paths,omitempty" json:",omitzero"` // globs; it reads these files alone
	Depths    Depths     `yaml:"depths,omitempty,flow" json:"-"`
	When      *Condition `yaml:"when,omitempty" json:",omitzero"`       // nil: always due
	ShowJudge bool       `yaml:"show_judge,omitempty" json:",omitzero"` // its text is a rule that the judge must know
	Role      Role       `yaml:",inline" json:",omitzero"`              // what differs from the reviewer's

	Source   string `yaml:"-" json:"-"`         // its file; "" if it is built in
	MemberOf string `yaml:"-" json:",omitzero"` // in a panel, the id of the item that it was made from
}

// A Role says which model does one job.
type Role struct {
	Provider        string `yaml:"provider,omitempty" toml:"provider"` // an endpoint's name
	Model           string `yaml:"model,omitempty" toml:"model"`
	BackupProvider  string `yaml:"backup_provider,omitempty" toml:"backup_provider"`
	BackupModel     string `yaml:"backup_model,omitempty" toml:"backup_model"`
	ReasoningEffort string `yaml:"reasoning_effort,omitempty" toml:"reasoning_effort"`
	ServiceTier     string `yaml:"service_tier,omitempty" toml:"service_tier"`
}

// Scoped reports whether the item is only for some paths, or only for documents.
func (item Item) Scoped() bool { return len(item.Paths) > 0 || item.For == ForDocuments }

var (
	goType         = regexp.MustCompile(` in type \S+`)
	orderingNumber = regexp.MustCompile(`^\d+[-_ ]`)
	frontMatter    = regexp.MustCompile(`(?s)\A\s*(---[ \t]*\n(?:.*?\n)?)---[ \t]*(?:\n|\z)`)
)

// load reads the Markdown files of dir, in order of name. name stands for dir in errors.
func load(dir fs.FS, name string, parse func([]File) ([]Item, error)) ([]Item, error) {
	const hint = "a checklist is a folder with one .md file for each item"
	entries, err := fs.ReadDir(dir, ".")
	if err != nil {
		return nil, problem.New(fmt.Sprintf("cannot read the checklist %s: %v", name, errors.Unwrap(err)), hint)
	}
	var files []File
	for _, entry := range entries {
		if IsMarkdown(entry.Name()) {
			data, err := readStart(dir, entry.Name())
			if err != nil {
				return nil, err
			}
			files = append(files, File{filepath.Join(name, entry.Name()), data})
		}
	}
	if len(files) == 0 {
		return nil, problem.New("the checklist "+name+" has no items", hint)
	}
	return parse(files)
}

// readStart reads enough of a file to tell whether it is too long.
func readStart(dir fs.FS, name string) ([]byte, error) {
	file, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxItemBytes+1))
}

// A File is an item or a prompt as it was saved.
type File struct {
	Path string
	Data []byte
}

// IsMarkdown reports whether a file in a folder of items or prompts is one of them.
func IsMarkdown(name string) bool {
	name = strings.ToLower(name)
	return path.Ext(name) == ".md" && name != "readme.md" && !strings.HasPrefix(name, ".")
}

// IDOf returns the id of the item or prompt in a file.
func IDOf(file string) string {
	return orderingNumber.ReplaceAllString(strings.TrimSuffix(strings.ToLower(filepath.Base(file)), ".md"), "")
}

func parseAll(files []File) ([]Item, error) {
	var items []Item
	for _, file := range files {
		item, err := Parse(file.Path, file.Data)
		if err != nil {
			return nil, err
		}
		if slices.Contains(IDs(items), item.ID) {
			return nil, problem.New(fmt.Sprintf("two items in %s are named %q", filepath.Dir(file.Path), item.ID), "rename one of the files")
		}
		items = append(items, item)
	}
	return items, nil
}

// ParseCustom reads the items of one folder of a team's own. Each is a rule, so the judge is shown it.
func ParseCustom(files []File) ([]Item, error) {
	items, err := parseAll(files)
	for i := range items {
		items[i].Source, items[i].ShowJudge = files[i].Path, true
	}
	return items, err
}

// Parse reads one item: optional YAML front matter, then the instructions.
func Parse(file string, data []byte) (Item, error) {
	if len(data) > maxItemBytes {
		return Item{}, problem.New(fmt.Sprintf("%s is over %d KB", file, maxItemBytes>>10), "shorten it, or split it into several items")
	}
	item, body := Item{ID: IDOf(file), Title: IDOf(file)}, strings.ReplaceAll(text.Decode(data), "\r", "\n")
	if match := frontMatter.FindStringSubmatch(body); match != nil {
		decoder := yaml.NewDecoder(strings.NewReader(match[1]))
		decoder.KnownFields(true)
		err := decoder.Decode(&item)
		if err == nil {
			err = item.tidy()
		}
		if err != nil && !errors.Is(err, io.EOF) {
			cause := goType.ReplaceAllString(text.OneLine(strings.TrimPrefix(err.Error(), "yaml: unmarshal errors:")), "")
			return Item{}, problem.New(file+": front matter: "+cause, keysHint)
		}
		body = body[len(match[0]):]
	} else if strings.HasPrefix(strings.TrimSpace(body), "---\n") {
		return Item{}, problem.New(file+": the front matter has no end", "close it with a line of ---")
	}
	if item.Text = strings.TrimSpace(body); item.Text == "" {
		return Item{}, problem.New(file+" has no instructions", "write what to look for, below any front matter")
	}
	return item, nil
}

// tidy puts the words that ignore letter case into their one form, and checks the front matter.
func (item *Item) tidy() error {
	item.For = strings.ToLower(item.For)
	if !slices.Contains([]string{"", ForCode, ForDocuments}, item.For) {
		return fmt.Errorf("for is %s or %s, not %q", ForCode, ForDocuments, item.For)
	}
	for i, depth := range item.Depths {
		if item.Depths[i] = Depth(strings.ToLower(string(depth))); setOf[item.Depths[i]] == "" {
			return fmt.Errorf("depths are %s, %s and %s, not %q", Quick, Standard, Thorough, depth)
		}
	}
	if err := CheckGlobs(item.Paths); err != nil {
		return fmt.Errorf("paths holds %w", err)
	}
	if item.When != nil {
		return item.When.Check()
	}
	return nil
}

// Join returns items with those that need no agent of their own made into one. An item needs its own if it has a
// model, files or rules of its own, or sits on a panel.
func Join(items []Item) []Item {
	var plain, apart []Item
	for _, item := range items {
		if item.Role == (Role{}) && item.MemberOf == "" && !item.Scoped() && !item.ShowJudge {
			plain = append(plain, item)
		} else {
			apart = append(apart, item)
		}
	}
	if len(plain) < 2 {
		return items
	}
	joint := Item{ID: strings.Join(IDs(plain), "+"), Title: "all of the following"}
	for _, item := range plain {
		joint.Text += "\n## " + item.Title + "\n" + item.Text + "\n"
	}
	joint.Text = strings.TrimSpace(joint.Text)
	return append([]Item{joint}, apart...)
}
