package constrange

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// Allowed returns exactly the x for which "icmp pred x, y" holds for some y of the range.
func Allowed(pred ir.Predicate, y Range) Range {
	if y.IsEmpty() {
		return y
	}
	switch pred {
	case ir.EQ:
		return y
	case ir.NE:
		if _, ok := y.Single(); ok {
			return y.Inverse()
		}
		return Full(y.Width())
	case ir.ULE:
		return Closed(apint.Zero(y.Width()), y.UMax())
	case ir.UGE:
		return Closed(y.UMin(), apint.AllOnes(y.Width()))
	case ir.SLE:
		return Closed(apint.MinSigned(y.Width()), y.SMax())
	case ir.SGE:
		return Closed(y.SMin(), apint.MaxSigned(y.Width()))
	case ir.ULT:
		return upTo(apint.Zero(y.Width()), y.UMax())
	case ir.UGT:
		return past(y.UMin(), apint.AllOnes(y.Width()))
	case ir.SLT:
		return upTo(apint.MinSigned(y.Width()), y.SMax())
	}
	return past(y.SMin(), apint.MaxSigned(y.Width()))
}

// upTo returns the values from first up to, but without, end.
func upTo(first, end apint.Int) Range {
	if first.Eq(end) {
		return Empty(first.Width())
	}
	return Range{first: first, last: end.Dec()}
}

// past returns the values after start, up to last.
func past(start, last apint.Int) Range {
	if start.Eq(last) {
		return Empty(start.Width())
	}
	return Range{first: start.Inc(), last: last}
}

// Region returns exactly the x for which "icmp pred x, y" holds.
func Region(pred ir.Predicate, y apint.Int) Range { return Allowed(pred, Single(y)) }

// Compare returns the outcome of an icmp of a value of r with one of o, if it is certain.
func (r Range) Compare(pred ir.Predicate, o Range) (result, certain bool) {
	if r.IsEmpty() || o.IsEmpty() {
		return true, true
	}
	switch pred {
	case ir.EQ, ir.NE:
		if !r.Contains(o.first) && !o.Contains(r.first) {
			return pred == ir.NE, true
		}
		certain = r.first.Eq(r.last) && o.first.Eq(o.last)
		return certain && pred == ir.EQ, certain
	case ir.ULT:
		result = r.UMax().Ult(o.UMin())
		return result, result || o.UMax().Ule(r.UMin())
	case ir.SLT:
		result = r.SMax().Slt(o.SMin())
		return result, result || o.SMax().Sle(r.SMin())
	case ir.UGT, ir.SGT:
		return o.Compare(pred.Swapped(), r)
	}
	result, certain = r.Compare(pred.Inverse(), o)
	return certain && !result, certain
}

// Comparison returns a test for membership: x is in r exactly if
// "icmp pred (add x, offset), bound" holds. The offset is zero where it can be.
func (r Range) Comparison() (pred ir.Predicate, bound, offset apint.Int) {
	zero := apint.Zero(r.Width())
	missing, oneMissing := r.Inverse().Single()
	switch {
	case r.IsEmpty():
		return ir.ULT, zero, zero
	case r.IsFull():
		return ir.UGE, zero, zero
	case r.first.Eq(r.last):
		return ir.EQ, r.first, zero
	case oneMissing:
		return ir.NE, missing, zero
	case r.first.IsMinSigned():
		return ir.SLT, r.Upper(), zero
	case r.first.IsZero():
		return ir.ULT, r.Upper(), zero
	case r.last.IsMaxSigned():
		return ir.SGE, r.first, zero
	case r.last.IsAllOnes():
		return ir.UGE, r.first, zero
	}
	return ir.ULT, r.Span().Inc(), r.first.Neg()
}

// NoUnsignedWrapRegion returns exactly the x for which "op nuw x, y" does not
// wrap for any y of the range. The op is add, sub, mul or shl; shift amounts of
// the width or more are left out of y.
func NoUnsignedWrapRegion(op ir.Opcode, y Range) Range {
	zero, top := apint.Zero(y.Width()), apint.AllOnes(y.Width())
	switch most := y.UMax(); {
	case most.IsZero() || y.IsEmpty():
		return Full(y.Width())
	case op == ir.OpAdd:
		return Closed(zero, most.Not())
	case op == ir.OpSub:
		return Closed(most, top)
	case op == ir.OpMul:
		return Closed(zero, top.UDiv(most))
	}
	return Closed(zero, top.LShr(y.largestShift()))
}

// NoSignedWrapRegion is [NoUnsignedWrapRegion] for nsw.
func NoSignedWrapRegion(op ir.Opcode, y Range) Range {
	if y.IsEmpty() {
		return Full(y.Width())
	}
	zero, bottom, top := apint.Zero(y.Width()), apint.MinSigned(y.Width()), apint.MaxSigned(y.Width())
	down, up := y.SMin().SMin(zero), y.SMax().SMax(zero)
	switch op {
	case ir.OpAdd:
		return Closed(bottom.Sub(down), top.Sub(up))
	case ir.OpSub:
		return Closed(bottom.Add(up), top.Add(down))
	case ir.OpMul:
		return signedFactors(down).IntersectPreferring(signedFactors(up), Signed)
	}
	n := y.largestShift()
	return Closed(bottom.AShr(n), top.AShr(n))
}

// signedFactors returns the x for which the signed x * v does not wrap.
func signedFactors(v apint.Int) Range {
	bottom, top := apint.MinSigned(v.Width()), apint.MaxSigned(v.Width())
	switch {
	case v.IsZero():
		return Full(v.Width())
	case v.IsAllOnes():
		return Single(bottom).Inverse()
	case v.IsNegative():
		return Closed(top.SDiv(v), bottom.SDiv(v))
	}
	return Closed(bottom.SDiv(v), top.SDiv(v))
}

// largestShift returns the largest value below the width, or 0 if there is none.
func (r Range) largestShift() int {
	limit := apint.New(r.Width(), uint64(r.Width()-1))
	switch {
	case r.Contains(limit):
		return r.Width() - 1
	case r.last.Ult(limit):
		return int(r.last.Uint64())
	}
	return 0
}

// Overflow says whether an operation wraps.
type Overflow uint8

// The answers. Only MayOverflow is no promise.
const (
	MayOverflow Overflow = iota
	NeverOverflows
	AlwaysOverflowsLow
	AlwaysOverflowsHigh
)

// Always reports whether the operation is certain to wrap.
func (o Overflow) Always() bool { return o >= AlwaysOverflowsLow }

// UnsignedOverflow says whether an add, sub, mul or shl of values of x and y wraps, unsigned.
func UnsignedOverflow(op ir.Opcode, x, y Range) Overflow {
	switch {
	case NoUnsignedWrapRegion(op, y).ContainsRange(x):
		return NeverOverflows
	case op == ir.OpSub && x.UMax().Ult(y.UMin()):
		return AlwaysOverflowsLow
	case op != ir.OpSub && !NoUnsignedWrapRegion(op, Single(y.UMin())).Contains(x.UMin()):
		return AlwaysOverflowsHigh
	}
	return MayOverflow
}

// SignedOverflow says whether an add, sub, mul or shl of values of x and y wraps, signed.
func SignedOverflow(op ir.Opcode, x, y Range) Overflow {
	if NoSignedWrapRegion(op, y).ContainsRange(x) {
		return NeverOverflows
	}
	if op != ir.OpAdd && op != ir.OpSub {
		return MayOverflow
	}
	overflow, forLeast, forMost := apint.Int.SAddOverflow, y.SMin(), y.SMax()
	if op == ir.OpSub {
		overflow, forLeast, forMost = apint.Int.SSubOverflow, forMost, forLeast
	}
	if _, wraps := overflow(x.SMin(), forLeast); wraps && x.IsAllNonNegative() {
		return AlwaysOverflowsHigh
	}
	if _, wraps := overflow(x.SMax(), forMost); wraps && x.IsAllNegative() {
		return AlwaysOverflowsLow
	}
	return MayOverflow
}
