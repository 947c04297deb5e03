package code

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"strings"

	"reviewer/review/lang/lex"
	"reviewer/review/repo"
)

// Bounds on the part of a large partition that is read around one file.
const (
	maxFolderFiles = 500 // of its own folder
	maxAroundBytes = 16 << 20
	aroundBatch    = 256 // files that are read before their size is looked at again
)

type aroundKey struct {
	file       *File
	neighbours int
}

// Around returns what f may be related to in s, with the files in memory. That is all of s if it can be held. Else it is
// f's folder, the modules that f names, and so many of the other files whose paths are next to f's, in that order.
func (t *Tree) Around(ctx context.Context, s *Partition, f *File, neighbours int) (*Partition, error) {
	if err := t.load(ctx, s); !errors.Is(err, errNotHeld) {
		return s, err
	}
	key := aroundKey{f, neighbours}
	if known, ok := s.parts.Load(key); ok {
		return known.(*Partition), nil
	}
	var files []*File
	size := 0
	for entries := range slices.Chunk(s.entriesAround(f, neighbours), aroundBatch) {
		read, err := t.peekAll(ctx, entries)
		if err != nil {
			return nil, err
		}
		for _, near := range t.keepAll(entries, read) {
			files = append(files, near)
			size += len(near.RawText)
		}
		if size > maxAroundBytes {
			break
		}
	}
	part, _ := s.parts.LoadOrStore(key, s.part(files))
	return part.(*Partition), nil
}

// entriesAround returns the entries that Around reads, each once.
func (s *Partition) entriesAround(f *File, neighbours int) (entries []repo.Entry) {
	prefix := strings.TrimPrefix(f.Folder+"/", "/")
	inFolder := s.nextTo(f.Path, prefix, maxFolderFiles, func(path string) bool { return folderOf(path) == f.Folder })
	others := s.nextTo(f.Path, "", neighbours, func(string) bool { return true })
	taken := map[int]bool{}
	for _, i := range slices.Concat(inFolder, s.modulesNamedBy(f), others) {
		if !taken[i] {
			taken[i] = true
			entries = append(entries, s.Entries[i])
		}
	}
	return entries
}

// nextTo returns the indexes of up to limit wanted entries under a prefix, going outwards from a path.
func (s *Partition) nextTo(path, prefix string, limit int, wanted func(path string) bool) (found []int) {
	at := s.position(path)
	for step, within := 0, true; within; step++ {
		within = false
		for _, i := range [...]int{at + step, at - step - 1} {
			if i < 0 || i >= len(s.Entries) || len(found) == limit || !strings.HasPrefix(s.Entries[i].Path, prefix) {
				continue
			}
			within = true
			if wanted(s.Entries[i].Path) {
				found = append(found, i)
			}
		}
	}
	return found
}

// position returns the index that a path has or would have among the entries.
func (s *Partition) position(path string) int {
	at, _ := slices.BinarySearchFunc(s.Entries, path, func(e repo.Entry, path string) int {
		return strings.Compare(e.Path, path)
	})
	return at
}

// Holding returns the files of s that hold a name, however far from f they are. That is all of s if it can be held.
// Else it is the nearest limit of them, which may take a pass over all its files to find.
func (t *Tree) Holding(ctx context.Context, s *Partition, f *File, name string, limit int) (*Partition, error) {
	if err := t.load(ctx, s); !errors.Is(err, errNotHeld) {
		return s, err
	}
	var entries []repo.Entry
	var files []*File
	err := t.scan(ctx, scan{
		partitions: []*Partition{s},
		term:       name,
		cost:       func(p Place) float64 { return -float64(SharedFolders(f.Path, p.Path)) },
		worthVisit: func(other *File) bool { return lex.ContainsWord(other.Code(), name) },
		enough:     func() bool { return len(files) >= limit },
		visit: func(other *File) {
			entries = append(entries, s.Entries[s.position(other.Path)])
			files = append(files, other)
		},
	})
	return s.part(t.keepAll(entries, files[:min(len(files), limit)])), err
}

// With returns s with those of some files that belong in it. Only a result of Around or Holding can lack any.
func (s *Partition) With(files iter.Seq[*File]) *Partition {
	if s.IsWhole() {
		return s
	}
	all := slices.AppendSeq(slices.Clone(s.Files), files)
	return s.part(slices.DeleteFunc(all, func(f *File) bool { return f.Partition != s.PartitionKey }))
}

// part returns a partition of some of the files of s. Such parts overlap, so they are not indexed.
func (s *Partition) part(files []*File) *Partition {
	slices.SortStableFunc(files, func(a, b *File) int { return cmp.Compare(a.Path, b.Path) })
	files = slices.CompactFunc(files, func(a, b *File) bool { return a.Path == b.Path })
	return &Partition{PartitionKey: s.PartitionKey, Files: files}
}

// SharedFolders counts the folders, from the root, that two paths have in common.
func SharedFolders(a, b string) (folders int) {
	for i := 0; i < min(len(a), len(b)) && a[i] == b[i]; i++ {
		if a[i] == '/' {
			folders++
		}
	}
	return folders
}
