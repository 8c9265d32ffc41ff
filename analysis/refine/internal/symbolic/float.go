package symbolic

import (
	"fmt"

	"github.com/ir-opt/iropt/internal/smt"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// rewriteFlags are the fast-math flags that allow results with no stated bound.
const rewriteFlags = ir.Reassoc | ir.AllowReciprocal | ir.Contract | ir.ApproxFunc

// A float is the encoding of a number in an IEEE 754 format. All but rounding is
// done on the bits, which is cheaper than the solver's theory and tells NaNs apart.
type float struct {
	*smt.Term
	format apfloat.Format
}

func (e *execution) float(bits *smt.Term, t *ir.Type) float {
	switch format := t.Format(); {
	case format == apfloat.X87 || format == apfloat.DoubleDouble:
		unsupported("arithmetic on %v", format)
	case e.function.Has(ir.AttrStrictFP) || e.hasFlushingMode():
		unsupported("a floating-point environment other than the default")
	}
	return float{bits, t.Format()}
}

func (x float) with(bits *smt.Term) float { return float{bits, x.format} }
func (x float) number() *smt.Term         { return x.AsFloat(x.format) }
func (x float) magnitude() *smt.Term      { return x.Extract(0, x.Width()-1) }
func (x float) fraction() *smt.Term       { return x.Extract(0, x.format.Precision()-1) }
func (x float) exponent() *smt.Term {
	return x.Extract(x.format.Precision()-1, x.Width()-x.format.Precision())
}
func (x float) withSign(sign *smt.Term) *smt.Term { return smt.Concat(sign, x.magnitude()) }
func (x float) negated() float                    { return x.with(x.withSign(x.Sign().Not())) }
func (x float) isZero() *smt.Term                 { return x.magnitude().Is(0) }
func (x float) isInf() *smt.Term                  { return x.exponent().Not().Is(0).And(x.fraction().Is(0)) }
func (x float) isNaN() *smt.Term                  { return x.exponent().Not().Is(0).And(x.fraction().Is(0).Not()) }
func (x float) isSignaling() *smt.Term            { return x.isNaN().And(x.fraction().Sign().Not()) }

// below orders numbers that are no NaNs, with -0 below +0.
func (x float) below(y float) *smt.Term {
	return x.Sign().Ite(y.Sign().Implies(y.magnitude().Ult(x.magnitude())), y.Sign().Not().And(x.magnitude().Ult(y.magnitude())))
}

func (w *world) isClass(x float, classes ir.FPClass) *smt.Term {
	tiny, huge := x.exponent().Is(0), x.exponent().Not().Is(0)
	has := func(class ir.FPClass) *smt.Term { return w.Bool(classes&class != 0) }
	signed := func(negative, positive ir.FPClass) *smt.Term { return x.Sign().Ite(has(negative), has(positive)) }
	return huge.Ite(
		x.fraction().Is(0).Ite(signed(ir.FPNegInf, ir.FPPosInf), x.fraction().Sign().Ite(has(ir.FPQuietNaN), has(ir.FPSignalingNaN))),
		tiny.Ite(
			x.fraction().Is(0).Ite(signed(ir.FPNegZero, ir.FPPosZero), signed(ir.FPNegSubnormal, ir.FPPosSubnormal)),
			signed(ir.FPNegNormal, ir.FPPosNormal)))
}

// anyNaN chooses the NaN that an operation gives: of either sign, with no payload
// or with that of an operand, quieted or not.
func (e *execution) anyNaN(origin *smt.Term, format apfloat.Format, operands ...float) *smt.Term {
	preferred := float{e.Const(apfloat.NaN(format).BitPattern()), format}
	quiet, usual := preferred.fraction(), preferred.Term
	// A conversion keeps the high bits of the payload.
	payload := func(x float) *smt.Term {
		return smt.Concat(x.fraction(), quiet.Like(0)).Extract(x.fraction().Width(), quiet.Width())
	}
	for _, x := range operands {
		usual = x.isNaN().Ite(smt.Concat(x.Sign(), preferred.exponent(), payload(x)), usual)
	}
	nan := preferred.with(e.choose(roleOther, origin, usual))
	allowed := nan.fraction().Eq(quiet)
	for _, x := range operands {
		allowed = allowed.Or(x.isNaN().And(nan.fraction().Eq(payload(x)).Or(nan.fraction().Eq(payload(x).Or(quiet)))))
	}
	return nan.isNaN().And(allowed).Ite(nan.Term, preferred.Term)
}

// rounded returns the encoding of a number of the solver's theory.
func (e *execution) rounded(number *smt.Term, format apfloat.Format, operands ...float) *smt.Term {
	bits := number.FloatBits()
	return smt.FloatIsNaN.Of(number).Ite(e.anyNaN(bits, format, operands...), bits)
}

func (e *execution) compute(op smt.FloatOp, operands ...float) *smt.Term {
	numbers := make([]*smt.Term, len(operands))
	for i, x := range operands {
		numbers[i] = x.number()
	}
	return e.rounded(op.Of(numbers...), operands[0].format, operands...)
}

// scale multiplies or divides. It leaves the signs out of the rounding, so that operations which differ only in
// those share it.
func (e *execution) scale(op smt.FloatOp, x, y float) *smt.Term {
	number := op.Of(x.with(x.withSign(e.no)).number(), y.with(y.withSign(e.no)).number())
	bits := x.with(number.FloatBits()).withSign(x.Sign().Xor(y.Sign()))
	return smt.FloatIsNaN.Of(number).Ite(e.anyNaN(bits, x.format, x, y), bits)
}

// excluded returns whether x is what nnan or ninf rules out.
func (e *execution) excluded(v *ir.Value, x float) *smt.Term {
	return e.flagged(v, ir.NoNaNs, x.isNaN).Or(e.flagged(v, ir.NoInfs, x.isInf))
}

// anyZero lets nsz choose the sign of a zero.
func (e *execution) anyZero(v *ir.Value, x float) float {
	if !v.HasFlags(ir.NoSignedZeros) {
		return x
	}
	chosen := x.with(e.choose(roleOther, x.Term, x.Term))
	return x.with(x.withSign(x.isZero().And(chosen.isZero()).Ite(chosen.Sign(), x.Sign())))
}

// applyFastMath applies the flags of a phi, select or unknown call to its result.
func (e *execution) applyFastMath(v *ir.Value, result value) value {
	if v.Flags()&(ir.NoNaNs|ir.NoInfs|ir.NoSignedZeros) == 0 {
		return result
	}
	for i, t := range laneTypes(v.Type()) {
		x := e.float(result[i].bits, t)
		result[i] = lane{bits: e.anyZero(v, x).Term, poison: result[i].poison.Or(e.excluded(v, x))}
	}
	return result
}

// floatResult applies the flags of an operation, which has a name, to its result.
func (e *execution) floatResult(v *ir.Value, name string, bits *smt.Term, operands ...float) lane {
	result, poison := e.float(bits, v.Type()), e.no
	args := make([]*smt.Term, len(operands))
	for i, x := range operands {
		args[i], poison = x.Term, poison.Or(e.excluded(v, x))
	}
	if flags := v.Flags() & rewriteFlags; flags != 0 {
		e.inexact("fast-math flags that allow rewriting")
		other := e.Apply(fmt.Sprint(name, flags), bits.Width(), args...)
		result.Term = e.choose(roleOther, other, e.no).Ite(other, bits)
	}
	return lane{bits: e.anyZero(v, result).Term, poison: poison.Or(e.excluded(v, result))}
}

func (e *execution) floats(t *ir.Type, lanes []lane) []float {
	x := make([]float, len(lanes))
	for i, l := range lanes {
		x[i] = e.float(l.bits, t)
	}
	return x
}

func (e *execution) floatArithmetic(v *ir.Value, operands []lane) lane {
	x := e.floats(v.Type(), operands)
	var bits *smt.Term
	switch v.Op() {
	case ir.OpFNeg:
		bits = x[0].negated().Term
	case ir.OpFAdd:
		bits = e.compute(smt.FloatAdd, x...)
	case ir.OpFSub:
		bits = e.rounded(smt.FloatAdd.Of(x[0].number(), x[1].negated().number()), x[0].format, x...)
	case ir.OpFMul:
		bits = e.scale(smt.FloatMul, x[0], x[1])
	case ir.OpFDiv:
		bits = e.scale(smt.FloatDiv, x[0], e.anyZero(v, x[1]))
	default:
		e.inexact("frem")
		r := x[0].with(e.Apply("frem "+x[0].format.String(), x[0].Width(), x[0].Term, x[1].Term))
		bits = r.isNaN().Ite(e.anyNaN(r.Term, r.format, x...), r.Term)
	}
	return e.floatResult(v, v.Op().String(), bits, x...)
}

func (e *execution) fcmp(v *ir.Value, a, b *smt.Term) lane {
	x, y := e.float(a, v.Operand(0).Type()), e.float(b, v.Operand(0).Type())
	holds := func(order apfloat.Order) *smt.Term { return e.Bool(apfloat.Order(v.Predicate())&order != 0) }
	equal := a.Eq(b).Or(x.isZero().And(y.isZero()))
	ordered := equal.Ite(holds(apfloat.Equal), x.below(y).Ite(holds(apfloat.Less), holds(apfloat.Greater)))
	return lane{
		bits:   x.isNaN().Or(y.isNaN()).Ite(holds(apfloat.Unordered), ordered),
		poison: e.excluded(v, x).Or(e.excluded(v, y)),
	}
}

func (e *execution) floatCast(v *ir.Value, bits *smt.Term) lane {
	switch op := v.Op(); op {
	case ir.OpUIToFP, ir.OpSIToFP:
		format := e.float(nil, v.Type()).format
		signed := bits.Resize(max(bits.Width()+1, 4), op == ir.OpSIToFP)
		return e.number(signed.ToFloat(format).FloatBits()).poisonIf(e.flagged(v, ir.NNeg, bits.Sign))
	case ir.OpFPToUI, ir.OpFPToSI:
		integer, outside := e.toInteger(e.float(bits, v.Operand(0).Type()), v.Type().Width(), op == ir.OpFPToSI)
		return lane{bits: integer, poison: outside}
	}
	x, format := e.float(bits, v.Operand(0).Type()), e.float(nil, v.Type()).format
	return e.floatResult(v, fmt.Sprint(x.format, format), e.rounded(x.number().ToFloat(format), format, x), x)
}

// toInteger rounds x toward zero, and tells whether the result does not fit.
func (w *world) toInteger(x float, width int, signed bool) (integer, outside *smt.Term) {
	precision := x.format.Precision()
	wide := max(width+precision+1, 32)
	power := x.exponent().Resize(wide, false).Sub(w.Uint(wide, uint64(x.format.MaxExponent())))
	scaled := smt.Concat(w.yes, x.fraction()).Resize(wide, false).Shl(power)
	magnitude := power.Sign().Ite(w.Uint(width+2, 0), scaled.Extract(precision-1, width+2))
	exact := x.Sign().Ite(magnitude.Like(0).Sub(magnitude), magnitude)
	tooLarge := x.exponent().Not().Is(0).Or(power.Like(uint64(width - 1)).Slt(power))
	return exact.Extract(0, width), tooLarge.Or(loses(exact, width, signed))
}

// floatIntrinsic returns how to compute one lane of an intrinsic on floats, or nil.
func (e *execution) floatIntrinsic(call ir.Call) func([]lane) lane {
	id := call.Intrinsic()
	math := func(f func(x []float) *smt.Term) func([]lane) lane {
		return func(operands []lane) lane {
			x := e.floats(call.Type(), operands)
			return e.floatResult(call.Value, id.String()+x[0].format.String(), f(x), x...)
		}
	}
	if op, ok := floatOpOf(id); ok {
		return math(func(x []float) *smt.Term { return e.compute(op, x...) })
	}
	switch id {
	case intrinsic.FAbs:
		return math(func(x []float) *smt.Term { return x[0].withSign(e.no) })
	case intrinsic.CopySign:
		return math(func(x []float) *smt.Term { return x[0].withSign(e.anyZero(call.Value, x[1]).Sign()) })
	case intrinsic.Canonicalize:
		return math(func(x []float) *smt.Term {
			quiet := e.Const(apint.OneBit(x[0].Width(), x[0].format.Precision()-2))
			return x[0].isNaN().Ite(e.anyNaN(x[0].Term, x[0].format, x[0]).Or(quiet), x[0].Term)
		})
	case intrinsic.FMulAdd:
		return math(func(x []float) *smt.Term {
			fused := e.compute(smt.FloatFMA, x...)
			apart := e.compute(smt.FloatAdd, x[0].with(e.compute(smt.FloatMul, x[0], x[1])), x[2])
			return e.choose(roleOther, fused, e.no).Ite(fused, apart)
		})
	case intrinsic.MinNum, intrinsic.MaxNum, intrinsic.Minimum, intrinsic.Maximum, intrinsic.MinimumNum, intrinsic.MaximumNum:
		return math(func(x []float) *smt.Term { return e.extremum(id, x[0], x[1]) })
	case intrinsic.IsFPClass:
		classes, _ := call.Arg(1).Uint64()
		return func(x []lane) lane {
			return e.number(e.isClass(e.float(x[0].bits, call.Arg(0).Type()), ir.FPClass(classes)))
		}
	case intrinsic.FPToSISat, intrinsic.FPToUISat:
		return func(operands []lane) lane {
			x, signed := e.float(operands[0].bits, call.Arg(0).Type()), id == intrinsic.FPToSISat
			integer, outside := e.toInteger(x, call.Type().Width(), signed)
			return e.number(x.isNaN().Ite(integer.Like(0), outside.Ite(e.bound(integer, signed, x.Sign()), integer)))
		}
	}
	return nil
}

func floatOpOf(id intrinsic.ID) (smt.FloatOp, bool) {
	switch id {
	case intrinsic.FMA:
		return smt.FloatFMA, true
	case intrinsic.Sqrt:
		return smt.FloatSqrt, true
	case intrinsic.RoundEven, intrinsic.Rint, intrinsic.NearbyInt:
		return smt.FloatRoundEven, true
	case intrinsic.Round:
		return smt.FloatRound, true
	case intrinsic.Trunc:
		return smt.FloatTrunc, true
	case intrinsic.Floor:
		return smt.FloatFloor, true
	case intrinsic.Ceil:
		return smt.FloatCeil, true
	}
	return 0, false
}

// extremum encodes the three kinds of minimum and maximum, which differ in what a NaN does.
func (e *execution) extremum(id intrinsic.ID, x, y float) *smt.Term {
	first := x.below(y)
	if id == intrinsic.MaxNum || id == intrinsic.Maximum || id == intrinsic.MaximumNum {
		first = y.below(x)
	}
	number := y.isNaN().Or(x.isNaN().Not().And(first)).Ite(x.Term, y.Term)
	isNaN := x.isNaN().And(y.isNaN())
	switch id {
	case intrinsic.Minimum, intrinsic.Maximum:
		isNaN = x.isNaN().Or(y.isNaN())
	case intrinsic.MinNum, intrinsic.MaxNum:
		// A signaling NaN may be taken for a quiet one.
		isNaN = isNaN.Or(x.isSignaling().Or(y.isSignaling()).And(e.choose(roleOther, x.Xor(y.Term), e.no)))
		e.doubtIf(x.isZero().And(y.isZero()).And(x.Ne(y.Term)), "the order of zeros in minnum and maxnum")
	}
	return isNaN.Ite(e.anyNaN(x.Xor(y.Term), x.format, x, y), number)
}
