package result

import (
	"fmt"
	"unicode/utf16"
)

// The parameters of GitHub's rolling hash.
const (
	hashWindow     = 100 // UTF-16 units
	hashMultiplier = 37
	hashEndOfFile  = 0xFFFF
)

// LineHashes returns GitHub's primaryLocationLineHash for each line of a file. Lines come without their ends, and the
// file is taken to end with one: if it does not, the lines within 100 characters of its end hash differently at GitHub.
func LineHashes(lines []string) []string {
	var units []uint16
	starts := make([]int, len(lines))
	for i, line := range lines {
		starts[i] = len(units)
		for _, r := range line {
			if r != ' ' && r != '\t' {
				units = utf16.AppendRune(units, r)
			}
		}
		units = append(units, '\n')
	}
	units = append(append(units, hashEndOfFile), make([]uint16, hashWindow)...)

	hashes := make([]string, len(lines))
	occurrences := make(map[uint64]int, len(lines))
	for i, start := range starts {
		var hash uint64
		for _, unit := range units[start : start+hashWindow] {
			hash = hash*hashMultiplier + uint64(unit)
		}
		occurrences[hash]++
		hashes[i] = fmt.Sprintf("%x:%d", hash, occurrences[hash])
	}
	return hashes
}
