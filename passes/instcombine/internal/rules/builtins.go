package rules

import (
	"math"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
)

// This file has what the generated code calls. Unlike instructions, the arithmetic of expressions is
// total: shifting by the width or more shifts everything out, and dividing by zero gives zero.

// laneOf is [ir.Value.Lane] that also takes a vector with poison in some lanes for a splat.
func laneOf(v *ir.Value) *ir.Value {
	if v.Op() != ir.OpAggregate || !v.ContainsPoison() || !v.Type().IsVector() {
		return v.Lane()
	}
	var common *ir.Value
	for _, lane := range v.Operands() {
		if !lane.IsPoison() && common != nil && lane != common {
			return v
		} else if !lane.IsPoison() {
			common = lane
		}
	}
	return common
}

func predicateOf(compare *ir.Value, swap int) ir.Predicate {
	if swap != 0 {
		return compare.Predicate().Swapped()
	}
	return compare.Predicate()
}

func isInt(v *ir.Value, want apint.Int) bool {
	x, ok := v.Int()
	return ok && x.Eq(want)
}

func isFloat(v *ir.Value, want float64) bool {
	x, ok := v.Float()
	return ok && x == apfloat.FromFloat64(x.Format(), want)
}

func negativeZero() float64 { return math.Copysign(0, -1) }

func isAddress(t *ir.Type) bool { return t.Scalar().IsInt() || t.Scalar().IsPointer() }

// isIEEE leaves out the formats that the proofs say nothing about.
func isIEEE(t *ir.Type) bool { return t.Scalar().IsFloat() && t.Format() != apfloat.DoubleDouble }

// fits reports whether a width has room for n, read as unsigned unless it is negative.
func fits(n int64, width int) bool { return width >= 64 || n>>width == 0 || n>>(width-1) == -1 }

func shl(x, n apint.Int) apint.Int  { return x.Shl(n.Limited(x.Width())) }
func lshr(x, n apint.Int) apint.Int { return x.LShr(n.Limited(x.Width())) }
func ashr(x, n apint.Int) apint.Int { return x.AShr(n.Limited(x.Width())) }

func divide(op func(x, y apint.Int) apint.Int, x, y apint.Int) apint.Int {
	if y.IsZero() {
		return y
	}
	return op(x, y)
}

func count(bits func(apint.Int) int, x apint.Int) apint.Int {
	return apint.New(x.Width(), uint64(bits(x)))
}

func choose[T apint.Int | ir.Flags](condition bool, ifTrue, ifFalse T) T {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func overflows(_ apint.Int, overflowed bool) bool { return overflowed }

func holds(p ir.Predicate, x, y apint.Int) bool { return constrange.Region(p, y).Contains(x) }

func (m *Matcher) zeroBits(v *ir.Value, mask apint.Int) bool {
	return mask.IsSubsetOf(m.Facts.KnownBits(v).Zero)
}

func (m *Matcher) oneBits(v *ir.Value, mask apint.Int) bool {
	return mask.IsSubsetOf(m.Facts.KnownBits(v).One)
}

func (m *Matcher) signBits(v *ir.Value, atLeast apint.Int) bool {
	return atLeast.Limited(ir.MaxIntWidth+1) <= m.Facts.SignBits(v)
}
