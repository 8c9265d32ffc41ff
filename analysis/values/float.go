package values

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// The classes on either side of zero. NaNs are in neither.
const (
	Negative = ir.FPNegInf | ir.FPNegNormal | ir.FPNegSubnormal | ir.FPNegZero
	Positive = ir.FPPosInf | ir.FPPosNormal | ir.FPPosSubnormal | ir.FPPosZero

	// BelowZero are the classes that compare less than zero.
	BelowZero = Negative &^ ir.FPNegZero

	finite = ir.FPNormal | ir.FPSubnormal | ir.FPZero
)

// FloatClasses returns the classes that a floating-point value can be in.
func (q Query) FloatClasses(v *ir.Value) ir.FPClass {
	if v.IsConstant() {
		return constantClasses(v)
	}
	classes := ir.FPAll
	if inner, ok := q.deeper(v); ok {
		classes = inner.operationClasses(v)
	}
	classes &^= ExcludedByFlags(v.Flags()) | ir.FPClass(v.ArgAttrs().Number(ir.AttrNoFPClass))
	if call, ok := v.AsCall(); ok {
		classes &^= ir.FPClass(call.NumberAt(ir.OnResult, ir.AttrNoFPClass))
	}
	if v.HasFlags(ir.NoSignedZeros) && classes&ir.FPZero != 0 {
		classes |= ir.FPZero
	}
	q.eachCondition(v, func(cond *ir.Value, truth bool) { classes &= classesFromCondition(v, cond, truth) })
	return classes
}

// NeverIn reports whether a floating-point value is in none of the classes.
func (q Query) NeverIn(v *ir.Value, classes ir.FPClass) bool { return q.FloatClasses(v)&classes == 0 }

// ExcludedByFlags returns the classes for which fast-math flags make an operation poison.
func ExcludedByFlags(flags ir.Flags) (classes ir.FPClass) {
	if flags.Has(ir.NoNaNs) {
		classes |= ir.FPNaN
	}
	if flags.Has(ir.NoInfs) {
		classes |= ir.FPInf
	}
	return classes
}

// FloatSign returns the sign bit of a floating-point value, be it a NaN or not, if that is known.
func (q Query) FloatSign(v *ir.Value) (negative, known bool) {
	if c, ok := match.Float(v); ok {
		return c.IsNegative(), true
	}
	if inner, ok := q.deeper(v); ok && !v.HasFlags(ir.NoSignedZeros) {
		switch {
		case v.Op() == ir.OpFNeg:
			negative, known = inner.FloatSign(v.Operand(0))
			negative = !negative
		case v.Op() == ir.OpSelect:
			if negative, known = inner.FloatSign(v.Operand(1)); known {
				other, otherKnown := inner.FloatSign(v.Operand(2))
				known = otherKnown && other == negative
			}
		case v.Intrinsic() == intrinsic.FAbs:
			known = true
		case v.Intrinsic() == intrinsic.CopySign:
			negative, known = inner.FloatSign(v.Operand(1))
		}
		if known {
			return negative, true
		}
	}
	classes := q.FloatClasses(v)
	return classes&^Negative == 0, classes&^Negative == 0 || classes&^Positive == 0
}

func constantClasses(c *ir.Value) (classes ir.FPClass) {
	if !match.EveryLane(c, func(lane *ir.Value) bool {
		x, ok := lane.Float()
		if ok {
			classes |= ir.FPClass(x.Class())
		}
		return ok || lane.IsPoison()
	}) {
		return ir.FPAll
	}
	return classes
}

// negated returns the classes of -x. The classes of numbers lie in the order of the number line.
func negated(x ir.FPClass) ir.FPClass {
	result := x & ir.FPNaN
	for from, to := ir.FPNegInf, ir.FPPosInf; from <= ir.FPPosInf; from, to = from<<1, to>>1 {
		result |= when(x&from != 0, to)
	}
	return result
}

func magnitude(x ir.FPClass) ir.FPClass { return (x | negated(x)) &^ Negative }

func when(condition bool, classes ir.FPClass) ir.FPClass {
	if condition {
		return classes
	}
	return 0
}

// nanIf returns the NaNs if x can be in one of the classes.
func nanIf(x, classes ir.FPClass) ir.FPClass { return when(x&classes != 0, ir.FPNaN) }

// sameSigns returns all numbers with a sign that x can have.
func sameSigns(x ir.FPClass) ir.FPClass {
	return when(x&Negative != 0, Negative) | when(x&Positive != 0, Positive)
}

// flushed adds the zeros that arithmetic in inst's function may take or give for subnormal numbers.
func flushed(inst *ir.Value, x ir.FPClass) ir.FPClass {
	if f := inst.Function(); x&ir.FPSubnormal != 0 && (f == nil || fold.MayFlushDenormals(f)) {
		return x | ir.FPPosZero | when(x&ir.FPNegSubnormal != 0, ir.FPNegZero)
	}
	return x
}

// input returns the classes of operand i as the arithmetic of inst sees it.
func (q Query) input(inst *ir.Value, i int) ir.FPClass {
	return flushed(inst, q.FloatClasses(inst.Operand(i))&^ExcludedByFlags(inst.Flags()))
}

func (q Query) operationClasses(v *ir.Value) (classes ir.FPClass) {
	gather := func(more ir.FPClass) bool {
		classes |= more
		return classes != ir.FPAll
	}
	switch v.Op() {
	case ir.OpFNeg:
		return negated(q.FloatClasses(v.Operand(0)))
	case ir.OpSelect:
		return q.armClasses(v, true) | q.armClasses(v, false)
	case ir.OpPhi:
		if q.everyIncoming(v, func(q Query, v *ir.Value, _ int) bool { return gather(q.FloatClasses(v)) }) {
			return classes
		}
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		everyLaneSource(v, func(source *ir.Value) bool { return gather(q.FloatClasses(source)) })
		return classes
	case ir.OpSIToFP, ir.OpUIToFP:
		classes = ir.FPPosZero | ir.FPNormal
		magnitudeBits := v.Operand(0).Type().Width()
		if v.Op() == ir.OpSIToFP {
			magnitudeBits--
		}
		classes |= when(magnitudeBits > v.Type().Format().MaxExponent(), ir.FPInf)
		return classes &^ when(v.Op() == ir.OpUIToFP, Negative)
	case ir.OpFPExt:
		x := q.input(v, 0)
		return flushed(v, x|nanIf(x, ir.FPNaN)|sameSigns(x&ir.FPSubnormal)&ir.FPNormal)
	case ir.OpFPTrunc:
		x := q.input(v, 0)
		return flushed(v, sameSigns(x)|nanIf(x, ir.FPNaN))
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem:
		return flushed(v, q.arithmeticClasses(v))
	case ir.OpCall:
		return q.intrinsicClasses(v)
	}
	return ir.FPAll
}

func (q Query) armClasses(sel *ir.Value, truth bool) ir.FPClass {
	v := arm(sel, truth)
	classes := q.FloatClasses(v)
	if allowed := classesFromCondition(v, sel.Operand(0), truth); allowed != ir.FPAll && q.isSteady(v) {
		return classes & allowed
	}
	return classes
}

func (q Query) arithmeticClasses(v *ir.Value) ir.FPClass {
	x, y := q.input(v, 0), q.input(v, 1)
	switch v.Op() {
	case ir.OpFAdd:
		return sumClasses(x, y)
	case ir.OpFSub:
		return sumClasses(x, negated(y))
	case ir.OpFMul:
		return q.productClasses(v, x, y)
	case ir.OpFDiv:
		return productSigns(x, y) | nanIf(x|y, ir.FPNaN) | when(x&ir.FPZero != 0, nanIf(y, ir.FPZero)) | when(x&ir.FPInf != 0, nanIf(y, ir.FPInf))
	}
	return sameSigns(x)&finite | nanIf(x, ir.FPNaN|ir.FPInf) | nanIf(y, ir.FPNaN|ir.FPZero)
}

func sumClasses(x, y ir.FPClass) ir.FPClass {
	classes := sameSigns((x|y)&^ir.FPZero)&^ir.FPZero | ir.FPPosZero | x&y&ir.FPNegZero
	return classes | nanIf(x|y, ir.FPNaN) | nanIf(x&negated(y), ir.FPInf)
}

func productSigns(x, y ir.FPClass) ir.FPClass {
	x, y = sameSigns(x), sameSigns(y)
	return when(x&y != 0, Positive) | when(x&negated(y) != 0, Negative)
}

// productClasses returns the classes of the product of the first two operands of v, which are in x and y.
func (q Query) productClasses(v *ir.Value, x, y ir.FPClass) ir.FPClass {
	if v.Operand(0) == v.Operand(1) && q.isSteady(v.Operand(0)) {
		return Positive | nanIf(x, ir.FPNaN)
	}
	return productSigns(x, y) | nanIf(x|y, ir.FPNaN) | when(x&ir.FPZero != 0, nanIf(y, ir.FPInf)) | when(x&ir.FPInf != 0, nanIf(y, ir.FPZero))
}

func (q Query) intrinsicClasses(call *ir.Value) ir.FPClass {
	switch id := call.Intrinsic(); id {
	case intrinsic.None:
		return ir.FPAll
	case intrinsic.FAbs:
		return magnitude(q.FloatClasses(call.Operand(0)))
	case intrinsic.CopySign:
		x := magnitude(q.FloatClasses(call.Operand(0)))
		negative, known := q.FloatSign(call.Operand(1))
		return when(!known || !negative, x) | when(!known || negative, negated(x))
	case intrinsic.ArithmeticFence, intrinsic.VectorReverse:
		return q.FloatClasses(call.Operand(0))
	case intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum, intrinsic.MinimumNum, intrinsic.MaximumNum:
		return extremeClasses(id, q.input(call, 0), q.input(call, 1))
	case intrinsic.FMA, intrinsic.FMulAdd:
		addend := q.input(call, 2)
		product := flushed(call, q.productClasses(call, q.input(call, 0), q.input(call, 1)))
		return flushed(call, sumClasses(product, addend)|(product|sameSigns(addend))&ir.FPNegZero)
	case intrinsic.Powi:
		x := q.input(call, 0)
		isEven := q.KnownBits(call.Operand(1)).Zero.Bit(0)
		return Positive | ir.FPNaN | when(!isEven, sameSigns(x))
	default:
		if call.NumOperands() > 1 && call.Operand(0).Type().Scalar().IsFloat() {
			return flushed(call, functionClasses(id, q.input(call, 0)))
		}
	}
	return ir.FPAll
}

// functionClasses returns the classes of an intrinsic function whose first argument is in x.
func functionClasses(id intrinsic.ID, x ir.FPClass) ir.FPClass {
	nan := nanIf(x, ir.FPNaN)
	switch id {
	case intrinsic.Sqrt:
		return x&(ir.FPZero|ir.FPPosInf) | ir.FPPosNormal | ir.FPPosSubnormal | nanIf(x, ir.FPNaN|BelowZero)
	case intrinsic.Sin, intrinsic.Cos:
		return finite | nanIf(x, ir.FPNaN|ir.FPInf)
	case intrinsic.Exp, intrinsic.Exp2, intrinsic.Exp10:
		return Positive | nan
	case intrinsic.Log, intrinsic.Log2, intrinsic.Log10:
		return finite | x&ir.FPPosInf | when(x&ir.FPZero != 0, ir.FPNegInf) | nanIf(x, ir.FPNaN|BelowZero)
	case intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc, intrinsic.Rint, intrinsic.NearbyInt, intrinsic.Round, intrinsic.RoundEven:
		return sameSigns(x)&(ir.FPNormal|ir.FPZero) | x&ir.FPInf | nan
	case intrinsic.Canonicalize:
		return x&^ir.FPNaN | nan&ir.FPQuietNaN
	case intrinsic.Ldexp, intrinsic.FPTruncRound:
		return sameSigns(x) | nan
	case intrinsic.VectorReduceFMax, intrinsic.VectorReduceFMin, intrinsic.VectorReduceFMaximum, intrinsic.VectorReduceFMinimum:
		return x | nan
	}
	return ir.FPAll
}

// extremeClasses returns the classes of a minimum or maximum.
func extremeClasses(id intrinsic.ID, x, y ir.FPClass) ir.FPClass {
	if id == intrinsic.MinNum || id == intrinsic.Minimum || id == intrinsic.MinimumNum {
		return negated(maximumClasses(id == intrinsic.Minimum, negated(x), negated(y)))
	}
	return maximumClasses(id == intrinsic.Maximum, x, y)
}

func maximumClasses(propagatesNaN bool, x, y ir.FPClass) ir.FPClass {
	// survivors are the classes of x that are not below all of y. Zeros may count as equal.
	survivors := func(x, y ir.FPClass) ir.FPClass {
		if !propagatesNaN && y&ir.FPNaN != 0 {
			return x &^ ir.FPNaN
		}
		y = y&^ir.FPNaN | when(y&ir.FPZero != 0, ir.FPZero)
		return x &^ ir.FPNaN &^ (y&-y - 1)
	}
	classes := survivors(x, y) | survivors(y, x)
	if propagatesNaN {
		return classes | nanIf(x|y, ir.FPNaN)
	}
	return classes | when(x&ir.FPNaN != 0, nanIf(y, ir.FPNaN))
}

// classesFromCondition returns the classes that v can be in when cond has the given truth.
func classesFromCondition(v, cond *ir.Value, truth bool) ir.FPClass {
	if match.Call(cond, intrinsic.IsFPClass) == v {
		mask, _ := cond.Operand(1).Uint64()
		return ir.FPAll & (ir.FPClass(mask) ^ when(!truth, ir.FPAll))
	}
	if cond.Op() != ir.OpFCmp {
		return ir.FPAll
	}
	pred, x, y := cond.Predicate(), cond.Operand(0), cond.Operand(1)
	if y == v {
		pred, x, y = pred.Swapped(), y, x
	}
	if !truth {
		pred = pred.Inverse()
	}
	isMagnitude := match.Call(x, intrinsic.FAbs) == v
	if x != v && !isMagnitude {
		return ir.FPAll
	}
	var classes ir.FPClass
	for class := ir.FPSignalingNaN; class <= ir.FPPosInf; class <<= 1 {
		seen := class
		if isMagnitude {
			seen = magnitude(class)
		}
		classes |= when(possibleOrders(flushed(cond, seen), flushed(cond, Query{search: search{depth: maxDepth}}.FloatClasses(y)))&apfloat.Order(pred) != 0, class)
	}
	return classes
}

// CompareFloats returns the outcome of an fcmp with the flags, if the classes of its operands decide it.
func (q Query) CompareFloats(pred ir.Predicate, flags ir.Flags, x, y *ir.Value) (truth, known bool) {
	where := x
	if q.at != nil {
		where = q.at
	}
	classesOf := func(v *ir.Value) ir.FPClass { return flushed(where, q.FloatClasses(v)&^ExcludedByFlags(flags)) }
	orders := possibleOrders(classesOf(x), classesOf(y))
	if x == y {
		orders &= apfloat.Equal | apfloat.Unordered
	}
	holds := orders & apfloat.Order(pred)
	return holds != 0, holds == 0 || holds == orders
}

// possibleOrders returns the outcomes that comparing values of the two sets of classes can have.
func possibleOrders(x, y ir.FPClass) (orders apfloat.Order) {
	if (x|y)&ir.FPNaN != 0 {
		orders = apfloat.Unordered
	}
	// With both zeros as one class, the order of the bits is that of the numbers.
	numbers := func(c ir.FPClass) ir.FPClass { return c&^(ir.FPNaN|ir.FPZero) | when(c&ir.FPZero != 0, ir.FPPosZero) }
	if x, y = numbers(x), numbers(y); x == 0 || y == 0 {
		return orders
	}
	if x&y != 0 {
		orders |= apfloat.Equal
	}
	sharesInterval := x&y&(ir.FPNormal|ir.FPSubnormal) != 0
	if lowest := x & -x; sharesInterval || y >= lowest<<1 {
		orders |= apfloat.Less
	}
	if lowest := y & -y; sharesInterval || x >= lowest<<1 {
		orders |= apfloat.Greater
	}
	return orders
}
