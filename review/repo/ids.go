package repo

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // git's object ids
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
)

// objectIDs makes object ids, and converts between them and go-git's hashes.
//
// go-git is built for one hash function, SHA-1. In a SHA-256 repository it is therefore given the first 20 bytes of
// each id, and the whole id is remembered here.
type objectIDs struct {
	isSHA256 bool
	whole    sync.Map // plumbing.Hash to the SHA-256 id that starts with it
}

// of returns the id that git gives an object.
func (ids *objectIDs) of(kind string, data []byte) string {
	hash := sha1.New() //nolint:gosec // git's object ids
	if ids.isSHA256 {
		hash = sha256.New()
	}
	hash.Write(fmt.Appendf(nil, "%s %d\x00", kind, len(data)))
	hash.Write(data)
	return hex.EncodeToString(hash.Sum(nil))
}

// unknown returns an id of zeros, as in git's own output.
func (ids *objectIDs) unknown() string { return strings.Repeat("0", len(ids.of("blob", nil))) }

func (ids *objectIDs) toHash(id string) plumbing.Hash {
	hash := plumbing.NewHash(id) // keeps the first 20 bytes
	if ids.isSHA256 {
		ids.whole.Store(hash, id)
	}
	return hash
}

func (ids *objectIDs) toID(hash plumbing.Hash) string {
	if !ids.isSHA256 {
		return hash.String()
	}
	if id, ok := ids.whole.Load(hash); ok {
		return id.(string)
	}
	return hash.String()
}

// sha256Link matches a commit's line that names its tree or a parent.
var sha256Link = regexp.MustCompile(`(?m)^(tree|parent) [0-9a-f]{64}$`)

// shorten returns a stored tree or commit with hashes in place of its ids.
func (ids *objectIDs) shorten(kind plumbing.ObjectType, data []byte) []byte {
	if !ids.isSHA256 {
		return data
	}
	if kind == plumbing.CommitObject {
		return sha256Link.ReplaceAllFunc(data, func(line []byte) []byte {
			field, id, _ := strings.Cut(string(line), " ")
			return []byte(field + " " + ids.toHash(id).String())
		})
	}
	return replaceTreeIDs(data, sha256.Size, func(id []byte) []byte {
		hash := ids.toHash(hex.EncodeToString(id))
		return hash[:]
	})
}

// restoreTree is the opposite of shorten, for a tree.
func (ids *objectIDs) restoreTree(data []byte) []byte {
	if !ids.isSHA256 {
		return data
	}
	return replaceTreeIDs(data, sha1.Size, func(hash []byte) []byte {
		id, _ := hex.DecodeString(ids.toID(plumbing.Hash(hash))) // toHash was given hex
		return id
	})
}

// replaceTreeIDs converts each id of a stored tree, where an entry is "MODE NAME", a NUL and idBytes raw bytes.
// An entry that is cut off loses its id, so that the decoder refuses the tree.
func replaceTreeIDs(tree []byte, idBytes int, convert func(id []byte) []byte) []byte {
	var converted []byte
	for len(tree) > 0 {
		modeAndName, rest, _ := bytes.Cut(tree, []byte{0})
		converted = append(converted, modeAndName...)
		converted = append(converted, 0)
		if len(rest) < idBytes {
			break
		}
		converted = append(converted, convert(rest[:idBytes])...)
		tree = rest[idBytes:]
	}
	return converted
}
