// Package loopdeletion removes loops that end and have no effect, and back edges that are never taken.
package loopdeletion

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/passes/internal/scopes"
	"github.com/ir-opt/iropt/passes/loopform"
	"github.com/ir-opt/iropt/pipeline"
)

// Pass is loop-deletion.
var Pass = pipeline.FunctionPass{
	Name:  "loop-deletion",
	Doc:   "Removes loops that end and have no effect, and back edges that are never taken.",
	Run:   run,
	Needs: loopform.Both(),
}

// A verdict is what was found of a loop.
type verdict struct {
	idle bool // it ends and has no effect, and so do the loops in it
	dead bool // nor does it give a result, or it is in such a loop
	once bool // its back edge is never taken
}

// run judges all loops before it changes any, so that no analysis has to be updated.
func run(c *pipeline.Context, f *ir.Function) (change pipeline.Change) {
	e := looputil.Edit(c, f)
	if e == nil {
		return pipeline.Unchanged
	}
	loops, verdicts := slices.Collect(e.Simplified()), make([]verdict, e.Loops.IDLimit())
	for _, l := range loops {
		most, bounded := induction.Of(c.Cache, l).MaxCount()
		v := &verdicts[l.ID()]
		v.idle = (bounded || looputil.MustProgress(l)) && isIdle(e.Loops, l, verdicts)
		v.dead, v.once = v.idle && hasOneOutcome(l), bounded && most.IsZero()
	}
	for _, l := range slices.Backward(loops) {
		switch v, parent := &verdicts[l.ID()], l.Parent(); {
		case parent != nil && verdicts[parent.ID()].dead:
			v.dead = true
		case v.dead:
			c.Remark(pipeline.Passed, l.Latch().Terminator(), "Loop deleted because it is invariant")
			c.Count("loops deleted", 1)
			bypass(l)
			change = pipeline.ChangedCFG
		case v.once && l.Latch() != nil && l.Latch().Terminator().Op() != ir.OpIndirectBr:
			c.Count("back edges removed", 1)
			looputil.CutBackEdge(l.Latch(), l.Header())
			change = pipeline.ChangedCFG
		}
	}
	if change != pipeline.Unchanged {
		looputil.Abandon(c, f)
	}
	return change
}

// isIdle reports whether each iteration of l ends and has no effect.
func isIdle(loops *cfg.Loops, l *cfg.Loop, verdicts []verdict) bool {
	if loops.HasIrreducibleCycle() && !l.Header().Function().Has(ir.AttrMustProgress) {
		return false
	}
	for inner := range l.Children() {
		if !verdicts[inner.ID()].idle {
			return false
		}
	}
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			if !isDispensable(v) {
				return false
			}
		}
	}
	return true
}

func isDispensable(v *ir.Value) bool {
	switch v.Op() {
	case ir.OpPhi, ir.OpBr, ir.OpCondBr, ir.OpSwitch:
		return true
	case ir.OpCall:
		if id := v.Intrinsic(); id == intrinsic.Assume || id == intrinsic.ExperimentalNoaliasScopeDecl {
			return true
		}
	}
	return v.IsSafeToRemove()
}

// hasOneOutcome reports whether nothing after l depends on when or where it was left.
func hasOneOutcome(l *cfg.Loop) bool {
	exits := l.AppendExits(nil)
	if len(exits) > 1 || !looputil.CanDuplicate(l) { // a token or an address is used outside
		return false
	}
	for _, exit := range exits {
		for phi := range exit.Phis() {
			if v := phi.CommonValue(); v == nil || l.Defines(v) {
				return false
			}
		}
	}
	return true
}

// bypass leads the preheader of l to its exit. A loop without one could not have been entered.
func bypass(l *cfg.Loop) {
	preheader, exit := l.Preheader(), l.UniqueExit()
	if exit == nil {
		local.ChangeToUnreachable(preheader.Terminator())
		return
	}
	for phi := range exit.Phis() {
		phi.AddIncoming(phi.CommonValue(), preheader)
	}
	scopes.Rescue(l.Blocks(), preheader.Terminator())
	l.Header().RemovePhiEntry(preheader)
	preheader.Terminator().SetSucc(0, exit)
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			forgetVariables(v, preheader.Terminator())
		}
	}
}

// forgetVariables says before at that the variables which are assigned before v have no known value.
func forgetVariables(v, at *ir.Value) {
	for r := range v.Records() {
		if r.Kind == ir.RecordValue {
			killed := r.Clone()
			killed.Kill()
			killed.InsertBefore(at)
		}
	}
}
