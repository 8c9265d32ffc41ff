package ir_test

import (
	"strings"
	"testing"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func TestCheck(t *testing.T) {
	m := ir.NewModule()
	i1, i8, i32, f32 := ir.Zero(m.Int(1)), ir.Zero(m.Int(8)), ir.Zero(m.Int(32)), ir.Zero(m.Float(apfloat.Single))
	ptr, pair, lanes := ir.Zero(m.Ptr()), ir.Zero(m.Struct(m.Int(8), m.Ptr())), ir.Zero(ir.VectorOf(m.Int(32), 2))
	callee := m.AddFunction("callee", ir.FuncOf(m.Void(), m.Int(32)))
	atomic := func(v *ir.Value, o ir.Ordering) *ir.Value { v.SetAtomic(o, ""); return v }
	b := ir.AtEnd(m.AddFunction("f", ir.FuncOf(m.Int(32))).NewBlock(""))
	for _, c := range []struct {
		v    *ir.Value
		want string // part of the error; empty if there is none
	}{
		{b.Add(i32, i32), ""},
		{b.Add(i32, i8), "differ in type"},
		{b.FAdd(i32, i32), "must be floating-point"},
		{b.Cmp(ir.EQ, ptr, ptr), ""},
		{b.Cmp(ir.EQ, f32, f32), "an integer, a pointer"},
		{b.ZExt(i8, m.Int(32)), ""},
		{b.ZExt(i32, m.Int(8)), "wider"},
		{b.Trunc(lanes, m.Int(8)), "number of lanes"},
		{b.BitCast(lanes, m.Int(64)), ""},
		{b.BitCast(ptr, m.PtrIn(1)), "address space"},
		{b.BitCast(ptr, ir.VectorOf(m.Ptr(), 1)), ""},
		{b.PtrToAddr(ptr, m.Int(32)), "as wide as its address"},
		{b.Select(i1, lanes, lanes), ""},
		{b.Select(i8, i32, i32), "the condition"},
		{b.Load(m.Int(32), i32), "the address"},
		{b.Load(m.NewStruct("opaque"), ptr), "no size"},
		{atomic(b.Load(m.Int(32), ptr), ir.Release), "cannot be release"},
		{atomic(b.Load(m.Int(24), ptr), ir.Acquire), "power of two"},
		{b.AtomicRMW(ir.RMWFAdd, ptr, i32, ir.SeqCst), "floating-point"},
		{b.CmpXchg(ptr, i32, i32, ir.SeqCst, ir.Acquire), ""},
		{b.CmpXchg(ptr, i32, i32, ir.SeqCst, ir.Release), "on failure"},
		{b.Fence(ir.Monotonic), "ordering"},
		{b.GEP(pair.Type(), ptr, lanes, i32), ""},
		{b.GEP(pair.Type(), ptr, i32, ir.ConstInt(m.Int(32), 2)), "picks no part"},
		{b.GEP(pair.Type(), ptr, i32, i8), "picks no part"},
		{b.InsertValue(pair, i8, 0), ""},
		{b.InsertValue(pair, i8, 2), "outside"},
		{b.ShuffleVector(lanes, lanes, m.ShuffleMask(3, -1, 0)), ""},
		{b.ShuffleVector(lanes, lanes, m.ShuffleMask(4, 0)), "below 4"},
		{b.Call(callee, i32).Value, ""},
		{b.Call(callee, i8).Value, "argument 1"},
		{b.Call(callee).Value, "0 arguments"},
		{b.LandingPad(pair.Type(), false), "clause"},
		{b.CatchPad(ir.Zero(m.Token())), "within a catchswitch"},
		{b.CondBr(i8, b.Block(), b.Block()), "must be i1"},
		{b.Ret(i32), ""},
		{b.RetVoid(), "must return i32"},
	} {
		err := c.v.Check()
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.v.Op(), err, c.want)
		}
		if err == nil && testing.AllocsPerRun(1, func() { err = c.v.Check() }) > 0 {
			t.Errorf("checking a sound %s allocates", c.v.Op())
		}
	}
}

func TestIntrinsicDeclaration(t *testing.T) {
	m := ir.NewModule()
	v4i32, unnamed := ir.VectorOf(m.Int(32), 4), m.NewStruct("")
	unnamed.SetBody(false)
	for _, c := range []struct {
		id              intrinsic.ID
		overloads       []*ir.Type
		name, signature string
	}{
		{intrinsic.Assume, nil, "llvm.assume", "void (i1)"},
		{intrinsic.Memcpy, []*ir.Type{m.PtrIn(1), m.Ptr(), m.Int(64)}, "llvm.memcpy.p1.p0.i64", "void (ptr addrspace(1), ptr, i64, i1)"},
		{intrinsic.UAddWithOverflow, []*ir.Type{v4i32}, "llvm.uadd.with.overflow.v4i32", "{ <4 x i32>, <4 x i1> } (<4 x i32>, <4 x i32>)"},
		{intrinsic.VectorInterleave2, []*ir.Type{v4i32}, "llvm.vector.interleave2.v4i32", "<4 x i32> (<2 x i32>, <2 x i32>)"},
		{intrinsic.VectorReduceFMax, []*ir.Type{ir.ScalableVectorOf(m.Float(apfloat.BFloat), 2)}, "llvm.vector.reduce.fmax.nxv2bf16", "bfloat (<vscale x 2 x bfloat>)"},
		{intrinsic.IsConstant, []*ir.Type{m.Struct(m.Int(8), m.Ptr())}, "llvm.is.constant.sl_i8p0s", "i1 ({ i8, ptr })"},
		{intrinsic.IsConstant, []*ir.Type{unnamed}, "llvm.is.constant.s_s.0", ir.FuncOf(m.Int(1), unnamed).String()},
	} {
		f := m.Intrinsic(c.id, c.overloads...)
		if f.Name() != c.name || f.Signature().String() != c.signature || f.Intrinsic() != c.id || m.Intrinsic(c.id, c.overloads...) != f {
			t.Errorf("got %s %s, want %s %s", f.Name(), f.Signature(), c.name, c.signature)
		}
		if overloads, err := ir.MatchIntrinsic(c.id, f.Signature()); err != nil || !ir.IsIntrinsicName(f.Name(), c.id, overloads) {
			t.Errorf("%s does not match its own signature: %v", c.name, err)
		}
	}
	attrs := m.Function("llvm.memcpy.p1.p0.i64").Attrs()
	if attrs.Func().String() != "nocallback nofree nounwind willreturn memory(argmem: readwrite)" ||
		attrs.Param(0).String() != "noalias writeonly captures(none)" {
		t.Errorf("memcpy is %s, with a destination that is %s", attrs.Func(), attrs.Param(0))
	}
	if _, err := ir.MatchIntrinsic(intrinsic.SMax, ir.FuncOf(v4i32, v4i32, m.Int(32))); err == nil {
		t.Error("smax takes operands of two types")
	}
}
