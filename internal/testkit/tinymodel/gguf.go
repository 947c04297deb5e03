package main

import (
	"encoding/binary"
	"math"
	"slices"
)

// GGUF's tags for the types of metadata, and for a tensor of float32.
const (
	tagUint32  = 4
	tagInt32   = 5
	tagFloat32 = 6
	tagString  = 8
	tagArray   = 9

	tensorFloat32 = 0
)

// A file gathers the three sections of a GGUF file, version 3.
type file struct {
	metadata, directory, weights section
	keys, tensors                int
}

type section []byte

func (s *section) u32(n uint32) { *s = binary.LittleEndian.AppendUint32(*s, n) }
func (s *section) u64(n int)    { *s = binary.LittleEndian.AppendUint64(*s, uint64(n)) }

func (s *section) str(text string) {
	s.u64(len(text))
	*s = append(*s, text...)
}

func (s *section) align() {
	const alignment = 32
	*s = append(*s, make([]byte, -len(*s)&(alignment-1))...)
}

// key opens an entry of the metadata, and returns the section that takes its value.
func (f *file) key(name string, tags ...uint32) *section {
	f.keys++
	f.metadata.str(name)
	for _, tag := range tags {
		f.metadata.u32(tag)
	}
	return &f.metadata
}

func (f *file) text(name, value string)         { f.key(name, tagString).str(value) }
func (f *file) number(name string, n int)       { f.key(name, tagUint32).u32(uint32(n)) }
func (f *file) fraction(name string, x float32) { f.key(name, tagFloat32).u32(math.Float32bits(x)) }

func (f *file) texts(name string, values []string) {
	f.key(name, tagArray, tagString).u64(len(values))
	for _, value := range values {
		f.metadata.str(value)
	}
}

func (f *file) numbers(name string, values []int32) {
	f.key(name, tagArray, tagInt32).u64(len(values))
	for _, n := range values {
		f.metadata.u32(uint32(n))
	}
}

// tensor adds weights whose first dimension varies fastest.
func (f *file) tensor(name string, values []float32, dimensions ...int) {
	f.tensors++
	f.directory.str(name + ".weight")
	f.directory.u32(uint32(len(dimensions)))
	for _, size := range dimensions {
		f.directory.u64(size)
	}
	f.directory.u32(tensorFloat32)
	f.directory.u64(len(f.weights))
	for _, x := range values {
		f.weights.u32(math.Float32bits(x))
	}
	f.weights.align()
}

func (f *file) bytes() []byte {
	const version = 3
	head := section("GGUF")
	head.u32(version)
	head.u64(f.tensors)
	head.u64(f.keys)
	head = slices.Concat(head, f.metadata, f.directory)
	head.align()
	return append(head, f.weights...)
}
