package functionattrs

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
)

// A behavior is what some functions may do.
type behavior struct {
	memory ir.MemoryEffects
	// passed is the memory that calls among them give to each other as arguments. It is accessed as
	// they access their own arguments.
	passed                           ir.MemoryEffects
	unwinds, frees, syncs, callsBack bool
	stalls                           bool // an instruction may not return
}

func (in *inference) inferBehavior() {
	var all behavior
	for _, f := range in.functions {
		aa := alias.Of(in.c.Focus(f))
		for v := range f.Instrs() {
			if !v.Op().IsPure() {
				in.observe(&all, aa, v)
			}
		}
		if f.Attrs().FindParam(ir.AttrInAlloca) >= 0 || f.Attrs().FindParam(ir.AttrPreallocated) >= 0 {
			all.memory |= (ir.Mod | ir.Ref).On(ir.ArgMem)
		}
	}
	all.memory |= all.passed & all.memory.At(ir.ArgMem).Everywhere()
	for _, f := range in.functions {
		in.record(f, all)
	}
}

func (in *inference) record(f *ir.Function, b behavior) {
	if memory := f.Memory() & b.memory; memory != f.Memory() {
		in.add(f, ir.OnFunc, memory.Attr())
		for i := range f.Args() {
			if !memory.At(ir.ArgMem).Writes() {
				f.RemoveAttrs(ir.OnParam(i), ir.AttrWritable)
			}
		}
	}
	returns := in.willReturn(f, b)
	for _, fact := range [...]struct {
		kind  ir.AttrKind
		holds bool
	}{
		{ir.AttrNoUnwind, !b.unwinds}, {ir.AttrNoFree, !b.frees}, {ir.AttrNoSync, !b.syncs},
		{ir.AttrNoRecurse, !b.callsBack && len(in.component.Functions()) == 1},
		{ir.AttrWillReturn, returns}, {ir.AttrMustProgress, returns}, {ir.AttrNoReturn, !canReturn(f)},
	} {
		if fact.holds {
			in.add(f, ir.OnFunc, fact.kind.Attr())
		}
	}
}

func (in *inference) observe(b *behavior, aa alias.Oracle, v *ir.Value) {
	b.stalls = b.stalls || !v.WillReturn()
	call, isCall := v.AsCall()
	if isCall && in.isAssumed(call) {
		b.callsBack = true
		for i, arg := range call.Args() {
			if arg.Type().Scalar().IsPointer() {
				b.passed |= effectsOn(aa, arg, ir.Mod|ir.Ref)
				b.memory |= copyEffects(aa, call, i)
			}
		}
		return
	}
	// The search for a handler goes on through a cleanup, so a frame with one is not nounwind unless the
	// exception stops in it.
	b.unwinds = b.unwinds || v.MayThrow() || v.Op() == ir.OpCleanupPad ||
		v.Op() == ir.OpInvoke && !call.Has(ir.AttrNoUnwind) && passesThrough(v.UnwindDest().Pad())
	if isCall {
		b.observeCall(aa, call)
		return
	}
	b.syncs = b.syncs || v.IsVolatile() || v.Ordering() > ir.Unordered
	if v.IsVolatile() {
		b.memory |= (ir.Mod | ir.Ref).On(ir.InaccessibleMem)
	}
	if access, ok := v.AsAccess(); ok && v.Ordering() <= ir.Monotonic {
		b.memory |= effectsOn(aa, access.Pointer(), v.Access())
	} else {
		b.memory |= v.Access().Everywhere()
	}
}

// passesThrough reports whether a pad lacks a clause that catches everything.
func passesThrough(pad *ir.Value) bool {
	if pad.Op() != ir.OpLandingPad {
		return true
	}
	for _, clause := range pad.Operands() {
		if clause.Op() == ir.OpNull || clause.Type().IsArray() && clause.Type().Len() == 0 {
			return false
		}
	}
	return true
}

func (b *behavior) observeCall(aa alias.Oracle, call ir.Call) {
	effects := aa.Effects(call)
	callee := call.Target()
	_, isMemIntrinsic := call.AsMemIntrinsic()
	b.frees = b.frees || !call.Has(ir.AttrNoFree) && effects.Overall().Writes()
	b.syncs = b.syncs || call.IsVolatile() || !call.Has(ir.AttrNoSync) && !isMemIntrinsic && (effects != ir.NoMemory || call.IsConvergent())
	b.callsBack = b.callsBack || callee == nil || !call.Has(ir.AttrNoRecurse) && !(callee.IsDeclaration() && call.Has(ir.AttrNoCallback))
	if call.IsVolatile() {
		b.memory |= (ir.Mod | ir.Ref).On(ir.InaccessibleMem)
	}
	// What the callee reaches other than through its arguments may be what ours point to.
	b.memory |= effects.With(ir.ArgMem, ir.NoModRef) | effects.At(ir.OtherMem).On(ir.ArgMem)
	for i, arg := range call.Args() {
		if arg.Type().Scalar().IsPointer() {
			b.memory |= effectsOn(aa, arg, effects.At(ir.ArgMem)&call.ArgAccess(i)) | copyEffects(aa, call, i)
		}
	}
}

func copyEffects(aa alias.Oracle, call ir.Call, i int) ir.MemoryEffects {
	if !call.HasAt(ir.OnParam(i), ir.AttrByVal) {
		return ir.NoMemory
	}
	return effectsOn(aa, call.Arg(i), ir.Ref)
}

// effectsOn returns what an access through a pointer is to the function's callers.
func effectsOn(aa alias.Oracle, ptr *ir.Value, access ir.ModRef) (effects ir.MemoryEffects) {
	unknown := access.On(ir.ArgMem) | access.On(ir.OtherMem) | access.On(ir.ErrnoMem)
	if access == ir.NoModRef || !ptr.Type().IsPointer() {
		return unknown
	}
	objects, ok := aa.Objects(ptr)
	if !ok {
		return unknown
	}
	for _, object := range objects {
		switch g, isGlobal := object.AsGlobal(); {
		case object.Op() == ir.OpAlloca, isGlobal && g.Constant:
		case object.Op() == ir.OpArgument:
			effects |= access.On(ir.ArgMem)
		case alias.IsIdentified(object):
			effects |= access.On(ir.OtherMem) | access.On(ir.ErrnoMem)
		default:
			return unknown
		}
	}
	return effects
}

func (in *inference) willReturn(f *ir.Function, b behavior) bool {
	if f.Has(ir.AttrWillReturn) || f.Has(ir.AttrMustProgress) && !f.Memory().Overall().Writes() {
		return true
	}
	if b.stalls {
		return false
	}
	order := analysis.Order.Of(in.c.Focus(f))
	for _, block := range order.ReversePostorder() {
		for succ := range block.Succs() {
			if order.IsRetreating(block, succ) {
				return false
			}
		}
	}
	return true
}

func canReturn(f *ir.Function) bool {
	for b := range f.Blocks() {
		if b.Last().Op() == ir.OpRet {
			return true
		}
	}
	return false
}
