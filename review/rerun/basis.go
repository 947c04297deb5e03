package rerun

import (
	"context"
	"crypto/rand"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"reviewer/review/account"
	"reviewer/review/code"
	"reviewer/review/evidence"
	"reviewer/review/result"
)

// Bases has the basis of each file that a model is to read: the other code that gives its changed lines their meaning,
// such as the definitions and imports that they use. A reading holds only while its basis stays the same.
type Bases struct {
	account *account.Account
	reuse   *Reuse
	all     func() map[*account.File]*fileBasis
}

type fileBasis struct {
	units   []evidence.Basis // one for each of the file's units
	anchors []anchor         // tell whether the units have changed their order
	order   []string         // what a result keeps of the anchors
	follows []string         // the anchors before the functions that the change adds
	imports map[string]bool  // digests of its imports
	unnamed []string         // digests of the imports that its code never mentions, and that any unit may therefore need
}

// NewBases prepares to trace the bases of the waiting files, but for those that reuse has. The work is done on first
// use. It ignores the end of ctx, since a stopped run must still record what it has read.
func NewBases(ctx context.Context, a *account.Account, reuse *Reuse) *Bases {
	units := map[*account.File][]account.Unit{}
	for _, f := range a.Waiting() {
		units[f] = slices.Clone(f.Units) // the finders mark the originals meanwhile
	}
	b := &Bases{account: a, reuse: reuse}
	b.all = sync.OnceValue(func() map[*account.File]*fileBasis { return b.traceAll(context.WithoutCancel(ctx), units) })
	return b
}

// Trace does the work ahead of its first use.
func (b *Bases) Trace() { b.all() }

// of returns nil for a file that no model was to read.
func (b *Bases) of(f *account.File) *fileBasis { return b.all()[f] }

func (b *Bases) traceAll(ctx context.Context, units map[*account.File][]account.Unit) map[*account.File]*fileBasis {
	tracer := evidence.NewTracer(ctx, b.account.View.Head, b.account.Diffs())
	all := map[*account.File]*fileBasis{}
	var g errgroup.Group
	g.SetLimit(runtime.GOMAXPROCS(0))
	for f, ofFile := range units {
		basis := &fileBasis{units: make([]evidence.Basis, len(ofFile))}
		all[f] = basis
		if recorded := b.reuse.basisOf(f); recorded != nil {
			all[f] = recorded
		} else if len(ofFile) > 0 && f.Diff.After != nil {
			g.Go(func() error { return b.traceFile(basis, tracer, f.Diff.After, ofFile) })
		}
	}
	_ = g.Wait() // only a listing can fail, and these were made with the units
	return all
}

func (b *Bases) traceFile(basis *fileBasis, tracer *evidence.Tracer, file *code.File, units []account.Unit) error {
	whole, err := b.account.View.Listing(file.Path)
	if err != nil {
		return err
	}
	basis.anchors = anchorsOf(whole.Rows, file, units)
	basis.order = orderOf(basis.anchors)
	basis.follows = beforeAdded(basis.anchors)
	for i, u := range units {
		if u.IsBlank() {
			continue
		}
		basis.units[i] = tracer.Basis(file, u.Line, u.EndLine)
		if slices.ContainsFunc(basis.units[i].Secrets, b.isUncommitted) {
			// No later run can look up which secret it was, so none may match this digest.
			basis.units[i].Digest = result.Digest(rand.Text())
		}
	}
	imports, unnamed := tracer.Imports(file)
	basis.imports = setOf(digestsOf(imports))
	basis.unnamed = digestsOf(unnamed)
	return nil
}

func (b *Bases) isUncommitted(line code.Line) bool {
	snapshot := b.account.View.Head.Snapshot()
	entry, err := snapshot.Entry(line.File.Path)
	return err != nil || !snapshot.IsCommitted(entry)
}

func digestsOf(texts []string) (digests []string) {
	for _, text := range texts {
		digests = append(digests, result.Digest(text))
	}
	return digests
}

// ChangeID returns an id that is the same only for the same change, with the same bases, under the same setup.
func (b *Bases) ChangeID(setup result.Setup) string {
	parts := []string{b.account.Digest(setup)}
	for _, f := range b.account.Files {
		basis := b.of(f)
		if basis == nil {
			continue
		}
		parts = append(parts, basis.unnamed...)
		for _, ofUnit := range basis.units {
			parts = append(parts, ofUnit.Digest)
		}
		parts = append(parts, basis.follows...)
	}
	return result.Digest(parts...)
}

// Record adds the bases of what was read to the account's Coverage, for a later run to compare.
func (b *Bases) Record(coverage []result.File) {
	for i, f := range b.account.Files {
		basis := b.of(f)
		reported := &coverage[i]
		if basis == nil || reported.Read == nil {
			continue
		}
		reported.Order = basis.order
		reported.Imports = basis.unnamed
		for j, u := range f.Units {
			if f.HasRead(u) {
				reported.RestsOn = append(reported.RestsOn, basis.units[j].Digest)
			}
		}
	}
}
