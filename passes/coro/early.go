package coro

import (
	"slices"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// Early is the pass coro-early.
var Early = pipeline.ModulePass{
	Name:     "coro-early",
	Doc:      "Lowers the intrinsics that work on any coroutine's handle, and makes coroutines safe to optimize before they are split.",
	Run:      runEarly,
	Required: true,
}

func runEarly(c *pipeline.Context, m *ir.Module) pipeline.Change {
	if !declaresAny(m, intrinsic.CoroID, intrinsic.CoroResume, intrinsic.CoroDestroy, intrinsic.CoroDone, intrinsic.CoroPromise) &&
		!declaresAny(m, otherForms...) {
		return pipeline.Unchanged
	}
	var change pipeline.Change
	for _, f := range definitions(m) {
		for _, call := range callsOf(f, intrinsic.CoroResume, intrinsic.CoroDestroy, intrinsic.CoroDone, intrinsic.CoroPromise) {
			lowerHandleOperation(c, call)
			change |= pipeline.ChangedInstructions
		}
		if len(callsOf(f, otherForms...)) > 0 { // whose front ends leave this to us
			f.AddAttrs(ir.OnFunc, ir.AttrPresplitCoroutine.Attr())
		}
		if f.Has(ir.AttrPresplitCoroutine) {
			protect(c, f)
			change |= pipeline.ChangedCFG
		}
	}
	return change
}

func lowerHandleOperation(c *pipeline.Context, call ir.Call) {
	b, m, handle := ir.Before(call.Value), call.Module(), call.Arg(0)
	switch call.Intrinsic() {
	case intrinsic.CoroResume:
		call.SetCallee(partAddress(b, handle, resume))
		call.SetConv(ir.ConvFast)
	case intrinsic.CoroDestroy:
		call.SetCallee(partAddress(b, handle, destroy))
		call.SetConv(ir.ConvFast)
	case intrinsic.CoroDone:
		call.ReplaceAndErase(b.Cmp(ir.EQ, b.Load(m.Ptr(), handle), ir.Zero(m.Ptr())))
	case intrinsic.CoroPromise:
		align, known := call.Arg(1).Uint64()
		if !known || align&(align-1) != 0 || call.Arg(2).Op() != ir.OpConstInt {
			c.Errorf(call.Value, "llvm.coro.promise needs a constant alignment that is a power of two, and a constant direction")
			return
		}
		offset := promiseOffset(m, ir.Align(align))
		if call.Arg(2).IsOne() {
			offset = -offset
		}
		call.ReplaceAndErase(offsetBy(b, handle, offset))
	}
}

// protect keeps other passes from assuming what is untrue of a function that suspends.
func protect(c *pipeline.Context, f *ir.Function) {
	// While it is suspended, others may reach what its arguments point to.
	for i := range f.Args() {
		f.RemoveAttrs(ir.OnParam(i), ir.AttrNoAlias)
	}
	// There is one frame, and each save stands for one place to resume at.
	for _, call := range callsOf(f, intrinsic.CoroBegin, intrinsic.CoroSuspend) {
		call.AddAttrs(ir.OnFunc, ir.AttrNoDuplicate.Attr())
	}
	if begins := ownBegins(f); len(begins) == 1 {
		id, begin := ir.Call{Value: begins[0].Arg(0)}, begins[0]
		for _, free := range callsOf(f, intrinsic.CoroFree) {
			if free.Arg(0).IsConstant() { // C's builtins cannot pass a token
				if analysis.Dominators.Of(c.Focus(f)).InstrDominates(id.Value, free.Value) {
					free.SetOperand(0, id.Value)
				}
			}
		}
		addressPromiseByFrame(c, id, begin)
		suspendOnUnwinding(begin)
	}
}

// ownBegins finds the start of the coroutine f, and not of those that were split and inlined into it.
func ownBegins(f *ir.Function) []ir.Call {
	return slices.DeleteFunc(callsOf(f, intrinsic.CoroBegin), func(begin ir.Call) bool {
		id := ir.Call{Value: begin.Arg(0)}
		return id.Intrinsic() != intrinsic.CoroID || partTable(id) != nil
	})
}

// addressPromiseByFrame makes the uses of the promise go through the frame. As an alloca it would seem
// to be out of reach of the handle, and to die when the ramp returns.
func addressPromiseByFrame(c *pipeline.Context, id, begin ir.Call) {
	promise := id.Arg(idPromise).StripCasts()
	if promise.Op() != ir.OpAlloca || promise.Type() != begin.Type() {
		return
	}
	// Older versions of clang name the promise by a cast, which would pass for a use before the frame exists.
	if cast := id.Arg(idPromise); cast.Op() == ir.OpBitCast && cast.Type() == promise.Type() {
		cast.ReplaceAndErase(promise)
	}
	dom := analysis.Dominators.Of(c.Focus(id.Function()))
	isAccess := func(u *ir.Use) bool { return u.User() != id.Value && !u.User().IsLifetimeMarker() }
	uses := slices.DeleteFunc(slices.Collect(promise.Uses()), func(u *ir.Use) bool { return !isAccess(u) })
	if len(uses) == 0 || slices.ContainsFunc(uses, func(u *ir.Use) bool { return !dom.DominatesUse(begin.Value, u) }) {
		return
	}
	eraseLifetimeMarkers(promise)
	address := offsetBy(ir.Before(begin.Next()), begin.Value, promiseOffset(id.Module(), promise.Align()))
	promise.ReplaceUsesIf(address.SetName("promise.addr"), isAccess)
}

func eraseLifetimeMarkers(alloca *ir.Value) {
	for _, user := range slices.Collect(alloca.Users()) {
		if user.IsLifetimeMarker() {
			user.Erase()
		}
	}
}
