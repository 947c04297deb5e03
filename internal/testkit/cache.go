package testkit

import (
	"hash/fnv"
	"sync"
)

// Hosted prefix caches work in blocks, and only from a least length.
const (
	blockBytes     = 128 * 4
	minCachedBytes = 1024 * 4
)

// A prefixCache remembers the starts of prompts.
type prefixCache struct{ known sync.Map }

func prefixHashes(prompt string) []uint64 {
	hash := fnv.New64a()
	var hashes []uint64
	for end := blockBytes; end <= len(prompt); end += blockBytes {
		hash.Write([]byte(prompt[end-blockBytes : end]))
		hashes = append(hashes, hash.Sum64())
	}
	return hashes
}

func (c *prefixCache) add(prompt string) {
	for _, hash := range prefixHashes(prompt) {
		c.known.Store(hash, true)
	}
}

// hit returns how many tokens of prompt are cached.
func (c *prefixCache) hit(prompt string) int {
	cached := 0
	for _, hash := range prefixHashes(prompt) {
		if _, ok := c.known.Load(hash); !ok {
			break
		}
		cached += blockBytes
	}
	if cached < minCachedBytes {
		return 0
	}
	return tokensOf(prompt[:cached])
}
