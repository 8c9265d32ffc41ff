package refine_test

import (
	"math/rand/v2"
	"testing"

	"github.com/ir-opt/iropt/analysis/refine"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/interp"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// An operation builds an instruction on two constants.
type operation func(b *ir.Builder, x, y *ir.Value) *ir.Value

func calling(id intrinsic.ID, arity int) operation {
	return func(b *ir.Builder, x, y *ir.Value) *ir.Value {
		return b.Intrinsic(id, []*ir.Type{x.Type()}, []*ir.Value{x, y, y}[:arity]...).Value
	}
}

func binaries(ops ...ir.Opcode) (all []operation) {
	for _, op := range ops {
		all = append(all, func(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.Binary(op, x, y) })
	}
	return all
}

func comparisons(first, last ir.Predicate) (all []operation) {
	for p := first; p <= last; p++ {
		all = append(all, func(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.Cmp(p, x, y) })
	}
	return all
}

func integerOperations() []operation {
	all := append(comparisons(ir.EQ, ir.SLE), binaries(ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem,
		ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpOr)...)
	for _, id := range []intrinsic.ID{intrinsic.SMin, intrinsic.SMax, intrinsic.UMin, intrinsic.UMax, intrinsic.SAddSat,
		intrinsic.UAddSat, intrinsic.SSubSat, intrinsic.USubSat, intrinsic.SShlSat, intrinsic.UShlSat} {
		all = append(all, calling(id, 2))
	}
	for _, id := range []intrinsic.ID{intrinsic.Abs, intrinsic.Ctlz, intrinsic.Cttz} {
		all = append(all, func(b *ir.Builder, x, y *ir.Value) *ir.Value { return calling(id, 2)(b, x, b.Module().Bool(y.IsOne())) })
	}
	for _, op := range []ir.Opcode{ir.OpSIToFP, ir.OpUIToFP} {
		all = append(all, func(b *ir.Builder, x, _ *ir.Value) *ir.Value { return b.Cast(op, x, b.Module().Float(apfloat.Half)) })
	}
	return append(all, calling(intrinsic.Ctpop, 1), calling(intrinsic.BitReverse, 1), calling(intrinsic.FShl, 3), calling(intrinsic.FShr, 3))
}

func floatOperations() []operation {
	all := append(comparisons(ir.FloatFalse, ir.FloatTrue), binaries(ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv)...)
	for _, id := range []intrinsic.ID{intrinsic.FAbs, intrinsic.Sqrt, intrinsic.Floor, intrinsic.Ceil, intrinsic.Trunc, intrinsic.Round, intrinsic.RoundEven} {
		all = append(all, calling(id, 1))
	}
	for _, id := range []intrinsic.ID{intrinsic.CopySign, intrinsic.Minimum, intrinsic.Maximum, intrinsic.MinimumNum, intrinsic.MaxNum} {
		all = append(all, calling(id, 2))
	}
	for _, width := range []int{1, 8, 33} {
		for _, op := range []ir.Opcode{ir.OpFPToSI, ir.OpFPToUI} {
			all = append(all, func(b *ir.Builder, x, _ *ir.Value) *ir.Value { return b.Cast(op, x, b.Module().Int(width)) })
		}
		for _, id := range []intrinsic.ID{intrinsic.FPToSISat, intrinsic.FPToUISat} {
			all = append(all, func(b *ir.Builder, x, _ *ir.Value) *ir.Value {
				return b.Intrinsic(id, []*ir.Type{b.Module().Int(width), x.Type()}, x).Value
			})
		}
	}
	return append(all, calling(intrinsic.FMA, 3))
}

// agree checks that the solver's model of an operation gives exactly what the interpreter does.
func agree(t *testing.T, checker *refine.Checker, random *rand.Rand, op operation, x, y *ir.Value) {
	t.Helper()
	m := x.Module()
	scratch := m.AddFunction("scratch", ir.FuncOf(m.Void()))
	v := op(ir.AtEnd(scratch.NewBlock("")), x, y)
	v.SetFlags(v.AllowedFlags() & ir.PoisonFlags & ir.Flags(random.Uint32()&random.Uint32()))
	computing, constant := m.AddFunction("src", ir.FuncOf(v.Type())), m.AddFunction("tgt", ir.FuncOf(v.Type()))
	b := ir.AtEnd(computing.NewBlock(""))
	b.Ret(b.Insert(v.Clone()))

	ran := interp.New(m, interp.Options{}).Run(t.Context(), computing)
	switch b = ir.AtEnd(constant.NewBlock("")); {
	case ran.Choices != 0:
		return
	case ran.Outcome == interp.Undefined:
		b.Unreachable()
	case ran.Value.IsPoison():
		b.Ret(ir.Poison(v.Type()))
	case v.Type().IsFloat():
		b.Ret(ir.ConstAPFloat(v.Type(), ran.Value.Float()))
	default:
		b.Ret(ir.ConstAPInt(v.Type(), ran.Value.Bits()))
	}
	for _, r := range []refine.Result{checker.Check(t.Context(), computing, constant), checker.Check(t.Context(), constant, computing)} {
		if r.Verdict != refine.Proved {
			t.Errorf("%v %v by the interpreter, but that is %v", v, ran, r)
		}
	}
}

func TestOperationsMatchInterpreter(t *testing.T) {
	checker, random := newChecker(t, refine.Options{Trials: -1}), rand.New(rand.NewPCG(1, 2))
	for _, op := range integerOperations() {
		for range 40 {
			width := []int{1, 3, 8, 70}[random.IntN(4)]
			typ := ir.NewModule().Int(width)
			number := func() *ir.Value {
				return ir.ConstAPInt(typ, apint.OneBit(width, width-1-random.IntN(width)*random.IntN(2)).Shl(random.IntN(2)).Add(apint.NewSigned(width, random.Int64N(7)-3)))
			}
			agree(t, checker, random, op, number(), number())
		}
	}
	values := []uint64{0, 1, 0x3800, 0x3c00, 0x3e00, 0x4100, 0x57f8, 0x5800, 0x5bfc, 0x5c00, 0x7bff, 0x7c00, 0x7e00}
	for _, op := range floatOperations() {
		for range 25 {
			typ := ir.NewModule().Float(apfloat.Half)
			number := func() *ir.Value {
				return ir.ConstAPFloat(typ, apfloat.FromBits(apfloat.Half, values[random.IntN(len(values))]|random.Uint64N(2)<<15, 0))
			}
			agree(t, checker, random, op, number(), number())
		}
	}
}
