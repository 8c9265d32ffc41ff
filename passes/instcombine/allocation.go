package instcombine

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// maxObjectUsers bounds the instructions that may touch an object which is removed or replaced.
const maxObjectUsers = 512

// allocateArray moves a constant count into the type that is allocated.
func (c *combiner) allocateArray(v *ir.Value) *ir.Value {
	alloca, one := ir.Alloca{Value: v}, ir.ConstInt(v.Module().Int(32), 1)
	n, ok := alloca.Count().Uint64()
	if !ok || alloca.Count() == one || n >= 1<<32 || !alloca.AllocatedType().HasFixedSize() || v.HasMark(ir.MarkInAlloca) {
		return nil
	}
	if n != 1 {
		alloca.SetAllocatedType(ir.ArrayOf(alloca.AllocatedType(), n))
	}
	return c.setOperand(v, 0, one)
}

// removeAllocation removes an object on the stack or the heap that is never read or never written, and
// whose address is only compared with what it cannot be. All that touches it goes with it.
func (c *combiner) removeAllocation(object *ir.Value) *ir.Value {
	family, ok := c.removableFamily(object)
	if !ok || !c.gatherIdleUsers(object, family) {
		return nil
	}
	declares := object.DebugUsers()
	for _, user := range c.users {
		if user.Op() == ir.OpStore {
			for _, record := range declares {
				if record.Kind == ir.RecordDeclare && user.Operand(1) == object {
					debuginfo.ValueAtStore(record, user)
				}
			}
		}
	}
	for _, record := range declares {
		if record.Kind == ir.RecordDeclare {
			record.Erase()
		}
	}
	for _, user := range slices.Backward(c.users) {
		if user.Block() != nil {
			c.dissolve(user, object)
		}
	}
	return c.dissolve(object, object)
}

func (c *combiner) removableFamily(object *ir.Value) (family string, ok bool) {
	if object.Op() == ir.OpAlloca {
		return "", true
	}
	if !object.Type().IsPointer() || object.IsMustTail() {
		return "", false
	}
	allocation := c.alias().AllocationOf(object)
	return allocation.Family, allocation.Kind&ir.Allocates != 0 && allocation.Freed == nil
}

// gatherIdleUsers puts all that depends on an object in c.users, if none of it needs the object.
func (c *combiner) gatherIdleUsers(object *ir.Value, family string) bool {
	var access ir.ModRef
	c.users = c.users[:0]
	for next, p := 0, object; ; next++ {
		for use := range p.Uses() {
			needs, ok := c.accessBy(use, object, family)
			if access |= needs; !ok || access == ir.Mod|ir.Ref || len(c.users) == maxObjectUsers {
				return false
			}
			c.users = append(c.users, use.User())
		}
		for next < len(c.users) && !c.isAddressIn(c.users[next]) {
			next++
		}
		if next == len(c.users) {
			return true
		}
		p = c.users[next]
	}
}

// isAddressIn reports whether an accepted user of an object points into it too.
func (c *combiner) isAddressIn(user *ir.Value) bool {
	return user.Type().Scalar().IsPointer() && user.Op() != ir.OpLoad && user.Intrinsic() != intrinsic.InvariantStart
}

// accessBy returns what a use of a pointer into an object does to its contents. It fails if the use
// needs the object to exist.
func (c *combiner) accessBy(use *ir.Use, object *ir.Value, family string) (access ir.ModRef, ok bool) {
	switch user := use.User(); user.Op() {
	case ir.OpGEP, ir.OpAddrSpaceCast:
		return ir.NoModRef, true
	case ir.OpStore:
		return ir.Mod, use.Index() == 1 && !user.IsVolatile()
	case ir.OpLoad:
		return ir.Ref, !user.IsVolatile() && c.alias().InitialValue(object, user.Type()) != nil
	case ir.OpICmp:
		return ir.NoModRef, user.Predicate().IsEquality() && use.Value() == object && c.cannotEqual(object, user.Operand(1-use.Index()))
	case ir.OpCall, ir.OpInvoke:
		return c.accessByCall(ir.Call{Value: user}, use, family)
	}
	return 0, false
}

func (c *combiner) accessByCall(call ir.Call, use *ir.Use, family string) (access ir.ModRef, ok bool) {
	switch call.Intrinsic() {
	case intrinsic.Memset, intrinsic.MemsetInline, intrinsic.Memcpy, intrinsic.MemcpyInline, intrinsic.Memmove:
		return ir.Mod, use.Index() == 0 && !call.IsVolatile()
	case intrinsic.LifetimeStart, intrinsic.LifetimeEnd, intrinsic.LaunderInvariantGroup, intrinsic.StripInvariantGroup:
		return ir.NoModRef, true
	case intrinsic.InvariantStart, intrinsic.InvariantEnd:
		return ir.NoModRef, !call.HasUses()
	}
	if call.IsMustTail() {
		return 0, false
	}
	if family != "" {
		if other := c.alias().AllocationOf(call.Value); other.Freed == use.Value() && other.Family == family {
			return pick(call.HasResult(), ir.Mod, ir.NoModRef), true
		}
	}
	return ir.Mod, !call.HasUses() && onlyWritesThrough(call, use)
}

// onlyWritesThrough reports whether a call has no effect but on what one argument points to.
func onlyWritesThrough(call ir.Call, use *ir.Use) bool {
	if use.Index() >= call.NumArgs() || call.HasBundles() || call.Op() != ir.OpCall || !call.AlwaysContinues() || call.IsVolatile() ||
		call.Memory().With(ir.ArgMem, ir.NoModRef).Overall().Writes() {
		return false
	}
	for i, arg := range call.Args() {
		if arg != use.Value() && arg.Type().Scalar().IsPointer() && call.ArgAccess(i).Writes() {
			return false
		}
	}
	return true
}

// cannotEqual reports whether an object whose address never escapes can be placed away from p.
func (c *combiner) cannotEqual(object, p *ir.Value) bool {
	if p.Op() == ir.OpNull {
		return !c.f.NullIsValid(p.Type().AddrSpace()) && !c.mustFailToAlign(object)
	}
	if p.Op() == ir.OpLoad {
		return p.Operand(0).Op() == ir.OpVariable
	}
	return p != object && p.Op().IsCall() && c.alias().AllocationOf(p).Kind&ir.Allocates != 0
}

// mustFailToAlign reports whether an allocation may have arguments for which it has to return null.
func (c *combiner) mustFailToAlign(object *ir.Value) bool {
	if fn := c.alias().LibFunc(object); fn == nil || fn.ID != "aligned_alloc" {
		return false
	}
	align, _ := object.Operand(0).Uint64()
	size, known := object.Operand(1).Uint64()
	return !known || align == 0 || align&(align-1) != 0 || size%align != 0
}

// dissolve removes an instruction that depends on an object which is going away.
func (c *combiner) dissolve(v, object *ir.Value) *ir.Value {
	switch {
	case v.Op() == ir.OpICmp:
		c.replaceUses(v, ir.ConstBool(v.Type(), v.Predicate() == ir.NE))
	case v.Op() == ir.OpLoad:
		c.replaceUses(v, c.alias().InitialValue(object, v.Type()))
	case v.HasUses():
		c.replaceUses(v, ir.Poison(v.Type()))
	}
	if v.Op() == ir.OpInvoke {
		c.b.MoveBefore(v)
		c.b.Invoke(v.Module().Intrinsic(intrinsic.DoNothing), v.Succ(0), v.Succ(1))
	}
	return c.erase(v)
}

// readFromOriginal replaces an alloca that is only filled by one copy of constant memory, and then read.
func (c *combiner) readFromOriginal(v *ir.Value) *ir.Value {
	fill, ok := c.soleFill(v)
	if !ok {
		return nil
	}
	source := fill.Source()
	size, isFixed := ir.Alloca{Value: v}.Size()
	if !isFixed || source.Type() != v.Type() || source.IsInstruction() || c.alias().Possible(alias.Around(source)).Writes() ||
		!source.IsDereferenceable(size, 1) || source.KnownAlign() < v.Align() {
		return nil
	}
	c.erase(fill.Value)
	for _, v := range c.users {
		if v.IsLifetimeMarker() {
			c.erase(v)
		} else if !source.IsConstant() { // a caller may have written it as another type
			for reader := range v.Users() {
				reader.SetMetadata(ir.MDTBAA, nil)
				reader.SetMetadata(ir.MDTBAAStruct, nil)
			}
		}
	}
	return source
}

// soleFill returns the copy that is the only write to an alloca. It leaves the pointers into it and
// the markers in c.users.
func (c *combiner) soleFill(alloca *ir.Value) (fill ir.MemIntrinsic, ok bool) {
	c.users = append(c.users[:0], alloca)
	for next, budget := 0, maxObjectUsers; next < len(c.users); next++ {
		for use := range c.users[next].Uses() {
			user := use.User()
			copies, isCopy := user.AsMemIntrinsic()
			switch budget--; {
			case budget == 0 || user.IsVolatile():
				return fill, false
			case user.Op() == ir.OpGEP || user.IsLifetimeMarker():
				c.users = append(c.users, user)
			case isCopy && use.Index() == 0 && next == 0 && !copies.IsSet() && !ok:
				fill, ok = copies, true
			case user.Op() != ir.OpLoad && !onlyReadsThrough(use):
				return fill, false
			}
		}
	}
	return fill, ok
}

func onlyReadsThrough(use *ir.Use) bool {
	call, ok := use.User().AsCall()
	i := use.Index()
	if !ok || i >= call.NumArgs() || call.HasAt(ir.OnParam(i), ir.AttrInAlloca) {
		return false
	}
	reads := !call.ArgAccess(i).Writes() || !call.Memory().Overall().Writes()
	return reads && call.Captures(i) == 0 || call.HasAt(ir.OnParam(i), ir.AttrByVal)
}

// freeOriginal frees a block without reallocating it first. Any further argument may be the new size.
func (c *combiner) freeOriginal(v *ir.Value) *ir.Value {
	if v.NumOperands() != 2 || v.HasResult() || !soleUse(v.Operand(0), ir.OpCall) || c.alias().Freed(v) != v.Operand(0) {
		return nil
	}
	realloc := c.alias().AllocationOf(v.Operand(0))
	if realloc.Kind&ir.Reallocates != 0 && realloc.Freed != nil && realloc.Family == c.alias().AllocationOf(v).Family {
		ir.Call{Value: v}.RemoveAttrs(ir.OnParam(0), ir.AttrNonNull, ir.AttrDereferenceable, ir.AttrDereferenceableOrNull, ir.AttrAlign)
		c.replace(v.Operand(0), realloc.Freed)
		return v
	}
	return nil
}
