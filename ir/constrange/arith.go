package constrange

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// Binary returns the range of the integer binary operation with the flags.
func Binary(op ir.Opcode, flags ir.Flags, x, y Range) Range {
	switch op {
	case ir.OpAdd:
		return x.Add(y, flags)
	case ir.OpSub:
		return x.Sub(y, flags)
	case ir.OpMul:
		return x.Mul(y, flags)
	case ir.OpUDiv:
		return x.UDiv(y)
	case ir.OpSDiv:
		return x.SDiv(y)
	case ir.OpURem:
		return x.URem(y)
	case ir.OpSRem:
		return x.SRem(y)
	case ir.OpShl:
		return x.Shl(y, flags)
	case ir.OpLShr:
		return x.LShr(y)
	case ir.OpAShr:
		return x.AShr(y)
	case ir.OpAnd:
		return x.And(y)
	case ir.OpOr:
		if flags&ir.Disjoint != 0 {
			return x.Or(y).Intersect(x.Add(y, ir.NUW|ir.NSW))
		}
		return x.Or(y)
	case ir.OpXor:
		return x.Xor(y)
	}
	return Full(x.Width())
}

// closed is Closed for a result computed from the bounds of r and o. It is empty if either is.
func (r Range) closed(o Range, first, last apint.Int) Range {
	if r.IsEmpty() || o.IsEmpty() {
		return Empty(r.Width())
	}
	return Closed(first, last)
}

// Offset returns exactly the values of r plus v.
func (r Range) Offset(v apint.Int) Range { return r.closed(r, r.first.Add(v), r.last.Add(v)) }

// Neg returns exactly the negated values.
func (r Range) Neg() Range { return r.closed(r, r.last.Neg(), r.first.Neg()) }

// Not returns exactly the complemented values.
func (r Range) Not() Range { return r.closed(r, r.last.Not(), r.first.Not()) }

// Add returns the range of an add with the flags.
func (r Range) Add(o Range, flags ir.Flags) Range {
	if flags&(ir.NUW|ir.NSW) == 0 && r.IsFull() && !o.IsEmpty() {
		return r
	}
	first := r.first.Add(o.first)
	sum := r.closed(o, first, first.Add(r.Span().UAddSat(o.Span())))
	return sum.withoutWrap(ir.OpAdd, flags, r, o, Range.UAddSat, Range.SAddSat)
}

// Sub returns the range of a sub with the flags.
func (r Range) Sub(o Range, flags ir.Flags) Range {
	return r.Add(o.Neg(), 0).withoutWrap(ir.OpSub, flags, r, o, Range.USubSat, Range.SSubSat)
}

// Mul returns the range of a mul with the flags.
func (r Range) Mul(o Range, flags ir.Flags) Range {
	return r.wrappingMul(o).withoutWrap(ir.OpMul, flags, r, o, Range.UMulSat, Range.SMulSat)
}

func (r Range) wrappingMul(o Range) Range {
	factor, isSingle := o.Single()
	switch {
	case r.IsEmpty() || o.IsEmpty():
		return Empty(r.Width())
	case isSingle && factor.IsOne():
		return r
	case isSingle && factor.IsAllOnes():
		return r.Neg()
	case isSingle:
		// The products lie a factor's magnitude apart, wherever they start.
		span, wraps := r.Span().UMulOverflow(factor.Abs())
		if wraps {
			break
		}
		if first := r.first.Mul(factor); !factor.IsNegative() {
			return Closed(first, first.Add(span))
		}
		return Closed(r.last.Mul(factor), r.first.Mul(factor))
	}
	product := Full(r.Width())
	if UnsignedOverflow(ir.OpMul, r, o) == NeverOverflows {
		product = r.UMulSat(o)
	}
	if SignedOverflow(ir.OpMul, r, o) == NeverOverflows {
		product = product.Intersect(r.SMulSat(o))
	}
	return product
}

// withoutWrap narrows the result r of x op y: what does not wrap is also a
// result of the saturating operation.
func (r Range) withoutWrap(op ir.Opcode, flags ir.Flags, x, y Range, unsigned, signed func(x, y Range) Range) Range {
	if flags&ir.NSW != 0 && !(x.IsFull() && y.IsFull()) {
		if SignedOverflow(op, x, y).Always() {
			return Empty(r.Width())
		}
		r = r.Intersect(signed(x, y))
	}
	if flags&ir.NUW != 0 && !(x.IsFull() && y.IsFull()) {
		if UnsignedOverflow(op, x, y).Always() {
			return Empty(r.Width())
		}
		r = r.Intersect(unsigned(x, y))
	}
	return r
}

// UAddSat returns the range of llvm.uadd.sat.
func (r Range) UAddSat(o Range) Range { return r.unsignedMonotonic(o, apint.Int.UAddSat) }

// SAddSat returns the range of llvm.sadd.sat.
func (r Range) SAddSat(o Range) Range { return r.signedCorners(o, apint.Int.SAddSat) }

// USubSat returns the range of llvm.usub.sat.
func (r Range) USubSat(o Range) Range { return r.Not().UAddSat(o).Not() }

// SSubSat returns the range of llvm.ssub.sat.
func (r Range) SSubSat(o Range) Range { return r.signedCorners(o, apint.Int.SSubSat) }

// UMulSat returns the range of a product clamped to the unsigned range.
func (r Range) UMulSat(o Range) Range { return r.unsignedMonotonic(o, apint.Int.UMulSat) }

// SMulSat returns the range of a product clamped to the signed range.
func (r Range) SMulSat(o Range) Range { return r.signedCorners(o, apint.Int.SMulSat) }

// unsignedMonotonic returns the range of an f that grows with both operands.
func (r Range) unsignedMonotonic(o Range, f func(a, b apint.Int) apint.Int) Range {
	return r.closed(o, f(r.UMin(), o.UMin()), f(r.UMax(), o.UMax()))
}

// signedCorners returns the range of an f that is monotonic, either way, in each operand.
func (r Range) signedCorners(o Range, f func(a, b apint.Int) apint.Int) Range {
	if r.IsEmpty() || o.IsEmpty() {
		return Empty(r.Width())
	}
	a, b, c, d := f(r.SMin(), o.SMin()), f(r.SMin(), o.SMax()), f(r.SMax(), o.SMin()), f(r.SMax(), o.SMax())
	return Closed(a.SMin(b).SMin(c).SMin(d), a.SMax(b).SMax(c).SMax(d))
}

// UDiv returns the range of a udiv.
func (r Range) UDiv(o Range) Range {
	if o.UMax().IsZero() {
		return Empty(r.Width())
	}
	least := o.withoutZero().UMin().UMax(apint.One(r.Width()))
	return r.closed(o, r.UMin().UDiv(o.UMax()), r.UMax().UDiv(least))
}

// SDiv returns the range of an sdiv.
func (r Range) SDiv(o Range) Range {
	return r.overPairs(o, func(a, b Range) Range {
		magnitude := a.Abs(false).UDiv(b.Abs(false))
		if a.first.IsNegative() != b.first.IsNegative() {
			return magnitude.Neg()
		}
		return magnitude.Intersect(nonNegative(r.Width()))
	})
}

func nonNegative(width int) Range { return Closed(apint.Zero(width), apint.MaxSigned(width)) }

// URem returns the range of a urem.
func (r Range) URem(o Range) Range {
	if r.IsEmpty() || o.IsEmpty() || o.UMax().IsZero() {
		return Empty(r.Width())
	}
	if r.UMax().Ult(o.UMin()) {
		return r
	}
	if d, ok := o.Single(); ok && r.UMin().UDiv(d).Eq(r.UMax().UDiv(d)) {
		return Closed(r.UMin().URem(d), r.UMax().URem(d))
	}
	return Closed(apint.Zero(r.Width()), r.UMax().UMin(o.UMax().Dec()))
}

// SRem returns the range of an srem.
func (r Range) SRem(o Range) Range {
	divisor := o.Abs(false)
	return r.overPieces(r.Width(), func(a Range) Range {
		if a.first.IsNegative() {
			return a.Neg().URem(divisor).Neg()
		}
		return a.URem(divisor)
	})
}

// Abs returns the range of llvm.abs.
func (r Range) Abs(minIsPoison bool) Range {
	out := Empty(r.Width())
	for piece := range r.pieces {
		if piece.first.IsNegative() {
			piece = piece.Neg()
		}
		out = out.UnionPreferring(piece, Unsigned)
	}
	if minIsPoison {
		return out.Intersect(nonNegative(r.Width()))
	}
	return out
}

// UMinOf returns the range of llvm.umin.
func UMinOf(x, y Range) Range {
	return x.unsignedMonotonic(y, apint.Int.UMin).IntersectPreferring(x.UnionPreferring(y, Unsigned), Unsigned)
}

// UMaxOf returns the range of llvm.umax.
func UMaxOf(x, y Range) Range { return UMinOf(x.Not(), y.Not()).Not() }

// SMinOf returns the range of llvm.smin.
func SMinOf(x, y Range) Range { return UMinOf(x.flipSign(), y.flipSign()).flipSign() }

// SMaxOf returns the range of llvm.smax.
func SMaxOf(x, y Range) Range { return SMinOf(x.Not(), y.Not()).Not() }

// flipSign maps the signed order to the unsigned one, and back.
func (r Range) flipSign() Range { return r.Offset(apint.MinSigned(r.Width())) }
