package rerun

import (
	"slices"
	"strings"

	"reviewer/review/account"
	"reviewer/review/code"
	"reviewer/review/result"
	"reviewer/review/source"
	"reviewer/review/view"
)

// An anchor is something that can be found again in a later version of a file, to tell whether its order has changed:
// a unit, a function, or an unchanged line outside functions.
type anchor struct {
	key   string
	unit  int  // the index of the unit that it is part of, or -1
	added bool // it is a function that the change adds
}

// anchorsOf returns a file's anchors in order. Those that stand twice say nothing of order, and are left out.
func anchorsOf(rows []view.Row, file *code.File, units []account.Unit) []anchor {
	around := account.SurroundingsOf(rows, file)
	var anchors []anchor
	count := map[string]int{}
	add := func(a anchor) {
		anchors = append(anchors, a)
		count[a.key]++
	}
	next := 0
	for i, row := range rows {
		for next < len(units) && units[next].To <= i {
			next++
		}
		within := -1
		if next < len(units) && units[next].From <= i {
			within = next
		}
		function, inFunction := account.FunctionAt(file, row.At)
		if within >= 0 && units[within].From == i && !units[within].IsBlank() {
			isNew := !slices.ContainsFunc(rows[i:units[within].To], func(r view.Row) bool { return r.Mark != view.Added })
			add(anchor{key: units[within].Digest, unit: within, added: isNew && units[within].IsFunction})
		}
		switch {
		case row.Mark == view.Removed:
		case inFunction && function.Start == row.At:
			add(anchor{key: result.Digest(append(around.Headings(i), function.Name)...), unit: within})
		case !inFunction && within < 0 && len(strings.TrimSpace(row.Text)) > len("});"):
			add(anchor{key: result.Digest(source.Plain(row.Text)), unit: within})
		}
	}
	return slices.DeleteFunc(anchors, func(a anchor) bool { return count[a.key] > 1 })
}

// orderOf returns what a result keeps of the anchors: those of units, and their neighbours.
func orderOf(anchors []anchor) (keys []string) {
	for i := range anchors {
		if slices.ContainsFunc(anchors[max(0, i-1):min(i+2, len(anchors))], func(a anchor) bool { return a.unit >= 0 }) {
			keys = append(keys, anchors[i].key)
		}
	}
	return keys
}

// beforeAdded returns the anchor before each added function. Only such a function can stand anywhere; other units
// stand where the base has them.
func beforeAdded(anchors []anchor) (keys []string) {
	for i, a := range anchors {
		if a.added && i > 0 {
			keys = append(keys, anchors[i-1].key)
		}
	}
	return keys
}

// movedUnits returns the units that have another neighbour now, among the anchors that both runs know.
func movedUnits(anchors []anchor, earlier []string) map[int]bool {
	present := map[string]bool{}
	for _, a := range anchors {
		present[a.key] = true
	}
	rank := map[string]int{}
	for _, key := range earlier {
		if present[key] {
			rank[key] = len(rank)
		}
	}
	common := slices.DeleteFunc(slices.Clone(anchors), func(a anchor) bool {
		_, known := rank[a.key]
		return !known
	})
	moved := map[int]bool{}
	for i := 1; i < len(common); i++ {
		if rank[common[i].key] != rank[common[i-1].key]+1 {
			moved[common[i-1].unit] = true
			moved[common[i].unit] = true
		}
	}
	return moved
}
