package knownbits

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// Binary returns the bits of the integer binary operation with the flags.
func Binary(op ir.Opcode, flags ir.Flags, x, y Bits) Bits {
	switch op {
	case ir.OpAdd:
		return x.Add(y, flags)
	case ir.OpSub:
		return x.Sub(y, flags)
	case ir.OpMul:
		return x.Mul(y, flags)
	case ir.OpUDiv:
		return x.UDiv(y, flags)
	case ir.OpSDiv:
		return x.SDiv(y, flags)
	case ir.OpURem:
		return x.URem(y)
	case ir.OpSRem:
		return x.SRem(y)
	case ir.OpShl:
		return x.Shl(y, flags)
	case ir.OpLShr:
		return x.LShr(y, flags)
	case ir.OpAShr:
		return x.AShr(y, flags)
	case ir.OpAnd:
		return x.And(y)
	case ir.OpOr:
		return x.Or(y)
	case ir.OpXor:
		return x.Xor(y)
	}
	return Unknown(x.Width())
}

// addWithCarry returns the bits of k + o + carry. Carries only grow with the
// operands, so one is known where the smallest and the largest sum agree on it.
func (k Bits) addWithCarry(o Bits, carry uint64) Bits {
	in := apint.New(k.Width(), carry)
	least, most := k.UMin().Add(o.UMin()).Add(in), k.UMax().Add(o.UMax()).Add(in)
	return Constant(least).only(k.Known().And(o.Known()).AndNot(least.Xor(most)))
}

// Add returns the bits of an add with the flags.
func (k Bits) Add(o Bits, flags ir.Flags) Bits {
	if flags&ir.NUW == 0 && (k.IsUnknown() || o.IsUnknown()) {
		return Unknown(k.Width())
	}
	r := k.addWithCarry(o, 0)
	if flags&ir.NUW != 0 {
		r = r.Refine(Between(k.UMin().UAddSat(o.UMin()), k.UMax().UAddSat(o.UMax())))
	}
	if flags&ir.NSW != 0 {
		r = r.Refine(Between(k.SMin().SAddSat(o.SMin()), k.SMax().SAddSat(o.SMax())))
	}
	return r
}

// Sub returns the bits of a sub with the flags.
func (k Bits) Sub(o Bits, flags ir.Flags) Bits {
	r := k.addWithCarry(o.Not(), 1)
	if flags&ir.NUW != 0 {
		r = r.Refine(Between(k.UMin().USubSat(o.UMax()), k.UMax().USubSat(o.UMin())))
	}
	if flags&ir.NSW != 0 {
		r = r.Refine(Between(k.SMin().SSubSat(o.SMax()), k.SMax().SSubSat(o.SMin())))
	}
	return r
}

// Neg returns the bits of a sub from zero with the flags.
func (k Bits) Neg(flags ir.Flags) Bits { return Constant(apint.Zero(k.Width())).Sub(k, flags) }

// Mul returns the bits of a mul with the flags.
func (k Bits) Mul(o Bits, flags ir.Flags) Bits {
	// The lowest unknown bit of one factor first shows in the product above
	// the trailing zeros of the other.
	low := min(k.Known().TrailingOnes()+o.MinTrailingZeros(), o.Known().TrailingOnes()+k.MinTrailingZeros())
	r := Constant(k.One.Mul(o.One)).only(apint.LowBits(k.Width(), low))
	if _, wraps := k.UMax().UMulOverflow(o.UMax()); !wraps || flags&ir.NUW != 0 {
		r = r.Refine(Between(k.UMin().UMulSat(o.UMin()), k.UMax().UMulSat(o.UMax())))
	}
	if flags&ir.NSW != 0 {
		switch {
		case k.IsNonNegative() && o.IsNonNegative(), k.IsNegative() && o.IsNegative():
			r = r.WithSign(false)
		case k.IsNegative() && o.SMin().IsPositive(), o.IsNegative() && k.SMin().IsPositive():
			r = r.WithSign(true)
		}
	}
	return r
}

// UDiv returns the bits of a udiv with the flags.
func (k Bits) UDiv(o Bits, flags ir.Flags) Bits {
	one := apint.One(k.Width())
	r := Between(k.UMin().UDiv(o.UMax().UMax(one)), k.UMax().UDiv(o.UMin().UMax(one)))
	return r.Refine(k.quotientLowBits(o, flags))
}

// SDiv returns the bits of an sdiv with the flags.
func (k Bits) SDiv(o Bits, flags ir.Flags) Bits {
	r := k.quotientLowBits(o, flags)
	if !k.Known().IsNegative() || !o.Known().IsNegative() {
		return r
	}
	magnitude := k.Abs(false).UDiv(o.Abs(false), flags)
	if k.IsNegative() == o.IsNegative() {
		return r.Refine(magnitude).WithSign(false)
	}
	return r.Refine(magnitude.Neg(0))
}

// quotientLowBits uses that an exact quotient has the dividend's trailing zeros
// less the divisor's.
func (k Bits) quotientLowBits(o Bits, flags ir.Flags) Bits {
	width := k.Width()
	if flags&ir.Exact == 0 {
		return Unknown(width)
	}
	least, most := max(k.MinTrailingZeros()-o.One.TrailingZeros(), 0), k.One.TrailingZeros()-o.MinTrailingZeros()
	r := lowZeros(width, least)
	if least == most && k.IsNonZero() {
		r.One = apint.OneBit(width, least)
	}
	return r
}

// remainderLowBits uses that a remainder keeps the dividend's bits below the divisor's lowest one.
func (k Bits) remainderLowBits(o Bits) Bits {
	return k.only(apint.LowBits(k.Width(), o.MinTrailingZeros()))
}

// URem returns the bits of a urem.
func (k Bits) URem(o Bits) Bits {
	if divisor, ok := o.Constant(); ok && !divisor.IsZero() {
		if dividend, ok := k.Constant(); ok {
			return Constant(dividend.URem(divisor))
		}
	}
	if k.UMax().Ult(o.UMin()) {
		return k
	}
	return k.remainderLowBits(o).Refine(atMost(k.UMax().UMin(o.UMax().Dec())))
}

// SRem returns the bits of an srem.
func (k Bits) SRem(o Bits) Bits {
	r := k.remainderLowBits(o)
	magnitude := k.Abs(false).URem(o.Abs(false))
	switch {
	case k.IsNonNegative() || magnitude.UMax().IsZero():
		return r.Refine(magnitude)
	case k.IsNegative():
		return r.Refine(magnitude.Neg(0))
	}
	return r
}

// Abs returns the bits of llvm.abs.
func (k Bits) Abs(minIsPoison bool) Bits {
	if k.IsNonNegative() {
		return k
	}
	r := k.WithSign(true).Neg(0)
	if minIsPoison || !k.SMin().IsMinSigned() {
		r = r.WithSign(false)
	}
	if k.IsNegative() {
		return r
	}
	return r.Common(k.WithSign(false))
}

// UMaxOf returns the bits of llvm.umax.
func UMaxOf(x, y Bits) Bits {
	switch {
	case x.UMin().Uge(y.UMax()):
		return x
	case y.UMin().Uge(x.UMax()):
		return y
	}
	return x.Common(y).Refine(Between(x.UMin().UMax(y.UMin()), x.UMax().UMax(y.UMax())))
}

// UMinOf returns the bits of llvm.umin.
func UMinOf(x, y Bits) Bits { return UMaxOf(x.Not(), y.Not()).Not() }

// SMaxOf returns the bits of llvm.smax.
func SMaxOf(x, y Bits) Bits { return UMaxOf(x.flipSign(), y.flipSign()).flipSign() }

// SMinOf returns the bits of llvm.smin.
func SMinOf(x, y Bits) Bits { return UMinOf(x.flipSign(), y.flipSign()).flipSign() }

// UAddSat returns the bits of llvm.uadd.sat.
func (k Bits) UAddSat(o Bits) Bits {
	return saturate(k.Add(o, 0), k.UMin().UAddSat(o.UMin()), k.UMax().UAddSat(o.UMax()), apint.Int.IsAllOnes)
}

// USubSat returns the bits of llvm.usub.sat.
func (k Bits) USubSat(o Bits) Bits { return k.Not().UAddSat(o).Not() }

// SAddSat returns the bits of llvm.sadd.sat.
func (k Bits) SAddSat(o Bits) Bits {
	return saturate(k.Add(o, 0), k.SMin().SAddSat(o.SMin()), k.SMax().SAddSat(o.SMax()), isSignedLimit)
}

// SSubSat returns the bits of llvm.ssub.sat.
func (k Bits) SSubSat(o Bits) Bits { return k.Not().SAddSat(o).Not() }

func isSignedLimit(v apint.Int) bool { return v.IsMinSigned() || v.IsMaxSigned() }

// saturate describes a result between lo and hi that is the wrapped one, unless
// it was clamped to a limit.
func saturate(wrapped Bits, lo, hi apint.Int, isLimit func(apint.Int) bool) Bits {
	for _, bound := range [...]apint.Int{lo, hi} {
		if isLimit(bound) {
			wrapped = wrapped.Common(Constant(bound))
		}
	}
	return Between(lo, hi).Refine(wrapped)
}
