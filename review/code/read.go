package code

import (
	"context"
	"sync"

	"reviewer/review/repo"
)

// open returns the file of an entry, and keeps it. decode is called only if no tree has the file yet.
func (t *Tree) open(entry repo.Entry, decode func() (*File, error)) (*File, error) {
	return t.files.Get(entry.Path, func() func() (*File, error) {
		return sync.OnceValues(func() (*File, error) {
			if f := t.fromOtherTree(entry); f != nil {
				return f, nil
			}
			f, err := decode()
			switch {
			case err != nil:
				return nil, err
			case t.snapshot.IsCommitted(entry):
				return share(sharedKey{entry, t.snapshot.Charset(entry.Path)}, f), nil
			}
			return t.keepNumbers(f), nil
		})
	})()
}

// read decodes an entry anew.
func (t *Tree) read(entry repo.Entry) (*File, error) {
	data, err := t.snapshot.Read(entry.Path)
	if err != nil {
		return nil, err
	}
	return decodeFile(entry, data, t.snapshot.Charset(entry.Path))
}

// keepNumbers gives a file that a fix has edited the placeholders that it had before, which the fixer has seen.
func (t *Tree) keepNumbers(f *File) *File {
	if origin := t.snapshot.Unedited(f.Path); origin != nil {
		if unedited, err := NewTree(origin).File(f.Path); err == nil {
			return f.NumberedLike(unedited)
		}
	}
	return f
}

func (t *Tree) fromOtherTree(entry repo.Entry) *File {
	if !t.snapshot.IsCommitted(entry) {
		return nil
	}
	return sharedFile(sharedKey{entry, t.snapshot.Charset(entry.Path)})
}

// peekEach calls each, concurrently, with the index and the file of every entry that searches cover. The tree keeps no
// committed file for it.
func (t *Tree) peekEach(ctx context.Context, entries []repo.Entry, each func(int, *File)) error {
	unread := make([]repo.Entry, 0, len(entries))
	indexes := make(map[string]int, len(entries))
	for i, e := range entries {
		if t.snapshot.Withheld(e.Path) {
			continue
		}
		if f := t.fromOtherTree(e); f == nil {
			unread = append(unread, e)
			indexes[e.Path] = i
		} else if f.Size <= MaxSearchFileBytes {
			each(i, f)
		}
	}
	return t.snapshot.ReadEach(ctx, unread, MaxSearchFileBytes, func(e repo.Entry, data []byte) {
		f, err := decodeFile(e, data, t.snapshot.Charset(e.Path))
		if err == nil && !t.snapshot.IsCommitted(e) {
			f, err = t.keep(e, f)
		}
		if err == nil { // else it has no text to search
			each(indexes[e.Path], f)
		}
	})
}

// peekAll is peekEach with a result for each entry, which is nil if searches do not cover it.
func (t *Tree) peekAll(ctx context.Context, entries []repo.Entry) ([]*File, error) {
	files := make([]*File, len(entries))
	return files, t.peekEach(ctx, entries, func(i int, f *File) { files[i] = f })
}

// keep makes f the tree's file for an entry, unless there is one already. It returns the one to use.
func (t *Tree) keep(entry repo.Entry, f *File) (*File, error) {
	return t.open(entry, func() (*File, error) { return f, nil })
}

// keepAll is keep for the result of peekAll. It leaves out the gaps.
func (t *Tree) keepAll(entries []repo.Entry, files []*File) (kept []*File) {
	for i, f := range files {
		if f == nil {
			continue
		}
		if f, err := t.keep(entries[i], f); err == nil {
			kept = append(kept, f)
		}
	}
	return kept
}
