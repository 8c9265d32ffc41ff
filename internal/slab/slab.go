// Package slab cuts many small objects from few allocations.
package slab

import "unsafe"

const (
	firstChunkBytes = 1 << 10
	maxChunkBytes   = 64 << 10
)

// A Slab hands out zeroed Ts from chunks that double in size up to 64 KB. A chunk lives as long
// as any object in it. The zero value is ready to use, by one goroutine at a time.
type Slab[T any] struct {
	chunk []T
	used  int
}

// New returns one T.
func (s *Slab[T]) New() *T {
	if s.used >= len(s.chunk) {
		s.refill(1)
	}
	s.used++
	return &s.chunk[s.used-1]
}

// Make returns n Ts, with no spare capacity.
func (s *Slab[T]) Make(n int) []T {
	if n > len(s.chunk)-s.used {
		if n > maxChunkBytes/8/sizeOf[T]() {
			return make([]T, n)
		}
		s.refill(n)
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

// Copy returns a copy of list.
func (s *Slab[T]) Copy(list []T) []T {
	made := s.Make(len(list))
	copy(made, list)
	return made
}

func (s *Slab[T]) refill(atLeast int) {
	size := sizeOf[T]()
	bytes := min(max(2*len(s.chunk)*size, firstChunkBytes), maxChunkBytes)
	s.chunk, s.used = make([]T, max(bytes/size, atLeast)), 0
	// A fresh page that is read before it is written, as by Go's nil checks, faults twice.
	clear(s.chunk)
}

func sizeOf[T any]() int {
	var zero T
	return int(unsafe.Sizeof(zero))
}
