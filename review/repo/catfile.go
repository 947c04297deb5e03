package repo

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync"

	"reviewer/review/repo/gitcmd"
)

// maxSkipBytes is the most unwanted content that is read and dropped; past it, a new process is cheaper.
const maxSkipBytes = 1 << 20

// smallCaches bound git's memory. By default it keeps 96 MiB of decoded objects, and every page of a pack that it read.
var smallCaches = []string{
	"-c", "core.deltaBaseCacheLimit=32m", "-c", "core.packedGitWindowSize=8m", "-c", "core.packedGitLimit=64m",
}

// A catFile reads objects through one `git cat-file --batch` process, started on first use.
type catFile struct {
	ctx     context.Context
	git     gitcmd.Runner
	idsOnly bool // each reply is the object's id, which spares git unpacking the content

	mu       sync.Mutex
	closed   bool
	process  *exec.Cmd
	requests io.WriteCloser
	replies  *bufio.Reader
	stderr   bytes.Buffer
}

// maxAsked is how many ids are written before a reply is read. They fit the smallest pipe, of 4 KiB, so the write never
// waits for git while git waits for a reader.
const maxAsked = 60

// A reply is an object's content, or errMissing or ErrTooLarge.
type reply struct {
	data []byte
	err  error
}

func (c *catFile) read(id string, limit int64) ([]byte, error) {
	replies, err := c.readMany([]string{id}, limit)
	if err != nil {
		return nil, err
	}
	return replies[0].data, replies[0].err
}

// readMany returns a reply for each id. It asks for many at once, since waiting for git costs more than reading.
func (c *catFile) readMany(ids []string, limit int64) ([]reply, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, fs.ErrClosed
	}
	replies := make([]reply, 0, len(ids))
	for len(replies) < len(ids) {
		rest := ids[len(replies):]
		more, err := c.exchange(rest[:min(len(rest), maxAsked)], limit)
		if err != nil {
			c.stop()
			cause := cmp.Or(gitcmd.Cause(c.stderr.String()), err.Error())
			return nil, cmp.Or(c.ctx.Err(), fmt.Errorf("git cat-file: %s", cause))
		}
		replies = append(replies, more...)
	}
	return replies, nil
}

// exchange returns replies for the first of ids: for all of them, unless a large object ends the process.
func (c *catFile) exchange(ids []string, limit int64) (replies []reply, err error) {
	if c.process == nil {
		if err := c.start(); err != nil {
			return nil, err
		}
	}
	if _, err := io.WriteString(c.requests, strings.Join(ids, "\n")+"\n"); err != nil {
		return nil, err
	}
	for len(replies) < len(ids) && c.process != nil {
		data, err := c.receive(limit)
		if err != nil && !errors.Is(err, errMissing) && !errors.Is(err, ErrTooLarge) {
			return nil, err
		}
		replies = append(replies, reply{data, err})
	}
	return replies, nil
}

func (c *catFile) receive(limit int64) ([]byte, error) {
	header, err := c.replies.ReadString('\n') // "ID TYPE SIZE" or "ID missing"
	if err != nil {
		return nil, err
	}
	size, err := strconv.ParseInt(header[strings.LastIndexByte(header, ' ')+1:len(header)-1], 10, 64)
	if err != nil {
		return nil, errMissing
	}
	if c.idsOnly {
		id, _, _ := strings.Cut(header, " ")
		return []byte(id), nil
	}
	if size <= limit {
		data := make([]byte, size+1) // a line end follows the content
		_, err = io.ReadFull(c.replies, data)
		return data[:size], err
	}
	if size > maxSkipBytes {
		c.stop()
	} else if _, err := c.replies.Discard(int(size) + 1); err != nil {
		return nil, err
	}
	return nil, ErrTooLarge
}

func (c *catFile) start() error {
	git := c.git
	git.Options = slices.Concat(git.Options, smallCaches)
	mode := "--batch"
	if c.idsOnly {
		mode = "--batch-check"
	}
	process := git.Command(c.ctx, "cat-file", mode)
	c.stderr.Reset()
	process.Stderr = &c.stderr
	requests, err := process.StdinPipe()
	if err != nil {
		return err
	}
	replies, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	c.process = process
	c.requests = requests
	c.replies = bufio.NewReaderSize(replies, 64<<10)
	return nil
}

// stop kills the process, which only reads, so how it ends does not matter.
func (c *catFile) stop() {
	if c.process != nil {
		_ = c.requests.Close()
		_ = c.process.Process.Kill()
		_ = c.process.Wait()
		c.process = nil
	}
}

func (c *catFile) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closed = true
	c.stop()
}
