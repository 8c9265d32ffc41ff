package simplify

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/fold"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// Replacing simplifies v for the case that old, which it may be computed from, equals with and is not
// poison. For vectors the answer holds in the lanes that are equal.
func (q Query) Replacing(v, old, with *ir.Value) *ir.Value { return q.replacing(v, old, with, true) }

// ReplacingExactly is [Query.Replacing] whose answer is poison whenever v is, so that v can also stand for it.
func (q Query) ReplacingExactly(v, old, with *ir.Value) *ir.Value {
	return q.WithoutUndef().replacing(v, old, with, false)
}

func (q Query) replacing(v, old, with *ir.Value, mayRefine bool) *ir.Value {
	if v == old {
		return with
	}
	var buffer [4]*ir.Value
	if old.IsConstant() || q.depth > maxDepth || v.NumOperands() > len(buffer) || !dependsOnOperandsAlone(v, old.Type().IsVector()) {
		return nil
	}
	inner, _ := q.deeper()
	operands, replaced := v.AppendOperands(buffer[:0]), false
	for i, operand := range operands {
		if r := inner.replacing(operand, old, with, mayRefine); r != nil && r != operand {
			operands[i], replaced = r, true
		}
		if q.noUndef && operands[i].ContainsUndef() {
			return nil
		}
	}
	if !replaced {
		return nil
	}
	if !mayRefine {
		return exactly(v, operands, old, with)
	}
	inner.depth = max(inner.depth, maxDepth-1)
	r := inner.WithOperands(v, operands)
	return when(r != v, r)
}

// dependsOnOperandsAlone reports whether equal operands give v equal results, lane by lane if asked.
func dependsOnOperandsAlone(v *ir.Value, byLane bool) bool {
	switch op := v.Op(); {
	case op == ir.OpFreeze:
		return false
	case op == ir.OpCall:
		id := v.Intrinsic()
		return id != intrinsic.None && values.PropagatesPoison(v, 0) && (!byLane || v.Type().IsVector())
	case byLane:
		return v.Type().IsVector() && v.IsInstruction() && (op == ir.OpSelect || values.PropagatesPoison(v, 0))
	default:
		return op.IsPure()
	}
}

// exactly simplifies v on other operands, by the few rules that refine nothing.
func exactly(v *ir.Value, operands []*ir.Value, old, with *ir.Value) *ir.Value {
	op := v.Op()
	if allConstant(operands) {
		c := fold.WithOperands(v, operands)
		if c == nil || op == ir.OpCall && v.HasPoisonAnnotations() || op == ir.OpGEP && v.Flags() != 0 || c.ContainsExpr() {
			return nil
		}
		isFloat := c.Type().Scalar().IsFloat()
		return when(!isFloat || v.Flags() == 0 && (values.Query{}).NeverIn(c, ir.FPNaN), c)
	}
	if op == ir.OpGEP && len(operands) == 2 && operands[1].IsZero() && operands[0].Type() == v.Type() {
		return operands[0]
	}
	if order, ok := match.MinMaxOrder(v.Intrinsic()); ok && !v.HasPoisonAnnotations() {
		return match.EitherWay(operands[0], operands[1], func(x, y *ir.Value) *ir.Value {
			c, ok := y.SplatInt()
			return when(x == y || ok && c.Eq(limit(order.Swapped(), c.Width())), x)
		})
	}
	if !op.IsBinary() || op.TakesFloats() {
		return nil
	}
	x, y := operands[0], operands[1]
	if x.IsConstant() && op.IsCommutative() {
		x, y = y, x
	}
	switch {
	case isRightIdentity(op, y), x == y && op.IsIdempotent() && v.Flags() == 0:
		return x
	case x == with && y == with && (op == ir.OpSub || op == ir.OpXor):
		return ir.Zero(v.Type())
	case (op == ir.OpAnd || op == ir.OpMul) && y.IsZero(), op == ir.OpOr && y.IsAllOnes():
		return when(values.ImpliesPoison(v, old), y)
	}
	return nil
}

func isRightIdentity(op ir.Opcode, c *ir.Value) bool {
	switch op {
	case ir.OpMul, ir.OpUDiv:
		return c.IsOne() && c.Type().Width() > 1
	case ir.OpAnd:
		return c.IsAllOnes()
	}
	return !op.IsDivRem() && c.IsZero()
}
