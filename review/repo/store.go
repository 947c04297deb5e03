package repo

import (
	"context"
	"errors"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// MaxFileBytes is the size of the largest file that a snapshot reads.
const MaxFileBytes = 64 << 20

// ErrTooLarge is the error for a file of more than MaxFileBytes.
var ErrTooLarge = errors.New("larger than 64 MiB")

var errMissing = errors.New("the repository lacks its content")

// A source gives the content of git objects.
type source interface {
	// read fails with errMissing, or with ErrTooLarge for an object of more than limit bytes.
	read(id string, limit int64) ([]byte, error)
	close() error
}

// A store is the source that asks go-git first, then git, then the remote of a partial clone.
type store struct {
	ctx      context.Context
	git      runner
	sources  []source
	promisor *promisor
}

func newStore(ctx context.Context, git runner, p *promisor) *store {
	return &store{ctx: ctx, git: git, promisor: p, sources: []source{&catFile{ctx: ctx, git: git}}}
}

func (s *store) preferGoGit(commonDir string) {
	if g, ok := openGoGit(commonDir); ok {
		s.sources = append([]source{g}, s.sources...)
	}
}

func (s *store) read(id string, limit int64) (data []byte, err error) {
	if err := s.promisor.fetch(s.ctx, []string{id}); err != nil {
		return nil, err
	}
	for _, from := range s.sources {
		if data, err = from.read(id, limit); err == nil || errors.Is(err, ErrTooLarge) {
			break
		}
	}
	return data, err
}

func (s *store) close() error {
	var err error
	for _, from := range s.sources {
		err = errors.Join(err, from.close())
	}
	return err
}

const (
	filesPerReader = 100 // fewer do not repay the start of a process
	maxReaders     = 4
)

// inBulk calls visit for 0 to n-1, concurrently when there are many. Each worker then reads through a git process of
// its own, which inflates faster than go-git does.
func (s *store) inBulk(ctx context.Context, n int, visit func(from source, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(n/filesPerReader+1, runtime.GOMAXPROCS(0), maxReaders) {
		group.Go(func() (err error) {
			var from source = s
			if n >= filesPerReader {
				from = &catFile{ctx: ctx, git: s.git}
				defer func() { err = errors.Join(err, from.close()) }()
			}
			for i := int(next.Add(1)) - 1; i < n && err == nil; i = int(next.Add(1)) - 1 {
				if err = ctx.Err(); err == nil {
					err = visit(from, i)
				}
			}
			return err
		})
	}
	return group.Wait()
}
