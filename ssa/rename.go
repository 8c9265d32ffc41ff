package ssa

import (
	"iter"
	"slices"

	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/ir"
)

// shadowed is what a slot held before a block assigned it. Without a value it marks a block's start.
type shadowed struct {
	slot  int32
	value *ir.Value
}

// rename walks the dominator tree with the current value of each slot. It removes the loads and
// stores, and fills in the phis.
func (p *Promoter) rename(f *ir.Function) {
	p.needed.Reset()
	p.undo, p.work = p.undo[:0], p.work[:0]
	if f.NumBlocks() == 1 {
		p.renameBlock(f.Entry())
		return
	}
	for b, entering := range p.dominators().Walk(nil) {
		if entering {
			p.undo = append(p.undo, shadowed{})
			p.renameBlock(b)
			continue
		}
		top := len(p.undo) - 1
		for ; p.undo[top].value != nil; top-- {
			p.slots[p.undo[top].slot].current = p.undo[top].value
		}
		p.undo = p.undo[:top]
	}
}

func (p *Promoter) assign(slot int32, value *ir.Value) {
	p.undo = dense.Append(p.undo, shadowed{slot, p.slots[slot].current})
	p.slots[slot].current = value
}

// newPhis yields the phis that were made for b, which stand before all others, with their slots.
func (p *Promoter) newPhis(b *ir.Block) iter.Seq2[ir.Phi, int32] {
	return func(yield func(ir.Phi, int32) bool) {
		for phi := range b.Phis() {
			if slot, ok := p.slotOf.Lookup(phi.Value); !ok || !yield(phi, slot) {
				return
			}
		}
	}
}

func (p *Promoter) renameBlock(b *ir.Block) {
	for phi, slot := range p.newPhis(b) {
		p.assign(slot, phi.Value)
	}
	for v := range b.Instrs() {
		if v.Op() != ir.OpLoad && v.Op() != ir.OpStore {
			continue
		}
		pointer := ir.Access{Value: v}.Pointer()
		slot, ok := p.slotOf.Lookup(pointer)
		switch {
		case !ok || pointer.Op() != ir.OpAlloca:
		case v.Op() == ir.OpLoad:
			p.need(p.slots[slot].current)
			p.replaceLoad(v, p.slots[slot].current)
		default:
			p.assign(slot, v.Operand(0))
			p.slots[slot].debug.Store(v)
			v.Erase()
		}
	}
	for succ := range b.Succs() {
		for phi, slot := range p.newPhis(succ) {
			phi.AddIncoming(p.slots[slot].current, b)
		}
	}
}

func (p *Promoter) isNewPhi(v *ir.Value) bool {
	if v.Op() != ir.OpPhi {
		return false
	}
	_, ok := p.slotOf.Lookup(v)
	return ok
}

// need notes that a load depends on v.
func (p *Promoter) need(v *ir.Value) {
	if p.isNewPhi(v) && !p.needed.Get(v) {
		p.needed.Set(v, true)
		p.work = append(p.work, v)
	}
}

// finishPhis removes the phis that no load depends on and those with one value, and counts the rest.
func (p *Promoter) finishPhis() (left int) {
	for i := 0; i < len(p.work); i++ {
		for _, operand := range p.work[i].Operands() {
			p.need(operand)
		}
	}
	for _, phi := range p.phis {
		if !p.needed.Get(phi.Value) {
			phi.ReplaceAndErase(ir.Poison(phi.Type()))
		}
	}
	p.work = p.work[:0]
	for _, phi := range slices.Backward(p.phis) {
		if phi.Block() != nil {
			p.addUnreachableEntries(phi)
			p.slots[p.slotOf.Get(phi.Value)].debug.Phi(phi.Value)
			p.work = append(p.work, phi.Value)
		}
	}
	return len(p.work) - p.foldPhis()
}

func (p *Promoter) addUnreachableEntries(phi ir.Phi) {
	dom := p.dominators()
	for pred := range phi.Block().Preds() {
		if !dom.IsReachable(pred) {
			phi.AddIncoming(ir.Poison(phi.Type()), pred)
		}
	}
}

// foldPhis replaces the phis in work that have one value. Here needed tells which are waiting.
func (p *Promoter) foldPhis() (folded int) {
	for len(p.work) > 0 {
		phi := p.work[len(p.work)-1]
		p.work = p.work[:len(p.work)-1]
		value := p.soleValue(phi)
		if value == nil {
			p.needed.Delete(phi)
			continue
		}
		for user := range phi.Users() {
			p.need(user)
		}
		phi.ReplaceAndErase(value)
		folded++
	}
	return folded
}

// soleValue returns a value that can stand for all entries of a phi, or nil.
func (p *Promoter) soleValue(phi *ir.Value) *ir.Value {
	var sole *ir.Value
	hasUndef := false
	for _, value := range phi.Operands() {
		switch {
		case value == phi || value == sole || value.IsPoison():
		case value.Op() == ir.OpUndef:
			hasUndef = true
		case sole != nil:
			return nil
		default:
			sole = value
		}
	}
	switch {
	case sole == nil && hasUndef:
		return ir.Undef(phi.Type())
	case sole == nil:
		return ir.Poison(phi.Type())
	case !p.dominators().DominatesBlock(sole, phi.Block()) || hasUndef && !p.neverPoison(sole):
		return nil
	}
	return sole
}
