// Package memssa puts memory in SSA form: it links each instruction that touches memory to the last
// one that may have written any, and finds the last that may have written a given location.
//
// Accesses are linked only within their block. A block names the block whose final state it starts
// with, or has a phi, whose operands are read off the CFG. So most edits need no update: a pass may
// erase instructions, split edges and remove edges as it likes. It calls [Graph.Place] for an
// instruction that it has added or moved, and [Graph.EdgesChanged] after adding or redirecting edges.
package memssa

import (
	"iter"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// An Access is an instruction that reads memory (a use) or may write it (a def), or a phi that merges
// the states of memory at the top of a block. A def or phi also stands for the state after it.
type Access int32

// LiveOnEntry is the state of memory when the function starts.
const LiveOnEntry Access = 0

// none ends the lists within a block.
const none = LiveOnEntry

type node struct {
	inst       *ir.Value // nil for a phi, and for an access that has moved
	block      *ir.Block
	prev, next Access // in the block; they may lead through erased accesses
	def        Access // the previous def in the block
	clobber    Access // valid if epoch is the graph's
	epoch      uint32
	visit      uint32
	isDef      bool
	isPhi      bool
}

type blockState struct {
	first, last, lastDef Access
	phi                  Access
	// from is the block whose final state this one starts with, or with a phi, its dominator.
	from   *ir.Block
	linked bool // phi and from are set
	anchor bool // other blocks look here for their state
}

// A Graph is the memory SSA form of one function.
type Graph struct {
	cache  *analysis.Cache
	nodes  []node
	of     ir.ValueMap[Access]
	blocks ir.BlockMap[blockState]
	stale  bool // the blocks must be linked again

	epoch, visit uint32
	work         []Access
	region       region
}

// Key is the analysis. A pass that reports its edits to the graph may keep it.
var Key = &analysis.Key[Graph]{
	Name:    "memoryssa",
	Compute: func(c *analysis.Cache, f *ir.Function, g *Graph) { g.build(c, f) },
	Check:   check,
}

// Of returns the graph of the cache's function.
func Of(c *analysis.Cache) *Graph { return Key.Of(c) }

// accessOf returns what v counts as doing to memory.
func accessOf(v *ir.Value) ir.ModRef {
	if v.Op().IsPure() {
		return ir.NoModRef
	}
	switch v.Intrinsic() {
	case intrinsic.Assume, intrinsic.ExperimentalNoaliasScopeDecl, intrinsic.PseudoProbe, intrinsic.SideEffect:
		return ir.NoModRef // they are declared to write only so that they keep their place
	}
	return v.Access()
}

func (g *Graph) build(c *analysis.Cache, f *ir.Function) {
	clear(g.nodes)
	g.cache, g.nodes = c, append(g.nodes[:0], node{})
	g.of.Reset()
	g.blocks.Reset()
	g.stale, g.epoch, g.visit = true, 1, 0
	for b := range f.Blocks() {
		var state blockState
		for v := b.First(); v != nil; v = v.Next() {
			access := accessOf(v)
			if access == ir.NoModRef {
				continue
			}
			a := g.add(node{inst: v, block: b, prev: state.last, def: state.lastDef, isDef: access.Writes()})
			g.of.Set(v, a)
			if state.last == none {
				state.first = a
			} else {
				g.nodes[state.last].next = a
			}
			if state.last = a; access.Writes() {
				state.lastDef = a
			}
		}
		g.blocks.Set(b, state)
	}
}

func (g *Graph) add(n node) Access {
	g.nodes = append(g.nodes, n)
	return Access(len(g.nodes) - 1)
}

func (g *Graph) isGone(a Access) bool {
	n := &g.nodes[a]
	return a != none && !n.isPhi && (n.inst == nil || n.inst.Block() == nil)
}

// follow returns the first access that still exists along the links that next picks, from *link on,
// and shortens the way there.
func (g *Graph) follow(link *Access, next func(*node) *Access) Access {
	end := *link
	for g.isGone(end) {
		end = *next(&g.nodes[end])
	}
	for *link != end {
		passed := *link
		*link, link = end, next(&g.nodes[passed])
	}
	return end
}

func prevLink(n *node) *Access { return &n.prev }
func nextLink(n *node) *Access { return &n.next }
func defLink(n *node) *Access  { return &n.def }

// AccessOf returns the access of an instruction, if it has one.
func (g *Graph) AccessOf(v *ir.Value) (Access, bool) { return g.of.Lookup(v) }

// Instr returns the instruction of a use or def, and nil for a phi and for [LiveOnEntry].
func (g *Graph) Instr(a Access) *ir.Value { return g.nodes[a].inst }

// Block returns the block of an access, and nil for [LiveOnEntry].
func (g *Graph) Block(a Access) *ir.Block { return g.nodes[a].block }

// IsDef reports whether a is an instruction that may write.
func (g *Graph) IsDef(a Access) bool { return g.nodes[a].isDef }

// IsPhi reports whether a is a phi. Its operands are [Graph.AtEnd] of its block's predecessors.
func (g *Graph) IsPhi(a Access) bool { return g.nodes[a].isPhi }

// Forward yields the instructions of b that touch memory: those after the instruction after, which
// must be one, or for nil all of them.
func (g *Graph) Forward(b *ir.Block, after *ir.Value) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		link := &g.blocks.At(b).first
		if after != nil {
			link = &g.nodes[g.of.Get(after)].next
		}
		for a := g.follow(link, nextLink); a != none && yield(g.nodes[a].inst); {
			a = g.follow(&g.nodes[a].next, nextLink)
		}
	}
}

// Backward is [Graph.Forward] from the end of b, or from before an instruction.
func (g *Graph) Backward(b *ir.Block, before *ir.Value) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		link := &g.blocks.At(b).last
		if before != nil {
			link = &g.nodes[g.of.Get(before)].prev
		}
		for a := g.follow(link, prevLink); a != none && yield(g.nodes[a].inst); {
			a = g.follow(&g.nodes[a].prev, prevLink)
		}
	}
}

// Before returns the state of memory before a use or def.
func (g *Graph) Before(a Access) Access {
	if def := g.follow(&g.nodes[a].def, defLink); def != none {
		return def
	}
	return g.AtStart(g.nodes[a].block)
}

// AtStart returns the state of memory at the top of a reachable block.
func (g *Graph) AtStart(b *ir.Block) Access {
	state := g.linked(b)
	if state.phi != none {
		return state.phi
	}
	return g.AtEnd(state.from)
}

// AtEnd returns the state of memory after the terminator of a reachable block.
func (g *Graph) AtEnd(b *ir.Block) Access {
	for b != nil {
		state := g.linked(b)
		if def := g.follow(&state.lastDef, defLink); def != none {
			return def
		}
		if state.phi != none {
			return state.phi
		}
		b = state.from
	}
	return LiveOnEntry
}

// Dominates reports whether a def or phi comes before the instruction v on every path to it.
func (g *Graph) Dominates(a Access, v *ir.Value) bool {
	switch n := &g.nodes[a]; {
	case a == LiveOnEntry:
		return true
	case n.block == v.Block():
		return n.isPhi || n.inst.ComesBefore(v)
	default:
		return analysis.Dominators.Of(g.cache).Dominates(n.block, v.Block())
	}
}

func (g *Graph) oracle() alias.Oracle { return alias.Of(g.cache) }
