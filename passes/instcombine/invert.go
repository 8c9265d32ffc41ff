package instcombine

// Inverting or negating an expression is free if each of its leaves can take that over.

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// A saving says how an expression compares with its inverse.
type saving uint8

const (
	costly  saving = iota // the inverse needs another instruction
	free                  // it needs as many
	cheaper               // it does without a not
)

func both(a, b saving) saving { return pick(a == costly || b == costly, costly, max(a, b)) }

func inversionSaving(v *ir.Value, depth int) saving {
	switch {
	case match.Not(v) != nil:
		return cheaper
	case v.IsPlainConstant():
		return free
	case !v.HasOneUse() || depth == maxDepth:
		return costly
	}
	of := func(i int) saving { return inversionSaving(v.Operand(i), depth+1) }
	switch v.Op() {
	case ir.OpICmp, ir.OpFCmp:
		return free
	case ir.OpAdd, ir.OpXor:
		return max(of(0), of(1))
	case ir.OpSub, ir.OpAShr, ir.OpSExt, ir.OpTrunc:
		return of(0)
	case ir.OpAnd, ir.OpOr:
		return both(of(0), of(1))
	case ir.OpSelect:
		if x, y, _ := connective(v); x != nil {
			return both(inversionSaving(x, depth+1), inversionSaving(y, depth+1))
		}
		return both(of(1), of(2))
	}
	if _, ok := match.MinMaxOrder(v.Intrinsic()); ok {
		return both(of(0), of(1))
	}
	return costly
}

// inverse builds the inverse of a value for which that is not costly.
func (c *combiner) inverse(v *ir.Value, depth int) *ir.Value {
	if match.Not(v) != nil || v.IsConstant() {
		return c.not(v)
	}
	of := func(v *ir.Value) *ir.Value { return c.inverse(v, depth+1) }
	x := v.Operand(0)
	if v.Op().IsCast() {
		return c.cast(v.Op(), of(x), v.Type())
	}
	y := v.Operand(1)
	switch op := v.Op(); op {
	case ir.OpICmp, ir.OpFCmp:
		return c.b.Cmp(v.Predicate().Inverse(), x, y).SetFlags(v.Flags())
	case ir.OpAdd, ir.OpXor:
		if inversionSaving(y, depth+1) > inversionSaving(x, depth+1) {
			x, y = y, x
		}
		return c.binary(pick(op == ir.OpAdd, ir.OpSub, op), 0, of(x), y)
	case ir.OpSub, ir.OpAShr:
		return c.binary(pick(op == ir.OpSub, ir.OpAdd, op), 0, of(x), y)
	case ir.OpAnd, ir.OpOr:
		return c.binary(pick(op == ir.OpAnd, ir.OpOr, ir.OpAnd), 0, of(x), of(y))
	case ir.OpSelect:
		if x, y, isAnd := connective(v); x != nil {
			return c.connect(v, !isAnd, of(x), of(y))
		}
		return c.reselect(v, of(y), of(v.Operand(2)))
	}
	order, _ := match.MinMaxOrder(v.Intrinsic())
	return c.intrinsic(extremeFor(order.Swapped()), 0, of(x), of(y))
}

// extremeFor returns the minimum or maximum that picks its first operand in that order.
func extremeFor(order ir.Predicate) intrinsic.ID {
	if order.IsSigned() {
		return pick(order.IsLess(), intrinsic.SMin, intrinsic.SMax)
	}
	return pick(order.IsLess(), intrinsic.UMin, intrinsic.UMax)
}

// absorbNot moves a not into its operand.
func (c *combiner) absorbNot(v *ir.Value) *ir.Value {
	x := match.Not(v)
	switch {
	case x == nil || x.IsConstant():
		return nil
	case inversionSaving(x, 0) != costly:
		return c.inverse(x, 0)
	case x.Op().IsCompare() && canInvertUsers(x):
		c.invertCompare(x)
		return v
	}
	return nil
}

// invertBothOperands removes a not from a comparison or a difference by inverting both operands.
func (c *combiner) invertBothOperands(v *ir.Value) *ir.Value {
	x, y := v.Operand(0), v.Operand(1)
	if !isInteger(x) || both(inversionSaving(x, 0), inversionSaving(y, 0)) != cheaper {
		return nil
	}
	if x, y = c.inverse(x, 0), c.inverse(y, 0); v.Op() == ir.OpICmp {
		return c.compare(v.Predicate(), y, x)
	}
	return c.binary(ir.OpSub, 0, y, x)
}

// canInvertUsers reports whether all users of a condition can be adapted to its inverse for free.
func canInvertUsers(cond *ir.Value) bool {
	if cond.HasAtLeastUses(maxUsers) {
		return false
	}
	for use := range cond.Uses() {
		user := use.User()
		logical, _, _ := connective(user)
		if user.Op() != ir.OpCondBr && match.Not(user) == nil && (user.Op() != ir.OpSelect || use.Index() != 0 || logical != nil) {
			return false
		}
	}
	return true
}

func (c *combiner) invertCompare(cmp *ir.Value) {
	cmp.SetPredicate(cmp.Predicate().Inverse())
	forgetValue(cmp)
	c.users = c.users[:0]
	for user := range cmp.Users() {
		c.users = append(c.users, user)
	}
	for _, user := range c.users {
		switch user.Op() {
		case ir.OpCondBr:
			user.SwapSuccs()
		case ir.OpSelect:
			swapArms(user)
			c.revisit(user)
		default:
			c.replace(user, cmp)
		}
	}
	c.revisit(cmp)
}

func swapArms(sel *ir.Value) {
	t, f := sel.Operand(1), sel.Operand(2)
	sel.SetOperand(1, f)
	sel.SetOperand(2, t)
	sel.SwapBranchWeights()
}

// preferPositivePredicate turns "unequal" and "or equal" into their inverses where that is free.
func (c *combiner) preferPositivePredicate(v *ir.Value) *ir.Value {
	switch v.Predicate() {
	case ir.NE, ir.ULE, ir.UGE, ir.SLE, ir.SGE:
		if canInvertUsers(v) {
			c.invertCompare(v)
			return v
		}
	}
	return nil
}

// canNegate reports whether -v takes no more instructions than v.
func canNegate(v *ir.Value, depth int) bool {
	if v.IsPlainConstant() || match.Neg(v) != nil {
		return true
	}
	if !v.HasOneUse() || depth == maxDepth {
		return false
	}
	of := func(i int) bool { return canNegate(v.Operand(i), depth+1) }
	switch v.Op() {
	case ir.OpSub:
		return true
	case ir.OpZExt, ir.OpSExt:
		return isBool(v.Operand(0))
	case ir.OpLShr, ir.OpAShr:
		n, ok := shiftAmount(v)
		return ok && n == v.Type().Width()-1
	case ir.OpXor:
		return match.Not(v) != nil
	case ir.OpShl, ir.OpTrunc:
		return of(0)
	case ir.OpMul:
		return of(1) || of(0)
	case ir.OpAdd:
		return of(0) && of(1)
	case ir.OpSelect:
		return hasOppositeArms(v) || of(1) && of(2)
	}
	return false
}

// hasOppositeArms reports whether each arm of a select is the negation of the other. A zero with a poison
// lane does not negate that lane.
func hasOppositeArms(sel *ir.Value) bool {
	t, f := sel.Operand(1), sel.Operand(2)
	losesLane := func(arm *ir.Value) bool { return arm.Op() == ir.OpSub && arm.Operand(0).ContainsPoison() }
	return match.AreNegations(t, f, 0) && !losesLane(t) && !losesLane(f)
}

// negation builds what canNegate has accepted.
func (c *combiner) negation(v *ir.Value, depth int) *ir.Value {
	t := v.Type()
	if v.IsConstant() {
		return c.binary(ir.OpSub, 0, ir.Zero(t), v)
	}
	x := v.Operand(0)
	of := func(i int) *ir.Value { return c.negation(v.Operand(i), depth+1) }
	switch op := v.Op(); op {
	case ir.OpSub:
		return c.binary(op, 0, v.Operand(1), x)
	case ir.OpZExt, ir.OpSExt:
		return c.cast(pick(op == ir.OpZExt, ir.OpSExt, ir.OpZExt), x, t)
	case ir.OpLShr, ir.OpAShr:
		return c.binary(pick(op == ir.OpLShr, ir.OpAShr, ir.OpLShr), 0, x, v.Operand(1))
	case ir.OpXor:
		return c.binary(ir.OpAdd, 0, match.Not(v), ir.ConstInt(t, 1))
	case ir.OpTrunc:
		return c.cast(op, of(0), t)
	case ir.OpAdd:
		return c.binary(op, 0, of(0), of(1))
	case ir.OpSelect:
		if !hasOppositeArms(v) {
			return c.reselect(v, of(1), of(2))
		}
		for _, arm := range [...]*ir.Value{v.Operand(1), v.Operand(2)} {
			if arm.Op() == ir.OpSub {
				arm.DropPoisonAnnotations()
				c.memo.Forget()
			}
		}
		return c.reselect(v, v.Operand(2), v.Operand(1))
	}
	if v.Op() == ir.OpMul && canNegate(v.Operand(1), depth+1) {
		return c.binary(ir.OpMul, 0, x, of(1))
	}
	return c.binary(v.Op(), 0, of(0), v.Operand(1))
}

// absorbNegation turns a subtraction into an addition, if the subtrahend can be negated for free.
func (c *combiner) absorbNegation(v *ir.Value) *ir.Value {
	if y := v.Operand(1); !y.IsConstant() && canNegate(y, 0) {
		return c.binary(ir.OpAdd, 0, c.negation(y, 0), v.Operand(0))
	}
	return nil
}
