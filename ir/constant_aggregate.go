package ir

import (
	"strings"

	"github.com/ir-opt/iropt/internal/intern"
	"github.com/ir-opt/iropt/ir/apfloat"
)

// Splat returns the constant vector of type t with the constant elem in every lane.
func Splat(t *Type, elem *Value) *Value {
	if uniform := filledWith(t, elem); uniform != nil {
		return uniform
	}
	return composite(OpSplat, 0, 0, t, nil, elem)
}

// filledWith returns the zero, undef or poison of type t if elem is such a constant.
func filledWith(t *Type, elem *Value) *Value {
	switch elem {
	case elem.typ.zero:
		return t.zero
	case elem.typ.undef:
		return t.undef
	case elem.typ.poison:
		return t.poison
	}
	return nil
}

// ConstAggregate returns the constant struct, array or fixed vector of type t with these elements.
func ConstAggregate(t *Type, elems ...*Value) *Value {
	if uint64(len(elems)) != t.Len() {
		panic("ir: wrong number of elements for a constant of type " + t.String())
	}
	if len(elems) == 0 {
		return t.zero
	}
	uniform, equal, numbers := filledWith(t, elems[0]), true, true
	for i, elem := range elems {
		if elem.typ != t.ElemAt(uint64(i)) {
			panic("ir: an element of type " + elem.typ.String() + " in a constant of type " + t.String())
		}
		if uniform != nil && filledWith(t, elem) != uniform {
			uniform = nil
		}
		equal = equal && elem == elems[0]
		numbers = numbers && (elem.op == OpConstInt || elem.op == OpConstFloat)
	}
	switch {
	case uniform != nil:
		return uniform
	case equal && t.kind == VectorType:
		return Splat(t, elems[0])
	case numbers && t.HoldsData():
		var data []byte
		for _, elem := range elems {
			data = t.AppendDataElem(data, elem.word)
		}
		return ConstData(t, string(data))
	}
	return composite(OpAggregate, 0, 0, t, nil, elems...)
}

// HoldsData reports whether t is an array of integers or floats of 8, 16, 32 or 64 bits, whose
// constants are kept as bytes.
func (t *Type) HoldsData() bool {
	if t.kind != ArrayType || t.elem.kind != IntType && t.elem.kind != FloatType {
		return false
	}
	bits := t.elem.bits
	return bits == 8 || bits == 16 || bits == 32 || bits == 64
}

// AppendDataElem appends the bytes by which a constant of the array type t holds one element.
func (t *Type) AppendDataElem(data []byte, bits uint64) []byte {
	for range t.elem.bits / 8 {
		data, bits = append(data, byte(bits)), bits>>8
	}
	return data
}

// ConstData returns the constant array whose elements are data, each with its least significant
// byte first whatever the target. t must be a type that [Type.HoldsData].
func ConstData(t *Type, data string) *Value {
	if !t.HoldsData() || uint64(len(data)) != t.count*(t.elem.bits/8) {
		panic("ir: data that does not fit the type " + t.String())
	}
	if strings.Trim(data, "\x00") == "" {
		return t.zero
	}
	return t.module.constants.Intern(intern.MixString(intern.MixPointer(0, t), data),
		func(v *Value) bool { return v.op == OpData && v.typ == t && v.Data() == data },
		func() *Value {
			v := &Value{op: OpData, typ: t, word: uint64(len(data))}
			setPayloadString(v, data)
			return v
		})
}

// ConstString returns the constant array of i8 with the bytes of s, and no more.
func (m *Module) ConstString(s string) *Value {
	return ConstData(ArrayOf(m.common.i8, uint64(len(s))), s)
}

// Data returns the bytes of an [OpData] constant, as [ConstData] takes them.
func (v *Value) Data() string {
	if v.op != OpData {
		return ""
	}
	return payloadString(v, int(v.word))
}

// DataElem returns the bits of element i of an [OpData] constant.
func (v *Value) DataElem(i uint64) uint64 {
	size := v.typ.elem.bits / 8
	bytes := v.Data()[i*size : (i+1)*size]
	var bits uint64
	for j := len(bytes) - 1; j >= 0; j-- {
		bits = bits<<8 | uint64(bytes[j])
	}
	return bits
}

// Elem returns element i of a constant struct, array or vector, in whichever form it is kept. It is
// nil if v is something else, a constant expression too, or i is out of range.
func (v *Value) Elem(i uint64) *Value {
	t := v.typ.ElemAt(i)
	if t == nil {
		return nil
	}
	switch v.op {
	case OpZero:
		return t.zero
	case OpUndef:
		return t.undef
	case OpPoison:
		return t.poison
	case OpSplat:
		return v.Operand(0)
	case OpAggregate:
		return v.Operand(int(i))
	case OpData:
		if t.kind == FloatType {
			return ConstAPFloat(t, apfloat.FromBits(t.Format(), v.DataElem(i), 0))
		}
		return ConstUint(t, v.DataElem(i))
	}
	return nil
}

// MapLanes returns the constant vector of type t whose lanes f computes from those of the constant
// vectors x and y; y may be nil. Splats cost one call. The result is nil if a lane is not known or f
// returns nil.
func MapLanes(t *Type, x, y *Value, f func(x, y *Value) *Value) *Value {
	lane := func(i uint64) *Value {
		var yi *Value
		if y != nil {
			if yi = y.Elem(i); yi == nil {
				return nil
			}
		}
		if xi := x.Elem(i); xi != nil {
			return f(xi, yi)
		}
		return nil
	}
	if x.op != OpAggregate && (y == nil || y.op != OpAggregate) {
		if elem := lane(0); elem != nil {
			return Splat(t, elem)
		}
		return nil
	}
	return constFromElems(t, lane)
}

// constFromElems returns the constant of type t whose element i is elem(i), or nil if one is nil.
func constFromElems(t *Type, elem func(i uint64) *Value) *Value {
	elems := make([]*Value, t.Len())
	for i := range elems {
		if elems[i] = elem(uint64(i)); elems[i] == nil {
			return nil
		}
	}
	return ConstAggregate(t, elems...)
}
