package cfg

import (
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
)

// A DomTree is the dominator tree of a function.
type DomTree struct{ Tree }

// NewDomTree returns f's dominator tree.
func NewDomTree(f *ir.Function) *DomTree { return new(DomTree).Compute(f) }

// Compute makes t the dominator tree of f, and returns it.
func (t *DomTree) Compute(f *ir.Function) *DomTree {
	t.reset(f)
	switch entry := f.Entry(); {
	case entry == nil:
	case entry.NumSuccs() == 0:
		t.AddBlock(entry, nil)
	default:
		t.solver.reset(f)
		t.solver.search(entry, forward)
		t.build()
	}
	return t
}

// Equal reports whether two trees have the same blocks and give each the same immediate dominator.
func (t *DomTree) Equal(other *DomTree) bool { return t.equal(&other.Tree) }

// InstrDominates reports whether the value def is available directly before the instruction at.
// Constants and arguments always are, and everything is in an unreachable block. The result of an
// invoke is available only along its normal edge. For an operand of a phi, ask [DomTree.DominatesUse].
func (t *DomTree) InstrDominates(def, at *ir.Value) bool {
	if def.Block() == at.Block() {
		return def.ComesBefore(at) || !t.IsReachable(at.Block())
	}
	return t.DominatesBlock(def, at.Block())
}

// DominatesBlock reports whether the value def is available at the start of b, before its phis.
func (t *DomTree) DominatesBlock(def *ir.Value, b *ir.Block) bool {
	switch {
	case !def.IsInstruction() || !t.IsReachable(b):
		return true
	case def.Op() == ir.OpInvoke:
		return t.EdgeDominates(def.Block(), def.Succ(0), b)
	}
	return t.StrictlyDominates(def.Block(), b)
}

// DominatesUse reports whether the value def is available to a use. A phi uses its operand on the
// incoming edge.
func (t *DomTree) DominatesUse(def *ir.Value, u *ir.Use) bool {
	switch {
	case !def.IsInstruction():
		return true
	case def.Op() == ir.OpInvoke:
		return t.EdgeDominatesUse(def.Block(), def.Succ(0), u)
	case u.User().Op() == ir.OpPhi:
		return t.Dominates(def.Block(), u.Block())
	}
	return t.InstrDominates(def, u.User())
}

// EdgeDominates reports whether every path to b takes the edge between two blocks. One of several
// edges between them dominates nothing that is reachable. Beyond a constant, it costs a step for each
// back edge into to.
func (t *DomTree) EdgeDominates(from, to, b *ir.Block) bool {
	return !t.IsReachable(b) || t.Dominates(to, b) && t.isOnlyWayIn(from, to)
}

// isOnlyWayIn reports whether one edge from from is how control first gets to to.
func (t *DomTree) isOnlyWayIn(from, to *ir.Block) bool {
	if t.IDom(to) != from {
		return false
	}
	ways := 0
	for pred := range to.Preds() {
		if !t.Dominates(to, pred) {
			if ways++; ways > 1 {
				return false
			}
		}
	}
	return true
}

// EdgeDominatesUse is [DomTree.EdgeDominates] for the place of a use. A phi's operand for that very
// edge counts, so the caller must know that it is the only edge between the two blocks.
func (t *DomTree) EdgeDominatesUse(from, to *ir.Block, u *ir.Use) bool {
	if user := u.User(); user.Op() == ir.OpPhi && user.Block() == to && u.Block() == from {
		return true
	}
	return t.EdgeDominates(from, to, u.Block())
}

// The edits below tell the tree of a change to the graph. Each keeps queries at constant time. Where
// they do not fit a change, call Compute.

func (t *DomTree) register(b *ir.Block) int32 {
	t.blocks = dense.Extended(t.blocks, b.ID()+1)
	t.blocks[b.ID()] = b
	return idOf(b)
}

// AddBlock adds a block that dominates no other yet. It does nothing if idom is unreachable.
func (t *DomTree) AddBlock(b, idom *ir.Block) {
	if t.IsReachable(idom) {
		t.tour.addLeaf(t.register(b), idOf(idom))
	}
}

// AddTail adds the new block tail, which has taken over all the successors of head.
func (t *DomTree) AddTail(head, tail *ir.Block) {
	if t.IsReachable(head) {
		t.tour.addBelow(t.register(tail), idOf(head))
	}
}

// AddForwarder adds a new block with one successor, some of whose incoming edges it has taken over.
func (t *DomTree) AddForwarder(b *ir.Block) {
	var idom *ir.Block
	for pred := range b.Preds() {
		if !t.IsReachable(pred) {
			continue
		}
		if idom == nil {
			idom = pred
		}
		idom = t.CommonDominator(idom, pred)
	}
	if idom == nil {
		return
	}
	succ := b.Succ(0)
	for pred := range succ.Preds() {
		if pred != b && !t.Dominates(succ, pred) {
			t.AddBlock(b, idom)
			return
		}
	}
	t.tour.addAbove(t.register(b), idOf(succ))
}

// SetIDom gives a reachable block another immediate dominator, in time proportional to the blocks
// that it dominates or to those that it moves past, whichever are fewer.
func (t *DomTree) SetIDom(b, idom *ir.Block) { t.tour.moveNear(idOf(b), idOf(idom)) }

// RemoveBlock takes out a block that is erased or merged into another. Its children go to its
// immediate dominator.
func (t *DomTree) RemoveBlock(b *ir.Block) {
	if t.IsReachable(b) {
		t.tour.remove(idOf(b))
		t.blocks[b.ID()] = nil
	}
}
