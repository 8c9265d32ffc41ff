package instcombine

import (
	"math"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/internal/truthtable"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// classTest returns the value whose class alone decides cond, or nil, and the classes for which it holds.
func (c *combiner) classTest(cond *ir.Value) (x *ir.Value, classes ir.FPClass) {
	if x = match.Call(cond, intrinsic.IsFPClass); x != nil {
		mask, _ := cond.Operand(1).Uint64()
		return x, ir.FPClass(mask)
	}
	if cond.Op() != ir.OpFCmp || precision(cond.Operand(0).Type()) == 0 {
		return nil, 0
	}
	x, pred := cond.Operand(0), cond.Predicate()
	k, ok := match.Float(cond.Operand(1))
	var below, at ir.FPClass
	switch {
	case !ok || k.IsNaN():
		return nil, 0
	case pred == ir.FloatORD || pred == ir.FloatUNO:
	case k.IsZero() && !fold.MayFlushDenormals(c.f):
		below, at = values.BelowZero, ir.FPZero
	case isSmallestNormal(k) && (pred&ir.FloatOEQ != 0) == (pred&ir.FloatOGT != 0):
		below = values.BelowZero | ir.FPZero | ir.FPPosSubnormal
	case k.IsInf() && k.IsNegative():
		at = ir.FPNegInf
	case k.IsInf():
		below, at = ir.FPAll&^(ir.FPNaN|ir.FPPosInf), ir.FPPosInf
	default:
		return nil, 0
	}
	classes = pick(pred&ir.FloatOLT != 0, below, 0) | pick(pred&ir.FloatOEQ != 0, at, 0) |
		pick(pred&ir.FloatOGT != 0, ir.FPAll&^(below|at|ir.FPNaN), 0) | pick(pred&ir.FloatUNO != 0, ir.FPNaN, 0)
	if inner := match.Call(x, intrinsic.FAbs); inner != nil {
		return inner, classes&^values.Negative | mirrored(classes&values.Positive)
	}
	return x, classes
}

// mirrored returns the classes of the negations.
func mirrored(classes ir.FPClass) ir.FPClass {
	result := classes & ir.FPNaN
	for low, high := ir.FPNegInf, ir.FPPosInf; low <= ir.FPPosInf; low, high = low<<1, high>>1 {
		result |= pick(classes&low != 0, high, 0)
	}
	return result
}

func (c *combiner) testClass(x *ir.Value, classes ir.FPClass) *ir.Value {
	if classes == 0 || classes == ir.FPAll {
		return ir.ConstBool(x.Type().WithScalar(x.Module().Int(1)), classes != 0)
	}
	return c.intrinsic(intrinsic.IsFPClass, 0, x, ir.ConstInt(x.Module().Int(32), int64(classes)))
}

// joinFloatTests joins two tests of floats by and, or or xor.
func (c *combiner) joinFloatTests(a, b *ir.Value, op ir.Opcode) *ir.Value {
	if joined := c.joinOrders(a, b, op); joined != nil {
		return joined
	}
	x, s := c.classTest(a)
	if y, t := c.classTest(b); x != nil && x == y && a.HasOneUse() && b.HasOneUse() {
		return c.testClass(x, truthtable.Apply(op, s, t))
	}
	return nil
}

// simplifyClassTest looks through changes of sign, and turns a class test into a comparison where one will do.
func (c *combiner) simplifyClassTest(v *ir.Value) *ir.Value {
	x, classes := c.classTest(v)
	if inner := match.Unary(x, ir.OpFNeg); inner != nil {
		return c.testClass(inner, mirrored(classes))
	}
	if inner := match.Call(x, intrinsic.FAbs); inner != nil {
		return c.testClass(inner, classes&^values.Negative|mirrored(classes&values.Positive))
	}
	if possible := c.facts.FloatClasses(x); possible&classes == 0 || possible&^classes == 0 {
		return ir.ConstBool(v.Type(), possible&classes != 0)
	}
	nans := classes & ir.FPNaN
	if nans != 0 && nans != ir.FPNaN || c.f.Has(ir.AttrStrictFP) {
		return nil
	}
	for _, pivot := range [...]struct {
		value     float64
		below, at ir.FPClass
	}{{0, values.BelowZero, ir.FPZero}, {math.Inf(1), ir.FPAll &^ (ir.FPNaN | ir.FPPosInf), ir.FPPosInf}, {math.Inf(-1), 0, ir.FPNegInf}} {
		pred, covered := pick(nans != 0, ir.FloatUNO, 0), nans
		for i, part := range [...]ir.FPClass{pivot.at, ir.FPAll &^ (pivot.below | pivot.at | ir.FPNaN), pivot.below} {
			if part != 0 && classes&part == part {
				pred, covered = pred|1<<i, covered|part
			}
		}
		if covered == classes && (pivot.value != 0 || pred == ir.FloatORD || pred == ir.FloatUNO || !fold.MayFlushDenormals(c.f)) {
			return c.compare(pred, x, ir.ConstFloat(x.Type(), pivot.value))
		}
	}
	return nil
}

// returnAllowedClass simplifies a result by the classes that the function promises not to return.
func (c *combiner) returnAllowedClass(v *ir.Value) *ir.Value {
	attr, ok := c.f.Attrs().Result().Get(ir.AttrNoFPClass)
	if !ok || !v.Operand(0).Type().Scalar().IsFloat() || v.Operand(0).IsMustTail() {
		return nil
	}
	x, allowed := v.Operand(0), ir.FPAll&^ir.FPClass(attr.Number())
	better := soleMember(x.Type(), c.facts.FloatClasses(x)&allowed)
	for i := 1; i <= 2 && better == nil && x.Op() == ir.OpSelect; i++ {
		better = pick(c.facts.NeverIn(x.Operand(i), allowed), x.Operand(3-i), nil)
	}
	if better == nil || x.IsConstant() {
		return nil
	}
	return c.setOperand(v, 0, better)
}

// soleMember returns the one value of type t in the classes, poison if they are empty, or nil.
func soleMember(t *ir.Type, classes ir.FPClass) *ir.Value {
	sign := pick(classes&values.Negative != 0, -1.0, 1.0)
	switch classes {
	case 0:
		return ir.Poison(t)
	case ir.FPPosZero, ir.FPNegZero:
		return ir.ConstFloat(t, math.Copysign(0, sign))
	case ir.FPPosInf, ir.FPNegInf:
		return ir.ConstFloat(t, math.Inf(int(sign)))
	}
	return nil
}

func isSmallestNormal(k apfloat.Float) bool {
	return k == apfloat.FromFloat64(k.Format(), math.Ldexp(1, 1-k.Format().MaxExponent())) && !k.IsZero()
}
