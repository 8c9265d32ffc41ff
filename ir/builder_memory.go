package ir

// Alloca makes room on the stack for one t, aligned as the target prefers.
func (b *Builder) Alloca(t *Type) *Value { return b.AllocaArray(t, ConstInt(b.Module().common.i32, 1)) }

// AllocaArray makes room on the stack for count of t.
func (b *Builder) AllocaArray(t *Type, count *Value) *Value {
	m := b.Module()
	v := b.make(OpAlloca, m.PtrIn(m.layout.allocas), count).SetAlign(t.prefAlign)
	Alloca{v}.SetAllocatedType(t)
	return b.Insert(v)
}

// Load makes a load with the ABI's alignment. Another alignment, an ordering and volatility are set
// on the result, here and for a store.
func (b *Builder) Load(t *Type, ptr *Value) *Value {
	return b.Insert(b.make(OpLoad, t, ptr).SetAlign(t.align))
}

// Store makes a store with the ABI's alignment.
func (b *Builder) Store(value, ptr *Value) *Value {
	return b.Insert(b.make(OpStore, b.Module().Void(), value, ptr).SetAlign(value.typ.align))
}

// GEP makes a getelementptr without flags.
func (b *Builder) GEP(source *Type, base *Value, indices ...*Value) *Value {
	v := b.make(OpGEP, GEPResultType(base, indices), append(append(make([]*Value, 0, 8), base), indices...)...)
	GEP{v}.SetSourceType(source)
	return b.Insert(v)
}

// FieldAddr makes the inbounds getelementptr of a field of the struct at base.
func (b *Builder) FieldAddr(structType *Type, base *Value, field int) *Value {
	i32 := b.Module().common.i32
	return b.GEP(structType, base, i32.zero, ConstInt(i32, int64(field))).SetFlags(InBounds | NUW)
}

// PtrAdd makes the getelementptr that adds offset bytes to base.
func (b *Builder) PtrAdd(base, offset *Value) *Value {
	return b.GEP(b.Module().common.i8, base, offset)
}

// Fence makes a fence for the whole system.
func (b *Builder) Fence(ordering Ordering) *Value {
	v := b.make(OpFence, b.Module().Void())
	v.SetAtomic(ordering, "")
	return b.Insert(v)
}

// CmpXchg makes a strong cmpxchg, aligned to the size of its values.
func (b *Builder) CmpXchg(ptr, expected, replacement *Value, success, failure Ordering) *Value {
	m := b.Module()
	v := b.make(OpCmpXchg, m.Struct(expected.typ, m.common.i1), ptr, expected, replacement)
	v.SetAlign(Align(expected.typ.StoreSize())).SetAtomic(success, "")
	v.SetFailureOrdering(failure)
	return b.Insert(v)
}

// AtomicRMW makes an atomicrmw, aligned to the size of its value.
func (b *Builder) AtomicRMW(op RMWOp, ptr, value *Value, ordering Ordering) *Value {
	v := b.make(OpAtomicRMW, value.typ, ptr, value)
	v.SetAlign(Align(value.typ.StoreSize())).SetAtomic(ordering, "")
	v.SetRMWOp(op)
	return b.Insert(v)
}
