package fold

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// Cast folds one of the 14 casts.
func Cast(op ir.Opcode, flags ir.Flags, x *ir.Value, to *ir.Type) *ir.Value {
	var r *ir.Value
	switch {
	case !x.IsConstant() || to.Kind() == ir.AMXType:
		return nil
	case x.Type() == to:
		return x
	case x.IsPoison():
		return ir.Poison(to)
	case op == ir.OpBitCast:
		r = bitCast(x, to)
	case to.IsVector():
		r = ir.MapLanes(to, x, nil, func(x, _ *ir.Value) *ir.Value { return Cast(op, flags, x, to.Elem()) })
	default:
		r = scalarCast(op, flags, x, to)
	}
	if r == nil && op.CanBeConstExpr() {
		return ir.ConstCast(op, x, to)
	}
	return r
}

func scalarCast(op ir.Opcode, flags ir.Flags, x *ir.Value, to *ir.Type) *ir.Value {
	switch a, isNumber := bitsOf(x); {
	case x.Op() == ir.OpUndef:
		if op == ir.OpUIToFP || op == ir.OpSIToFP || to.Width() > x.Type().Width() && op != ir.OpFPToUI && op != ir.OpFPToSI {
			return ir.Zero(to) // not every value can come out
		}
		return ir.Undef(to)
	case op == ir.OpPtrToInt || op == ir.OpPtrToAddr:
		if address, ok := integerAddress(x); ok {
			return ir.ConstAPInt(to, address.ZExt(to.Width()))
		}
		if x.Operator() == ir.OpIntToPtr && x.Operand(0).Type() == to && to.Width() <= x.Type().Width() {
			return x.Operand(0)
		}
	case isNumber && !to.IsPointer():
		r, status := eval.Cast(op, flags, x.Type(), to, a)
		return scalar(to, r, status)
	}
	return nil
}

// An image is the bits of a constant. Those that are undef or poison are zero in data.
type image struct{ data, undef, poison apint.Int }

// maxImageBits bounds the constants whose bits are taken apart.
const maxImageBits = 1 << 14

// hasImage reports whether a value of the type is a known row of bits. The two
// halves of a ppc_fp128 do not follow the byte order.
func hasImage(t *ir.Type) bool {
	lane := t.Scalar()
	isNumber := lane.IsInt() || lane.IsFloat() && lane.Format() != apfloat.DoubleDouble
	return (isNumber || lane.IsPointer()) && !t.IsScalable() && t.Bits() <= maxImageBits
}

func bitCast(x *ir.Value, to *ir.Type) *ir.Value {
	if whole, ok := imageOf(x); ok && hasImage(to) && !to.Scalar().IsPointer() {
		return whole.as(to)
	}
	return nil
}

// imageOf returns the bits of a scalar or vector of numbers and null pointers.
func imageOf(c *ir.Value) (image, bool) {
	t := c.Type()
	if !hasImage(t) || !c.IsPlainConstant() {
		return image{}, false
	}
	zero := apint.Zero(int(t.Bits()))
	whole := image{zero, zero, zero}
	switch bits, isNumber := bitsOf(c); {
	case isNumber:
		whole.data = bits
	case c.IsPoison():
		whole.poison = zero.Not()
	case c.Op() == ir.OpUndef:
		whole.undef = zero.Not()
	case !c.IsZero():
		for i := range t.Len() {
			lane, _ := imageOf(c.Elem(i))
			at := eval.LaneStart(t, int(i))
			whole = image{whole.data.Insert(at, lane.data), whole.undef.Insert(at, lane.undef), whole.poison.Insert(at, lane.poison)}
		}
	}
	return whole, true
}

// as returns the constant of type t that has these bits. In a lane that is only
// partly undef or poison, those bits become zero.
func (m image) as(t *ir.Type) *ir.Value {
	switch {
	case m.poison.IsAllOnes():
		return ir.Poison(t)
	case t.IsVector():
		return build(t, func(i uint64) *ir.Value {
			at, width := eval.LaneStart(t, int(i)), t.Width()
			return image{m.data.Extract(at, width), m.undef.Extract(at, width), m.poison.Extract(at, width)}.as(t.Elem())
		})
	case m.undef.Or(m.poison).IsAllOnes():
		return ir.Undef(t)
	case t.IsPointer() && (m.data.IsZero() || t.AddrSpace() == 0):
		return ir.ConstCast(ir.OpIntToPtr, ir.ConstAPInt(t.Module().Int(t.Width()), m.data), t)
	case t.IsPointer():
		return nil
	}
	return scalar(t, m.data, eval.Defined)
}
