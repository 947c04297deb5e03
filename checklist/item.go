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

// An Item is one thing to look for. One agent works on it for each shard.
type Item struct {
	ID    string `yaml:"-"` // the file's name, in lower case, with no ordering number or extension
	Title string `yaml:"title"`
	Tests bool   `yaml:"tests"` // it applies to test files too
	Text  string `yaml:"-"`
}

var (
	orderingNumber = regexp.MustCompile(`^\d+[-_ ]`)
	frontMatter    = regexp.MustCompile(`(?s)\A\s*(---[ \t]*\n(?:.*?\n)?)---[ \t]*(?:\n|\z)`)
)

// load reads the Markdown files of dir, in order of name. name stands for dir in errors.
func load(dir fs.FS, name string) ([]Item, error) {
	const hint = "a checklist is a folder with one .md file for each item"
	entries, err := fs.ReadDir(dir, ".")
	if err != nil {
		return nil, problem.New(fmt.Sprintf("cannot read the checklist %s: %v", name, errors.Unwrap(err)), hint)
	}
	var items []Item
	for _, entry := range entries {
		file := strings.ToLower(entry.Name())
		if path.Ext(file) != ".md" || file == "readme.md" || strings.HasPrefix(file, ".") {
			continue
		}
		data, err := fs.ReadFile(dir, entry.Name())
		if err != nil {
			return nil, err
		}
		item, err := Parse(filepath.Join(name, entry.Name()), data)
		if err != nil {
			return nil, err
		}
		if slices.Contains(IDs(items), item.ID) {
			return nil, problem.New(fmt.Sprintf("two items in %s are named %q", name, item.ID), "rename one of the files")
		}
		items = append(items, item)
	}
	if len(items) == 0 {
		return nil, problem.New("the checklist "+name+" has no items", hint)
	}
	return items, nil
}

// Parse reads one item: optional YAML front matter, then the instructions.
func Parse(file string, data []byte) (Item, error) {
	if len(data) > maxItemBytes {
		return Item{}, problem.New(fmt.Sprintf("%s is over %d KB", file, maxItemBytes>>10), "shorten it, or split it into several items")
	}
	id := orderingNumber.ReplaceAllString(strings.TrimSuffix(strings.ToLower(filepath.Base(file)), ".md"), "")
	item, body := Item{ID: id, Title: id}, text.Decode(data)
	if match := frontMatter.FindStringSubmatch(body); match != nil {
		decoder := yaml.NewDecoder(strings.NewReader(match[1]))
		decoder.KnownFields(true)
		if err := decoder.Decode(&item); err != nil && !errors.Is(err, io.EOF) {
			return Item{}, problem.Wrap(fmt.Errorf("%s: front matter: %w", file, err), "its keys are title (text) and tests (true or false)")
		}
		body = body[len(match[0]):]
	}
	if item.Text = strings.TrimSpace(body); item.Text == "" {
		return Item{}, problem.New(file+" has no instructions", "write what to look for, below any front matter")
	}
	return item, nil
}

// Join returns one item that asks for all that items do.
func Join(items []Item) Item {
	if len(items) == 1 {
		return items[0]
	}
	joint := Item{ID: strings.Join(IDs(items), "+"), Title: "all of the following"}
	for _, item := range items {
		joint.Text += "\n## " + item.Title + "\n" + item.Text + "\n"
	}
	joint.Text = strings.TrimSpace(joint.Text)
	return joint
}
