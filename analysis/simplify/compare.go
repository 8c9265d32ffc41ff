package simplify

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/knownbits"
)

// Compare simplifies an icmp or fcmp.
func (q Query) Compare(pred ir.Predicate, flags ir.Flags, x, y *ir.Value) *ir.Value {
	if x.IsConstant() {
		if !y.IsConstant() {
			pred, x, y = pred.Swapped(), y, x
		} else if c := fold.Compare(pred, flags, x, y); c != nil && !q.mayFlush(x) {
			return c
		}
	}
	if x.IsPoison() || y.IsPoison() {
		return ir.Poison(boolType(x))
	}
	deciding := q
	if !q.noUndef {
		deciding.facts = q.facts.PickingUndef()
	}
	var truth, known bool
	if pred.IsFloat() {
		truth, known = deciding.decideFloats(pred, flags, x, y)
	} else if pred.IsEquality() && q.isUndef(y) {
		return ir.Undef(boolType(x))
	} else {
		truth, known = deciding.decide(pred, x, y)
	}
	if !known && q.depth == 0 {
		truth, known = q.facts.CompareByContext(pred, x, y)
	}
	if known {
		return ir.ConstBool(boolType(x), truth)
	}
	if pred.IsInt() {
		if v := q.compareOperands(pred, x, y); v != nil {
			return v
		}
	}
	return q.compareIndirectly(pred, x, y)
}

// decide returns the outcome of an icmp, if it is certain.
func (q Query) decide(pred ir.Predicate, x, y *ir.Value) (truth, known bool) {
	switch {
	case x == y || q.isUndef(y):
		return pred.TrueWhenEqual(), true
	case match.IsZero(y):
		return q.decideWithZero(pred, x)
	case !x.Type().Scalar().IsInt():
		return q.decidePointers(pred, x, y)
	}
	if yRange := q.facts.Range(y); !yRange.IsFull() {
		if truth, known = q.facts.Range(x).Compare(pred, yRange); known {
			return truth, true
		}
	}
	if c, ok := match.Int(y); ok {
		if truth, known = q.facts.KnownBits(x).Compare(pred, knownbits.Constant(c)); known || !pred.IsEquality() {
			return truth, known
		}
		return pred == ir.NE, q.cannotBe(x, c)
	}
	if pred.IsEquality() {
		if q.facts.AreUnequal(x, y) {
			return pred == ir.NE, true
		}
	} else if truth, known = q.decideByOrder(pred, x, y); known {
		return truth, true
	}
	if truth, known = q.decideByOperand(pred, x, y); known {
		return truth, true
	}
	return q.decideByOperand(pred.Swapped(), y, x)
}

func (q Query) decideWithZero(pred ir.Predicate, x *ir.Value) (truth, known bool) {
	switch pred {
	case ir.ULT, ir.UGE:
		return pred == ir.UGE, true
	case ir.EQ, ir.ULE, ir.NE, ir.UGT:
		if q.facts.IsNonZero(x) {
			return !pred.TrueWhenEqual(), true
		}
	}
	if !x.Type().Scalar().IsInt() {
		return false, false
	}
	zero := constrange.Single(apint.Zero(x.Type().Width()))
	if pred.IsEquality() {
		return q.facts.Range(x).Compare(pred, zero)
	}
	r := q.facts.TightRange(x, true)
	if r.SMin().IsZero() && (pred == ir.SGT || pred == ir.SLE) && q.facts.IsNonZero(x) {
		return pred == ir.SGT, true
	}
	return r.Compare(pred, zero)
}

// cannotBe reports whether x differs from c for a reason that neither its range nor its bits show.
func (q Query) cannotBe(x *ir.Value, c apint.Int) bool {
	if base, factor := match.WithInt(x, ir.OpMul); base != nil && !factor.IsZero() {
		return x.HasFlags(ir.NUW) && !c.URem(factor).IsZero() || x.HasFlags(ir.NSW) && !c.SRem(factor).IsZero()
	}
	return c.OnesCount() > 1 && x.Op() == ir.OpShl && q.facts.IsPowerOfTwo(x, true) ||
		x.Op() == ir.OpSelect && q.facts.AreUnequal(x, ir.ConstAPInt(x.Type(), c))
}

// decideByOrder decides an order between values of which one is known to be at most the other.
func (q Query) decideByOrder(pred ir.Predicate, x, y *ir.Value) (truth, known bool) {
	if pred.IsGreater() {
		pred, x, y = pred.Swapped(), y, x
	}
	atMost := pred.NonStrict()
	if pred.IsStrict() {
		if isAtMost(atMost, y, x, 0) {
			return false, true
		}
		return true, isAtMost(atMost, x, y, 0) && q.facts.AreUnequal(x, y)
	}
	if isAtMost(atMost, x, y, 0) {
		return true, true
	}
	return false, isAtMost(atMost, y, x, 0) && q.facts.AreUnequal(x, y)
}

// isAtMost is [values.IsOrdered] along a short chain of values.
func isAtMost(pred ir.Predicate, x, y *ir.Value, depth int) bool {
	if values.IsOrdered(pred, x, y) {
		return true
	}
	// Any minimum or maximum of a and b is one of them.
	if xOrder, a, b := match.MinMax(x); a != nil {
		yOrder, c, d := match.MinMax(y)
		if (a == c && b == d || a == d && b == c) && (xOrder == pred.Strict() || yOrder == pred.Strict().Swapped()) {
			return true
		}
	}
	if depth == 2 {
		return false
	}
	for _, between := range [...]*ir.Value{operandOf(x, 0), operandOf(x, 1), operandOf(x, 2)} {
		if between != nil && values.IsOrdered(pred, x, between) && isAtMost(pred, between, y, depth+1) {
			return true
		}
	}
	for _, between := range [...]*ir.Value{operandOf(y, 0), operandOf(y, 1), operandOf(y, 2)} {
		if between != nil && values.IsOrdered(pred, between, y) && isAtMost(pred, x, between, depth+1) {
			return true
		}
	}
	return false
}

// operandOf returns operand i of an instruction, if there is one and it has the instruction's type.
func operandOf(v *ir.Value, i int) *ir.Value {
	if v.IsInstruction() && i < v.NumOperands() && v.Operand(i).Type() == v.Type() {
		return v.Operand(i)
	}
	return nil
}

// decideByOperand decides a comparison of x with a value y that x is computed from.
func (q Query) decideByOperand(pred ir.Predicate, x, y *ir.Value) (truth, known bool) {
	switch op := x.Op(); op {
	case ir.OpURem:
		if x.Operand(1) == y && (!pred.IsSigned() || q.facts.IsNonNegative(y)) {
			return values.PredicateImplies(ir.ULT, pred.Unsigned())
		}
	case ir.OpOr:
		if other := match.Other(x, op, y); other != nil && (pred == ir.SLT || pred == ir.SGE) {
			if q.facts.IsNegative(y) || q.facts.IsNonNegative(other) {
				return pred == ir.SGE, true
			}
			return pred == ir.SLT, q.facts.IsNonNegative(y) && q.facts.IsNegative(other)
		}
	case ir.OpLShr, ir.OpUDiv:
		return q.decideQuotient(pred, x, y)
	case ir.OpSub:
		// c - y and y differ in their lowest bit if c is odd.
		if x.Operand(1) == y && pred.IsEquality() {
			return pred == ir.NE, match.IsInt(x.Operand(0), func(c apint.Int) bool { return c.Bit(0) })
		}
	case ir.OpZExt:
		if match.Unary(y, ir.OpSExt) == x.Operand(0) {
			if pred.IsSigned() {
				return values.PredicateImplies(ir.SGE, pred)
			}
			return values.PredicateImplies(ir.ULE, pred)
		}
	}
	return false, false
}

// decideQuotient compares y / c with y, and (y × d) / c with y. x is a udiv or lshr.
func (q Query) decideQuotient(pred ir.Predicate, x, y *ir.Value) (truth, known bool) {
	scale := func(v *ir.Value) (c apint.Int, ok bool) {
		if c, ok = match.Int(v.Operand(1)); ok && v.Op().IsShift() {
			c = apint.One(c.Width()).Shl(c.Limited(c.Width()))
		}
		return c, ok
	}
	c, ok := scale(x)
	if dividend := x.Operand(0); ok && dividend == y && !c.IsOne() && q.facts.IsNonZero(y) {
		return values.PredicateImplies(ir.ULT, pred)
	} else if ok && (dividend.Op() == ir.OpMul || dividend.Op() == ir.OpShl) && dividend.Operand(0) == y {
		if d, ok := scale(dividend); ok && d.Ule(c) {
			return values.PredicateImplies(ir.ULE, pred)
		}
	}
	return false, false
}

// compareOperands simplifies an icmp by way of an equivalent one on operands of x and y.
func (q Query) compareOperands(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	if x.Type().Width() == 1 && x.Type().Scalar().IsInt() {
		return compareBooleans(pred, x, y)
	}
	q, ok := q.deeper()
	if !ok {
		return nil
	}
	if x.Op().IsCast() {
		return q.compareCasts(pred, x, y)
	}
	if v := q.compareWithPart(pred, x, y); v != nil {
		return v
	}
	if v := q.compareWithPart(pred.Swapped(), y, x); v != nil {
		return v
	}
	if x.Op() == y.Op() && x.Op().IsBinary() {
		return q.compareAlike(pred, x, y)
	}
	return nil
}

func compareBooleans(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	if c, ok := match.Int(y); ok {
		if constrange.Region(pred, c).Contains(apint.FromBool(true)) {
			return x
		}
		return match.Not(x)
	}
	if pred == ir.UGE || pred == ir.SLE {
		x, y = y, x
	} else if pred != ir.ULE && pred != ir.SGE {
		return nil
	}
	truth, known := values.Implied(x, true, y)
	return when(truth && known, ir.ConstBool(x.Type(), true))
}

func (q Query) compareCasts(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	op, source := x.Op(), x.Operand(0)
	from := source.Type()
	var back ir.Opcode
	switch {
	case op == ir.OpPtrToInt && from.Width() == x.Type().Width() && from.Width() == from.IndexType().Width() && !from.IsNonIntegral():
		back = ir.OpIntToPtr
	case op == ir.OpZExt:
		pred, back = pred.Unsigned(), ir.OpTrunc
	case op == ir.OpSExt:
		back = ir.OpTrunc
	default:
		return nil
	}
	if y.Op() == op && y.Operand(0).Type() == from {
		return q.Compare(pred, 0, source, y.Operand(0))
	}
	if y.IsPlainConstant() {
		if c := fold.Cast(back, 0, y, from); c != nil && fold.Cast(op, 0, c, y.Type()) == y {
			return q.Compare(pred, 0, source, c)
		}
	}
	return nil
}

// keepsOrder reports whether the flags of an add or shl let pred see through it.
func keepsOrder(v *ir.Value, pred ir.Predicate) bool {
	return pred.IsEquality() && v.Op() == ir.OpAdd || v.HasFlags(noWrapFlag(pred.IsSigned()))
}

// compareWithPart simplifies a comparison of y with y + a, or with the minimum or maximum of y and a.
func (q Query) compareWithPart(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	if a := match.Other(x, ir.OpAdd, y); a != nil && keepsOrder(x, pred) {
		return q.Compare(pred, 0, a, ir.Zero(a.Type()))
	}
	order, a, b := match.MinMax(x)
	if b == y {
		a, b = b, a
	}
	if a != y || !pred.IsEquality() && pred.IsSigned() != order.IsSigned() {
		return nil
	}
	// The result is y exactly if y is not beaten by b.
	switch pred {
	case ir.EQ, order.Inverse():
		pred = order.NonStrict()
	case ir.NE, order:
		pred = order.Swapped()
	default:
		return nil
	}
	if x.Op() == ir.OpSelect && isCompare(x.Operand(0), pred, y, b) {
		return x.Operand(0)
	}
	return q.Compare(pred, 0, y, b)
}

// compareAlike simplifies a comparison of two operations of one kind that share an operand.
func (q Query) compareAlike(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	op := x.Op()
	if op == ir.OpAdd && keepsOrder(x, pred) && keepsOrder(y, pred) {
		return match.EitherWay(x.Operand(0), x.Operand(1), func(shared, a *ir.Value) *ir.Value {
			if b := match.Other(y, op, shared); b != nil {
				return q.Compare(pred, 0, a, b)
			}
			return nil
		})
	}
	shared := x.Flags() & y.Flags()
	if x.Operand(1) != y.Operand(1) {
		if op == ir.OpShl && x.Operand(0) == y.Operand(0) && shared.Has(ir.NUW) && (!pred.IsSigned() || shared.Has(ir.NSW) && q.facts.IsNonNegative(x.Operand(0))) &&
			q.facts.IsNonZero(x.Operand(0)) {
			return q.Compare(pred.Unsigned(), 0, x.Operand(1), y.Operand(1))
		}
		return nil
	}
	monotonic := false
	switch op {
	case ir.OpUDiv, ir.OpLShr:
		monotonic = shared.Has(ir.Exact) && !pred.IsSigned()
	case ir.OpSDiv:
		monotonic = shared.Has(ir.Exact) && pred.IsEquality()
	case ir.OpAShr:
		monotonic = shared.Has(ir.Exact)
	case ir.OpShl:
		monotonic = shared.Has(ir.NSW) || shared.Has(ir.NUW) && !pred.IsSigned()
	}
	if !monotonic {
		return nil
	}
	return q.Compare(pred, 0, x.Operand(0), y.Operand(0))
}
