package code

import (
	"iter"
	"strings"
)

const (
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
			for offset := range occurrences(f.code(), d.Name) {
				u := use{reference: f.referenceAt(offset, d.Name), line: f.lineAt(offset)}
				u.certainty = u.affinity(d)
				// A name that has moved, or that means something else here, is not left dangling.
				if now := g.resolve(u.reference); u.certainty > 0.5 && !f.declares(d.Name, u.line) &&
					(len(now) == 0 || u.affinity(now[0].decl) < u.certainty-0.2) {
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
	search := func(f *File, lines []int) {
		for _, line := range lines {
			for term := range f.terms(line) {
				if searched[term] || len(searched) == maxTerms {
					continue
				}
				searched[term] = true
				if s.file == nil || !mentions(s.file.text, term) {
					g.offerMatches(from, g.shelves(wanted), term, 0.9, "still mentions the removed "+term)
				} else {
					g.offerMatches(from, g.shelves(wanted), term, 0.5, "also mentions "+term)
				}
			}
		}
	}
	search(s.before, s.removed)
	search(s.file, s.lines)
}

// terms yields the names of several words on a line, such as retry.max or API_URL. In a language of the table only
// strings that are such a name count, since its identifiers are resolved instead.
func (f *File) terms(line int) iter.Seq[string] {
	return func(yield func(string) bool) {
		text, code := f.textOf(line, line), f.codeOf(line, line)
		if len(text) > maxLineBytes || f.lang.is(firstWord(trimLeft(code)), importWord) {
			return
		}
		for start, end := 0, 0; start < len(text); start = end + 1 {
			for end = start; isWordByte(byteAt(text, end)) || oneOf(byteAt(text, end), "./-"); {
				end++
			}
			term := strings.Trim(text[start:end], "./-")
			if len(term) < minTermBytes || len(term) > maxTermBytes || isDigit(term[0]) || !isCompound(term) {
				continue
			}
			quoted := code[start] == inString && oneOf(byteAt(text, start-1), "\"'`") && oneOf(byteAt(text, end), "\"'`")
			imported := f.lang.style == nameFirst && f.decls().at(line) == nil
			if (f.lang == plain || quoted && !imported) && f.shows(term, line) && !yield(term) {
				return
			}
		}
	}
}

// offerMatches offers the lines that hold term, unless it is common.
func (g *gathering) offerMatches(from *File, shelves []*shelf, term string, weight float64, why string) {
	var uses []use
	files := 0
	for _, f := range nearest(from, shelves, term) {
		found := 0
		for offset := range occurrences(f.text, term) {
			line := f.lineAt(offset)
			uses = append(uses, use{reference{file: f, within: f.enclosing(line), name: term}, line, 1})
			if found++; found == maxUses {
				break
			}
		}
		if files += min(found, 1); files > maxTermFiles {
			return
		}
	}
	g.offerUses(uses, weight, why)
}
