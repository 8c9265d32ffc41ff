package unswitch

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/looputil"
	"github.com/ir-opt/iropt/pipeline"
)

// A choice is an invariant condition, and the instructions that a copy of the loop for it would add.
type choice struct {
	cond, user *ir.Value
	growth     int
}

// version gives each value of the cheapest invariant condition its own copy of l.
func (u *unswitcher) version(l *cfg.Loop) bool {
	if looputil.OnlyForced(l) || looputil.HasHint(l, "llvm.loop.unswitch.nontrivial.disable") {
		return false
	}
	best, ok := u.cheapest(l)
	if !ok || best.growth >= threshold.Get(u.c) || best.growth > u.growth {
		return false
	}
	u.growth -= best.growth
	u.c.Count("loops copied", 1)
	u.c.Remark(pipeline.Passed, best.user, "unswitched the loop on an invariant condition")

	preheader, header := l.Preheader(), l.Header()
	cond := u.frozen(best.cond, preheader)
	u.cloner.Reset()
	u.cloner.Suffix = ".us"
	ifTrue := u.CloneLoop(&u.cloner, l, l.Parent(), preheader, header)
	old := preheader.Terminator()
	guard := ir.Before(old).CondBr(cond, ifTrue.Header(), header)
	if best.user.Operand(0) == best.cond {
		guard.CopyMetadata(best.user, ir.MDProf)
	}
	guard.TakeRecords(old)
	old.Erase()
	u.assume(ifTrue, best.cond, true)
	u.assume(l, best.cond, false)
	return true
}

// cheapest considers the branches and selects in l's own blocks.
func (u *unswitcher) cheapest(l *cfg.Loop) (best choice, ok bool) {
	measured := false
	for _, b := range l.Blocks() {
		if u.Loops.Of(b) != l {
			continue
		}
		for v := range b.Instrs() {
			ifTrue, ifFalse := deciders(l, v)
			cond := ifTrue
			if cond == nil {
				cond = ifFalse
			}
			// Threads that disagree would run both copies, one after the other.
			if cond == nil || u.threads.IsDivergent(cond) {
				continue
			}
			if !measured && !u.measure(l) {
				return choice{}, false
			}
			measured = true
			next := choice{cond, v, u.sizes.Get(l.Header())}
			if v.IsTerminator() && cond == ifTrue {
				next.growth -= u.sizeBehind(b.Succ(1))
			}
			if v.IsTerminator() && cond == ifFalse {
				next.growth -= u.sizeBehind(b.Succ(0))
			}
			if !ok || next.growth < best.growth {
				best, ok = next, true
			}
		}
	}
	return best, ok
}

// deciders returns the invariant values that can make the condition of a branch or select true, and false.
func deciders(l *cfg.Loop, v *ir.Value) (ifTrue, ifFalse *ir.Value) {
	switch {
	case v.Op() == ir.OpCondBr && v.Succ(0) != v.Succ(1):
		return decider(l, v.Operand(0), true, 0), decider(l, v.Operand(0), false, 0)
	case v.Op() == ir.OpSelect && v.Operand(0).Type().IsBool() && !v.Type().IsBool():
		return decider(l, v.Operand(0), true, maxLeafDepth), nil
	}
	return nil, nil
}

// measure finds the size of what each block dominates in l, and reports whether l may be copied.
func (u *unswitcher) measure(l *cfg.Loop) bool {
	u.sizes.Reset()
	for _, b := range slices.Backward(u.InOrder(l)) {
		cost := looputil.Measure(l, b)
		if cost.Unique || cost.Convergent {
			return false
		}
		size := u.sizes.Get(b) + max(cost.Size, 1)
		u.sizes.Set(b, size)
		if b != l.Header() {
			*u.sizes.At(u.Dom.IDom(b)) += size
		}
	}
	return true
}

// sizeBehind returns how much of the measured loop is lost with the edge that leads to b.
func (u *unswitcher) sizeBehind(b *ir.Block) int {
	if b.SinglePred() == nil {
		return 0
	}
	return u.sizes.Get(b)
}
