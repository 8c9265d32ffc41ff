package ir_test

import (
	"slices"
	"testing"

	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/internal/private"
	"github.com/ir-opt/iropt/ir"
)

const usesGlobals = `
@a = global i8 0
@b = global [2 x i8] zeroinitializer
@holder = global ptr getelementptr (i8, ptr @b, i64 1)

define ptr @f(i1 %c, ptr %p) {
entry:
  store ptr %p, ptr @a
  br i1 %c, label %side, label %join
side:
  store i8 1, ptr getelementptr (i8, ptr @b, i64 1)
  br label %join
join:
  %phi = phi ptr [ %p, %entry ], [ @a, %side ]
  ret ptr %phi
}`

func TestIndexHasOnlyWantedGlobals(t *testing.T) {
	m := irtest.Read(t, usesGlobals)
	a, b, inB := m.Lookup("a"), m.Lookup("b"), m.Lookup("holder").Init()
	for wanted, want := range map[*ir.Global][3]int{a: {2, 0, 0}, b: {0, 1, 2}} {
		index := m.IndexUses(func(g *ir.Global) bool { return g == wanted })
		if got := [3]int{len(index.Of(a.Value())), len(index.Of(b.Value())), len(index.Of(inB))}; got != want {
			t.Errorf("for %s the uses of a, b and the constant are %v, want %v", wanted.Name(), got, want)
		}
	}
}

func TestEditsOutdateRememberedUses(t *testing.T) {
	phi := func(f *ir.Function) ir.Phi { return ir.Phi{Value: f.LastBlock().First()} }
	for name, edit := range map[string]func(f *ir.Function, a *ir.Value){
		"replacing a global": func(f *ir.Function, _ *ir.Value) { f.Entry().First().SetOperand(1, f.Args()[1]) },
		"replacing a local":  func(f *ir.Function, a *ir.Value) { f.Args()[1].ReplaceAllUsesWith(a) },
		"swapping operands":  func(f *ir.Function, _ *ir.Value) { f.Entry().First().SwapOperands() },
		"inserting":          func(f *ir.Function, a *ir.Value) { ir.Before(f.Entry().First()).Store(a, a) },
		"detaching":          func(f *ir.Function, _ *ir.Value) { f.Entry().First().Remove() },
		"moving a block":     func(f *ir.Function, _ *ir.Value) { f.LastBlock().MoveAfter(f.Entry()) },
		"growing a phi":      func(f *ir.Function, _ *ir.Value) { phi(f).AddIncoming(f.Args()[1], f.Entry()) },
		"shrinking a phi":    func(f *ir.Function, _ *ir.Value) { phi(f).RemoveIncoming(0) },
	} {
		m := irtest.Read(t, usesGlobals)
		f := m.Function("f")
		f.SetArena(new(ir.Arena))
		private.IR.RememberAddressUses(f)
		edit(f, m.Lookup("a").Value())
		var got, want []*ir.Use
		for _, use := range private.IR.AddressUses(f) {
			got = append(got, use.Use)
		}
		for v := range f.Instrs() {
			for i, operand := range v.Operands() {
				if operand.IsConstant() && operand.ContainsAddress() {
					want = append(want, v.OperandUse(i))
				}
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("after %s the remembered uses are not the present ones", name)
		}
	}
}
