// Package ssa puts values into static single assignment form: a [Promoter] turns stack slots into
// registers, an [Updater] joins several definitions of one variable, and a [LoopCloser] makes values
// leave loops through phis. Each has a usable zero value, and reuses its memory from call to call.
package ssa

import (
	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// IsPromotable reports whether an alloca is only loaded and stored, as one type and without volatile,
// apart from lifetime markers and assumptions.
func IsPromotable(alloca *ir.Value) bool {
	var accessed *ir.Type
	for u := range alloca.Uses() {
		user := u.User()
		switch user.Op() {
		case ir.OpLoad, ir.OpStore:
			access := ir.Access{Value: user}
			if access.PointerUse() != u || user.HasMark(ir.MarkVolatile) || accessed != nil && accessed != access.AccessedType() {
				return false
			}
			accessed = access.AccessedType()
		case ir.OpGEP, ir.OpBitCast, ir.OpAddrSpaceCast:
			for inner := range user.Uses() {
				if !inner.IsDroppable() {
					return false
				}
			}
		default:
			if !user.IsLifetimeMarker() && !u.IsDroppable() && user.Intrinsic() != intrinsic.FakeUse {
				return false
			}
		}
	}
	return true
}

// Facts is what a [Promoter] can use of a value analysis.
type Facts interface {
	NeverPoison(*ir.Value) bool
	IsNonZero(*ir.Value) bool
}

// A Promoter replaces stack slots by registers and phis (Cytron and others, "Efficiently computing
// static single assignment form and the control dependence graph"). Debug info follows the variables.
type Promoter struct {
	// Facts may be nil. With it, fewer phis and assumptions are left.
	Facts Facts

	dominators func() *cfg.DomTree
	slots      []slot
	slotOf     ir.ValueMap[int32] // of the allocas in slots, and of their phis
	loads      []*ir.Value        // of the alloca at hand
	stores     []*ir.Value
	others     []*ir.Use
	placement  placement
	phis       []ir.Phi // in the order in which they were made
	needed     ir.ValueMap[bool]
	undo       []shadowed
	work       []*ir.Value
}

// A slot is an alloca that takes the general algorithm.
type slot struct {
	alloca  *ir.Value
	debug   *debuginfo.Promotion
	current *ir.Value // what it holds where renaming has got to
}

// Promote erases allocas of one function, each of which [IsPromotable], and returns how many phis it
// added. The dominator tree is asked for only if it is needed, and stays valid.
func (p *Promoter) Promote(allocas []*ir.Value, dominators func() *cfg.DomTree) (phis int) {
	if len(allocas) == 0 {
		return 0
	}
	f := allocas[0].Function()
	p.dominators, p.slots, p.phis = dominators, p.slots[:0], p.phis[:0]
	p.placement.ready = false
	p.slotOf.Reset()
	for _, alloca := range allocas {
		p.collectAccesses(alloca)
		debug := debuginfo.NewPromotion(alloca)
		if p.forwardSoleStore(debug) {
			p.eraseSlot(alloca, debug)
			continue
		}
		p.slotOf.Set(alloca, int32(len(p.slots)))
		p.slots = append(p.slots, slot{alloca, debug, ir.Undef(p.loads[0].Type())})
		p.placePhis(alloca)
	}
	if len(p.slots) == 0 {
		return 0
	}
	p.rename(f)
	phis = p.finishPhis()
	for _, s := range p.slots {
		p.eraseSlot(s.alloca, s.debug)
	}
	return phis
}

// collectAccesses lists the loads and stores of an alloca, and removes its other uses.
func (p *Promoter) collectAccesses(alloca *ir.Value) {
	p.loads, p.stores, p.others = p.loads[:0], p.stores[:0], p.others[:0]
	for u := range alloca.Uses() {
		switch user := u.User(); user.Op() {
		case ir.OpLoad:
			p.loads = append(p.loads, user)
		case ir.OpStore:
			p.stores = append(p.stores, user)
		default:
			p.others = append(p.others, u)
		}
	}
	for _, u := range p.others {
		switch user := u.User(); {
		case user.Block() == nil:
		case u.IsDroppable():
			u.Drop()
		default:
			for inner := range user.Uses() {
				inner.Drop()
			}
			user.Erase()
		}
	}
}

// forwardSoleStore replaces the loads of the alloca at hand if no choice between values is needed,
// which is so for most. It may replace some and fail.
func (p *Promoter) forwardSoleStore(debug *debuginfo.Promotion) bool {
	if len(p.stores) > 1 && len(p.loads) > 0 {
		return false
	}
	left := p.loads[:0]
	for _, load := range p.loads {
		switch {
		case len(p.stores) == 0:
			p.replaceLoad(load, ir.Undef(load.Type()))
		case p.reaches(p.stores[0], load):
			p.replaceLoad(load, p.stores[0].Operand(0))
		default:
			left = append(left, load)
		}
	}
	if p.loads = left; len(left) > 0 {
		return false
	}
	for _, store := range p.stores {
		debug.Store(store)
		store.Erase()
	}
	return true
}

// reaches reports whether the value of the only store to a slot may stand for a load.
func (p *Promoter) reaches(store, load *ir.Value) bool {
	if value := store.Operand(0); !value.IsInstruction() && p.neverPoison(value) {
		return true // it refines the undef that the slot held before
	}
	if store.Block() == load.Block() {
		return store.ComesBefore(load)
	}
	return store.Block().IsEntry() || p.dominators().Dominates(store.Block(), load.Block())
}

func (p *Promoter) neverPoison(v *ir.Value) bool { return p.Facts != nil && p.Facts.NeverPoison(v) }

// replaceLoad keeps what the load's metadata promised, where breaking that was undefined behavior.
func (p *Promoter) replaceLoad(load, value *ir.Value) {
	if value == load {
		value = ir.Poison(load.Type()) // only unreachable code can store a load before it
	}
	if load.HasAttachments() && load.Metadata(ir.MDNoUndef) != nil {
		b, m := ir.Before(load), load.Module()
		switch {
		case value.IsUndefOrPoison():
			b.Store(m.Bool(true), ir.Poison(m.Ptr()))
		case load.Metadata(ir.MDNonNull) != nil && (p.Facts == nil || !p.Facts.IsNonZero(value)):
			b.Intrinsic(intrinsic.Assume, nil, b.Cmp(ir.NE, value, ir.Zero(value.Type())))
		}
	}
	load.ReplaceAndErase(value)
}

// eraseSlot erases an alloca, and the accesses that are left in unreachable blocks.
func (p *Promoter) eraseSlot(alloca *ir.Value, debug *debuginfo.Promotion) {
	for alloca.HasUses() {
		access := alloca.FirstUse().User()
		if access.HasResult() {
			access.ReplaceAllUsesWith(ir.Poison(access.Type()))
		}
		access.Erase()
	}
	debug.Finish()
	alloca.Erase()
}
