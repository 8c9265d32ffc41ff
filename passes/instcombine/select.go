package instcombine

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
)

// impliedCompare returns the constant that cmp is on these operands when premise has the given truth, or nil.
func impliedCompare(premise *ir.Value, given bool, cmp, x, y *ir.Value) *ir.Value {
	if premise.Type() != cmp.Type() {
		return nil
	}
	if truth, known := values.ImpliedCompare(premise, given, cmp.Predicate(), x, y); known {
		return ir.ConstBool(cmp.Type(), truth)
	}
	return nil
}

// foldIntoSelect applies v to both arms of a select that it uses, if that leaves no more instructions.
func (c *combiner) foldIntoSelect(v *ir.Value) *ir.Value {
	sel, others := selectOperand(v)
	if sel == nil || v.Op() == ir.OpCall && !isLanewise(v.Intrinsic()) || isBool(sel) {
		return nil
	}
	if cond := sel.Operand(0).Type(); cond.IsVector() && (!cond.SameShape(v.Type()) || !worksByLane(v)) {
		return nil
	}
	var buffers [2][4]*ir.Value
	var arms [2]*ir.Value
	var operands [2][]*ir.Value
	for i := range arms {
		operands[i] = operandsInArm(buffers[i][:0], v, sel.Operand(0), i == 0)
		if arms[i] = c.simplify.WithOperands(v, operands[i]); arms[i] == nil && v.Op() == ir.OpICmp {
			arms[i] = impliedCompare(sel.Operand(0), i == 0, v, operands[i][0], operands[i][1])
		}
	}
	if arms[0] == nil || arms[1] == nil {
		i := pick(arms[0] == nil, 0, 1)
		if arms[1-i] == nil || !sel.HasOneUse() || others && !v.Op().IsCompare() || !paysInOneArm(v, sel, operands[i]) {
			return nil
		}
		arms[i] = c.remake(v, v.Type(), operands[i]...)
		arms[i].DropUndefinedBehavior()
	} else if arms[0] == v || arms[1] == v || !sel.HasOneUse() && v.Op().IsCast() {
		return nil
	}
	return c.reselect(sel, arms[0], arms[1])
}

func worksByLane(v *ir.Value) bool {
	return v.Op() != ir.OpShuffleVector && v.Op() != ir.OpInsertElement && v.Op() != ir.OpExtractElement
}

// selectOperand returns an operand of v that is a select, and whether v has operands that are neither
// constants nor decided by the same condition.
func selectOperand(v *ir.Value) (sel *ir.Value, others bool) {
	for _, operand := range v.Operands() {
		if operand.Op() == ir.OpSelect && (sel == nil || !sel.HasOneUse()) {
			others = others || sel != nil && sel.Operand(0) != operand.Operand(0)
			sel = operand
		} else if !operand.IsConstant() {
			others = others || sel == nil || operand.Op() != ir.OpSelect || !operand.HasOneUse() || operand.Operand(0) != sel.Operand(0)
		}
	}
	return sel, others
}

// operandsInArm appends what the operands of v are when cond has the given truth.
func operandsInArm(dst []*ir.Value, v, cond *ir.Value, truth bool) []*ir.Value {
	for _, operand := range v.Operands() {
		if operand.Op() == ir.OpSelect && operand.Operand(0) == cond {
			operand = operand.Operand(pick(truth, 1, 2))
		} else if match.Extended(operand) == cond {
			operand = fold.Cast(operand.Op(), 0, ir.ConstBool(cond.Type(), truth), operand.Type())
		}
		dst = append(dst, operand)
	}
	return dst
}

// paysInOneArm reports whether v may and should be done on these operands whatever sel chooses.
func paysInOneArm(v, sel *ir.Value, operands []*ir.Value) bool {
	switch op := v.Op(); {
	case op.IsDivRem():
		k, ok := operands[1].SplatInt()
		return ok && !k.IsZero() && !k.IsAllOnes()
	case op == ir.OpGEP:
		return false
	case op.IsCast():
		// A select is best in the type of the comparison that it depends on.
		cond := sel.Operand(0)
		return !cond.Op().IsCompare() || cond.Operand(0).Type() != sel.Type() || op == ir.OpTrunc
	}
	cond := sel.Operand(0)
	isFloatExtreme := cond.Op() == ir.OpFCmp && (cond.Operand(0) == sel.Operand(1) || cond.Operand(0) == sel.Operand(2))
	return !isFloatExtreme || v.Op().IsCompare()
}

// refineArms simplifies each arm of a select by what its condition says when it is chosen.
func (c *combiner) refineArms(v *ir.Value) *ir.Value {
	cond := v.Operand(0)
	for i := 1; i <= 2; i++ {
		if arm := v.Operand(i); !arm.IsConstant() {
			if better := c.refined(arm, cond, i == 1); better != nil && better != arm {
				return c.setOperand(v, i, better)
			}
		}
	}
	return nil
}

// chooseWithinArm gives an operation that only one arm needs the matching arm of a select on the same condition.
func (c *combiner) chooseWithinArm(v *ir.Value) *ir.Value {
	for i := 1; i <= 2; i++ {
		arm := v.Operand(i)
		if !arm.IsInstruction() || !arm.HasOneUse() || !isByLane(arm) {
			continue
		}
		for j, operand := range arm.Operands() {
			if operand.Op() == ir.OpSelect && operand.Operand(0) == v.Operand(0) {
				forgetValue(arm)
				c.revisit(c.setOperand(arm, j, operand.Operand(i)))
				return v
			}
		}
	}
	return nil
}

// refined returns a simpler value that arm has when cond has the given truth, or nil.
func (c *combiner) refined(arm, cond *ir.Value, truth bool) *ir.Value {
	decided := func(v *ir.Value) (holds, known bool) {
		if v.Type() != cond.Type() {
			return false, false
		}
		return values.Implied(cond, truth, v)
	}
	if arm.Op() == ir.OpSelect {
		if holds, known := decided(arm.Operand(0)); known {
			return arm.Operand(pick(holds, 1, 2))
		}
	}
	if x, y, isAnd := connective(arm); x != nil {
		if holds, known := decided(x); known {
			return pick(holds == isAnd, y, ir.ConstBool(arm.Type(), holds))
		} else if holds, known := decided(y); known && holds == isAnd {
			return x
		}
	}
	if holds, known := decided(arm); known {
		return ir.ConstBool(arm.Type(), holds)
	}
	if arm.IsInstruction() && cond.HasAtLeastUses(2) {
		if simpler := c.simplify.Replacing(arm, cond, ir.ConstBool(cond.Type(), truth)); simpler != nil {
			return simpler
		}
	}
	return c.refinedByEquality(arm, cond, truth)
}

func (c *combiner) refinedByEquality(arm, cond *ir.Value, truth bool) *ir.Value {
	pred, x, y := match.Compare(cond, truth)
	if pred != ir.EQ || !isInteger(x) && y.Op() != ir.OpNull || y.ContainsUndef() || y.ContainsPoison() {
		return nil
	}
	if !isInteger(x) && c.f.NullIsValid(y.Type().AddrSpace()) && arm.Type().Scalar().IsPointer() {
		return nil // equal addresses need not have equal provenance
	}
	if arm == x {
		return pick(y.IsPlainConstant(), y, nil)
	}
	return match.EitherWay(x, y, func(old, with *ir.Value) *ir.Value {
		simpler := c.simplify.Replacing(arm, old, with)
		return pick(simpler != nil && (simpler.IsPlainConstant() || with.IsConstant() && arm != old) && c.facts.NeverUndef(with), simpler, nil)
	})
}

// selectByEquality removes a select whose other arm gives the same in the case that it singles out, at
// the price of that arm's flags.
func (c *combiner) selectByEquality(v *ir.Value) *ir.Value {
	cond := v.Operand(0)
	if cond.Op() != ir.OpICmp || !cond.Predicate().IsEquality() || !isInteger(cond.Operand(0)) {
		return nil
	}
	same, other := v.Operand(1), v.Operand(2)
	if cond.Predicate() == ir.NE {
		same, other = other, same
	}
	flags := other.Flags()
	if !other.Op().IsBinary() || other.Op().TakesFloats() || flags == 0 {
		return nil
	}
	other.SetFlags(0)
	c.memo.Forget()
	result := match.EitherWay(cond.Operand(0), cond.Operand(1), func(old, with *ir.Value) *ir.Value {
		return pick(c.simplify.ReplacingExactly(other, old, with) == same, other, nil)
	})
	if result == nil {
		other.SetFlags(flags)
		c.memo.Forget()
	}
	return result
}

// selectOperands does once an operation that both arms do, on a choice of the one operand that differs.
func (c *combiner) selectOperands(v *ir.Value) *ir.Value {
	t, f := v.Operand(1), v.Operand(2)
	if t.Op() != f.Op() || !t.HasOneUse() && !f.HasOneUse() || !t.IsInstruction() || !t.SameOperation(f, 0) {
		return nil
	}
	if op := t.Op(); !op.IsPure() && !isLanewise(t.Intrinsic()) || op == ir.OpSelect || op == ir.OpFreeze || op == ir.OpExtractValue || !worksByLane(t) ||
		(!t.HasOneUse() || !f.HasOneUse()) && op != ir.OpFNeg && op != ir.OpCall {
		return nil
	}
	var buffers [2][4]*ir.Value
	xs, ys := t.AppendOperands(buffers[0][:0]), f.AppendOperands(buffers[1][:0])
	if commutes(f) && (xs[0] == ys[1] || xs[1] == ys[0]) {
		ys[0], ys[1] = ys[1], ys[0]
	}
	place := soleDifference(xs, ys)
	if cond := v.Operand(0); place < 0 || !t.CanBeVariable(place) || cond.Type().IsVector() && !cond.Type().SameShape(xs[place].Type()) ||
		t.Op().IsDivRem() && (!c.facts.NeverPoison(cond) || xs[1].IsConstant() && place == 1) {
		return nil
	}
	xs[place] = c.reselect(v, xs[place], ys[place])
	made := c.remake(t, t.Type(), xs...).SetFlags(t.Flags() & f.Flags())
	made.KeepMetadata()
	made.DropUndefinedBehavior() // the condition may be poison
	return made
}

// soleDifference returns the one index at which two lists of one length differ, or -1.
func soleDifference(xs, ys []*ir.Value) int {
	place := -1
	for i := range xs {
		if xs[i] != ys[i] {
			if place >= 0 {
				return -1
			}
			place = i
		}
	}
	return place
}

// selectIndex chooses between an address and its base by choosing the index.
func (c *combiner) selectIndex(v *ir.Value) *ir.Value {
	return match.EitherWay(v.Operand(1), v.Operand(2), func(p, base *ir.Value) *ir.Value {
		if !soleUse(p, ir.OpGEP) || p.NumOperands() != 2 || p.Operand(0) != base || v.Type().IsVector() {
			return nil
		}
		t, f := p.Operand(1), ir.Zero(p.Operand(1).Type())
		if p == v.Operand(2) {
			t, f = f, t
		}
		return c.remake(p, p.Type(), base, c.reselect(v, t, f))
	})
}

// selectOnInverse drops a not from the condition of a select.
func (c *combiner) selectOnInverse(v *ir.Value) *ir.Value {
	cond := v.Operand(0)
	if logical, _, _ := connective(v); logical != nil || inversionSaving(cond, 0) != cheaper || isBool(v) && (v.Operand(1).IsConstant() || v.Operand(2).IsConstant()) {
		return nil
	}
	c.setOperand(v, 0, c.inverse(cond, 0))
	swapArms(v)
	return v
}

// selectOnConnective simplifies a select on "a and b" with an arm that selects on a or on b.
func (c *combiner) selectOnConnective(v *ir.Value) *ir.Value {
	a, b, isAnd := connective(v.Operand(0))
	if a == nil || !v.Operand(0).HasOneUse() {
		return nil
	}
	both, inner := v.Operand(pick(isAnd, 1, 2)), v.Operand(pick(isAnd, 2, 1))
	if inner.Op() != ir.OpSelect || !inner.HasOneUse() || isBool(v) {
		return nil
	}
	if inner.Operand(0) == b && v.Operand(0).Op() != ir.OpSelect {
		a, b = b, a
	}
	switch {
	case inner.Operand(0) != a:
		return nil
	case isAnd:
		return c.reselect(inner, c.choose(b, both, inner.Operand(1)), inner.Operand(2))
	}
	return c.reselect(inner, inner.Operand(1), c.choose(b, inner.Operand(2), both))
}
