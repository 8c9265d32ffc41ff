package fold

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/internal/eval"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/ir/target"
)

// Call folds a call, as if it had these arguments, to a pure intrinsic or to a
// function of C's math library. The latter is folded only where the result is
// exact and errno is left alone. A call that folds has no side effect.
func Call(call ir.Call, args []*ir.Value) *ir.Value {
	callee := call.Target()
	if callee == nil || !call.HasResult() || call.HasBundles() || !allConstant(args...) {
		return nil
	}
	usesFloats := slices.ContainsFunc(args, func(arg *ir.Value) bool { return arg.Type().Scalar().IsFloat() })
	switch {
	case usesFloats && call.Has(ir.AttrStrictFP):
		return nil
	case !callee.IsIntrinsic():
		return mathCall(call, args)
	}
	if source := eval.PermutationOf(call); source != nil {
		return build(call.Type(), func(i uint64) *ir.Value {
			arg, lane := source(int(i))
			return args[arg].Elem(uint64(lane))
		})
	}
	return Intrinsic(callee.Intrinsic(), call.Flags(), call.Type(), args...)
}

// Intrinsic folds a call with result type t to an arithmetic intrinsic.
func Intrinsic(id intrinsic.ID, flags ir.Flags, t *ir.Type, args ...*ir.Value) *ir.Value {
	if !allConstant(args...) {
		return nil
	}
	if eval.IsLanewise(id) {
		return lanewise(id, flags, t, args)
	}
	if reduction, ok := eval.ReductionOf(id); ok {
		return reduce(reduction, flags, t, args)
	}
	switch id {
	case intrinsic.Expect, intrinsic.ExpectWithProbability, intrinsic.SSACopy:
		return args[0]
	case intrinsic.IsConstant:
		if args[0].IsPlainConstant() {
			return ir.ConstBool(t, true)
		}
	case intrinsic.PtrMask, intrinsic.LaunderInvariantGroup, intrinsic.StripInvariantGroup:
		if args[0].IsPoison() || args[0].IsZero() && t.AddrSpace() == 0 && id == intrinsic.PtrMask {
			return args[0]
		}
	case intrinsic.GetActiveLaneMask:
		return activeLanes(t, args[0], args[1])
	case intrinsic.StepVector:
		return build(t, func(i uint64) *ir.Value { return ir.ConstUint(t.Elem(), i) })
	}
	return nil
}

// laneBits returns lane i of a vector or a scalar itself. Undef is taken to be zero.
func laneBits(c *ir.Value, i uint64) (apint.Int, eval.Status) {
	if c.Type().IsVector() {
		c = c.Elem(i)
	}
	switch {
	case c == nil || c.Op() == ir.OpConstExpr || c.Type().Width() > maxCostlyWidth:
		return apint.Int{}, eval.Unsupported
	case c.IsPoison():
		return apint.Int{}, eval.Poison
	case c.Op() == ir.OpUndef:
		c = ir.Zero(c.Type())
	}
	bits, _ := bitsOf(c)
	return bits, eval.Defined
}

func lanewise(id intrinsic.ID, flags ir.Flags, t *ir.Type, args []*ir.Value) *ir.Value {
	call := eval.NewCall(id, flags, t, args[0].Type())
	lane := func(t *ir.Type, field, i uint64) *ir.Value {
		call.Args = call.Args[:0]
		for _, arg := range args {
			bits, status := laneBits(arg, i)
			if status != eval.Defined {
				return scalar(t, bits, status)
			}
			call.Args = append(call.Args, bits)
		}
		results, status := call.Eval()
		return scalar(t, results[field], status)
	}
	result := func(t *ir.Type, field uint64) *ir.Value {
		if slices.ContainsFunc(args, func(arg *ir.Value) bool { return arg.Op() == ir.OpAggregate }) {
			return build(t, func(i uint64) *ir.Value { return lane(t.Elem(), field, i) })
		}
		r := lane(t.Scalar(), field, 0)
		if r != nil && t.IsVector() {
			return ir.Splat(t, r)
		}
		return r
	}
	if t.IsStruct() {
		return build(t, func(field uint64) *ir.Value { return result(t.ElemAt(field), field) })
	}
	return result(t, 0)
}

func reduce(reduction eval.Reduction, flags ir.Flags, t *ir.Type, args []*ir.Value) *ir.Value {
	var lanes []apint.Int
	for _, arg := range args {
		if arg.Type().IsScalable() || arg.Type().Len() > maxElements {
			return nil
		}
		for i := range max(arg.Type().Len(), 1) {
			bits, status := laneBits(arg, i)
			if status != eval.Defined {
				return scalar(t, bits, status)
			}
			lanes = append(lanes, bits)
		}
	}
	total, status := reduction.Eval(flags, t, lanes)
	return scalar(t, total, status)
}

func activeLanes(t *ir.Type, base, limit *ir.Value) *ir.Value {
	first, firstKnown := base.Int()
	end, endKnown := limit.Int()
	if !firstKnown || !endKnown {
		return nil
	}
	active := uint64(end.USubSat(first).Limited(maxElements))
	return build(t, func(i uint64) *ir.Value { return ir.ConstBool(t.Elem(), i < active) })
}

func mathCall(call ir.Call, args []*ir.Value) *ir.Value {
	callee := call.Target()
	id, ok := eval.MathFunction(callee.Name(), callee.Signature())
	if !ok || target.LibraryOf(call.Module()).Called(call.Value) == nil || slices.ContainsFunc(args, (*ir.Value).IsUndefOrPoison) {
		return nil
	}
	r := lanewise(id, call.Flags(), call.Type(), args)
	if r == nil || r.IsPoison() || maySetErrno(id, args, r) {
		return nil
	}
	return r
}

// maySetErrno reports whether a math function that gave r had a domain error, a
// pole, an overflow or an underflow.
func maySetErrno(id intrinsic.ID, args []*ir.Value, r *ir.Value) bool {
	var in apfloat.Class
	for _, arg := range args {
		if x, ok := arg.Float(); ok {
			in |= x.Class()
		}
	}
	out, isFloat := r.Float()
	switch {
	case !isFloat:
		return false
	case out.IsNaN():
		return in&apfloat.AnyNaN == 0
	case out.IsInf():
		return in&apfloat.AnyInf == 0
	}
	return (id == intrinsic.Ldexp || id == intrinsic.FMA) && !out.IsNormal()
}
