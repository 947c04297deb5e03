package repo

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"reviewer/review/repo/gitcmd"
)

// MaxFileBytes is the size of the largest file that a snapshot reads.
const MaxFileBytes = 64 << 20

// ErrTooLarge is the error for a file of more than MaxFileBytes.
var ErrTooLarge = errors.New("larger than 64 MiB")

var errMissing = errors.New("the repository lacks its content")

// An objectStore reads objects through git. In a partial clone it first fetches those that are absent.
//
// go-git's own storage decodes every pack index before its first answer, which takes 90 ms on git/git where git takes
// 5. It also finds no objects in shared clones, partial clones or the packs of `git maintenance`.
type objectStore struct {
	ctx      context.Context
	git      gitcmd.Runner
	catFile  *catFile
	promisor *promisor
}

func newObjectStore(ctx context.Context, git gitcmd.Runner, p *promisor) *objectStore {
	return &objectStore{ctx: ctx, git: git, catFile: &catFile{ctx: ctx, git: git}, promisor: p}
}

// read fails with errMissing, or with ErrTooLarge for an object of more than limit bytes.
func (s *objectStore) read(id string, limit int64) ([]byte, error) {
	if err := s.promisor.fetch(s.ctx, []string{id}); err != nil {
		return nil, err
	}
	return s.catFile.read(id, limit)
}

func (s *objectStore) close() { s.catFile.close() }

const (
	filesPerReader = 300 // fewer do not repay the start of a process
	maxReaders     = 4
)

// inBulk calls visit with the reply for each of ids, and its index. When there are many, several goroutines share them,
// each with a git process of its own.
func (s *objectStore) inBulk(ctx context.Context, ids []string, limit int64, visit func(int, reply) error) error {
	// A reader holds the replies to one request at a time, so it asks for fewer if each may be large.
	step := int(min(maxAsked, max(1, 2*MaxFileBytes/max(1, limit))))
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(len(ids)/filesPerReader+1, runtime.GOMAXPROCS(0), maxReaders) {
		group.Go(func() error {
			reader := s.catFile
			if len(ids) >= filesPerReader {
				reader = &catFile{ctx: ctx, git: s.git}
				defer reader.close()
			}
			for {
				first := int(taken.Add(int64(step))) - step
				if first >= len(ids) {
					return nil
				}
				if err := ctx.Err(); err != nil {
					return err
				}
				replies, err := reader.readMany(ids[first:min(first+step, len(ids))], limit)
				if err != nil {
					return err
				}
				for i, r := range replies {
					if err := visit(first+i, r); err != nil {
						return err
					}
				}
			}
		})
	}
	return group.Wait()
}

// ReadObject returns the content of the object with a full id.
func (r *Repo) ReadObject(id string) ([]byte, error) { return r.objects.read(id, MaxFileBytes) }
