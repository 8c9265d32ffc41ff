package reroute

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// CanRedirect reports whether the edges out of b can be given other targets.
func CanRedirect(b *ir.Block) bool {
	op := b.Last().Op()
	return op != ir.OpIndirectBr && op != ir.OpCallBr
}

// InheritLoop gives a terminator the loop metadata of one whose edges it takes over.
func InheritLoop(heir, from *ir.Value) {
	if loop := from.Metadata(ir.MDLoop); loop != nil {
		heir.SetMetadata(ir.MDLoop, loop)
	}
}

// SetTerminator erases a terminator in favor of one that has been put before it. In a block that only the
// new one goes to, the phis get what they have for like.
func (g *Graph) SetTerminator(old, made *ir.Value, like *ir.Block) {
	b := old.Block()
	g.tally.Reset()
	for succ := range b.Succs() {
		*g.tally.At(succ)++
	}
	for i := range made.NumSuccs() {
		succ := made.Succ(i)
		switch spare, known := g.tally.Lookup(succ); {
		case spare > 0:
			g.tally.Set(succ, spare-1)
		case known:
			g.copyEntries(succ, b, b)
		default:
			g.copyEntries(succ, b, like)
		}
	}
	for succ := range b.Succs() {
		g.removeTallied(b, succ)
	}
	if made.NumSuccs() > 0 {
		InheritLoop(made, old)
	}
	if old.NumOperands() > 0 {
		g.EraseIfDead(old.Operand(0))
	}
	made.TakeRecords(old)
	old.Erase()
	g.Changed(b)
}

// removeTallied removes the phi entries of as many edges as are tallied for their target.
func (g *Graph) removeTallied(from, to *ir.Block) {
	switch n := g.tally.Get(to); {
	case n == 1:
		g.EdgeRemoved(from, to)
	case n > 1:
		local.RemovePhiEntries(to, from, n)
		g.weaken(to)
	}
	g.tally.Set(to, 0)
}

func (g *Graph) removeEdgesOf(term *ir.Value) {
	b := term.Block()
	g.tally.Reset()
	for succ := range b.Succs() {
		*g.tally.At(succ)++
	}
	for succ := range b.Succs() {
		g.removeTallied(b, succ)
	}
}

// JumpTo replaces a terminator by a jump to one of its targets or to a block without phis, or for nil
// by unreachable.
func (g *Graph) JumpTo(term *ir.Value, target *ir.Block) {
	if target == nil {
		g.SetTerminator(term, ir.Before(term).Unreachable(), nil)
	} else {
		g.SetTerminator(term, ir.Before(term).Br(target), nil)
	}
}

// Redirect gives edge i of a terminator another target, whose phis get what they have for like.
func (g *Graph) Redirect(term *ir.Value, i int, to, like *ir.Block) {
	b := term.Block()
	g.copyEntries(to, b, like)
	g.EdgeRemoved(b, term.Succ(i))
	term.SetSucc(i, to)
	g.Changed(b)
}

// Detour makes the edges from a branch or switch to one block pass through a new one. Unlike
// [Graph.SplitPreds], it does not go through all the entries of that block's phis.
func (g *Graph) Detour(term *ir.Value, to *ir.Block, suffix string) {
	between := g.f.NewUnplacedBlock(to.Name() + suffix)
	between.MoveBefore(to)
	ir.AtEnd(between).Br(to).SetLoc(term.Loc())
	g.copyEntries(to, between, term.Block())
	g.tally.Reset()
	g.tally.Set(to, local.EdgesBetween(term.Block(), to))
	g.removeTallied(term.Block(), to)
	term.ReplaceSucc(to, between)
	g.Changed(between)
}

// RemoveCases removes the cases that drop picks, and reports whether there were any.
func (g *Graph) RemoveCases(sw ir.Switch, drop func(value *ir.Value, target *ir.Block) bool) bool {
	var lost []*ir.Block
	g.tally.Reset()
	sw.RemoveCasesIf(func(value *ir.Value, target *ir.Block) bool {
		dropped := drop(value, target)
		if dropped {
			*g.tally.At(target)++
			lost = append(lost, target)
		}
		return dropped
	})
	for _, target := range lost {
		g.removeTallied(sw.Block(), target)
	}
	return len(lost) > 0
}

// RemoveUnwindEdge is [local.RemoveUnwindEdge].
func (g *Graph) RemoveUnwindEdge(b *ir.Block) *ir.Value {
	g.weaken(b.Last().UnwindDest())
	g.Changed(b)
	return local.RemoveUnwindEdge(b)
}

// CutAt is [local.ChangeToUnreachable].
func (g *Graph) CutAt(at *ir.Value) {
	for succ := range at.Block().Succs() {
		g.weaken(succ)
	}
	g.Changed(at.Block())
	local.ChangeToUnreachable(at)
}

// SplitPreds is [cfg.Editor.SplitPreds].
func (g *Graph) SplitPreds(b *ir.Block, preds []*ir.Block, suffix string) *ir.Block {
	return new(cfg.Editor).SplitPreds(b, preds, suffix)
}

// IsUnreachable reports whether b does nothing but be unreachable.
func IsUnreachable(b *ir.Block) bool { return b.FirstNonPhi().Op() == ir.OpUnreachable }

// FoldTerminator gives b's terminator its plainest form, and reports whether it had another: a jump if
// it can go only one way, a branch for a switch with one case, and no case that goes to the default.
func (g *Graph) FoldTerminator(b *ir.Block) bool {
	term := b.Last()
	if op := term.Op(); op != ir.OpCondBr && op != ir.OpSwitch && op != ir.OpIndirectBr {
		return false
	}
	if target := local.KnownSuccessor(term); target != nil {
		if term.Op() == ir.OpIndirectBr && local.EdgesBetween(b, target) == 0 {
			target = nil
		}
		g.JumpTo(term, target)
		return true
	}
	sw, ok := term.AsSwitch()
	return ok && (g.removeDefaultCases(sw) || g.shrinkSwitch(sw))
}

func (g *Graph) removeDefaultCases(sw ir.Switch) bool {
	w, weighted := sw.BranchWeights()
	if !g.RemoveCases(sw, func(_ *ir.Value, target *ir.Block) bool { return target == sw.Default() }) {
		return false
	}
	if left, ok := sw.BranchWeights(); ok && weighted {
		left.Weights[0] += w.Total() - left.Total()
		sw.SetBranchWeights(left)
	}
	return true
}

func (g *Graph) shrinkSwitch(sw ir.Switch) bool {
	value, target := sw.Case(0)
	if IsUnreachable(sw.Default()) && local.EdgesBetween(sw.Block(), target) == sw.NumCases() {
		g.JumpTo(sw.Value, target)
		return true
	}
	if sw.NumCases() > 1 {
		return false
	}
	at := ir.Before(sw.Value)
	br := at.CondBr(at.Cmp(ir.EQ, sw.Condition(), value).SetName("cond"), target, sw.Default())
	br.CopyMetadata(sw.Value, ir.MDMakeImplicit, ir.MDUnpredictable)
	if w, ok := sw.BranchWeights(); ok {
		slices.Reverse(w.Weights)
		br.SetBranchWeights(w)
	}
	g.SetTerminator(sw.Value, br, nil)
	return true
}
