package interp

import (
	"fmt"
	"math"
	"strings"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
)

// A Value is what an instruction computes: a scalar, or a vector or aggregate of
// them. It is immutable. The zero Value is the result of a void function.
type Value struct {
	typ    *ir.Type
	bits   apint.Int // an integer, the encoding of a float, or an address; 0 where undef
	undef  uint64    // the undef bits; beyond 64 bits of width, all or none
	object *Object   // the provenance of a pointer; nil if it was made from an integer
	elems  *[]Value  // if nil, every element is zero, undef or poison as this value is
	poison bool
}

// Scalar returns the integer, float or pointer of type t that has these bits.
// Such a pointer may access whichever object is at its address.
func Scalar(t *ir.Type, bits apint.Int) Value { return Value{typ: t, bits: bits} }

// Int returns the integer v, truncated or sign-extended to the type.
func Int(t *ir.Type, v int64) Value { return Scalar(t, apint.NewSigned(t.Width(), v)) }

// Float returns x, rounded to the floating-point type.
func Float(t *ir.Type, x float64) Value {
	return Scalar(t, apfloat.FromFloat64(t.Format(), x).BitPattern())
}

// Zero returns the value of any type whose bits are all zero.
func Zero(t *ir.Type) Value {
	if isComposite(t) {
		return Value{typ: t}
	}
	return Scalar(t, apint.Zero(t.Width()))
}

// Undef returns the value of any type whose bits are all undef.
func Undef(t *ir.Type) Value {
	v := Zero(t)
	if v.undef = math.MaxUint64; !isComposite(t) {
		v.undef = apint.AllOnes(t.Width()).Uint64()
	}
	return v
}

// Poison returns the value of any type that is poison throughout.
func Poison(t *ir.Type) Value {
	v := Zero(t)
	v.poison = true
	return v
}

// Aggregate returns the vector, array or struct of these elements. It keeps the slice.
func Aggregate(t *ir.Type, elems []Value) Value { return Value{typ: t, elems: &elems} }

func isComposite(t *ir.Type) bool { return t.IsVector() || t.IsAggregate() }

// Type returns v's type, or nil for the zero Value.
func (v Value) Type() *ir.Type { return v.typ }

// IsPoison reports whether a scalar is poison.
func (v Value) IsPoison() bool { return v.poison }

// IsDefined reports whether a scalar is not poison and has no undef bit.
func (v Value) IsDefined() bool { return !v.poison && v.undef == 0 }

// Bits returns an integer, the encoding of a float, or the address of a pointer.
// Undef bits are zero.
func (v Value) Bits() apint.Int { return v.bits }

// UndefBits returns the mask of a scalar's undef bits.
func (v Value) UndefBits() apint.Int { return apint.NewSigned(v.bits.Width(), int64(v.undef)) }

// Float returns the number that a floating-point scalar holds.
func (v Value) Float() apfloat.Float { return apfloat.FromBitPattern(v.typ.Format(), v.bits) }

// Object returns the object that a pointer is derived from, and its offset from
// the start. It is nil for null and for a pointer that was made from an integer.
func (v Value) Object() (object *Object, offset int64) {
	if v.object == nil {
		return nil, v.bits.Int64()
	}
	return v.object, v.bits.Sub(apint.New(v.bits.Width(), v.object.address)).Int64()
}

// Offset returns the pointer that is n bytes further.
func (v Value) Offset(n int64) Value {
	v.bits = v.bits.Add(apint.NewSigned(v.bits.Width(), n))
	return v
}

// Len returns the number of elements of a vector or aggregate, and 0 for a scalar.
func (v Value) Len() int {
	if v.typ == nil {
		return 0
	}
	return int(min(v.typ.Len(), math.MaxInt32))
}

// Elem returns element i of a vector or aggregate.
func (v Value) Elem(i int) Value {
	if v.elems != nil {
		return (*v.elems)[i]
	}
	switch t := v.typ.ElemAt(uint64(i)); {
	case v.poison:
		return Poison(t)
	case v.undef != 0:
		return Undef(t)
	default:
		return Zero(t)
	}
}

// lane returns element i of a vector, or a scalar itself.
func (v Value) lane(i int) Value {
	if v.typ.IsVector() {
		return v.Elem(i)
	}
	return v
}

// String describes v, much as a constant is written but without types.
func (v Value) String() string {
	switch {
	case v.typ == nil:
		return "void"
	case v.poison:
		return "poison"
	case v.elems != nil:
		return v.elemsString()
	case v.undef == Undef(v.typ).undef && v.undef != 0:
		return "undef"
	case isComposite(v.typ):
		return "zeroinitializer"
	case v.undef != 0:
		return fmt.Sprintf("%#x with undef bits %#x", v.bits.Uint64(), v.undef)
	case v.typ.IsFloat():
		return v.Float().String()
	case v.typ.IsBool():
		return fmt.Sprint(v.bits.IsOne())
	case v.typ.IsPointer():
		return v.pointerString()
	}
	return v.bits.String()
}

func (v Value) elemsString() string {
	parts := make([]string, v.Len())
	for i := range parts {
		parts[i] = v.Elem(i).String()
	}
	brackets := "[]"
	if v.typ.IsVector() {
		brackets = "<>"
	} else if v.typ.IsStruct() {
		brackets = "{}"
	}
	return brackets[:1] + strings.Join(parts, ", ") + brackets[1:]
}

func (v Value) pointerString() string {
	switch object, offset := v.Object(); {
	case object == nil && offset == 0:
		return "null"
	case object == nil:
		return fmt.Sprintf("%#x", v.bits.Uint64())
	case offset == 0:
		return object.String()
	default:
		return fmt.Sprintf("%v%+d", object, offset)
	}
}
