package fold

import "github.com/ir-opt/iropt/ir"

// Select folds a select.
func Select(condition, x, y *ir.Value) *ir.Value {
	switch {
	case !allConstant(condition, x, y):
		return nil
	case condition.IsPoison():
		return ir.Poison(x.Type())
	case condition.IsZero():
		return y
	case condition.IsAllOnes(), x == y, y.IsPoison():
		return x
	case condition.Op() == ir.OpUndef && x.IsUndefOrPoison():
		return x
	case condition.Op() == ir.OpUndef, x.IsPoison(), x.Op() == ir.OpUndef && !mayBePoison(y):
		return y
	case y.Op() == ir.OpUndef && !mayBePoison(x):
		return x
	case condition.Op() == ir.OpAggregate:
		return build(x.Type(), func(i uint64) *ir.Value { return Select(condition.Elem(i), x.Elem(i), y.Elem(i)) })
	}
	return nil
}

// Freeze folds a freeze of a constant that has no undef or poison. Which value
// is best for one that has depends on its users, so that is left to them.
func Freeze(x *ir.Value) *ir.Value {
	if !x.IsConstant() || x.ContainsUndef() || x.ContainsPoison() {
		return nil
	}
	if x.ContainsExpr() {
		// A single step inside a global is the one expression that is surely not poison.
		gep, ok := x.AsGEP()
		if !ok || !gep.Pointer().IsGlobal() || gep.NumIndices() != 1 || !gep.SourceType().IsInt() || gep.SourceType().Size() != 1 ||
			gep.Operand(1).Type().Width() != indexWidth(x.Type()) || !x.IsDereferenceable(0, 1) {
			return nil
		}
	}
	return x
}

// ExtractElement folds an extractelement.
func ExtractElement(vector, index *ir.Value) *ir.Value {
	switch {
	case !allConstant(vector, index):
		return nil
	case vector.Lane() != vector && index.Op() == ir.OpConstExpr:
		return vector.Lane()
	}
	return ir.ConstExtractElement(vector, index)
}

// InsertElement folds an insertelement.
func InsertElement(vector, elem, index *ir.Value) *ir.Value {
	if !allConstant(vector, elem, index) || vector.Type().Len() > maxElements {
		return nil
	}
	return ir.ConstInsertElement(vector, elem, index)
}

// Shuffle folds a shufflevector.
func Shuffle(x, y, mask *ir.Value) *ir.Value {
	if !allConstant(x, y, mask) {
		return nil
	}
	t := mask.Type().WithScalar(x.Type().Elem())
	if mask.Op() != ir.OpAggregate {
		return ir.ConstShuffleVector(x, y, mask)
	}
	return build(t, func(i uint64) *ir.Value {
		lane, ok := mask.Elem(i).Uint64()
		switch n := x.Type().Len(); {
		case !ok:
			return ir.Poison(t.Elem())
		case lane < n:
			return x.Elem(lane)
		default:
			return y.Elem(lane - n)
		}
	})
}

// ExtractValue folds an extractvalue.
func ExtractValue(aggregate *ir.Value, indices ...uint32) *ir.Value {
	for _, i := range indices {
		if aggregate = aggregate.Elem(uint64(i)); aggregate == nil {
			return nil
		}
	}
	return aggregate
}

// InsertValue folds an insertvalue.
func InsertValue(aggregate, elem *ir.Value, indices ...uint32) *ir.Value {
	switch {
	case !allConstant(aggregate, elem):
		return nil
	case len(indices) == 0:
		return elem
	}
	return build(aggregate.Type(), func(i uint64) *ir.Value {
		if i == uint64(indices[0]) {
			return InsertValue(aggregate.Elem(i), elem, indices[1:]...)
		}
		return aggregate.Elem(i)
	})
}
