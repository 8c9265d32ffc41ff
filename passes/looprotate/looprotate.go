// Package looprotate moves the test of a loop from its top to its bottom. The body then runs at least
// once whenever the loop is entered, so code can be hoisted out of it, and an iteration takes one branch.
package looprotate

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/loopform"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is loop-rotate.
var Pass = pipeline.FunctionPass{
	Name:    "loop-rotate",
	Doc:     "Turns a loop that tests at its top into a guard and a loop that tests at its bottom.",
	Run:     run,
	Needs:   loopform.Both(),
	Options: []pipeline.Setting{duplication, maxHeaderSize, prepareForLTO},
}

var (
	duplication = &pipeline.Option[bool]{
		Param: "header-duplication", Default: true,
		Doc: "Rotate even where that adds instructions.",
	}
	maxHeaderSize = &pipeline.Option[int]{
		Flag: "rotation-max-header-size", Default: 16,
		Doc: "The most instructions that are copied to make the guard.",
	}
	prepareForLTO = &pipeline.Option[bool]{
		Param: "prepare-for-lto", Flag: "rotation-prepare-for-lto",
		Doc: "Copy no call that may be inlined at link time.",
	}
)

// A rotator is the memory that a worker reuses, and the function that it is at.
type rotator struct {
	*looputil.Editor
	c *pipeline.Context

	cloner    ir.Cloner
	moved     []*ir.Value
	uses      []*ir.Use
	dominated []*ir.Block
}

func run(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	e := looputil.Edit(c, f)
	if e == nil {
		return pipeline.Unchanged
	}
	r := pipeline.Scratch[rotator](c)
	r.Editor, r.c = e, c
	for l := range e.Simplified() {
		id := looputil.ID(l)
		folded := r.foldLatch(l)
		rotates := needsRotation(l, folded) && r.canCopyHeader(l)
		if rotates {
			r.rotate(l)
			c.Count("loops rotated", 1)
		}
		if folded || rotates {
			looputil.SetID(l, id)
			change = pipeline.ChangedCFG
		}
	}
	return change
}

// needsRotation reports whether l tests at its top, and gains by testing that at its bottom.
func needsRotation(l *cfg.Loop, foldedLatch bool) bool {
	header, latch := l.Header(), l.Latch()
	if header == latch || header.Terminator().Op() != ir.OpCondBr || !l.IsExiting(header) {
		return false
	}
	body, exit := targets(l)
	if body.SinglePred() == nil {
		return false
	}
	if foldedLatch || !l.IsExiting(latch) {
		return true
	}
	// There is a test at both ends. A phi that serves only the upper one goes away by rotation.
	for phi := range header.Phis() {
		if user := phi.SoleUser(); user != nil && user.Block() == exit {
			return true
		}
	}
	return false
}

// targets returns where the branch of an exiting header goes.
func targets(l *cfg.Loop) (body, exit *ir.Block) {
	body, exit = l.Header().Succ(0), l.Header().Succ(1)
	if l.Contains(exit) {
		return exit, body
	}
	return body, exit
}

func (r *rotator) canCopyHeader(l *cfg.Loop) bool {
	header := l.Header()
	limit := maxHeaderSize.Get(r.c)
	if !duplication.Get(r.c) && !looputil.HasHint(l, "llvm.loop.vectorize.enable") {
		limit = 0
	}
	if cost := looputil.Measure(l, header); cost.Unique || cost.Convergent || cost.Size > limit {
		return false
	}
	for v := range header.Instrs() {
		if (v.Type().IsTokenLike() || v.Op() == ir.OpAlloca) && v.IsUsedOutside(header) {
			return false // not all their users can take a phi
		}
		if call, ok := v.AsCall(); ok && prepareForLTO.Get(r.c) {
			if callee := call.Target(); callee != nil && !callee.IsIntrinsic() && !call.Has(ir.AttrNoInline) {
				return false
			}
		}
	}
	return true
}

// foldLatch merges a latch that only steps a counter into the exiting block before it, which puts a
// test at the bottom without copying anything.
func (r *rotator) foldLatch(l *cfg.Loop) bool {
	latch := l.Latch()
	last := latch.SinglePred()
	if last == nil || latch.Terminator().Op() != ir.OpBr || latch.IsAddressTaken() || r.Loops.Of(last) != l {
		return false
	}
	branch := last.Terminator()
	if branch.Op() != ir.OpCondBr || !l.IsExiting(last) || !onlySteps(l, latch) {
		return false
	}
	for v := latch.First(); !v.IsTerminator(); v = latch.First() {
		v.InsertBefore(branch)
		v.DropUndefinedBehavior()
	}
	branch.ReplaceSucc(latch, l.Header())
	l.Header().ReplacePhiBlock(latch, last)
	r.Dom.RemoveBlock(latch)
	r.Loops.SetLoop(latch, nil)
	ir.EraseBlocks(latch)
	r.c.Count("latches folded", 1)
	return true
}

// onlySteps reports whether a latch has at most one cheap operation with a constant, and resizings.
func onlySteps(l *cfg.Loop, latch *ir.Block) bool {
	steps := 0
	for v := range latch.Instrs() {
		switch v.Op() {
		case ir.OpBr, ir.OpTrunc, ir.OpZExt, ir.OpSExt:
		case ir.OpAdd, ir.OpSub, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpGEP:
			if steps++; steps > 1 || !isStep(l, v) {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// isStep reports whether v has one variable operand, which need not stay alive beside v.
func isStep(l *cfg.Loop, v *ir.Value) bool {
	var counter *ir.Value
	for _, operand := range v.Operands() {
		if !operand.IsConstant() {
			if counter != nil {
				return false
			}
			counter = operand
		}
	}
	if counter == nil || !l.Defines(counter) {
		return false
	}
	for user := range counter.Users() {
		if !l.Defines(user) {
			return l.UniqueExiting() != nil
		}
	}
	return true
}
