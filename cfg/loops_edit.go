package cfg

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// These edits tell a nest of a change to the graph. None of them looks at the graph or changes it.
// Wherever they take a loop to put something in, nil is the function outside all loops.

// NewLoop adds a loop inside parent, whose only block so far is header.
func (ls *Loops) NewLoop(parent *Loop, header *ir.Block) *Loop {
	l := &Loop{owner: ls, id: int32(len(ls.loops)), header: header}
	ls.loops = append(ls.loops, l)
	ls.nest.addLeaf(l.id, parent.node())
	ls.SetLoop(header, l)
	return l
}

// SetLoop makes l the innermost loop of b, which may be new. An erased block is given nil.
func (ls *Loops) SetLoop(b *ir.Block, l *Loop) {
	ls.transfer([]*ir.Block{b}, ls.Of(b), l)
	ls.innermost.Set(b, l)
}

// transfer updates the lists of the loops that blocks are about to leave and to join.
func (ls *Loops) transfer(blocks []*ir.Block, from, to *Loop) {
	common := ls.Common(from, to)
	for ; to != common; to = to.Parent() {
		to.blocks = append(to.blocks, blocks...)
	}
	for ; from != common; from = from.Parent() {
		from.stale = true
	}
}

// SetParent moves l, with all that is in it, into another loop.
func (ls *Loops) SetParent(l, parent *Loop) {
	ls.transfer(l.Blocks(), l.Parent(), parent)
	ls.nest.move(l.id, parent.node())
}

// SetHeader makes another of l's own blocks its header.
func (l *Loop) SetHeader(b *ir.Block) {
	blocks := slices.Clone(l.Blocks())
	i := slices.Index(blocks, b)
	copy(blocks[1:], blocks[:i])
	blocks[0] = b
	l.header, l.blocks = b, blocks
}

// Clone adds a copy of l and of the loops in it to parent, and returns it. copyOf gives the copy of
// each block, as [ir.Cloner.Block] does.
func (ls *Loops) Clone(l, parent *Loop, copyOf func(*ir.Block) *ir.Block) *Loop {
	blocks := l.Blocks()
	for _, inner := range l.Nest() {
		if inner != l {
			parent = ls.Of(copyOf(inner.Parent().header))
		}
		ls.NewLoop(parent, copyOf(inner.header))
	}
	for _, b := range blocks {
		ls.SetLoop(copyOf(b), ls.Of(copyOf(ls.Of(b).header)))
	}
	return ls.Of(copyOf(l.header))
}
