package policy

import (
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// lock waits until no other process is editing the file at path. It leaves nothing behind for git to show.
func lock(path string) (unlock func(), err error) {
	name := path + ".lock"
	for {
		if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is a link or a folder", name)
		}
		guard := flock.New(name)
		if err := guard.Lock(); err != nil {
			return nil, err
		}
		held, err := guard.Stat()
		if named, _ := os.Lstat(name); err == nil && os.SameFile(held, named) {
			return func() {
				stillOpen := os.Remove(name) != nil // Windows removes only a file that nobody has open
				if guard.Close(); stillOpen {
					os.Remove(name)
				}
			}, nil
		}
		// Whoever held it has removed it, and another may hold its successor.
		if guard.Close(); err != nil {
			return nil, err
		}
	}
}
