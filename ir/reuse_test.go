package ir_test

import (
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

func chain(t *testing.T) (f *ir.Function, first, second *ir.Value) {
	m := irtest.Read(t, `define i8 @f(i8 %x) {
		%a = add nsw i8 %x, 1
		%b = mul i8 %a, %x
		%unused = sub nuw i8 %a, 2
		ret i8 %b
	}`)
	f = m.Function("f")
	return f, f.Entry().First(), f.Entry().First().Next()
}

func TestErasedInstructionIsReusedOnlyAfterRecycle(t *testing.T) {
	f, a, b := chain(t)
	var arena ir.Arena
	f.SetArena(&arena)
	private.IR.Recycle(&arena)
	erased := b.Next()
	erased.Erase()
	if early := ir.Before(b).Binary(ir.OpXor, a, a); early == erased {
		t.Error("it was reused while a pass could still hold it")
	}
	private.IR.Recycle(&arena)
	if late := ir.Before(b).Binary(ir.OpAdd, a, a); late != erased || late.Name() != "" || late.Flags() != 0 {
		t.Errorf("got %v, want the erased instruction's memory with nothing of its contents", late)
	}
	if err := verify.Module(f.Module(), verify.Options{Workers: 1}); err != nil {
		t.Error(err)
	}
}

func TestEditsUnsettle(t *testing.T) {
	for name, edit := range map[string]func(a, b *ir.Value){
		"a new operand":            func(a, b *ir.Value) { b.SetOperand(1, a.Operand(0)) },
		"an operand's new operand": func(a, b *ir.Value) { a.SetOperand(1, a.Operand(0)) },
		"an operand keeps one use": func(a, b *ir.Value) { b.Next().Erase() },
	} {
		_, a, b := chain(t)
		private.IR.Settle(a)
		if private.IR.Settle(b); !private.IR.IsSettled(b) {
			t.Fatal("it was never settled")
		}
		if edit(a, b); private.IR.IsSettled(b) {
			t.Errorf("still settled after %s", name)
		}
	}
}
