package cfg

import (
	"iter"
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// A Loop is one natural loop of a [Loops]. Its latches, exits and preheader are read from the graph
// when they are asked for.
type Loop struct {
	owner  *Loops
	id     int32
	stale  bool // blocks may list some that have left, and twice those that have come back
	header *ir.Block
	blocks []*ir.Block // may share memory with other loops, so elements are never overwritten
}

// node returns l's place in the nest. The nil loop is the root.
func (l *Loop) node() int32 {
	if l == nil {
		return 0
	}
	return l.id
}

// ID returns a number from 1 up to [Loops.IDLimit] that no other loop of the nest has.
func (l *Loop) ID() int { return int(l.id) }

// Header returns the block through which l is entered, or nil if l is.
func (l *Loop) Header() *ir.Block {
	if l == nil {
		return nil
	}
	return l.header
}

// Parent returns the loop directly around l, or nil.
func (l *Loop) Parent() *Loop { return l.owner.loops[l.owner.nest.parent(l.id)] }

// Depth counts l and the loops around it. That of nil is 0.
func (l *Loop) Depth() int {
	depth := 0
	for ; l != nil; l = l.Parent() {
		depth++
	}
	return depth
}

// Children yields the loops directly inside l. The loop may move or remove the one that it was given.
func (l *Loop) Children() iter.Seq[*Loop] { return l.owner.children(l.id) }

// Nest returns l and all loops inside it, each before those that it contains.
func (l *Loop) Nest() []*Loop { return l.owner.appendInside([]*Loop{l}, l.id, true) }

// IsInnermost reports whether no loop is inside l.
func (l *Loop) IsInnermost() bool { return !l.owner.nest.mark(opening(l.id)).next.opens() }

// Blocks returns l's blocks, those of inner loops included, with the header first. Until the nest is
// edited each comes before its successors, except along edges that close cycles; afterwards
// [Order.ComputeRegion] gives such an order. The caller must not change the slice, and edits do not.
func (l *Loop) Blocks() []*ir.Block {
	if l.stale {
		listed := &l.owner.listed
		listed.Reset()
		l.blocks = slices.DeleteFunc(slices.Clone(l.blocks), func(b *ir.Block) bool {
			drop := !l.Contains(b) || listed.Get(b)
			listed.Set(b, true)
			return drop
		})
		l.stale = false
	}
	return l.blocks
}

// Contains reports, in constant time, whether b is in l or in a loop inside it.
func (l *Loop) Contains(b *ir.Block) bool { return l.ContainsLoop(l.owner.Of(b)) }

// ContainsLoop reports, in constant time, whether inner is l or inside it. It may be nil.
func (l *Loop) ContainsLoop(inner *Loop) bool {
	return inner == l || inner != nil && l.owner.nest.encloses(l.id, inner.id)
}

// Defines reports whether v is an instruction in l. Every other value is invariant.
func (l *Loop) Defines(v *ir.Value) bool { return v.Block() != nil && l.Contains(v.Block()) }

// HasInvariantOperands reports whether l defines no operand of v.
func (l *Loop) HasInvariantOperands(v *ir.Value) bool {
	for _, operand := range v.Operands() {
		if l.Defines(operand) {
			return false
		}
	}
	return true
}

// Latches yields the source of each back edge, so a block with two such edges comes twice.
func (l *Loop) Latches() iter.Seq[*ir.Block] { return l.headerPreds(true) }

// Entering yields the source of each edge into l.
func (l *Loop) Entering() iter.Seq[*ir.Block] { return l.headerPreds(false) }

func (l *Loop) headerPreds(inside bool) iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for pred := range l.header.Preds() {
			if l.Contains(pred) == inside && !yield(pred) {
				return
			}
		}
	}
}

// sole returns the block that a sequence repeats, or nil if it is empty or has several.
func sole(blocks iter.Seq[*ir.Block]) *ir.Block {
	var only *ir.Block
	for b := range blocks {
		if only != nil && only != b {
			return nil
		}
		only = b
	}
	return only
}

// Latch returns the source of l's only back edge, or nil if there are several.
func (l *Loop) Latch() *ir.Block {
	var only *ir.Block
	for latch := range l.Latches() {
		if only != nil {
			return nil
		}
		only = latch
	}
	return only
}

// Predecessor returns the only block outside l that branches to it, or nil.
func (l *Loop) Predecessor() *ir.Block { return sole(l.Entering()) }

// Preheader returns l's predecessor if that has no other edge and code can be hoisted into it, or nil.
func (l *Loop) Preheader() *ir.Block {
	pred := l.Predecessor()
	if pred == nil || pred.NumSuccs() != 1 {
		return nil
	}
	if op := pred.Terminator().Op(); op != ir.OpBr && op != ir.OpSwitch && op != ir.OpIndirectBr {
		return nil
	}
	return pred
}

// IsExiting reports whether an edge from b, which is in l, leaves l.
func (l *Loop) IsExiting(b *ir.Block) bool {
	for succ := range b.Succs() {
		if !l.Contains(succ) {
			return true
		}
	}
	return false
}

// ExitEdges yields the source and the target of each edge that leaves l.
func (l *Loop) ExitEdges() iter.Seq2[*ir.Block, *ir.Block] {
	return func(yield func(from, to *ir.Block) bool) {
		for _, b := range l.Blocks() {
			for succ := range b.Succs() {
				if !l.Contains(succ) && !yield(b, succ) {
					return
				}
			}
		}
	}
}

// Exiting yields the blocks of l that have an edge out of it.
func (l *Loop) Exiting() iter.Seq[*ir.Block] {
	return func(yield func(*ir.Block) bool) {
		for _, b := range l.Blocks() {
			if l.IsExiting(b) && !yield(b) {
				return
			}
		}
	}
}

// UniqueExiting returns the only block with an edge out of l, or nil.
func (l *Loop) UniqueExiting() *ir.Block { return sole(l.Exiting()) }

// AppendExits appends to dst, once each, the blocks outside l that it branches to.
func (l *Loop) AppendExits(dst []*ir.Block) []*ir.Block {
	seen := &l.owner.seen
	seen.Reset()
	for _, exit := range l.ExitEdges() {
		if !seen.Get(exit) {
			seen.Set(exit, true)
			dst = append(dst, exit)
		}
	}
	return dst
}

// UniqueExit returns the block that all edges out of l go to, or nil.
func (l *Loop) UniqueExit() *ir.Block {
	var room [4]*ir.Block
	if exits := l.AppendExits(room[:0]); len(exits) == 1 {
		return exits[0]
	}
	return nil
}

// HasDedicatedExits reports whether only l branches to its exits.
func (l *Loop) HasDedicatedExits() bool {
	var room [4]*ir.Block
	for _, exit := range l.AppendExits(room[:0]) {
		for pred := range exit.Preds() {
			if !l.Contains(pred) {
				return false
			}
		}
	}
	return true
}

// IsSimplified reports whether l has a preheader, one back edge and dedicated exits.
func (l *Loop) IsSimplified() bool {
	return l.Preheader() != nil && l.Latch() != nil && l.HasDedicatedExits()
}
