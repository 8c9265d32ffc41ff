package licm

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/pipeline"
)

// hoistAll visits the loop's own blocks. What could leave an inner loop is in its preheader by now.
func (m *mover) hoistAll() {
	for _, b := range m.blocks {
		if m.Loops.Of(b) != m.loop {
			continue
		}
		for v := range b.Instrs() {
			if m.loop.HasInvariantOperands(v) {
				m.hoist(v)
			} else if m.speculates {
				m.regroup(v)
			}
		}
	}
}

func (m *mover) hoist(v *ir.Value) {
	if !m.isMovable(v) && (v.Intrinsic() != intrinsic.Assume || ir.Call{Value: v}.HasBundles()) {
		return
	}
	end, certain := m.preheader.Terminator(), m.certain.includes(v)
	if !certain && !(m.speculates && values.At(m.c.Cache, end).IsSafeToSpeculate(v)) {
		m.missed(v, "load is conditionally executed")
		return
	}
	if m.isClobbered(v, false) {
		m.missed(v, "the loop may invalidate its value")
		return
	}
	m.did(v, "instructions hoisted", "hoisting")
	if !certain {
		v.DropUndefinedBehavior()
	}
	v.InsertBefore(end)
	debuginfo.DropLocation(v)
}

func (m *mover) missed(v *ir.Value, reason string) {
	if v.Op() == ir.OpLoad && m.c.WantsRemarks() {
		m.c.Remark(pipeline.Missed, v, "failed to hoist load with loop-invariant address because %s", reason)
	}
}

// regroup rewrites two operations that each have an invariant operand, so that one of them is invariant.
func (m *mover) regroup(v *ir.Value) {
	switch op := v.Op(); {
	case op == ir.OpGEP:
		m.regroupAddress(v)
	case op == ir.OpAdd || op == ir.OpMul || op.IsBitwise():
		m.regroupArithmetic(v)
	}
}

// split returns the operands of a binary operation of which just one varies in the loop, or nils.
func (m *mover) split(v *ir.Value) (varying, invariant *ir.Value) {
	switch x, y := v.Operand(0), v.Operand(1); {
	case m.loop.Defines(x) == m.loop.Defines(y):
		return nil, nil
	case m.loop.Defines(x):
		return x, y
	default:
		return y, x
	}
}

// regroupArithmetic turns (x op a) op b into x op (a op b).
func (m *mover) regroupArithmetic(v *ir.Value) {
	inner, b := m.split(v)
	if inner == nil || inner.Op() != v.Op() || !inner.HasOneUse() {
		return
	}
	x, a := m.split(inner)
	// A constant is free as it is, in an address or an immediate operand, and nsw lets a counter be widened.
	if x == nil || a.IsConstant() && b.IsConstant() || v.HasFlags(ir.NSW) && inner.HasFlags(ir.NSW) {
		return
	}
	flags := v.Flags() & inner.Flags() & (ir.NUW | ir.Disjoint)
	if v.Op() == ir.OpMul {
		flags = 0 // x may be zero
	}
	v.SetOperand(0, x)
	v.SetOperand(1, ir.Before(m.preheader.Terminator()).Binary(v.Op(), a, b).SetFlags(flags).SetName("invariant.op"))
	v.DropFlags(ir.PoisonFlags &^ flags)
	m.did(v, "operations regrouped", "regrouping")
	m.eraser.EraseIfDead(inner)
}

// regroupAddress turns (base + varying) + invariant into (base + invariant) + varying.
func (m *mover) regroupAddress(v *ir.Value) {
	inner := v.Operand(0)
	if inner.Op() != ir.OpGEP || !m.loop.Defines(inner) || !inner.HasOneUse() || m.loop.Defines(inner.Operand(0)) || v.Type().IsVector() {
		return
	}
	if _, constant := (ir.GEP{Value: v}).ConstOffset(); constant { // the access adds it for free
		return
	}
	for i, index := range v.Operands() {
		if i > 0 && m.loop.Defines(index) {
			return
		}
	}
	dropped := ir.PoisonFlags
	if v.HasFlags(ir.InBounds) && inner.HasFlags(ir.InBounds) && m.goesForward(v) && m.goesForward(inner) {
		dropped = ir.NUW
	}
	fixed, moving := v.Clone().SetName("invariant.gep"), inner.Clone()
	fixed.SetOperand(0, inner.Operand(0))
	fixed.InsertBefore(m.preheader.Terminator())
	fixed.DropFlags(dropped)
	debuginfo.DropLocation(fixed)
	moving.SetOperand(0, fixed)
	moving.InsertBefore(v)
	moving.DropFlags(dropped)
	m.did(moving, "operations regrouped", "regrouping")
	v.ReplaceAndErase(moving)
	m.eraser.EraseIfDead(inner)
}

func (m *mover) goesForward(gep *ir.Value) bool {
	for i, index := range gep.Operands() {
		if i > 0 && !values.At(m.c.Cache, gep).IsNonNegative(index) {
			return false
		}
	}
	return true
}
