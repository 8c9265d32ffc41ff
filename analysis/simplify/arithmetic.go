package simplify

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// integerBinary has the direct rules. A constant operand of a commutative operation is y.
func (q Query) integerBinary(op ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	switch op {
	case ir.OpAdd:
		return q.add(flags, x, y)
	case ir.OpSub:
		return q.sub(flags, x, y)
	case ir.OpMul:
		return q.mul(flags, x, y)
	case ir.OpAnd:
		return q.and(x, y)
	case ir.OpOr:
		return q.or(x, y)
	case ir.OpXor:
		return q.xor(x, y)
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return q.shift(op, flags, x, y)
	}
	return q.divide(op, flags, x, y)
}

func (q Query) add(flags ir.Flags, x, y *ir.Value) *ir.Value {
	switch t := x.Type(); {
	case q.isUndef(y), flags.Has(ir.NUW) && match.IsAllOnes(y):
		return y
	case match.IsZero(y):
		return x
	case match.AreNegations(x, y, 0):
		return ir.Zero(t)
	case y.Op() == ir.OpSub && y.Operand(1) == x:
		return y.Operand(0)
	case x.Op() == ir.OpSub && x.Operand(1) == y:
		return x.Operand(0)
	case match.Not(x) == y || match.Not(y) == x:
		return ir.AllOnes(t)
	case match.IsInt(y, apint.Int.IsMinSigned) && match.Other(x, ir.OpXor, y) != nil:
		return match.Other(x, ir.OpXor, y)
	case t.Width() == 1:
		return q.xor(x, y)
	}
	return nil
}

func (q Query) sub(flags ir.Flags, x, y *ir.Value) *ir.Value {
	switch t := x.Type(); {
	case q.isUndef(x) || q.isUndef(y):
		return ir.Undef(t)
	case match.IsZero(y):
		return x
	case x == y, match.IsZero(x) && flags.Has(ir.NUW):
		return ir.Zero(t)
	case match.IsZero(x) && q.facts.MaskIsZero(y, apint.MaxSigned(t.Width())):
		if flags.Has(ir.NSW) {
			return ir.Zero(t)
		}
		return y
	case flags.Has(ir.NUW) && match.IsInt(x, apint.Int.IsMask) && match.Other(y, ir.OpXor, x) != nil:
		return match.Other(y, ir.OpXor, x)
	case x.Operator() == ir.OpPtrToInt && y.Operator() == ir.OpPtrToInt, x.Operator() == ir.OpPtrToAddr && y.Operator() == ir.OpPtrToAddr:
		return pointerDifference(x.Operand(0), y.Operand(0), t)
	case t.Width() == 1:
		return q.xor(x, y)
	case q.areEqualHere(x, y):
		return ir.Zero(t)
	}
	return q.regroupSub(x, y)
}

// areEqualHere reports whether the branch into the block says that x is y.
func (q Query) areEqualHere(x, y *ir.Value) bool {
	place := q.facts.Place()
	if q.depth > 0 || place == nil || y.IsConstant() {
		return false
	}
	from := place.Block().SinglePred()
	if from == nil || from.Terminator() == nil || from.Terminator().Op() != ir.OpCondBr {
		return false
	}
	cond := from.Terminator().Operand(0)
	if from.Succ(0) == place.Block() {
		return isCompare(cond, ir.EQ, x, y)
	}
	return isCompare(cond, ir.NE, x, y)
}

func pointerDifference(x, y *ir.Value, t *ir.Type) *ir.Value {
	if x.Type() != y.Type() || !x.Type().IsPointer() {
		return nil
	}
	// An offset that wraps the address is only harmless if the result is no wider.
	var required ir.Flags
	if t.Width() > x.Type().IndexType().Width() {
		required = ir.InBounds
	}
	xBase, xOffset := x.StripOffsets(required)
	yBase, yOffset := y.StripOffsets(required)
	if xBase != yBase || x.Type().Width() > 64 {
		return nil
	}
	return ir.ConstInt(t, xOffset-yOffset)
}

func (q Query) regroupSub(x, y *ir.Value) *ir.Value {
	q, ok := q.deeper()
	if !ok {
		return nil
	}
	// then simplifies (a - b) op c.
	then := func(a, b *ir.Value, op ir.Opcode, c *ir.Value) *ir.Value {
		if difference := q.Binary(ir.OpSub, 0, a, b); difference != nil {
			return q.Binary(op, 0, difference, c)
		}
		return nil
	}
	if a, b := match.Binary(x, ir.OpAdd); a != nil {
		if v := match.EitherWay(a, b, func(a, b *ir.Value) *ir.Value { return then(a, y, ir.OpAdd, b) }); v != nil {
			return v
		}
	}
	switch y.Op() {
	case ir.OpAdd:
		return match.EitherWay(y.Operand(0), y.Operand(1), func(a, b *ir.Value) *ir.Value { return then(x, a, ir.OpSub, b) })
	case ir.OpSub:
		return then(x, y.Operand(0), ir.OpAdd, y.Operand(1))
	case ir.OpTrunc:
		if wide := match.Unary(x, ir.OpTrunc); wide != nil && wide.Type() == y.Operand(0).Type() {
			if difference := q.Binary(ir.OpSub, 0, wide, y.Operand(0)); difference != nil {
				return q.Cast(ir.OpTrunc, 0, difference, x.Type())
			}
		}
	}
	return nil
}

func (q Query) mul(flags ir.Flags, x, y *ir.Value) *ir.Value {
	switch t := x.Type(); {
	case q.isUndef(y) || match.IsZero(y), t.Width() == 1 && flags.Has(ir.NSW):
		return ir.Zero(t)
	case match.IsOne(y):
		return x
	case t.Width() == 1:
		return q.and(x, y)
	}
	return match.EitherWay(x, y, func(quotient, divisor *ir.Value) *ir.Value {
		if quotient.Op().IsDivRem() && quotient.HasFlags(ir.Exact) && quotient.Operand(1) == divisor {
			return quotient.Operand(0)
		}
		return nil
	})
}

// divide simplifies a division or remainder.
func (q Query) divide(op ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	t := x.Type()
	isRem, signed := op == ir.OpURem || op == ir.OpSRem, op == ir.OpSDiv || op == ir.OpSRem
	// exactly is the answer when y goes into x that many times.
	exactly := func(quotient *ir.Value) *ir.Value {
		if isRem {
			return ir.Zero(t)
		}
		return quotient
	}
	// One bad lane is not enough: a caller that tries the arm of a select may want only the others.
	if y.IsConstant() && match.EveryLane(y, func(lane *ir.Value) bool { return lane.IsZero() || q.isUndef(lane) }) {
		return ir.Poison(t)
	}
	divisor := q.facts.KnownBits(y)
	switch {
	case divisor.MaxActiveBits() == 0:
		return ir.Poison(t)
	case q.isUndef(x) || match.IsZero(x):
		return ir.Zero(t)
	case x == y || q.areEqualHere(x, y):
		return exactly(ir.ConstInt(t, 1))
	case divisor.MaxActiveBits() == 1:
		return exactly(x)
	case signed && match.AreNegations(x, y, 0) && (isRem || match.AreNegations(x, y, ir.NSW)):
		return exactly(ir.AllOnes(t))
	case isRem && signed && (match.IsAllOnes(y) || y.Op() == ir.OpSExt && y.Operand(0).Type().Width() == 1):
		return ir.Zero(t)
	case isRem && x.Op() == op && x.Operand(1) == y:
		return x
	case flags.Has(ir.Exact) && q.facts.KnownBits(x).One.TrailingZeros() < divisor.MinTrailingZeros():
		return ir.Poison(t)
	}
	if factor := exactFactor(x, y, signed); factor != nil {
		return exactly(factor)
	}
	if isRem && isMultiple(x, y, signed) {
		return ir.Zero(t)
	}
	if !q.isSmaller(x, y, signed) {
		return nil
	} else if isRem {
		return x
	}
	return ir.Zero(t)
}

func noWrapFlag(signed bool) ir.Flags {
	if signed {
		return ir.NSW
	}
	return ir.NUW
}

// exactFactor returns a if x is a × y without wrapping.
func exactFactor(x, y *ir.Value, signed bool) *ir.Value {
	a := match.Other(x, ir.OpMul, y)
	if a == nil {
		return nil
	}
	div := ir.OpUDiv
	if signed {
		div = ir.OpSDiv
	}
	return when(x.HasFlags(noWrapFlag(signed)) || a.Op() == div && a.Operand(1) == y, a)
}

// isMultiple reports whether x is y shifted left, or a product with a constant that y divides.
func isMultiple(x, y *ir.Value, signed bool) bool {
	if !x.HasFlags(noWrapFlag(signed)) {
		return false
	}
	product, factor := match.WithInt(x, ir.OpMul)
	divisor, isConstant := match.Int(y)
	if product == nil || !isConstant {
		return match.Other(x, ir.OpShl, y) != nil
	} else if signed {
		return factor.SRem(divisor).IsZero()
	}
	return factor.URem(divisor).IsZero()
}

// isSmaller reports whether the magnitude of x is below that of y.
func (q Query) isSmaller(x, y *ir.Value, signed bool) bool {
	if !signed {
		return q.holds(ir.ULT, x, y)
	}
	if x.Op() == ir.OpSRem && x.Operand(1) == y {
		return true
	}
	least := q.facts.TightRange(y, true).Abs(false).UMin()
	return !least.IsZero() && q.facts.TightRange(x, true).Abs(false).UMax().Ult(least)
}

func (q Query) shift(op ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	t := x.Type()
	width := t.Width()
	isTooFar := func(lane *ir.Value) bool {
		n, ok := lane.Int()
		return q.isUndef(lane) || ok && n.Limited(width) == width
	}
	switch {
	case match.EveryLane(y, isTooFar):
		return ir.Poison(t)
	case match.IsZero(x), q.isUndef(x) && flags == 0, x == y && op != ir.OpShl:
		return ir.Zero(t)
	case q.isUndef(x), y.Op() == ir.OpSExt && y.Operand(0).Type().Width() == 1:
		return x
	}
	amount := q.facts.KnownBits(y)
	switch {
	case amount.UMin().Limited(width) == width:
		return ir.Poison(t)
	case amount.MinTrailingZeros() >= apint.New(32, uint64(width-1)).ActiveBits():
		return x
	case op == ir.OpShl:
		return q.shiftLeft(flags, x, y, amount.UMin().Limited(width))
	}
	return q.shiftRight(op, flags, x, y, amount.UMin().Limited(width))
}

// shiftLeft simplifies a shl by y, which is no less than least.
func (q Query) shiftLeft(flags ir.Flags, x, y *ir.Value, least int) *ir.Value {
	t := x.Type()
	switch {
	case x.Op().IsShift() && x.HasFlags(ir.Exact) && x.Operand(1) == y:
		return x.Operand(0)
	case flags.Has(ir.NUW) && q.facts.IsNegative(x):
		return x
	case flags.Has(ir.NUW|ir.NSW) && least == t.Width()-1:
		return ir.Zero(t)
	case flags.Has(ir.NSW) && x.Op().IsBitwise():
		shiftedOut := apint.HighBits(t.Width(), least+1)
		if k := q.facts.KnownBits(x); k.Zero.Intersects(shiftedOut) && k.One.Intersects(shiftedOut) {
			return ir.Poison(t)
		}
	}
	return nil
}

func (q Query) shiftRight(op ir.Opcode, flags ir.Flags, x, y *ir.Value, least int) *ir.Value {
	t := x.Type()
	// unshifted returns a if v is a << y and loses nothing that op would not bring back.
	unshifted := func(v *ir.Value) *ir.Value {
		if v.Op() == ir.OpShl && v.Operand(1) == y && v.HasFlags(noWrapFlag(op == ir.OpAShr)) {
			return v.Operand(0)
		}
		return nil
	}
	switch {
	case unshifted(x) != nil:
		return unshifted(x)
	case op == ir.OpAShr && (match.IsAllOnes(x) || x.Op() == ir.OpShl && x.Operand(1) == y && match.IsAllOnes(x.Operand(0))):
		return ir.AllOnes(t)
	case op == ir.OpAShr && q.facts.SignBits(x) == t.Width(), flags.Has(ir.Exact) && q.facts.KnownBits(x).One.Bit(0):
		return x
	case x.Op() == ir.OpOr:
		return match.EitherWay(x.Operand(0), x.Operand(1), func(high, low *ir.Value) *ir.Value {
			return when(unshifted(high) != nil && q.facts.KnownBits(low).MaxActiveBits() <= least, unshifted(high))
		})
	}
	return nil
}
