package licm

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// maxSunkCopies bounds the exits that get a copy of one instruction.
const maxSunkCopies = 4

// sinking is what sinkAll remembers of one loop.
type sinking struct {
	users   []*ir.Value
	front   ir.BlockMap[*ir.Value] // the instruction that was last sunk into an exit
	exitPhi ir.ValueMap[*ir.Value] // the phi that last took a value out of its loop
}

// sinkAll goes backwards, so that the operands of what it sinks can follow.
func (m *mover) sinkAll() {
	m.sinking.front.Reset()
	m.sinking.exitPhi.Reset()
	for _, b := range slices.Backward(m.blocks) {
		if m.Loops.Of(b) != m.loop {
			continue
		}
		for v := range b.Backward() {
			if local.IsTriviallyDead(v, nil) {
				local.Erase(v)
				m.changed = true
			} else if m.isOnlyUsedAfter(v) && m.isMovable(v) && takesPhis(v) && !m.isClobbered(v, true) && !m.mayBeFreed(v) {
				m.sink(v)
			}
		}
	}
}

// isOnlyUsedAfter reports whether all users of v are phis in exits that merge nothing else, and lists them.
func (m *mover) isOnlyUsedAfter(v *ir.Value) bool {
	users := m.sinking.users[:0]
	for user := range v.Users() {
		if slices.Contains(users, user) {
			continue
		}
		phi, ok := user.AsPhi()
		if !ok || len(users) == maxSunkCopies || m.loop.Defines(user) || phi.CommonValue() != v {
			return false
		}
		if pad := user.Block().Pad(); pad != nil && pad.Op() != ir.OpLandingPad {
			return false
		}
		users = append(users, user)
		m.sinking.users = users
	}
	return len(users) > 0
}

// mayBeFreed reports whether v is a load that nothing clobbers, but whose memory a call in the loop may free.
func (m *mover) mayBeFreed(v *ir.Value) bool {
	return v.Op() == ir.OpLoad && m.isInvariant(v, alias.LocationOf(v)) && !alias.Object(v.Operand(0)).IsConstant() &&
		slices.ContainsFunc(m.writers, func(writer *ir.Value) bool { return writer.Op().IsCall() })
}

// takesPhis reports whether every operand of v that is an instruction may be replaced by a phi.
func takesPhis(v *ir.Value) bool {
	for i, operand := range v.Operands() {
		if operand.IsInstruction() && !v.CanBeVariable(i) {
			return false
		}
	}
	return true
}

func (m *mover) sink(v *ir.Value) {
	m.did(v, "instructions sunk", "sinking")
	users := m.sinking.users
	for i, phi := range users {
		if phi.Block() == nil {
			continue
		}
		made := m.copyInto(phi.Block(), v)
		for _, other := range users[i:] { // two phis of one exit must agree, even on a freeze
			if other.Block() == made.Block() {
				other.ReplaceAndErase(made)
			}
		}
	}
	local.Erase(v)
}

func (m *mover) copyInto(exit *ir.Block, v *ir.Value) *ir.Value {
	made := v.Clone()
	if v.Name() != "" {
		made.SetName(v.Name() + ".le")
	}
	front := m.sinking.front.At(exit)
	if *front == nil {
		*front = exit.FirstInsertionPoint()
	}
	made.InsertBefore(*front)
	*front = made
	debuginfo.DropLocation(made)
	for i, operand := range made.Operands() {
		if !m.CanReplace(made, operand) {
			made.SetOperand(i, m.phiFor(operand, exit))
		}
	}
	return made
}

// phiFor returns a phi in exit that takes v out of its loop.
func (m *mover) phiFor(v *ir.Value, exit *ir.Block) *ir.Value {
	if known := m.sinking.exitPhi.Get(v); known != nil && known.Block() == exit {
		return known
	}
	phi := exit.NewPhi(v.Type(), 1)
	for pred := range exit.Preds() {
		phi.AddIncoming(v, pred)
	}
	m.sinking.exitPhi.Set(v, phi.SetName(v.Name()+".lcssa"))
	return phi.Value
}
