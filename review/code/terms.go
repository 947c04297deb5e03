package code

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

const (
	quoteMarks   = "\"'`"
	minTermBytes = 5
	maxTermBytes = 80
	maxTerms     = 60 // searched for one file's changes
	maxTermFiles = 12 // a term in more files links nothing in particular
)

// followRemovals offers what still uses the declarations that the subject removes or renames.
func (g *gathering) followRemovals(s *subject) {
	for _, line := range s.removed {
		d := s.before.decls().at(line)
		if d == nil || d.Start != line || d.local || !s.before.shows(d.Name, line) ||
			s.file != nil && s.file.redeclares(d) || s.before.lang.is(d.Name, builtinWord) {
			continue
		}
		shelves := g.shelves(func(k shelfKey) bool { return k.family == d.file.shelf.family && k.tier <= testTier })
		var uses []use
		for _, f := range nearest(d.file, shelves, d.Name) {
			for offset := range firstOccurrences(f.code(), d.Name) {
				u := use{reference: f.referenceAt(offset, d.Name), line: f.lineAt(offset)}
				if u.qualifier != "" || !u.isVariable(d.Name) {
					u.certainty = u.site().affinity(d)
				}
				// A name that has moved, or that means something else here, is not left dangling.
				if now := g.resolve(u.reference); u.certainty > 0.5 && !f.declares(d.Name, u.line) &&
					(len(now) == 0 || u.site().affinity(now[0].decl) < u.certainty-0.2) {
					uses = append(uses, u)
				}
			}
		}
		g.offerUses(uses, 2, "still uses the removed "+d.Name)
	}
}

func (f *File) redeclares(old *decl) bool {
	for _, d := range f.decls().byName[old.Name] {
		if d.owner == old.owner {
			return true
		}
	}
	return false
}

// followTerms offers, by plain search, other places that hold the keys and names which the subject adds or removes.
func (g *gathering) followTerms(s *subject) {
	from := s.either()
	if from.shelf.family == proseFamily {
		return
	}
	wanted := func(k shelfKey) bool {
		linked := k.family == from.shelf.family || k.family == scriptFamily || from.lang == plain && k.family != proseFamily
		return linked && k.tier == mainTier
	}
	searched := map[string]bool{}
	search := func(f *File, lines []int, weight float64) {
		for _, line := range lines {
			for term := range f.terms(line) {
				if searched[term] || len(searched) == maxTerms {
					continue
				}
				searched[term] = true
				if s.file == nil || !mentions(s.file.text, term) {
					g.offerUses(matches(from, g.shelves(wanted), term), 0.9, "still mentions the removed "+term)
				} else {
					g.offerUses(matches(from, g.shelves(wanted), term), weight, "also mentions "+term)
				}
			}
		}
	}
	search(s.before, s.removed, 0.6)
	search(s.file, s.lines, 0.6)
	search(s.file, slices.DeleteFunc(slices.Sorted(maps.Keys(s.weights)), func(line int) bool { return s.weights[line] != contextWeight }), 0.25)
}

// terms yields the names of several words on a line, such as retry.max or API_URL, and flags. In a language of the table only
// strings that are such a name count, since its identifiers are resolved instead.
func (f *File) terms(line int) iter.Seq[string] {
	return func(yield func(string) bool) {
		text, code := f.textOf(line, line), f.codeOf(line, line)
		if len(text) > maxLineBytes || f.imports().lines[line] {
			return
		}
		for start, end := 0, 0; start < len(text); start = end + 1 {
			for end = start; isWordByte(byteAt(text, end)) || oneOf(byteAt(text, end), "./-"); {
				end++
			}
			term := strings.Trim(text[start:end], "./-")
			if strings.HasPrefix(text[start:end], "--") && !isCompound(term) {
				term = "--" + term
			}
			if len(term) < minTermBytes || len(term) > maxTermBytes || isDigit(term[0]) || term[0] != '-' && !isCompound(term) {
				continue
			}
			before, after := byteAt(text, start-1), byteAt(text, end)
			named := oneOf(before, quoteMarks) && oneOf(after, quoteMarks) && (f.lang == plain || code[start] == inString)
			// A bare word with a hyphen or a capital in it may be prose.
			named = named || f.lang == plain && (strings.Contains(term, "_") || text[start] == '-' || oneOf(before, "${") ||
				oneOf(after, ":=(") || strings.HasPrefix(text[end:], " ="))
			if named && f.shows(term, line) && !yield(term) {
				return
			}
		}
	}
}

// matches returns the lines that hold term, or none if it is common.
func matches(from *File, shelves []*shelf, term string) (uses []use) {
	files := 0
	for _, f := range nearest(from, shelves, term) {
		found := 0
		for offset := range firstOccurrences(f.text, term) {
			line := f.lineAt(offset)
			uses = append(uses, use{reference{file: f, within: f.enclosing(line), name: term}, line, 1})
			found = 1
		}
		if files += found; files > maxTermFiles {
			return nil
		}
	}
	// Following a match inside a secret would confirm a guess at it.
	return slices.DeleteFunc(uses, func(u use) bool { return !u.file.shows(term, u.line) })
}
