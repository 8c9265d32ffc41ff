package instcombine

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// precision returns the bits of a type's significand, or 0 for a pair of doubles.
func precision(t *ir.Type) int {
	if t.Format() == apfloat.DoubleDouble {
		return 0
	}
	return t.Format().Precision()
}

// exactInteger returns the integer that v is converted from without rounding, or nil.
func (c *combiner) exactInteger(v *ir.Value) (x *ir.Value, signed bool) {
	if v.Op() != ir.OpSIToFP && v.Op() != ir.OpUIToFP {
		return nil, false
	}
	x, signed = v.Operand(0), v.Op() == ir.OpSIToFP
	bits := x.Type().Width() - pick(signed, 1, 0)
	if bits > precision(v.Type()) {
		bits = pick(signed, c.facts.SignificantBits(x)-1, c.facts.KnownBits(x).MaxActiveBits())
	}
	return pick(bits <= precision(v.Type()) && precision(v.Type()) > 0, x, nil), signed
}

// skipExactConversion converts straight from an integer that became a float without rounding.
func (c *combiner) skipExactConversion(v *ir.Value) *ir.Value {
	x, signed := c.exactInteger(v.Operand(0))
	switch {
	case x == nil:
		return nil
	case v.Op() == ir.OpFPExt || v.Op() == ir.OpFPTrunc:
		return c.cast(v.Operand(0).Op(), x, v.Type())
	}
	return c.resize(pick(signed && v.Op() == ir.OpFPToSI, ir.OpSExt, ir.OpZExt), x, v.Type())
}

// skipLosslessCast converts straight from what was extended, or reinterprets in one step.
func (c *combiner) skipLosslessCast(v *ir.Value) *ir.Value {
	inner, op, t := v.Operand(0), v.Op(), v.Type()
	if inner.Op() != pick(op == ir.OpBitCast, op, ir.OpFPExt) || inner.Type().Kind() == ir.AMXType || t.Kind() == ir.AMXType {
		return nil
	}
	x := inner.Operand(0)
	switch {
	case op == ir.OpBitCast:
		if x.Type().Kind() == ir.AMXType {
			return nil
		}
	case fold.MayFlushDenormals(c.f) || precision(inner.Type()) == 0:
		return nil
	case op == ir.OpFPTrunc && t.Width() > x.Type().Width():
		op = ir.OpFPExt
	case op == ir.OpFPTrunc && t.Width() == x.Type().Width():
		return nil
	}
	return c.cast(op, x, t)
}

// narrowFloat does in the narrow type an operation on extended values whose result is truncated. Rounding
// twice is harmless when the wide type has more than twice the precision (Figueroa, 1995).
func (c *combiner) narrowFloat(v *ir.Value) *ir.Value {
	wide, t := v.Operand(0), v.Type()
	if !wide.HasOneUse() || !wide.IsInstruction() || fold.MayFlushDenormals(c.f) || precision(wide.Type()) == 0 {
		return nil
	}
	arity, isExact := roundingOf(wide)
	if arity == 0 || !isExact && (precision(wide.Type()) < 2*precision(t)+2 || t.Format() == apfloat.BFloat) {
		return nil
	}
	var narrow [2]*ir.Value
	for i := range arity {
		if narrow[i] = beforeExtension(ir.OpFPExt, wide.Operand(i), t); narrow[i] == nil {
			return nil
		}
	}
	return c.remake(wide, t, narrow[:arity]...).SetFlags(wide.Flags() &^ (ir.NoInfs &^ v.Flags()))
}

// roundingOf returns the number of operands of a correctly rounded operation, or 0, and whether it never rounds.
func roundingOf(v *ir.Value) (arity int, isExact bool) {
	switch v.Intrinsic() {
	case intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc, intrinsic.Round, intrinsic.RoundEven, intrinsic.Rint, intrinsic.NearbyInt:
		return 1, true
	case intrinsic.CopySign, intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum:
		return 2, true
	case intrinsic.Sqrt:
		return 1, false
	}
	return pick(v.Op().IsBinary(), 2, 0), v.Op() == ir.OpFRem
}

// roundBeforeExtending does an exact operation on extended values before extending.
func (c *combiner) roundBeforeExtending(v *ir.Value) *ir.Value {
	arity, _ := roundingOf(v)
	if !soleUse(v.Operand(0), ir.OpFPExt) || fold.MayFlushDenormals(c.f) {
		return nil
	}
	narrow := [2]*ir.Value{v.Operand(0).Operand(0)}
	if arity == 2 {
		if narrow[1] = beforeExtension(ir.OpFPExt, v.Operand(1), narrow[0].Type()); narrow[1] == nil {
			return nil
		}
	}
	return c.cast(ir.OpFPExt, c.remake(v, narrow[0].Type(), narrow[:arity]...), v.Type())
}

// compareBeforeConversion compares an extended float or a converted integer with a constant in its own type.
func (c *combiner) compareBeforeConversion(v *ir.Value) *ir.Value {
	wide, y := v.Operand(0), v.Operand(1)
	k, ok := match.Float(y)
	if !ok || fold.MayFlushDenormals(c.f) {
		return nil
	}
	if x := match.Unary(wide, ir.OpFPExt); x != nil {
		if narrow := losslessTrunc(ir.OpFPExt, y, x.Type()); narrow != nil {
			return c.b.Cmp(v.Predicate(), x, narrow).SetFlags(v.Flags())
		}
	}
	if wide.Op() != ir.OpSIToFP && wide.Op() != ir.OpUIToFP || k.IsNaN() || wide.Operand(0).Type().Width() > 128 {
		return nil
	}
	return c.compareConverted(v, wide)
}

// compareConverted uses that conversion keeps order: the integers that come out below, at and above a
// constant are three intervals, whose ends a binary search finds.
func (c *combiner) compareConverted(v, conversion *ir.Value) *ir.Value {
	x, bound := conversion.Operand(0), v.Operand(1).Lane()
	if bound.Op() != ir.OpConstFloat || precision(bound.Type()) == 0 {
		return nil
	}
	t, width := x.Type().Scalar(), x.Type().Width()
	least := pick(conversion.Op() == ir.OpSIToFP, apint.MinSigned(width), apint.Zero(width))
	// count returns how many integers, from the least on, satisfy pred.
	count := func(pred ir.Predicate) apint.Int {
		n := apint.Zero(width + 1)
		for bit := width; bit >= 0 && !n.Bit(width); bit-- {
			last := ir.ConstAPInt(t, n.SetBit(bit).Dec().Trunc(width).Add(least))
			if converted := fold.Cast(conversion.Op(), 0, last, bound.Type()); converted != nil && fold.Compare(pred, 0, converted, bound).IsOne() {
				n = n.SetBit(bit)
			}
		}
		return n
	}
	below, through, all := count(ir.FloatOLT), count(ir.FloatOLE), apint.OneBit(width+1, width)
	pred := v.Predicate() & ir.FloatORD
	inverted := pred&ir.FloatOGT != 0
	if inverted {
		pred ^= ir.FloatORD
	}
	from, to := pick(pred&ir.FloatOLT != 0, apint.Zero(width+1), below), pick(pred&ir.FloatOEQ != 0, through, below)
	if size := to.Sub(from); size.IsZero() || size.Eq(all) {
		return ir.ConstBool(v.Type(), size.IsZero() == inverted)
	}
	r := constrange.New(from.Trunc(width).Add(least), to.Trunc(width).Add(least))
	return c.testRange(x, pick(inverted, r.Inverse(), r))
}

// mergeFloatExtremes folds the constants of a minimum of a minimum, or of a maximum of a maximum.
func (c *combiner) mergeFloatExtremes(v *ir.Value) *ir.Value {
	inner, outer := v.Operand(0), v.Operand(1)
	if inner.Intrinsic() != v.Intrinsic() || !c.facts.NeverIn(outer, ir.FPNaN) || !c.facts.NeverIn(inner.Operand(1), ir.FPNaN) {
		return nil
	}
	if k := fold.Intrinsic(v.Intrinsic(), 0, v.Type(), inner.Operand(1), outer); k != nil {
		return c.intrinsic(v.Intrinsic(), v.Flags()&inner.Flags(), inner.Operand(0), k)
	}
	return nil
}

// copyKnownSign replaces a copysign whose sign is known.
func (c *combiner) copyKnownSign(v *ir.Value) *ir.Value {
	negative, known := c.facts.FloatSign(v.Operand(1))
	if !known {
		return nil
	}
	magnitude := c.intrinsic(intrinsic.FAbs, v.Flags(), v.Operand(0))
	if negative {
		return c.fneg(v.Flags(), magnitude)
	}
	return magnitude
}

// simplifyMultiplyAdd drops two negations from a fused multiply-add, or its multiplication by one.
func (c *combiner) simplifyMultiplyAdd(v *ir.Value) *ir.Value {
	x, y := v.Operand(0), v.Operand(1)
	if x.Op() == ir.OpFNeg && y.Op() == ir.OpFNeg {
		return c.intrinsic(v.Intrinsic(), v.Flags(), x.Operand(0), y.Operand(0), v.Operand(2))
	}
	if y == ir.ConstFloat(v.Type(), 1) {
		return c.binary(ir.OpFAdd, v.Flags(), x, v.Operand(2))
	}
	return nil
}

// signAsInteger finds integer logic on the sign bit of a float.
func (c *combiner) signAsInteger(v *ir.Value) *ir.Value {
	logic := v.Operand(0)
	if !v.Type().Scalar().IsFloat() || !logic.Op().IsBitwise() || precision(v.Type()) == 0 || v.Type().Width() != logic.Type().Width() {
		return nil
	}
	bits, k := match.WithInt(logic, logic.Op())
	if bits == nil || bits.Op() != ir.OpBitCast || bits.Operand(0).Type() != v.Type() {
		return nil
	}
	switch x := bits.Operand(0); {
	case logic.Op() == ir.OpAnd && k.IsMaxSigned():
		return c.intrinsic(intrinsic.FAbs, 0, x)
	case logic.Op() == ir.OpXor && k.IsMinSigned():
		return c.fneg(0, x)
	case logic.Op() == ir.OpOr && k.IsMinSigned():
		return c.fneg(0, c.intrinsic(intrinsic.FAbs, 0, x))
	}
	return nil
}
