package ir_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apfloat"
)

func TestBuilderMakesEachOperation(t *testing.T) {
	m := ir.NewModule()
	i8, i64, single, double := m.Int(8), m.Int(64), m.Float(apfloat.Single), m.Float(apfloat.Double)
	f := m.AddFunction("f", ir.FuncOf(m.Void(), i8, i64, single, double, m.Ptr()))
	b := ir.AtEnd(f.NewBlock(""))
	args := f.Args()
	c, n, s, d, p := args[0], args[1], args[2], args[3], args[4]
	for want, v := range map[string]*ir.Value{
		"add": b.Add(n, n), "sub": b.Sub(n, n), "mul": b.Mul(n, n), "udiv": b.UDiv(n, n), "sdiv": b.SDiv(n, n),
		"urem": b.URem(n, n), "srem": b.SRem(n, n), "shl": b.Shl(n, n), "lshr": b.LShr(n, n), "ashr": b.AShr(n, n),
		"and": b.And(n, n), "or": b.Or(n, n), "xor": b.Xor(n, n),
		"fadd": b.FAdd(d, d), "fsub": b.FSub(d, d), "fmul": b.FMul(d, d), "fdiv": b.FDiv(d, d), "frem": b.FRem(d, d),
		"trunc": b.Trunc(n, i8), "zext": b.ZExt(c, i64), "sext": b.SExt(c, i64), "bitcast": b.BitCast(n, double),
		"fptoui": b.FPToUI(d, i8), "fptosi": b.FPToSI(d, i8), "uitofp": b.UIToFP(c, double), "sitofp": b.SIToFP(c, double),
		"fptrunc": b.FPTrunc(d, single), "fpext": b.FPExt(s, double), "addrspacecast": b.AddrSpaceCast(p, m.PtrIn(1)),
		"ptrtoint": b.PtrToInt(p, i8), "ptrtoaddr": b.PtrToAddr(p, i64), "inttoptr": b.IntToPtr(n, m.Ptr()),
		"va_arg": b.VAArg(i8, p), "resume": b.Resume(p),
	} {
		if got := v.Op().String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if err := b.Err(); err != nil {
		t.Error(err)
	}
}

func TestBuilderMakesFunclets(t *testing.T) {
	m := ir.NewModule()
	f := m.AddFunction("f", ir.FuncOf(m.Void()))
	dispatch, handler, cleanup, after := f.NewBlock("dispatch"), f.NewBlock("handler"), f.NewBlock("cleanup"), f.NewBlock("after")
	none, arg := ir.Zero(m.Token()), ir.ConstInt(m.Int(32), 64)
	b := ir.AtEnd(dispatch)
	choice := b.CatchSwitch(none, cleanup, handler).SetName("choice")
	b.MoveToEnd(handler)
	b.CatchRet(b.CatchPad(choice, arg).SetName("catch"), after)
	b.MoveToEnd(cleanup)
	b.CleanupRet(b.CleanupPad(none, arg).SetName("clean"), nil)
	if err := b.Err(); err != nil {
		t.Fatal(err)
	}
	var got []string
	for v := range f.Instrs() {
		got = append(got, strings.TrimSpace(v.String()))
	}
	want := []string{
		"%choice = catchswitch within none [label %handler] unwind label %cleanup",
		"%catch = catchpad within %choice [i32 64]",
		"catchret from %catch to label %after",
		"%clean = cleanuppad within none [i32 64]",
		"cleanupret from %clean unwind to caller",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestBuilderPassesABlockAddressToAssembly(t *testing.T) {
	m := ir.NewModule()
	f := m.AddFunction("f", ir.FuncOf(m.Void()))
	b, next := ir.AtEnd(f.NewBlock("entry")), f.NewBlock("next")
	call := b.Asm(ir.InlineAsm{Signature: ir.FuncOf(m.Void(), m.Ptr()), Text: "nop", Constraints: "i"}, next.Address())
	b.Br(next)
	ir.AtEnd(next).RetVoid()
	mustVerify(t, f)
	if got, want := call.String(), `call void asm "nop", "i"(ptr blockaddress(@f, %next))`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
