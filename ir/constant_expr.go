package ir

import (
	"slices"

	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
)

// The constructors here fold what LLVM's do, without the data layout, so that a module reads as it
// does there. They expect well-typed operands. Package fold does all the rest.

// maxExpandedLanes bounds the lanes that folding will write out for a vector given as one splat.
const maxExpandedLanes = 1 << 16

// CanBeConstExpr reports whether there are constant expressions of this operation.
func (op Opcode) CanBeConstExpr() bool {
	switch op {
	case OpAdd, OpSub, OpXor, OpGEP, OpTrunc, OpPtrToInt, OpPtrToAddr, OpIntToPtr, OpBitCast, OpAddrSpaceCast,
		OpExtractElement, OpInsertElement, OpShuffleVector:
		return true
	}
	return false
}

// ConstCast returns the constant x cast to a type, by a cast that [Opcode.CanBeConstExpr].
func ConstCast(op Opcode, x *Value, to *Type) *Value {
	if folded := foldConstCast(op, x, to); folded != nil {
		return folded
	}
	return composite(OpConstExpr, op, 0, to, nil, x)
}

func foldConstCast(op Opcode, x *Value, to *Type) *Value {
	switch {
	case x.typ == to:
		return x
	case x.IsUndefOrPoison(), x.IsZero() && op != OpAddrSpaceCast && to.kind != AMXType:
		return filledWith(to, x)
	case x.op == OpConstExpr:
		return foldCastOfCast(op, x, to)
	case to.kind == VectorType && to.SameShape(x.typ):
		return MapLanes(to, x, nil, func(lane, _ *Value) *Value { return ConstCast(op, lane, to.elem) })
	case op == OpBitCast:
		return foldConstBitCast(x, to)
	}
	if n, ok := x.Int(); ok && op == OpTrunc {
		return ConstAPInt(to, n.Trunc(to.Width()))
	}
	return nil
}

func foldCastOfCast(op Opcode, x *Value, to *Type) *Value {
	first := x.Operator()
	same := first == op && (op == OpTrunc || op == OpBitCast || op == OpAddrSpaceCast)
	if same || first == OpPtrToInt && op == OpTrunc {
		return ConstCast(first, x.Operand(0), to)
	}
	return nil
}

func foldConstBitCast(x *Value, to *Type) *Value {
	if to.Scalar().kind == IntType && x.IsAllOnes() {
		return AllOnes(to)
	}
	if to.kind == VectorType && x.IsAllOnes() {
		return Splat(to, ConstCast(OpBitCast, AllOnes(to.module.Int(to.Width())), to.elem))
	}
	if to.kind == VectorType && (x.op == OpConstInt || x.op == OpConstFloat) {
		return ConstCast(OpBitCast, Splat(VectorOf(x.typ, 1), x), to)
	}
	if n, ok := x.Int(); ok && to.kind == FloatType && to.Format() != apfloat.DoubleDouble {
		var hi uint64
		if n.Width() > 64 {
			hi = n.LShr(64).Uint64()
		}
		return ConstAPFloat(to, apfloat.FromBits(to.Format(), n.Uint64(), hi))
	}
	if f, ok := x.Float(); ok && to.kind == IntType && f.Format() != apfloat.DoubleDouble {
		lo, hi := f.Bits()
		n := apint.New(to.Width(), lo)
		if hi != 0 {
			n = n.Xor(apint.New(to.Width(), hi).Shl(64))
		}
		return ConstAPInt(to, n)
	}
	return nil
}

// ConstBinary returns the add, sub or xor of two integer constants.
func ConstBinary(op Opcode, flags Flags, x, y *Value) *Value {
	t := x.typ
	if op.IsCommutative() && (x.IsZero() || x.op == OpConstInt) && y.op != OpConstInt {
		x, y = y, x
	}
	a, aKnown := x.Int()
	b, bKnown := y.Int()
	switch {
	case y.IsZero():
		return x
	case x.IsPoison() || y.IsPoison():
		return t.poison
	case op == OpXor && x.op == OpUndef && y.op == OpUndef:
		return t.zero
	case !t.IsFixedVector() && (x.op == OpUndef || y.op == OpUndef):
		return t.undef
	case aKnown && bKnown && op == OpAdd:
		return ConstAPInt(t, a.Add(b))
	case aKnown && bKnown && op == OpSub:
		return ConstAPInt(t, a.Sub(b))
	case aKnown && bKnown:
		return ConstAPInt(t, a.Xor(b))
	case t.IsBool() && op != OpXor:
		return ConstBinary(OpXor, 0, x, y)
	case t.kind == VectorType:
		if folded := MapLanes(t, x, y, func(x, y *Value) *Value { return ConstBinary(op, 0, x, y) }); folded != nil {
			return folded
		}
	case op == OpXor && x.Operator() == OpXor && x.Operand(1).op == OpConstInt && bKnown:
		return ConstBinary(op, 0, x.Operand(0), ConstBinary(op, 0, x.Operand(1), y))
	case op == OpAdd && x.Operator() == OpAdd && x.Operand(1).op == OpConstInt && bKnown:
		return ConstBinary(op, 0, x.Operand(0), ConstBinary(op, 0, x.Operand(1), y))
	}
	return composite(OpConstExpr, op, flags&op.AllowedFlags(), t, nil, x, y)
}

// An Interval is the integers from Lo up to but not including Hi. Where it may wrap, its user says so.
type Interval struct{ Lo, Hi apint.Int }

func (r Interval) equal(s Interval) bool {
	return r.Lo.Width() == s.Lo.Width() && r.Lo.Eq(s.Lo) && r.Hi.Eq(s.Hi)
}

type constGEP struct {
	source  *Type
	inRange *Interval
}

func (g *constGEP) equal(h *constGEP) bool {
	if g.inRange == nil || h.inRange == nil {
		return *g == *h
	}
	return g.source == h.source && g.inRange.equal(*h.inRange)
}

// ConstGEP returns the constant address of an element of the source type at base.
func ConstGEP(flags Flags, source *Type, base *Value, indices ...*Value) *Value {
	return ConstGEPInRange(flags, nil, source, base, indices...)
}

// ConstGEPInRange is [ConstGEP] with the offsets from the result to which accesses are confined, or nil.
func ConstGEPInRange(flags Flags, inRange *Interval, source *Type, base *Value, indices ...*Value) *Value {
	t := GEPResultType(base, indices)
	moves := slices.ContainsFunc(indices, func(index *Value) bool { return !index.IsZero() && !index.IsUndefOrPoison() })
	switch {
	case len(indices) == 0:
		return base
	case base.IsUndefOrPoison():
		return filledWith(t, base)
	case !moves && inRange == nil && t != base.typ:
		return Splat(t, base)
	case !moves && inRange == nil:
		return base
	}
	if flags&InBounds != 0 {
		flags |= NUSW
	}
	operands := append(make([]*Value, 0, 8), base)
	at := source
	for i, index := range indices {
		if i > 0 && at.kind == StructType {
			index = index.Lane()
		} else if t.kind == VectorType && index.typ.kind != VectorType {
			index = Splat(t.WithScalar(index.typ), index)
		}
		if i > 0 {
			at = at.indexedBy(index)
		}
		operands = append(operands, index)
	}
	return composite(OpConstExpr, OpGEP, flags&OpGEP.AllowedFlags(), t, &constGEP{source, inRange}, operands...)
}

// ConstExtractElement returns one lane of a constant vector.
func ConstExtractElement(vector, index *Value) *Value {
	t := vector.typ
	i, known := index.Uint64()
	switch {
	case vector.IsPoison() || index.IsUndefOrPoison():
		return t.elem.poison
	case vector.op == OpUndef:
		return t.elem.undef
	case index.op == OpConstInt && t.IsFixedVector() && (!known || i >= t.count):
		return t.elem.poison
	case known && vector.Elem(i) != nil:
		return vector.Elem(i)
	}
	return composite(OpConstExpr, OpExtractElement, 0, t.elem, nil, vector, index)
}

// ConstInsertElement returns a constant vector with one lane replaced.
func ConstInsertElement(vector, elem, index *Value) *Value {
	t := vector.typ
	at, known := index.Uint64()
	switch {
	case index.IsUndefOrPoison():
		return t.poison
	case vector.IsZero() && elem.IsZero():
		return vector
	case index.op == OpConstInt && t.IsFixedVector() && (!known || at >= t.count):
		return t.poison
	case known && t.IsFixedVector() && t.count <= maxExpandedLanes:
		return constFromElems(t, func(i uint64) *Value {
			if i == at {
				return elem
			}
			return ConstExtractElement(vector, ConstUint(t.module.common.i32, i))
		})
	}
	return composite(OpConstExpr, OpInsertElement, 0, t, nil, vector, elem, index)
}

// ConstShuffleVector returns the lanes of two constant vectors that mask picks.
func ConstShuffleVector(x, y, mask *Value) *Value {
	t := mask.typ.WithScalar(x.typ.elem)
	pick := func(index, _ *Value) *Value {
		from := x
		i, known := index.Uint64()
		if !known {
			return t.elem.undef
		}
		if i >= x.typ.count {
			from, i = y, i-x.typ.count
		}
		if i == 0 && from.op == OpConstExpr && from.Operator() == OpInsertElement && from.Operand(2).IsZero() {
			return from.Operand(1)
		}
		return ConstExtractElement(from, ConstUint(index.typ, i))
	}
	if mask.IsUndefOrPoison() {
		return t.poison
	}
	return MapLanes(t, mask, nil, pick)
}

// WithOperands returns the constant that is v but for its operands.
func (v *Value) WithOperands(operands ...*Value) *Value {
	switch op := v.Operator(); {
	case op == OpAggregate:
		return ConstAggregate(v.typ, operands...)
	case op == OpSplat:
		return Splat(v.typ, operands[0])
	case op == OpGEP:
		gep := payloadOf[constGEP](v)
		return ConstGEPInRange(v.flags, gep.inRange, gep.source, operands[0], operands[1:]...)
	case op.IsCast():
		return ConstCast(op, operands[0], v.typ)
	case op.IsBinary():
		return ConstBinary(op, v.flags, operands[0], operands[1])
	case op == OpExtractElement:
		return ConstExtractElement(operands[0], operands[1])
	case op == OpInsertElement:
		return ConstInsertElement(operands[0], operands[1], operands[2])
	case op == OpDSOLocalEquivalent || op == OpNoCFI:
		if !operands[0].IsGlobal() {
			return operands[0]
		}
		fallthrough
	case op == OpPtrAuth:
		return composite(op, 0, 0, operands[0].typ, nil, operands...)
	}
	return v
}
