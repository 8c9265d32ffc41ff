package simplify

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// FNeg simplifies an fneg.
func (q Query) FNeg(flags ir.Flags, x *ir.Value) *ir.Value {
	if x.IsConstant() {
		return fold.FNeg(flags, x)
	}
	return match.Unary(x, ir.OpFNeg)
}

// negatedFloat returns x if v is -x, but perhaps for the bits of a NaN.
func negatedFloat(v *ir.Value) *ir.Value {
	if zero, x := match.Binary(v, ir.OpFSub); x != nil {
		return when(isFloatIn(zero, apfloat.NegZero) || v.HasFlags(ir.NoSignedZeros) && isFloatIn(zero, apfloat.AnyZero), x)
	}
	return match.Unary(v, ir.OpFNeg)
}

// subtractedFromZero is negatedFloat that may also be wrong in the sign of a zero.
func subtractedFromZero(v *ir.Value) *ir.Value {
	if zero, x := match.Binary(v, ir.OpFSub); x != nil {
		return when(isFloatIn(zero, apfloat.AnyZero), x)
	}
	return match.Unary(v, ir.OpFNeg)
}

// withoutSign strips the operations that change nothing but the sign.
func withoutSign(v *ir.Value) *ir.Value {
	for i := 0; i < maxDepth && (v.Op() == ir.OpFNeg || v.Intrinsic() == intrinsic.FAbs || v.Intrinsic() == intrinsic.CopySign); i++ {
		v = v.Operand(0)
	}
	return v
}

func isFloatIn(v *ir.Value, classes apfloat.Class) bool {
	c, ok := match.Float(v)
	return ok && c.Class()&classes != 0
}

func isFloatOne(v *ir.Value) bool {
	c, ok := match.Float(v)
	return ok && c == apfloat.FromFloat64(c.Format(), 1)
}

// specialOperand returns the result of arithmetic of which an operand is undef or a NaN, or breaks a flag.
func (q Query) specialOperand(flags ir.Flags, operands ...*ir.Value) (result *ir.Value) {
	excluded := apfloat.Class(values.ExcludedByFlags(flags))
	for _, v := range operands {
		switch t := v.Type(); {
		case !v.IsConstant():
		case v.IsPoison() || isFloatIn(v, excluded) || q.isUndef(v) && excluded != 0:
			return ir.Poison(t)
		case result != nil:
		case q.isUndef(v):
			result = ir.ConstAPFloat(t, apfloat.NaN(t.Format()))
		case isFloatIn(v, apfloat.AnyNaN):
			c, _ := match.Float(v)
			result = ir.ConstAPFloat(t, c.Quiet())
		}
	}
	return result
}

func (q Query) floatBinary(op ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	if v := q.specialOperand(flags, x, y); v != nil {
		return v
	}
	switch op {
	case ir.OpFAdd:
		return q.fadd(flags, x, y)
	case ir.OpFSub:
		return q.fsub(flags, x, y)
	case ir.OpFMul:
		return q.fmul(flags, x, y)
	case ir.OpFDiv:
		return fdiv(flags, x, y)
	}
	if c, ok := match.Float(x); ok && c.IsZero() && flags.Has(ir.NoNaNs) {
		return ir.ConstAPFloat(x.Type(), c)
	}
	return nil
}

// addingKeeps reports whether adding a zero of that sign leaves x as it is.
func (q Query) addingKeeps(flags ir.Flags, x *ir.Value, negative bool) bool {
	return negative || flags.Has(ir.NoSignedZeros) || q.facts.NeverIn(x, ir.FPNegZero)
}

func (q Query) fadd(flags ir.Flags, x, y *ir.Value) *ir.Value {
	switch c, ok := match.Float(y); {
	case ok && c.IsZero():
		return when(q.addingKeeps(flags, x, c.IsNegative()), x)
	case flags.Has(ir.NoNaNs) && ok && c.IsInf():
		return y
	case flags.Has(ir.NoNaNs) && (subtractedFromZero(x) == y || subtractedFromZero(y) == x):
		return ir.Zero(x.Type())
	case flags.Has(ir.Reassoc | ir.NoSignedZeros):
		return match.EitherWay(x, y, func(difference, y *ir.Value) *ir.Value {
			a, b := match.Binary(difference, ir.OpFSub)
			return when(b == y, a)
		})
	}
	return nil
}

func (q Query) fsub(flags ir.Flags, x, y *ir.Value) *ir.Value {
	noNaNs := flags.Has(ir.NoNaNs)
	switch c, ok := match.Float(y); {
	case ok && c.IsZero():
		return when(q.addingKeeps(flags, x, !c.IsNegative()), x)
	case isFloatIn(x, apfloat.NegZero) && negatedFloat(y) != nil:
		return negatedFloat(y)
	case isFloatIn(x, apfloat.AnyZero) && flags.Has(ir.NoSignedZeros):
		return subtractedFromZero(y)
	case noNaNs && x == y:
		return ir.Zero(x.Type())
	case noNaNs && isFloatIn(x, apfloat.AnyInf):
		return x
	case noNaNs && ok && c.IsInf():
		return ir.ConstAPFloat(x.Type(), c.Neg())
	case !flags.Has(ir.Reassoc | ir.NoSignedZeros):
		return nil
	case match.Other(y, ir.OpFSub, x) != nil:
		return y.Operand(1)
	}
	return match.Other(x, ir.OpFAdd, y)
}

func (q Query) fmul(flags ir.Flags, x, y *ir.Value) *ir.Value {
	c, ok := match.Float(y)
	switch {
	case isFloatOne(y):
		return x
	case x == y && flags.Has(ir.Reassoc|ir.NoNaNs|ir.NoSignedZeros):
		return match.Call(x, intrinsic.Sqrt)
	case !ok || !c.IsZero():
		return nil
	}
	classes := q.facts.FloatClasses(x)
	if flags.Has(ir.NoNaNs) {
		classes &^= ir.FPNaN | ir.FPInf
	}
	switch {
	case classes&(ir.FPNaN|ir.FPInf) != 0:
		return nil
	case flags.Has(ir.NoSignedZeros):
		return ir.Zero(x.Type())
	case classes&values.Negative == 0:
		return y
	}
	return when(classes&values.Positive == 0 && !q.mayFlush(x), ir.ConstAPFloat(x.Type(), c.Neg()))
}

func fdiv(flags ir.Flags, x, y *ir.Value) *ir.Value {
	switch t := x.Type(); {
	case isFloatOne(y):
		return x
	case !flags.Has(ir.NoNaNs):
	case flags.Has(ir.NoSignedZeros) && isFloatIn(x, apfloat.AnyZero):
		return ir.Zero(t)
	case x == y:
		return ir.ConstFloat(t, 1)
	case subtractedFromZero(x) == y || subtractedFromZero(y) == x:
		return ir.ConstFloat(t, -1)
	case flags.Has(ir.NoInfs) && isFloatIn(y, apfloat.AnyZero):
		return ir.Poison(t)
	case flags.Has(ir.Reassoc):
		return match.Other(x, ir.OpFMul, y)
	}
	return nil
}

// decideFloats returns the outcome of an fcmp, if it is certain.
func (q Query) decideFloats(pred ir.Predicate, flags ir.Flags, x, y *ir.Value) (truth, known bool) {
	if q.isUndef(x) || q.isUndef(y) {
		return pred&ir.FloatUNO != 0, true
	}
	if truth, known = q.facts.CompareFloats(pred, flags, x, y); known {
		return truth, true
	}
	// A minimum with a constant is below whatever that constant is below.
	id := x.Intrinsic()
	bound, ok := match.Float(y)
	if !ok || id != intrinsic.MinNum && id != intrinsic.MaxNum && id != intrinsic.MinimumNum && id != intrinsic.MaximumNum || q.mayFlush(x) {
		return false, false
	}
	order := apfloat.Greater
	if id == intrinsic.MinNum || id == intrinsic.MinimumNum {
		order = apfloat.Less
	}
	c, ok := match.Float(x.Operand(1))
	return apfloat.Order(pred)&order != 0, ok && c.Compare(bound) == order
}

// floatExtreme simplifies a floating-point minimum or maximum.
func (q Query) floatExtreme(id intrinsic.ID, flags ir.Flags, x, y *ir.Value) *ir.Value {
	if x.IsConstant() {
		x, y = y, x
	}
	if x == y || q.isUndef(y) {
		return x
	}
	propagatesNaN := id == intrinsic.Minimum || id == intrinsic.Maximum
	isMin := id == intrinsic.Minimum || id == intrinsic.MinNum || id == intrinsic.MinimumNum
	c, ok := match.Float(y)
	switch {
	case !ok:
		return match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value { return repeatedExtreme(id, x, y) })
	case c.IsNaN() && (propagatesNaN || c.IsSignaling() && (id == intrinsic.MinNum || id == intrinsic.MaxNum)):
		return ir.ConstAPFloat(x.Type(), c.Quiet())
	case c.IsNaN():
		return x
	case c.IsInf() || flags.Has(ir.NoInfs) && c.Abs() == apfloat.Largest(c.Format()):
		if c.IsNegative() == isMin {
			return when(!propagatesNaN || flags.Has(ir.NoNaNs), y)
		}
		return when(propagatesNaN || flags.Has(ir.NoNaNs), x)
	}
	return repeatedExtreme(id, x, y)
}

// repeatedExtreme returns x if it is the extreme id of a and b, and y is a, b or any extreme of the two.
func repeatedExtreme(id intrinsic.ID, x, y *ir.Value) *ir.Value {
	a := match.Call(x, id)
	if a == nil {
		return nil
	}
	b := x.Operand(1)
	opposite := intrinsic.None
	for _, pair := range [...][2]intrinsic.ID{{intrinsic.MinNum, intrinsic.MaxNum}, {intrinsic.Minimum, intrinsic.Maximum}, {intrinsic.MinimumNum, intrinsic.MaximumNum}} {
		if i := slices.Index(pair[:], id); i >= 0 {
			opposite = pair[1-i]
		}
	}
	isOfBoth := (y.Intrinsic() == id || y.Intrinsic() == opposite) && (y.Operand(0) == a && y.Operand(1) == b || y.Operand(0) == b && y.Operand(1) == a)
	return when(y == a || y == b || isOfBoth, x)
}
