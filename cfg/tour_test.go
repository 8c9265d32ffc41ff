package cfg

import (
	"math/rand/v2"
	"testing"
)

func TestMoveNearKeepsAncestry(t *testing.T) {
	const size = 24
	random := rand.New(rand.NewPCG(1, 2))
	var tree tour
	tree.reset(size)
	var parents [size]int32
	for n := int32(1); n < size; n++ {
		parents[n] = n - 1
		tree.addLeaf(n, n-1)
	}
	encloses := func(a, b int32) bool {
		for b != a && b != 0 {
			b = parents[b]
		}
		return a == b
	}
	for range 2000 {
		n, parent := random.Int32N(size), random.Int32N(size)
		if encloses(n, parent) {
			continue
		}
		parents[n] = parent
		tree.moveNear(n, parent)
		for a := range int32(size) {
			for b := range int32(size) {
				if got, want := tree.encloses(a, b), encloses(a, b); got != want {
					t.Fatalf("after moving %d below %d, encloses(%d, %d) = %v", n, parent, a, b, got)
				}
			}
		}
	}
}
