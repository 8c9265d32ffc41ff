package alias

import (
	"math/bits"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/target"
)

// A libraryFunction is what the target's table says of a declared function.
type libraryFunction struct {
	callee *ir.Function
	fn     *target.LibFunc // nil if it is not in the table
	attrs  *ir.AttrList
}

// A libraryCache saves looking callees up by name.
type libraryCache struct {
	dirty   bool
	entries [32]libraryFunction
}

func (c *libraryCache) reset() {
	if c.dirty {
		clear(c.entries[:])
		c.dirty = false
	}
}

// libraryCall returns the library function that a call is known to call, or nil. The result is valid
// until the next such question.
func (o Oracle) libraryCall(call ir.Call) *libraryFunction {
	callee := call.Target()
	if callee == nil || !callee.IsDeclaration() || callee.IsIntrinsic() || call.IsNoBuiltin() {
		return nil
	}
	entry := &o.library.entries[uint(callee.ID())%uint(len(o.library.entries))]
	if entry.callee != callee {
		*entry, o.library.dirty = libraryFunction{callee: callee, fn: o.cache.Target().Library.Called(call.Value)}, true
	}
	if entry.fn == nil {
		return nil
	}
	return entry
}

// libraryAttrs returns the attributes that the library's table gives a call, or nil.
func (o Oracle) libraryAttrs(call ir.Call) *ir.AttrList {
	known := o.libraryCall(call)
	if known == nil || call.HasBundles() {
		return nil
	}
	if known.attrs == nil {
		known.attrs = known.fn.Attrs(call.Module())
	}
	return known.attrs
}

// LibFunc returns the declared library function that v calls, or nil. It is a faster form of
// [target.Library.Called].
func (o Oracle) LibFunc(v *ir.Value) *target.LibFunc {
	if call, ok := v.AsCall(); ok {
		if known := o.libraryCall(call); known != nil {
			return known.fn
		}
	}
	return nil
}

// An Allocation describes a call that allocates, reallocates or frees memory. An allocation that
// nothing reads may be removed, together with the calls of its family that free it.
type Allocation struct {
	Kind   ir.AllocKind // 0 for any other call
	Family string
	Freed  *ir.Value // the pointer that is freed or reallocated
}

// AllocationOf describes v by its allockind attribute, or by the library function that it calls.
func (o Oracle) AllocationOf(v *ir.Value) (a Allocation) {
	call, ok := v.AsCall()
	if !ok {
		return a
	}
	if fn := o.LibFunc(v); fn != nil && fn.Alloc != 0 {
		if a.Kind, a.Family = fn.Alloc, fn.Family; a.Kind&(ir.Frees|ir.Reallocates) != 0 {
			a.Freed = call.Arg(0)
		}
		return a
	}
	kind, ok := call.AttrAt(ir.OnFunc, ir.AttrAllocKind)
	if !ok {
		return a
	}
	a.Kind = ir.AllocKind(kind.Number())
	if a.Family, ok = call.Attrs().Func().Text("alloc-family"); !ok && call.Target() != nil {
		a.Family, _ = call.Target().Attrs().Func().Text("alloc-family")
	}
	for i, arg := range call.Args() {
		if a.Kind&(ir.Frees|ir.Reallocates) != 0 && call.HasAt(ir.OnParam(i), ir.AttrAllocPtr) {
			a.Freed = arg
		}
	}
	return a
}

// Freed returns the pointer that v frees, or nil. Reallocating is not freeing.
func (o Oracle) Freed(v *ir.Value) *ir.Value {
	if a := o.AllocationOf(v); a.Kind&ir.Frees != 0 {
		return a.Freed
	}
	return nil
}

// InitialValue returns what a load of type t gives from an object that was just allocated, or nil.
func (o Oracle) InitialValue(object *ir.Value, t *ir.Type) *ir.Value {
	if object.Op() == ir.OpAlloca {
		return ir.Undef(t)
	}
	switch kind := o.AllocationOf(object).Kind; {
	case kind&ir.Allocates == 0:
	case kind&ir.AllocUninitialized != 0:
		return ir.Undef(t)
	case kind&ir.AllocZeroed != 0 && t.Kind() != ir.TargetType && t != t.Module().AMX():
		return ir.Zero(t)
	}
	return nil
}

// ObjectSize returns the size of the whole object that starts at a pointer, if that is a constant.
func (o Oracle) ObjectSize(object *ir.Value) (bytes uint64, ok bool) {
	switch object.Op() {
	case ir.OpAlloca:
		return ir.Alloca{Value: object}.Size()
	case ir.OpVariable:
		if g, _ := object.AsGlobal(); !g.IsDeclaration() && !g.IsInterposable() && g.Linkage != ir.Appending {
			return g.ValueType().Size(), g.ValueType().HasFixedSize()
		}
	case ir.OpArgument:
		if t := object.ArgAttrs().Type(ir.AttrByVal); t != nil {
			return t.Size(), t.HasFixedSize()
		}
	case ir.OpCall, ir.OpInvoke:
		if IsNoAliasCall(object) {
			return o.allocatedBytes(ir.Call{Value: object})
		}
	}
	return 0, false
}

func (o Oracle) allocatedBytes(call ir.Call) (bytes uint64, ok bool) {
	params := [2]int{-1, -1}
	if attr, ok := call.AttrAt(ir.OnFunc, ir.AttrAllocSize); ok {
		params[0], params[1] = attr.AllocSize()
	} else if fn := o.LibFunc(call.Value); fn != nil {
		params = fn.SizeParams
	}
	if params[0] < 0 {
		return 0, false
	}
	if bytes, ok = call.Arg(params[0]).Uint64(); !ok || params[1] < 0 {
		return bytes, ok
	}
	count, ok := call.Arg(params[1]).Uint64()
	overflow, bytes := bits.Mul64(bytes, count)
	return bytes, ok && overflow == 0
}
