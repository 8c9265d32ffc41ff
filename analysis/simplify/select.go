package simplify

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// Select simplifies a select.
func (q Query) Select(flags ir.Flags, cond, t, f *ir.Value) *ir.Value {
	if cond.IsConstant() {
		if c := fold.Select(cond, t, f); c != nil {
			return c
		}
	}
	switch {
	case cond.IsPoison():
		return ir.Poison(t.Type())
	case q.isUndef(cond) && f.IsConstant(), match.IsZero(cond), q.canStandFor(f, t, cond):
		return f
	case q.isUndef(cond), match.IsOne(cond), q.canStandFor(t, f, cond):
		return t
	case t.Op() == ir.OpAggregate && f.Op() == ir.OpAggregate && t.Type().IsVector():
		if v := ir.MapLanes(t.Type(), t, f, func(t, f *ir.Value) *ir.Value { return q.commonLane(t, f, cond) }); v != nil {
			return v
		}
	case cond.Type() == t.Type():
		if v := q.selectBooleans(cond, t, f); v != nil {
			return v
		}
	}
	if v := q.selectOnCompare(flags, cond, t, f); v != nil {
		return v
	}
	if truth, known := q.facts.ByContext(cond); known {
		return pick(truth, t, f)
	}
	return nil
}

func pick(truth bool, t, f *ir.Value) *ir.Value {
	if truth {
		return t
	}
	return f
}

// canStandFor reports whether a select on cond may give one arm in place of the other.
func (q Query) canStandFor(arm, other, cond *ir.Value) bool {
	return arm == other || other.IsPoison() || q.isUndef(other) && values.ImpliesPoison(arm, cond)
}

func (q Query) commonLane(t, f, cond *ir.Value) *ir.Value {
	if q.canStandFor(t, f, cond) {
		return t
	}
	return when(q.canStandFor(f, t, cond), f)
}

// selectBooleans simplifies a select whose arms have the type of its condition.
func (q Query) selectBooleans(cond, t, f *ir.Value) *ir.Value {
	// settled returns the constant that an arm is whenever it is picked, or else the arm.
	settled := func(arm *ir.Value, picked bool) *ir.Value {
		if !arm.IsConstant() {
			if truth, known := q.given(cond, picked, arm); known {
				return ir.ConstBool(arm.Type(), truth)
			}
		}
		return arm
	}
	switch t, f := settled(t, true), settled(f, false); {
	case t == f:
		return t
	case match.IsOne(t) && match.IsOne(f), match.IsZero(t) && match.IsZero(f):
		return ir.ConstBool(t.Type(), match.IsOne(t))
	case match.IsOne(t) && match.IsZero(f):
		return cond
	case match.IsZero(t) && match.IsOne(f) && match.Not(cond) != nil:
		return match.Not(cond)
	}
	// An arm can stand for the whole if it has the other arm's value whenever that is picked.
	covers := func(arm, other *ir.Value, otherPicked bool) bool {
		if !other.IsOne() && !other.IsZero() {
			return false
		}
		truth, known := values.Implied(cond, otherPicked, arm)
		if !known {
			var picked bool
			picked, known = values.Implied(arm, other.IsZero(), cond)
			truth, known = other.IsOne(), known && picked != otherPicked
		}
		return known && truth == other.IsOne() && values.ImpliesPoison(arm, cond)
	}
	switch {
	case covers(t, f, false):
		return t
	case covers(f, t, true):
		return f
	case match.IsZero(f):
		return match.EitherWay(cond, t, func(x, y *ir.Value) *ir.Value { return resolvent(x, y, false) })
	case t.IsOne():
		return match.EitherWay(cond, f, func(x, y *ir.Value) *ir.Value { return resolvent(x, y, true) })
	}
	return nil
}

// resolvent returns a for (a && b) || (a && !b), or without ofAnds for (a || b) && (a || !b).
func resolvent(x, y *ir.Value, ofAnds bool) *ir.Value {
	x0, x1 := match.Both(x, ofAnds)
	y0, y1 := match.Both(y, ofAnds)
	if x0 == nil || y0 == nil {
		return nil
	}
	return match.EitherWay(x0, x1, func(a, b *ir.Value) *ir.Value {
		return when(y0 == a && match.Not(y1) == b || y1 == a && match.Not(y0) == b, a)
	})
}

func (q Query) selectOnCompare(flags ir.Flags, cond, t, f *ir.Value) *ir.Value {
	if cond.Op() == ir.OpFCmp {
		return q.selectOnFloats(flags, cond, t, f)
	}
	if x, bits, whenClear := bitTest(cond); x != nil {
		if v := selectOnBits(x, bits, pick(whenClear, t, f), pick(whenClear, f, t)); v != nil {
			return v
		}
	}
	pred, x, y := match.Compare(cond, true)
	if x == nil {
		return q.selectOnConnective(cond, t, f)
	}
	if v := selectOfMinMax(pred, x, y, t, f); v != nil {
		return v
	}
	if v := selectOfMinMax(pred.Inverse(), x, y, f, t); v != nil {
		return v
	}
	if c, ok := y.SplatInt(); ok && !pred.IsEquality() {
		// An order that leaves out one value is an inequality.
		if only, ok := constrange.Region(pred.Inverse(), c).Single(); ok {
			pred, y = ir.NE, ir.ConstAPInt(x.Type(), only)
		}
	}
	if !pred.IsEquality() {
		return nil
	}
	return q.selectOnEquality(x, y, pick(pred == ir.EQ, t, f), pick(pred == ir.EQ, f, t))
}

// selectOnConnective simplifies "x == y && … ? x : y" and its inverse, which are always y.
func (q Query) selectOnConnective(cond, t, f *ir.Value) *ir.Value {
	if !t.Type().Scalar().IsInt() {
		return nil
	}
	for _, truth := range [...]bool{true, false} {
		if a, _ := match.Both(cond, truth); a != nil {
			if equal, known := values.ImpliedCompare(cond, truth, ir.EQ, t, f); equal && known && cond.Op() != ir.OpSelect {
				return pick(truth, f, t)
			}
		}
	}
	return nil
}

// bitTest returns x and bits if cond tests x & bits for zero, and its truth when that is so.
func bitTest(cond *ir.Value) (x *ir.Value, bits apint.Int, whenClear bool) {
	if x := match.Unary(cond, ir.OpTrunc); x != nil {
		return x, apint.One(x.Type().Width()), false
	}
	pred, x, y := match.Compare(cond, true)
	if x == nil {
		return nil, bits, false
	}
	c, ok := y.SplatInt()
	if !ok {
		return nil, bits, false
	}
	if !pred.IsEquality() && !pred.IsStrict() && !c.Eq(limit(pred.Strict().Swapped(), c.Width())) {
		if pred = pred.Strict(); pred.IsLess() {
			c = c.Inc()
		} else {
			c = c.Dec()
		}
	}
	switch {
	case pred.IsEquality() && c.IsZero():
		x, bits = match.WithInt(x, ir.OpAnd)
		return x, bits, pred == ir.EQ
	case pred == ir.SLT && c.IsZero(), pred == ir.SGT && c.IsAllOnes():
		bits, whenClear = apint.MinSigned(c.Width()), pred == ir.SGT
	case pred == ir.ULT && c.IsPowerOfTwo():
		bits, whenClear = c.Neg(), true
	case pred == ir.UGT && c.IsMask():
		bits = c.Not()
	default:
		return nil, bits, false
	}
	if wide := match.Unary(x, ir.OpTrunc); wide != nil {
		return wide, bits.ZExt(wide.Type().Width()), whenClear
	}
	return x, bits, whenClear
}

// selectOnBits simplifies a choice between x and x with the very bits that are tested cleared or set.
func selectOnBits(x *ir.Value, bits apint.Int, ifClear, ifSet *ir.Value) *ir.Value {
	changed := pick(ifClear == x, ifSet, ifClear)
	if ifClear != x && ifSet != x || !changed.Op().IsBitwise() || changed.Operand(0) != x {
		return nil
	}
	switch c, ok := changed.Operand(1).SplatInt(); {
	case ok && changed.Op() == ir.OpAnd && c.Eq(bits.Not()):
		return ifSet
	case ok && changed.Op() == ir.OpOr && c.Eq(bits) && bits.IsPowerOfTwo():
		return when(ifClear == x || !changed.HasFlags(ir.Disjoint), ifClear)
	}
	return nil
}

// selectOfMinMax simplifies "x pred y ? x : m", where m is a minimum or maximum of x and y.
func selectOfMinMax(pred ir.Predicate, x, y, t, m *ir.Value) *ir.Value {
	if t == y {
		pred, x, y = pred.Swapped(), y, x
	}
	order, a, b := match.MinMax(m)
	if t != x || m.Op() != ir.OpCall || !(a == x && b == y || a == y && b == x) {
		return nil
	}
	if pred == ir.EQ || pred.Strict() == order {
		return when(!m.HasPoisonAnnotations(), m)
	}
	return when(pred == ir.NE || pred.Strict() == order.Swapped(), x)
}

// selectOnEquality simplifies "x == y ? same : other" to other, if that covers the equal case too.
func (q Query) selectOnEquality(x, y, same, other *ir.Value) *ir.Value {
	if match.IsZero(y) && isShiftByZero(x, same, other) {
		return other
	}
	q, ok := q.WithoutUndef().deeper()
	if !ok {
		return nil
	}
	if v := match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value { return q.selectGiven(x, y, same, other) }); v != nil {
		return v
	}
	// If a | b is 0, or a & b is -1, then so is each.
	if x.Op() == ir.OpOr && y.IsZero() || x.Op() == ir.OpAnd && y.IsAllOnes() {
		return match.EitherWay(x.Operand(0), x.Operand(1), func(a, _ *ir.Value) *ir.Value { return q.selectGiven(a, y, same, other) })
	}
	return nil
}

// isShiftByZero reports whether rotated is same rotated by the amount, so that they agree if that is zero.
func isShiftByZero(amount, same, rotated *ir.Value) bool {
	id := rotated.Intrinsic()
	return (id == intrinsic.FShl || id == intrinsic.FShr) && !rotated.HasPoisonAnnotations() &&
		rotated.Operand(0) == same && rotated.Operand(1) == same && rotated.Operand(2) == amount
}

// selectGiven returns other if, with old replaced by with, it is what same is or refines that.
func (q Query) selectGiven(old, with, same, other *ir.Value) *ir.Value {
	if old.IsConstant() || with.ContainsUndef() || with.ContainsPoison() {
		return nil
	}
	if t := old.Type().Scalar(); t.IsPointer() && origin(old) != origin(with) && (!with.IsZero() || old.Function().NullIsValid(t.AddrSpace())) {
		return nil // equal addresses need not have equal provenance
	}
	exact, refined := q.replacing(other, old, with, false), q.replacing(same, old, with, true)
	return when(pick(exact != nil, exact, other) == pick(refined != nil, refined, same), other)
}

// selectOnFloats simplifies a select on the equality of floats, which are interchangeable unless zero.
func (q Query) selectOnFloats(flags ir.Flags, cond, t, f *ir.Value) *ir.Value {
	pred, x, y := cond.Predicate(), cond.Operand(0), cond.Operand(1)
	if cond.HasFlags(ir.NoNaNs) && (pred == ir.FloatUEQ || pred == ir.FloatONE) {
		pred ^= ir.FloatUNO
	}
	if pred != ir.FloatOEQ && pred != ir.FloatUNE {
		return nil
	}
	same, other := pick(pred == ir.FloatOEQ, t, f), pick(pred == ir.FloatOEQ, f, t)
	if flags.Has(ir.NoSignedZeros) && (t == x && f == y || t == y && f == x) {
		return other
	}
	return match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value {
		if !y.IsConstant() || !q.facts.NeverIn(y, ir.FPZero|ir.FPSubnormal|ir.FPNaN) || !y.Type().Format().HasArithmetic() {
			return nil
		}
		return q.WithoutUndef().selectGiven(x, y, same, other)
	})
}
