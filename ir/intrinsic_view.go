package ir

import "github.com/ir-opt/iropt/ir/intrinsic"

// A MemIntrinsic is a view of a call to llvm.memcpy, llvm.memmove or llvm.memset, or to an inline form.
type MemIntrinsic struct{ Call }

// AsMemIntrinsic returns the view of a memcpy, memmove or memset.
func (v *Value) AsMemIntrinsic() (MemIntrinsic, bool) {
	switch v.Intrinsic() {
	case intrinsic.Memcpy, intrinsic.MemcpyInline, intrinsic.Memmove, intrinsic.Memset, intrinsic.MemsetInline:
		return MemIntrinsic{Call{v}}, true
	}
	return MemIntrinsic{}, false
}

// IsSet reports whether m fills memory with a byte, and does not copy.
func (m MemIntrinsic) IsSet() bool { return m.Arg(1).typ.kind == IntType }

// Dest returns the address that is written.
func (m MemIntrinsic) Dest() *Value { return m.Arg(0) }

// Source returns the address that a copy reads, or the byte that a memset writes.
func (m MemIntrinsic) Source() *Value { return m.Arg(1) }

// Length returns the number of bytes.
func (m MemIntrinsic) Length() *Value { return m.Arg(2) }

// DestAlign returns the alignment that the call promises of Dest, at least 1.
func (m MemIntrinsic) DestAlign() Align { return max(Align(m.Attrs().Param(0).Number(AttrAlign)), 1) }

// SourceAlign returns the alignment that the call promises of Source, at least 1.
func (m MemIntrinsic) SourceAlign() Align { return max(Align(m.Attrs().Param(1).Number(AttrAlign)), 1) }

// IsLifetimeMarker reports whether v calls llvm.lifetime.start or llvm.lifetime.end, whose one
// argument is an alloca or poison.
func (v *Value) IsLifetimeMarker() bool {
	id := v.Intrinsic()
	return id == intrinsic.LifetimeStart || id == intrinsic.LifetimeEnd
}

// A Lifetime is a view of a call to llvm.lifetime.start or llvm.lifetime.end.
type Lifetime struct{ Call }

// AsLifetime returns the view of a lifetime marker.
func (v *Value) AsLifetime() (Lifetime, bool) { return Lifetime{Call{v}}, v.IsLifetimeMarker() }

// IsStart reports whether the object's life begins here.
func (l Lifetime) IsStart() bool { return l.Intrinsic() == intrinsic.LifetimeStart }

// Object returns the alloca that is marked, or poison.
func (l Lifetime) Object() *Value { return l.Arg(0) }

// IsAssumeLike reports whether v calls an intrinsic that only informs the optimizer, and makes no code.
func (v *Value) IsAssumeLike() bool {
	switch v.Intrinsic() {
	case intrinsic.Assume, intrinsic.SideEffect, intrinsic.PseudoProbe, intrinsic.InvariantStart, intrinsic.InvariantEnd,
		intrinsic.LifetimeStart, intrinsic.LifetimeEnd, intrinsic.ExperimentalNoaliasScopeDecl, intrinsic.ObjectSize,
		intrinsic.PtrAnnotation, intrinsic.VarAnnotation:
		return true
	}
	return false
}

// IsDroppable reports whether u is an operand of llvm.assume, which can be given up to free its value.
func (u *Use) IsDroppable() bool { return u.user.Intrinsic() == intrinsic.Assume && !u.IsCallee() }

// Drop makes a droppable use no longer use its value, and its assume say less.
func (u *Use) Drop() {
	call, at := Call{u.user}, u.Index()
	if at == 0 {
		u.Set(u.user.Module().Bool(true))
		return
	}
	u.Set(u.value.typ.poison)
	spans, end := append([]bundleSpan(nil), call.bundleSpans()...), call.NumArgs()
	for i := range spans {
		if end += spans[i].count; at < end {
			spans[i].tag = "ignore"
			break
		}
	}
	call.site().bundles = &spans
}

// A CoroEnd is a view of a call to llvm.coro.end or llvm.coro.end.async.
type CoroEnd struct{ Call }

// AsCoroEnd returns the view of the end of a coroutine.
func (v *Value) AsCoroEnd() (CoroEnd, bool) {
	id := v.Intrinsic()
	return CoroEnd{Call{v}}, id == intrinsic.CoroEnd || id == intrinsic.CoroEndAsync
}

// IsUnwind reports whether the coroutine ends here by an exception, and not by falling through.
func (e CoroEnd) IsUnwind() bool { return e.Arg(1).IsOne() }

// Results returns the values that llvm.coro.end.results passes to this end.
func (e CoroEnd) Results() []*Value {
	if e.Intrinsic() != intrinsic.CoroEnd || e.Arg(2).Intrinsic() != intrinsic.CoroEndResults {
		return nil
	}
	return Call{e.Arg(2)}.AppendArgs(nil)
}
