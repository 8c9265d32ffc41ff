package simplify

// The rules here simplify an operation by way of others: regrouped, distributed, or applied to each
// value that a select or phi can give.

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
)

// maxThreaded bounds the entries of a phi that an operation is tried on.
const maxThreaded = 16

func (q Query) indirectly(op ir.Opcode, x, y *ir.Value) *ir.Value {
	q, ok := q.deeper()
	if !ok {
		return nil
	}
	if op.IsAssociative() {
		if v := match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value { return q.regroup(op, x, y) }); v != nil {
			return v
		}
		if v := match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value { return q.distribute(op, x, y) }); v != nil {
			return v
		}
	}
	if op == ir.OpAdd || op == ir.OpSub || op == ir.OpXor {
		return nil // different values give different results
	}
	switch {
	case x.Op() == ir.OpSelect:
		return q.binaryOverSelect(op, x, func(arm *ir.Value) (_, _ *ir.Value) { return arm, y })
	case y.Op() == ir.OpSelect:
		return q.binaryOverSelect(op, y, func(arm *ir.Value) (_, _ *ir.Value) { return x, arm })
	case x.Op() == ir.OpPhi:
		return q.overPhi(x, y, func(q Query, entry *ir.Value) *ir.Value { return q.Binary(op, 0, entry, y) })
	case y.Op() == ir.OpPhi:
		return q.overPhi(y, x, func(q Query, entry *ir.Value) *ir.Value { return q.Binary(op, 0, x, entry) })
	}
	return nil
}

// regroup tries (a op b) op c as a op (b op c).
func (q Query) regroup(op ir.Opcode, inner, c *ir.Value) *ir.Value {
	if inner.Op() != op {
		return nil
	}
	return match.EitherWay(inner.Operand(0), inner.Operand(1), func(a, b *ir.Value) *ir.Value {
		switch bc := q.Binary(op, 0, b, c); bc {
		case nil:
			return nil
		case b:
			return inner
		default:
			return q.Binary(op, 0, a, bc)
		}
	})
}

// distribute tries (a + b) op c as (a op c) + (b op c), for each + that op distributes over.
func (q Query) distribute(op ir.Opcode, sum, c *ir.Value) *ir.Value {
	plus := sum.Op()
	if !(op == ir.OpMul && plus == ir.OpAdd || op == ir.OpAnd && (plus == ir.OpOr || plus == ir.OpXor) || op == ir.OpOr && plus == ir.OpAnd) {
		return nil
	}
	a := q.WithoutUndef().Binary(op, 0, sum.Operand(0), c)
	if a == nil {
		return nil
	}
	b := q.WithoutUndef().Binary(op, 0, sum.Operand(1), c)
	switch {
	case b == nil:
		return nil
	case match.Is(sum, plus, a, b):
		return sum
	}
	return q.Binary(plus, 0, a, b)
}

func (q Query) binaryOverSelect(op ir.Opcode, sel *ir.Value, operands func(arm *ir.Value) (x, y *ir.Value)) *ir.Value {
	tx, ty := operands(sel.Operand(1))
	fx, fy := operands(sel.Operand(2))
	t, f := q.Binary(op, 0, tx, ty), q.Binary(op, 0, fx, fy)
	// An answer for one arm may be the very operation that the other arm needs.
	isPlain := func(v, x, y *ir.Value) bool { return v != nil && v.Flags() == 0 && match.Is(v, op, x, y) }
	switch {
	case t == f, t != nil && t.IsPoison(), t == nil && isPlain(f, tx, ty):
		return f
	case f != nil && f.IsPoison(), f == nil && isPlain(t, fx, fy):
		return t
	}
	return when(t == sel.Operand(1) && f == sel.Operand(2), sel)
}

// overPhi returns the answer that an operation on a phi and another operand has for all entries.
func (q Query) overPhi(phi, other *ir.Value, operation func(q Query, entry *ir.Value) *ir.Value) (common *ir.Value) {
	if phi.NumOperands() > maxThreaded || phi.Block() == nil {
		return nil
	}
	q.depth = max(q.depth, maxDepth-1)
	for entry, from := range (ir.Phi{Value: phi}).Incoming() {
		if entry == phi {
			continue
		}
		onEdge := q
		onEdge.facts = q.facts.At(from.Terminator())
		v := operation(onEdge, entry)
		if v == nil || common != nil && v != common {
			return nil
		}
		common = v
	}
	// Otherwise the other operand would be that of an earlier iteration.
	return when(common != nil && q.facts.IsAvailableIn(other, phi.Block()), common)
}

func (q Query) compareIndirectly(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	q, ok := q.deeper()
	if !ok {
		return nil
	}
	if x.Op() != ir.OpSelect && (y.Op() == ir.OpSelect || x.Op() != ir.OpPhi) {
		pred, x, y = pred.Swapped(), y, x
	}
	switch x.Op() {
	case ir.OpSelect:
		return q.compareOverSelect(pred, x, y)
	case ir.OpPhi:
		return q.overPhi(x, y, func(q Query, entry *ir.Value) *ir.Value { return q.Compare(pred, 0, entry, y) })
	}
	return nil
}

func (q Query) compareOverSelect(pred ir.Predicate, sel, y *ir.Value) *ir.Value {
	cond := sel.Operand(0)
	onArm := func(arm *ir.Value, truth bool) *ir.Value {
		v := q.Compare(pred, 0, arm, y)
		if v == cond || v == nil && isCompare(cond, pred, arm, y) {
			return ir.ConstBool(cond.Type(), truth)
		}
		return v
	}
	t := onArm(sel.Operand(1), true)
	if t == nil {
		return nil
	}
	f := onArm(sel.Operand(2), false)
	switch {
	case f == nil || t == f:
		return f
	case cond.Type() != t.Type():
		return nil
	}
	return q.Select(0, cond, t, f)
}

// isCompare reports whether v computes "x pred y".
func isCompare(v *ir.Value, pred ir.Predicate, x, y *ir.Value) bool {
	return v.Op().IsCompare() && (v.Predicate() == pred && v.Operand(0) == x && v.Operand(1) == y ||
		v.Predicate() == pred.Swapped() && v.Operand(0) == y && v.Operand(1) == x)
}
