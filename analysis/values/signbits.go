package values

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
)

// SignBits returns how many of the highest bits of an integer are known to equal its sign bit, that one
// included.
func (q Query) SignBits(v *ir.Value) int {
	if n := q.structuralSignBits(v); n < v.Type().Width() {
		return max(n, q.KnownBits(v).MinSignBits())
	}
	return v.Type().Width()
}

// SignificantBits returns the most bits that a signed integer can need.
func (q Query) SignificantBits(v *ir.Value) int { return v.Type().Width() - q.SignBits(v) + 1 }

// structuralSignBits finds the copies of a sign that is not itself known. It asks for known bits at the
// leaves only, so that the two searches add up and do not multiply.
func (q Query) structuralSignBits(v *ir.Value) int {
	width := v.Type().Width()
	if v.Op() == ir.OpAggregate {
		n := width
		for _, elem := range v.Operands() {
			if !elem.IsPoison() {
				n = min(n, constantBits(elem).MinSignBits())
			}
		}
		return n
	}
	if inner, ok := q.deeper(v); ok {
		if n, hasRule := inner.operationSignBits(v, width); hasRule {
			return max(min(n, width), 1)
		}
	}
	if r, ok := DeclaredRange(v); ok && !r.IsEmpty() {
		return width - r.SignificantBits() + 1
	}
	return q.KnownBits(v).MinSignBits()
}

func (q Query) operationSignBits(v *ir.Value, width int) (n int, hasRule bool) {
	of := func(i int) int { return q.structuralSignBits(v.Operand(i)) }
	least := func(i, j int) int {
		if n := of(j); n > 1 {
			return min(n, of(i))
		}
		return 1
	}
	switch op := v.Op(); op {
	case ir.OpSExt, ir.OpTrunc:
		return of(0) + width - v.Operand(0).Type().Width(), true
	case ir.OpAShr:
		return of(0) + q.KnownBits(v.Operand(1)).UMin().Limited(width), true
	case ir.OpShl:
		return of(0) - q.KnownBits(v.Operand(1)).UMax().Limited(width), true
	case ir.OpSDiv, ir.OpSRem:
		divisor, ok := match.Int(v.Operand(1))
		if !ok || !divisor.IsPositive() {
			return 0, false
		} else if op == ir.OpSDiv {
			return of(0) + divisor.Log2(), true
		}
		return max(of(0), width-divisor.Dec().ActiveBits()), true
	case ir.OpAnd:
		if mask, ok := match.Int(v.Operand(1)); ok && !mask.IsNegative() {
			return 0, false
		}
		return least(0, 1), true
	case ir.OpOr, ir.OpXor:
		return least(0, 1), true
	case ir.OpAdd, ir.OpSub:
		if x := match.Neg(v); x != nil && q.IsNonNegative(x) {
			if q.KnownBits(x).MaxActiveBits() <= 1 {
				return width, true
			}
			return of(1), true
		}
		return least(0, 1) - 1, true
	case ir.OpMul:
		return of(0) + of(1) - width - 1, true
	case ir.OpSelect:
		return least(1, 2), true
	case ir.OpPhi:
		n = width
		hasRule = q.everyIncoming(v, func(q Query, v *ir.Value, _ int) bool {
			n = min(n, q.structuralSignBits(v))
			return n > 1
		})
		return n, hasRule
	case ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector:
		n = width
		everyLaneSource(v, func(source *ir.Value) bool {
			n = min(n, q.structuralSignBits(source))
			return n > 1
		})
		return n, true
	case ir.OpCall:
		if pred, _, _ := match.MinMax(v); pred.IsSigned() {
			r := q.Range(v)
			return max(least(0, 1), width-max(r.SignificantBits(), 1)+1), true
		}
	}
	return 0, false
}
