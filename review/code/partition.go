package code

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"reviewer/review/lang"
	"reviewer/review/repo"
)

// MaxSearchFileBytes is the size above which searches pass over a file. Tree.File reads up to repo.MaxFileBytes.
const MaxSearchFileBytes = 2 << 20

// heldLimits say what is small enough to be held in memory whole.
type heldLimits struct {
	files, bytes int // of a partition
	treeFiles    int // a tree with more is large
}

var defaultLimits = heldLimits{files: 8000, bytes: 48 << 20, treeFiles: 20_000}

// A large tree may have many partitions. It holds only those that are this many times smaller, and searches stream all.
const largeTreeDivisor = 8

// isLarge is false for a tree that cannot be listed, which has no partitions.
func (t *Tree) isLarge() bool {
	entries, _ := t.snapshot.Entries()
	return len(entries) > t.limits.treeFiles
}

var errNotHeld = errors.New("too large to hold in memory")

// Families of the files whose language has no lang.Syntax.
const (
	ScriptFamily   = "scripts"
	settingsFamily = "settings"
	ProseFamily    = "other"
)

// A tier says how much a file has to tell about the project's behaviour.
type tier uint8

// The tiers, from the most telling.
const (
	ProductTier tier = iota
	TestTier
	ForeignTier // vendored or generated
)

// A PartitionKey says which Partition a file is in.
type PartitionKey struct {
	Family string
	Tier   tier
}

func partitionOf(path string) PartitionKey {
	key := PartitionKey{Family: lang.Of(path).Syntax.Family}
	switch {
	case key.Family != "":
	case lang.Source.Is(path):
		key.Family = ScriptFamily
	case lang.Settings.Is(path):
		key.Family = settingsFamily
	default:
		key.Family = ProseFamily
	}
	if lang.LooksForeign(path) {
		key.Tier = ForeignTier
	} else if lang.Test.Is(path) {
		key.Tier = TestTier
	}
	return key
}

// A Partition is the files of one family and tier, or the part of them that Around or Holding chose.
type Partition struct {
	PartitionKey
	Entries []repo.Entry // of a whole partition, in path order; some may be withheld
	Files   []*File      // in path order; only in a result of Around or Holding

	loading sync.Mutex
	loaded  bool
	err     error // errNotHeld, or nil

	index       func() *wordIndex // nil for a part
	holders     Memo[string, []*File]
	definitions Memo[string, []*Declaration]
	groupFiles  sync.Once
	byModule    map[string][]*File

	// These serve a partition that is not held.
	sketches *sketches // guarded by Tree.streaming
	modules  func() map[string][]module
	parts    sync.Map // aroundKey to *Partition
}

func (t *Tree) makePartitions() ([]*Partition, error) {
	entries, err := t.snapshot.Entries()
	var partitions []*Partition
	byKey := map[PartitionKey]*Partition{}
	for _, e := range entries {
		if e.Mode == repo.Symlink || e.Mode == repo.Submodule || lang.Extension(e.Path) == ".pdf" {
			continue
		}
		key := partitionOf(e.Path)
		s := byKey[key]
		if s == nil {
			s = newPartition(key)
			byKey[key] = s
			partitions = append(partitions, s)
		}
		s.Entries = append(s.Entries, e)
	}
	slices.SortStableFunc(partitions, func(a, b *Partition) int { return cmp.Compare(a.Tier, b.Tier) })
	return partitions, err
}

func newPartition(key PartitionKey) *Partition {
	s := &Partition{PartitionKey: key}
	s.index = sync.OnceValue(func() *wordIndex { return indexWords(s.Files) })
	s.modules = sync.OnceValue(s.listModules)
	return s
}

// IsWhole reports whether s is all of a family and tier, and not a part.
func (s *Partition) IsWhole() bool { return s.index != nil }

// Partitions returns the wanted partitions, lower tiers first. It reads none of their files.
func (t *Tree) Partitions(wanted func(*Partition) bool) ([]*Partition, error) {
	all, err := t.partitions()
	return slices.DeleteFunc(slices.Clone(all), func(s *Partition) bool { return !wanted(s) }), err
}

func everyPartition(*Partition) bool { return true }

// load reads a partition once, or returns errNotHeld. A read that fails or is cancelled is left for the next caller.
func (t *Tree) load(ctx context.Context, s *Partition) error {
	limits := t.limits
	if t.isLarge() {
		limits.files /= largeTreeDivisor
		limits.bytes /= largeTreeDivisor
	}
	if len(s.Entries) > limits.files {
		return errNotHeld
	}
	s.loading.Lock()
	defer s.loading.Unlock()
	if s.loaded {
		return s.err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	files := make([]*File, len(s.Entries))
	var size atomic.Int64
	err := t.peekEach(ctx, s.Entries, func(i int, f *File) {
		if size.Add(int64(len(f.RawText))) > int64(limits.bytes) {
			stop()
		} else {
			files[i] = f
		}
	})
	switch {
	case size.Load() > int64(limits.bytes):
		s.err = errNotHeld
	case err != nil:
		return err
	default:
		s.Files = t.keepAll(s.Entries, files)
	}
	s.loaded = true
	return s.err
}
