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

func isFloat(v *ir.Value, want float64) bool {
	x, ok := v.Float()
	return ok && x == apfloat.FromFloat64(x.Format(), want)
}

func negativeZero() float64 { return math.Copysign(0, -1) }

// The next five are called thousands of times over by the table, which inlining them makes slow to compile.

//go:noinline
func number(width int, n int64) apint.Int { return apint.NewSigned(width, n) }

//go:noinline
func (m *Matcher) typeOf(node int) *ir.Type { return m.values[node].Type() }

//go:noinline
func (m *Matcher) width(node int) int { return m.values[node].Type().Width() }

//go:noinline
func (m *Matcher) flags(node int) ir.Flags { return m.values[node].Flags() }

// splat returns the constant that a node has matched, without poison lanes.
//
//go:noinline
func (m *Matcher) splat(node int) *ir.Value { return ir.ConstAPInt(m.typeOf(node), m.ints[node]) }

// boolType returns the type of a comparison with as many lanes as the root.
func (m *Matcher) boolType() *ir.Type { return m.typeOf(0).WithScalar(m.values[0].Module().Int(1)) }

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
