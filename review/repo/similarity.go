package repo

import (
	"bytes"
	"hash/crc32"
	"slices"
)

// A fingerprint measures content as git does for renames: in pieces that end with a line or after 64 bytes.
type fingerprint struct {
	size   int
	pieces []piece
}

// A piece is some content and the number of bytes that all its occurrences take.
type piece struct{ hash, bytes uint32 }

func newFingerprint(data []byte) fingerprint {
	const pieceBytes, sniffBytes = 64, 8000
	size := len(data)
	if isText := bytes.IndexByte(data[:min(size, sniffBytes)], 0) < 0; isText && bytes.Contains(data, crlf) {
		data = bytes.ReplaceAll(data, crlf, []byte("\n"))
	}
	counts := make(map[uint32]uint32, size/pieceBytes)
	for line := range bytes.Lines(data) {
		for part := range slices.Chunk(line, pieceBytes) {
			counts[crc32.ChecksumIEEE(part)] += uint32(len(part))
		}
	}
	pieces := make([]piece, 0, len(counts))
	for hash, n := range counts {
		pieces = append(pieces, piece{hash, n})
	}
	return fingerprint{size, pieces}
}

// A printIndex lists, by hash, the files that hold a piece, so that files with nothing in common cost nothing.
type printIndex struct {
	sizes   []int
	holders map[uint32][]holding
}

type holding struct{ file, bytes uint32 }

func newPrintIndex(prints ...fingerprint) printIndex {
	index := printIndex{holders: make(map[uint32][]holding, len(prints[0].pieces))}
	for file, f := range prints {
		index.sizes = append(index.sizes, f.size)
		for _, p := range f.pieces {
			index.holders[p.hash] = append(index.holders[p.hash], holding{uint32(file), p.bytes})
		}
	}
	return index
}

// similarities returns, for each indexed file, the share of the larger of it and f that both have.
func (index printIndex) similarities(f fingerprint) []float64 {
	shares := make([]float64, len(index.sizes))
	for _, p := range f.pieces {
		for _, h := range index.holders[p.hash] {
			shares[h.file] += float64(min(p.bytes, h.bytes))
		}
	}
	for file, size := range index.sizes {
		shares[file] /= float64(max(size, f.size, 1))
	}
	return shares
}
