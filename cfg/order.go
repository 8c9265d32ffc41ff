package cfg

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// An Order is the result of a depth-first search that takes successors from first to last.
type Order struct {
	reversePostorder []*ir.Block
	finished         ir.BlockMap[int32] // a block's place in postorder
	stack            []searchFrame
}

type searchFrame struct {
	block          *ir.Block
	next, numSuccs int32
}

// NewOrder returns the order of the blocks that f's entry reaches.
func NewOrder(f *ir.Function) *Order { return new(Order).Compute(f) }

// Compute makes o the order of the blocks that f's entry reaches, and returns it.
func (o *Order) Compute(f *ir.Function) *Order { return o.ComputeRegion(f.Entry(), nil) }

// ComputeRegion makes o the order of the blocks that start reaches through blocks that within
// accepts, such as [Loop.Contains], and returns it. A nil within accepts all.
func (o *Order) ComputeRegion(start *ir.Block, within func(*ir.Block) bool) *Order {
	o.finished.Reset()
	o.reversePostorder = o.reversePostorder[:0]
	if start != nil {
		o.enter(start)
	}
	for len(o.stack) > 0 {
		top := &o.stack[len(o.stack)-1]
		if top.next == top.numSuccs {
			o.finished.Set(top.block, int32(len(o.reversePostorder)))
			o.reversePostorder = append(o.reversePostorder, top.block)
			o.stack = o.stack[:len(o.stack)-1]
			continue
		}
		succ := top.block.Succ(int(top.next))
		top.next++
		if !o.Contains(succ) && (within == nil || within(succ)) {
			o.enter(succ)
		}
	}
	slices.Reverse(o.reversePostorder)
	return o
}

func (o *Order) enter(b *ir.Block) {
	o.finished.Set(b, 0)
	o.stack = append(o.stack, searchFrame{block: b, numSuccs: int32(b.NumSuccs())})
}

// ReversePostorder returns the blocks so that each comes before its successors, except along the
// edges that close cycles. Postorder is [slices.Backward] of it. The slice is o's own.
func (o *Order) ReversePostorder() []*ir.Block { return o.reversePostorder }

// Contains reports whether the search reached b.
func (o *Order) Contains(b *ir.Block) bool {
	_, ok := o.finished.Lookup(b)
	return ok
}

// Index returns b's place in reverse postorder, or -1 if the search did not reach it.
func (o *Order) Index(b *ir.Block) int {
	finished, ok := o.finished.Lookup(b)
	if !ok {
		return -1
	}
	return len(o.reversePostorder) - 1 - int(finished)
}

// IsRetreating reports whether an edge closes a cycle. Every cycle of reached blocks has such an
// edge, whether it is a natural loop or not.
func (o *Order) IsRetreating(from, to *ir.Block) bool {
	return o.Contains(to) && o.Index(to) <= o.Index(from)
}
