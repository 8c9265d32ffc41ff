package constrange

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// Cast returns the range of a trunc, zext or sext with the flags.
func Cast(op ir.Opcode, flags ir.Flags, r Range, width int) Range {
	switch op {
	case ir.OpTrunc:
		return r.Trunc(width, flags)
	case ir.OpZExt:
		if flags&ir.NNeg != 0 {
			r = r.IntersectPreferring(nonNegative(r.Width()), Unsigned)
		}
		return r.ZExt(width)
	case ir.OpSExt:
		return r.SExt(width)
	}
	return Full(width)
}

// Trunc returns the range of a trunc with the flags, to a width no larger than r's.
func (r Range) Trunc(width int, flags ir.Flags) Range {
	if flags&ir.NUW != 0 {
		r = r.Intersect(Full(width).ZExt(r.Width()))
	}
	if flags&ir.NSW != 0 {
		r = r.Intersect(Full(width).SExt(r.Width()))
	}
	switch {
	case r.IsEmpty():
		return Empty(width)
	case r.Span().ActiveBits() > width:
		return Full(width)
	}
	return Closed(r.first.Trunc(width), r.last.Trunc(width))
}

// ZExt zero-extends to the width, or truncates if that is no larger than r's.
func (r Range) ZExt(width int) Range {
	if r.IsEmpty() || width <= r.Width() {
		return r.Trunc(width, 0)
	}
	return Closed(r.UMin().ZExt(width), r.UMax().ZExt(width))
}

// SExt sign-extends to the width, or truncates if that is no larger than r's.
func (r Range) SExt(width int) Range {
	if r.IsEmpty() || width <= r.Width() {
		return r.Trunc(width, 0)
	}
	return Closed(r.SMin().SExt(width), r.SMax().SExt(width))
}

// And returns the range of an and.
func (r Range) And(o Range) Range {
	if mask, ok := o.Single(); r.IsFull() && (o.IsFull() || ok && !mask.IsNegative()) {
		return Closed(apint.Zero(r.Width()), o.last)
	}
	return r.overPairs(o, func(a, b Range) Range {
		k := a.KnownBits().And(b.KnownBits())
		return Closed(k.UMin(), k.UMax().UMin(a.last).UMin(b.last))
	})
}

// Or returns the range of an or.
func (r Range) Or(o Range) Range { return r.Not().And(o.Not()).Not() }

// Xor returns the range of an xor.
func (r Range) Xor(o Range) Range {
	if v, ok := o.Single(); ok && v.IsAllOnes() {
		return r.Not()
	} else if ok && (v.IsZero() || v.IsMinSigned()) {
		return r.Offset(v)
	} else if r.IsFull() && !o.IsEmpty() {
		return r
	}
	return r.overPairs(o, func(a, b Range) Range {
		return FromKnownBits(a.KnownBits().Xor(b.KnownBits()), false)
	})
}

// overShifts returns the union of f over the pieces of r, given the bounds of
// the amounts that are below the width.
func (r Range) overShifts(amount Range, f func(piece Range, least, most int) Range) Range {
	width := r.Width()
	amount = amount.IntersectPreferring(Closed(apint.Zero(width), apint.New(width, uint64(width-1))), Unsigned)
	if amount.IsEmpty() {
		return amount
	}
	least, most := amount.UMin().Limited(width-1), amount.UMax().Limited(width-1)
	return r.overPieces(width, func(piece Range) Range { return f(piece, least, most) })
}

// Shl returns the range of a shl with the flags.
func (r Range) Shl(amount Range, flags ir.Flags) Range {
	product := r.overShifts(amount, func(a Range, least, most int) Range {
		switch {
		case least == most && least <= a.first.Xor(a.last).LeadingZeros(), most <= a.last.LeadingZeros():
			return Closed(a.first.Shl(least), a.last.Shl(most))
		case most < a.first.LeadingOnes():
			return Closed(a.first.Shl(most), a.last.Shl(least))
		}
		return Closed(apint.Zero(r.Width()), apint.AllOnes(r.Width()).Shl(least))
	})
	return product.withoutWrap(ir.OpShl, flags, r, amount, Range.UShlSat, Range.SShlSat)
}

// UShlSat returns the range of llvm.ushl.sat.
func (r Range) UShlSat(amount Range) Range {
	return r.overShifts(amount, func(a Range, least, most int) Range {
		return Closed(a.first.UShlSat(least), a.last.UShlSat(most))
	})
}

// SShlSat returns the range of llvm.sshl.sat.
func (r Range) SShlSat(amount Range) Range { return r.signedShift(amount, apint.Int.SShlSat) }

// AShr returns the range of an ashr.
func (r Range) AShr(amount Range) Range { return r.signedShift(amount, apint.Int.AShr) }

func (r Range) signedShift(amount Range, shift func(v apint.Int, n int) apint.Int) Range {
	return r.overShifts(amount, func(a Range, least, most int) Range {
		return Closed(shift(a.first, least).SMin(shift(a.first, most)), shift(a.last, least).SMax(shift(a.last, most)))
	})
}

// LShr returns the range of an lshr.
func (r Range) LShr(amount Range) Range {
	return r.overShifts(amount, func(a Range, least, most int) Range {
		return Closed(a.first.LShr(most), a.last.LShr(least))
	})
}

// counts returns the union of the bounds that f gives for the pieces of r.
func (r Range) counts(skipZero bool, f func(first, last apint.Int) (least, most int)) Range {
	return r.overPieces(r.Width(), func(a Range) Range {
		if skipZero {
			a = a.withoutZero()
		}
		least, most := f(a.first, a.last)
		return a.closed(a, apint.New(r.Width(), uint64(least)), apint.New(r.Width(), uint64(most)))
	})
}

// Ctlz returns the range of llvm.ctlz.
func (r Range) Ctlz(zeroIsPoison bool) Range {
	return r.counts(zeroIsPoison, func(first, last apint.Int) (int, int) {
		return last.LeadingZeros(), first.LeadingZeros()
	})
}

// Cttz returns the range of llvm.cttz.
func (r Range) Cttz(zeroIsPoison bool) Range {
	return r.counts(zeroIsPoison, func(first, last apint.Int) (int, int) {
		if first.Eq(last) {
			return first.TrailingZeros(), first.TrailingZeros()
		}
		return 0, max(first.TrailingZeros(), first.Xor(last).Log2())
	})
}

// Ctpop returns the range of llvm.ctpop.
func (r Range) Ctpop() Range {
	return r.counts(false, func(first, last apint.Int) (int, int) {
		// After the common prefix, the range has both 10…0 and 01…1.
		free := first.Xor(last).ActiveBits()
		prefix := first.LShr(free).OnesCount()
		return min(first.OnesCount(), prefix+1), max(last.OnesCount(), prefix+free-1)
	})
}
