package induction

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

func sortByDominance(exits []Exit, dom *cfg.DomTree) {
	slices.SortFunc(exits, func(x, y Exit) int {
		first, _ := dom.Span(x.Block)
		second, _ := dom.Span(y.Block)
		return cmp.Compare(first, second)
	})
}

// mustProgress reports whether it is undefined for the loop to run for ever without an effect.
func (a *Analysis) mustProgress() bool {
	f := a.latch.Function()
	return f.Has(ir.AttrMustProgress) || f.Has(ir.AttrWillReturn) || cfg.PromisesProgress(a.latch)
}

// endsOnlyByExit reports whether each iteration comes to an exit or to the back edge.
func (a *Analysis) endsOnlyByExit() bool {
	acyclic := a.loop.IsInnermost() && !analysis.Loops.Of(a.cache).HasIrreducibleCycle()
	return acyclic && a.everyInstr((*ir.Value).AlwaysContinues)
}

// mustEnd reports whether it is undefined for the loop never to take an exit.
func (a *Analysis) mustEnd() bool {
	unobservable := func(v *ir.Value) bool {
		access, ok := v.AsAccess()
		return ok && access.IsSimple() || !v.HasSideEffects() && !v.IsAtomic()
	}
	return a.mustProgress() && a.endsOnlyByExit() && a.everyInstr(unobservable)
}

func (a *Analysis) everyInstr(test func(*ir.Value) bool) bool {
	for _, b := range a.loop.Blocks() {
		for v := range b.Instrs() {
			if !test(v) {
				return false
			}
		}
	}
	return true
}
