package cfg

import (
	"iter"

	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
)

// A Tree is what a [DomTree] and a [PostDomTree] have in common. In the second, read
// "post-dominates" for "dominates". The nil block stands for a virtual root above all others.
type Tree struct {
	fn     *ir.Function
	tour   tour        // its nodes are block IDs
	blocks []*ir.Block // by ID
	solver solver
}

func idOf(b *ir.Block) int32 {
	if b == nil {
		return 0
	}
	return int32(b.ID())
}

func (t *Tree) reset(f *ir.Function) {
	t.fn = f
	t.tour.reset(f.BlockIDLimit())
	t.blocks = dense.Zeroed(t.blocks, f.BlockIDLimit())
}

// build makes the tree of the blocks that the solver has searched.
func (t *Tree) build() {
	t.solver.solve()
	vertices := t.solver.vertices
	for _, v := range vertices[1:] {
		t.blocks[v.block.ID()] = v.block
		t.tour.attach(idOf(v.block), idOf(vertices[v.idom].block))
	}
	t.tour.relabel()
}

// Function returns the function that t was computed for.
func (t *Tree) Function() *ir.Function { return t.fn }

// IsReachable reports whether b is in the tree. In a [DomTree] those are the blocks that the entry
// reaches; a [PostDomTree] has all.
func (t *Tree) IsReachable(b *ir.Block) bool { return t.tour.has(idOf(b)) }

// IDom returns b's immediate dominator. It is nil for a root and for an unreachable block.
func (t *Tree) IDom(b *ir.Block) *ir.Block {
	if !t.IsReachable(b) {
		return nil
	}
	return t.blocks[t.tour.parent(idOf(b))]
}

// Dominates reports, in constant time, whether every path to b goes through a. So a block dominates
// itself, and every block dominates an unreachable one.
func (t *Tree) Dominates(a, b *ir.Block) bool {
	above, below := idOf(a), idOf(b)
	return !t.tour.has(below) || t.tour.has(above) && t.tour.encloses(above, below)
}

// StrictlyDominates reports whether a dominates b and is another block.
func (t *Tree) StrictlyDominates(a, b *ir.Block) bool { return a != b && t.Dominates(a, b) }

// CommonDominator returns the nearest block that dominates both. If one of them is unreachable it
// is the other.
func (t *Tree) CommonDominator(a, b *ir.Block) *ir.Block {
	switch {
	case !t.IsReachable(b):
		return a
	case !t.IsReachable(a):
		return b
	}
	return t.blocks[t.tour.commonAncestor(idOf(a), idOf(b))]
}

// Span returns the interval of a reachable block. Intervals nest as the tree does, so sorting by
// start gives preorder. The numbers are not dense, and an edit of the tree may change them all.
func (t *Tree) Span(b *ir.Block) (start, end uint64) {
	marks := &t.tour.nodes[idOf(b)].marks
	return marks[0].label, marks[1].label
}

// Children yields the blocks whose immediate dominator is b; for nil, the roots. The loop may
// move or remove the one that it was given.
func (t *Tree) Children(b *ir.Block) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		if !t.IsReachable(b) {
			return
		}
		for child := range t.tour.children(idOf(b)) {
			if !yield(t.blocks[child]) {
				return
			}
		}
	}
}

// Walk yields each block that root dominates twice: with true before the blocks below it, and with
// false after them, which is when a scoped table is popped. A nil root is the whole tree. The loop
// may add blocks to the tree, but not move or remove any.
func (t *Tree) Walk(root *ir.Block) iter.Seq2[*ir.Block, bool] {
	return func(yield func(*ir.Block, bool) bool) {
		if !t.IsReachable(root) {
			return
		}
		for m, last := opening(idOf(root)), closing(idOf(root)); ; m = t.tour.mark(m).next {
			if m.node() != 0 && !yield(t.blocks[m.node()], m.opens()) || m == last {
				return
			}
		}
	}
}

// Subtree yields the blocks that root dominates, itself included, in preorder.
func (t *Tree) Subtree(root *ir.Block) iter.Seq[*ir.Block] { return t.half(root, true) }

// Preorder yields all reachable blocks, each before those that it dominates.
func (t *Tree) Preorder() iter.Seq[*ir.Block] { return t.half(nil, true) }

// Postorder yields all reachable blocks, each after those that it dominates.
func (t *Tree) Postorder() iter.Seq[*ir.Block] { return t.half(nil, false) }

func (t *Tree) half(root *ir.Block, entries bool) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for b, entering := range t.Walk(root) {
			if entering == entries && !yield(b) {
				return
			}
		}
	}
}

func (t *Tree) equal(other *Tree) bool {
	count := 0
	for b := range t.Preorder() {
		if count++; !other.IsReachable(b) || other.blocks[b.ID()] != b || other.IDom(b) != t.IDom(b) {
			return false
		}
	}
	for range other.Preorder() {
		count--
	}
	return count == 0
}
