// Package checklist holds what models are asked: the checklist items and the prompts, as Markdown.
package checklist

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"reviewer/internal/problem"
)

//go:embed sets prompts
var builtIn embed.FS

// Depth is how hard a review looks.
type Depth string

// The depths.
const (
	Quick    Depth = "quick"
	Standard Depth = "standard"
	Thorough Depth = "thorough"
)

var setOf = map[Depth]string{Quick: "single", Standard: "grouped", Thorough: "full"}

// A Choice says which items a review runs.
type Choice struct {
	Depth Depth
	From  string   // a folder of items, or a built-in set's name, in place of the depth's set
	Only  []string // item ids; without From, those of any built-in set
}

// Select returns the chosen items. The first one also reads the files that no other applies to.
func Select(c Choice) ([]Item, error) {
	items, err := c.set()
	if err != nil || len(c.Only) == 0 {
		return items, err
	}
	if c.From == "" {
		for _, depth := range []Depth{Thorough, Standard, Quick} {
			more, err := builtInSet(setOf[depth])
			if err != nil {
				return nil, err
			}
			items = append(items, more...)
		}
	}
	return pick(items, c.Only)
}

func (c Choice) set() ([]Item, error) {
	if c.From == "" {
		return builtInSet(setOf[c.Depth])
	}
	if _, err := os.Stat(c.From); err != nil {
		if items, err := builtInSet(c.From); err == nil {
			return items, nil
		}
	}
	return load(os.DirFS(c.From), c.From)
}

func builtInSet(name string) ([]Item, error) {
	set, err := fs.Sub(builtIn, "sets/"+name)
	if err != nil {
		return nil, err
	}
	return load(set, name)
}

func pick(items []Item, ids []string) ([]Item, error) {
	var picked []Item
	for _, id := range ids {
		named := func(item Item) bool { return strings.EqualFold(item.ID, strings.TrimSpace(id)) }
		at := slices.IndexFunc(items, named)
		if at < 0 {
			known := slices.Compact(slices.Sorted(slices.Values(IDs(items))))
			return nil, problem.New(fmt.Sprintf("no checklist item is named %q", id), "choose from "+strings.Join(known, ", "))
		}
		if !slices.ContainsFunc(picked, named) {
			picked = append(picked, items[at])
		}
	}
	return picked, nil
}

// IDs returns the ids of items, in order.
func IDs(items []Item) []string {
	ids := make([]string, len(items))
	for i, item := range items {
		ids[i] = item.ID
	}
	return ids
}
