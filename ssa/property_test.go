package ssa_test

import (
	"slices"
	"testing"

	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/randcfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ssa"
	"pgregory.net/rapid"
)

// A program has one variable, which every block but the entry reads, and some then assign.
type program struct {
	f       *ir.Function
	slot    *ir.Value
	reads   map[*ir.Block]*ir.Value // a freeze of the variable
	assigns map[*ir.Block]*ir.Value
}

func drawProgram(t *rapid.T, f *ir.Function, blocks []*ir.Block) program {
	i32 := f.Module().Int(32)
	p := program{f, ir.Before(f.Entry().First()).Alloca(i32), map[*ir.Block]*ir.Value{}, map[*ir.Block]*ir.Value{}}
	for i, block := range blocks {
		b := ir.Before(block.Terminator())
		if i > 0 {
			p.reads[block] = b.Freeze(b.Load(i32, p.slot))
		}
		if i == 0 || rapid.IntRange(0, 2).Draw(t, "assigns") == 0 {
			p.assigns[block] = b.Freeze(ir.ConstInt(i32, int64(i)))
			b.Store(p.assigns[block], p.slot)
		}
	}
	return p
}

// check verifies the function, and follows a random path on which each read must give the last assignment.
func (p program) check(t *rapid.T) {
	if err := verify.Module(p.f.Module(), verify.Options{Workers: 1}); err != nil {
		t.Fatal(err)
	}
	phis := map[*ir.Value]*ir.Value{}
	valueOf := func(v *ir.Value) *ir.Value {
		if v.Op() == ir.OpPhi {
			return phis[v]
		}
		return v
	}
	var want *ir.Value
	for b, steps := p.f.Entry(), 0; b.NumSuccs() > 0 && steps < 40; steps++ {
		if p.assigns[b] != nil {
			want = p.assigns[b]
		}
		next := b.Succ(rapid.IntRange(0, b.NumSuccs()-1).Draw(t, "edge"))
		var incoming []*ir.Value
		for phi := range next.Phis() {
			incoming = append(incoming, valueOf(phi.ValueFor(b)))
		}
		for i, phi := range slices.Collect(next.Phis()) {
			phis[phi.Value] = incoming[i]
		}
		if b = next; valueOf(p.reads[b].Operand(0)) != want {
			t.Fatalf("%s reads the wrong value", b.Name())
		}
	}
}

func TestPromoteAndCloseLoops(t *testing.T) {
	var promoter ssa.Promoter
	var closer ssa.LoopCloser
	randcfg.Check(t, func(t *rapid.T, f *ir.Function, blocks []*ir.Block) {
		p, dom := drawProgram(t, f, blocks), cfg.NewDomTree(f)
		promoter.Promote([]*ir.Value{p.slot}, func() *cfg.DomTree { return dom })
		p.check(t)
		loops := cfg.NewLoops(dom)
		closer.CloseAll(loops)
		p.check(t)
		for l := range loops.TopLevel() {
			if !ssa.IsLoopClosed(loops, l) {
				t.Fatalf("loop %s is not closed", l.Header().Name())
			}
		}
	})
}

func TestUpdater(t *testing.T) {
	var u ssa.Updater
	randcfg.Check(t, func(t *rapid.T, f *ir.Function, blocks []*ir.Block) {
		p := drawProgram(t, f, blocks)
		u.Reset(f.Module().Int(32), "v")
		for _, b := range blocks {
			if p.assigns[b] != nil {
				u.Define(b, p.assigns[b])
			}
		}
		for _, b := range rapid.Permutation(blocks[1:]).Draw(t, "order") {
			u.Rewrite(p.reads[b].OperandUse(0))
		}
		p.check(t)
		for _, phi := range u.Inserted() {
			if phi.CommonValue() != nil {
				t.Fatalf("the phi in %s has one value", phi.Block().Name())
			}
		}
	})
}
