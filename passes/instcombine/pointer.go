package instcombine

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
)

// isPlainPointer reports whether t is a pointer type whose bits are all one integer address.
func isPlainPointer(t *ir.Type) bool {
	return t.Scalar().IsPointer() && !t.IsNonIntegral() && t.IndexType() == t.IntPtrType()
}

// castAtPointerWidth separates a change of width from a cast between a pointer and an integer.
func (c *combiner) castAtPointerWidth(v *ir.Value) *ir.Value {
	x, t := v.Operand(0), v.Type()
	switch {
	case t.Width() == x.Type().Width():
		return nil
	case v.Op() == ir.OpIntToPtr:
		return c.setOperand(v, 0, c.resize(ir.OpZExt, x, t.IntPtrType()))
	}
	return c.resize(ir.OpZExt, c.cast(ir.OpPtrToInt, x, x.Type().IntPtrType()), t)
}

// addressOfOffset computes the address of a getelementptr whose base is a number.
func (c *combiner) addressOfOffset(v *ir.Value) *ir.Value {
	p := v.Operand(0)
	if !p.HasOneUse() || !isScalarGEP(p) || !isPlainPointer(p.Type()) {
		return nil
	}
	switch base := p.Operand(0); {
	case base.Op() == ir.OpNull:
		return c.offsetOf(p)
	case soleUse(base, ir.OpIntToPtr) && base.Operand(0).Type() == v.Type():
		return c.binary(ir.OpAdd, p.Flags()&ir.NUW, base.Operand(0), c.offsetOf(p))
	}
	return nil
}

// maxSteps bounds the getelementptrs between a pointer and the base that it shares with another.
const maxSteps = 4

// commonBase returns the nearest pointer from which both p and q are reached by getelementptrs, or nil.
func commonBase(p, q *ir.Value) *ir.Value {
	for range maxSteps {
		for other, n := q, 0; n < maxSteps; other, n = other.Operand(0), n+1 {
			if other == p {
				return p
			}
			if !isScalarGEP(other) {
				break
			}
		}
		if !isScalarGEP(p) {
			return nil
		}
		p = p.Operand(0)
	}
	return nil
}

// pathFrom returns the flags that all steps from base to p have, and how many variable steps have other
// users, for whom their arithmetic would be repeated.
func pathFrom(base, p *ir.Value) (flags ir.Flags, shared int) {
	flags = ir.InBounds | ir.NUSW | ir.NUW
	for isShared := false; p != base; p = p.Operand(0) {
		flags &= p.Flags()
		isShared = isShared || !p.HasOneUse()
		if _, isConstant := (ir.GEP{Value: p}).ConstOffset(); isShared && !isConstant {
			shared++
		}
	}
	return flags, shared
}

// offsetFrom computes the bytes by which p is past base.
func (c *combiner) offsetFrom(base, p *ir.Value) *ir.Value {
	flags, _ := pathFrom(base, p)
	sum := ir.Zero(p.Type().IndexType())
	for ; p != base; p = p.Operand(0) {
		sum = c.binary(ir.OpAdd, flags&ir.NUW|pick(flags.Has(ir.InBounds), ir.NSW, 0), c.offsetOf(p), sum)
	}
	return sum
}

// subtractPointers computes the distance between two addresses from their offsets.
func (c *combiner) subtractPointers(v *ir.Value) *ir.Value {
	x, y := v.Operand(0), v.Operand(1)
	if x.Op() == ir.OpTrunc && y.Op() == ir.OpTrunc {
		x, y = x.Operand(0), y.Operand(0)
	}
	p, q := addressIn(x), addressIn(y)
	if p == nil || q == nil || p.Type() != q.Type() || !p.Type().IsPointer() || !isPlainPointer(p.Type()) || v.Type().Width() > p.Type().Width() {
		return nil
	}
	base := commonBase(p, q)
	if base == nil {
		return nil
	}
	pFlags, pShared := pathFrom(base, p)
	qFlags, qShared := pathFrom(base, q)
	if pShared+qShared > 2 {
		return nil
	}
	distance := c.binary(ir.OpSub, pick((pFlags&qFlags).Has(ir.InBounds), ir.NSW, 0), c.offsetFrom(base, p), c.offsetFrom(base, q))
	return c.resize(ir.OpSExt, distance, v.Type())
}

// addressIn returns the pointer whose address the integer v is, or nil.
func addressIn(v *ir.Value) *ir.Value {
	if op := v.Operator(); op == ir.OpPtrToInt || op == ir.OpPtrToAddr {
		return v.Operand(0)
	}
	return nil
}

// compareOffsets compares two addresses by their offsets from one base.
func (c *combiner) compareOffsets(v *ir.Value) *ir.Value {
	pred, p, q := match.Compare(v, true)
	if !p.Type().IsPointer() || pred.IsSigned() || p.Op() != ir.OpGEP && q.Op() != ir.OpGEP {
		return nil
	}
	if q.Op() == ir.OpNull && pred.IsEquality() && p.HasFlags(ir.InBounds) && !c.f.NullIsValid(p.Type().AddrSpace()) {
		return c.setOperand(v, 0, p.Operand(0)).SetFlags(0)
	}
	base := commonBase(p, q)
	if base == nil {
		return c.compareBases(v)
	}
	pFlags, pShared := pathFrom(base, p)
	qFlags, qShared := pathFrom(base, q)
	switch flags := pFlags & qFlags; {
	case pShared+qShared > 2 || flags == 0 && pShared+qShared > 0:
		return nil
	case pred.IsEquality() || flags.Has(ir.NUW):
	case flags.Has(ir.InBounds):
		pred = pred.Signed()
	default:
		return nil
	}
	return c.compare(pred, c.offsetFrom(base, p), c.offsetFrom(base, q))
}

// compareBases compares two addresses that have the same offset by their bases.
func (c *combiner) compareBases(v *ir.Value) *ir.Value {
	pred, p, q := match.Compare(v, true)
	x, xStride := scaledIndex(p)
	y, yStride := scaledIndex(q)
	if x != nil && x == y && xStride == yStride && (pred.IsEquality() || p.Flags()&q.Flags() != 0) {
		return c.compare(pred, p.Operand(0), q.Operand(0))
	}
	return nil
}

// compareBeforeCasts compares what was cast between pointers and integers of one width.
func (c *combiner) compareBeforeCasts(v *ir.Value) *ir.Value {
	pred, x, y := match.Compare(v, true)
	op := x.Op()
	if op != ir.OpPtrToInt && op != ir.OpIntToPtr {
		return nil
	}
	from := x.Operand(0).Type()
	switch {
	case from.Width() != x.Type().Width() || !isPlainPointer(from) && !isPlainPointer(x.Type()):
	case y.Operator() == op && y.Operand(0).Type() == from:
		return c.compare(pred, x.Operand(0), y.Operand(0))
	case y.IsPlainConstant():
		return c.compare(pred, x.Operand(0), c.reinterpret(y, from))
	}
	return nil
}

// compareRoundTrip compares a pointer in place of one that was made from its address.
func (c *combiner) compareRoundTrip(v *ir.Value) *ir.Value {
	for i, x := range v.Operands() {
		if x.Op() != ir.OpIntToPtr || x.Operand(0).Type().Width() != x.Type().Width() || !isPlainPointer(x.Type()) {
			continue
		}
		if p := match.Unary(x.Operand(0), ir.OpPtrToInt); p != nil && p.Type() == x.Type() {
			return c.setOperand(v, i, p)
		}
	}
	return nil
}
