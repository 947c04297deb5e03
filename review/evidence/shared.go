package evidence

import (
	"cmp"
	"slices"
	"sync/atomic"

	"reviewer/review/code"
)

// shared is what all calls of Find and all Tracers have learnt about one tree. The shards of a large change ask about
// the same files again and again.
type shared struct {
	bindings code.Memo[*code.File, func() *bindings]
	mentions code.Memo[termInFile, []mention]
	offsets  code.Memo[termInFile, []int]
}

func sharedBy(tree *code.Tree) *shared { return code.Attached[shared](tree) }

type termInFile struct {
	file *code.File
	term string
}

// A mention is a place where code may use a name.
type mention struct {
	reference
	line        int
	resolutions atomic.Pointer[[]resolution] // nil until they are known
}

// mentionsIn returns the first mentions of a name in f, but for those that import or declare it.
func (s *shared) mentionsIn(f *code.File, name string) []mention {
	return s.mentions.Get(termInFile{f, name}, func() (found []mention) {
		for offset := range firstFew(f.Occurrences(name)) {
			if line := f.LineAt(offset); !f.Imports().Lines[line] && !f.Declares(name, line) {
				found = append(found, mention{reference: referenceAt(f, offset, name), line: line})
			}
		}
		return found
	})
}

// offsetsIn returns the first places where f holds a text, in code or not.
func (s *shared) offsetsIn(f *code.File, text string) []int {
	return s.offsets.Get(termInFile{f, text}, func() []int { return slices.Collect(firstFew(f.RawOccurrences(text))) })
}

// resolveMention is resolve with a result that other shards can use.
func (c *collector) resolveMention(m *mention) []resolution {
	if c.isFocused[m.file] {
		return c.resolve(m.reference)
	}
	if known := m.resolutions.Load(); known != nil {
		return *known
	}
	// Which part of a large partition is visible depends on the focuses.
	if slices.ContainsFunc(c.visiblePartitions(m.file), func(s *code.Partition) bool { return !s.IsWhole() }) {
		return c.resolve(m.reference)
	}
	// What resolve remembers lets it go deeper. Without that, the result is the same whichever shard asks first.
	afresh := *c
	afresh.resolved = map[reference][]resolution{}
	afresh.parents = map[*code.Declaration][]*code.Declaration{}
	resolutions := afresh.resolve(m.reference)
	c.err = afresh.err
	if cmp.Or(c.err, c.ctx.Err()) == nil {
		m.resolutions.Store(&resolutions)
	}
	return resolutions
}
