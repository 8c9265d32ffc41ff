package reroute

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// A phi with more entries than wide is indexed, since a pass that looks for each would be quadratic.
const (
	wide            = 32
	missesPerRescan = 4
)

// IndexOf is [ir.Phi.IndexOf], in constant amortized time where the phis of a block are in one order.
func (g *Graph) IndexOf(phi ir.Phi, pred *ir.Block) int {
	blocks := phi.IncomingBlocks()
	if len(blocks) <= wide {
		return phi.IndexOf(pred)
	}
	if i := int(g.entryOf.Get(pred)); i < len(blocks) && blocks[i] == pred {
		return i
	}
	if g.misses++; g.misses%missesPerRescan == 0 {
		for i, b := range blocks {
			g.entryOf.Set(b, int32(i))
		}
	}
	return phi.IndexOf(pred)
}

// Incoming returns the value that a phi has for one of its block's predecessors.
func (g *Graph) Incoming(phi ir.Phi, pred *ir.Block) *ir.Value {
	return phi.Operand(g.IndexOf(phi, pred))
}

// SetIncoming changes the value that a phi has for one of its block's predecessors.
func (g *Graph) SetIncoming(phi ir.Phi, pred *ir.Block, value *ir.Value) {
	if local.EdgesBetween(pred, phi.Block()) == 1 {
		phi.SetOperand(g.IndexOf(phi, pred), value)
	} else {
		phi.SetValueFor(pred, value)
	}
}

// OnEdge returns what stands for v, as it is at the start of b, at the end of a predecessor.
func (g *Graph) OnEdge(v *ir.Value, pred, b *ir.Block) *ir.Value {
	if phi, ok := v.AsPhi(); ok && phi.Block() == b {
		return g.Incoming(phi, pred)
	}
	return v
}

func (g *Graph) addEntry(phi ir.Phi, value *ir.Value, pred *ir.Block) {
	if n := phi.NumIncoming(); n >= wide {
		g.entryOf.Set(pred, int32(n))
	}
	phi.AddIncoming(value, pred)
}

// copyEntries gives the phis of b an entry for pred with the value that they have for like.
func (g *Graph) copyEntries(b, pred, like *ir.Block) {
	for phi := range b.Phis() {
		g.addEntry(phi, g.Incoming(phi, like), pred)
	}
}

// EdgeRemoved removes the phi entries of one edge, which the caller removes.
func (g *Graph) EdgeRemoved(from, to *ir.Block) {
	var moved *ir.Block
	at := 0
	for phi := range to.Phis() {
		at = g.IndexOf(phi, from)
		if phi.RemoveIncoming(at); phi.NumIncoming() > max(at, wide) {
			moved = phi.IncomingBlock(at)
		}
	}
	if moved != nil {
		g.entryOf.Set(moved, int32(at))
	}
	g.weaken(to)
}

// FoldPhis replaces the phis of b that have one value, and reports whether there were any.
func (g *Graph) FoldPhis(b *ir.Block) (changed bool) {
	for phi := range b.Phis() {
		if value := phi.CommonValue(); value != nil {
			g.Replace(phi.Value, value)
			changed = true
		}
	}
	return changed
}
