package ir

import "math/bits"

// maxPointerSteps bounds the walks below, which unreachable code could otherwise send round a cycle.
const maxPointerSteps = 32

// StripCasts returns the pointer that v is made from by address-space casts and by getelementptrs
// that add nothing.
func (v *Value) StripCasts() *Value {
	for range maxPointerSteps {
		op := v.Operator()
		castsPointer := op == OpAddrSpaceCast || op == OpBitCast && v.Operand(0).typ.IsPointer()
		if !castsPointer && (op != OpGEP || v.typ != v.Operand(0).typ || !(GEP{v}).HasAllZeroIndices()) {
			break
		}
		v = v.Operand(0)
	}
	return v
}

// StripCastsAndAliases is [Value.StripCasts] that also looks through aliases, interposable ones too.
func (v *Value) StripCastsAndAliases() *Value {
	v = v.StripCasts()
	for i := 0; i < maxPointerSteps && v.op == OpAlias && payloadOf[Global](v).content != nil; i++ {
		v = payloadOf[Global](v).content.StripCasts()
	}
	return v
}

// StripOffsets returns a pointer of v's type and the constant number of bytes by which v is past it.
// It looks through aliases that cannot be interposed, and through the getelementptrs with constant
// indices that have all of the flags required.
func (v *Value) StripOffsets(required Flags) (base *Value, offset int64) {
	for range maxPointerSteps {
		switch v.Operator() {
		case OpGEP:
			step, ok := GEP{v}.ConstOffset()
			if !ok || !v.HasFlags(required) || v.typ != v.Operand(0).typ {
				return v, offset
			}
			offset, _ = v.typ.wrapOffset(offset + step)
			v = v.Operand(0)
		case OpBitCast:
			if v.typ != v.Operand(0).typ {
				return v, offset
			}
			v = v.Operand(0)
		case OpAlias:
			alias := payloadOf[Global](v)
			if alias.content == nil || alias.IsInterposable() {
				return v, offset
			}
			v = alias.content
		default:
			return v, offset
		}
	}
	return v, offset
}

// OffsetFrom returns the bytes by which the pointer v is past other, if that is a known constant.
func (v *Value) OffsetFrom(other *Value) (distance int64, ok bool) {
	base, offset := v.StripOffsets(0)
	otherBase, otherOffset := other.StripOffsets(0)
	if base != otherBase {
		return 0, false
	}
	return v.typ.wrapOffset(offset - otherOffset)
}

// KnownAlign returns the alignment that the pointer v has by its origin and constant offset.
func (v *Value) KnownAlign() Align {
	base, offset := v.StripOffsets(0)
	return max(base.ownAlign(), 1).AtOffset(offset)
}

func (v *Value) ownAlign() Align {
	switch v.op {
	case OpAlloca:
		return v.Align()
	case OpArgument:
		attrs := v.ArgAttrs()
		if t := attrs.Type(AttrSRet); t != nil && !attrs.Has(AttrAlign) {
			return t.align
		}
		return Align(attrs.Number(AttrAlign))
	case OpCall, OpInvoke:
		return Align(Call{v}.NumberAt(OnResult, AttrAlign))
	case OpLoad:
		align, _ := v.Metadata(MDAlign).Operand(0).Uint64()
		return Align(align)
	case OpVariable:
		g := payloadOf[Global](v)
		if g.Align == 0 && g.valueType.sized {
			return g.valueType.align
		}
		return g.Align
	case OpFunction:
		align, followsFunction := v.Module().layout.FuncPtrAlign()
		if followsFunction {
			return max(align, payloadOf[Global](v).Align)
		}
		return align
	case OpNull:
		return MaxAlign
	case OpConstExpr:
		if address, ok := v.Operand(0).Uint64(); ok && v.Operator() == OpIntToPtr {
			return Align(1) << min(bits.TrailingZeros64(address), 32)
		}
	}
	return 0
}

// DereferenceableBytes returns how many bytes at the pointer v can be read by what v itself is, and
// whether it may be null instead. As in LLVM, what an attribute promises holds for the whole function.
func (v *Value) DereferenceableBytes() (n uint64, orNull bool) {
	var nullable uint64
	nonNull := false
	switch v.op {
	case OpAlloca:
		if size, ok := (Alloca{v}).Size(); ok {
			n = size
		}
	case OpVariable:
		if g := payloadOf[Global](v); g.Linkage != ExternWeak && g.valueType.sized {
			n = g.valueType.StoreSize()
		}
	case OpArgument:
		attrs := v.ArgAttrs()
		n, nullable = attrs.Number(AttrDereferenceable), attrs.Number(AttrDereferenceableOrNull)
		if t := attrs.PointeeType(); t != nil {
			n = max(n, t.StoreSize())
		}
		nonNull = attrs.Has(AttrNonNull) && attrs.Has(AttrNoUndef)
	case OpCall, OpInvoke:
		call := Call{v}
		n, nullable = call.NumberAt(OnResult, AttrDereferenceable), call.NumberAt(OnResult, AttrDereferenceableOrNull)
		nonNull = call.HasAt(OnResult, AttrNonNull) && call.HasAt(OnResult, AttrNoUndef)
	case OpLoad, OpIntToPtr:
		n, _ = v.Metadata(MDDereferenceable).Operand(0).Uint64()
		nullable, _ = v.Metadata(MDDereferenceableOrNull).Operand(0).Uint64()
	}
	if n > 0 || nonNull {
		return max(n, nullable), false
	}
	return nullable, nullable > 0
}

// IsDereferenceable reports whether size bytes can be loaded from the pointer v with that alignment,
// by its origin and constant offset.
func (v *Value) IsDereferenceable(size uint64, align Align) bool {
	base, offset := v.StripOffsets(0)
	n, orNull := base.DereferenceableBytes()
	return !orNull && n > 0 && offset >= 0 && size <= n && uint64(offset) <= n-size &&
		max(base.ownAlign(), 1).AtOffset(offset) >= align
}

// CanBeFreed reports whether the object that v points to may be freed while v's function runs.
func (v *Value) CanBeFreed() bool {
	switch {
	case v.IsConstant() || v.op == OpAlloca:
		return false
	case v.op == OpArgument:
		f := v.Function()
		neverFrees := f.Has(AttrNoFree) || !f.Memory().Overall().Writes()
		return v.ArgAttrs().PointeeType() == nil && !(neverFrees && f.Has(AttrNoSync))
	}
	return v.Metadata(MDNoFree) == nil
}
