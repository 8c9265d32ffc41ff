package interp

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
)

// rawBits is the representation of a scalar or vector, as a bitcast or memory sees it.
// A bit outside the mask is defined. One inside is poison if set in data, and undef if not.
type rawBits struct{ data, mask apint.Int }

func (m *Machine) pack(v Value) rawBits {
	if !v.typ.IsVector() {
		if v.poison {
			return rawBits{apint.AllOnes(v.bits.Width()), apint.AllOnes(v.bits.Width())}
		}
		return rawBits{v.bits, v.UndefBits()}
	}
	width := m.packedWidth(v.typ)
	raw := rawBits{apint.Zero(width), apint.Zero(width)}
	for i := range v.Len() {
		lane, start := m.pack(v.Elem(i)), eval.LaneStart(v.typ, i)
		raw = rawBits{raw.data.Insert(start, lane.data), raw.mask.Insert(start, lane.mask)}
	}
	return raw
}

// packedWidth returns the bits of a vector, and charges for visiting them once per lane.
func (m *Machine) packedWidth(t *ir.Type) int {
	if t.Bits() > apint.MaxWidth {
		m.stop(Unsupported, "the bits of %v", t)
	}
	m.charge(t.Len() * (1 + t.Bits()/512))
	return int(t.Bits())
}

func (m *Machine) unpack(t *ir.Type, raw rawBits) Value {
	switch {
	case t.IsVector():
		m.packedWidth(t)
		return m.build(t, func(i int) Value {
			start, width := eval.LaneStart(t, i), t.Width()
			return m.unpack(t.Elem(), rawBits{raw.data.Extract(start, width), raw.mask.Extract(start, width)})
		})
	case raw.data.Intersects(raw.mask):
		return Poison(t)
	case t.Width() > 64 && !raw.mask.IsZero() && !raw.mask.IsAllOnes():
		return Scalar(t, raw.data.Or(m.choose(UndefChoice, t.Width()).And(raw.mask)))
	}
	return Value{typ: t, bits: raw.data, undef: raw.mask.Uint64()}
}

// build returns the vector or aggregate whose elements the function gives.
func (m *Machine) build(t *ir.Type, elem func(i int) Value) Value {
	const maxElements = 1 << 16
	if t.IsScalable() || t.Len() > maxElements {
		m.stop(Unsupported, "a value of type %v", t)
	}
	m.charge(t.Len())
	elems := make([]Value, t.Len())
	for i := range elems {
		elems[i] = elem(i)
	}
	return Aggregate(t, elems)
}

// mapScalars returns v with each scalar in it replaced.
func (m *Machine) mapScalars(v Value, f func(Value) Value) Value {
	if !isComposite(v.typ) {
		return f(v)
	}
	return m.build(v.typ, func(i int) Value { return m.mapScalars(v.Elem(i), f) })
}

// isDefined reports whether no part of v is poison or undef.
func (m *Machine) isDefined(v Value) bool {
	if v.elems == nil {
		return v.IsDefined()
	}
	m.charge(uint64(v.Len()))
	for _, elem := range *v.elems {
		if !m.isDefined(elem) {
			return false
		}
	}
	return true
}
