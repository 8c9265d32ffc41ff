package lazyrange_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/lazyrange"
	"github.com/ir-opt/iropt/analysis/verify"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/internal/irtest"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/text"
)

// TestRangesHoldWhatRunsCompute runs random functions on every input. Wherever control passes, each
// available value must be in the range that is claimed for it, and compare with a constant as claimed.
func TestRangesHoldWhatRunsCompute(t *testing.T) {
	narrowed, decided := 0, 0
	for seed := range uint64(400) {
		f := randomFunction(seed)
		if err := verify.Module(f.Module(), verify.Options{}); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		ranges, dom := lazyrange.Of(analysis.NewCache(f)), cfg.NewDomTree(f)
		ranges.UseDominators(seed%2 == 0)
		pred := ir.EQ + ir.Predicate(seed/2%10)
		check := func(s state, from, to *ir.Block) {
			term := from.Terminator()
			for _, v := range available(dom, term) {
				x, defined := s[v].Int()
				if !defined {
					continue
				}
				fail := func(claim any) {
					t.Fatalf("seed %d: %v is %v on the edge from %v to %v, against the claim %v\n%s", seed, v, x, from, to, claim, text.String(f.Module()))
				}
				before, onEdge := ranges.At(v, term), ranges.OnEdge(v, from, to)
				if !before.Contains(x) || !onEdge.Contains(x) {
					fail([]constrange.Range{before, onEdge})
				}
				if !onEdge.ContainsRange(before) {
					narrowed++
				}
				limit := ir.ConstUint(v.Type(), seed>>5%(1<<v.Type().Width()))
				if truth, known := ranges.CompareAt(pred, v, limit, term); known {
					if decided++; fold.Compare(pred, 0, s[v], limit).IsOne() != truth {
						fail(fmt.Sprint(pred, " ", limit, " is ", truth))
					}
				}
			}
		}
		for input := range uint64(1 << (2 * width)) {
			run(f, input>>width, input%(1<<width), check)
		}
	}
	if narrowed == 0 || decided == 0 {
		t.Errorf("edges narrowed %d ranges, and %d comparisons were decided", narrowed, decided)
	}
}

// available returns the values that are defined wherever an instruction runs.
func available(dom *cfg.DomTree, at *ir.Value) []*ir.Value {
	values := slices.Clone(dom.Function().Args())
	for v := range dom.Function().Instrs() {
		if v.HasResult() && dom.InstrDominates(v, at) {
			values = append(values, v)
		}
	}
	return values
}

func TestWhatIsKnownBeforeALoopNeedsDominatorsInside(t *testing.T) {
	m := irtest.Read(t, `
define void @f(i8 %x, i1 %again) {
  %small = icmp ult i8 %x, 10
  br i1 %small, label %loop, label %done
loop:
  br i1 %again, label %loop, label %done
done:
  ret void
}`)
	f := m.Function("f")
	x, inLoop := f.Args()[0], f.Entry().Next().Terminator()
	for _, useDominators := range []bool{false, true} {
		ranges := lazyrange.Of(analysis.NewCache(f))
		ranges.UseDominators(useDominators)
		if truth, known := ranges.CompareAt(ir.ULT, x, ir.ConstInt(x.Type(), 10), inLoop); truth != useDominators || known != useDominators {
			t.Errorf("with dominators %v, x < 10 is %v, and known: %v", useDominators, truth, known)
		}
	}
}
