package repo

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// maxIndexBytes bounds the pack indexes that go-git is given. It decodes and inverts them whole before its first
// answer, which past this size takes longer than all the reading of a review takes git.
const maxIndexBytes = 1 << 20

// A goGit reads objects within this process.
type goGit struct {
	mu      sync.Mutex // the storage is not safe for concurrent use
	storage *filesystem.ObjectStorage
}

// openGoGit opens the object storage alone, since go-git refuses many valid settings files.
func openGoGit(commonDir string) (g *goGit, suitable bool) {
	files, _ := os.ReadDir(filepath.Join(commonDir, "objects", "pack")) // no folder, no packs
	var indexBytes int64
	for _, file := range files {
		if info, err := file.Info(); err == nil && strings.HasSuffix(file.Name(), ".idx") {
			indexBytes += info.Size()
		}
	}
	if indexBytes > maxIndexBytes {
		return nil, false
	}
	return &goGit{storage: filesystem.NewObjectStorageWithOptions(
		dotgit.New(osfs.New(commonDir)),
		cache.NewObjectLRU(32*cache.MiByte),
		filesystem.Options{MaxOpenDescriptors: 16},
	)}, true
}

func (g *goGit) read(id string, limit int64) ([]byte, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	hash := plumbing.NewHash(id)
	size, err := g.storage.EncodedObjectSize(hash)
	if err != nil {
		return nil, err
	}
	if size > limit {
		return nil, ErrTooLarge
	}
	object, err := g.storage.EncodedObject(plumbing.AnyObject, hash)
	if err != nil {
		return nil, err
	}
	content, err := object.Reader()
	if err != nil {
		return nil, err
	}
	defer func() { _ = content.Close() }()
	data := make([]byte, size)
	_, err = io.ReadFull(content, data)
	return data, err
}

func (g *goGit) close() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.storage.Close()
}
