package fold

import (
	"math/bits"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// maxCostlyWidth bounds the integers that are multiplied or divided, which takes more than linear time.
const maxCostlyWidth = 1 << 16

// Binary folds one of the 18 binary operations.
func Binary(op ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	t := x.Type()
	if a, ok := bitsOf(x); ok {
		if b, ok := bitsOf(y); ok && (t.Width() <= maxCostlyWidth || op != ir.OpMul && !op.IsDivRem()) {
			r, status := eval.Binary(op, flags, t, a, b)
			return scalar(t, r, status)
		}
	}
	switch {
	case !allConstant(x, y):
		return nil
	case x.IsPoison() || y.IsPoison():
		return ir.Poison(t)
	case t.IsVector():
		return ir.MapLanes(t, x, y, func(x, y *ir.Value) *ir.Value { return Binary(op, flags, x, y) })
	case x.Op() != ir.OpUndef && y.Op() != ir.OpUndef:
		return symbolicBinary(op, flags, x, y)
	case !op.TakesFloats():
		return undefBinary(op, x, y)
	case eval.Excluded(flags) != 0:
		return ir.Poison(t)
	case x == y:
		return x
	}
	return ir.ConstAPFloat(t, apfloat.NaN(t.Format()))
}

// undefBinary folds an operation on integers of which at least one is undef. The
// result is undef only where every value, or poison, can come out.
func undefBinary(op ir.Opcode, x, y *ir.Value) *ir.Value {
	t, other := x.Type(), y
	if y.Op() == ir.OpUndef {
		other = x
	}
	n, isInt := other.Int()
	switch {
	case op == ir.OpXor && x == y:
		return ir.Zero(t) // not required, but what the writer of "x ^ x" expects
	case op.IsDivRem() && (y.Op() == ir.OpUndef || y.IsZero()),
		op.IsShift() && (y.Op() == ir.OpUndef || isInt && n.Limited(t.Width()) == t.Width()):
		return ir.Poison(t)
	case x == y, op == ir.OpAdd, op == ir.OpSub, op == ir.OpXor,
		op == ir.OpMul && isInt && n.Bit(0),
		op == ir.OpAnd && other.IsAllOnes(),
		(op == ir.OpOr || op.IsShift()) && other.IsZero(),
		(op == ir.OpUDiv || op == ir.OpSDiv) && other.IsOne():
		return ir.Undef(t)
	case op == ir.OpOr:
		return ir.AllOnes(t)
	}
	return ir.Zero(t)
}

// symbolicBinary folds an operation on scalars of which at least one is an expression.
func symbolicBinary(op ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	t := x.Type()
	if op.IsCommutative() && x.Op() == ir.OpConstInt {
		x, y = y, x
	}
	n, isInt := y.Int()
	switch {
	case op.TakesFloats():
		return nil
	case op.IsDivRem() && y.IsZero(), op.IsShift() && isInt && n.Limited(t.Width()) == t.Width():
		return ir.Poison(t)
	case y.IsZero() && (op == ir.OpMul || op == ir.OpAnd),
		y.IsOne() && (op == ir.OpURem || op == ir.OpSRem),
		x.IsZero() && (op.IsShift() || op.IsDivRem()),
		x == y && (op == ir.OpSub || op == ir.OpXor),
		op == ir.OpAnd && isInt && n.ActiveBits() <= lowZeros(x),
		op == ir.OpURem && isInt && n.IsPowerOfTwo() && n.Log2() <= lowZeros(x):
		return ir.Zero(t)
	case y.IsZero(), x == y && op.IsIdempotent(),
		y.IsOne() && (op == ir.OpMul || op == ir.OpUDiv || op == ir.OpSDiv),
		op == ir.OpAnd && isInt && n.Not().ActiveBits() <= lowZeros(x):
		return x
	case op == ir.OpOr && y.IsAllOnes():
		return y
	case op == ir.OpSub && isAddress(x) && isAddress(y) && x.Operand(0).Type() == y.Operand(0).Type():
		if distance, ok := x.Operand(0).OffsetFrom(y.Operand(0)); ok && t.Width() <= indexWidth(x.Operand(0).Type()) {
			return ir.ConstAPInt(t, apint.NewSigned(t.Width(), distance))
		}
	}
	if op.CanBeConstExpr() {
		return ir.ConstBinary(op, flags, x, y)
	}
	return nil
}

// isAddress reports whether c is a pointer cast to an integer.
func isAddress(c *ir.Value) bool {
	return c.Operator() == ir.OpPtrToInt || c.Operator() == ir.OpPtrToAddr
}

// lowZeros returns how many low bits of c are zero because it is an aligned address.
func lowZeros(c *ir.Value) int {
	if !isAddress(c) {
		return 0
	}
	return bits.TrailingZeros64(uint64(c.Operand(0).KnownAlign()))
}

// FNeg folds fneg.
func FNeg(flags ir.Flags, x *ir.Value) *ir.Value {
	t := x.Type()
	switch a, ok := bitsOf(x); {
	case ok:
		r, status := eval.FNeg(flags, t, a)
		return scalar(t, r, status)
	case x.IsUndefOrPoison():
		return x
	case t.IsVector():
		return ir.MapLanes(t, x, nil, func(x, _ *ir.Value) *ir.Value { return FNeg(flags, x) })
	}
	return nil
}

// Compare folds an icmp or fcmp.
func Compare(pred ir.Predicate, flags ir.Flags, x, y *ir.Value) *ir.Value {
	if !allConstant(x, y) {
		return nil
	}
	t := x.Type().WithScalar(x.Module().Int(1))
	if a, ok := bitsOf(x); ok {
		if b, ok := bitsOf(y); ok {
			r, status := eval.Compare(pred, flags, x.Type(), a, b)
			return scalar(t, r, status)
		}
	}
	switch {
	case pred == ir.FloatFalse || pred == ir.FloatTrue:
		return ir.ConstBool(t, pred == ir.FloatTrue)
	case x.IsPoison() || y.IsPoison():
		return ir.Poison(t)
	case t.IsVector():
		return ir.MapLanes(t, x, y, func(x, y *ir.Value) *ir.Value { return Compare(pred, flags, x, y) })
	case x.Op() != ir.OpUndef && y.Op() != ir.OpUndef:
		return symbolicCompare(pred, x, y)
	case pred.IsFloat():
		return ir.ConstBool(t, pred&ir.FloatUNO != 0) // the undef is a NaN
	case pred.IsEquality() || x == y:
		return ir.Undef(t)
	}
	return ir.ConstBool(t, pred.TrueWhenEqual())
}
