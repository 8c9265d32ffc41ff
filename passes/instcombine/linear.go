package instcombine

// Sums, differences and constant multiples are gathered into one linear combination, which is built
// again if terms have cancelled or merged so far that it is shorter.

import (
	"slices"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

type term struct {
	value  *ir.Value
	factor apint.Int
}

type combination struct {
	terms     []term
	constant  apint.Int
	removable int  // instructions that only the root needs
	merged    bool // a value or a constant came twice
}

// add adds factor times v. It takes apart what has other users only if shared allows.
func (l *combination) add(v *ir.Value, factor apint.Int, levels int, owned, shared bool) {
	if k, ok := match.Int(v); ok {
		l.addConstant(k.Mul(factor))
		return
	}
	if levels > 0 && (owned || shared) && v.Op().IsBinary() && l.addParts(v, factor, levels-1, owned, shared) {
		l.removable += pick(owned, 1, 0)
		return
	}
	for i := range l.terms {
		if l.terms[i].value == v {
			l.terms[i].factor, l.merged = l.terms[i].factor.Add(factor), true
			return
		}
	}
	l.terms = append(l.terms, term{v, factor})
}

func (l *combination) addConstant(k apint.Int) {
	l.merged = l.merged || !l.constant.IsZero()
	l.constant = l.constant.Add(k)
}

func (l *combination) addParts(v *ir.Value, factor apint.Int, levels int, owned, shared bool) bool {
	x, y := v.Operand(0), v.Operand(1)
	k, isConstant := match.Int(y)
	switch op := v.Op(); {
	case isSum(v, 0) || op == ir.OpSub:
		l.add(y, pick(op == ir.OpSub, factor.Neg(), factor), levels, owned && y.HasOneUse(), shared)
	case !isConstant:
		return false
	case op == ir.OpMul:
		factor = factor.Mul(k)
	case op == ir.OpShl:
		factor = factor.Shl(k.Limited(k.Width()))
	case op == ir.OpXor && k.IsAllOnes():
		factor = factor.Neg()
		l.addConstant(factor)
	default:
		return false
	}
	l.add(x, factor, levels, owned && x.HasOneUse(), shared)
	return true
}

// size returns the instructions that building the combination takes, and puts a term to start with first.
func (l *combination) size() int {
	l.terms = slices.DeleteFunc(l.terms, func(t term) bool { return t.factor.IsZero() })
	if len(l.terms) == 0 {
		return 0
	}
	size := len(l.terms) - 1
	for _, t := range l.terms {
		size += pick(t.factor.IsOne() || t.factor.IsAllOnes(), 0, 1)
	}
	first := slices.IndexFunc(l.terms, func(t term) bool { return !t.factor.IsAllOnes() })
	if first > 0 {
		l.terms[0], l.terms[first] = l.terms[first], l.terms[0]
	}
	return size + pick(first < 0 || !l.constant.IsZero(), 1, 0)
}

func (c *combiner) gatherTerms(v *ir.Value) *ir.Value {
	if isBool(v) || !v.Operand(0).Op().IsBinary() && !v.Operand(1).Op().IsBinary() {
		return nil
	}
	width := v.Type().Width()
	for _, shared := range [...]bool{false, true} {
		l := combination{terms: c.terms[:0], constant: apint.Zero(width)}
		l.add(v, apint.One(width), pick(shared, 3, 4), true, shared)
		if c.terms = l.terms; l.merged && l.size() < l.removable {
			return c.buildCombination(&l, v.Type())
		}
	}
	return nil
}

func (c *combiner) buildCombination(l *combination, t *ir.Type) *ir.Value {
	sum, rest := ir.Zero(t), ir.ConstAPInt(t, l.constant)
	if len(l.terms) > 0 && l.terms[0].factor.IsAllOnes() {
		sum, rest = rest, sum
	}
	for _, term := range l.terms {
		if term.factor.IsAllOnes() {
			sum = c.binary(ir.OpSub, 0, sum, term.value)
		} else {
			sum = c.binary(ir.OpAdd, 0, sum, c.withInt(ir.OpMul, term.value, term.factor))
		}
	}
	return c.binary(ir.OpAdd, 0, sum, rest)
}

// regroup reorders a chain of one associative operation so that two of its operands simplify.
func (c *combiner) regroup(v *ir.Value) *ir.Value {
	op := v.Op()
	return match.EitherWay(v.Operand(0), v.Operand(1), func(inner, z *ir.Value) *ir.Value {
		if inner.Op() != op {
			return nil
		}
		return match.EitherWay(inner.Operand(0), inner.Operand(1), func(x, y *ir.Value) *ir.Value {
			if y.IsConstant() != z.IsConstant() {
				return nil
			}
			if merged := c.simplify.WithoutUndef().Binary(op, 0, y, z); merged != nil {
				return c.binary(op, 0, x, merged)
			}
			return nil
		})
	})
}
