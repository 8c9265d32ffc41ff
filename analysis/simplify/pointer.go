package simplify

import (
	"slices"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/fold"
)

// GEP simplifies a getelementptr.
func (q Query) GEP(flags ir.Flags, source *ir.Type, base *ir.Value, indices ...*ir.Value) *ir.Value {
	if base.IsConstant() && allConstant(indices) {
		if c := fold.GEP(flags, source, base, indices...); c != nil {
			return c
		}
	}
	allZero, isScalar := true, true
	for _, index := range indices {
		allZero, isScalar = allZero && match.IsZero(index), isScalar && !index.Type().IsVector()
	}
	keepsType := isScalar || base.Type().IsVector()
	switch {
	case keepsType && (allZero || len(indices) == 1 && source.Size() == 0):
		return base
	case base.IsPoison() || slices.ContainsFunc(indices, (*ir.Value).IsPoison):
		return ir.Poison(ir.GEPResultType(base, indices))
	case q.isUndef(base):
		return ir.Undef(ir.GEPResultType(base, indices))
	case keepsType && len(indices) == 1 && !source.IsScalable():
		return addedDifference(base, indices[0], source.Size())
	}
	return nil
}

// addedDifference simplifies base + (p - base) / size × size, where p points into the same object.
func addedDifference(base, index *ir.Value, size uint64) *ir.Value {
	if size > 1 {
		if !index.Op().IsBinary() {
			return nil
		}
		difference, c := match.WithInt(index, index.Op())
		switch {
		case !index.HasFlags(ir.Exact) || difference == nil:
			return nil
		case index.Op() == ir.OpSDiv && c.IsUint64() && c.Uint64() == size:
		case index.Op() == ir.OpAShr && uint64(1)<<c.Limited(64) == size:
		default:
			return nil
		}
		index = difference
	}
	to, from := match.Binary(index, ir.OpSub)
	if to == nil || match.Unary(from, ir.OpPtrToInt) != base || index.Type() != base.Type().IndexType() {
		return nil
	}
	p := match.Unary(to, ir.OpPtrToInt)
	return when(p != nil && p.Type() == base.Type() && origin(p) == origin(base), p)
}

// origin strips a few getelementptrs.
func origin(p *ir.Value) *ir.Value {
	for i := 0; i < 2*maxDepth && p.Operator() == ir.OpGEP; i++ {
		p = p.Operand(0)
	}
	return p
}

// decidePointers returns the outcome of an icmp of pointers, if it is certain.
func (q Query) decidePointers(pred ir.Predicate, x, y *ir.Value) (truth, known bool) {
	if pred.IsSigned() || !x.Type().IsPointer() || x.Type().Width() > 64 {
		return false, false
	}
	var required ir.Flags
	if !pred.IsEquality() {
		required = ir.InBounds
	}
	xBase, xOffset := x.StripOffsets(required)
	yBase, yOffset := y.StripOffsets(required)
	if xBase == yBase {
		return constrange.Region(pred.Signed(), apint.NewSigned(64, yOffset)).Contains(apint.NewSigned(64, xOffset)), true
	}
	if !pred.IsEquality() || !areSeparate(xBase, yBase) && !areSeparate(yBase, xBase) {
		return false, false
	}
	// If the pointers were equal, one object would start inside the other.
	xSize, _ := xBase.DereferenceableBytes()
	ySize, _ := yBase.DereferenceableBytes()
	distance, wraps := apint.NewSigned(64, xOffset).SSubOverflow(apint.NewSigned(64, yOffset))
	if distance.IsNegative() {
		xSize, ySize = ySize, xSize
	}
	return pred == ir.NE, !wraps && ySize > 0 && distance.Abs().Uint64() < xSize
}

// areSeparate reports whether x is in the function's frame and y is another object that exists at the
// same time.
func areSeparate(x, y *ir.Value) bool {
	isInFrame := func(v *ir.Value) bool {
		alloca, ok := v.AsAlloca()
		return ok && alloca.Block() != nil && alloca.IsStatic() || v.ArgAttrs().Has(ir.AttrByVal)
	}
	return isInFrame(x) && (isInFrame(y) || y.Op() == ir.OpVariable)
}

// Cast simplifies one of the 14 casts.
func (q Query) Cast(op ir.Opcode, flags ir.Flags, x *ir.Value, to *ir.Type) *ir.Value {
	if x.IsConstant() && !((op == ir.OpFPExt || op == ir.OpFPTrunc) && q.mayFlush(x)) {
		return fold.Cast(op, flags, x, to)
	}
	switch {
	case x.Type() == to:
		return x
	case x.Op().IsCast() && x.Operand(0).Type() == to:
		return when(undoes(op, x), x.Operand(0))
	case op == ir.OpPtrToInt && x.Op() == ir.OpGEP && x.NumOperands() == 2 && to == x.Type().IndexType():
		// ptrtoint (p + (a - ptrtoint p)) is a.
		a, p := match.Binary(x.Operand(1), ir.OpSub)
		source := ir.GEP{Value: x}.SourceType()
		return when(a != nil && a.Type() == to && match.Unary(p, op) == x.Operand(0) && source.HasFixedSize() && source.Size() == 1, a)
	}
	return nil
}

// undoes reports whether a cast by op gives back the operand of the cast first. An inttoptr does not
// undo a ptrtoint, which may have lost provenance.
func undoes(op ir.Opcode, first *ir.Value) bool {
	switch first.Op() {
	case ir.OpZExt, ir.OpSExt:
		return op == ir.OpTrunc
	case ir.OpTrunc:
		return op == ir.OpZExt && first.HasFlags(ir.NUW) || op == ir.OpSExt && first.HasFlags(ir.NSW)
	case ir.OpFPExt:
		return op == ir.OpFPTrunc
	case ir.OpBitCast, ir.OpAddrSpaceCast:
		return op == first.Op()
	case ir.OpIntToPtr:
		fits := first.Operand(0).Type().Width() <= first.Type().Width()
		return (op == ir.OpPtrToInt || op == ir.OpPtrToAddr) && fits && !first.Type().IsNonIntegral()
	}
	return false
}
