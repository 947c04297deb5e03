package evidence

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"

	"reviewer/review/code"
	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

const (
	quoteMarks  = "\"'`"
	minKeyBytes = 5
	maxKeyBytes = 80
	maxKeys     = 60 // searched for one file's changes
	maxKeyFiles = 12 // a key in more files links nothing in particular
)

// followKeys offers, by plain search, other places that hold the keys and names which the focus adds or removes.
func (c *collector) followKeys(s *focus) {
	from := s.newestFile()
	if from.Partition.Family == code.ProseFamily {
		return
	}
	wanted := func(k code.PartitionKey) bool {
		fromSettings := from.Syntax == lang.PlainText && k.Family != code.ProseFamily
		related := k.Family == from.Partition.Family || k.Family == code.ScriptFamily || fromSettings
		return related && k.Tier == code.ProductTier
	}
	linked := sync.OnceValue(func() []*code.Partition { return c.around(from, wanted) })
	searched := map[string]bool{}
	search := func(f *code.File, lines []int, weight float64) {
		for _, line := range lines {
			for key := range keysOn(f, line) {
				if searched[key] || len(searched) == maxKeys {
					continue
				}
				searched[key] = true
				if s.file == nil || len(c.shared.offsetsIn(s.file, key)) == 0 {
					c.offerUses(c.textMatches(from, linked(), key), 0.9, "still mentions the removed "+key)
				} else {
					c.offerUses(c.textMatches(from, linked(), key), weight, "also mentions "+key)
				}
			}
		}
	}
	search(s.before, s.removed, 0.6)
	search(s.file, s.lines, 0.6)
	around := slices.Sorted(maps.Keys(s.weights))
	around = slices.DeleteFunc(around, func(line int) bool { return s.weights[line] != contextWeight })
	search(s.file, around, 0.25)
}

// keysOn yields the names of several words on a line, such as retry.max or API_URL, and flags. Where a language has
// a Syntax, only strings that are such a name count, since its identifiers are resolved instead.
func keysOn(f *code.File, line int) iter.Seq[string] {
	return func(yield func(string) bool) {
		text := f.RawTextOf(line, line)
		blanked := f.CodeOf(line, line)
		if len(text) > maxLineBytes || f.Imports().Lines[line] {
			return
		}
		end := 0
		for start := 0; start < len(text); start = end + 1 {
			for end = start; lex.IsWordByte(lex.ByteAt(text, end)) || lex.OneOf(lex.ByteAt(text, end), "./-"); {
				end++
			}
			key := strings.Trim(text[start:end], "./-")
			if strings.HasPrefix(text[start:end], "--") && !lex.IsCompound(key) {
				key = "--" + key
			}
			fits := minKeyBytes <= len(key) && len(key) <= maxKeyBytes
			if !fits || lex.IsDigit(key[0]) || key[0] != '-' && !lex.IsCompound(key) {
				continue
			}
			before := lex.ByteAt(text, start-1)
			after := lex.ByteAt(text, end)
			quoted := lex.OneOf(before, quoteMarks) && lex.OneOf(after, quoteMarks)
			named := quoted && (f.Syntax == lang.PlainText || blanked[start] == lang.InString)
			// A bare word with a hyphen or a capital in it may be prose.
			if !named && f.Syntax == lang.PlainText {
				isFlagOrVariable := strings.Contains(key, "_") || text[start] == '-' || lex.OneOf(before, "${")
				named = isFlagOrVariable || lex.OneOf(after, ":=(") || strings.HasPrefix(text[end:], " =")
			}
			if named && f.IsUnmasked(key, line) && !yield(key) {
				return
			}
		}
	}
}

// textMatches returns the lines that hold key, or none if it is common.
func (c *collector) textMatches(from *code.File, partitions []*code.Partition, key string) (uses []use) {
	files := 0
	for _, f := range nearest(from, partitions, key) {
		found := 0
		for _, offset := range c.shared.offsetsIn(f, key) {
			line := f.LineAt(offset)
			uses = append(uses, use{reference{file: f, within: f.EnclosingDeclaration(line), name: key}, line, 1})
			found = 1
		}
		files += found
		if files > maxKeyFiles {
			return nil
		}
	}
	// Following a match inside a secret would confirm a guess at it.
	return slices.DeleteFunc(uses, func(u use) bool { return !u.file.IsUnmasked(key, u.line) })
}
