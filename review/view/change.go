package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"reviewer/review/code"
	"reviewer/review/evidence"
	"reviewer/review/repo"
)

// A Change gives the listings of a change's files, and of any other file of its head. It is safe for concurrent use.
type Change struct {
	Base, Head *code.Tree
	Bases      *SpanBases

	diffs    map[string]*code.Diff
	removals func() removalIndex

	mu       sync.Mutex
	listings map[string]func() (Listing, error)
}

// NewChange returns the view of diffs, which lead from base to head.
func NewChange(base, head *code.Tree, diffs []*code.Diff) *Change {
	c := &Change{Base: base, Head: head, diffs: map[string]*code.Diff{}, listings: map[string]func() (Listing, error){}}
	c.Bases = newSpanBases(head)
	for _, d := range diffs {
		c.diffs[d.Path] = d
	}
	c.removals = sync.OnceValue(func() removalIndex { return indexRemovals(diffs) })
	return c
}

// Diff returns the diff of a changed file, or nil.
func (c *Change) Diff(path string) *code.Diff { return c.diffs[path] }

// Listing returns every row of a file. Its errors are those of code.Tree.File.
func (c *Change) Listing(path string) (Listing, error) {
	c.mu.Lock()
	get, ok := c.listings[path]
	if !ok {
		get = sync.OnceValues(func() (Listing, error) {
			if d := c.diffs[path]; d != nil {
				return wholeListing(path, d.Before, d.After, d), nil
			}
			return plainListing(c.Head, path)
		})
		c.listings[path] = get
	}
	c.mu.Unlock()
	return get()
}

// Before returns a file as it was before the change, under either of its names.
func (c *Change) Before(path string) (Listing, error) {
	if d := c.diffs[path]; d != nil && d.Before != nil {
		return wholeListing(d.Old.Path, nil, d.Before, nil), nil
	}
	for _, d := range c.diffs {
		if d.Old.Path == path && d.Before != nil {
			return wholeListing(path, nil, d.Before, nil), nil
		}
	}
	before, err := c.Base.File(path)
	if err != nil {
		return Listing{}, err
	}
	if after, err := c.Head.File(path); err == nil {
		before = before.NumberedLike(after)
	}
	return wholeListing(path, nil, before, nil), nil
}

func plainListing(tree *code.Tree, path string) (Listing, error) {
	file, err := tree.File(path)
	if err != nil {
		return Listing{}, err
	}
	return wholeListing(path, nil, file, nil), nil
}

// Related renders the evidence for q that seen does not hold yet, and adds it to seen.
func (c *Change) Related(ctx context.Context, q evidence.Query, seen *Seen) (string, error) {
	if q.Bytes <= 0 {
		return "", nil
	}
	q.Shown = seen.Spans()
	originals := c.originals(q.Changed, q.Bytes/2)
	q.Bytes -= len(originals)
	excerpts, err := evidence.Find(ctx, c.Head, q)
	if err != nil {
		return "", err
	}
	rank := map[string]int{} // a file stands where its best excerpt would
	for i, excerpt := range slices.Backward(excerpts) {
		rank[excerpt.Path] = i
	}
	slices.SortFunc(excerpts, func(a, b evidence.Excerpt) int {
		return cmp.Or(rank[a.Path]-rank[b.Path], a.Start-b.Start)
	})
	var b strings.Builder
	for i, excerpt := range excerpts {
		switch {
		case i == 0 || excerpt.Path != excerpts[i-1].Path:
			fmt.Fprintf(&b, "## %s\n(%s)\n", Name(excerpt.Path), Name(excerpt.Why))
		case strings.Contains(excerpts[i-1].Why, excerpt.Why):
			b.WriteString("...\n")
		default:
			fmt.Fprintf(&b, "(%s)\n", Name(excerpt.Why))
		}
		whole, err := c.Listing(excerpt.Path)
		if err != nil {
			return "", err
		}
		part := whole.Lines(excerpt.Start, excerpt.End)
		seen.Add(part)
		b.WriteString(part.String())
	}
	b.WriteString(originals)
	if b.Len() == 0 {
		return "", nil
	}
	return "<related>\n" + b.String() + "</related>\n", nil
}

// Heading returns the line that opens a file's rows in a prompt: its path, and what the rows cannot show.
func (c *Change) Heading(path string) string {
	d := c.diffs[path]
	var facts []string
	switch {
	case d == nil && c.isSkipped(path):
		facts = append(facts, "changed, but not under review")
	case d == nil:
		facts = append(facts, "unchanged")
	case d.Kind() == "renamed":
		facts = append(facts, "renamed from "+Name(d.Old.Path))
	case d.Kind() != "modified":
		facts = append(facts, d.Kind())
	}
	switch {
	case d == nil || !d.New.Exists():
	case d.New.Mode == repo.Symlink:
		facts = append(facts, "a symbolic link to the path below")
	case d.Old.Exists() && d.Old.Mode != d.New.Mode:
		facts = append(facts, fmt.Sprintf("mode was %s, is %s", d.Old.Mode, d.New.Mode))
	}
	if d != nil {
		facts = append(facts, d.FormChanges...)
		shown := cmp.Or(d.After, d.Before)
		if shown.Extracted {
			facts = append(facts, "its text only")
		}
		facts = append(facts, shown.Source.Legend()...)
	}
	if len(facts) == 0 {
		return "## " + Name(path) + "\n"
	}
	return "## " + Name(path) + " (" + strings.Join(facts, "; ") + ")\n"
}

// isSkipped reports whether a file without a diff has changed all the same.
func (c *Change) isSkipped(path string) bool {
	if c.Base == nil {
		return false
	}
	before, _ := c.Base.Snapshot().Entry(path) // the zero entry if the file is new
	after, _ := c.Head.Snapshot().Entry(path)
	return before != after
}
