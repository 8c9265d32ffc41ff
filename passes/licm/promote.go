package licm

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// A cell is memory at an invariant address that the loop stores to. Its loads and stores are m.members.
type cell struct {
	loc   alias.Location
	typ   *ir.Type
	align ir.Align
	// Whether some access, and some store, is certain to run.
	accessed, stored bool
	hasLoads         bool
}

// promoteAll keeps each cell that nothing else in the loop writes in a register.
func (m *mover) promoteAll() {
	m.tried.Reset()
	m.obstacle = nil
	m.findCellAccesses()
	for _, v := range m.accesses {
		if m.budget < 0 {
			return
		}
		if v.Op() != ir.OpStore || m.tried.Get(v) || !m.isCellAccess(v) {
			continue
		}
		c := m.gather(ir.Access{Value: v})
		if !c.accessed && !m.speculates {
			continue
		}
		others := m.otherAccesses(&c)
		if others.Writes() || !m.canLoadEarly(&c) {
			continue
		}
		if sinks := !others.Reads() && m.canStoreLate(&c); sinks || c.hasLoads {
			m.c.Remark(pipeline.Passed, v, "Moving accesses to memory location out of the loop")
			m.promote(&c, sinks)
			m.findCellAccesses()
		}
	}
}

func (m *mover) findCellAccesses() {
	m.budget -= len(m.accesses)
	m.cellAccesses = m.cellAccesses[:0]
	for _, v := range m.accesses {
		if m.isCellAccess(v) {
			m.cellAccesses = append(m.cellAccesses, v)
		}
	}
}

func (m *mover) isCellAccess(v *ir.Value) bool {
	access := ir.Access{Value: v}
	return (v.Op() == ir.OpLoad || v.Op() == ir.OpStore) && m.loop.Defines(v) && access.IsSimple() &&
		!m.loop.Defines(access.Pointer())
}

// gather finds the accesses of the same type and address as a store.
func (m *mover) gather(store ir.Access) cell {
	c := cell{loc: alias.LocationOf(store.Value), typ: store.AccessedType(), align: store.Align()}
	var certainAlign ir.Align
	m.members = m.members[:0]
	m.budget -= len(m.accesses)
	for _, v := range m.cellAccesses {
		access := ir.Access{Value: v}
		if !isSamePointer(access.Pointer(), c.loc.Ptr) || access.AccessedType() != c.typ {
			continue
		}
		m.members = append(m.members, v)
		m.tried.Set(v, true)
		c.loc.Tags = commonTags(v.Module(), c.loc.Tags, alias.TagsOf(v))
		c.align = min(c.align, v.Align())
		c.hasLoads = c.hasLoads || v.Op() == ir.OpLoad
		if m.certain.includes(v) {
			c.accessed, c.stored = true, c.stored || v.Op() == ir.OpStore
			certainAlign = max(certainAlign, v.Align())
		}
	}
	c.align = max(c.align, certainAlign)
	return c
}

// isSamePointer reports whether either pointer can stand for the other. Equal addresses are not enough,
// since flags may make just one of them poison.
func isSamePointer(a, b *ir.Value) bool {
	return a == b || a.Op() == ir.OpGEP && b.Op() == ir.OpGEP && a.Operand(a.NumOperands()-1) == b.Operand(b.NumOperands()-1) && a.Identical(b)
}

func commonTags(m *ir.Module, a, b alias.Tags) alias.Tags {
	if a.TBAA != b.TBAA {
		a.TBAA = alias.MergeTBAA(m, a.TBAA, b.TBAA)
	}
	if a.Scope != b.Scope {
		a.Scope = nil
	}
	if a.NoAlias != b.NoAlias {
		a.NoAlias = nil
	}
	return a
}

// otherAccesses returns what the rest of the loop may do to c.
func (m *mover) otherAccesses(c *cell) (found ir.ModRef) {
	members := m.members
	// What overwrote the last cell is likely to overwrite this one too.
	if v := m.obstacle; v != nil && m.loop.Defines(v) && !slices.Contains(members, v) && m.aa.MayWrite(v, c.loc) {
		return ir.Mod
	}
	for _, v := range m.accesses {
		if len(members) > 0 && v == members[0] {
			members = members[1:]
		} else if m.loop.Defines(v) {
			if found |= m.aa.ModRef(v, c.loc); found.Writes() {
				m.obstacle = v
				break
			}
		}
	}
	return found
}

// canLoadEarly reports whether c can be loaded in the preheader.
func (m *mover) canLoadEarly(c *cell) bool {
	return !c.loc.Ptr.HasMark(ir.MarkSwiftError) && !c.loc.Ptr.ArgAttrs().Has(ir.AttrSwiftError) && c.typ.HasFixedSize() &&
		(c.accessed || m.speculates && values.At(m.c.Cache, m.preheader.Terminator()).IsSafeToLoad(c.loc.Ptr, c.typ, c.align))
}

// canStoreLate reports whether one store in each exit can stand for those of the loop.
func (m *mover) canStoreLate(c *cell) bool {
	object := alias.Object(c.loc.Ptr)
	if len(m.exits) == 0 || m.mayThrow && !m.aa.IsDeadOnUnwind(object) {
		return false
	}
	for _, exit := range m.exits {
		if exit.FirstInsertionPoint() == nil {
			return false
		}
	}
	if c.stored || slices.ContainsFunc(m.members, m.storesBeforeEveryExit) {
		return true
	}
	// The store may be a new one, so it must neither change padding, nor trap, nor be seen by another thread.
	if c.typ.IsAggregate() || c.typ.Bits() != 8*c.typ.StoreSize() {
		return false
	}
	writable, onlyDereferenceable := alias.IsWritable(object)
	return writable && alias.IsLocalObject(object) &&
		(!onlyDereferenceable || c.loc.Ptr.IsDereferenceable(c.typ.StoreSize(), 1)) &&
		m.aa.ReachableBefore(object, m.loop.Header().Terminator()) == ir.NoModRef && !m.mayUndoWrite(*c) &&
		(object.Op() != ir.OpAlloca && c.accessed || !m.mayBeDead(object))
}

// mayBeDead reports whether the loop may be entered while a local object is freed or outside its lifetime.
// It then still counts as dereferenceable, but its memory may be another's.
func (m *mover) mayBeDead(object *ir.Value) bool {
	last := map[*ir.Block]*ir.Value{}
	for user := range object.Users() {
		m.budget--
		if b := user.Block(); changesLife(user, object) && (last[b] == nil || last[b].ComesBefore(user)) {
			last[b] = user
		}
	}
	if len(last) == 0 {
		return false
	}
	seen := map[*ir.Block]bool{m.preheader: true}
	for work := []*ir.Block{m.preheader}; len(work) > 0; work = work[1:] {
		b := work[0]
		switch m.budget--; {
		case last[b] != nil && last[b].Intrinsic() == intrinsic.LifetimeStart:
		case last[b] != nil || m.budget < 0 || b == object.Block() && object.Op() == ir.OpAlloca:
			return true
		case b != object.Block():
			for pred := range b.Preds() {
				if !seen[pred] {
					seen[pred], work = true, append(work, pred)
				}
			}
		}
	}
	return false
}

// changesLife reports whether a user of an object marks its lifetime, may free it, or passes it on to what may.
func changesLife(user, object *ir.Value) bool {
	if !object.Op().IsCall() {
		return user.IsLifetimeMarker()
	}
	if call, ok := user.AsCall(); ok {
		return user.MayWrite() && !call.Has(ir.AttrNoFree)
	}
	return user.Op() == ir.OpPhi || user.Op() == ir.OpSelect
}

// mayUndoWrite reports whether storing back c's first value could undo a write that only tags tell from
// c. Tags promise nothing for accesses that do not run.
func (m *mover) mayUndoWrite(c cell) bool {
	if c.accessed || c.loc.Tags == (alias.Tags{}) {
		return false
	}
	c.loc.Tags = alias.Tags{}
	return m.otherAccesses(&c).Writes()
}

func (m *mover) storesBeforeEveryExit(v *ir.Value) bool {
	m.budget--
	return v.Op() == ir.OpStore &&
		!slices.ContainsFunc(m.exits, func(exit *ir.Block) bool { return !m.Dom.Dominates(v.Block(), exit) })
}

// promote replaces the loads of c by SSA values, and if sinks is set its stores by one in each exit.
func (m *mover) promote(c *cell, sinks bool) {
	m.changed = true
	m.budget -= len(m.blocks) + len(m.members)
	m.c.Count("memory locations promoted", 1)
	name := c.loc.Ptr.Name() + ".promoted"
	initial := ir.Before(m.preheader.Terminator()).Load(c.typ, c.loc.Ptr).SetAlign(c.align).SetName(name)
	initial.SetLoc(nil)
	if c.accessed {
		initial.SetMetadata(ir.MDTBAA, c.loc.Tags.TBAA)
	}
	m.updater.Reset(c.typ, name)
	m.updater.Define(m.preheader, initial)
	for _, v := range m.members {
		if v.Op() == ir.OpStore {
			m.updater.Define(v.Block(), v.Operand(0))
		}
	}
	m.escaped = m.escaped[:0]
	if sinks {
		m.storeInExits(c)
	}
	m.replaceLoads()
	for _, v := range m.members {
		if sinks && v.Op() == ir.OpStore {
			v.Erase()
		}
	}
	for _, phi := range m.updater.Inserted() {
		m.escaped = phi.AppendOperands(append(m.escaped, phi.Value))
	}
	m.CloseValues(append(m.escaped, c.loc.Ptr, initial)...)
	if !initial.HasUses() {
		initial.Erase()
	}
}

func (m *mover) storeInExits(c *cell) {
	var loc *ir.Metadata
	first := true
	for _, v := range m.members {
		if v.Op() == ir.OpStore && first {
			loc, first = v.Loc(), false
		} else if v.Op() == ir.OpStore {
			loc = debuginfo.MergeLocations(v.Module(), loc, v.Loc())
		}
	}
	for _, exit := range m.exits {
		value := m.updater.ValueAtStart(exit)
		m.escaped = append(m.escaped, value)
		store := ir.Before(exit.FirstInsertionPoint()).Store(value, c.loc.Ptr).SetAlign(c.align)
		store.SetLoc(loc)
		if c.stored {
			store.SetMetadata(ir.MDTBAA, c.loc.Tags.TBAA)
		}
	}
}

// replaceLoads asks all its questions first, since the updater may hold loads that are about to go.
func (m *mover) replaceLoads() {
	m.loaded.Reset()
	var block *ir.Block
	var current *ir.Value
	for _, v := range m.members {
		if v.Block() != block {
			block, current = v.Block(), nil
		}
		if v.Op() == ir.OpStore {
			current = v.Operand(0)
			continue
		}
		if current == nil {
			current = m.updater.ValueAtStart(block)
		}
		// A load that is itself replaced dominates v, so its turn has come already.
		if earlier := m.loaded.Get(current); earlier != nil {
			current = earlier
		}
		m.loaded.Set(v, current)
		m.escaped = append(m.escaped, current)
	}
	for _, v := range m.members {
		if v.Op() == ir.OpLoad {
			v.ReplaceAndErase(m.loaded.Get(v))
		}
	}
}
