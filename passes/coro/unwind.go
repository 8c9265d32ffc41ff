package coro

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// unwoundAttr marks the suspensions that suspendOnUnwinding adds. They are final in all but their
// argument, which LLVM's own passes allow only one suspension to set.
const unwoundAttr = "coro-unwound"

func isUnwound(suspend ir.Call) bool {
	_, marked := suspend.Attrs().Func().Text(unwoundAttr)
	return marked
}

// suspendOnUnwinding puts in the graph that a coroutine which an exception has left is destroyed as if from
// its final suspension. Otherwise that code is optimized for normal completion alone, and is lost if the
// body never completes. No edge can leave a funclet, so a coroutine that ends in one stays as it is.
func suspendOnUnwinding(begin ir.Call) {
	f := begin.Function()
	suspends := callsOf(f, intrinsic.CoroSuspend)
	final := slices.IndexFunc(suspends, func(suspend ir.Call) bool { return suspend.Arg(1).IsOne() })
	if final < 0 || slices.ContainsFunc(suspends, isUnwound) {
		return
	}
	choice, ok := suspends[final].Next().AsSwitch()
	if !ok || choice.Condition() != suspends[final].Value {
		return
	}
	dom := cfg.NewDomTree(f)
	ends := slices.DeleteFunc(callsOf(f, intrinsic.CoroEnd), func(end ir.Call) bool {
		return !ir.CoroEnd{Call: end}.IsUnwind() || !dom.InstrDominates(begin.Value, end.Value)
	})
	if len(ends) == 0 || slices.ContainsFunc(ends, ir.Call.HasBundles) {
		return
	}
	destroyed := ir.ConstInt(choice.Condition().Type(), int64(destroy))
	editor := cfg.Editor{Dom: dom}
	target := editor.SplitPreds(choice.Target(destroyed), []*ir.Block{choice.Block()}, ".final")
	if !canEnter(dom, target, ends) {
		return
	}
	for _, end := range ends {
		before := end.Block()
		rest := before.SplitBefore(end.Value, "coro.unwound")
		jump := before.Terminator()
		b := ir.Before(jump)
		suspend := b.Intrinsic(intrinsic.CoroSuspend, nil, ir.Zero(f.Module().Token()), f.Module().Bool(false))
		suspend.AddAttrs(ir.OnFunc, ir.StringAttr(unwoundAttr, ""), ir.AttrNoDuplicate.Attr())
		b.Switch(suspend.Value, rest).AddCase(destroyed, target)
		jump.Erase()
	}
}

// canEnter reports whether the code from target on would have all its values if it were entered from some ends.
func canEnter(dom *cfg.DomTree, target *ir.Block, ends []ir.Call) bool {
	after := new(cfg.Order).ComputeRegion(target, nil)
	for b := dom.IDom(target); b != nil; b = dom.IDom(b) {
		for v := range b.Instrs() {
			for u := range v.Uses() {
				if after.Contains(u.Block()) && slices.ContainsFunc(ends, func(end ir.Call) bool { return !dom.InstrDominates(v, end.Value) }) {
					return false
				}
			}
		}
	}
	return !target.HasPhis()
}
