package simplify

import (
	"slices"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

// maxInserts bounds the walk along a chain of inserts and shuffles.
const maxInserts = 64

// ExtractValue simplifies an extractvalue.
func (q Query) ExtractValue(aggregate *ir.Value, indices ...uint32) *ir.Value {
	for range maxInserts {
		if aggregate.Op() != ir.OpInsertValue {
			break
		}
		path := aggregate.Indices()
		shared := min(len(path), len(indices))
		switch {
		case !slices.Equal(path[:shared], indices[:shared]):
			aggregate = aggregate.Operand(0)
		case len(path) > len(indices):
			return nil
		case len(path) == len(indices):
			return aggregate.Operand(1)
		default:
			aggregate, indices = aggregate.Operand(1), indices[shared:]
		}
	}
	if aggregate.IsConstant() {
		return fold.ExtractValue(aggregate, indices...)
	}
	return nil
}

// InsertValue simplifies an insertvalue.
func (q Query) InsertValue(aggregate, member *ir.Value, indices ...uint32) *ir.Value {
	if c := fold.InsertValue(aggregate, member, indices...); c != nil {
		return c
	}
	if q.canBeAnything(member, aggregate) {
		return aggregate
	}
	source := match.Unary(member, ir.OpExtractValue)
	if source == nil || source.Type() != aggregate.Type() || !slices.Equal(member.Indices(), indices) {
		return nil
	}
	return when(source == aggregate || q.canBeAnything(aggregate, source), source)
}

// canBeAnything reports whether v is poison, or an undef that a part of whole may replace.
func (q Query) canBeAnything(v, whole *ir.Value) bool {
	return v.IsPoison() || q.isUndef(v) && q.facts.NeverPoison(whole)
}

// isNoLane reports whether an index is past the end of a vector, or can be taken to be.
func (q Query) isNoLane(vector, index *ir.Value) bool {
	t := vector.Type()
	if i, ok := index.Int(); ok {
		return !t.IsScalable() && uint64(i.Limited(int(t.Len()))) == t.Len()
	}
	return index.IsPoison() || q.isUndef(index) && !t.IsScalable() && (index.Type().Width() >= 64 || t.Len()>>index.Type().Width() == 0)
}

// ExtractElement simplifies an extractelement.
func (q Query) ExtractElement(vector, index *ir.Value) *ir.Value {
	if c := fold.ExtractElement(vector, index); c != nil {
		return c
	}
	if q.isNoLane(vector, index) {
		return ir.Poison(vector.Type().Elem())
	}
	if vector.Op() == ir.OpInsertElement && vector.Operand(2) == index {
		return vector.Operand(1)
	}
	if i, ok := index.Uint64(); ok {
		if source, lane := traceLane(vector, i); source.Type() == vector.Type().Elem() {
			return source
		} else if source.IsConstant() && lane < source.Type().Len() {
			return source.Elem(lane)
		}
	}
	return splatted(vector)
}

// traceLane follows lane i of a vector through inserts and shuffles. It gives the scalar that is in the
// lane, or else a lane of another vector.
func traceLane(vector *ir.Value, i uint64) (source *ir.Value, lane uint64) {
	for range maxInserts {
		switch {
		case vector.Op() == ir.OpInsertElement:
			at, ok := vector.Operand(2).Uint64()
			if !ok {
				return vector, i
			} else if at == i {
				return vector.Operand(1), 0
			}
			vector = vector.Operand(0)
		case vector.Op() == ir.OpShuffleVector && !vector.Type().IsScalable():
			picked := ir.Shuffle{Value: vector}.MaskElem(int(i))
			if picked < 0 {
				return ir.Poison(vector.Type().Elem()), 0
			}
			n := int(vector.Operand(0).Type().Len())
			vector, i = vector.Operand(picked/n), uint64(picked%n)
		default:
			return vector, i
		}
	}
	return vector, i
}

// splatted returns the scalar that is in every lane of a vector that is not poison, or nil.
func splatted(vector *ir.Value) *ir.Value {
	if vector.IsConstant() {
		lane := vector.Lane()
		return when(lane != vector, lane)
	}
	if vector.Op() == ir.OpShuffleVector && match.IsZero(vector.Operand(2)) {
		if insert := vector.Operand(0); insert.Op() == ir.OpInsertElement && insert.Operand(2).IsZero() {
			return insert.Operand(1)
		}
	}
	return nil
}

// isSplat reports whether all lanes of a vector are the same, be that poison or not.
func isSplat(vector *ir.Value) bool {
	if vector.Op() == ir.OpShuffleVector {
		vector = vector.Operand(2)
	}
	return vector.IsConstant() && vector.Lane() != vector
}

// InsertElement simplifies an insertelement.
func (q Query) InsertElement(vector, elem, index *ir.Value) *ir.Value {
	if c := fold.InsertElement(vector, elem, index); c != nil {
		return c
	}
	if q.isNoLane(vector, index) {
		return ir.Poison(vector.Type())
	}
	isThere := match.Unary(elem, ir.OpExtractElement) == vector && elem.Operand(1) == index || vector.IsConstant() && vector.Lane() == elem
	return when(isThere || q.canBeAnything(elem, vector), vector)
}

// Shuffle simplifies a shufflevector.
func (q Query) Shuffle(x, y, mask *ir.Value) *ir.Value {
	if c := fold.Shuffle(x, y, mask); c != nil {
		return c
	}
	t := mask.Type().WithScalar(x.Type().Elem())
	switch {
	case mask.IsUndefOrPoison():
		return ir.Poison(t)
	case x.Type() == t && isSplat(x) && (y.IsPoison() || mask.IsZero()):
		return x
	case t.IsScalable() || t.Len() > maxInserts:
		return nil
	}
	// Either all lanes are constants, or each comes from its own place in one vector.
	var buffer [16]*ir.Value
	var origin *ir.Value
	constants, n := buffer[:0], x.Type().Len()
	for i := range t.Len() {
		picked, ok := mask.Elem(i).Uint64()
		source, lane := ir.Poison(t.Elem()), uint64(0)
		if ok {
			source, lane = traceLane(pick(picked < n, x, y), picked%n)
		}
		if source.IsConstant() && source.Type().IsVector() {
			source = source.Elem(lane)
		}
		switch {
		case source == nil:
			return nil
		case source.IsConstant():
			constants = append(constants, source)
		case source.Type() != t || lane != i || origin != nil && origin != source:
			return nil
		default:
			origin = source
		}
	}
	if origin == nil {
		return ir.ConstAggregate(t, constants...)
	}
	// Lanes of poison are kept: later passes make use of them.
	return when(len(constants) == 0, origin)
}
