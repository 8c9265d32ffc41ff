package slab

import (
	"slices"
	"testing"
)

func TestPiecesAreZeroAndApart(t *testing.T) {
	var s Slab[int]
	var pieces [][]int
	for i, n := range slices.Repeat([]int{0, 1, 3, 127, 129, 1024, 1025, 20_000}, 20) {
		piece := s.Make(n)
		if len(piece) != n || cap(piece) != n || slices.ContainsFunc(piece, func(x int) bool { return x != 0 }) {
			t.Fatalf("piece %d has length %d and room for %d, want %d zeros", i, len(piece), cap(piece), n)
		}
		for j := range piece {
			piece[j] = i + 1
		}
		if one := s.New(); *one != 0 {
			t.Fatalf("a new object holds %d", *one)
		} else {
			*one = -1
		}
		pieces = append(pieces, piece)
	}
	for i, piece := range pieces {
		if slices.ContainsFunc(piece, func(x int) bool { return x != i+1 }) {
			t.Fatalf("piece %d was overwritten", i)
		}
	}
}

func TestCopyIsIndependent(t *testing.T) {
	var s Slab[byte]
	original := []byte("abc")
	copied := s.Copy(original)
	if original[0] = 'x'; string(copied) != "abc" {
		t.Errorf("the copy is %q", copied)
	}
}

func TestObjectLargerThanAChunk(t *testing.T) {
	var s Slab[[maxChunkBytes + 1]byte]
	if first := s.New(); first == s.New() || len(s.Make(2)) != 2 {
		t.Error("large objects overlap")
	}
}

func TestAllocatesByTheChunk(t *testing.T) {
	allocations := testing.AllocsPerRun(1, func() {
		var s Slab[[8]int]
		for range 10_000 {
			s.New()
		}
	})
	if allocations > 20 {
		t.Errorf("10,000 objects took %v allocations", allocations)
	}
}
