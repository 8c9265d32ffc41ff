package values

import (
	"math/bits"

	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/knownbits"
)

// findBits is [Query.KnownBits] of what is no constant.
func (q Query) findBits(v *ir.Value) knownbits.Bits {
	k := knownbits.Unknown(v.Type().Width())
	if inner, ok := q.deeper(v); ok {
		k = inner.operationBits(v, k)
	}
	if v.Type().IsPointer() {
		k = k.Refine(alignedBits(k.Width(), v.KnownAlign()))
		if assumed := q.assumed(v, "align"); bits.OnesCount64(assumed) == 1 {
			k = k.Refine(alignedBits(k.Width(), ir.Align(assumed)))
		}
	} else if mayDeclareRange(v) {
		if r, ok := DeclaredRange(v); ok {
			k = k.Refine(r.KnownBits())
		}
	}
	q.eachCondition(v, func(cond *ir.Value, truth bool) { k = k.Refine(bitsFromCondition(v, cond, truth, 0)) })
	return k
}

// MaskIsZero reports whether v has none of the bits in mask.
func (q Query) MaskIsZero(v *ir.Value, mask apint.Int) bool {
	return mask.IsSubsetOf(q.KnownBits(v).Zero)
}

// IsNonNegative reports whether the sign bit of an integer is clear.
func (q Query) IsNonNegative(v *ir.Value) bool { return q.KnownBits(v).IsNonNegative() }

// IsNegative reports whether the sign bit of an integer is set.
func (q Query) IsNegative(v *ir.Value) bool { return q.KnownBits(v).IsNegative() }

// Align returns the alignment that a pointer is known to have.
func (q Query) Align(pointer *ir.Value) ir.Align {
	return ir.Align(1) << min(q.KnownBits(pointer).MinTrailingZeros(), 32)
}

// AreDisjoint reports whether two integers have no set bit in common.
func (q Query) AreDisjoint(x, y *ir.Value) bool {
	if q.masksOut(x, y) || q.masksOut(y, x) {
		return true
	}
	// If nothing is known of y, x would have to be zero, and would have been simplified.
	ky := q.KnownBits(y)
	return (!ky.IsUnknown() || x.IsConstant()) && q.KnownBits(x).Disjoint(ky)
}

// masksOut reports whether x is ~m or a & ~m, while y is m or b & m.
func (q Query) masksOut(x, y *ir.Value) bool {
	clears := func(not *ir.Value) bool {
		m := match.Not(not)
		return m != nil && (m == y || match.Other(y, ir.OpAnd, m) != nil) && q.isSteady(m)
	}
	return clears(x) || x.Op() == ir.OpAnd && (clears(x.Operand(0)) || clears(x.Operand(1)))
}

func alignedBits(width int, align ir.Align) knownbits.Bits {
	return knownbits.Bits{Zero: apint.LowBits(width, min(bits.TrailingZeros64(uint64(align)), width)), One: apint.Zero(width)}
}

func constantBits(c *ir.Value) knownbits.Bits {
	width := c.Type().Width()
	if x, ok := match.Int(c); ok {
		return knownbits.Constant(x)
	}
	switch {
	case c.IsZero():
		return knownbits.Constant(apint.Zero(width))
	case c.Type().IsPointer():
		return alignedBits(width, c.KnownAlign())
	case c.Operator() == ir.OpPtrToInt && c.Operand(0).Type().IsPointer():
		return constantBits(c.Operand(0)).ZExt(width)
	case c.Op() == ir.OpAggregate:
		var common commonBits
		for _, elem := range c.Operands() {
			if !elem.IsPoison() {
				common.add(constantBits(elem))
			}
		}
		return common.or(knownbits.Unknown(width))
	}
	return knownbits.Unknown(width)
}

// commonBits gathers what several values share.
type commonBits struct {
	bits knownbits.Bits
	seen bool
}

// add reports whether anything is still known.
func (c *commonBits) add(k knownbits.Bits) bool {
	if c.seen {
		k = k.Common(c.bits)
	}
	c.bits, c.seen = k, true
	return !k.IsUnknown()
}

func (c *commonBits) or(otherwise knownbits.Bits) knownbits.Bits {
	if c.seen {
		return c.bits
	}
	return otherwise
}

func (q Query) operationBits(v *ir.Value, unknown knownbits.Bits) knownbits.Bits {
	width := unknown.Width()
	switch v.Op() {
	case ir.OpTrunc, ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr:
		return q.KnownBits(v.Operand(0)).ZExt(width)
	case ir.OpZExt:
		k := q.KnownBits(v.Operand(0))
		if v.HasFlags(ir.NNeg) {
			k = k.WithSign(false)
		}
		return k.ZExt(width)
	case ir.OpSExt:
		return q.KnownBits(v.Operand(0)).SExt(width)
	case ir.OpBitCast:
		return q.bitCastBits(v.Operand(0), unknown)
	case ir.OpSelect:
		if k := q.armBits(v, true); !k.IsUnknown() {
			return k.Common(q.armBits(v, false))
		}
	case ir.OpPhi:
		return q.phiBits(v, unknown)
	case ir.OpGEP:
		return q.addressBits(ir.GEP{Value: v}, unknown)
	case ir.OpFreeze:
		if q.NeverPoison(v.Operand(0)) {
			return q.KnownBits(v.Operand(0))
		}
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		var common commonBits
		everyLaneSource(v, func(source *ir.Value) bool { return common.add(q.KnownBits(source)) })
		return common.or(unknown)
	case ir.OpExtractValue:
		if call, op, _ := match.CheckedPart(v, 0); call != nil {
			return knownbits.Binary(op, 0, q.KnownBits(call.Operand(0)), q.KnownBits(call.Operand(1)))
		}
	case ir.OpCall, ir.OpInvoke:
		return q.callBits(ir.Call{Value: v}, unknown)
	default:
		if v.Op().IsBinary() {
			return q.binaryBits(v)
		}
	}
	return unknown
}

// everyLaneSource reports whether the test holds for each operand from which an extractelement,
// insertelement or shufflevector takes lanes. Poison is left out.
func everyLaneSource(v *ir.Value, test func(*ir.Value) bool) bool {
	first, second := v.Operand(0), v.Operand(1)
	return (first.IsPoison() || test(first)) && (v.Op() == ir.OpExtractElement || second.IsPoison() || test(second))
}

func (q Query) binaryBits(v *ir.Value) knownbits.Bits {
	x, y := v.Operand(0), v.Operand(1)
	ky := q.KnownBits(y)
	if ky.IsUnknown() && (v.Op() == ir.OpXor || (v.Op() == ir.OpAdd || v.Op() == ir.OpSub) && v.Flags() == 0) {
		return ky
	}
	k := knownbits.Binary(v.Op(), v.Flags(), q.KnownBits(x), ky)
	switch {
	case v.Op() == ir.OpMul && x == y && v.HasFlags(ir.NSW) && q.isSteady(x):
		k = k.WithSign(false)
	case v.Op() == ir.OpAnd && (differInParity(x, y) || differInParity(y, x)):
		k = k.Refine(alignedBits(k.Width(), 2))
	}
	return k
}

// differInParity reports whether y is x plus an odd constant.
func differInParity(x, y *ir.Value) bool {
	base, c := match.WithInt(y, ir.OpAdd)
	return base == x && c.Bit(0)
}

func (q Query) bitCastBits(source *ir.Value, unknown knownbits.Bits) knownbits.Bits {
	switch scalar := source.Type().Scalar(); {
	case scalar.IsFloat():
		if negative, known := q.FloatSign(source); known && scalar.Width() == unknown.Width() && scalar.Format().HasArithmetic() {
			return unknown.WithSign(negative)
		}
	case !scalar.IsInt() && !scalar.IsPointer():
	case scalar.Width() == unknown.Width():
		return q.KnownBits(source)
	case unknown.Width()%scalar.Width() == 0:
		k := q.KnownBits(source)
		return knownbits.Bits{Zero: k.Zero.Splat(unknown.Width()), One: k.One.Splat(unknown.Width())}
	}
	return unknown
}

// arm returns the operand that a select picks when its condition has the given truth.
func arm(sel *ir.Value, truth bool) *ir.Value {
	if truth {
		return sel.Operand(1)
	}
	return sel.Operand(2)
}

func (q Query) armBits(sel *ir.Value, truth bool) knownbits.Bits {
	v := arm(sel, truth)
	k := q.KnownBits(v)
	if !v.IsConstant() {
		if implied := bitsFromCondition(v, sel.Operand(0), truth, 0); !implied.IsUnknown() && q.isSteady(v) {
			return k.Refine(implied)
		}
	}
	return k
}

func (q Query) phiBits(phi *ir.Value, unknown knownbits.Bits) knownbits.Bits {
	if k := q.recurrenceBits(phi, unknown); !k.IsUnknown() {
		return k
	}
	var common commonBits
	if !q.everyIncoming(phi, func(q Query, v *ir.Value, i int) bool {
		k := q.KnownBits(v)
		if cond, truth := edgeCondition(phi, i); cond != nil && !v.IsConstant() {
			k = k.Refine(bitsFromCondition(v, cond, truth, 0))
		}
		return common.add(k)
	}) {
		return unknown
	}
	return common.or(unknown)
}

// recurrenceBits returns the bits that an induction variable starts with and that no step changes.
func (q Query) recurrenceBits(phi *ir.Value, k knownbits.Bits) knownbits.Bits {
	startValue, next, stepValue := match.Recurrence(phi)
	if next == nil {
		return k
	}
	width, entry := k.Width(), 0
	if phi.Operand(0) == next {
		entry = 1
	}
	start := q.incoming(phi, entry).KnownBits(startValue)
	if start.IsUnknown() {
		return k
	}
	switch op := next.Op(); op {
	case ir.OpShl:
		k.Zero = apint.LowBits(width, start.MinTrailingZeros())
	case ir.OpLShr, ir.OpUDiv, ir.OpURem, ir.OpAShr:
		k.Zero = apint.HighBits(width, start.MinLeadingZeros())
		if op == ir.OpAShr {
			k.One = apint.HighBits(width, start.One.LeadingOnes())
		}
	case ir.OpAnd:
		k.Zero = start.Zero
	case ir.OpOr:
		k.One = start.One
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		step := q.incoming(phi, 1-entry).KnownBits(stepValue)
		k.Zero = apint.LowBits(width, min(start.MinTrailingZeros(), step.MinTrailingZeros()))
		rises, falls := step.IsNonNegative(), step.IsNegative()
		if op == ir.OpSub {
			rises, falls = falls, rises
		}
		switch {
		case !next.HasFlags(ir.NSW):
		case start.IsNonNegative() && rises:
			k = k.WithSign(false)
		case start.IsNegative() && falls && op != ir.OpMul:
			k = k.WithSign(true)
		}
	}
	return k
}

func (q Query) addressBits(gep ir.GEP, unknown knownbits.Bits) knownbits.Bits {
	width := unknown.Width()
	if gep.Module().Layout().IndexWidth(gep.Type().AddrSpace()) != width {
		return unknown
	}
	k := q.KnownBits(gep.Pointer())
	for _, step := range gep.Steps() {
		if k.IsUnknown() || step.Scalable {
			return unknown
		}
		offset := knownbits.Constant(apint.New(width, step.Offset))
		if step.Struct == nil {
			offset = q.KnownBits(step.Index).SExt(width).Mul(knownbits.Constant(apint.New(width, step.Stride)), 0)
		}
		k = k.Add(offset, 0)
	}
	return k
}

func (q Query) callBits(call ir.Call, unknown knownbits.Bits) knownbits.Bits {
	arg := func(i int) knownbits.Bits { return q.KnownBits(call.Arg(i)) }
	switch call.Intrinsic() {
	case intrinsic.Abs:
		return arg(0).Abs(call.Arg(1).IsOne())
	case intrinsic.BitReverse:
		return arg(0).Reverse()
	case intrinsic.BSwap:
		return arg(0).ByteSwap()
	case intrinsic.Ctlz:
		return arg(0).Ctlz(call.Arg(1).IsOne())
	case intrinsic.Cttz:
		return arg(0).Cttz(call.Arg(1).IsOne())
	case intrinsic.Ctpop:
		return arg(0).Ctpop()
	case intrinsic.FShl:
		return arg(0).FunnelShl(arg(1), arg(2))
	case intrinsic.FShr:
		return arg(0).FunnelShr(arg(1), arg(2))
	case intrinsic.UAddSat:
		return arg(0).UAddSat(arg(1))
	case intrinsic.USubSat:
		return arg(0).USubSat(arg(1))
	case intrinsic.SAddSat:
		return arg(0).SAddSat(arg(1))
	case intrinsic.SSubSat:
		return arg(0).SSubSat(arg(1))
	case intrinsic.UMin:
		return knownbits.UMinOf(arg(0), arg(1))
	case intrinsic.UMax:
		return knownbits.UMaxOf(arg(0), arg(1))
	case intrinsic.SMin:
		return knownbits.SMinOf(arg(0), arg(1))
	case intrinsic.SMax:
		return knownbits.SMaxOf(arg(0), arg(1))
	case intrinsic.PtrMask:
		if mask := arg(1); mask.Width() == unknown.Width() {
			return arg(0).And(mask)
		}
	case intrinsic.VectorReverse, intrinsic.VectorReduceAnd, intrinsic.VectorReduceOr, intrinsic.VectorReduceUMax,
		intrinsic.VectorReduceUMin, intrinsic.VectorReduceSMax, intrinsic.VectorReduceSMin:
		return arg(0)
	case intrinsic.VScale:
		return vscaleRange(call.Value).KnownBits()
	case intrinsic.None:
		if returned := call.ReturnedArg(); returned != nil && returned.Type() == call.Type() {
			return q.KnownBits(returned)
		}
	}
	return unknown
}

// bitsFromCondition returns what the truth of cond tells of v.
func bitsFromCondition(v, cond *ir.Value, truth bool, depth int) knownbits.Bits {
	width := v.Type().Width()
	if cond == v || match.Unary(cond, ir.OpTrunc) == v {
		bit := knownbits.Constant(apint.FromBool(truth))
		if cond.HasFlags(ir.NUW) {
			return bit.ZExt(width)
		}
		return bit.AnyExt(width)
	}
	if pred, x, y := match.Compare(cond, truth); x != nil {
		if x.IsConstant() {
			pred, x, y = pred.Swapped(), y, x
		}
		if c, ok := integerOrNull(y); ok {
			return bitsFromCompare(v, pred, x, c)
		}
	} else if depth < maxConnectives {
		if x := match.Not(cond); x != nil {
			return bitsFromCondition(v, x, !truth, depth+1)
		}
		if x, y := match.Both(cond, truth); x != nil {
			return bitsFromCondition(v, x, truth, depth+1).Refine(bitsFromCondition(v, y, truth, depth+1))
		}
	}
	return knownbits.Unknown(width)
}

// integerOrNull returns the bits of an integer constant or null pointer.
func integerOrNull(v *ir.Value) (apint.Int, bool) {
	if v.Op() == ir.OpNull {
		return apint.Zero(v.Type().Width()), true
	}
	return v.SplatInt()
}

// bitsFromCompare returns what "x pred c" tells of v, which x may be computed from.
func bitsFromCompare(v *ir.Value, pred ir.Predicate, x *ir.Value, c apint.Int) knownbits.Bits {
	width := v.Type().Width()
	unknown := knownbits.Unknown(width)
	if x != v && !isComputedFrom(x, v) {
		return unknown
	}
	region := constrange.Region(pred, c)
	if region.IsEmpty() {
		return unknown
	}
	k := region.KnownBits()
	switch {
	case x == v:
		return k
	case x.Op() == ir.OpTrunc || x.Op() == ir.OpPtrToInt:
		return k.AnyExt(width)
	case !x.Op().IsBinary():
		return unknown
	}
	operand, isConstant := match.Other(x, x.Op(), v).SplatInt()
	switch op := x.Op(); {
	case op == ir.OpAnd && isConstant && pred == ir.NE && c.IsZero() && operand.IsPowerOfTwo():
		unknown.One = operand
	case op == ir.OpAnd && isConstant:
		return knownbits.Bits{Zero: k.Zero.And(operand), One: k.One}
	case op == ir.OpAnd:
		unknown.One = k.One
	case op == ir.OpOr && isConstant:
		return knownbits.Bits{Zero: k.Zero, One: k.One.AndNot(operand)}
	case op == ir.OpOr:
		unknown.Zero = k.Zero
	case op == ir.OpAdd && isConstant:
		return region.Offset(operand.Neg()).KnownBits()
	case op == ir.OpShl && isConstant:
		n := operand.Limited(width)
		return knownbits.Bits{Zero: k.Zero.LShr(n), One: k.One.LShr(n)}
	case op.IsShift() && isConstant:
		n := operand.Limited(width)
		return knownbits.Bits{Zero: k.Zero.Shl(n), One: k.One.Shl(n)}
	}
	return unknown
}

func isComputedFrom(x, v *ir.Value) bool {
	if x.Op().IsCast() {
		return x.Operand(0) == v
	}
	return x.Op().IsBinary() && match.Other(x, x.Op(), v) != nil
}
