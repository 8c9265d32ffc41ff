package instcombine

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

// divideByMultiplying multiplies by a constant's reciprocal, if that is exact or allowed.
func (c *combiner) divideByMultiplying(v *ir.Value) *ir.Value {
	y := v.Operand(1)
	if !y.IsPlainConstant() || !c.facts.NeverIn(y, ir.FPAll&^ir.FPNormal) || precision(y.Type()) == 0 {
		return nil
	}
	reciprocal := fold.Binary(ir.OpFDiv, 0, ir.ConstFloat(y.Type(), 1), y)
	if reciprocal == nil || !c.facts.NeverIn(reciprocal, ir.FPAll&^ir.FPNormal) || !v.HasFlags(ir.AllowReciprocal) && !match.EveryLane(y, isPowerOfTwoFloat) {
		return nil
	}
	return c.binary(ir.OpFMul, v.Flags(), v.Operand(0), reciprocal)
}

func isPowerOfTwoFloat(v *ir.Value) bool {
	bits := fold.Cast(ir.OpBitCast, 0, v, v.Module().Int(v.Type().Width()))
	if bits == nil {
		return false
	}
	k, ok := bits.Int()
	return ok && k.TrailingZeros() >= precision(v.Type())-1
}

// regroupFloats does the algebra that reassoc and nsz allow.
func (c *combiner) regroupFloats(v *ir.Value) *ir.Value {
	if !v.HasFlags(ir.Reassoc) || fold.MayFlushDenormals(c.f) {
		return nil
	}
	x, y := v.Operand(0), v.Operand(1)
	if v.Op() == ir.OpFMul || v.Op() == ir.OpFDiv {
		return c.mergeFactors(v)
	} else if !mayRegroup(v) {
		return nil
	}
	flags := v.Flags() & x.Flags()
	if x.Op() == ir.OpFAdd && mayRegroup(x) && v.Op() == ir.OpFAdd && y.IsPlainConstant() && x.Operand(1).IsPlainConstant() {
		return c.binary(ir.OpFAdd, flags, x.Operand(0), c.binary(ir.OpFAdd, 0, x.Operand(1), y))
	}
	if x.Op() == ir.OpFSub && mayRegroup(x) && v.Op() == ir.OpFAdd && y.IsPlainConstant() && x.Operand(0).IsPlainConstant() {
		return c.binary(ir.OpFSub, flags, c.binary(ir.OpFAdd, 0, x.Operand(0), y), x.Operand(1))
	}
	if v.Op() == ir.OpFSub && mayRegroup(y) && match.Other(y, ir.OpFAdd, x) != nil {
		return c.fneg(v.Flags(), match.Other(y, ir.OpFAdd, x))
	}
	if v.Op() == ir.OpFSub && mayRegroup(x) && x.Op() == ir.OpFSub && x.Operand(0) == y {
		return c.fneg(v.Flags(), x.Operand(1))
	}
	return c.factorFloats(v)
}

func mayRegroup(v *ir.Value) bool { return v.HasFlags(ir.Reassoc | ir.NoSignedZeros) }

// factorFloats takes a common factor or divisor out of a sum or difference.
func (c *combiner) factorFloats(v *ir.Value) *ir.Value {
	x, y, one := v.Operand(0), v.Operand(1), ir.ConstFloat(v.Type(), 1)
	combine := func(op ir.Opcode, a, b, common *ir.Value) *ir.Value {
		if a == nil || b == nil {
			return nil
		}
		return c.binary(op, v.Flags(), c.binary(v.Op(), v.Flags(), a, b), common)
	}
	switch isProduct := func(v *ir.Value) bool { return v.Op() == ir.OpFMul && v.Operand(1).IsPlainConstant() }; {
	case isProduct(x) && isProduct(y) && x.Operand(0) == y.Operand(0):
		return combine(ir.OpFMul, x.Operand(1), y.Operand(1), x.Operand(0))
	case v.Op() == ir.OpFAdd && mayRegroup(x) && match.Is(x, ir.OpFAdd, y, y):
		return c.binary(ir.OpFMul, v.Flags(), y, ir.ConstFloat(v.Type(), 3))
	case v.Op() == ir.OpFAdd && mayRegroup(y) && match.Is(y, ir.OpFAdd, x, x):
		return c.binary(ir.OpFMul, v.Flags(), x, ir.ConstFloat(v.Type(), 3))
	case isProduct(x) && x.Operand(0) == y:
		return combine(ir.OpFMul, x.Operand(1), one, y)
	case isProduct(y) && y.Operand(0) == x:
		return combine(ir.OpFMul, one, y.Operand(1), x)
	case soleUse(x, ir.OpFMul) && soleUse(y, ir.OpFMul):
		return match.EitherWay(x.Operand(0), x.Operand(1), func(a, common *ir.Value) *ir.Value {
			return combine(ir.OpFMul, a, match.Other(y, ir.OpFMul, common), common)
		})
	case soleUse(x, ir.OpFDiv) && soleUse(y, ir.OpFDiv) && x.Operand(1) == y.Operand(1):
		return combine(ir.OpFDiv, x.Operand(0), y.Operand(0), x.Operand(1))
	}
	return nil
}

// mergeFactors folds the constants of two multiplications or divisions, if the result is a normal number.
func (c *combiner) mergeFactors(v *ir.Value) *ir.Value {
	inner, outer := v.Operand(0), v.Operand(1)
	if !outer.IsPlainConstant() || !inner.HasFlags(ir.Reassoc) || inner.Op() != ir.OpFMul && inner.Op() != ir.OpFDiv {
		return nil
	}
	flags, x, y := v.Flags()&inner.Flags(), inner.Operand(0), inner.Operand(1)
	isNormal := func(k *ir.Value) bool { return k != nil && c.facts.NeverIn(k, ir.FPAll&^ir.FPNormal) }
	if k := fold.Binary(v.Op(), 0, x, outer); isNormal(k) {
		return c.binary(inner.Op(), flags, k, y)
	}
	if k := fold.Binary(pick(v.Op() == inner.Op(), ir.OpFMul, ir.OpFDiv), 0, y, outer); isNormal(k) {
		return c.binary(inner.Op(), flags, x, k)
	}
	return nil
}
