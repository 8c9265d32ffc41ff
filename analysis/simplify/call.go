package simplify

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func (q Query) call(call ir.Call, args []*ir.Value) *ir.Value {
	id := call.Intrinsic()
	switch callee := call.Callee(); {
	case !call.HasResult() || call.IsMustTail():
		return nil
	case callee.IsUndefOrPoison() || callee.Op() == ir.OpNull && !call.Function().NullIsValid(callee.Type().AddrSpace()):
		return ir.Poison(call.Type())
	case id == intrinsic.None || call.HasBundles():
		return nil
	case id == intrinsic.VScale:
		if c, ok := q.facts.Range(call.Value).Single(); ok {
			return ir.ConstAPInt(call.Type(), c)
		}
		return nil
	case call.Has(ir.AttrStrictFP):
		return q.constrained(call, args)
	}
	return q.intrinsic(id, call.Flags(), call.Type(), args)
}

// Intrinsic simplifies a call with result type t to an intrinsic, in the default floating-point environment.
func (q Query) Intrinsic(id intrinsic.ID, flags ir.Flags, t *ir.Type, args ...*ir.Value) *ir.Value {
	if !slices.ContainsFunc(args, q.mayFlush) {
		if c := fold.Intrinsic(id, flags, t, args...); c != nil {
			return c
		}
	}
	return q.intrinsic(id, flags, t, args)
}

func (q Query) intrinsic(id intrinsic.ID, flags ir.Flags, t *ir.Type, args []*ir.Value) *ir.Value {
	if len(args) == 0 {
		return nil
	}
	if values.IntrinsicPropagatesPoison(id) && slices.ContainsFunc(args, (*ir.Value).IsPoison) {
		return ir.Poison(t)
	}
	if order, ok := match.MinMaxOrder(id); ok {
		return q.extreme(order, args[0], args[1])
	}
	if op, _, ok := match.Checked(id); ok {
		return q.checked(op, t, args[0], args[1])
	}
	switch x := args[0]; id {
	case intrinsic.BSwap, intrinsic.BitReverse:
		return match.Call(x, id)
	case intrinsic.VectorReverse:
		return pick(isSplat(x), x, match.Call(x, id))
	case intrinsic.Abs:
		return when(match.Call(x, id) != nil || q.facts.IsNonNegative(x), x)
	case intrinsic.Ctpop, intrinsic.Ctlz, intrinsic.Cttz:
		return q.count(id, x)
	case intrinsic.UAddSat, intrinsic.SAddSat, intrinsic.USubSat, intrinsic.SSubSat:
		return q.saturating(id, x, args[1])
	case intrinsic.UShlSat, intrinsic.SShlSat:
		return when(match.IsZero(x) || match.IsZero(args[1]), x)
	case intrinsic.SCmp, intrinsic.UCmp:
		return q.threeWay(id == intrinsic.SCmp, t, x, args[1])
	case intrinsic.FShl, intrinsic.FShr:
		return q.funnel(id, x, args[1], args[2])
	case intrinsic.SMulFix, intrinsic.SMulFixSat, intrinsic.UMulFix, intrinsic.UMulFixSat:
		return match.EitherWay(x, args[1], func(x, y *ir.Value) *ir.Value { return q.fixedProduct(x, y, args[2]) })
	case intrinsic.PtrMask:
		return q.maskedPointer(x, args[1])
	case intrinsic.LoadRelative:
		return loadRelative(x, args[1])
	case intrinsic.MaskedLoad, intrinsic.MaskedGather:
		return when(match.EveryLane(args[1], func(lane *ir.Value) bool { return lane.IsZero() || q.isUndef(lane) }), args[2])
	case intrinsic.VectorExtract:
		if x.Intrinsic() == intrinsic.VectorInsert && x.Operand(2) == args[1] && x.Operand(1).Type() == t {
			return x.Operand(1)
		}
		return nil
	case intrinsic.VectorInsert:
		source := match.Call(args[1], intrinsic.VectorExtract)
		return when(source != nil && source.Type() == t && args[1].Operand(1) == args[2] && (source == x || q.canBeAnything(x, source)), source)
	}
	return q.floatIntrinsic(id, flags, t, args)
}

// limit returns the value that comes first in a strict order, such as the largest for [ir.UGT].
func limit(order ir.Predicate, width int) apint.Int {
	switch order {
	case ir.SGT:
		return apint.MaxSigned(width)
	case ir.SLT:
		return apint.MinSigned(width)
	case ir.UGT:
		return apint.AllOnes(width)
	}
	return apint.Zero(width)
}

// extreme simplifies the integer minimum or maximum that picks the first in the order.
func (q Query) extreme(order ir.Predicate, x, y *ir.Value) *ir.Value {
	if q.isUndef(x) || q.isUndef(y) {
		return ir.ConstAPInt(x.Type(), limit(order, x.Type().Width()))
	}
	q = q.WithoutUndef()
	return match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value {
		return when(x == y || q.holds(order.NonStrict(), x, y), x)
	})
}

// checked simplifies an operation that also returns whether it overflowed.
func (q Query) checked(op ir.Opcode, t *ir.Type, x, y *ir.Value) *ir.Value {
	hasUndef := q.isUndef(x) || q.isUndef(y)
	switch op {
	case ir.OpAdd:
		if hasUndef {
			return ir.ConstAggregate(t, ir.AllOnes(x.Type()), ir.Zero(t.ElemAt(1)))
		}
		return nil
	case ir.OpSub:
		return when(hasUndef || x == y, ir.Zero(t))
	}
	return when(hasUndef || match.IsZero(x) || match.IsZero(y), ir.Zero(t))
}

func (q Query) count(id intrinsic.ID, x *ir.Value) *ir.Value {
	width := x.Type().Width()
	switch {
	case id == intrinsic.Ctpop && q.facts.IsPowerOfTwo(x, false):
		return ir.ConstInt(x.Type(), 1)
	case id == intrinsic.Ctpop:
		return when(q.facts.MaskIsZero(x, apint.HighBits(width, width-1)), x)
	case id == intrinsic.Cttz && x.Op() == ir.OpShl && match.IsInt(x.Operand(0), func(c apint.Int) bool { return c.Bit(0) }),
		id == intrinsic.Ctlz && x.Op() == ir.OpLShr && match.IsInt(x.Operand(0), apint.Int.IsNegative):
		return x.Operand(1)
	}
	return when(id == intrinsic.Ctlz && q.facts.IsNegative(x), ir.Zero(x.Type()))
}

func (q Query) saturating(id intrinsic.ID, x, y *ir.Value) *ir.Value {
	isAdd, hasUndef := id == intrinsic.UAddSat || id == intrinsic.SAddSat, q.isUndef(x) || q.isUndef(y)
	switch t := x.Type(); {
	case isAdd && hasUndef, id == intrinsic.UAddSat && (match.IsAllOnes(x) || match.IsAllOnes(y)):
		return ir.AllOnes(t)
	case !isAdd && (hasUndef || x == y), id == intrinsic.USubSat && (match.IsZero(x) || match.IsAllOnes(y)):
		return ir.Zero(t)
	case match.IsZero(y):
		return x
	}
	return when(isAdd && match.IsZero(x), y)
}

func (q Query) threeWay(signed bool, t *ir.Type, x, y *ir.Value) *ir.Value {
	for i, pred := range [...]ir.Predicate{ir.ULT, ir.EQ, ir.UGT} {
		if signed {
			pred = pred.Signed()
		}
		if q.holds(pred, x, y) {
			return ir.ConstInt(t, int64(i-1))
		}
	}
	return nil
}

func (q Query) funnel(id intrinsic.ID, high, low, amount *ir.Value) *ir.Value {
	t := high.Type()
	isWholeTurn := func(n apint.Int) bool {
		return t.Width() == 1 || n.URem(apint.New(t.Width(), uint64(t.Width()))).IsZero()
	}
	switch {
	case q.isUndef(high) && q.isUndef(low):
		return ir.Undef(t)
	case q.isUndef(amount) || match.IsInt(amount, isWholeTurn):
		return pick(id == intrinsic.FShl, high, low)
	case match.IsZero(high) && match.IsZero(low):
		return ir.Zero(t)
	}
	return when(match.IsAllOnes(high) && match.IsAllOnes(low), ir.AllOnes(t))
}

func (q Query) fixedProduct(x, y, scale *ir.Value) *ir.Value {
	if match.IsZero(y) || q.isUndef(y) {
		return ir.Zero(x.Type())
	}
	n, _ := scale.Uint64()
	return when(match.IsInt(y, func(c apint.Int) bool { return c.IsPowerOfTwo() && c.IsPositive() && uint64(c.Log2()) == n }), x)
}

func (q Query) maskedPointer(pointer, mask *ir.Value) *ir.Value {
	if q.isUndef(pointer) || match.IsZero(pointer) {
		return ir.Zero(pointer.Type())
	}
	if q.isUndef(mask) || match.Unary(mask, ir.OpPtrToInt) == pointer || match.Call(pointer, intrinsic.PtrMask) != nil && pointer.Operand(1) == mask {
		return pointer
	}
	cleared := q.facts.KnownBits(mask).One.Not()
	return when(q.facts.MaskIsZero(pointer, cleared.ZExt(pointer.Type().Width())), pointer)
}

// loadRelative simplifies llvm.load.relative of a constant entry that holds "target - table".
func loadRelative(table, offset *ir.Value) *ir.Value {
	m := table.Module()
	if !table.IsConstant() || offset.Op() != ir.OpConstInt {
		return nil
	}
	address := fold.GEP(0, m.Int(8), table, offset)
	if address == nil {
		return nil
	}
	entry := fold.Load(address, m.Int(32))
	if entry != nil && entry.Operator() == ir.OpTrunc {
		entry = entry.Operand(0)
	}
	if entry == nil || entry.Operator() != ir.OpSub {
		return nil
	}
	target, from := match.Unary(entry.Operand(0), ir.OpPtrToInt), match.Unary(entry.Operand(1), ir.OpPtrToInt)
	if target == nil || from == nil || target.Type() != table.Type() {
		return nil
	}
	distance, ok := from.OffsetFrom(table)
	return when(ok && distance == 0, target)
}

func (q Query) floatIntrinsic(id intrinsic.ID, flags ir.Flags, t *ir.Type, args []*ir.Value) *ir.Value {
	switch x := args[0]; id {
	case intrinsic.FAbs:
		negative, known := q.facts.FloatSign(x)
		return when(known && !negative, x)
	case intrinsic.CopySign:
		y := args[1]
		return when(x == y || match.Unary(x, ir.OpFNeg) == y || match.Unary(y, ir.OpFNeg) == x, y)
	case intrinsic.Canonicalize:
		return when(x.Intrinsic() == id, x)
	case intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum, intrinsic.MinimumNum, intrinsic.MaximumNum:
		return q.floatExtreme(id, flags, x, args[1])
	case intrinsic.FMA, intrinsic.FMulAdd:
		return q.specialOperand(flags, args...)
	case intrinsic.Powi:
		if match.IsZero(args[1]) {
			return ir.ConstFloat(t, 1)
		}
		return when(match.IsOne(args[1]) && args[1].Type().Width() > 1, x)
	case intrinsic.Ldexp:
		if v := q.specialOperand(flags, x); v != nil {
			return v
		}
		return when(q.isUndef(args[1]) || match.IsZero(args[1]) || isFloatIn(x, apfloat.AnyZero|apfloat.AnyInf), x)
	case intrinsic.IsFPClass:
		mask, _ := args[1].Uint64()
		classes := q.facts.FloatClasses(x)
		inside := classes & ir.FPClass(mask)
		return when(inside == 0 || inside == classes, ir.ConstBool(t, inside != 0))
	default:
		if isRounding(id) {
			return when(isRounding(x.Intrinsic()) || x.Op() == ir.OpSIToFP || x.Op() == ir.OpUIToFP, x)
		}
		return when(flags.Has(ir.Reassoc), inverted(id, x))
	}
}

func isRounding(id intrinsic.ID) bool {
	switch id {
	case intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc, intrinsic.Rint, intrinsic.NearbyInt, intrinsic.Round, intrinsic.RoundEven:
		return true
	}
	return false
}

// inverted returns a if x is the inverse of the exponential or logarithm id, applied to a.
func inverted(id intrinsic.ID, x *ir.Value) *ir.Value {
	for _, pair := range [...]struct {
		exp, log intrinsic.ID
		base     float64
	}{{intrinsic.Exp, intrinsic.Log, 0}, {intrinsic.Exp2, intrinsic.Log2, 2}, {intrinsic.Exp10, intrinsic.Log10, 10}} {
		switch {
		case id == pair.exp:
			return match.Call(x, pair.log)
		case id == pair.log && pair.base != 0 && match.Call(x, intrinsic.Pow) == ir.ConstFloat(x.Type(), pair.base):
			return x.Operand(1)
		case id == pair.log:
			return match.Call(x, pair.exp)
		}
	}
	return nil
}

// constrained simplifies a call in a function that may change the floating-point environment. A
// constrained operation that says it runs in the default one is the plain operation.
func (q Query) constrained(call ir.Call, args []*ir.Value) *ir.Value {
	text := func(i int) string {
		node, _ := args[i].AsMetadata()
		return node.Text()
	}
	if len(args) < 2 || text(len(args)-1) != "fpexcept.ignore" {
		return nil
	}
	var op ir.Opcode
	switch call.Intrinsic() {
	case intrinsic.ExperimentalConstrainedFCmp, intrinsic.ExperimentalConstrainedFCmpS:
		if pred, ok := ir.ParsePredicate(ir.OpFCmp, text(2)); ok {
			return q.Compare(pred, 0, args[0], args[1])
		}
		return nil
	case intrinsic.ExperimentalConstrainedFloor:
		return q.Intrinsic(intrinsic.Floor, call.Flags(), call.Type(), args[0])
	case intrinsic.ExperimentalConstrainedCeil:
		return q.Intrinsic(intrinsic.Ceil, call.Flags(), call.Type(), args[0])
	case intrinsic.ExperimentalConstrainedTrunc:
		return q.Intrinsic(intrinsic.Trunc, call.Flags(), call.Type(), args[0])
	case intrinsic.ExperimentalConstrainedRound:
		return q.Intrinsic(intrinsic.Round, call.Flags(), call.Type(), args[0])
	case intrinsic.ExperimentalConstrainedFAdd:
		op = ir.OpFAdd
	case intrinsic.ExperimentalConstrainedFSub:
		op = ir.OpFSub
	case intrinsic.ExperimentalConstrainedFMul:
		op = ir.OpFMul
	case intrinsic.ExperimentalConstrainedFDiv:
		op = ir.OpFDiv
	case intrinsic.ExperimentalConstrainedFRem:
		op = ir.OpFRem
	default:
		return nil
	}
	if text(2) != "round.tonearest" {
		return nil
	}
	return q.Binary(op, call.Flags(), args[0], args[1])
}
