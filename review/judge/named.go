package judge

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"reviewer/review/result"
	"reviewer/review/view"
)

var (
	// pointedAt matches the places that a claim names: "path:12", "path:12,30-34", or "line 12" of its own file.
	pointedAt = regexp.MustCompile(`(?i)(?:([\w./-]+\.\w+):|\blines? )(\d{1,7}(?:(?:-|, ?| and )\d{1,7}\b)*)`)
	number    = regexp.MustCompile(`\d+`)
)

// namedPlaces renders the first few places that claims point at and that the prompt does not have yet.
func (j *Judge) namedPlaces(claims []*Claim, seen *view.Seen) (rendered string) {
	reach := view.Reach{Function: 24, Margin: 7}
	room := 5
	for _, claim := range claims {
		for _, named := range placesIn(claim.words()) {
			if room == 0 {
				return rendered
			}
			whole, err := j.fileNamed(claim, named)
			if err != nil || named.Line > whole.LastLine() || seen.Has(whole.Path, named.Line) {
				continue
			}
			part := j.Change.Around(whole.PlaceAt(named.Line), reach)
			part.Rows = slices.DeleteFunc(part.Rows, func(row view.Row) bool { return seen.Has(whole.Path, row.At) })
			seen.Add(part)
			rendered += j.Change.Heading(part.Path) + part.String()
			room--
		}
	}
	return rendered
}

// placesIn returns the places that words name. File is as it is written there, or "" for a bare line number.
func placesIn(words string) []result.Place {
	const maxNamed = 20
	var places []result.Place
	for _, match := range pointedAt.FindAllStringSubmatch(words, maxNamed) {
		for _, digits := range number.FindAllString(match[2], maxNamed) {
			line, _ := strconv.Atoi(digits)
			places = append(places, result.Place{File: match[1], Line: line})
		}
	}
	return places
}

// fileNamed returns the file that a claim means by a name, which may be only the end of a path. Many files can end
// that way, so one in which its finder saw that very line comes first.
func (j *Judge) fileNamed(claim *Claim, named result.Place) (view.Listing, error) {
	name := cmp.Or(named.File, claim.Place.Path)
	if _, end, shortened := strings.Cut(name, ".../"); shortened {
		name = end
	}
	if claim.Seen != nil {
		paths := view.EndingIn(claim.Seen.PathsWithLine(named.Line), name)
		if len(paths) > 0 && !slices.Contains(paths, claim.Place.Path) {
			return j.Change.Listing(paths[0])
		}
	}
	if beside, err := j.Change.Listing(path.Join(path.Dir(claim.Place.Path), name)); err == nil {
		return beside, nil
	}
	return j.Change.Resolve(name)
}
