package code

import (
	"runtime"
	"sync"
	"weak"

	"reviewer/review/repo"
)

// Commits that are reviewed side by side, as in a queue, have most of their files in common. Their trees share one File
// for each, with all that has been derived from it, for as long as any tree holds it.
var shared sync.Map // repo.Entry to weak.Pointer[File]

// sharedFile returns the File that another tree has for a committed entry, or nil.
func sharedFile(entry repo.Entry) *File {
	if pointer, ok := shared.Load(entry); ok {
		return pointer.(weak.Pointer[File]).Value()
	}
	return nil
}

// share returns the File to use for a committed entry: f, unless another tree was quicker.
func share(entry repo.Entry, f *File) *File {
	if other := sharedFile(entry); other != nil {
		return other
	}
	pointer := weak.Make(f)
	shared.Store(entry, pointer)
	runtime.AddCleanup(f, func(entry repo.Entry) { shared.CompareAndDelete(entry, pointer) }, entry)
	return f
}
