package instcombine

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
)

// freezeConstant picks zero for what is undefined in a constant.
func (c *combiner) freezeConstant(v *ir.Value) *ir.Value {
	switch x, t := v.Operand(0), v.Type(); {
	case x.IsUndefOrPoison() && t.Kind() != ir.TargetType && t.Kind() != ir.AMXType:
		isSet := v.HasOneUse() && v.FirstUse().User().Op() == ir.OpOr
		if isSet {
			return ir.AllOnes(t)
		}
		return ir.Zero(t)
	case x.IsPlainConstant() && t.IsFixedVector():
		return ir.MapLanes(t, x, nil, func(lane, _ *ir.Value) *ir.Value { return pick(lane.IsUndefOrPoison(), ir.Zero(lane.Type()), lane) })
	}
	return nil
}

// freezeEarlier freezes the one doubtful operand of an operation in place of its result.
func (c *combiner) freezeEarlier(v *ir.Value) *ir.Value {
	op := v.Operand(0)
	if !op.HasOneUse() || !op.Op().IsPure() && !isLanewise(op.Intrinsic()) || values.CanCreateUndefOrPoison(op, false) {
		return nil
	}
	var doubtful *ir.Value
	for _, operand := range op.Operands() {
		if operand != doubtful && !c.facts.At(op).NeverUndefOrPoison(operand) {
			if doubtful != nil {
				return nil
			}
			doubtful = operand
		}
	}
	op.DropPoisonAnnotations()
	c.memo.Forget()
	if doubtful != nil {
		c.moveTo(op)
		op.ReplaceOperand(doubtful, c.b.Freeze(doubtful))
	}
	return op
}

// shareFreeze has a later freeze of a value take the result of an earlier one.
func (c *combiner) shareFreeze(v *ir.Value) *ir.Value {
	x := v.Operand(0)
	if x.HasAtLeastUses(maxUsers) {
		return nil
	}
	for other := range x.Users() {
		if other.Op() == ir.OpFreeze && other != v && (other.Block() == v.Block() && other.ComesBefore(v) || c.facts.IsAvailableIn(other, v.Block())) {
			return other
		}
	}
	return nil
}
