// Package jumpthreading sends the predecessors that decide a block's branch directly to where it would
// send them, through a copy of the block.
//
// No edge is threaded into or across a loop's header, which would give the loop a second entry.
package jumpthreading

import (
	"cmp"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/divergence"
	"github.com/ir-opt/iropt/analysis/lazyrange"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/reroute"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is jump-threading.
var Pass = pipeline.FunctionPass{
	Name: "jump-threading",
	Doc: "Copies a small block for the predecessors that decide its branch, so that they skip the test. " +
		"On a GPU it leaves alone a function in which threads may part, since they must meet again.",
	Options: []pipeline.Setting{thresholdOption},
	Run:     run,
}

var thresholdOption = &pipeline.Option[int]{
	Flag: "jump-threading-threshold", Default: 6,
	Doc: "What a block may cost to be copied. Half the default is used in a minsize function.",
}

const (
	rewritesPerInstr = 4  // bounds the work on a function, and how much it can grow
	maxCopiedPhis    = 76 // each of which may need more phis downstream
	maxImplying      = 3  // blocks searched for a branch that implies another
)

// A threader holds one worker's tables and the state of the function at hand.
type threader struct {
	reroute.Graph
	c         *pipeline.Context
	f         *ir.Function
	ranges    *lazyrange.Ranges
	threshold int

	preds   []*ir.Block
	groupOf ir.BlockMap[int]
}

func run(c *pipeline.Context, f *ir.Function) pipeline.Change {
	if f.NumBlocks() == 1 || divergence.Of(c.Cache).HasDivergentChoice(f) {
		return pipeline.Unchanged
	}
	t := pipeline.Scratch[threader](c)
	t.c, t.f, t.ranges = c, f, lazyrange.Of(c.Cache)
	lazyrange.Key.Keep(c.Cache)
	defer lazyrange.Key.Invalidate(c.Cache)
	t.ranges.UseDominators(false)
	threshold, given := thresholdOption.Lookup(c)
	if t.threshold = threshold; !given && f.Has(ir.AttrMinSize) {
		t.threshold /= 2
	}
	changed := t.removeUnreachable()
	t.Reset(f)
	t.NoteEndlessLoops()
	t.VisitAll()
	budget := rewritesPerInstr * f.NumInstrs()
	for b := t.Next(); b != nil; b = t.Next() {
		for ; budget > 0 && b.Function() != nil && t.simplify(b); budget-- {
			changed = true
			t.Changed(b)
			t.Settle()
			c.Invalidate(pipeline.ChangedCFG)
		}
	}
	if changed {
		t.removeUnreachable()
		t.KeepEndlessLoops()
	}
	return pipeline.ChangedCFG.If(changed)
}

func (t *threader) removeUnreachable() bool {
	removed := local.RemoveUnreachableBlocks(t.f, analysis.Order.Of(t.c.Cache).Contains) > 0
	t.c.Invalidate(pipeline.ChangedCFG.If(removed))
	return removed
}

// simplify makes the first rewrite that applies to b, which may erase it.
func (t *threader) simplify(b *ir.Block) bool {
	if merged := t.MergeChain(b); merged != nil {
		t.ranges.ForgetBlock(merged)
		return true
	}
	if b.HasPhis() && t.unfoldSelectOnPhi(b) {
		return true
	}
	switch term := b.Last(); term.Op() {
	case ir.OpBr:
		return b.FirstNonPhi() == term && !t.IsHeader(b) && !t.IsHeader(term.Succ(0)) && t.Bypass(b)
	case ir.OpCondBr, ir.OpSwitch, ir.OpIndirectBr:
		return t.fold(term) || t.unfoldIncomingSelect(term) || t.mergeLoad(term) || t.threadEdges(term) ||
			term.Op() == ir.OpCondBr && (t.threadTwoBlocks(term) || t.copyBranch(term) || t.foldImplied(term))
	}
	return false
}

// fold replaces a terminator that always goes the same way.
func (t *threader) fold(term *ir.Value) bool {
	cond := term.Operand(0)
	target := local.KnownSuccessor(term)
	if target == nil {
		target = targetFor(term, t.constantAt(cond, term))
	}
	if target == nil || term.Op() == ir.OpIndirectBr && local.EdgesBetween(term.Block(), target) == 0 {
		return false
	}
	t.JumpTo(term, target)
	return t.did("terminators folded")
}

func (t *threader) constantAt(cond, term *ir.Value) *ir.Value {
	if cond.Op() == ir.OpFreeze && cond.HasOneUse() {
		cond = cond.Operand(0)
	}
	switch {
	case cond.IsConstant():
		return fold.Constant(cond)
	case cond.Op() == ir.OpICmp && cond.Operand(1).IsConstant():
		if cond.Operand(0).IsConstant() {
			return fold.Instruction(cond)
		}
		if truth, known := t.ranges.CompareAt(cond.Predicate(), cond.Operand(0), cond.Operand(1), term); known {
			return t.f.Module().Bool(truth)
		}
		return nil
	}
	return fold.Instruction(cond)
}

// targetFor returns where a terminator goes if its condition is a constant, or nil if that does not show.
func targetFor(term, c *ir.Value) *ir.Block {
	switch {
	case c == nil:
		return nil
	case c.IsUndefOrPoison():
		return leastShared(term)
	case term.Op() == ir.OpIndirectBr:
		if f, target, _ := c.AsBlockAddress(); f == term.Function() && local.EdgesBetween(term.Block(), target) > 0 {
			return target
		}
		return nil
	}
	return local.SuccessorFor(term, c)
}

// leastShared returns a target that only the terminator leads to, or else its first, or nil.
func leastShared(term *ir.Value) (first *ir.Block) {
	for succ := range term.Block().Succs() {
		if succ.SinglePred() != nil {
			return succ
		}
		first = cmp.Or(first, succ)
	}
	return first
}

// foldImplied decides a branch by one of the few that must be passed just before it.
func (t *threader) foldImplied(br *ir.Value) bool {
	cond, b := br.Operand(0), br.Block()
	frozen := cond.Op() == ir.OpFreeze && cond.HasOneUse()
	if frozen {
		cond = cond.Operand(0)
	}
	for range maxImplying {
		pred := b.SinglePred()
		if pred == nil || pred.Last().Op() != ir.OpCondBr {
			break
		}
		premise, given := pred.Last().Operand(0), pred.Succ(0) == b
		if frozen && match.Unary(premise, ir.OpFreeze) == cond {
			premise = cond
		}
		if truth, known := values.Implied(premise, given, cond); known {
			t.JumpTo(br, local.Taken(br, truth))
			return t.did("terminators folded")
		}
		b = pred
	}
	return false
}

// did counts a rewrite and returns true.
func (t *threader) did(what string) bool {
	t.c.Count(what, 1)
	return true
}
