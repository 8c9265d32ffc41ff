package visit

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
)

// An Editor runs a visitor that changes a function. The callbacks act on the instruction at hand
// through the editor, whose builder inserts before it, or for a phi or pad at the first place after.
// The zero value is ready.
type Editor struct {
	*ir.Builder
	current *ir.Value
	changed bool
}

// Function visits the instructions that f has now, and reports whether the editor changed anything.
// What is added is not visited, and what is erased or replaced is visited no further. The error is
// the first that the builder had, and ends the walk.
func (e *Editor) Function(f *ir.Function, v Visitor) (changed bool, err error) {
	if f.IsDeclaration() {
		return false, nil
	}
	e.Builder, e.changed = ir.AtEnd(f.Entry()), false
	e.Inserted = func(*ir.Value) { e.changed = true }
	w := walker{Visitor: v}
	var entered *ir.Block
	enter := func(instr *ir.Value) {
		if instr.Block() != entered {
			entered = instr.Block()
			notify(v.Enter, entered)
		}
	}
	steps := [...]func(*ir.Value){enter, w.Instr, w.dispatch, w.references}
	for _, instr := range slices.Collect(f.Instrs()) {
		for _, step := range steps {
			if step != nil && instr.Block() != nil {
				e.moveTo(instr)
				step(instr)
			}
		}
		if e.Err() != nil {
			break
		}
	}
	e.current = nil
	return e.changed, e.Err()
}

func (e *Editor) moveTo(instr *ir.Value) {
	place := instr
	if op := instr.Op(); op == ir.OpPhi || op.IsPad() {
		if first := instr.Block().FirstInsertionPoint(); first != nil {
			place = first
		}
	}
	e.MoveBefore(place)
	e.current, e.Loc = instr, instr.Loc()
}

// Current returns the instruction at hand.
func (e *Editor) Current() *ir.Value { return e.current }

// Replace makes the users of the instruction at hand use another value, and erases it.
func (e *Editor) Replace(with *ir.Value) {
	if with != e.current {
		with.TakeName(e.current)
		e.current.ReplaceAllUsesWith(with)
		e.Erase()
	}
}

// Erase deletes the instruction at hand, which has no uses. The builder stays where that was.
func (e *Editor) Erase() {
	instr, block, next := e.current, e.current.Block(), e.current.Next()
	instr.Erase()
	if next == nil {
		e.MoveToEnd(block)
	} else {
		e.moveTo(next)
	}
	e.current, e.Loc, e.changed = instr, instr.Loc(), true
}

// ReplaceOperand changes every operand of the instruction at hand that is old.
func (e *Editor) ReplaceOperand(old, with *ir.Value) {
	for i, operand := range e.current.Operands() {
		if operand == old && old != with {
			e.current.SetOperand(i, with)
			e.changed = true
		}
	}
}
