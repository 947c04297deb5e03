package store

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/moby/sys/atomicwriter"

	"reviewer/internal/lockfile"
)

// cacheDir holds all that can be worked out again from the runs. Nothing fails for lack of it.
// Each file in it is a gob followed by its CRC-32.
const cacheDir = ".cache"

// maxCacheBytes bounds one file of the cache.
const maxCacheBytes = 256 << 20

// LoadCache returns what SaveCache stored under name, or the zero value if that is missing, damaged, too large or
// tracked by git.
func LoadCache[T any](s *Store, name string) T {
	var none, value T
	path := filepath.Join(s.Dir, cacheDir, name)
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxCacheBytes || s.tracked(path) {
		return none
	}
	data, err := os.ReadFile(path)
	end := len(data) - crc32.Size
	if err != nil || end < 0 || binary.BigEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return none
	}
	if gob.NewDecoder(bytes.NewReader(data[:end])).Decode(&value) != nil {
		return none
	}
	return value
}

// SaveCache stores a value where it can. Of concurrent writers the last wins. Change the name when T changes.
func SaveCache[T any](s *Store, name string, value T) {
	path := filepath.Join(s.Dir, cacheDir, name)
	var encoded bytes.Buffer
	if s.tracked(path) || gob.NewEncoder(&encoded).Encode(value) != nil || encoded.Len()+crc32.Size > maxCacheBytes {
		return
	}
	dir, err := lockfile.MakeDir(s.Dir, cacheDir)
	// The cache has its own .gitignore, since a runs folder that was copied in may lack one.
	if err != nil || hideFromGit(dir) != nil {
		return
	}
	data := binary.BigEndian.AppendUint32(encoded.Bytes(), crc32.ChecksumIEEE(encoded.Bytes()))
	_ = atomicwriter.WriteFile(path, data, 0o644)
}
