package debuginfo

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/di"
)

// A Promotion follows the variables in one stack slot into registers. A pass makes one before it changes the slot's
// users, tells it of each store that it removes and each phi that it adds, and finishes it before erasing the slot.
// The nil Promotion, of a slot that holds no variable, does nothing.
type Promotion struct {
	slot      *ir.Value
	variables []*ir.Record // what puts a variable in the slot for its whole life
	described map[assignment]bool
}

// An assignment is a store, by its ID, as a change of one variable.
type assignment struct{ id, variable *ir.Metadata }

// NewPromotion returns the promotion of an alloca.
func NewPromotion(slot *ir.Value) *Promotion {
	if !slot.HasDebugUsers() {
		return nil
	}
	p := &Promotion{slot: slot}
	for _, r := range slot.DebugUsers() {
		a := r.Assignment()
		switch {
		case r.Kind == ir.RecordDeclare, p.beginsLife(r):
			p.variables = append(p.variables, r)
		case a.Address == slot:
			if p.described == nil {
				p.described = map[assignment]bool{}
			}
			p.described[assignment{a.ID, r.Variable}] = true
		}
	}
	return p
}

// beginsLife reports whether r is the #dbg_assign of the slot itself, and not of a store to it.
func (p *Promotion) beginsLife(r *ir.Record) bool {
	return r.Kind == ir.RecordAssign && r.Assignment().ID == p.slot.Metadata(ir.MDAssignID)
}

// Store says that the variables take the value of a store to the slot, which is still in its block.
func (p *Promotion) Store(store *ir.Value) {
	if p == nil {
		return
	}
	for _, r := range p.variables {
		if !p.described[assignment{store.Metadata(ir.MDAssignID), r.Variable}] {
			ValueAtStore(r, store)
		}
	}
}

// Phi says that the variables take the value of a new phi, which is in its block.
func (p *Promotion) Phi(phi *ir.Value) {
	if p == nil {
		return
	}
	for _, r := range p.variables {
		ValueAfter(r, phi)
	}
}

// Finish removes the records that depend on the slot's memory.
func (p *Promotion) Finish() {
	if p == nil {
		return
	}
	for _, r := range p.slot.DebugUsers() {
		switch {
		case r.Kind == ir.RecordDeclare, p.beginsLife(r), r.Kind == ir.RecordValue && startsWithDeref(r):
			r.Erase()
		case r.Assignment().Address == p.slot:
			r.Kind = ir.RecordValue
			r.SetAssignment(ir.Assignment{})
		}
	}
}

// ValueAtStore puts a #dbg_value before a store to the address that a #dbg_declare or #dbg_assign gives. If the store
// sets only some of the variable, the new record says that the variable is unknown.
func ValueAtStore(declare *ir.Record, store *ir.Value) {
	value := store.Operand(0)
	if !describes(declare, value.Type()) {
		value = ir.Poison(value.Type())
	}
	valueRecord(declare, value).InsertBefore(store)
}

// ValueAfter puts a #dbg_value after a load from the address that a #dbg_declare or #dbg_assign gives, or after a phi
// of what was stored there. It does nothing if v holds only some of the variable.
func ValueAfter(declare *ir.Record, v *ir.Value) {
	at := v.Next()
	if v.Op() == ir.OpPhi {
		at = v.Block().FirstInsertionPoint()
	}
	if at != nil && describes(declare, v.Type()) {
		valueRecord(declare, v).InsertAfter(at.Prev())
	}
}

// valueRecord returns a detached #dbg_value. Its line is 0, since the declaration's line is not where the value is set.
func valueRecord(declare *ir.Record, value *ir.Value) *ir.Record {
	loc := LineZero(value.Module(), declare.Loc)
	return ir.NewRecord(ir.RecordValue, value, declare.Variable, declare.Expression, loc)
}

// describes reports whether a value of type t, kept at the address of declare, gives all that declare is about.
func describes(declare *ir.Record, t *ir.Type) bool {
	e := ExprOf(declare.Expression)
	if e.IsComplex() {
		// The slot holds the variable's address, and then the same expression works on the stored pointer.
		return len(e) == 1 && e[0] == di.OpDeref
	}
	if bits, ok := DescribedBits(declare); ok {
		return t.Size()*8 >= bits
	}
	if declare.Kind == ir.RecordDeclare && declare.NumValues() == 1 {
		if slot, ok := declare.Value(0).AsAlloca(); ok {
			size, known := slot.Size()
			return known && t.Size() >= size
		}
	}
	return false
}

func startsWithDeref(r *ir.Record) bool {
	e := ExprOf(r.Expression)
	return len(e) > 0 && e[0] == di.OpDeref
}
