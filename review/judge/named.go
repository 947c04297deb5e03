package judge

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reviewer/review/view"
)

var (
	// pointedAt matches the places that a claim names: "path:12", "path:12,30-34", or "line 12" of its own file.
	pointedAt = regexp.MustCompile(`(?i)(?:([\w./-]+\.\w+):|\blines? )(\d{1,7}(?:(?:-|, ?| and )\d{1,7}\b)*)`)
	number    = regexp.MustCompile(`\d+`)
)

// namedPlaces renders the first few places that words point at and that the prompt does not have yet.
func (j *Judge) namedPlaces(words, ownFile string, seen *view.Seen) (rendered string) {
	const maxNamed = 20
	reach := view.Reach{Function: 16, Margin: 5}
	room := 5
	for _, match := range pointedAt.FindAllStringSubmatch(words, maxNamed) {
		whole, err := j.fileNamed(cmp.Or(match[1], ownFile), ownFile)
		if err != nil {
			continue
		}
		for _, digits := range number.FindAllString(match[2], maxNamed) {
			line, _ := strconv.Atoi(digits)
			if room == 0 || line > whole.LastLine() || seen.Has(whole.Path, line) {
				continue
			}
			part := j.Change.Around(whole.PlaceAt(line), reach)
			part.Rows = slices.DeleteFunc(part.Rows, func(row view.Row) bool { return seen.Has(whole.Path, row.At) })
			seen.Add(part)
			rendered += j.Change.Heading(part.Path) + part.String()
			room--
		}
	}
	return rendered
}

// fileNamed returns the file that a claim about ownFile means by name, which may be only the end of a path.
func (j *Judge) fileNamed(name, ownFile string) (view.Listing, error) {
	if _, end, shortened := strings.Cut(name, ".../"); shortened {
		name = end
	}
	if beside, err := j.Change.Listing(path.Join(path.Dir(ownFile), name)); err == nil {
		return beside, nil
	}
	return j.Change.Resolve(name)
}
