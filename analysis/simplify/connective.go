package simplify

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
)

// connective simplifies an and or an or of booleans.
func (q Query) connective(op ir.Opcode, x, y *ir.Value) *ir.Value {
	// The other operand matters only when one has the neutral truth.
	neutral := op == ir.OpAnd
	if v := match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value {
		truth, known := q.given(x, neutral, y)
		if known && truth != neutral {
			return ir.ConstBool(x.Type(), truth)
		}
		return when(known, x)
	}); v != nil {
		return v
	}
	return match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value {
		// If y is not neutral whenever x is not, x adds nothing.
		truth, known := q.given(x, !neutral, y)
		return when(known && truth != neutral, y)
	})
}

// given returns the truth of cond when premise has the truth given, unless either is poison.
func (q Query) given(premise *ir.Value, given bool, cond *ir.Value) (truth, known bool) {
	if truth, known = values.Implied(premise, given, cond); known {
		return truth, true
	}
	if premise.Op() == ir.OpFCmp && cond.Op() == ir.OpFCmp {
		return q.orderedGiven(premise, given, cond)
	}
	pred, x, y := match.Compare(premise, given)
	if x == nil {
		return false, false
	}
	if pred == ir.EQ {
		inner, ok := q.WithoutUndef().deeper()
		if !ok {
			return false, false
		}
		v := match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value {
			v := inner.replacing(cond, x, y, true)
			return when(v != nil && v.IsConstant(), v)
		})
		if v != nil && (v.IsOne() || v.IsZero()) {
			return v.IsOne(), true
		}
	}
	return q.differenceGiven(pred, x, y, cond)
}

// differenceGiven decides how a compares with b, or with a - b, when the difference is or is not zero.
func (q Query) differenceGiven(pred ir.Predicate, x, y, cond *ir.Value) (truth, known bool) {
	goal, left, right := match.Compare(cond, true)
	a, b := match.Binary(x, ir.OpSub)
	if left == nil || a == nil || !pred.IsEquality() || !match.IsZero(y) {
		return false, false
	}
	if left == a && right == b || left == b && right == a {
		return values.PredicateImplies(pred, goal)
	}
	if left == a {
		goal, left, right = goal.Swapped(), right, left
	}
	if pred == ir.EQ && left == x && right == a && q.facts.IsNonZero(b) {
		return values.PredicateImplies(ir.ULT, goal)
	}
	return false, false
}

// orderedGiven decides an "fcmp ord" or "fcmp uno" from a premise that rules NaNs out.
func (q Query) orderedGiven(premise *ir.Value, given bool, cond *ir.Value) (truth, known bool) {
	goal := cond.Predicate()
	if goal != ir.FloatORD && goal != ir.FloatUNO || (premise.Predicate()&ir.FloatUNO != 0) == given {
		return false, false
	}
	for _, v := range cond.Operands() {
		if v = withoutSign(v); v != withoutSign(premise.Operand(0)) && v != withoutSign(premise.Operand(1)) && !q.facts.NeverIn(v, ir.FPNaN) {
			return false, false
		}
	}
	return goal == ir.FloatORD, true
}
