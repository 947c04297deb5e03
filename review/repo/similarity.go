package repo

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"slices"
)

// A fingerprint measures content as git does for renames: in pieces that end with a line or after 64 bytes.
type fingerprint struct {
	size   int
	pieces []piece // in order of hash
}

// A piece is some content and the number of bytes that all its occurrences take.
type piece struct{ hash, bytes uint32 }

func newFingerprint(data []byte) fingerprint {
	const pieceBytes, sniffBytes = 64, 8000
	size := len(data)
	if isText := bytes.IndexByte(data[:min(size, sniffBytes)], 0) < 0; isText && bytes.Contains(data, crlf) {
		data = bytes.ReplaceAll(data, crlf, []byte("\n"))
	}
	counts := map[uint32]uint32{}
	for line := range bytes.Lines(data) {
		for part := range slices.Chunk(line, pieceBytes) {
			counts[crc32.ChecksumIEEE(part)] += uint32(len(part))
		}
	}
	pieces := make([]piece, 0, len(counts))
	for hash, n := range counts {
		pieces = append(pieces, piece{hash, n})
	}
	slices.SortFunc(pieces, func(a, b piece) int { return cmp.Compare(a.hash, b.hash) })
	return fingerprint{size, pieces}
}

// similarity returns the share of the larger file that both have, or 0 if their sizes rule out a rename.
func (f fingerprint) similarity(other fingerprint) float64 {
	smaller, larger := float64(min(f.size, other.size)), float64(max(f.size, other.size))
	if smaller == 0 || smaller < larger*minSimilarity {
		return 0
	}
	var shared uint32
	for a, b := f.pieces, other.pieces; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0].hash < b[0].hash:
			a = a[1:]
		case a[0].hash > b[0].hash:
			b = b[1:]
		default:
			shared += min(a[0].bytes, b[0].bytes)
			a, b = a[1:], b[1:]
		}
	}
	return float64(shared) / larger
}
