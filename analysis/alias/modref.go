package alias

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

const modRef = ir.Mod | ir.Ref

// ModRef returns what an instruction may do to a location. One that synchronizes with other threads
// counts as doing what they may do. That a volatile access must keep its order is not told.
func (o Oracle) ModRef(v *ir.Value, loc Location) ir.ModRef { return o.affects(v, &loc, modRef) }

// MayWrite reports whether [Oracle.ModRef] includes writing, and is faster.
func (o Oracle) MayWrite(v *ir.Value, loc Location) bool { return o.affects(v, &loc, ir.Mod) != 0 }

// MayRead reports whether [Oracle.ModRef] includes reading, and is faster.
func (o Oracle) MayRead(v *ir.Value, loc Location) bool { return o.affects(v, &loc, ir.Ref) != 0 }

// affects returns those of the wanted accesses that v may make to loc.
func (o Oracle) affects(v *ir.Value, loc *Location, wanted ir.ModRef) ir.ModRef {
	switch v.Op() {
	case ir.OpLoad, ir.OpStore, ir.OpCmpXchg, ir.OpAtomicRMW, ir.OpVAArg:
		wanted &= o.accessAffects(v, loc, wanted)
	case ir.OpCall, ir.OpInvoke, ir.OpCallBr:
		wanted &= o.callAffects(ir.Call{Value: v}, loc, wanted)
	case ir.OpFence:
		wanted &= o.sharing(loc)
	case ir.OpCatchPad, ir.OpCatchRet:
	default:
		return ir.NoModRef
	}
	if wanted.Writes() && !o.Possible(*loc).Writes() {
		wanted &^= ir.Mod
	}
	return wanted
}

func (o Oracle) accessAffects(v *ir.Value, loc *Location, wanted ir.ModRef) ir.ModRef {
	own := modRef
	switch ordering := v.Ordering(); {
	case ordering > ir.Monotonic || v.Op() == ir.OpCmpXchg && v.FailureOrdering() > ir.Monotonic:
		if o.sharing(loc) != ir.NoModRef {
			return modRef
		}
	case ordering == ir.Monotonic:
	case v.Op() == ir.OpLoad:
		own = ir.Ref
	case v.Op() == ir.OpStore:
		own = ir.Mod
	case v.Op() == ir.OpVAArg && o.sharing(loc) != ir.NoModRef && wanted.Reads():
		if o.Alias(LocationOf(v), *loc) == No {
			return ir.Ref // the argument itself
		}
	}
	if own&wanted == 0 || o.Alias(LocationOf(v), *loc) == No {
		return ir.NoModRef
	}
	return own
}

// sharing returns what other threads may do to a location.
func (o Oracle) sharing(loc *Location) ir.ModRef {
	if object := Object(loc.Ptr); o.isPrivate(object) && o.escapeOf(object).reader == nil {
		return ir.NoModRef
	}
	return modRef
}

// Effects returns what a call may do to memory, by its attributes and by the library function that it calls.
func (o Oracle) Effects(call ir.Call) ir.MemoryEffects {
	effects := call.Memory()
	if effects == ir.AnyMemory {
		if known := o.libraryCall(call); known != nil && !call.HasBundles() {
			return known.fn.Memory
		}
	}
	return effects
}

// ArgAccess returns what a call may do through its pointer argument i.
func (o Oracle) ArgAccess(call ir.Call, i int) ir.ModRef {
	return o.argAccess(call, i, o.Effects(call).At(ir.ArgMem))
}

func (o Oracle) argAccess(call ir.Call, i int, allowed ir.ModRef) ir.ModRef {
	if call.HasAt(ir.OnParam(i), ir.AttrByVal) {
		return ir.Ref
	}
	if allowed &= call.ArgAccess(i); allowed == modRef {
		return o.libraryAttrs(call).Param(i).Access()
	}
	return allowed
}

func (o Oracle) callAffects(call ir.Call, loc *Location, wanted ir.ModRef) ir.ModRef {
	object := Object(loc.Ptr)
	switch id := call.Intrinsic(); id {
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd:
		if slot := call.Arg(0); slot != object && (o.distinct(slot, object) || isMerge(object) && !o.MayAlias(Around(slot), *loc)) {
			return ir.NoModRef
		}
		return modRef
	case intrinsic.ExperimentalGuard, intrinsic.ExperimentalDeoptimize, intrinsic.InvariantStart:
		return ir.Ref // they are declared to write only so that they keep their place
	case intrinsic.StackRestore:
		if slot, ok := object.AsAlloca(); ok && !slot.IsStatic() {
			return modRef
		}
	}
	if object.Op() == ir.OpAlloca && call.Op() == ir.OpCall && isTail(call) && call.Attrs().FindParam(ir.AttrByVal) < 0 {
		return ir.NoModRef
	}
	effects := o.Effects(call)
	found := effects.At(ir.OtherMem) & wanted
	if errno := effects.At(ir.ErrnoMem) & wanted; errno&^found != 0 && o.mayBeErrno(object, loc.Size) {
		found |= errno
	}
	// Only an alloca is excused from surviving a longjmp.
	if found != 0 && (object.Op() == ir.OpAlloca || !call.ReturnsTwice()) {
		found &= o.ReachableBefore(object, call.Value)
	}
	if found != wanted {
		found |= o.operandsAffect(call, loc, effects.At(ir.ArgMem), wanted&^found)
	}
	if found != 0 && call.HasAttachments() && o.tagsExclude(TagsOf(call.Value), loc.Tags) {
		return ir.NoModRef
	}
	return found
}

func isTail(call ir.Call) bool { return call.Tail() == ir.Tail || call.Tail() == ir.MustTail }

func (o Oracle) mayBeErrno(object *ir.Value, size Size) bool {
	bytes, exact := size.Exact()
	return !IsLocalObject(object) && (!exact || 8*bytes <= int64(o.cache.Target().Machine.IntBits))
}

// operandsAffect returns which wanted accesses a call may make to loc through its pointer operands.
func (o Oracle) operandsAffect(call ir.Call, loc *Location, allowed, wanted ir.ModRef) (found ir.ModRef) {
	for i := 0; i < call.NumOperands()-1 && found != wanted; i++ {
		operand := call.Operand(i)
		if !operand.Type().Scalar().IsPointer() {
			continue
		}
		access, at := allowed, Around(operand)
		if i < call.NumArgs() {
			access = o.argAccess(call, i, allowed)
		}
		if access &= wanted &^ found; access == 0 {
			continue
		}
		if i < call.NumArgs() {
			at.Size = o.argSize(call, i)
		}
		if operand.Type().IsVector() || o.Alias(at, *loc) != No {
			found |= access
		}
	}
	return found
}

// ModRefOn returns what the instruction v may do to memory that other accesses, leaving out reads of
// what other only reads. If it is none, the two are independent as far as memory goes.
func (o Oracle) ModRefOn(v, other *ir.Value) ir.ModRef {
	wanted := conflicting(other.Access()) & v.Access()
	if wanted == 0 {
		return ir.NoModRef
	}
	call, isCall := other.AsCall()
	if !isCall {
		if loc := LocationOf(other); loc.Ptr != nil && other.Ordering() <= ir.Monotonic {
			return o.affects(v, &loc, wanted)
		}
		return wanted
	}
	if first, ok := v.AsCall(); ok {
		return o.callOnCall(first, call, wanted)
	}
	if loc := LocationOf(v); loc.Ptr != nil && v.Ordering() <= ir.Monotonic {
		return wanted & conflicting(o.affects(other, &loc, modRef))
	}
	return wanted
}

// conflicting returns the accesses that cannot change places with access.
func conflicting(access ir.ModRef) ir.ModRef {
	switch {
	case access.Writes():
		return modRef
	case access.Reads():
		return ir.Mod
	}
	return ir.NoModRef
}

func (o Oracle) callOnCall(first, second ir.Call, wanted ir.ModRef) ir.ModRef {
	if o.tagsExclude(TagsOf(first.Value), TagsOf(second.Value)) {
		return ir.NoModRef
	}
	a, b := o.Effects(first), o.Effects(second)
	if first.Intrinsic() == intrinsic.ExperimentalGuard {
		a &= ir.ReadMemory
	}
	var found ir.ModRef
	for _, hidden := range [...]ir.MemoryLocation{ir.InaccessibleMem, ir.TargetMem0, ir.TargetMem1} {
		found |= a.At(hidden) & conflicting(b.At(hidden))
	}
	switch {
	case usesOnlyArguments(second, b):
		for i, arg := range second.Args() {
			if arg.Type().IsPointer() {
				loc := o.ArgLocation(second, i)
				found |= o.affects(first.Value, &loc, conflicting(o.ArgAccess(second, i)))
			}
		}
	case usesOnlyArguments(first, a):
		for i, arg := range first.Args() {
			if arg.Type().IsPointer() {
				loc := o.ArgLocation(first, i)
				found |= o.ArgAccess(first, i) & conflicting(o.affects(second.Value, &loc, modRef))
			}
		}
	default:
		found |= a.Overall() | ir.Ref
	}
	return found & wanted
}

// usesOnlyArguments reports whether a call reaches visible memory only by scalar pointer arguments.
func usesOnlyArguments(call ir.Call, effects ir.MemoryEffects) bool {
	for _, arg := range call.Args() {
		if t := arg.Type(); t.IsVector() && t.Scalar().IsPointer() {
			return false
		}
	}
	return effects.At(ir.OtherMem)|effects.At(ir.ErrnoMem) == 0 && !call.HasBundles()
}
