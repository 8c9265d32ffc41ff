package instcombine

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
)

// clampBeforeOperation finds a select of f(x) up to a bound on x, and of f(bound) beyond it. That is f of a
// minimum or maximum. f is a short chain of operations with constants.
func (c *combiner) clampBeforeOperation(v *ir.Value) *ir.Value {
	takesFirst := !v.Operand(1).IsConstant()
	computed, fixed := v.Operand(pick(takesFirst, 1, 2)), v.Operand(pick(takesFirst, 2, 1))
	pred, x, y := match.Compare(v.Operand(0), takesFirst)
	if x == nil || pred.IsEquality() || !fixed.IsPlainConstant() || !v.Operand(0).HasOneUse() || isBool(v) {
		return nil
	}
	k, ok := y.SplatInt()
	first := firstInChain(computed, x)
	if !ok || first == nil {
		return nil
	}
	taken := constrange.Region(pred, k)
	if taken.IsEmpty() || taken.IsFull() {
		return nil
	}
	// The bound is the last value that is taken, or the first that is not.
	edge := pick(pred.IsLess(), taken.Upper(), taken.Lower())
	for _, bound := range [...]*ir.Value{ir.ConstAPInt(x.Type(), edge), ir.ConstAPInt(x.Type(), edge.Dec())} {
		if evaluate(computed, x, bound) != fixed {
			continue
		}
		for link := computed; link != x; link = link.Operand(0) {
			if forgetValue(link); link.Op() == ir.OpCall {
				link.DropPoisonAnnotations()
			}
			c.revisit(link)
		}
		c.moveTo(first)
		c.setOperand(first, 0, c.intrinsic(extremeFor(pred), 0, x, bound))
		return computed
	}
	return nil
}

// firstInChain returns the user of x, if v is computed from x by operations with constants that nothing else needs.
func firstInChain(v, x *ir.Value) *ir.Value {
	for range maxDepth / 2 {
		_, isExtreme := match.MinMaxOrder(v.Intrinsic())
		isStep := (v.Op().IsBinary() && !v.Op().IsDivRem() || isExtreme) && v.Operand(1).IsPlainConstant() ||
			v.Op() == ir.OpTrunc || v.Op() == ir.OpZExt || v.Op() == ir.OpSExt
		if !isStep || !v.HasOneUse() {
			return nil
		} else if v.Operand(0) == x {
			return v
		}
		v = v.Operand(0)
	}
	return nil
}
