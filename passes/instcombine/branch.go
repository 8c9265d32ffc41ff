package instcombine

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func (c *combiner) simplifyBranch(v *ir.Value) *ir.Value {
	switch cond := v.Operand(0); {
	case cond.IsConstant():
	case v.Succ(0) == v.Succ(1):
		return c.setOperand(v, 0, v.Module().Bool(false))
	case inversionSaving(cond, 0) == cheaper:
		// The inverse comes first, since building it may ask what the branch says.
		c.setOperand(v, 0, c.inverse(cond, 0))
		v.SwapSuccs()
		return v
	case cond.HasAtLeastUses(2):
		if truth, known := c.facts.ByContext(cond); known {
			return c.setOperand(v, 0, v.Module().Bool(truth))
		}
	}
	return nil
}

// undoInCases switches on the operand of an operation that can be undone on the cases.
func (c *combiner) undoInCases(v *ir.Value) *ir.Value {
	sw, cond := ir.Switch{Value: v}, v.Operand(0)
	x, undo := inverseOperation(cond)
	if x == nil {
		return nil
	}
	for value := range sw.Cases() {
		k, _ := value.Int()
		if _, ok := undo(k); !ok {
			return nil
		}
	}
	for i := range sw.NumCases() {
		value, _ := sw.Case(i)
		k, _ := value.Int()
		k, _ = undo(k)
		sw.SetCaseValue(i, ir.ConstAPInt(x.Type(), k))
	}
	return c.setOperand(v, 0, x)
}

// inverseOperation returns the operand that v is a one-to-one function of, and the inverse of that.
func inverseOperation(v *ir.Value) (x *ir.Value, undo func(apint.Int) (apint.Int, bool)) {
	if x := match.Extended(v); x != nil {
		width := x.Type().Width()
		return x, func(k apint.Int) (apint.Int, bool) {
			return k.Trunc(width), pick(v.Op() == ir.OpZExt, k.ActiveBits(), k.SignificantBits()) <= width
		}
	}
	if x, addend := match.WithInt(v, ir.OpAdd); x != nil {
		return x, func(k apint.Int) (apint.Int, bool) { return k.Sub(addend), true }
	}
	if x, flipped := match.WithInt(v, ir.OpXor); x != nil {
		return x, func(k apint.Int) (apint.Int, bool) { return k.Xor(flipped), true }
	}
	if v.Op() == ir.OpSub && v.Operand(0).Op() == ir.OpConstInt {
		minuend, _ := v.Operand(0).Int()
		return v.Operand(1), func(k apint.Int) (apint.Int, bool) { return minuend.Sub(k), true }
	}
	if n, ok := shiftAmount(v); ok && v.Op() == ir.OpShl && v.Flags() != 0 {
		return v.Operand(0), func(k apint.Int) (apint.Int, bool) {
			return pick(v.HasFlags(ir.NUW), k.LShr(n), k.AShr(n)), k.TrailingZeros() >= n
		}
	}
	return nil, nil
}

// sink moves an instruction into the one block that uses it, if that runs no more often.
func (c *combiner) sink(v *ir.Value) *ir.Value {
	use := v.FirstUse()
	if use == nil || use.User().Block() == v.Block() || !c.sinks {
		return nil
	}
	home, dest := v.Block(), use.Block()
	if dest == home || c.isDead(dest) || v.HasAtLeastUses(maxUsers) || v.IsUsedOutside(dest) || dest.FirstInsertionPoint() == nil {
		return nil
	}
	isNext := dest.SinglePred() == home
	if !isNext && dest.NumSuccs() > 0 || !v.Op().IsPure() && !canSinkEffect(v, isNext) {
		return nil
	}
	if v.Op() == ir.OpCall && v.Intrinsic() == intrinsic.None && c.f.Personality != nil && (!isNext || dest.Pad() != nil) {
		return nil // in a funclet it would need a bundle
	}
	debuginfo.Salvage(v)
	v.InsertBefore(dest.FirstInsertionPoint())
	for _, operand := range v.Operands() {
		c.revisit(operand)
	}
	return v
}

func canSinkEffect(v *ir.Value, intoSuccessor bool) bool {
	if v.Op() != ir.OpLoad && v.Op() != ir.OpCall || v.HasSideEffects() || v.IsConvergent() || v.Type().IsTokenLike() ||
		v.Op() == ir.OpCall && (ir.Call{Value: v}.HasBundles() || v.Function().Has(ir.AttrPresplitCoroutine)) {
		return false
	}
	return !v.MayRead() || intoSuccessor && keepsMemoryAfter(v)
}

// keepsMemoryAfter reports whether the rest of v's block writes nothing.
func keepsMemoryAfter(v *ir.Value) bool {
	for next, n := v.Next(), 0; next != nil; next, n = next.Next(), n+1 {
		if n == maxScan || next.MayWrite() {
			return false
		}
	}
	return true
}
