package instcombine

// A connective is an and or an or of conditions. A logical one is written as a select, and does not
// pass on the poison of its second operand when the first decides.

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/internal/truthtable"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// connective returns the operands of a connective, or nil.
func connective(v *ir.Value) (x, y *ir.Value, isAnd bool) {
	if x, y = match.LogicalAnd(v); x != nil {
		return x, y, true
	}
	x, y = match.LogicalOr(v)
	return x, y, false
}

// connect makes a connective that is logical if like is.
func (c *combiner) connect(like *ir.Value, isAnd bool, x, y *ir.Value) *ir.Value {
	switch {
	case like.Op() != ir.OpSelect:
		return c.binary(pick(isAnd, ir.OpAnd, ir.OpOr), 0, x, y)
	case isAnd:
		return c.choose(x, y, ir.Zero(x.Type()))
	}
	return c.choose(x, ir.AllOnes(x.Type()), y)
}

// makeBitwise turns a logical connective whose second operand brings no poison of its own into a bitwise one.
func (c *combiner) makeBitwise(v *ir.Value) *ir.Value {
	if x, y, isAnd := connective(v); x != nil && (values.ImpliesPoison(y, x) || c.facts.NeverPoison(y)) {
		return c.b.Binary(pick(isAnd, ir.OpAnd, ir.OpOr), x, y)
	}
	return nil
}

// joinConditions makes one test of two that a connective, or two nested ones, join.
func (c *combiner) joinConditions(v *ir.Value) *ir.Value {
	x, y, isAnd := connective(v)
	if x == nil {
		return nil
	}
	if joined := c.join(x, y, isAnd, v.Op() == ir.OpSelect); joined != nil {
		return joined
	}
	if a, b := match.Both(x, isAnd); a != nil && x.HasOneUse() {
		like := pick(v.Op() == ir.OpSelect, v, x)
		if joined := c.join(a, y, isAnd, like.Op() == ir.OpSelect); joined != nil {
			return c.connect(x, isAnd, joined, b)
		}
		if joined := c.join(b, y, isAnd, v.Op() == ir.OpSelect); joined != nil {
			return c.connect(x, isAnd, a, joined)
		}
	}
	if a, b := match.Both(y, isAnd); a != nil && y.HasOneUse() {
		like := pick(v.Op() == ir.OpSelect, v, y)
		if joined := c.join(x, a, isAnd, v.Op() == ir.OpSelect); joined != nil {
			return c.connect(like, isAnd, joined, b)
		}
		if joined := c.join(x, b, isAnd, like.Op() == ir.OpSelect); joined != nil {
			return c.connect(like, isAnd, joined, a)
		}
	}
	return nil
}

// join returns one test for "x and y" or "x or y", or nil. With guarded, it is poison only if x is.
// An or is joined as the inverse of the and of the inverses.
func (c *combiner) join(x, y *ir.Value, isAnd, guarded bool) *ir.Value {
	if isFloatTest(x) && isFloatTest(y) {
		return c.joinFloatTests(x, y, pick(isAnd, ir.OpAnd, ir.OpOr))
	}
	if !isIntegerTest(x) || !isIntegerTest(y) {
		return nil
	}
	if joined := c.joinOrders(x, y, pick(isAnd, ir.OpAnd, ir.OpOr)); joined != nil {
		return joined
	}
	if joined := c.joinRanges(x, y, isAnd); joined != nil {
		return joined
	}
	if joined := c.joinMasks(x, y, isAnd); joined != nil || guarded {
		return joined
	}
	return c.joinParts(x, y, isAnd)
}

func isFloatTest(v *ir.Value) bool {
	return v.Op() == ir.OpFCmp || v.Intrinsic() == intrinsic.IsFPClass
}

func isIntegerTest(v *ir.Value) bool { return v.Op() == ir.OpICmp || v.Op() == ir.OpTrunc }

// Outcomes of comparing two integers, of which a predicate accepts a set.
const (
	less = 1 << iota
	equal
	greater
)

func outcomes(p ir.Predicate) int {
	return pick(p.IsLess() || p == ir.NE, less, 0) | pick(p.TrueWhenEqual(), equal, 0) | pick(p.IsGreater() || p == ir.NE, greater, 0)
}

// predicateOn returns y's predicate for x's operands, if they have the same ones.
func predicateOn(x, y *ir.Value) (p ir.Predicate, ok bool) {
	switch {
	case x.Op() != y.Op() || !x.Op().IsCompare():
	case x.Operand(0) == y.Operand(0) && x.Operand(1) == y.Operand(1):
		return y.Predicate(), true
	case x.Operand(0) == y.Operand(1) && x.Operand(1) == y.Operand(0):
		return y.Predicate().Swapped(), true
	}
	return 0, false
}

// joinOrders joins two comparisons of the same operands by and, or or xor.
func (c *combiner) joinOrders(x, y *ir.Value, op ir.Opcode) *ir.Value {
	q, ok := predicateOn(x, y)
	if !ok {
		return nil
	}
	p := x.Predicate()
	if p.IsFloat() {
		return c.compare(truthtable.Apply(op, p, q), x.Operand(0), x.Operand(1))
	}
	if p.IsSigned() && q.IsUnsigned() || p.IsUnsigned() && q.IsSigned() {
		return nil
	}
	set := truthtable.Apply(op, uint8(outcomes(p)), uint8(outcomes(q)))
	if set == 0 || set == less|equal|greater {
		return ir.ConstBool(x.Type(), set != 0)
	}
	joined := [...]ir.Predicate{less: ir.ULT, equal: ir.EQ, less | equal: ir.ULE, greater: ir.UGT, less | greater: ir.NE, equal | greater: ir.UGE}[set]
	return c.compare(pick(p.IsSigned() || q.IsSigned(), joined.Signed(), joined), x.Operand(0), x.Operand(1))
}

// rangeTest returns the value that cond tests against constants, and where that is when cond has the
// given truth. It looks through an added constant unless the value is keep.
func rangeTest(cond *ir.Value, truth bool, keep *ir.Value) (x *ir.Value, r constrange.Range) {
	pred, x, y := match.Compare(cond, truth)
	if x == nil {
		return nil, r
	}
	k, ok := match.Int(y)
	if !ok {
		return nil, r
	}
	r = constrange.Region(pred, k)
	if x == keep {
		return x, r
	}
	if base, offset := match.WithInt(x, ir.OpAdd); base != nil {
		return base, r.Offset(offset.Neg())
	}
	if base, mask := match.WithInt(x, ir.OpAnd); base != nil && pred.IsEquality() && mask.IsNegatedPowerOfTwo() && k.IsSubsetOf(mask) {
		r = constrange.New(k, k.Sub(mask))
		return base, pick(pred == ir.EQ, r, r.Inverse())
	}
	return x, r
}

// rangeTests is rangeTest for two conditions on one value.
func rangeTests(a, b *ir.Value, truth bool) (x *ir.Value, r, s constrange.Range) {
	for _, keep := range [...]*ir.Value{a.Operand(0), b.Operand(0), nil} {
		x, r := rangeTest(a, truth, keep)
		if y, s := rangeTest(b, truth, keep); x == y {
			return x, r, s
		}
	}
	return nil, r, s
}

func (c *combiner) joinRanges(a, b *ir.Value, isAnd bool) *ir.Value {
	x, r, s := rangeTests(a, b, !isAnd)
	if x == nil {
		return nil
	}
	union, ok := r.ExactUnion(s)
	if !ok {
		// Two ranges of one size that differ in one bit are one range once that is cleared.
		bit := r.Lower().Xor(s.Lower())
		if !a.HasOneUse() || !b.HasOneUse() || r.IsWrapped() || s.IsWrapped() || !bit.IsPowerOfTwo() ||
			!bit.Eq(r.Upper().Dec().Xor(s.Upper().Dec())) || !r.Span().Eq(s.Span()) {
			return nil
		}
		x, union = c.withInt(ir.OpAnd, x, bit.Not()), pick(r.Lower().Ult(s.Lower()), r, s)
	}
	return c.testRange(x, pick(isAnd, union.Inverse(), union))
}

// testRange returns the condition that x is in r.
func (c *combiner) testRange(x *ir.Value, r constrange.Range) *ir.Value {
	pred, bound, offset := r.Comparison()
	return c.compareWith(pred, c.withInt(ir.OpAdd, x, offset), bound)
}

// A maskTest is the condition that x & mask is value, or that it is not.
type maskTest struct {
	x           *ir.Value
	mask, value apint.Int
	holds       bool
}

// maskTestOf returns the test that cond is when it has the given truth. Its x is nil if there is none.
func maskTestOf(cond *ir.Value, truth bool) (t maskTest) {
	if cond.Op() == ir.OpTrunc {
		t = maskTest{x: cond.Operand(0), mask: apint.One(cond.Operand(0).Type().Width()), holds: truth}
		t.value = t.mask
	} else if x, r := rangeTest(cond, truth, cond.Operand(0)); x != nil {
		for _, holds := range [...]bool{false, true} {
			r := pick(holds, r, r.Inverse())
			if size := r.Upper().Sub(r.Lower()); size.IsPowerOfTwo() && r.Lower().IsSubsetOf(size.Neg()) {
				t = maskTest{x, size.Neg(), r.Lower(), holds}
			}
		}
	}
	if t.x == nil {
		return t
	}
	if x := match.Unary(t.x, ir.OpTrunc); x != nil {
		t.x, t.mask, t.value = x, t.mask.ZExt(x.Type().Width()), t.value.ZExt(x.Type().Width())
	}
	if x, mask := match.WithInt(t.x, ir.OpAnd); x != nil && t.value.IsSubsetOf(mask) {
		t.x, t.mask = x, t.mask.And(mask)
	}
	if !t.holds && t.mask.IsPowerOfTwo() {
		t.value, t.holds = t.value.Xor(t.mask), true
	}
	return t
}

func (c *combiner) testMask(t maskTest) *ir.Value {
	return c.compareWith(pick(t.holds, ir.EQ, ir.NE), c.withInt(ir.OpAnd, t.x, t.mask), t.value)
}

func (c *combiner) joinMasks(x, y *ir.Value, isAnd bool) *ir.Value {
	s, t := maskTestOf(x, isAnd), maskTestOf(y, isAnd)
	if s.x == nil || s.x != t.x || !s.holds && !t.holds {
		return nil
	}
	if !s.holds {
		s, t = t, s
	}
	conflict, extra := s.value.Xor(t.value).Intersects(s.mask.And(t.mask)), t.mask.AndNot(s.mask)
	switch {
	case t.holds && conflict, !t.holds && !conflict && extra.IsZero():
		return ir.ConstBool(x.Type(), !isAnd)
	case t.holds:
		s.mask, s.value = s.mask.Or(t.mask), s.value.Or(t.value)
	case conflict:
	case extra.IsPowerOfTwo():
		s.mask, s.value = s.mask.Or(extra), s.value.Or(extra.AndNot(t.value))
	default:
		return nil
	}
	s.holds = isAnd
	return c.testMask(s)
}

// A field is some adjacent bits of a value.
type field struct {
	of          *ir.Value
	first, size int
}

// fieldIn returns the field that v extracts. Its value is nil if there is none.
func fieldIn(v *ir.Value) field {
	if !soleUse(v, ir.OpTrunc) {
		return field{}
	}
	x, size := v.Operand(0), v.Type().Width()
	if n, ok := shiftAmount(x); ok && soleUse(x, ir.OpLShr) && n+size <= x.Type().Width() {
		return field{x.Operand(0), n, size}
	}
	return field{x, 0, size}
}

// joinParts compares two neighbouring fields of two values at once.
func (c *combiner) joinParts(x, y *ir.Value, isAnd bool) *ir.Value {
	p, a, b := match.Compare(x, isAnd)
	q, d, e := match.Compare(y, isAnd)
	if p != ir.EQ || q != ir.EQ || !x.HasOneUse() || !y.HasOneUse() {
		return nil
	}
	low, high := [2]field{fieldIn(a), fieldIn(b)}, [2]field{fieldIn(d), fieldIn(e)}
	if low[0].of != high[0].of {
		high[0], high[1] = high[1], high[0]
	}
	if low[0].first > high[0].first {
		low, high = high, low
	}
	for i := range low {
		if low[i].of == nil || low[i].of != high[i].of || low[i].first+low[i].size != high[i].first {
			return nil
		}
	}
	extract := func(f field) *ir.Value {
		t := f.of.Type()
		shifted := c.binary(ir.OpLShr, 0, f.of, ir.ConstInt(t, int64(f.first)))
		return c.cast(ir.OpTrunc, shifted, t.WithScalar(t.Module().Int(f.size+high[0].size)))
	}
	return c.compare(pick(isAnd, ir.EQ, ir.NE), extract(low[0]), extract(low[1]))
}

// joinDiffering makes one test of the xor of two.
func (c *combiner) joinDiffering(v *ir.Value) *ir.Value {
	a, b := v.Operand(0), v.Operand(1)
	if isFloatTest(a) && isFloatTest(b) {
		return c.joinFloatTests(a, b, ir.OpXor)
	}
	if !a.Op().IsCompare() || !b.Op().IsCompare() {
		return nil
	}
	if joined := c.joinOrders(a, b, ir.OpXor); joined != nil {
		return joined
	}
	if x, r, s := rangeTests(a, b, true); x != nil && (a.HasOneUse() || b.HasOneUse()) {
		union, isUnion := r.ExactUnion(s)
		common, isCommon := r.ExactIntersect(s)
		if either, ok := union.ExactIntersect(common.Inverse()); ok && isUnion && isCommon {
			return c.testRange(x, either)
		}
	}
	return nil
}
