package result

import (
	"fmt"
	"hash/fnv"
	"strings"
	"unicode"
)

// This file has every answer to the question whether two findings are the same. There are three notions:
//
//	same code       They point at the same lines, whatever they say. This outlasts moved lines and new wording.
//	same statement  They say the same about the same code, word for word. This needs no judge.
//	likely repeat   They are close in place or in wording. A judge decides, unless both hold.

// SameCode reports whether two findings, of one run or of two, point at the same code.
func SameCode(a, b Finding) bool { return a.Fingerprint == b.Fingerprint }

// Topic tells apart findings on the same code: by their category, and by their secret.
func (f Finding) Topic() (category, secret string) {
	secret, _, _ = strings.Cut(f.SecretCheck, "@") // the rest names a commit
	return f.Category, secret
}

// CodeAndTitleKey is equal for a finding and for the copies of it that later runs carry over.
func (f Finding) CodeAndTitleKey() uint64 {
	digest := fnv.New64a()
	fmt.Fprintf(digest, "%q%q%q", f.Fingerprint, f.File, f.Title)
	return digest.Sum64()
}

// StatementKey is equal for findings with the same title about the same code. It needs no fingerprint, so it serves
// dismissals too. Inside a declaration the line does not count, since it changes with every edit above it.
func (f Finding) StatementKey() uint64 {
	if f.Within != "" {
		f.Line = 0
	}
	digest := fnv.New64a()
	fmt.Fprintf(digest, "%q%q%q%q%q%d", f.File, f.Title, f.Quote, f.Within, f.SecretCheck, f.Line)
	return digest.Sum64()
}

// CheckKey is StatementKey for a finding that a built-in check or a gate raised: the check's name stands for its words.
func (f Finding) CheckKey() string {
	if f.Category == GateCategory {
		return f.Fingerprint
	}
	return fmt.Sprint(f.RaisedBy[:min(1, len(f.RaisedBy))], f.File, f.Quote)
}

// SameClaim reports whether two findings say the very same about the same lines.
func SameClaim(a, b Finding) bool { return SameText(a, b) && Near(a, b, 0) }

// SameText reports whether two findings have the very same title and rationale.
func SameText(a, b Finding) bool { return a.Title == b.Title && a.Rationale == b.Rationale }

// Near reports whether at most gap lines lie between two findings. With a gap of 0 they share a line.
func Near(a, b Finding, gap int) bool {
	return a.File == b.File && a.Line <= b.EndLine+gap && b.Line <= a.EndLine+gap
}

// MayRepeat reports whether two findings stand close enough to be one defect in other words.
func MayRepeat(a, b Finding) bool {
	const gap = 10
	return Near(a, b, gap) || a.File == b.File && a.Within != "" && a.Within == b.Within
}

// PlainlyRepeats reports whether two findings say much the same about the same lines, so that no judge is needed.
func PlainlyRepeats(a, b Finding) bool { return Near(a, b, 0) && SimilarText(a, b) }

// SimilarText reports whether two findings are put in much the same words.
func SimilarText(a, b Finding) bool {
	const ofTitles, ofRationales = 0.6, 0.3
	return WordsOf(a.Title).Overlap(WordsOf(b.Title)) >= ofTitles &&
		WordsOf(a.Rationale).Overlap(WordsOf(b.Rationale)) >= ofRationales
}

// Words is the set of words in some prose.
type Words map[string]bool

// WordsOf leaves out words of one or two letters, but keeps numbers.
func WordsOf(prose string) Words {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	set := Words{}
	for word := range strings.FieldsFuncSeq(strings.ToLower(prose), separates) {
		if len(word) > 2 || unicode.IsDigit(rune(word[len(word)-1])) {
			set[word] = true
		}
	}
	return set
}

// Overlap is the share of all their words that two sets have in common, from 0 to 1.
func (w Words) Overlap(other Words) float64 {
	common := 0
	for word := range w {
		if other[word] {
			common++
		}
	}
	all := len(w) + len(other) - common
	if all == 0 {
		return 1
	}
	return float64(common) / float64(all)
}
