package sccp

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
)

// A level is a height in the lattice. Facts only ever rise.
type level uint8

const (
	unreached level = iota // no value has been seen yet
	vague                  // only undef or poison has
	constant
	bounded // an integer in a range
	nonNull
	varying
)

// A fact is what is known of a value, or of one field of a struct.
type fact struct {
	level level
	// mayBeUndef says that the fact holds only if undef is taken to be a suitable value. A constant
	// comes true by being put in the value's place. A range or nonNull may only decide comparisons.
	mayBeUndef bool
	value      *ir.Value         // of a vague or constant fact
	bounds     *constrange.Range // of a bounded one
}

var unknown = fact{level: varying}

func constantFact(c *ir.Value) fact {
	switch {
	case c == nil:
		return unknown
	case c.IsUndefOrPoison():
		return fact{level: vague, mayBeUndef: !c.IsPoison(), value: c}
	}
	return fact{level: constant, value: c}
}

// ranges hands out the memory that bounded facts point to.
type ranges struct{ chunk []constrange.Range }

// fact returns the fact of an integer of type t in a range.
func (rs *ranges) fact(t *ir.Type, r constrange.Range) fact {
	if r.IsFull() {
		return unknown
	} else if r.IsEmpty() {
		return constantFact(ir.Poison(t))
	} else if x, ok := r.Single(); ok {
		return constantFact(ir.ConstAPInt(t, x))
	}
	if len(rs.chunk) == cap(rs.chunk) {
		rs.chunk = make([]constrange.Range, 0, min(2*cap(rs.chunk)+4, 512))
	}
	rs.chunk = append(rs.chunk, r)
	return fact{level: bounded, bounds: &rs.chunk[len(rs.chunk)-1]}
}

// looseRange returns the range of an integer of type t, into which undef may have to be taken.
func (f fact) looseRange(t *ir.Type) constrange.Range {
	switch f.level {
	case constant:
		return values.ConstantRange(f.value)
	case bounded:
		return *f.bounds
	}
	return constrange.Full(t.Width())
}

// strictRange returns the range that an integer of type t is certain to be in.
func (f fact) strictRange(t *ir.Type) constrange.Range {
	if f.level == bounded && f.mayBeUndef {
		return constrange.Full(t.Width())
	}
	return f.looseRange(t)
}

func (f fact) isNonNull() bool {
	return f.level == nonNull || f.level == constant && values.Query{}.IsNonZero(f.value)
}

// field returns the fact of field i, given that of a whole struct.
func (f fact) field(i int) fact {
	if f.value == nil {
		return f
	}
	part := constantFact(f.value.Elem(uint64(i)))
	part.mayBeUndef = part.mayBeUndef || f.mayBeUndef && part.level == constant
	return part
}

// join returns the lowest fact about a value of type t that covers old and added, and whether it is above old.
func (rs *ranges) join(t *ir.Type, old, added fact) (fact, bool) {
	joined := old
	switch {
	case old.level == varying || added.level == unreached:
		return old, false
	case added.level == varying:
		return unknown, true
	case old.level == unreached || old.level == vague && (added.level > vague || added.mayBeUndef):
		joined = added
	case added.level == vague || added.level == constant && added.value == old.value:
	case t.Scalar().IsInt():
		before := old.looseRange(t)
		if after := before.Union(added.looseRange(t)); old.level == constant || !after.Eq(before) {
			joined = rs.fact(t, after)
		}
	case t.IsPointer() && old.isNonNull() && added.isNonNull():
		joined = fact{level: nonNull}
	default:
		return unknown, true
	}
	joined.mayBeUndef = joined.level != varying && (old.mayBeUndef || added.mayBeUndef)
	if joined.level == constant && joined.mayBeUndef && !(values.Query{}).NeverPoison(joined.value) {
		return unknown, true // undef may not become poison, in any lane
	}
	return joined, joined != old
}

// declaredFact returns what attributes and metadata say of a value.
func (rs *ranges) declaredFact(v *ir.Value) fact {
	if t := v.Type(); t.Scalar().IsInt() {
		if r, ok := values.DeclaredRange(v); ok {
			return rs.fact(t, r)
		}
	} else if t.IsPointer() && values.IsDeclaredNonNull(v) {
		return fact{level: nonNull}
	}
	return unknown
}

// maxFields bounds the structs whose fields have a fact each.
const maxFields = 16

func hasFields(t *ir.Type) bool { return t.IsStruct() && t.Len() > 0 && t.Len() <= maxFields }

// numParts returns how many facts describe a value of type t.
func numParts(t *ir.Type) int {
	if hasFields(t) {
		return int(t.Len())
	}
	return 1
}

func partType(t *ir.Type, i int) *ir.Type {
	if hasFields(t) {
		return t.Fields()[i]
	}
	return t
}

// constantOf returns the constant of type t whose parts have the facts given, or nil. A part that is never
// reached is poison.
func constantOf(t *ir.Type, part func(i int) fact) *ir.Value {
	var parts [maxFields]*ir.Value
	for i := range numParts(t) {
		f := part(i)
		if f.level > constant {
			return nil
		}
		if parts[i] = f.value; f.level == unreached {
			parts[i] = ir.Poison(partType(t, i))
		}
	}
	if hasFields(t) {
		return ir.ConstAggregate(t, slices.Clone(parts[:t.Len()])...)
	}
	return parts[0]
}
