package ir

import (
	"slices"

	"github.com/ir-opt/iropt/ir/intrinsic"
)

// Access returns what an instruction may do to memory. Volatile and ordered accesses count as both
// reading and writing, which keeps other accesses from moving across them.
func (v *Value) Access() ModRef {
	var access ModRef
	switch {
	case v.op.IsCall():
		call := Call{v}
		if access = call.Memory().Overall(); !access.Reads() && call.passesByVal() {
			access |= Ref
		}
		if access == Ref && v.IsVolatile() {
			access |= Mod
		}
	case (v.op == OpLoad || v.op == OpStore) && !(Access{v}).IsUnordered():
		access = Mod | Ref
	default:
		if v.op.has(reads) {
			access = Ref
		}
		if v.op.has(writes) {
			access |= Mod
		}
	}
	return access
}

func (c Call) passesByVal() bool {
	return c.Attrs().FindParam(AttrByVal) >= 0 || c.calleeAttrs().FindParam(AttrByVal) >= 0
}

// MayRead reports whether an instruction may read memory.
func (v *Value) MayRead() bool { return !v.op.IsPure() && v.Access().Reads() }

// MayWrite reports whether an instruction may write memory.
func (v *Value) MayWrite() bool { return !v.op.IsPure() && v.Access().Writes() }

// MayThrow reports whether an exception may leave the function at this instruction. An invoke's goes
// to its unwind block.
func (v *Value) MayThrow() bool {
	switch v.op {
	case OpCall:
		return !Call{v}.Has(AttrNoUnwind)
	case OpCleanupRet, OpCatchSwitch:
		return v.UnwindDest() == nil
	case OpInvoke:
		pad := v.UnwindDest().Pad()
		return pad != nil && pad.op == OpLandingPad && !pad.catchesAll()
	}
	return v.op == OpResume
}

// catchesAll reports whether every exception stops at a landing pad.
func (v *Value) catchesAll() bool {
	for _, clause := range v.Operands() {
		if clause.op == OpNull || clause.typ.kind == ArrayType && clause.typ.count == 0 {
			return true
		}
	}
	return v.HasMark(MarkCleanup)
}

// WillReturn reports whether an instruction ends, by going on or by unwinding.
func (v *Value) WillReturn() bool {
	if v.op.IsCall() {
		return Call{v}.Has(AttrWillReturn)
	}
	return v.op == OpLoad || !v.HasMark(MarkVolatile)
}

// AlwaysContinues reports whether control that reaches an instruction goes on to the next one, or to
// a successor block.
func (v *Value) AlwaysContinues() bool {
	switch v.op {
	case OpRet, OpUnreachable, OpCatchPad:
		return false
	}
	return v.op.IsPure() || !v.MayThrow() && v.WillReturn()
}

// HasSideEffects reports whether an instruction may write, throw or not return.
func (v *Value) HasSideEffects() bool {
	return !v.op.IsPure() && (v.MayWrite() || v.MayThrow() || !v.WillReturn())
}

// IsSafeToRemove reports whether v is an instruction that can be erased if nothing uses its result.
func (v *Value) IsSafeToRemove() bool {
	return v.op.IsPure() || v.IsInstruction() && !v.op.has(terminator|pad) && !v.HasSideEffects()
}

// IsAtomic reports whether v is a fence or an atomic access.
func (v *Value) IsAtomic() bool { return v.Ordering() != NotAtomic }

// IsVolatile reports whether v is a volatile access or a volatile memory intrinsic.
func (v *Value) IsVolatile() bool {
	if mem, ok := v.AsMemIntrinsic(); ok {
		return !mem.Arg(3).IsZero()
	}
	switch v.Intrinsic() {
	case intrinsic.MatrixColumnMajorLoad:
		return !v.Operand(2).IsZero()
	case intrinsic.MatrixColumnMajorStore:
		return !v.Operand(3).IsZero()
	}
	return v.HasMark(MarkVolatile)
}

// IsFenceLike reports whether v orders memory accesses without naming an address.
func (v *Value) IsFenceLike() bool {
	return v.op == OpFence || v.op == OpCatchPad || v.op == OpCatchRet || v.op.IsCall()
}

// IsConvergent reports whether v is a call that must keep its control dependence.
func (v *Value) IsConvergent() bool { return v.op.IsCall() && Call{v}.Has(AttrConvergent) }

// IsSafeToSpeculate reports whether an instruction has no effect and is defined wherever its operands
// are available, as far as it shows without analysis. One that is moved to where it did not run needs
// [Value.DropUndefinedBehavior].
func (v *Value) IsSafeToSpeculate() bool {
	switch {
	case v.op.IsDivRem():
		divisor, ok := v.Operand(1).SplatInt()
		if !ok || divisor.IsZero() {
			return false
		}
		if v.op == OpUDiv || v.op == OpURem || !divisor.IsAllOnes() {
			return true
		}
		dividend, ok := v.Operand(0).SplatInt()
		return ok && !dividend.IsMinSigned()
	case v.op == OpLoad:
		load := Access{v}
		return load.IsUnordered() && !v.Function().IsSanitized() && v.typ.HasFixedSize() &&
			load.Pointer().IsDereferenceable(v.typ.StoreSize(), v.Align())
	case v.op == OpCall:
		call := Call{v}
		return call.calleeAttrs().Func().Has(AttrSpeculatable) && !call.HasBundles() && !v.IsConvergent()
	}
	return v.op.IsPure()
}

// IsSanitized reports whether a load that the source did not have could set off a sanitizer.
func (f *Function) IsSanitized() bool {
	return f != nil && (f.Has(AttrSanitizeAddress) || f.Has(AttrSanitizeHWAddress) || f.Has(AttrSanitizeThread))
}

var (
	poisonMetadata = [...]MDKind{MDRange, MDNonNull, MDAlign}
	poisonAttrs    = [...]AttrKind{AttrRange, AttrNonNull, AttrAlign, AttrNoFPClass}
	undefinedAttrs = [...]AttrKind{AttrNoUndef, AttrDereferenceable, AttrDereferenceableOrNull}
)

// poisonPlaces returns the end of the places, from [OnResult] on, whose attributes are poison annotations.
// The arguments count where the call is arithmetic, which passes treat like any other operation.
func (c Call) poisonPlaces() AttrPlace {
	if n := c.Attrs().NumParams(); n > 0 && c.Intrinsic() != intrinsic.None && c.calleeAttrs().Func().Has(AttrSpeculatable) {
		return OnParam(n)
	}
	return OnParam(0)
}

// HasPoisonAnnotations reports whether a flag, metadata or attribute can make v poison. The attributes
// are those of the result, and those of the arguments of a speculatable intrinsic.
func (v *Value) HasPoisonAnnotations() bool {
	if v.flags&PoisonFlags != 0 {
		return true
	}
	for _, kind := range poisonMetadata {
		if v.Metadata(kind) != nil {
			return true
		}
	}
	if call, ok := v.AsCall(); ok {
		for place, end := OnResult, call.poisonPlaces(); place < end; place++ {
			if slices.ContainsFunc(poisonAttrs[:], call.Attrs().At(place).Has) {
				return true
			}
		}
	}
	return false
}

// DropPoisonAnnotations removes from an instruction what [Value.HasPoisonAnnotations] looks for.
func (v *Value) DropPoisonAnnotations() {
	v.DropFlags(PoisonFlags)
	for _, kind := range poisonMetadata {
		v.SetMetadata(kind, nil)
	}
	if call, ok := v.AsCall(); ok {
		for place, end := OnResult, call.poisonPlaces(); place < end; place++ {
			call.RemoveAttrs(place, poisonAttrs[:]...)
		}
	}
}

// harmlessMetadata is what can make at most poison.
var harmlessMetadata = [...]MDKind{MDRange, MDNonNull, MDAlign, MDProf, MDFPMath, MDUnpredictable, MDAnnotation}

// MayImplyUndefinedBehavior reports whether [Value.DropUndefinedBehavior] would drop anything.
func (v *Value) MayImplyUndefinedBehavior() bool {
	for kind := range v.Attachments() {
		if !slices.Contains(harmlessMetadata[:], kind) {
			return true
		}
	}
	if call, ok := v.AsCall(); ok {
		for _, set := range call.Attrs().All() {
			if slices.ContainsFunc(undefinedAttrs[:], set.Has) {
				return true
			}
		}
	}
	return false
}

// DropUndefinedBehavior removes from an instruction the metadata and attributes whose broken promise
// is undefined behavior, and those that we do not know.
func (v *Value) DropUndefinedBehavior() {
	v.KeepMetadata(harmlessMetadata[:]...)
	if call, ok := v.AsCall(); ok {
		for place := range call.Attrs().All() {
			call.RemoveAttrs(place, undefinedAttrs[:]...)
		}
	}
}

// CanBeVariable reports whether operand i of an instruction may be replaced by any value of its type,
// such as a phi. Labels, tokens, masks, field indices, immediate arguments and the like may not.
func (v *Value) CanBeVariable(i int) bool {
	operand := v.Operand(i)
	switch kind := operand.typ.kind; {
	case kind == LabelType || kind == MetadataType || kind == TokenType || operand.op == OpInlineAsm:
		return false
	case kind == TargetType && operand.typ.TargetProperties().IsTokenLike:
		return false
	case operand.HasMark(MarkSwiftError) || operand.ArgAttrs().Has(AttrSwiftError):
		return false
	}
	switch v.op {
	case OpSwitch:
		return i == 0
	case OpShuffleVector:
		return i < 2
	case OpLandingPad, OpCatchPad, OpCleanupPad:
		return false
	case OpAlloca:
		return !Alloca{v}.IsStatic()
	case OpGEP:
		for at, step := range (GEP{v}).Steps() {
			if at == i {
				return step.Struct == nil
			}
		}
	case OpCall, OpInvoke, OpCallBr:
		return Call{v}.operandCanBeVariable(i)
	}
	return true
}

func (c Call) operandCanBeVariable(i int) bool {
	callee := c.Target()
	isIntrinsic := callee != nil && callee.IsIntrinsic()
	switch {
	case c.Callee().op == OpInlineAsm || c.IsBundleOperand(i):
		return false
	case !isIntrinsic:
		return true
	case i >= len(c.Signature().fields) || c.IsLifetimeMarker():
		return false
	}
	switch callee.intrinsic {
	case intrinsic.None, intrinsic.GCRoot, intrinsic.ThreadLocalAddress:
		return false
	}
	return !c.HasAt(OnParam(i), AttrImmArg)
}
