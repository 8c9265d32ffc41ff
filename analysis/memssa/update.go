package memssa

import (
	"fmt"
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
)

// linked returns the state of b, with its phi and source up to date. Unreachable blocks have neither.
func (g *Graph) linked(b *ir.Block) *blockState {
	if g.stale {
		g.link()
	}
	state := g.blocks.At(b)
	if !state.linked {
		// b is new, and on an edge unless the pass has done more than it told.
		if state.from, state.linked = b.UniquePred(), true; state.from == nil && b.HasPreds() {
			g.link()
		}
	}
	return g.blocks.At(b)
}

// link places the phis. In reverse postorder, a block needs one if its predecessors end in different
// states. One that a cycle enters gets one in any case, which the clobber walk sees through.
func (g *Graph) link() {
	g.stale = false
	g.epoch++
	dom := analysis.Dominators.Of(g.cache)
	for b := range g.cache.Function().Blocks() {
		state := g.blocks.At(b)
		state.from, state.linked, state.anchor = nil, !dom.IsReachable(b), false
	}
	for _, b := range analysis.Order.Of(g.cache).ReversePostorder() {
		from, merges := g.source(b)
		state := g.blocks.At(b)
		state.from, state.linked = from, true
		state.anchor = merges || state.lastDef != none
		if !merges {
			state.phi = none
			continue
		}
		if state.from = dom.IDom(b); state.phi == none {
			state.phi = g.add(node{block: b, isPhi: true})
		}
	}
}

// source returns the block whose final state all edges into b carry, or reports that there is none.
func (g *Graph) source(b *ir.Block) (from *ir.Block, merges bool) {
	seen := false
	for pred := range b.Preds() {
		state := g.blocks.At(pred)
		switch {
		case !state.linked:
			return nil, true
		case !g.isReachable(pred):
			continue
		case !state.anchor:
			pred = state.from
		}
		if seen && pred != from {
			return nil, true
		}
		from, seen = pred, true
	}
	return from, false
}

func (g *Graph) isReachable(b *ir.Block) bool { return analysis.Dominators.Of(g.cache).IsReachable(b) }

// EdgesChanged says that edges were added or redirected. The dominator tree must be right by the next query.
func (g *Graph) EdgesChanged() { g.stale = true }

// AliasingChanged says that accesses now touch other memory than they did.
func (g *Graph) AliasingChanged() { g.epoch++ }

// Place says that an instruction is new, or has moved. The first def of a block costs time in
// proportion to the function at the next query, so such defs are best placed together.
func (g *Graph) Place(v *ir.Value) {
	if old, ok := g.of.Lookup(v); ok {
		g.nodes[old].inst = nil
		g.of.Delete(v)
	}
	access := accessOf(v)
	if access == ir.NoModRef {
		return
	}
	b := v.Block()
	a := g.add(node{inst: v, block: b, isDef: access.Writes()})
	n, state := &g.nodes[a], g.blocks.At(b)
	n.prev = g.previous(v)
	forward := &state.first
	if n.prev != none {
		forward, n.def = &g.nodes[n.prev].next, g.nodes[n.prev].def
		if g.nodes[n.prev].isDef {
			n.def = n.prev
		}
	}
	n.next = g.follow(forward, nextLink)
	if *forward = a; n.next == none {
		state.last = a
	} else {
		g.nodes[n.next].prev = a
	}
	g.of.Set(v, a)
	if n.isDef {
		g.interpose(a, state)
	}
}

// previous returns the last access before v in its block.
func (g *Graph) previous(v *ir.Value) Access {
	for at := v.Prev(); at != nil; at = at.Prev() {
		if a, ok := g.of.Lookup(at); ok && g.nodes[a].block == v.Block() {
			return a
		}
	}
	return none
}

// interpose makes what follows a new def see it.
func (g *Graph) interpose(def Access, state *blockState) {
	g.epoch++
	g.stale = g.stale || !state.anchor
	for a := g.nodes[def].next; a != none; a = g.follow(&g.nodes[a].next, nextLink) {
		if g.nodes[a].def = def; g.nodes[a].isDef {
			return
		}
	}
	state.lastDef = def
}

func check(cached, fresh *Graph) error {
	for b := range fresh.cache.Function().Blocks() {
		// A call may have come to touch less, which does no harm.
		have := slices.DeleteFunc(slices.Collect(cached.Forward(b, nil)), func(v *ir.Value) bool { return accessOf(v) == ir.NoModRef })
		if !slices.Equal(have, slices.Collect(fresh.Forward(b, nil))) {
			return fmt.Errorf("the accesses of %s differ", b.Label().OperandString())
		}
	}
	return nil
}
