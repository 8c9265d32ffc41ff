package instcombine

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// maxUnpacked is the most members of an aggregate that are loaded or stored one by one.
const maxUnpacked = 64

func (c *combiner) alias() alias.Oracle { return alias.Of(c.ctx.Cache) }

// isInvalidAddress reports whether nothing can be accessed at p.
func (c *combiner) isInvalidAddress(p *ir.Value) bool {
	if p.IsUndefOrPoison() {
		return true
	}
	if p.Op() == ir.OpGEP {
		p = p.Operand(0)
	}
	return p.Op() == ir.OpNull && !c.f.NullIsValid(p.Type().AddrSpace())
}

func (c *combiner) loadFromNowhere(v *ir.Value) *ir.Value {
	if c.isInvalidAddress(v.Operand(0)) && (ir.Access{Value: v}).IsUnordered() {
		return c.markUnreachable(v)
	}
	return nil
}

// forwardLoad reuses what was stored to or loaded from the address a few instructions ago.
func (c *combiner) forwardLoad(v *ir.Value) *ir.Value {
	load := ir.Access{Value: v}
	if !load.IsUnordered() || v.Prev() == nil {
		return nil
	}
	// A local address that nothing else uses cannot have been accessed.
	if p := load.Pointer(); p.HasOneUse() && p.Op() != ir.OpGEP && p.Op() != ir.OpAddrSpaceCast {
		return nil
	}
	found := c.alias().Available(load, load.Pointer(), v.Prev(), alias.DefaultScan)
	if found.Value == nil {
		return nil
	}
	if found.FromLoad {
		local.MergeMetadata(found.Value, v, local.Stays)
	}
	return c.reinterpret(found.Value, v.Type())
}

// reload makes a load like v, of another type or from another address.
func (c *combiner) reload(v *ir.Value, t *ir.Type, p *ir.Value) *ir.Value {
	made := c.b.Load(t, p).SetAlign(v.Align())
	made.SetAtomic(v.Ordering(), v.SyncScope())
	return made
}

func canBeAtomic(t *ir.Type) bool { return t.IsInt() || t.IsFloat() || t.IsPointer() }

// retypeLoad loads a value in the type that it is cast to.
func (c *combiner) retypeLoad(cast *ir.Value) *ir.Value {
	v, t := cast.Operand(0), cast.Type()
	if !soleUse(v, ir.OpLoad) || !(ir.Access{Value: v}).IsUnordered() || v.IsAtomic() && !canBeAtomic(t) || t.Kind() == ir.AMXType {
		return nil
	}
	c.moveTo(v)
	made := c.reload(v, t, v.Operand(0))
	local.CopyLoadMetadata(made, v)
	return made
}

// canUnpack reports whether an aggregate is no more than its members: splitting an access to one with
// padding would lose the knowledge that the padding is free to overwrite.
func canUnpack(t *ir.Type) bool {
	if !t.IsAggregate() || t.Len() == 0 || t.Len() > maxUnpacked || !t.HasFixedSize() || t.Size() > 16*maxUnpacked || t.Depth() > 8 {
		return false
	}
	var size uint64
	for i := range t.Len() {
		size += t.ElemAt(i).Size()
	}
	return t.Len() == 1 || size == t.Size()
}

func (c *combiner) unpackLoad(v *ir.Value) *ir.Value {
	t := v.Type()
	if !canUnpack(t) || !(ir.Access{Value: v}).IsSimple() {
		return nil
	}
	whole := ir.Poison(t)
	for i := range t.Len() {
		whole = c.b.InsertValue(whole, c.loadMember(v, t.ElemAt(i), t.Offset(i)), uint32(i))
	}
	return whole
}

func (c *combiner) loadMember(load *ir.Value, t *ir.Type, offset uint64) *ir.Value {
	p := c.ptrAdd(ir.InBounds|ir.NUSW, load.Operand(0), int64(offset))
	member := c.b.Load(t, p).SetAlign(load.Align().AtOffset(int64(offset)))
	member.CopyMetadata(load, ir.MDAliasScope, ir.MDNoAlias, ir.MDInvariantLoad)
	return member
}

// loadFromSelect chooses between values and not between addresses, which alias analysis prefers.
func (c *combiner) loadFromSelect(v *ir.Value) *ir.Value {
	sel := v.Operand(0)
	if !soleUse(sel, ir.OpSelect) || !(ir.Access{Value: v}).IsUnordered() || c.f.IsSanitized() {
		return nil
	}
	t, p, q := v.Type(), sel.Operand(1), sel.Operand(2)
	if !c.facts.IsSafeToLoad(p, t, v.Align()) || !c.facts.IsSafeToLoad(q, t, v.Align()) {
		return nil
	}
	return c.reselect(sel, c.reload(v, t, p), c.reload(v, t, q))
}

// accessNonNull drops the null arm of a select whose result is accessed.
func (c *combiner) accessNonNull(v *ir.Value) *ir.Value {
	if access := (ir.Access{Value: v}); !v.IsVolatile() && !c.f.NullIsValid(access.Pointer().Type().AddrSpace()) {
		return c.assumeNonNull(v, access.PointerUse().Index(), true)
	}
	return nil
}

// assumeNonNull simplifies operand i of v, which makes v poison or undefined if it is null.
func (c *combiner) assumeNonNull(v *ir.Value, i int, accessed bool) *ir.Value {
	p := v.Operand(i)
	if soleUse(p, ir.OpGEP) && p.Operand(0).Op() == ir.OpSelect && (accessed || p.HasFlags(ir.InBounds)) && !c.f.NullIsValid(p.Type().AddrSpace()) {
		if c.assumeNonNull(p, 0, accessed) != nil {
			c.revisit(p)
			return v
		}
	}
	switch {
	case p.Op() != ir.OpSelect:
	case p.Operand(1).Op() == ir.OpNull:
		return c.setOperand(v, i, p.Operand(2))
	case p.Operand(2).Op() == ir.OpNull:
		return c.setOperand(v, i, p.Operand(1))
	}
	return nil
}
