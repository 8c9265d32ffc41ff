package values

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// IsNonZero reports whether an integer is not zero, or a pointer not null.
func (q Query) IsNonZero(v *ir.Value) bool {
	return q.isNonZero(v) || !v.IsConstant() && v.Type().Scalar().IsInt() && q.KnownBits(v).IsNonZero()
}

// isNonZero leaves out known bits, which would otherwise be computed again at each level.
func (q Query) isNonZero(v *ir.Value) bool {
	if v.IsConstant() {
		return match.EveryLane(v, constantIsNonZero)
	}
	if v.Type().IsPointer() {
		if IsDeclaredNonNull(v) || q.isUsedAsNonNull(v) {
			return true
		}
	} else if r, ok := DeclaredRange(v); ok && excludesZero(r) {
		return true
	}
	if inner, ok := q.deeper(v); ok && inner.operationIsNonZero(v) {
		return true
	}
	found := false
	q.eachCondition(v, func(cond *ir.Value, truth bool) { found = found || conditionExcludesZero(v, cond, truth) })
	return found
}

func excludesZero(r constrange.Range) bool { return !r.Contains(apint.Zero(r.Width())) }

func conditionExcludesZero(v, cond *ir.Value, truth bool) bool {
	return excludesZero(RangeFromCondition(v, cond, truth, ShallowRange))
}

func constantIsNonZero(c *ir.Value) bool {
	if g, ok := c.AsGlobal(); ok {
		return g.Linkage != ir.ExternWeak && c.Type().AddrSpace() == 0 && c.Metadata(ir.MDAbsoluteSymbol) == nil
	}
	switch c.Operator() {
	case ir.OpConstInt:
		return !c.IsZero()
	case ir.OpPoison, ir.OpBlockAddress:
		return true
	case ir.OpGEP:
		return c.HasFlags(ir.InBounds) && c.Type().IsPointer() && c.Type().AddrSpace() == 0 && constantIsNonZero(c.Operand(0))
	case ir.OpPtrToInt, ir.OpIntToPtr:
		return c.Type().Width() >= c.Operand(0).Type().Width() && constantIsNonZero(c.Operand(0))
	}
	return false
}

// IsDeclaredNonNull reports whether a local pointer is not null by what it is, its attributes or its
// metadata.
func IsDeclaredNonNull(v *ir.Value) bool {
	promised := false
	switch v.Op() {
	case ir.OpAlloca:
		return v.Type().AddrSpace() == 0
	case ir.OpArgument:
		promised = v.ArgAttrs().Has(ir.AttrNonNull)
	case ir.OpCall, ir.OpInvoke:
		promised = ir.Call{Value: v}.HasAt(ir.OnResult, ir.AttrNonNull)
	case ir.OpLoad:
		promised = v.Metadata(ir.MDNonNull) != nil
	default:
		return false
	}
	if promised {
		return true
	}
	n, orNull := v.DereferenceableBytes()
	return n > 0 && !orNull && !v.Function().NullIsValid(v.Type().AddrSpace())
}

// isUsedAsNonNull reports whether a use that has run would have been undefined for null.
func (q Query) isUsedAsNonNull(pointer *ir.Value) bool {
	if q.at == nil {
		return false
	}
	for use, left := pointer.FirstUse(), maxUses; use != nil && left > 0; use, left = use.Next(), left-1 {
		if RequiresNonNull(use) && q.follows(use.User()) {
			return true
		}
	}
	return q.assumed(pointer, "nonnull") > 0 ||
		q.assumed(pointer, "dereferenceable") > 0 && !q.at.Function().NullIsValid(pointer.Type().AddrSpace())
}

// RequiresNonNull reports whether running the user of a pointer is undefined if that is null.
func RequiresNonNull(use *ir.Use) bool {
	user := use.User()
	dereferences := false
	if access, ok := user.AsAccess(); ok {
		dereferences = access.PointerUse() == use && !user.IsVolatile()
	} else if call, ok := user.AsCall(); ok && use.Index() < call.NumArgs() {
		param := ir.OnParam(use.Index())
		if call.HasAt(param, ir.AttrNonNull) && call.HasAt(param, ir.AttrNoUndef) {
			return true
		}
		dereferences = call.NumberAt(param, ir.AttrDereferenceable) > 0
		if mem, ok := user.AsMemIntrinsic(); ok && !user.IsVolatile() {
			dereferences = dereferences || mem.Length().Op() == ir.OpConstInt && !mem.Length().IsZero()
		}
	}
	return dereferences && !user.Function().NullIsValid(use.Value().Type().AddrSpace())
}

func (q Query) operationIsNonZero(v *ir.Value) bool {
	nonZero := func(i int) bool { return q.isNonZero(v.Operand(i)) }
	wraps := v.Flags()&(ir.NUW|ir.NSW) == 0
	switch v.Op() {
	case ir.OpZExt, ir.OpSExt:
		return nonZero(0)
	case ir.OpTrunc:
		return !wraps && nonZero(0)
	case ir.OpPtrToInt, ir.OpPtrToAddr, ir.OpIntToPtr:
		return v.Type().Width() >= v.Operand(0).Type().Width() && nonZero(0)
	case ir.OpGEP:
		return q.addressIsNonNull(ir.GEP{Value: v})
	case ir.OpOr:
		return nonZero(1) || nonZero(0)
	case ir.OpXor, ir.OpSub:
		return q.AreUnequal(v.Operand(0), v.Operand(1))
	case ir.OpAdd:
		return q.sumIsNonZero(v.Operand(0), v.Operand(1), v.Flags())
	case ir.OpMul:
		return (!wraps || match.IsInt(v.Operand(1), isOdd)) && nonZero(1) && nonZero(0)
	case ir.OpShl:
		return !wraps && nonZero(0) || q.KnownBits(v.Operand(0)).One.Bit(0)
	case ir.OpLShr, ir.OpAShr:
		return v.HasFlags(ir.Exact) && nonZero(0) || q.IsNegative(v.Operand(0))
	case ir.OpUDiv, ir.OpSDiv:
		return v.HasFlags(ir.Exact) && nonZero(0)
	case ir.OpSelect:
		return q.armIsNonZero(v, true) && q.armIsNonZero(v, false)
	case ir.OpPhi:
		return isNonZeroRecurrence(v) || q.everyIncoming(v, func(q Query, incoming *ir.Value, i int) bool {
			cond, truth := edgeCondition(v, i)
			return q.isNonZero(incoming) || cond != nil && conditionExcludesZero(incoming, cond, truth)
		})
	case ir.OpFreeze:
		return nonZero(0) && q.NeverPoison(v.Operand(0))
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		return everyLaneSource(v, q.isNonZero)
	case ir.OpCall, ir.OpInvoke:
		return q.callIsNonZero(ir.Call{Value: v})
	}
	return false
}

func isOdd(x apint.Int) bool { return x.Bit(0) }

func (q Query) armIsNonZero(sel *ir.Value, truth bool) bool {
	v := arm(sel, truth)
	return q.isNonZero(v) || conditionExcludesZero(v, sel.Operand(0), truth) && q.isSteady(v)
}

func (q Query) addressIsNonNull(gep ir.GEP) bool {
	if !gep.Type().IsPointer() {
		return false
	}
	if !gep.HasFlags(ir.NUW) && (!gep.HasFlags(ir.InBounds) || q.function(gep.Value).NullIsValid(gep.Type().AddrSpace())) {
		return false
	}
	// No step of such an address may lead to null or away from it.
	for _, step := range gep.Steps() {
		if step.Offset != 0 || step.Stride != 0 && step.Index.Type().Width() <= gep.Type().IndexType().Width() && q.isNonZero(step.Index) {
			return true
		}
	}
	return q.isNonZero(gep.Pointer())
}

func (q Query) sumIsNonZero(x, y *ir.Value, flags ir.Flags) bool {
	if flags.Has(ir.NUW) {
		return q.isNonZero(y) || q.isNonZero(x)
	}
	ky := q.KnownBits(y)
	if !ky.IsNonNegative() && !ky.IsNegative() {
		return false
	}
	kx := q.KnownBits(x)
	if kx.IsNonNegative() && ky.IsNonNegative() {
		return q.isNonZero(y) || q.isNonZero(x)
	}
	return kx.IsNegative() && ky.IsNegative() && (flags.Has(ir.NSW) || kx.One.Or(ky.One).OnesCount() > 1)
}

func isNonZeroRecurrence(phi *ir.Value) bool {
	startValue, next, stepValue := match.Recurrence(phi)
	if next == nil {
		return false
	}
	start, ok := startValue.SplatInt()
	if !ok || start.IsZero() {
		return false
	}
	step, isConstant := stepValue.SplatInt()
	wraps := next.Flags()&(ir.NUW|ir.NSW) == 0
	switch next.Op() {
	case ir.OpAdd:
		return next.HasFlags(ir.NUW) || !wraps && isConstant && start.IsNegative() == step.IsNegative()
	case ir.OpMul:
		return !wraps && isConstant && !step.IsZero()
	case ir.OpShl:
		return !wraps
	}
	return next.HasFlags(ir.Exact) || next.Op() == ir.OpOr
}

func (q Query) callIsNonZero(call ir.Call) bool {
	nonZero := func(i int) bool { return q.isNonZero(call.Arg(i)) }
	switch call.Intrinsic() {
	case intrinsic.Abs, intrinsic.BSwap, intrinsic.BitReverse, intrinsic.Ctpop, intrinsic.UShlSat, intrinsic.SShlSat,
		intrinsic.VectorReverse, intrinsic.VectorReduceOr, intrinsic.VectorReduceUMax, intrinsic.VectorReduceUMin,
		intrinsic.VectorReduceSMax, intrinsic.VectorReduceSMin, intrinsic.LaunderInvariantGroup,
		intrinsic.StripInvariantGroup, intrinsic.ThreadLocalAddress:
		return nonZero(0)
	case intrinsic.UMax, intrinsic.UAddSat:
		return nonZero(1) || nonZero(0)
	case intrinsic.UMin, intrinsic.SMin, intrinsic.SMax:
		return nonZero(1) && nonZero(0) || excludesZero(q.operationRange(call.Value))
	case intrinsic.SAddSat:
		return q.sumIsNonZero(call.Arg(0), call.Arg(1), ir.NSW)
	case intrinsic.SSubSat, intrinsic.SCmp, intrinsic.UCmp:
		// In one bit, 0 - -1 saturates to 0.
		return call.Type().Width() > 1 && q.AreUnequal(call.Arg(0), call.Arg(1))
	case intrinsic.FShl, intrinsic.FShr:
		return call.Arg(0) == call.Arg(1) && nonZero(0)
	case intrinsic.Ctlz:
		return q.IsNonNegative(call.Arg(0))
	case intrinsic.Cttz:
		return q.KnownBits(call.Arg(0)).Zero.Bit(0)
	case intrinsic.VScale:
		return true
	}
	returned := call.ReturnedArg()
	return returned != nil && returned.Type() == call.Type() && q.isNonZero(returned)
}

// AreUnequal reports whether two integers or pointers of one type differ, in every lane.
func (q Query) AreUnequal(x, y *ir.Value) bool {
	switch {
	case x == y:
		return false
	case match.IsZero(y):
		return q.IsNonZero(x)
	case match.IsZero(x):
		return q.IsNonZero(y)
	case q.areUnequal(x, y):
		return true
	case !x.Type().Scalar().IsInt():
		return false
	}
	kx := q.KnownBits(x)
	return !kx.IsUnknown() && kx.Contradicts(q.KnownBits(y))
}

func (q Query) areUnequal(x, y *ir.Value) bool {
	if q.depth++; q.depth > maxDepth {
		return false
	}
	if a, b := differingOperands(x, y); a != nil {
		return q.AreUnequal(a, b)
	}
	if q.isChangeOf(x, y) || q.isChangeOf(y, x) {
		return true
	}
	if x.Op() == ir.OpPhi && y.Op() == ir.OpPhi && x.Block() == y.Block() {
		return q.phisAreUnequal(ir.Phi{Value: x}, ir.Phi{Value: y})
	}
	if y.Op() == ir.OpSelect {
		x, y = y, x
	}
	if x.Op() == ir.OpSelect {
		q.depth = max(q.depth, maxDepth-2)
		if y.Op() == ir.OpSelect && x.Operand(0) == y.Operand(0) {
			return q.AreUnequal(x.Operand(1), y.Operand(1)) && q.AreUnequal(x.Operand(2), y.Operand(2))
		}
		return q.AreUnequal(x.Operand(1), y) && q.AreUnequal(x.Operand(2), y)
	}
	truth, known := q.CompareByContext(ir.NE, x, y)
	return truth && known
}

func (q Query) phisAreUnequal(x, y ir.Phi) bool {
	if x.NumIncoming() > maxIncoming {
		return false
	}
	for i, v := range x.Operands() {
		other := y.ValueFor(x.IncomingBlock(i))
		if other == nil || !q.incoming(x.Value, i).AreUnequal(v, other) {
			return false
		}
	}
	return true
}

// differingOperands returns a and b if x and y are one injective function of them.
func differingOperands(x, y *ir.Value) (a, b *ir.Value) {
	op := x.Op()
	if op != y.Op() {
		return nil, nil
	}
	shared := x.Flags() & y.Flags()
	switch op {
	case ir.OpAdd, ir.OpXor, ir.OpSub, ir.OpOr:
		if op == ir.OpOr && !shared.Has(ir.Disjoint) {
			break
		}
		if other := match.Other(y, op, x.Operand(0)); other != nil {
			return x.Operand(1), other
		}
		if x.Operand(1) == y.Operand(1) {
			return x.Operand(0), y.Operand(0)
		}
		if x.Operand(1) == y.Operand(0) && op != ir.OpSub {
			return x.Operand(0), y.Operand(1)
		}
	case ir.OpMul, ir.OpShl, ir.OpLShr, ir.OpAShr:
		factor := x.Operand(1)
		if factor == y.Operand(1) && shared != 0 && (op != ir.OpMul || match.EveryLane(factor, constantIsNonZero)) {
			return x.Operand(0), y.Operand(0)
		}
	case ir.OpZExt, ir.OpSExt:
		if x.Operand(0).Type() == y.Operand(0).Type() {
			return x.Operand(0), y.Operand(0)
		}
	}
	return nil, nil
}

// isChangeOf reports whether x is computed from y in a way that cannot give y again.
func (q Query) isChangeOf(x, y *ir.Value) bool {
	switch op := x.Op(); op {
	case ir.OpAdd, ir.OpSub, ir.OpXor, ir.OpOr:
		change := match.Other(x, op, y)
		return change != nil && (op != ir.OpOr || x.HasFlags(ir.Disjoint)) && q.IsNonZero(change)
	case ir.OpMul, ir.OpShl:
		base, c := match.WithInt(x, op)
		return base == y && x.Flags() != 0 && !c.IsZero() && (op == ir.OpShl || !c.IsOne()) && q.IsNonZero(y)
	}
	return false
}

// IsPowerOfTwo reports whether an integer has exactly one bit set, or with orZero at most one.
func (q Query) IsPowerOfTwo(v *ir.Value, orZero bool) bool {
	if v.IsConstant() {
		return match.EveryLane(v, func(c *ir.Value) bool {
			x, ok := c.Int()
			return c.IsPoison() || ok && (x.IsPowerOfTwo() || orZero && x.IsZero())
		})
	}
	if inner, ok := q.deeper(v); orZero && v.Type().Width() == 1 || ok && inner.operationIsPowerOfTwo(v, orZero) {
		return true
	}
	found := false
	q.eachCondition(v, func(cond *ir.Value, truth bool) {
		if _, count, _ := match.Compare(cond, truth); count != nil && match.Call(count, intrinsic.Ctpop) == v {
			r := RangeFromCondition(count, cond, truth, ShallowRange)
			found = found || r.UMax().Limited(2) <= 1 && (orZero || excludesZero(r))
		}
	})
	return found
}

func (q Query) operationIsPowerOfTwo(v *ir.Value, orZero bool) bool {
	is := func(i int) bool { return q.IsPowerOfTwo(v.Operand(i), orZero) }
	keepsBit := orZero || v.Flags()&(ir.NUW|ir.NSW|ir.Exact) != 0
	switch v.Op() {
	case ir.OpZExt:
		return is(0)
	case ir.OpTrunc:
		return keepsBit && is(0)
	case ir.OpShl:
		return match.IsOne(v.Operand(0)) || keepsBit && is(0)
	case ir.OpLShr:
		return match.IsInt(v.Operand(0), apint.Int.IsMinSigned) || keepsBit && is(0)
	case ir.OpUDiv:
		return v.HasFlags(ir.Exact) && is(0)
	case ir.OpMul:
		return keepsBit && is(1) && is(0)
	case ir.OpAnd:
		if x, y := v.Operand(0), v.Operand(1); match.Neg(x) == y || match.Neg(y) == x {
			return (orZero || q.IsNonZero(x)) && (q.isSteady(x) || q.isSteady(y))
		}
		return orZero && (is(1) || is(0))
	case ir.OpSelect:
		return is(1) && is(2)
	case ir.OpPhi:
		if start, next, _ := match.Recurrence(v); next != nil && (next.Op() == ir.OpShl || next.Op() == ir.OpLShr) {
			return (orZero || next.Flags() != 0) && q.At(nil).IsPowerOfTwo(start, orZero)
		}
		return q.everyIncoming(v, func(q Query, v *ir.Value, _ int) bool { return q.IsPowerOfTwo(v, orZero) })
	case ir.OpCall:
		switch v.Intrinsic() {
		case intrinsic.UMax, intrinsic.UMin, intrinsic.SMax, intrinsic.SMin:
			return is(1) && is(0)
		case intrinsic.BSwap, intrinsic.BitReverse:
			return is(0)
		case intrinsic.FShl, intrinsic.FShr:
			return v.Operand(0) == v.Operand(1) && is(0) && q.isSteady(v.Operand(0))
		case intrinsic.VScale:
			return v.Function() != nil && v.Function().Has(ir.AttrVScaleRange)
		}
	}
	return false
}
