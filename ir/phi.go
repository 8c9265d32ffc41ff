package ir

import (
	"iter"
	"slices"
)

// A Phi is a view of a phi instruction. It has an entry per edge, whose value is operand i.
type Phi struct{ *Value }

// AsPhi returns the view of a phi.
func (v *Value) AsPhi() (Phi, bool) { return Phi{v}, v.op == OpPhi }

// NewPhi returns a detached phi without entries and with room for some.
func (a *Arena) NewPhi(t *Type, room int) Phi {
	v := a.newShell(OpPhi, t, 0)
	v.reserveOperands(a, room)
	return Phi{v}
}

// NewPhi puts a phi without entries at the start of b.
func (b *Block) NewPhi(t *Type, room int) Phi {
	return Phi{b.Prepend(b.fn.arena.NewPhi(t, room).Value)}
}

// NumIncoming returns how many entries p has.
func (p Phi) NumIncoming() int { return p.NumOperands() }

// IncomingBlocks returns the block of each entry. Changing an element changes p.
func (p Phi) IncomingBlocks() []*Block { return payloadSlice[*Block](p.Value, p.NumOperands()) }

// IncomingBlock returns the block of entry i.
func (p Phi) IncomingBlock(i int) *Block { return p.IncomingBlocks()[i] }

// Incoming yields the value and the block of each entry.
func (p Phi) Incoming() iter.Seq2[*Value, *Block] {
	return func(yield func(*Value, *Block) bool) {
		for i := 0; i < p.NumOperands() && yield(p.Operand(i), p.IncomingBlock(i)); i++ {
		}
	}
}

// IndexOf returns the first entry for pred, or -1. It takes time in proportion to the entries.
func (p Phi) IndexOf(pred *Block) int { return slices.Index(p.IncomingBlocks(), pred) }

// indexNear tries hint first, since the phis of a block mostly list their entries in one order.
func (p Phi) indexNear(pred *Block, hint int) int {
	if blocks := p.IncomingBlocks(); uint(hint) < uint(len(blocks)) && blocks[hint] == pred {
		return hint
	}
	return p.IndexOf(pred)
}

// ValueFor returns the value that p has when control comes from pred, or nil.
func (p Phi) ValueFor(pred *Block) *Value {
	if i := p.IndexOf(pred); i >= 0 {
		return p.Operand(i)
	}
	return nil
}

// SetValueFor changes every entry for pred.
func (p Phi) SetValueFor(pred *Block, value *Value) {
	for i, b := range p.IncomingBlocks() {
		if b == pred {
			p.SetOperand(i, value)
		}
	}
}

// AddIncoming appends an entry.
func (p Phi) AddIncoming(value *Value, pred *Block) {
	p.AddOperand(value)
	p.IncomingBlocks()[p.NumOperands()-1] = pred
}

// RemoveIncoming removes entry i in constant time, by putting the last entry in its place.
func (p Phi) RemoveIncoming(i int) {
	blocks := p.IncomingBlocks()
	blocks[i] = blocks[len(blocks)-1]
	p.removeOperandUnordered(i)
}

// RemoveIncomingIf removes the entries that drop picks, in one sweep that keeps the others in order.
func (p Phi) RemoveIncomingIf(drop func(value *Value, pred *Block) bool) {
	operands, blocks, kept := p.operands(), p.IncomingBlocks(), 0
	for i := range operands {
		if drop(operands[i].value, blocks[i]) {
			operands[i].Set(nil)
			continue
		}
		if kept != i {
			operands[i].moveTo(&operands[kept])
			blocks[kept] = blocks[i]
		}
		kept++
	}
	p.numOperands = int32(kept)
}

// CommonValue returns the value that all entries have, not counting p itself, and nil if they
// differ. It is poison if there is no other.
func (p Phi) CommonValue() *Value {
	var common *Value
	for _, value := range p.Operands() {
		if value == p.Value || value == common {
			continue
		}
		if common != nil {
			return nil
		}
		common = value
	}
	if common == nil {
		return p.typ.poison
	}
	return common
}
