package review

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"reviewer/provider"
	"reviewer/review/judge"
	"reviewer/review/result"
)

// shardClaims are what finders have reported about one shard.
type shardClaims struct {
	rank   int // the shard's place in the plan; 0 is the riskiest
	claims []*judge.Claim
	// added is set if the claims are those of finders that followed another, whose claims were sent before.
	added bool
}

// find starts a finder for each item on each shard, and returns at once. The channel gives each shard's claims once, and
// perhaps added ones later. It is closed after the last. A finder's failure goes into the account, and stops no other.
func (r *runState) find(ctx context.Context, p *reviewPlan) <-chan shardClaims {
	finders := 0
	for _, shard := range p.shards {
		finders += len(shard.Items(p.items))
	}
	r.progress.Expect(result.Find, finders)

	p.shardSummaries = make([]string, len(p.shards))
	warm := newWarmUp(p.shards, r.opts.Agents.Concurrency)
	if len(p.shards) > 0 {
		go func() { // this work fills the time that is spent waiting for the models
			warm.prefixCached.wait()
			p.checks()
			p.bases.Trace()
		}()
	}
	found := make(chan shardClaims, 2*len(p.shards))
	go func() {
		defer close(found)
		var g errgroup.Group
		g.SetLimit(2 * max(1, r.opts.Agents.Concurrency)) // so that few rendered shards wait in memory
		for rank := range p.shards {
			g.Go(func() error {
				r.findInShard(ctx, p, rank, warm, found)
				return nil
			})
		}
		_ = g.Wait()
	}()
	return found
}

// findInShard has each item read one shard. At each back end one goes first, and the others then run side by side.
// The claims are in the order of the items.
func (r *runState) findInShard(ctx context.Context, p *reviewPlan, rank int, warm *warmUp, found chan<- shardClaims) {
	shard := p.shards[rank]
	relatedBytes := shard.RelatedBytes(p.items, r.roomForCode(ctx, p))
	prompt, err := renderShard(ctx, r.account.View, shard, relatedBytes)
	warm.admit(rank)

	items := shard.Items(p.items)
	claims := make([][]*judge.Claim, len(items))
	read := func(i int, first firstReading) firstReading {
		defer r.progress.Finish(result.Find)
		defer warm.prefixCached.open()
		f := finder{
			run: r, plan: p, item: items[i], backend: r.opts.Agents.finderOf(items[i]),
			first: first, rank: rank, onPrefilled: warm.prefixCached.open,
		}
		if err != nil {
			f.record(ctx, shard, err)
			return firstReading{}
		}
		var reading firstReading
		claims[i], reading = f.read(ctx, prompt)
		if i == 0 {
			p.shardSummaries[rank] = reading.summary
		}
		return reading
	}

	byBackend := map[provider.Backend][]int{} // indexes of items
	for i, item := range items {
		backend := r.opts.Agents.finderOf(item)
		byBackend[backend] = append(byBackend[backend], i)
	}
	// Finders that follow another add only what is new, so its claims need not wait for theirs. Those at different back
	// ends do not see each other's claims, which are best verified together.
	sendsEarly := len(byBackend) == 1 && len(items) > 1
	var finders sync.WaitGroup
	for _, indexes := range byBackend {
		finders.Go(func() {
			first := read(indexes[0], firstReading{})
			if sendsEarly {
				found <- shardClaims{rank: rank, claims: claims[0]}
				claims[0] = nil
			}
			for _, i := range indexes[1:] {
				finders.Go(func() { read(i, first) })
			}
		})
	}
	finders.Wait()
	found <- shardClaims{rank: rank, claims: slices.Concat(claims...), added: sendsEarly}
}

// roomForCode returns the bytes that a prompt has for code, by what is known of the models' windows now.
func (r *runState) roomForCode(ctx context.Context, p *reviewPlan) int {
	return p.prefix.roomForCode(r.opts.Agents.room(ctx, p.items))
}
