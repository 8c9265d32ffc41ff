package values

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// IsDereferenceable reports whether size bytes can be read at a pointer with that alignment, by what the
// pointer is.
func (q Query) IsDereferenceable(pointer *ir.Value, size uint64, align ir.Align) bool {
	if pointer.IsDereferenceable(size, align) {
		return true
	}
	base, offset := pointer.StripOffsets(0)
	end := uint64(offset) + size
	if offset < 0 || end < size || align.AtOffset(offset) < align {
		return false
	}
	n, orNull := base.DereferenceableBytes()
	if orNull && !(q.IsNonZero(base) && q.NeverUndefOrPoison(base)) {
		n = 0
	}
	if n < end && !base.CanBeFreed() {
		n = q.assumed(base, "dereferenceable")
	}
	if n >= max(end, 1) {
		return align <= 1 || q.Align(base) >= align
	}
	inner, ok := q.deeper(base)
	switch {
	case ok && base.Op() == ir.OpSelect:
		return inner.IsDereferenceable(base.Operand(1), end, align) && inner.IsDereferenceable(base.Operand(2), end, align) &&
			q.NeverPoison(base.Operand(0))
	case ok && base.Op() == ir.OpCall:
		returned := ir.Call{Value: base}.ReturnedArg()
		return returned != nil && returned.Type() == base.Type() && !base.HasPoisonAnnotations() && inner.IsDereferenceable(returned, end, align)
	}
	return false
}

// IsSafeToLoad reports whether a load of type t at q's place cannot trap: the pointer is dereferenceable,
// or has just been accessed.
func (q Query) IsSafeToLoad(pointer *ir.Value, t *ir.Type, align ir.Align) bool {
	if !t.HasFixedSize() || q.function(pointer).IsSanitized() {
		return false
	}
	if q.IsDereferenceable(pointer, t.StoreSize(), align) {
		return true
	}
	if q.at == nil {
		return false
	}
	for inst, left := q.at.Prev(), maxScan; inst != nil && left > 0; inst, left = inst.Prev(), left-1 {
		if inst.Op().IsCall() && inst.MayWrite() && !(inst.IsAssumeLike() && !inst.IsLifetimeMarker()) || inst.IsAtomic() {
			return false // the memory may have been freed
		}
		if access, ok := inst.AsAccess(); ok && !inst.IsVolatile() && access.Pointer() == pointer &&
			inst.Align() >= align && access.AccessedType().StoreSize() >= t.StoreSize() {
			return true
		}
	}
	return false
}

// IsSafeToSpeculate reports whether an instruction could run at q's place with no effect and no undefined
// behavior, after [ir.Value.DropUndefinedBehavior]. The answer rests on the operands as they are now.
func (q Query) IsSafeToSpeculate(inst *ir.Value) bool {
	switch op := inst.Op(); {
	case inst.IsSafeToSpeculate():
		return true
	case op == ir.OpLoad:
		load := ir.Access{Value: inst}
		return load.IsUnordered() && inst.Type().HasFixedSize() && !inst.Function().IsSanitized() &&
			q.IsDereferenceable(load.Pointer(), inst.Type().StoreSize(), inst.Align())
	case op.IsDivRem():
		divisor := inst.Operand(1)
		if !q.IsNonZero(divisor) || !q.NeverUndefOrPoison(divisor) {
			return false
		}
		return op == ir.OpUDiv || op == ir.OpURem || !q.KnownBits(divisor).Zero.IsZero() ||
			!inst.Operand(0).ContainsPoison() && match.IsInt(inst.Operand(0), func(x apint.Int) bool { return !x.IsMinSigned() })
	}
	return false
}
