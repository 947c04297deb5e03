package code

import (
	"context"
	"slices"
	"strings"

	"reviewer/review/lang"
	"reviewer/review/lang/lex"
)

// A Definition is a Symbol and the file that declares it.
type Definition struct {
	Path string
	lang.Symbol
}

// Definitions returns the declarations of name, those outside tests first. Once it has MaxCounted, it streams no
// further file.
func (t *Tree) Definitions(ctx context.Context, name string) (found []Definition, err error) {
	name = strings.Trim(name, "$")
	hasOutlines := func(s *Partition) bool { return lang.Of(s.Entries[0].Path).Syntax != lang.PlainText }
	partitions, err := t.Partitions(hasOutlines)
	if err != nil || name == "" {
		return nil, err
	}
	order := map[PartitionKey]float64{}
	for i, s := range partitions {
		order[s.PartitionKey] = float64(i)
	}
	err = t.scan(ctx, scan{
		partitions: partitions,
		term:       name,
		cost:       func(p Place) float64 { return order[p.Partition] },
		worthVisit: func(f *File) bool { return f.Declarations().ByName[name] != nil },
		enough:     func() bool { return len(found) >= MaxCounted },
		visit: func(f *File) {
			for _, d := range f.Declarations().ByName[name] {
				if f.IsUnmasked(name, d.Start) {
					symbol := d.Symbol
					symbol.Name = name // d's is a piece of the file, and would keep it in memory
					found = append(found, Definition{f.Path, symbol})
				}
			}
		},
	})
	return found, err
}

// Uses returns up to limit lines that hold name as a whole word, and how many it counted. Once that is both limit and
// MaxCounted, it streams no further file. Files outside tests come first, source before prose. Lines that define the
// name are left out, and so are comments and strings in the languages that have a Syntax.
func (t *Tree) Uses(ctx context.Context, name string, limit int) (hits []Hit, total int, err error) {
	partitions, err := t.Partitions(everyPartition)
	if err != nil || name == "" {
		return nil, 0, err
	}
	err = t.scan(ctx, scan{
		partitions: partitions,
		term:       name,
		cost:       insignificance,
		worthVisit: func(f *File) bool { return lex.ContainsWord(f.RawText, name) },
		enough:     func() bool { return total >= max(limit, MaxCounted) },
		visit: func(f *File) {
			for _, line := range f.LinesUsing(name) {
				// Counting a match inside a secret would confirm a guess at it.
				if f.IsUnmasked(name, line) {
					total++
					if total <= limit {
						hits = append(hits, hitAt(f, line))
					}
				}
			}
		},
	})
	if err != nil {
		return nil, 0, err
	}
	return hits, total, nil
}

func insignificance(p Place) float64 {
	rank := 2 * float64(p.Partition.Tier)
	if p.Partition.Family == ProseFamily {
		rank++
	}
	return rank
}

// LinesUsing returns the lines whose code holds name, but for those that declare it.
func (f *File) LinesUsing(name string) []int {
	var lines []int
	for offset := range f.Occurrences(name) {
		if line := f.LineAt(offset); !f.Declares(name, line) {
			lines = append(lines, line)
		}
	}
	return slices.Compact(lines)
}
