package looputil

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/pipeline"
)

// Abandon takes back the promise of [Edit], after a batch of changes to disjoint loops for which one
// recomputation is cheaper than updates. It also erases the blocks that the changes have cut off.
func Abandon(c *pipeline.Context, f *ir.Function) {
	analysis.Dominators.Invalidate(c.Cache)
	analysis.Loops.Invalidate(c.Cache)
	c.Invalidate(pipeline.ChangedCFG)
	local.RemoveUnreachableBlocks(f, analysis.Order.Of(c.Cache).Contains)
}

// CutBackEdge removes the edge from latch to header, which is never taken. It updates no analysis.
func CutBackEdge(latch, header *ir.Block) {
	term := latch.Terminator()
	term.SetMetadata(ir.MDLoop, nil)
	switch {
	case latch.SingleSucc() == header:
		local.ChangeToUnreachable(term)
	case term.Op() == ir.OpCondBr && term.Succ(0) == header:
		local.ReplaceWithBranch(term, term.Succ(1))
	case term.Op() == ir.OpCondBr:
		local.ReplaceWithBranch(term, term.Succ(0))
	default:
		never := latch.Function().NewBlock("never")
		ir.AtEnd(never).Unreachable()
		header.RemovePhiEntry(latch)
		term.ReplaceSucc(header, never)
	}
}
