package ir

import "math/bits"

// A Mark is a yes-or-no property of an instruction that, unlike a flag, cannot be dropped.
type Mark uint8

// The marks.
const (
	MarkVolatile   Mark = 1 << iota // load, store, cmpxchg, atomicrmw
	MarkWeak                        // cmpxchg
	MarkInAlloca                    // alloca
	MarkSwiftError                  // alloca
	MarkCleanup                     // landingpad
	MarkHasUnwind                   // catchswitch: operand 1 is the unwind label
)

// The bits field of an alloca, fence or memory access, from the lowest bit.
const (
	alignMask     = 0xff // the logarithm plus one
	orderingShift = 8
	failureShift  = 12
	orderingMask  = 0xf
	rmwShift      = 16
)

func (op Opcode) accessesOrAllocates() bool {
	return op >= OpAlloca && op <= OpAtomicRMW && op != OpGEP
}

// HasMark reports whether an instruction has that mark.
func (v *Value) HasMark(mark Mark) bool {
	return (v.op.accessesOrAllocates() || v.op.IsPad()) && Mark(v.sub)&mark != 0
}

// SetMark sets or clears a mark of an instruction that can have it.
func (v *Value) SetMark(mark Mark, on bool) {
	if v.sub &^= uint8(mark); on {
		v.sub |= uint8(mark)
	}
}

// Align returns the alignment of an alloca, load, store, cmpxchg or atomicrmw.
func (v *Value) Align() Align { return Align(1) << (v.bits & alignMask) >> 1 }

// SetAlign sets the alignment of an alloca, load, store, cmpxchg or atomicrmw, and returns v.
func (v *Value) SetAlign(align Align) *Value {
	v.bits = v.bits&^alignMask | uint32(bits.Len64(uint64(align)))
	return v
}

// Ordering returns the ordering of a fence or memory access, for cmpxchg that on success. It is
// NotAtomic for every other value.
func (v *Value) Ordering() Ordering {
	if !v.op.accessesOrAllocates() {
		return NotAtomic
	}
	return Ordering(v.bits >> orderingShift & orderingMask)
}

// FailureOrdering returns the ordering of a cmpxchg that fails.
func (v *Value) FailureOrdering() Ordering { return Ordering(v.bits >> failureShift & orderingMask) }

// SyncScope returns the scope of a fence or atomic access: "" for the whole system.
func (v *Value) SyncScope() string {
	if v.Ordering() == NotAtomic || v.payload == nil {
		return ""
	}
	return *payloadOf[string](v)
}

// SetAtomic sets the ordering and scope of a fence or memory access.
func (v *Value) SetAtomic(ordering Ordering, scope string) {
	v.bits = v.bits&^(orderingMask<<orderingShift) | uint32(ordering)<<orderingShift
	if v.payload = nil; scope != "" {
		setPayload(v, new(scope))
	}
}

// SetFailureOrdering sets the ordering of a cmpxchg that fails.
func (v *Value) SetFailureOrdering(ordering Ordering) {
	v.bits = v.bits&^(orderingMask<<failureShift) | uint32(ordering)<<failureShift
}

// RMWOp returns the operation of an atomicrmw.
func (v *Value) RMWOp() RMWOp { return RMWOp(v.bits >> rmwShift) }

// SetRMWOp sets the operation of an atomicrmw.
func (v *Value) SetRMWOp(op RMWOp) { v.bits = v.bits&(1<<rmwShift-1) | uint32(op)<<rmwShift }

// An Access is a view of a load, store, cmpxchg or atomicrmw.
type Access struct{ *Value }

// AsAccess returns the view of a load, store, cmpxchg or atomicrmw.
func (v *Value) AsAccess() (Access, bool) {
	return Access{v}, v.op == OpLoad || v.op == OpStore || v.op == OpCmpXchg || v.op == OpAtomicRMW
}

// AsLoad returns the view of a load.
func (v *Value) AsLoad() (Access, bool) { return Access{v}, v.op == OpLoad }

// AsStore returns the view of a store.
func (v *Value) AsStore() (Access, bool) { return Access{v}, v.op == OpStore }

// PointerUse returns the operand that is the address.
func (a Access) PointerUse() *Use {
	if a.op == OpStore {
		return a.use(1)
	}
	return a.use(0)
}

// Pointer returns the address.
func (a Access) Pointer() *Value { return a.PointerUse().value }

// Stored returns the value of a store, the new value of a cmpxchg, the operand of an atomicrmw, and
// nil for a load.
func (a Access) Stored() *Value {
	switch a.op {
	case OpLoad:
		return nil
	case OpStore:
		return a.Operand(0)
	}
	return a.Operand(a.NumOperands() - 1)
}

// AccessedType returns the type that is read or written.
func (a Access) AccessedType() *Type {
	if a.op == OpLoad {
		return a.typ
	}
	return a.Stored().typ
}

// IsSimple reports whether the access is neither volatile nor atomic.
func (a Access) IsSimple() bool { return a.sub == 0 && a.bits>>orderingShift == 0 }

// IsUnordered reports whether the access is not volatile and at most an unordered atomic.
func (a Access) IsUnordered() bool { return a.sub == 0 && a.Ordering() <= Unordered }

// An Alloca is a view of an alloca.
type Alloca struct{ *Value }

// AsAlloca returns the view of an alloca.
func (v *Value) AsAlloca() (Alloca, bool) { return Alloca{v}, v.op == OpAlloca }

// AllocatedType returns the type of one element.
func (a Alloca) AllocatedType() *Type { return payloadOf[Type](a.Value) }

// SetAllocatedType sets the type of one element.
func (a Alloca) SetAllocatedType(t *Type) { setPayload(a.Value, t) }

// Count returns the number of elements.
func (a Alloca) Count() *Value { return a.Operand(0) }

// IsStatic reports whether the alloca is a fixed part of the frame.
func (a Alloca) IsStatic() bool {
	return a.Count().op == OpConstInt && a.block != nil && a.block.IsEntry() && !a.HasMark(MarkInAlloca)
}

// Size returns the bytes allocated, if that is a constant.
func (a Alloca) Size() (size uint64, ok bool) {
	count, ok := a.Count().Uint64()
	overflow, size := bits.Mul64(count, a.AllocatedType().size)
	return size, ok && overflow == 0 && a.AllocatedType().HasFixedSize()
}
