package code

import (
	"slices"

	"reviewer/review/lang/lex"
)

// A wordIndex finds the files that hold a word. It keeps only hashes of words, which makes it several times quicker to
// build than a map, and means that a file may be listed by chance.
type wordIndex struct {
	postings []posting // by bucket, then in order of file
	starts   []int     // of each bucket, then the end
	files    []*File
}

type posting struct{ hash, file uint32 }

const buckets = 1 << 14

// hashWord is 32-bit FNV-1a, which hash/fnv offers only at the price of a call for each step.
func hashWord(word string) uint32 {
	hash := uint32(2166136261)
	for i := range len(word) {
		hash = (hash ^ uint32(word[i])) * 16777619
	}
	return hash
}

func indexWords(files []*File) *wordIndex {
	var unsorted []posting
	latest := make([]posting, buckets)
	starts := make([]int, buckets+1)
	for i, f := range files {
		for _, word := range lex.Words(f.RawText) {
			if p := (posting{hashWord(word), uint32(i)}); latest[p.hash%buckets] != p {
				latest[p.hash%buckets] = p
				unsorted = append(unsorted, p)
				starts[p.hash%buckets+1]++
			}
		}
	}
	for b := range buckets {
		starts[b+1] += starts[b]
	}
	postings := make([]posting, len(unsorted))
	next := slices.Clone(starts)
	for _, p := range unsorted {
		postings[next[p.hash%buckets]] = p
		next[p.hash%buckets]++
	}
	return &wordIndex{postings: postings, starts: starts, files: files}
}

func (x *wordIndex) filesWith(word string) (files []*File) {
	hash := hashWord(word)
	for _, p := range x.postings[x.starts[hash%buckets]:x.starts[hash%buckets+1]] {
		if p.hash == hash {
			files = append(files, x.files[p.file])
		}
	}
	return slices.Compact(files)
}

func hashWords(text string) bitSet {
	set := newBitSet(len(text))
	for _, word := range lex.Words(text) {
		set.add(hashWord(word))
	}
	return set
}

func (s *Partition) filesWithWord(word string) []*File {
	return s.holders.Get(word, func() (files []*File) {
		if s.IsWhole() {
			return s.index().filesWith(word)
		}
		hash := hashWord(word)
		for _, f := range s.Files {
			if f.wordHashes().has(hash) && lex.ContainsWord(f.RawText, word) {
				files = append(files, f)
			}
		}
		return files
	})
}

// FilesWith returns, in path order, the files that hold the rarest word of term, in code or not.
func (s *Partition) FilesWith(term string) (rarest []*File) {
	for _, word := range lex.Words(term) {
		files := s.filesWithWord(word)
		if files == nil {
			return nil
		}
		if rarest == nil || len(files) < len(rarest) {
			rarest = files
		}
	}
	return rarest
}

// DeclarationsOf returns the declarations of name. Only files that hold the name are outlined.
func (s *Partition) DeclarationsOf(name string) []*Declaration {
	return s.definitions.Get(name, func() (found []*Declaration) {
		for _, f := range s.FilesWith(name) {
			found = append(found, f.Declarations().ByName[name]...)
		}
		return found
	})
}
