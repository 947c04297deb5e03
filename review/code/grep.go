package code

import (
	"context"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"reviewer/internal/glob"
	"reviewer/review/source"
)

// worthIndexing is how many searches of all text cost as much as finding its trigrams.
const worthIndexing = 30

// MaxCounted is the number of matches from which Grep looks into no further file.
const MaxCounted = 500

// A Hit is a line that a search found.
type Hit struct {
	Path string
	Line int    // 1-based
	Text string // masked
}

// hitAt copies the line, so that a hit does not keep its file in memory.
func hitAt(f *File, line int) Hit { return Hit{f.Path, line, strings.Clone(f.Lines()[line-1])} }

// Grep returns, in path order, up to limit lines that match pattern in the files that glob selects, and how many it
// counted. It sees only masked text, so no pattern can test a guess at a secret.
func (t *Tree) Grep(
	ctx context.Context, pattern *regexp.Regexp, pathGlob string, limit int,
) (hits []Hit, total int, err error) {
	anyFile := func(Place) float64 { return 0 }
	return t.GrepInOrder(ctx, Search{Pattern: pattern, Glob: pathGlob, Cost: anyFile, Limit: limit, PerFile: math.MaxInt})
}

// A Search says what GrepInOrder looks for, and which of the matches it returns.
type Search struct {
	Pattern *regexp.Regexp
	Glob    string
	Cost    func(Place) float64 // files are searched by cost, then by path
	Limit   int
	PerFile int // hits of one file that are returned, and that count towards MaxCounted
}

// GrepInOrder is Grep for a caller that knows which files matter most.
func (t *Tree) GrepInOrder(ctx context.Context, search Search) (hits []Hit, total int, err error) {
	pattern := search.Pattern
	if err := checkGlob(search.Glob); err != nil {
		return nil, 0, err
	}
	partitions, err := t.Partitions(everyPartition)
	if err != nil {
		return nil, 0, err
	}
	var required literals
	if tree, err := syntax.Parse(pattern.String(), syntax.Perl); err == nil {
		required = requiredLiterals(tree)
	}
	counted := 0
	enough := func() bool { return counted >= max(search.Limit, MaxCounted) }
	visit := func(f *File) {
		if enough() || !required.foundIn(f.RawText) {
			return
		}
		before := total
		for i, line := range f.Lines() {
			// A literal that stood only in a placeholder's label would tell whether the unmasked text held the literal.
			if required.foundIn(line) && pattern.MatchString(line) && required.foundIn(source.Plain(line)) {
				total++
				if len(hits) < search.Limit && total-before <= search.PerFile {
					hits = append(hits, hitAt(f, i+1))
				}
			}
		}
		counted += min(total-before, search.PerFile)
	}
	err = t.scan(ctx, scan{
		partitions: partitions, glob: search.Glob, required: required, cost: search.Cost, visit: visit, enough: enough,
	})
	if err != nil {
		return nil, 0, err
	}
	return hits, total, nil
}

// Unsearched counts the files under a glob that searches have not read because a partial clone lacks them.
func (t *Tree) Unsearched(pathGlob string) (files int) {
	if !t.snapshot.IsPartial() {
		return 0
	}
	partitions, _ := t.Partitions(everyPartition) // a search reports that error
	for _, s := range partitions {
		for _, e := range s.Entries {
			if t.snapshot.Lacks(e) && glob.Match(pathGlob, e.Path) && !t.snapshot.Withheld(e.Path) {
				files++
			}
		}
	}
	return files
}

// literals are strings of which every match holds at least one. None means that nothing is known.
type literals []literal

type literal struct {
	text   string
	folded bool // text has been through foldCase, and the haystack must
}

func (ls literals) foundIn(text string) bool {
	folded := ""
	for _, l := range ls {
		if l.folded && folded == "" {
			folded = foldCase(text)
		}
		if l.folded && strings.Contains(folded, l.text) || !l.folded && strings.Contains(text, l.text) {
			return true
		}
	}
	return len(ls) == 0
}

// folded returns the literals' texts in the form that trigrams take.
func (ls literals) folded() (texts []string) {
	for _, l := range ls {
		texts = append(texts, foldCase(l.text))
	}
	return texts
}

// dropByTrigrams drops most of the files that foundIn would refuse, without reading their text.
func (ls literals) dropByTrigrams(files []*File) []*File {
	wanted := ls.folded()
	return slices.DeleteFunc(files, func(f *File) bool {
		return ls != nil && !slices.ContainsFunc(wanted, f.trigrams().mayContain)
	})
}

func (ls literals) shortest() int {
	if len(ls) == 0 {
		return 0
	}
	return len(slices.MinFunc(ls, func(a, b literal) int { return len(a.text) - len(b.text) }).text)
}

// foldCase gives the same result for strings that (?i) takes as equal.
func foldCase(s string) string {
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, s)
}

func requiredLiterals(re *syntax.Regexp) (required literals) {
	switch re.Op {
	case syntax.OpLiteral:
		// Files are filtered before they are masked, so what could match part of a placeholder cannot be required.
		for piece := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool { return r == '[' || r == ']' }) {
			if len(piece) > required.shortest() && !source.MayMatchPlaceholder(foldCase(piece)) {
				required = literals{{text: piece}}
			}
		}
		if required != nil && re.Flags&syntax.FoldCase != 0 {
			required[0] = literal{foldCase(required[0].text), true}
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			if ls := requiredLiterals(sub); ls.shortest() > required.shortest() {
				required = ls
			}
		}
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			ls := requiredLiterals(sub)
			if ls == nil {
				return nil
			}
			required = append(required, ls...)
		}
	}
	return required
}
