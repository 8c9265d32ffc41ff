package loopunroll

import (
	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/looputil"
)

// testSize is the comparison and the branch, which the copies of a body do not repeat.
const testSize = 2

// A survey is what one look at each instruction of a loop tells.
type survey struct {
	looputil.Cost
	calls bool
	// anchored says that a convergence token is made in the loop, and ties threads to its iterations.
	anchored bool
}

func surveyOf(l *cfg.Loop) survey {
	s := survey{Cost: looputil.Measure(l, l.Blocks()...)}
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			call, ok := v.AsCall()
			if !ok {
				continue
			}
			s.anchored = s.anchored || v.Type().IsTokenLike() && v.IsConvergent()
			if _, copies := v.AsMemIntrinsic(); copies || call.Target() == nil || !call.Target().IsIntrinsic() {
				s.calls, s.Size = true, s.Size+call.NumArgs()
			}
		}
	}
	s.Size = max(s.Size, testSize+1)
	return s
}

// sizeOf returns the size of some copies of the body.
func (s survey) sizeOf(copies int) int { return (s.Size-testSize)*copies + testSize }

// copiesWithin is the inverse of sizeOf.
func (s survey) copiesWithin(size int) int { return (size - testSize) / (s.Size - testSize) }

// foldedSize estimates how much of an iteration becomes constant once the counters are.
func (u *unroller) foldedSize(a *induction.Analysis) (size int) {
	l := a.Loop()
	u.folds.Reset()
	for _, b := range l.Blocks() {
		for v := range b.Instrs() {
			if v.Op() == ir.OpPhi {
				r := a.Rec(v)
				_, starts := r.Start.Const()
				_, steps := r.Step.Const()
				u.folds.Set(v, starts && steps)
			} else if u.willFold(v) {
				u.folds.Set(v, true)
				if !looputil.IsFree(v) {
					size++
				}
			}
		}
	}
	return size
}

func (u *unroller) willFold(v *ir.Value) bool {
	isConstant := func(x *ir.Value) bool { return x.IsConstant() || u.folds.Get(x) }
	first := 0
	switch op := v.Op(); {
	case op == ir.OpCondBr || op == ir.OpSwitch:
		return isConstant(v.Operand(0))
	case op == ir.OpLoad:
		return !v.IsVolatile() && isConstant(v.Operand(0)) && isInTable(v.Operand(0))
	case op == ir.OpGEP:
		first = 1 // a constant offset is free
	case !op.IsPure() && !op.IsDivRem():
		return false
	}
	for i := first; i < v.NumOperands(); i++ {
		if x := v.Operand(i); !isConstant(x) || x.Op() == ir.OpGEP {
			return false
		}
	}
	return true
}

// isInTable reports whether a pointer is to a constant array, or one step of indexing away from it.
func isInTable(pointer *ir.Value) bool {
	if pointer.Operator() == ir.OpGEP {
		pointer = pointer.Operand(0)
	}
	g, ok := pointer.AsGlobal()
	return ok && g.Constant && g.HasDefinitiveInit()
}
