package code

import (
	"slices"
	"unicode/utf8"
)

// A bitSet holds hashes. It may claim some that it was not given.
type bitSet []uint64

// newBitSet returns a set with room for what a text of some size holds.
func newBitSet(textBytes int) bitSet { return make(bitSet, 1+textBytes/64) }

func (set bitSet) position(hash uint32) (word uint64, bit uint64) {
	const goldenRatio = 0x9E3779B1 // spreads similar hashes
	at := uint64(hash*goldenRatio) * uint64(64*len(set)) >> 32
	return at >> 6, 1 << (at & 63)
}

func (set bitSet) add(hash uint32) {
	word, bit := set.position(hash)
	set[word] |= bit
}

func (set bitSet) has(hash uint32) bool {
	word, bit := set.position(hash)
	return set[word]&bit != 0
}

// trigrams is a set of the three-byte runs of a text, in any letter case. It may claim some that the text lacks.
type trigrams bitSet

func trigramsOf(text string) trigrams {
	set := trigrams(newBitSet(len(text)))
	set.addText(text)
	return set
}

// nextRun moves a run on by a byte. Setting a bit folds the case of ASCII, and some marks with it, which does no harm.
func nextRun(run uint32, b byte) uint32 { return run<<8&0xFFFFFF | uint32(b|0x20) }

func (set trigrams) addText(text string) {
	if !isASCII(text) {
		text = foldCase(text)
	}
	var run uint32
	for i := range len(text) {
		run = nextRun(run, text[i])
		bitSet(set).add(run)
	}
}

func isASCII(text string) bool {
	var all byte
	for i := range len(text) {
		all |= text[i]
	}
	return all < utf8.RuneSelf
}

// mayContain is false only if the text cannot hold folded, which has been through foldCase.
func (set trigrams) mayContain(folded string) bool {
	var run uint32
	for i := range len(folded) {
		run = nextRun(run, folded[i])
		if i >= 2 && !bitSet(set).has(run) {
			return false
		}
	}
	return true
}

// Bounds on the trigrams that are kept of streamed files.
const (
	maxSketchBytes     = 16 << 20 // for a tree
	maxFileSketchBytes = 1 << 10
)

// sketches are the trigrams of the files that scans have streamed. With them, a later scan reads few files.
type sketches struct {
	words    bitSet // the same number for each file
	recorded []bool
}

func newSketches(files, filesInTree int) *sketches {
	wordsEach := max(1, min(maxSketchBytes/filesInTree, maxFileSketchBytes)/8)
	return &sketches{words: make(bitSet, files*wordsEach), recorded: make([]bool, files)}
}

func (s *sketches) of(file int) trigrams {
	each := len(s.words) / len(s.recorded)
	return trigrams(s.words[file*each : (file+1)*each])
}

// record may be called concurrently for different files.
func (s *sketches) record(file int, text string) {
	if !s.recorded[file] {
		s.of(file).addText(text)
		s.recorded[file] = true
	}
}

// mayContainAny is false only if a file cannot hold any of some folded texts, of which there is at least one.
func (s *sketches) mayContainAny(file int, folded []string) bool {
	return len(folded) == 0 || !s.recorded[file] || slices.ContainsFunc(folded, s.of(file).mayContain)
}
