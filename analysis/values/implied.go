package values

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// Implied returns the truth of the condition cond, if it follows from premise having the truth given.
func Implied(premise *ir.Value, given bool, cond *ir.Value) (truth, known bool) {
	if premise.Type() != cond.Type() {
		return false, false
	}
	return implied(premise, given, cond, 0)
}

func implied(premise *ir.Value, given bool, cond *ir.Value, depth int) (truth, known bool) {
	switch {
	case premise == cond:
		return given, true
	case cond.Op().IsCompare():
		return impliedCompare(premise, given, comparison{cond.Predicate(), cond.Operand(0), cond.Operand(1), cond.HasFlags(ir.SameSign)}, depth)
	case depth == maxDepth-2:
		return false, false
	}
	if x := match.Not(cond); x != nil {
		truth, known = implied(premise, given, x, depth+1)
		return !truth, known
	}
	for _, unanimous := range [...]bool{true, false} {
		if x, y := match.Both(cond, unanimous); x != nil {
			xTruth, xKnown := implied(premise, given, x, depth+1)
			yTruth, yKnown := implied(premise, given, y, depth+1)
			if xKnown && xTruth != unanimous || yKnown && yTruth != unanimous {
				return !unanimous, true
			} else if xKnown && yKnown {
				return unanimous, true
			}
		}
	}
	return fromParts(premise, given, func(part *ir.Value, given bool) (bool, bool) { return implied(part, given, cond, depth+1) })
}

// fromParts asks of each condition whose truth follows directly from that of the premise.
func fromParts(premise *ir.Value, given bool, ask func(part *ir.Value, given bool) (truth, known bool)) (truth, known bool) {
	if x := match.Not(premise); x != nil {
		return ask(x, !given)
	}
	if x, y := match.Both(premise, given); x != nil {
		if truth, known = ask(x, given); known {
			return truth, true
		}
		return ask(y, given)
	}
	return false, false
}

// ImpliedCompare is [Implied] for an icmp or fcmp that need not exist.
func ImpliedCompare(premise *ir.Value, given bool, pred ir.Predicate, x, y *ir.Value) (truth, known bool) {
	if !premise.Type().SameShape(x.Type()) {
		return false, false
	}
	return impliedCompare(premise, given, comparison{pred: pred, x: x, y: y}, 0)
}

// ByContext returns the truth of a condition, if the branches and assumptions at q's place settle it.
func (q Query) ByContext(cond *ir.Value) (truth, known bool) {
	q.eachCondition(cond, func(tested *ir.Value, given bool) {
		if tested == cond {
			truth, known = given, true
		}
	})
	if !known && cond.Op().IsCompare() {
		return q.CompareByContext(cond.Predicate(), cond.Operand(0), cond.Operand(1))
	}
	return truth, known
}

// CompareByContext is [Query.ByContext] for an icmp or fcmp that need not exist.
func (q Query) CompareByContext(pred ir.Predicate, x, y *ir.Value) (truth, known bool) {
	consider := func(premise *ir.Value, given bool) {
		if !known {
			truth, known = ImpliedCompare(premise, given, pred, x, y)
		}
	}
	q.eachCondition(x, consider)
	q.eachCondition(y, consider)
	if q.at != nil && !q.isShallow {
		// The nearest branch is worth a look even if it shares no operand.
		if from := q.at.Block().SinglePred(); from != nil {
			if branch := from.Terminator(); branch != nil && branch.Op() == ir.OpCondBr {
				consider(branch.Operand(0), branch.Succ(0) == q.at.Block())
			}
		}
	}
	return truth, known
}

type comparison struct {
	pred     ir.Predicate
	x, y     *ir.Value
	sameSign bool
}

func (c comparison) swapped() comparison { return comparison{c.pred.Swapped(), c.y, c.x, c.sameSign} }

func impliedCompare(premise *ir.Value, given bool, goal comparison, depth int) (truth, known bool) {
	var fact comparison
	switch {
	case premise.Op().IsCompare():
		fact = comparison{premise.Predicate(), premise.Operand(0), premise.Operand(1), premise.HasFlags(ir.SameSign)}
	case premise.Op() == ir.OpTrunc && premise.HasFlags(ir.NUW):
		fact = comparison{pred: ir.NE, x: premise.Operand(0), y: ir.Zero(premise.Operand(0).Type())}
	case depth >= maxDepth:
		return false, false
	default:
		return fromParts(premise, given, func(part *ir.Value, given bool) (bool, bool) {
			return impliedCompare(part, given, goal, depth+1)
		})
	}
	if fact.x.Type() != goal.x.Type() {
		return false, false
	}
	if !given {
		fact.pred = fact.pred.Inverse()
	}
	return fact.implies(goal)
}

func (c comparison) implies(goal comparison) (truth, known bool) {
	if c.x.IsConstant() {
		c = c.swapped()
	}
	if goal.x.IsConstant() || goal.x == c.y && goal.y == c.x {
		goal = goal.swapped()
	}
	if c.pred.IsFloat() {
		if c.x != goal.x || c.y != goal.y {
			return false, false
		}
		return c.pred&^goal.pred == 0, c.pred&^goal.pred == 0 || c.pred&goal.pred == 0
	}
	if truth, known = c.impliesInteger(goal); known {
		return truth, true
	}
	if c.sameSign {
		c.pred, c.sameSign = otherSignedness(c.pred), false
		return c.implies(goal)
	}
	if goal.sameSign {
		goal.pred = otherSignedness(goal.pred)
		return c.impliesInteger(goal)
	}
	return false, false
}

func otherSignedness(pred ir.Predicate) ir.Predicate {
	if pred.IsSigned() {
		return pred.Unsigned()
	}
	return pred.Signed()
}

func (c comparison) impliesInteger(goal comparison) (truth, known bool) {
	if c.x == goal.x && c.y == goal.y {
		if truth, known = PredicateImplies(c.pred, goal.pred); known {
			return truth, true
		}
	}
	if fact, ok := c.asCarryTest(); ok {
		if other, ok := goal.asCarryTest(); ok && other.x == fact.x {
			return fact.pred == other.pred, true
		}
	}
	if bound, ok := integerOrNull(goal.y); ok {
		if r, ok := c.rangeOf(goal.x); ok {
			if truth, known = r.Compare(goal.pred, constrange.Single(bound)); known {
				return truth, true
			}
		}
	}
	if c.pred.IsEquality() {
		return false, false
	}
	if c.impliesOrder(goal) {
		return true, true
	}
	goal.pred = goal.pred.Inverse()
	return false, c.impliesOrder(goal)
}

// asCarryTest returns c as "a + b < a" or its inverse, in which it does not matter which of a and b is named.
func (c comparison) asCarryTest() (comparison, bool) {
	if c.pred == ir.UGT || c.pred == ir.ULE {
		c = c.swapped()
	}
	return c, (c.pred == ir.ULT || c.pred == ir.UGE) && match.Other(c.x, ir.OpAdd, c.y) != nil
}

// rangeOf returns the range of v, if that differs by a constant from one side of the comparison.
func (c comparison) rangeOf(v *ir.Value) (constrange.Range, bool) {
	base, offset := splitOffset(v)
	for range 2 {
		if side, sideOffset := splitOffset(c.x); side == base {
			other := constrange.Full(offset.Width())
			if bound, ok := integerOrNull(c.y); ok {
				other = constrange.Single(bound)
			}
			return constrange.Allowed(c.pred, other).Offset(offset.Sub(sideOffset)), true
		}
		c = c.swapped()
	}
	return constrange.Range{}, false
}

// splitOffset returns base and offset such that v is their sum.
func splitOffset(v *ir.Value) (base *ir.Value, offset apint.Int) {
	if v.Op() == ir.OpAdd || v.Op() == ir.OpOr && v.HasFlags(ir.Disjoint) {
		if c, ok := v.Operand(1).SplatInt(); ok {
			return v.Operand(0), c
		}
	}
	return v, apint.Zero(v.Type().Width())
}

// impliesOrder reports whether the goal is the order c with its sides moved further apart.
func (c comparison) impliesOrder(goal comparison) bool {
	if c.pred.IsGreater() {
		c = c.swapped()
	}
	if goal.pred.IsGreater() {
		goal = goal.swapped()
	}
	atMost := c.pred.NonStrict()
	return (goal.pred == c.pred || goal.pred == atMost) && IsOrdered(atMost, goal.x, c.x) && IsOrdered(atMost, c.y, goal.y)
}

// PredicateImplies returns the truth of "x goal y" for integers, if it follows from "x premise y".
func PredicateImplies(premise, goal ir.Predicate) (truth, known bool) {
	entails := func(goal ir.Predicate) bool {
		return goal == premise || premise == ir.EQ && goal.TrueWhenEqual() ||
			premise.IsStrict() && (goal == ir.NE || goal == premise.NonStrict())
	}
	truth = entails(goal)
	return truth, truth || entails(goal.Inverse())
}

// IsOrdered reports whether "x pred y" holds by how one is computed from the other. pred is [ir.ULE] or
// [ir.SLE].
func IsOrdered(pred ir.Predicate, x, y *ir.Value) bool {
	if x == y {
		return true
	}
	if order, a, b := match.MinMax(x); a != nil && order.NonStrict() == pred && (a == y || b == y) {
		return true
	}
	if order, a, b := match.MinMax(y); a != nil && order.Swapped().NonStrict() == pred && (a == x || b == x) {
		return true
	}
	noWrap := ir.NUW
	if pred == ir.SLE {
		noWrap = ir.NSW
	} else if isAtMostOperand(x, y) || isAtLeastOperand(y, x) {
		return true
	}
	xBase, xOffset := splitExactOffset(x, noWrap)
	yBase, yOffset := splitExactOffset(y, noWrap)
	if xBase == yBase {
		return pred == ir.SLE && xOffset.Sle(yOffset) || pred == ir.ULE && xOffset.Ule(yOffset)
	}
	if base, c := match.WithInt(y, ir.OpOr); base == x {
		return !c.IsNegative()
	}
	return false
}

// splitExactOffset is splitOffset for sums that keep the promise of noWrap. A constant has no base.
func splitExactOffset(v *ir.Value, noWrap ir.Flags) (base *ir.Value, offset apint.Int) {
	if c, ok := v.SplatInt(); ok {
		return nil, c
	}
	if v.Flags()&(noWrap|ir.Disjoint) != 0 {
		return splitOffset(v)
	}
	return v, apint.Zero(v.Type().Width())
}

// isAtMostOperand reports whether x is computed from y by something that cannot make it larger, unsigned.
func isAtMostOperand(x, y *ir.Value) bool {
	switch op := x.Op(); op {
	case ir.OpSub:
		return x.HasFlags(ir.NUW) && x.Operand(0) == y
	case ir.OpAnd, ir.OpLShr, ir.OpUDiv, ir.OpURem:
		return match.Other(x, op, y) != nil
	}
	return match.Call(x, intrinsic.USubSat) == y
}

// isAtLeastOperand reports whether x is computed from y by something that cannot make it smaller, unsigned.
func isAtLeastOperand(x, y *ir.Value) bool {
	switch op := x.Op(); op {
	case ir.OpOr:
		return match.Other(x, op, y) != nil
	case ir.OpAdd, ir.OpShl:
		return x.HasFlags(ir.NUW) && match.Other(x, op, y) != nil
	}
	return x.Intrinsic() == intrinsic.UAddSat && (x.Operand(0) == y || x.Operand(1) == y)
}
