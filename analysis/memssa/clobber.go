package memssa

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// walkBudget bounds the defs and edges that one walk passes.
const walkBudget = 128

// Clobber returns the nearest def or phi that dominates the instruction v, which has an access, and
// after which nothing writes what v accesses. The answer is cached.
func (g *Graph) Clobber(v *ir.Value) Access {
	a := g.of.Get(v)
	start := g.Before(a)
	if n := &g.nodes[a]; n.epoch == g.epoch && !g.isGone(n.clobber) {
		return n.clobber
	}
	w := walk{graph: g, aa: g.oracle(), budget: walkBudget}
	clobber := start
	switch w.loc = alias.LocationOf(v); {
	case v.Op().IsCall():
		w.call = v
		clobber = w.from(start)
	case w.loc.Ptr == nil || v.Ordering() > ir.Unordered || v.IsVolatile():
	case v.Op() == ir.OpLoad && (v.Metadata(ir.MDInvariantLoad) != nil || w.aa.Possible(w.loc) == ir.NoModRef):
		clobber = LiveOnEntry
	default:
		clobber = w.from(start)
	}
	g.nodes[a].clobber, g.nodes[a].epoch = clobber, g.epoch
	return clobber
}

// ClobberOf is like [Graph.Clobber] for any location, starting with a def or phi itself.
func (g *Graph) ClobberOf(loc alias.Location, start Access) Access {
	w := walk{graph: g, aa: g.oracle(), loc: loc, budget: walkBudget}
	return w.from(start)
}

// ClobberBefore is [Graph.ClobberOf] from just before an instruction that has an access.
func (g *Graph) ClobberBefore(loc alias.Location, v *ir.Value) Access {
	return g.ClobberOf(loc, g.Before(g.of.Get(v)))
}

// A walk looks for what writes a location, or memory that a call accesses.
type walk struct {
	graph  *Graph
	aa     alias.Oracle
	loc    alias.Location
	call   *ir.Value
	budget int
}

func (w *walk) isClobber(aa alias.Oracle, def Access) bool {
	if w.budget--; w.budget < 0 {
		return true
	}
	v := w.graph.nodes[def].inst
	if w.call != nil {
		return aa.ModRefOn(v, w.call).Writes()
	}
	return aa.MayWrite(v, w.loc)
}

func (w *walk) from(a Access) Access {
	g := w.graph
	for a != LiveOnEntry {
		if !g.nodes[a].isPhi {
			if w.isClobber(w.aa, a) {
				break
			}
			a = g.Before(a)
			continue
		}
		above, ok := w.skip(a)
		if !ok {
			break
		}
		a = above
	}
	return a
}

// A region is the blocks that one block strictly dominates. Only they can run between its end and a
// phi that it immediately dominates.
type region struct {
	dom *cfg.DomTree
	top *ir.Block
}

func (r *region) Contains(b *ir.Block) bool {
	return b != r.top && (r.dom.Dominates(r.top, b) || !r.dom.IsReachable(b))
}

// skip returns the state at the end of the block that dominates a phi, if there is no clobber on any
// path from there to the phi.
func (w *walk) skip(phi Access) (above Access, ok bool) {
	g := w.graph
	g.region = region{analysis.Dominators.Of(g.cache), g.linked(g.nodes[phi].block).from}
	aa := w.aa.Across(&g.region)
	above = g.AtEnd(g.region.top)
	g.visit++
	g.nodes[above].visit = g.visit
	for g.work = append(g.work[:0], phi); len(g.work) > 0; {
		a := g.work[len(g.work)-1]
		g.work = g.work[:len(g.work)-1]
		for ; g.nodes[a].visit != g.visit && g.nodes[a].isDef; a = g.Before(a) {
			if g.nodes[a].visit = g.visit; w.isClobber(aa, a) {
				return phi, false
			}
		}
		if g.nodes[a].visit == g.visit || a == LiveOnEntry {
			continue // the latter comes from an unreachable block
		}
		g.nodes[a].visit = g.visit
		for pred := range g.nodes[a].block.Preds() {
			if w.budget--; w.budget < 0 {
				return phi, false
			}
			g.work = append(g.work, g.AtEnd(pred))
		}
	}
	return above, true
}
