package analysis

import (
	"errors"
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// Order is the reachable blocks in reverse postorder.
var Order = &Key[cfg.Order]{
	Name:    "block-order",
	OnlyCFG: true,
	Compute: func(_ *Cache, f *ir.Function, order *cfg.Order) { order.Compute(f) },
}

// Dominators is the dominator tree.
var Dominators = &Key[cfg.DomTree]{
	Name:    "domtree",
	OnlyCFG: true,
	Compute: func(_ *Cache, f *ir.Function, tree *cfg.DomTree) { tree.Compute(f) },
	Check:   CheckBy((*cfg.DomTree).Equal),
}

// PostDominators is the post-dominator tree.
var PostDominators = &Key[cfg.PostDomTree]{
	Name:    "postdomtree",
	OnlyCFG: true,
	Compute: func(_ *Cache, f *ir.Function, tree *cfg.PostDomTree) { tree.Compute(f) },
	Check: CheckBy(func(cached, fresh *cfg.PostDomTree) bool {
		// Any block of an endless cycle may be its root, and swapping a branch's targets changes the choice.
		endless := slices.ContainsFunc(fresh.Roots(), func(root *ir.Block) bool { return root.NumSuccs() > 0 })
		return cached.Equal(fresh) || endless && !slices.Equal(cached.Roots(), fresh.Roots())
	}),
}

// Loops is the nest of natural loops.
var Loops = &Key[cfg.Loops]{
	Name:    "loops",
	OnlyCFG: true,
	Compute: func(c *Cache, _ *ir.Function, loops *cfg.Loops) { loops.Compute(Dominators.Of(c)) },
	Check:   CheckBy((*cfg.Loops).Equal),
}

// CheckBy makes a [Key.Check] from a test for equality.
func CheckBy[T any](equal func(a, b *T) bool) func(cached, fresh *T) error {
	return func(cached, fresh *T) error {
		if equal(cached, fresh) {
			return nil
		}
		return errors.New("computing it again gives another result")
	}
}
