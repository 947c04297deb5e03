package store

import "sync"

// memoize returns a function that calls compute once for each key. It is safe for concurrent use.
func memoize[Key comparable, Value any](compute func(Key) Value) func(Key) Value {
	var mu sync.Mutex
	known := map[Key]func() Value{}
	return func(key Key) Value {
		mu.Lock()
		value := known[key]
		if value == nil {
			value = sync.OnceValue(func() Value { return compute(key) })
			known[key] = value
		}
		mu.Unlock()
		return value()
	}
}
