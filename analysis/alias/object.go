package alias

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// maxSteps bounds a walk from a pointer to its base, which in unreachable code can go round.
const maxSteps = 16

// Object returns the pointer that ptr is based on, as far as that shows without a choice at a phi
// or select.
func Object(ptr *ir.Value) *ir.Value {
	for range maxSteps {
		from := basedOn(ptr)
		if from == nil {
			break
		}
		ptr = from
	}
	return ptr
}

// basedOn returns the one pointer that v is made from, or nil.
func basedOn(v *ir.Value) *ir.Value {
	switch v.Operator() {
	case ir.OpGEP, ir.OpBitCast, ir.OpAddrSpaceCast:
		if from := v.Operand(0); from.Type().IsPointer() {
			return from
		}
	case ir.OpAlias:
		if g, _ := v.AsGlobal(); !g.IsInterposable() {
			return g.Init()
		}
	case ir.OpPhi:
		if v.NumOperands() == 1 {
			return v.Operand(0)
		}
	case ir.OpCall, ir.OpInvoke:
		return passedThrough(ir.Call{Value: v})
	}
	return nil
}

// passedThrough returns the argument that a call's result is based on, or nil.
func passedThrough(call ir.Call) *ir.Value {
	switch call.Intrinsic() {
	case intrinsic.LaunderInvariantGroup, intrinsic.StripInvariantGroup, intrinsic.PtrMask:
		return call.Arg(0)
	case intrinsic.ThreadLocalAddress:
		if f := call.Function(); f == nil || f.Has(ir.AttrPresplitCoroutine) {
			return nil
		}
		return call.Arg(0)
	}
	return call.ReturnedArg()
}

func isMerge(v *ir.Value) bool { return v.Op() == ir.OpPhi || v.Op() == ir.OpSelect }

// isInteger reports whether an object is no more than an address.
func isInteger(v *ir.Value) bool { return v.Operator() == ir.OpIntToPtr || v.Op() == ir.OpNull }

// maxMergedValues bounds how many values [Oracle.Objects] looks at.
const maxMergedValues = 32

// Objects returns everything that ptr may be based on, through phis and selects too. The slice is
// valid until the next query. It fails if there are too many.
func (o Oracle) Objects(ptr *ir.Value) (objects []*ir.Value, ok bool) {
	objects, _, ok = o.mergedObjects(ptr)
	return objects, ok
}

// mergedObjects also reports whether it met a phi or select twice, as it does in a cycle.
func (o Oracle) mergedObjects(ptr *ir.Value) (objects []*ir.Value, rejoins, ok bool) {
	o.seen.Reset()
	o.stack, o.objects = append(o.stack[:0], ptr), o.objects[:0]
	for n := 0; n < len(o.stack); n++ {
		v := Object(o.stack[n])
		if !isMerge(v) {
			o.objects = append(o.objects, v)
			continue
		}
		if _, met := o.seen.Lookup(v); met {
			rejoins = true
			continue
		}
		if len(o.stack)+v.NumOperands() > maxMergedValues || v.ID() == 0 {
			return nil, false, false
		}
		o.seen.Set(v, struct{}{})
		for i := firstChoice(v); i < v.NumOperands(); i++ {
			o.stack = append(o.stack, v.Operand(i))
		}
	}
	return o.objects, rejoins, true
}

// firstChoice returns the first of the operands that a phi or select chooses among.
func firstChoice(merge *ir.Value) int {
	if merge.Op() == ir.OpSelect {
		return 1
	}
	return 0
}

// IsNoAliasCall reports whether v is a call whose result points to memory that nothing else does.
func IsNoAliasCall(v *ir.Value) bool {
	call, ok := v.AsCall()
	return ok && call.HasAt(ir.OnResult, ir.AttrNoAlias)
}

// IsLocalObject reports whether v is an object that at first can be reached through v alone: an
// alloca, the result of a noalias call, or a noalias or byval argument.
func IsLocalObject(v *ir.Value) bool {
	switch v.Op() {
	case ir.OpAlloca:
		return true
	case ir.OpArgument:
		attrs := v.ArgAttrs()
		return attrs.Has(ir.AttrNoAlias) || attrs.Has(ir.AttrByVal)
	}
	return IsNoAliasCall(v)
}

// IsIdentified reports whether v is an object that differs from every other identified one.
func IsIdentified(v *ir.Value) bool {
	return v.Op() == ir.OpVariable || v.Op() == ir.OpFunction || IsLocalObject(v)
}

// distinct reports whether no access based on the object x can overlap one based on y.
func (o Oracle) distinct(x, y *ir.Value) bool {
	if x == y {
		return o.isNowhere(x)
	}
	xLocal, yLocal := IsLocalObject(x), IsLocalObject(y)
	switch {
	case xLocal && yLocal:
		return true
	case xLocal:
		return o.cannotReach(y, x)
	case yLocal:
		return o.cannotReach(x, y)
	}
	return IsIdentified(x) && IsIdentified(y) || o.isNowhere(x) || o.isNowhere(y)
}

func (o Oracle) isNowhere(object *ir.Value) bool {
	return object.IsUndefOrPoison() || object.Op() == ir.OpNull && !o.function.NullIsValid(object.Type().AddrSpace())
}

// cannotReach reports whether the pointer from, which is based on no other, cannot point into a
// local object.
func (o Oracle) cannotReach(from, local *ir.Value) bool {
	switch from.Operator() {
	case ir.OpArgument, ir.OpVariable, ir.OpFunction, ir.OpAlias, ir.OpIFunc:
		return true
	case ir.OpLoad, ir.OpIntToPtr, ir.OpExtractValue, ir.OpExtractElement, ir.OpVAArg:
		return o.ReachableBefore(local, from) == ir.NoModRef
	case ir.OpCall, ir.OpInvoke:
		return !mayReturnArgument(ir.Call{Value: from}) && o.ReachableBefore(local, from) == ir.NoModRef
	}
	return o.isNowhere(from)
}

// mayReturnArgument reports whether a call's result may be based on an argument that it does not
// otherwise capture.
func mayReturnArgument(call ir.Call) bool {
	for i, arg := range call.Args() {
		if arg.Type().IsPointer() {
			own, result := callCaptures(call, i)
			if result&^own&ir.CapturesProvenance != 0 {
				return true
			}
		}
	}
	return false
}

// tooSmall reports whether an object cannot hold all that is accessed at a location.
func (o Oracle) tooSmall(object *ir.Value, loc *Location) bool {
	accessed, ok := loc.Size.Exact()
	if !ok || accessed == 1 {
		return false
	}
	size, ok := o.ObjectSize(object)
	// A load may be widened up to the object's alignment.
	return ok && size < uint64(accessed) && object.KnownAlign().RoundUp(size) < uint64(accessed)
}

// Possible returns the accesses to a location that can matter: none if it is constant, and only
// reads if it stays as it is while the function runs.
func (o Oracle) Possible(loc Location) ir.ModRef {
	if isConstantType(loc.Tags.TBAA) {
		return ir.NoModRef
	}
	object := Object(loc.Ptr)
	if !isMerge(object) {
		return possibleOn(object)
	}
	objects, ok := o.Objects(object)
	if !ok {
		return modRef
	}
	var possible ir.ModRef
	for _, object := range objects {
		possible |= possibleOn(object)
	}
	return possible
}

func possibleOn(object *ir.Value) ir.ModRef {
	switch object.Op() {
	case ir.OpVariable:
		if g, _ := object.AsGlobal(); g.Constant {
			return ir.NoModRef
		}
	case ir.OpArgument:
		if attrs := object.ArgAttrs(); attrs.Has(ir.AttrNoAlias) && !attrs.Access().Writes() {
			return ir.Ref
		}
	}
	return modRef
}

// IsWritable reports whether a store to an object cannot trap, given that a load from there does not.
// If onlyDereferenceable is set, that holds just of the bytes that its attributes promise.
func IsWritable(object *ir.Value) (writable, onlyDereferenceable bool) {
	attrs := object.ArgAttrs()
	if attrs.Has(ir.AttrWritable) && attrs.Has(ir.AttrNoAlias) {
		return true, true
	}
	return object.Op() == ir.OpAlloca || attrs.Has(ir.AttrByVal) || IsNoAliasCall(object), false
}

// IsDeadOnUnwind reports whether nobody can read an object after an exception leaves the function.
func (o Oracle) IsDeadOnUnwind(object *ir.Value) bool {
	return object.ArgAttrs().Has(ir.AttrDeadOnUnwind) || o.isPrivate(object)
}

// IsDeadOnReturn reports whether nobody can read an object after the function returns.
func (o Oracle) IsDeadOnReturn(object *ir.Value) bool {
	attrs := object.ArgAttrs()
	return attrs.Has(ir.AttrDeadOnReturn) || attrs.PassesCopy() || o.isPrivate(object) && !o.escapeOf(object).returned
}

func (o Oracle) isPrivate(object *ir.Value) bool {
	return object.Op() == ir.OpAlloca || object.ArgAttrs().Has(ir.AttrByVal) ||
		IsNoAliasCall(object) && o.escapeOf(object).reader == nil
}
