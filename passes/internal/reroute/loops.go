package reroute

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// IsHeader reports whether b heads a loop. Every cycle has a header, and keeps one as its blocks are merged
// and bypassed. The headers are found when this is first asked of the function: they are the blocks at
// which an edge closes a cycle, and all that cannot be reached. A block stays one if its cycle is broken.
func (g *Graph) IsHeader(b *ir.Block) bool {
	if !g.knowsHeaders {
		g.findHeaders(false)
	}
	return g.state.Get(b).header
}

func (g *Graph) findHeaders(noteEndless bool) {
	g.knowsHeaders = true
	g.order.Compute(g.f)
	for from := range g.f.Blocks() {
		if !g.order.Contains(from) {
			g.state.At(from).header = true
			continue
		}
		for to := range from.Succs() {
			if !g.order.IsRetreating(from, to) {
				continue
			}
			state := g.state.At(to)
			if state.header = true; noteEndless && !cfg.PromisesProgress(from) {
				state.endless, g.hasEndless = true, true
			}
		}
	}
}

// handOver makes heir a header if the block that it replaces was one.
func (g *Graph) handOver(b, heir *ir.Block) {
	old, state := g.state.Get(b), g.state.At(heir)
	state.header, state.endless = state.header || old.header, state.endless || old.endless
}

// passOnEndless allows for the edge that b has lost having been led past it, to close its loop further on.
func (g *Graph) passOnEndless(b *ir.Block) {
	if g.state.Get(b).endless {
		for succ := range b.Succs() {
			g.state.At(succ).endless = true
		}
	}
}

// NoteEndlessLoops finds the loops that may run forever in a function where others may not, as in C. A pass
// calls it before its edits, and [Graph.KeepEndlessLoops] after them.
func (g *Graph) NoteEndlessLoops() {
	if g.f.Has(ir.AttrMustProgress) {
		return
	}
	for b := range g.f.Blocks() {
		if cfg.PromisesProgress(b) {
			g.findHeaders(true)
			return
		}
	}
}

// KeepEndlessLoops takes the promise of progress from each branch that has come to close a loop which made none.
func (g *Graph) KeepEndlessLoops() {
	if !g.hasEndless {
		return
	}
	for _, from := range g.order.Compute(g.f).ReversePostorder() {
		for to := range from.Succs() {
			if g.state.Get(to).endless && g.order.IsRetreating(from, to) && cfg.PromisesProgress(from) {
				dropProgress(from.Last())
			}
		}
	}
}

func dropProgress(term *ir.Value) {
	id := term.Metadata(ir.MDLoop)
	kept := slices.DeleteFunc(slices.Clone(id.Operands()), func(property *ir.Metadata) bool {
		return property == id || property.Operand(0).Text() == "llvm.loop.mustprogress"
	})
	if id = nil; len(kept) > 0 {
		id = term.Module().NewSelfNamed(kept...)
	}
	term.SetMetadata(ir.MDLoop, id)
}
