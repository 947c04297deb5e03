package code

import "sync"

// A Memo is a concurrent cache. Callers that race may each compute a value, but all get the same one.
type Memo[K comparable, V any] struct {
	mu     sync.RWMutex
	values map[K]V // a sync.Map takes several times as long to look up
}

// Get returns the value for key, which it computes if there is none yet.
func (m *Memo[K, V]) Get(key K, compute func() V) V {
	m.mu.RLock()
	value, known := m.values[key]
	m.mu.RUnlock()
	if known {
		return value
	}
	value = compute()
	m.mu.Lock()
	defer m.mu.Unlock()
	if first, known := m.values[key]; known {
		return first
	}
	if m.values == nil {
		m.values = map[K]V{}
	}
	m.values[key] = value
	return value
}
