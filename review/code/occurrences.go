package code

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"reviewer/review/lang/lex"
)

// A file's words are indexed once it has been scanned about as often as building the index would cost.
const (
	minIndexedBytes  = 8 << 10
	scansBeforeIndex = 100
)

// wordOffsets remembers where each word stands in a file that is searched for many names.
type wordOffsets struct {
	scans    atomic.Int64
	indexing sync.Once
	byWord   map[string][]int
}

// Occurrences yields the offsets at which term stands in Code without being part of a longer word.
func (f *File) Occurrences(term string) iter.Seq[int] { return f.offsets.find(f.Code(), term) }

// RawOccurrences is Occurrences in RawText, with its comments, strings and secrets.
func (f *File) RawOccurrences(term string) iter.Seq[int] { return f.rawOffsets.find(f.RawText, term) }

// find must always be given the same text.
func (index *wordOffsets) find(text, term string) iter.Seq[int] {
	isWord := term != "" && lex.FirstWord(term) == term && !lex.IsDigit(term[0])
	if !isWord || len(text) < minIndexedBytes || index.scans.Add(1) <= scansBeforeIndex {
		return lex.Occurrences(text, term)
	}
	index.indexing.Do(func() {
		index.byWord = map[string][]int{}
		for offset, word := range lex.Words(text) {
			index.byWord[word] = append(index.byWord[word], offset)
		}
	})
	return slices.Values(index.byWord[term])
}
