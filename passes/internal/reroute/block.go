package reroute

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// maxNewEntries bounds how much phis grow to be rid of one empty block.
const maxNewEntries = 1000

// continues returns the block that jumps to b, if b can be made part of it.
func continues(b *ir.Block) *ir.Block {
	if pred := b.SinglePred(); pred != nil && pred != b && pred.Last().Op() == ir.OpBr && !b.IsAddressTaken() {
		return pred
	}
	return nil
}

// MergeChain makes one block of b and those that it can only run with. It returns that block, or nil if
// there was nothing to merge.
func (g *Graph) MergeChain(b *ir.Block) (merged *ir.Block) {
	head := b
	for pred := continues(head); pred != nil && pred != b; pred = continues(head) {
		head = pred
	}
	for head.Last().Op() == ir.OpBr && continues(head.Succ(0)) != nil {
		tail := head.Succ(0)
		g.FoldPhis(tail)
		if leadsToWidePhi(tail) && head.Len() <= wide && !head.IsEntry() && !head.IsAddressTaken() {
			head.Last().Erase()
			g.moveInto(head, tail)
			head = tail
		} else {
			g.handOver(tail, head)
			local.MergeIntoPredecessor(tail, nil)
		}
		merged = head
	}
	if merged != nil {
		g.Changed(merged)
	}
	return merged
}

func leadsToWidePhi(b *ir.Block) bool {
	for succ := range b.Succs() {
		if succ.HasPhis() && succ.First().NumOperands() > wide {
			return true
		}
	}
	return false
}

// moveInto merges two blocks by keeping the second, so that the phis after it need not be searched.
func (g *Graph) moveInto(head, tail *ir.Block) {
	tail.Splice(tail.First(), head.First(), nil)
	head.Label().ReplaceAllUsesWith(tail.Label())
	tail.SetName(head.Name())
	g.handOver(head, tail)
	ir.EraseBlocks(head)
}

// Bypass makes the predecessors of a block that does nothing go directly to its one successor, and
// reports whether anything changed. The block stays for a predecessor that the successor's phis must tell
// from it.
func (g *Graph) Bypass(b *ir.Block) bool {
	changed := b.Label().HasAtLeastUses(wide) && g.bypassBeyond(b)
	return g.bypass(b) || changed
}

// bypassBeyond bypasses the empty blocks that follow b, from the last. Taken from the first, each would
// hand the next all the edges that it has gathered, which is quadratic in a ladder of cleanups.
func (g *Graph) bypassBeyond(b *ir.Block) (changed bool) {
	var row []*ir.Block
	g.state.At(b).followed = true
	for b = b.Succ(0); b.FirstNonPhi().Op() == ir.OpBr && !g.state.Get(b).followed; b = b.Succ(0) {
		if g.IsHeader(b) || g.IsHeader(b.Succ(0)) {
			break
		}
		g.state.At(b).followed, row = true, append(row, b)
	}
	for _, b := range slices.Backward(row) {
		changed = g.bypass(b) || changed
	}
	return changed
}

func (g *Graph) bypass(b *ir.Block) bool {
	succ := b.Succ(0)
	if succ == b || b.IsEntry() || b.IsAddressTaken() || !phisOnlyFeed(b, succ) {
		return false
	}
	var room [8]*ir.Block
	preds := g.DistinctPreds(room[:0], b)
	var stays *ir.Block
	for _, pred := range preds {
		if pred.Last().Op() == ir.OpIndirectBr || b.Last().Metadata(ir.MDLoop) != nil && pred.Last().Metadata(ir.MDLoop) != nil {
			return false
		}
		if g.conflicts(pred, b, succ) {
			if stays != nil || len(preds) == 1 || !b.HasPhis() {
				return false
			}
			stays = pred
		}
	}
	if len(preds) == 0 || g.growsTooMuch(b, succ, len(preds)) {
		return false
	}
	for _, pred := range preds {
		if pred != stays {
			InheritLoop(pred.Last(), b.Last())
			g.reconcile(pred, b, succ)
			g.Changed(pred)
		}
	}
	for use := range b.Label().Uses() {
		if pred := use.User().Block(); pred != stays {
			g.enterDirectly(pred, b, succ)
			use.Set(succ.Label())
		}
	}
	g.handOver(b, succ)
	if stays == nil {
		g.erase(b)
		return true
	}
	for phi := range b.Phis() {
		phi.RemoveIncomingIf(func(_ *ir.Value, pred *ir.Block) bool { return pred != stays })
	}
	g.weaken(b)
	return true
}

// enterDirectly gives the phis of succ an entry for an edge that pred had to b.
func (g *Graph) enterDirectly(pred, b, succ *ir.Block) {
	entered := g.alsoEnters(pred, succ)
	for phi := range succ.Phis() {
		value := g.through(phi, pred, b)
		if value.IsUndefOrPoison() && entered {
			value = g.Incoming(phi, pred)
		}
		g.addEntry(phi, value, pred)
	}
}

// phisOnlyFeed reports whether the phis of b are used only on its edge to succ.
func phisOnlyFeed(b, succ *ir.Block) bool {
	for phi := range b.Phis() {
		for use := range phi.Uses() {
			if user := use.User(); user.Op() != ir.OpPhi || user.Block() != succ || use.Block() != b {
				return false
			}
		}
	}
	return true
}

func (g *Graph) growsTooMuch(b, succ *ir.Block, preds int) bool {
	if preds <= 2 {
		return false
	}
	added := 0
	for phi := range succ.Phis() {
		if g.Incoming(phi, b).Block() != b {
			added += preds - 1
		}
	}
	return added > maxNewEntries
}

// through returns what a phi gets when control goes from pred through the empty block b.
func (g *Graph) through(phi ir.Phi, pred, b *ir.Block) *ir.Value {
	return g.OnEdge(g.Incoming(phi, b), pred, b)
}

// alsoEnters reports whether pred has an edge to a block with phis.
func (g *Graph) alsoEnters(pred, b *ir.Block) bool {
	if !b.HasPhis() {
		return false
	}
	if pred.NumSuccs() <= wide {
		return local.EdgesBetween(pred, b) > 0
	}
	return g.IndexOf(ir.Phi{Value: b.First()}, pred) >= 0
}

// conflicts reports whether a phi of succ gets one thing directly from pred and another through b.
func (g *Graph) conflicts(pred, b, succ *ir.Block) bool {
	if !g.alsoEnters(pred, succ) {
		return false
	}
	for phi := range succ.Phis() {
		if either(g.Incoming(phi, pred), g.through(phi, pred, b)) == nil {
			return true
		}
	}
	return false
}

// reconcile makes the phis of succ get the same on the two ways from pred, which do not conflict.
func (g *Graph) reconcile(pred, b, succ *ir.Block) {
	if !g.alsoEnters(pred, succ) {
		return
	}
	for phi := range succ.Phis() {
		direct := g.Incoming(phi, pred)
		if value := either(direct, g.through(phi, pred, b)); value != direct {
			phi.SetValueFor(pred, value)
		}
	}
}

// either returns the one of two values that can stand for both, or nil.
func either(x, y *ir.Value) *ir.Value {
	for _, pair := range [...][2]*ir.Value{{x, y}, {y, x}} {
		kept, dropped := pair[0], pair[1]
		if kept == dropped || dropped.IsPoison() || dropped.Op() == ir.OpUndef && (values.Query{}).NeverPoison(kept) {
			return kept
		}
	}
	return nil
}
