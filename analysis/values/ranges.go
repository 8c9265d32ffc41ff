package values

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// findRange is [Query.Range] of what is no constant.
func (q Query) findRange(v *ir.Value) constrange.Range {
	r, declared := DeclaredRange(v)
	if inner, ok := q.deeper(v); ok && declared {
		r = r.Intersect(inner.operationRange(v))
	} else if ok {
		r = inner.operationRange(v)
	}
	return q.narrowByContext(v, r)
}

// RangeByContext returns the range that the branches and assumptions at q's place give to an integer.
func (q Query) RangeByContext(v *ir.Value) constrange.Range {
	return q.narrowByContext(v, constrange.Full(v.Type().Width()))
}

func (q Query) narrowByContext(v *ir.Value, r constrange.Range) constrange.Range {
	q.eachCondition(v, func(cond *ir.Value, truth bool) { r = r.Intersect(RangeFromCondition(v, cond, truth, ShallowRange)) })
	return r
}

// TightRange is [Query.Range] narrowed by the known bits, to suit a signed or an unsigned reading.
func (q Query) TightRange(v *ir.Value, signed bool) constrange.Range {
	if x, ok := v.Int(); ok {
		return constrange.Single(x)
	}
	k := q.KnownBits(v)
	if k.IsUnknown() {
		return q.Range(v)
	}
	preference := constrange.Unsigned
	if signed {
		preference = constrange.Signed
	}
	return q.Range(v).IntersectPreferring(constrange.FromKnownBits(k, signed), preference)
}

// Overflow says whether an add, sub, mul or shl of x and y breaks the promise of noWrap, which is
// [ir.NSW] or [ir.NUW].
func (q Query) Overflow(op ir.Opcode, noWrap ir.Flags, x, y *ir.Value) constrange.Overflow {
	signed := noWrap == ir.NSW
	if op == ir.OpSub && q.canSubtract(x, y, signed) {
		return constrange.NeverOverflows
	}
	answer := RangeOverflow(op, noWrap, q.TightRange(x, signed), q.TightRange(y, signed))
	if answer != constrange.MayOverflow || !signed || op == ir.OpShl {
		return answer
	}
	if n := q.SignBits(y); n > 1 && (op != ir.OpMul && q.SignBits(x) > 1 || n+q.SignBits(x) > x.Type().Width()+1) {
		return constrange.NeverOverflows
	}
	return answer
}

// NeverOverflows reports whether [Query.Overflow] rules wrapping out.
func (q Query) NeverOverflows(op ir.Opcode, noWrap ir.Flags, x, y *ir.Value) bool {
	return q.Overflow(op, noWrap, x, y) == constrange.NeverOverflows
}

// RangeOverflow is [Query.Overflow] for operands whose ranges are known.
func RangeOverflow(op ir.Opcode, noWrap ir.Flags, x, y constrange.Range) constrange.Overflow {
	if x.IsFull() && (op == ir.OpAdd || op == ir.OpSub) && !y.IsEmpty() && !y.UMax().IsZero() {
		return constrange.MayOverflow // the commonest case by far
	}
	if noWrap == ir.NSW {
		return constrange.SignedOverflow(op, x, y)
	}
	return constrange.UnsignedOverflow(op, x, y)
}

// canSubtract reports whether y is known to be a part of x, whatever their ranges.
func (q Query) canSubtract(x, y *ir.Value, signed bool) bool {
	if signed {
		isPart := match.Other(y, ir.OpSRem, x) != nil || match.Other(y, ir.OpSub, x) != nil && y.HasFlags(ir.NSW)
		return isPart && q.NeverUndef(x)
	}
	if IsOrdered(ir.ULE, y, x) && q.NeverUndef(x) && q.NeverUndef(y) {
		return true
	}
	truth, known := q.CompareByContext(ir.UGE, x, y)
	return truth && known
}

// ConstantRange returns the range of the lanes of an integer constant.
func ConstantRange(c *ir.Value) constrange.Range {
	if x, ok := c.SplatInt(); ok {
		return constrange.Single(x)
	}
	if c.Op() != ir.OpAggregate {
		return constrange.Full(c.Type().Width())
	}
	r := constrange.Empty(c.Type().Width())
	for _, elem := range c.Operands() {
		if !elem.IsPoison() {
			r = r.Union(ConstantRange(elem))
		}
	}
	return r
}

// DeclaredRange returns the range that an attribute or !range gives to an integer. Without one it
// returns the full range and false.
func DeclaredRange(v *ir.Value) (r constrange.Range, ok bool) {
	r = constrange.Full(v.Type().Width())
	var attr ir.Attr
	switch v.Op() {
	case ir.OpArgument:
		attr, ok = v.ArgAttrs().Get(ir.AttrRange)
	case ir.OpCall, ir.OpInvoke:
		attr, ok = ir.Call{Value: v}.AttrAt(ir.OnResult, ir.AttrRange)
	case ir.OpLoad:
	default:
		return r, false
	}
	if ok {
		r = constrange.New(attr.Intervals()[0].Lo, attr.Intervals()[0].Hi)
	}
	bounds := v.Metadata(ir.MDRange).Operands()
	if len(bounds) == 0 {
		return r, ok
	}
	listed := constrange.Empty(r.Width())
	for ; len(bounds) >= 2; bounds = bounds[2:] {
		lo, _ := bounds[0].Const().Int()
		hi, _ := bounds[1].Const().Int()
		listed = listed.Union(constrange.New(lo, hi))
	}
	return r.Intersect(listed), true
}

func mayDeclareRange(v *ir.Value) bool {
	return v.Op() == ir.OpLoad || v.Op() == ir.OpArgument || v.Op().IsCall()
}

// ShallowRange returns the range of an integer without a look at other instructions.
func ShallowRange(v *ir.Value) constrange.Range {
	return Query{search: search{depth: maxDepth}}.Range(v)
}

func (q Query) operationRange(v *ir.Value) constrange.Range {
	switch v.Op() {
	case ir.OpSelect:
		return SelectRange(v, q.Range, q.isSteady)
	case ir.OpPhi:
		r := constrange.Empty(v.Type().Width())
		if !q.everyIncoming(v, func(q Query, v *ir.Value, _ int) bool {
			r = r.Union(q.Range(v))
			return !r.IsFull()
		}) {
			return constrange.Full(r.Width())
		}
		return r
	case ir.OpFPToSI, ir.OpFPToUI:
		return convertedRange(v)
	case ir.OpSub:
		if v.HasFlags(ir.NSW) && q.depth <= 2 && !v.Operand(0).IsConstant() && !v.Operand(1).IsConstant() {
			return OperationRange(v, q.Range).Intersect(q.differenceRange(v))
		}
	}
	return OperationRange(v, q.Range)
}

// differenceRange returns what the order of its operands says of a sub nsw.
func (q Query) differenceRange(sub *ir.Value) constrange.Range {
	zero := apint.Zero(sub.Type().Width())
	for _, pred := range [...]ir.Predicate{ir.SGT, ir.SLT} {
		if truth, known := q.CompareByContext(pred, sub.Operand(0), sub.Operand(1)); known && truth {
			return constrange.Region(pred, zero)
		} else if known {
			return constrange.Region(pred.Inverse(), zero)
		}
	}
	return constrange.Full(zero.Width())
}

// convertedRange bounds the integers that come from a narrow floating-point format.
func convertedRange(v *ir.Value) constrange.Range {
	format := v.Operand(0).Type().Format()
	width, magnitude := v.Type().Width(), format.MaxExponent()+1
	if magnitude+1 >= width {
		return constrange.Full(width)
	}
	largest := apint.BitRange(width, magnitude-format.Precision(), magnitude)
	if v.Op() == ir.OpFPToUI {
		return constrange.Closed(apint.Zero(width), largest)
	}
	return constrange.Closed(largest.Neg(), largest)
}

// SelectRange returns the range of a select of integers, given those of other values. What its condition
// says of an arm counts only if that arm cannot be undef.
func SelectRange(sel *ir.Value, rangeOf func(*ir.Value) constrange.Range, neverUndef func(*ir.Value) bool) constrange.Range {
	if pred, x, y := match.MinMax(sel); x != nil && neverUndef(x) && neverUndef(y) {
		return minMaxRange(pred, rangeOf(x), rangeOf(y))
	}
	armRange := func(truth bool) constrange.Range {
		v := arm(sel, truth)
		r := rangeOf(v)
		if negated := match.Neg(v); negated != nil && negated == arm(sel, !truth) && neverUndef(negated) {
			allowed := RangeFromCondition(negated, sel.Operand(0), truth, ShallowRange)
			return r.Intersect(constrange.Single(apint.Zero(r.Width())).Sub(allowed, v.Flags()))
		}
		if !v.IsConstant() {
			if allowed := RangeFromCondition(v, sel.Operand(0), truth, ShallowRange); !allowed.IsFull() && neverUndef(v) {
				return r.Intersect(allowed)
			}
		}
		return r
	}
	return armRange(true).Union(armRange(false))
}

func minMaxRange(pred ir.Predicate, x, y constrange.Range) constrange.Range {
	switch pred {
	case ir.SGT:
		return constrange.SMaxOf(x, y)
	case ir.SLT:
		return constrange.SMinOf(x, y)
	case ir.UGT:
		return constrange.UMaxOf(x, y)
	}
	return constrange.UMinOf(x, y)
}

// OperationRange returns the range of an integer instruction other than a phi or select, given the
// ranges of the integers that it is computed from.
func OperationRange(v *ir.Value, rangeOf func(*ir.Value) constrange.Range) constrange.Range {
	width := v.Type().Width()
	switch op := v.Op(); {
	case op.IsShift() && v.HasFlags(ir.Exact) && v.Operand(0).IsConstant():
		x := rangeOf(v.Operand(0))
		amount := rangeOf(v.Operand(1))
		if c, ok := x.Single(); ok && !c.IsZero() {
			amount = amount.Intersect(constrange.Region(ir.ULE, apint.New(width, uint64(c.TrailingZeros()))))
		}
		return constrange.Binary(op, v.Flags(), x, amount)
	case op.IsBinary():
		return constrange.Binary(op, v.Flags(), rangeOf(v.Operand(0)), rangeOf(v.Operand(1)))
	case op == ir.OpTrunc || op == ir.OpZExt || op == ir.OpSExt:
		return constrange.Cast(op, v.Flags(), rangeOf(v.Operand(0)), width)
	case op == ir.OpInsertElement:
		return rangeOf(v.Operand(0)).Union(rangeOf(v.Operand(1)))
	case op == ir.OpCall:
		return intrinsicRange(v, rangeOf)
	case op == ir.OpExtractValue:
		if call, op, _ := match.CheckedPart(v, 0); call != nil {
			return constrange.Binary(op, 0, rangeOf(call.Operand(0)), rangeOf(call.Operand(1)))
		}
		if call, op, noWrap := match.CheckedPart(v, 1); call != nil {
			if answer := RangeOverflow(op, noWrap, rangeOf(call.Operand(0)), rangeOf(call.Operand(1))); answer != constrange.MayOverflow {
				return constrange.Single(apint.FromBool(answer.Always()))
			}
		}
	}
	return constrange.Full(width)
}

func intrinsicRange(call *ir.Value, rangeOf func(*ir.Value) constrange.Range) constrange.Range {
	arg := func(i int) constrange.Range { return rangeOf(call.Operand(i)) }
	width, id := call.Type().Width(), call.Intrinsic()
	switch id {
	case intrinsic.SMax, intrinsic.SMin, intrinsic.UMax, intrinsic.UMin:
		pred, _ := match.MinMaxOrder(id)
		return minMaxRange(pred, arg(0), arg(1))
	case intrinsic.Abs:
		return arg(0).Abs(call.Operand(1).IsOne())
	case intrinsic.Ctlz:
		return arg(0).Ctlz(call.Operand(1).IsOne())
	case intrinsic.Cttz:
		return arg(0).Cttz(call.Operand(1).IsOne())
	case intrinsic.Ctpop:
		return arg(0).Ctpop()
	case intrinsic.UAddSat:
		return arg(0).UAddSat(arg(1))
	case intrinsic.USubSat:
		return arg(0).USubSat(arg(1))
	case intrinsic.SAddSat:
		return arg(0).SAddSat(arg(1))
	case intrinsic.SSubSat:
		return arg(0).SSubSat(arg(1))
	case intrinsic.UShlSat:
		return arg(0).UShlSat(arg(1))
	case intrinsic.SShlSat:
		return arg(0).SShlSat(arg(1))
	case intrinsic.SCmp, intrinsic.UCmp:
		return constrange.Closed(apint.AllOnes(width), apint.One(width))
	case intrinsic.VScale:
		return vscaleRange(call)
	}
	return constrange.Full(width)
}

func vscaleRange(call *ir.Value) constrange.Range {
	width := call.Type().Width()
	least, largest := apint.One(width), apint.AllOnes(width)
	if f := call.Function(); f != nil {
		if attr, ok := f.Attrs().Func().Get(ir.AttrVScaleRange); ok {
			lo, hi := attr.VScaleRange()
			if width >= 32 || max(lo, hi)>>width == 0 {
				if least = apint.New(width, uint64(lo)); hi != 0 {
					largest = apint.New(width, uint64(hi))
				}
			}
		}
	}
	return constrange.Closed(least, largest)
}

// RangeFromCondition returns the values that the integer v can have when cond has the given truth.
// rangeOf gives the range of what v is compared with. A pointer counts as an integer of its width.
func RangeFromCondition(v, cond *ir.Value, truth bool, rangeOf func(*ir.Value) constrange.Range) constrange.Range {
	return rangeFromCondition(v, cond, truth, rangeOf, 0)
}

func rangeFromCondition(v, cond *ir.Value, truth bool, rangeOf func(*ir.Value) constrange.Range, depth int) constrange.Range {
	full := constrange.Full(v.Type().Width())
	if cond == v {
		return constrange.Single(apint.FromBool(truth))
	}
	switch cond.Op() {
	case ir.OpICmp:
		pred, x, y := match.Compare(cond, truth)
		if cond.HasFlags(ir.SameSign) && !pred.IsEquality() {
			return rangeFromCompare(v, pred.Signed(), x, y, rangeOf).Intersect(rangeFromCompare(v, pred.Unsigned(), x, y, rangeOf))
		}
		return rangeFromCompare(v, pred, x, y, rangeOf)
	case ir.OpTrunc:
		if cond.Operand(0) == v {
			return rangeBefore(cond, v, constrange.Single(apint.FromBool(truth)))
		}
	case ir.OpExtractValue:
		if call, op, noWrap := match.CheckedPart(cond, 1); call != nil && call.Operand(0) == v {
			if c, ok := call.Operand(1).Int(); ok {
				return overflowRegion(op, noWrap, c, truth)
			}
		}
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSelect:
		if depth == maxDepth {
			break
		}
		if x := match.Not(cond); x != nil {
			return rangeFromCondition(v, x, !truth, rangeOf, depth+1)
		}
		if x, y := match.Both(cond, truth); x != nil {
			return rangeFromCondition(v, x, truth, rangeOf, depth+1).Intersect(rangeFromCondition(v, y, truth, rangeOf, depth+1))
		}
		if x, y := match.Both(cond, !truth); x != nil {
			if r := rangeFromCondition(v, x, truth, rangeOf, depth+1); !r.IsFull() {
				return r.Union(rangeFromCondition(v, y, truth, rangeOf, depth+1))
			}
		}
	}
	return full
}

// overflowRegion returns the x for which "x op c" does or does not wrap.
func overflowRegion(op ir.Opcode, noWrap ir.Flags, c apint.Int, wraps bool) constrange.Range {
	region := constrange.NoUnsignedWrapRegion(op, constrange.Single(c))
	if noWrap == ir.NSW {
		region = constrange.NoSignedWrapRegion(op, constrange.Single(c))
	}
	if wraps {
		return region.Inverse()
	}
	return region
}

func rangeFromCompare(v *ir.Value, pred ir.Predicate, x, y *ir.Value, rangeOf func(*ir.Value) constrange.Range) constrange.Range {
	if x != v && (y == v || !isComputedFrom(x, v) && isComputedFrom(y, v)) {
		pred, x, y = pred.Swapped(), y, x
	}
	base, offset := match.WithInt(v, ir.OpAdd)
	if x != v && x != base && !isComputedFrom(x, v) && match.Call(x, intrinsic.Ctpop) != v {
		return constrange.Full(v.Type().Width())
	}
	var allowed constrange.Range
	if c, ok := integerOrNull(y); ok {
		allowed = constrange.Region(pred, c)
	} else if y.Type().Scalar().IsInt() {
		allowed = constrange.Allowed(pred, rangeOf(y))
	} else {
		return constrange.Full(v.Type().Width())
	}
	switch x {
	case v:
		return allowed
	case base:
		return allowed.Offset(offset)
	}
	return rangeBefore(x, v, allowed)
}

// rangeBefore returns the range of v, given that of an instruction of which it is an operand.
func rangeBefore(inst, v *ir.Value, result constrange.Range) constrange.Range {
	width := v.Type().Width()
	zero, ones := apint.Zero(width), apint.AllOnes(width)
	if result.IsEmpty() {
		return constrange.Empty(width)
	}
	var c apint.Int
	isConstant := false
	if inst.Op().IsBinary() {
		c, isConstant = match.Other(inst, inst.Op(), v).SplatInt()
	}
	switch op := inst.Op(); {
	case op == ir.OpAdd && isConstant:
		return result.Offset(c.Neg())
	case op == ir.OpSub && isConstant:
		return result.Offset(c)
	case op == ir.OpOr:
		return constrange.Closed(zero, result.UMax())
	case op == ir.OpAnd && isConstant && result.Span().IsZero():
		return constrange.Closed(result.UMin(), result.UMin().Or(c.Not()))
	case op == ir.OpAnd && isConstant && !c.IsZero() && !result.Contains(zero):
		return constrange.Closed(result.UMin().UMax(apint.OneBit(width, c.TrailingZeros())), ones)
	case op == ir.OpTrunc && inst.HasFlags(ir.NUW):
		return result.ZExt(width)
	case op == ir.OpTrunc && inst.HasFlags(ir.NSW):
		return result.SExt(width)
	case op == ir.OpAnd || op == ir.OpURem || op == ir.OpTrunc:
		return constrange.Closed(result.UMin().ZExt(width), ones)
	case op == ir.OpZExt || op == ir.OpSExt:
		return result.Intersect(constrange.Cast(op, 0, constrange.Full(width), result.Width())).Trunc(width, 0)
	case op == ir.OpCall: // llvm.ctpop
		return constrange.Closed(apint.LowBits(width, result.UMin().Limited(width)), apint.HighBits(width, result.UMax().Limited(width)))
	case (op == ir.OpLShr || op == ir.OpAShr) && isConstant && c.Limited(width) < width:
		n := c.Limited(width)
		shifted := constrange.Binary(op, 0, constrange.Full(width), constrange.Single(c))
		if exact, ok := result.ExactIntersect(shifted); ok && !exact.IsEmpty() && !exact.IsFull() {
			return constrange.Closed(exact.Lower().Shl(n), exact.Upper().Shl(n).Dec())
		}
	}
	return constrange.Full(width)
}
