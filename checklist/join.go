package checklist

import (
	"slices"
	"strings"
)

// Join combines items into one, so that a single finder does the work of them all. An item stays apart if it has a
// model, files or rules of its own, or is on a panel.
func Join(items []Item) []Item { return join(items, Item.canShareFinder) }

// JoinMarked is Join for only those items that ask to be read together.
func JoinMarked(items []Item) []Item {
	return join(items, func(item Item) bool { return item.Together && item.canShareFinder() })
}

func (item Item) canShareFinder() bool {
	return item.Role == (Role{}) && item.MemberOf == "" && !item.Scoped() && !item.ShowJudge
}

// join puts the combined item in the place of its first part.
func join(items []Item, isPart func(Item) bool) []Item {
	var parts, apart []Item
	for _, item := range items {
		if isPart(item) {
			parts = append(parts, item)
		} else {
			apart = append(apart, item)
		}
	}
	if len(parts) < 2 {
		return items
	}
	combined := Item{ID: strings.Join(IDs(parts), "+"), Title: "all of the following", parts: IDs(parts)}
	for _, item := range parts {
		combined.Text += "\n## " + item.Title + "\n" + item.Text + "\n"
	}
	combined.Text = strings.TrimSpace(combined.Text)
	return slices.Insert(apart, slices.IndexFunc(items, isPart), combined)
}

// Parts returns the ids of the items that were joined into this one, or else its own.
func (item Item) Parts() []string {
	if item.parts == nil {
		return []string{item.ID}
	}
	return slices.Clone(item.parts)
}
