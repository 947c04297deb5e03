package store

import (
	"iter"
	"runtime"
	"sync"
)

// InParallel yields each item with what work makes of it, in order. The work is done on all cores, only a few items
// ahead of the loop, so memory stays bounded. No work goes on after the loop has ended.
func InParallel[Item, Made any](items []Item, work func(Item) Made) iter.Seq2[Item, Made] {
	return func(yield func(Item, Made) bool) {
		ahead := 4 * runtime.GOMAXPROCS(0)
		var workers sync.WaitGroup
		defer workers.Wait()
		var pending []chan Made
		for i, item := range items {
			for _, next := range items[i+len(pending) : min(i+ahead, len(items))] {
				made := make(chan Made, 1)
				pending = append(pending, made)
				workers.Go(func() { made <- work(next) })
			}
			if !yield(item, <-pending[0]) {
				return
			}
			pending = pending[1:]
		}
	}
}
