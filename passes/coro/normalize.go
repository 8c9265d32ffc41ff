package coro

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// A point is a place at which the coroutine suspends. In normal form that is a branch on the constant
// false, either to the landing, which starts with the call of llvm.coro.suspend, or away. So the graph has
// all the paths that the coroutine takes over its life, and folding the branch leaves those of one call.
type point struct {
	suspend *ir.Value
	save    *ir.Value // from here on the coroutine may be resumed
	fork    *ir.Value
	final   bool
}

func (p point) landing() *ir.Block { return p.fork.Succ(0) }
func (p point) away() *ir.Block    { return p.fork.Succ(1) }

// suspended is what llvm.coro.suspend gives on the way back to the caller.
const suspended = -1

// normalize makes every change to the coroutine's graph that splitting needs.
func (co *coroutine) normalize() {
	gatherAllocas(co.f)
	co.lowerAwaits()
	endBlockAfter(co.begin.Value, "coro.begun")
	for _, call := range callsOf(co.f, intrinsic.CoroEnd, intrinsic.CoroSuspend, intrinsic.CoroFree) {
		switch end, isEnd := call.AsCoroEnd(); {
		case isEnd:
			endBlockAfter(end.Value, "coro.ended")
			co.ends = append(co.ends, end)
		case call.Intrinsic() == intrinsic.CoroSuspend:
			co.addPoint(call)
		case call.Arg(0) == co.id.Value || call.Arg(0).IsConstant():
			co.frees = append(co.frees, call)
		}
	}
	co.dom = cfg.NewDomTree(co.f)
	for _, p := range co.points {
		if !co.hasFrame(p.save) {
			co.refuse(p.suspend, "it may suspend before it begins")
		}
	}
	for _, query := range callsOf(co.f, intrinsic.CoroFrame) {
		if !co.hasFrame(query.Value) {
			co.refuse(query.Value, "it may ask for its frame before it begins")
		}
		query.ReplaceAndErase(co.begin.Value)
	}
	co.findFrameless()
}

// gatherAllocas moves the static allocas to the start of f, so that they stay static as blocks are split.
func gatherAllocas(f *ir.Function) {
	at := f.Entry().First()
	for v := range f.Entry().Instrs() {
		if alloca, ok := v.AsAlloca(); ok && alloca.IsStatic() {
			if v == at {
				at = v.Next()
			} else {
				v.InsertBefore(at)
			}
		}
	}
}

func endBlockAfter(v *ir.Value, name string) { v.Block().SplitBefore(v.Next(), name) }

// lowerAwaits calls the wrappers of await_suspend, which had to stay out of line until now.
func (co *coroutine) lowerAwaits() {
	m := co.f.Module()
	for _, await := range callsOf(co.f, intrinsic.CoroAwaitSuspendVoid, intrinsic.CoroAwaitSuspendBool, intrinsic.CoroAwaitSuspendHandle) {
		result, transfers := await.Type(), await.Intrinsic() == intrinsic.CoroAwaitSuspendHandle
		if transfers {
			result = m.Ptr()
		}
		spec := await.Spec()
		spec.Callee, spec.Args, spec.Signature = await.Arg(2), spec.Args[:2], ir.FuncOf(result, m.Ptr(), m.Ptr())
		spec.Attrs = m.AttrList(await.Attrs().Func(), nil)
		call := await.Rebuild(spec)
		if scope := co.f.Subprogram(); scope != nil && call.Loc() == nil { // which inlining it needs
			call.SetLoc(m.MDLocation(scope.Int(di.FieldScopeLine), 0, scope, nil))
		}
		if await.HasResult() {
			await.ReplaceAllUsesWith(call.Value)
		}
		if await.Erase(); transfers {
			co.addTransfer(call)
		}
	}
}

// addTransfer resumes the coroutine whose handle a call returns.
func (co *coroutine) addTransfer(next ir.Call) {
	at := next.Next()
	if next.IsTerminator() {
		at = new(cfg.Editor).SplitEdge(next.Block(), 0).Terminator()
	}
	b := ir.Before(at)
	b.Loc = next.Loc()
	transfer := b.CallWith(&ir.CallSpec{
		Callee: partAddress(b, next.Value, resume), Signature: partSignature(b.Module()),
		Args: []*ir.Value{next.Value}, Conv: ir.ConvFast,
	})
	endBlockAfter(transfer.Value, "coro.transferred")
	co.transfers = append(co.transfers, transfer)
}

func (co *coroutine) addPoint(suspend ir.Call) {
	m, before, save := co.f.Module(), suspend.Block(), suspend.Arg(0)
	if save.Intrinsic() != intrinsic.CoroSave {
		save = nil
	} else if !save.HasOneUse() {
		co.refuse(save, "several suspensions share one llvm.coro.save")
	}
	suspend.SetOperand(0, ir.Zero(m.Token()))
	// What has been moved between await_suspend and here could not be stored in the frame in time.
	local.FoldSingleEntryPhis(before)
	for save != nil && isArithmetic(suspend.Prev()) {
		suspend.InsertBefore(suspend.Prev())
	}

	landing := before.SplitBefore(suspend.Value, "coro.resumed")
	rest := suspend.Next()
	for isArithmetic(rest) {
		rest = rest.Next()
	}
	if op := rest.Op(); op != ir.OpBr && op != ir.OpCondBr && op != ir.OpSwitch {
		landing.SplitBefore(rest, "")
	}
	if suspend.IsUsedOutside(landing) { // perhaps after another suspension, so it must be a value like any other
		result := ir.Before(suspend.Next()).Freeze(suspend.Value)
		suspend.ReplaceUsesIf(result, func(u *ir.Use) bool { return u.Block() != landing })
	}
	away := co.copyForSuspending(landing)
	jump := before.Terminator()
	p := point{suspend: suspend.Value, save: save, final: suspend.Arg(1).IsOne() || isUnwound(suspend)}
	p.fork = ir.Before(jump).CondBr(m.Bool(false), landing, away)
	if jump.Erase(); save == nil {
		p.save = p.fork
	}
	co.mergeCopies(landing, away)
	decide(away.First(), suspended)
	co.points = append(co.points, p)
}

func isArithmetic(v *ir.Value) bool { return v != nil && v.Op().IsPure() && v.Op() != ir.OpPhi }

// copyForSuspending returns a copy of a landing that has the same successors.
func (co *coroutine) copyForSuspending(landing *ir.Block) *ir.Block {
	cloner := &co.cloner
	cloner.Reset()
	away := landing.Function().NewUnplacedBlock("coro.suspended")
	away.MoveBefore(landing)
	for v := range landing.Instrs() {
		away.Append(cloner.Instr(landing.Function(), v))
	}
	for succ := range away.Succs() {
		for phi := range succ.Phis() {
			phi.AddIncoming(cloner.Value(phi.ValueFor(landing)), away)
		}
	}
	return away
}

// mergeCopies makes the users of a block's values see those or their copies in another, whichever ran.
func (co *coroutine) mergeCopies(original, copied *ir.Block) {
	updater := &co.updater
	for v, twin := original.First(), copied.First(); v != nil; v, twin = v.Next(), twin.Next() {
		if !v.IsUsedOutside(original) {
			continue
		}
		updater.Reset(v.Type(), v.Name())
		updater.Define(original, v)
		updater.Define(copied, twin)
		for _, u := range slices.Collect(v.Uses()) {
			if u.Block() != original {
				updater.Rewrite(u)
			}
		}
	}
}

// decide gives a call of llvm.coro.suspend its result, and takes the branch that depends on it.
func decide(suspend *ir.Value, result role) {
	b := suspend.Block()
	suspend.ReplaceAndErase(ir.ConstInt(suspend.Type(), int64(result)))
	if branch := b.Terminator(); branch.NumSuccs() > 1 && branch.Operand(0).Block() == b {
		if known := fold.Instruction(branch.Operand(0)); known != nil {
			branch.SetOperand(0, known)
		}
	}
	local.FoldTerminator(b)
}

// findFrameless marks what follows suspending, or freeing the frame.
func (co *coroutine) findFrameless() {
	var work []*ir.Block
	for _, p := range co.points {
		work = append(work, p.away())
	}
	for _, free := range co.frees {
		work = append(work, free.Block())
	}
	for len(work) > 0 {
		b := work[len(work)-1]
		if work = work[:len(work)-1]; !co.frameless.Get(b) {
			co.frameless.Set(b, true)
			work = slices.AppendSeq(work, b.Succs())
		}
	}
}
