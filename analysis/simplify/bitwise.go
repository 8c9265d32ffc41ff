package simplify

import (
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

func (q Query) and(x, y *ir.Value) *ir.Value {
	t := x.Type()
	switch {
	case q.isUndef(y) || match.IsZero(y):
		return ir.Zero(t)
	case x == y || match.IsAllOnes(y) || q.areEqualHere(x, y):
		return x
	}
	if mask, ok := match.Int(y); ok {
		return q.mask(x, mask)
	}
	if v := q.byTruthTable(ir.OpAnd, x, y); v != nil {
		return v
	}
	if t.Width() == 1 {
		return q.connective(ir.OpAnd, x, y)
	}
	if areComplements(x, y) || areComplements(y, x) {
		return ir.Zero(t)
	}
	return match.EitherWay(x, y, q.andOfPowerOfTwo)
}

// mask simplifies x & mask.
func (q Query) mask(x *ir.Value, mask apint.Int) *ir.Value {
	k := q.facts.KnownBits(x)
	switch {
	case mask.IsSubsetOf(k.Known()):
		return ir.ConstAPInt(x.Type(), k.One.And(mask))
	case mask.Not().IsSubsetOf(k.Zero):
		return x
	case x.Op() == ir.OpOr:
		return match.EitherWay(x.Operand(0), x.Operand(1), func(kept, dropped *ir.Value) *ir.Value {
			return when(q.facts.MaskIsZero(dropped, mask) && q.facts.MaskIsZero(kept, mask.Not()), kept)
		})
	}
	// (2^n - 1) has no bit from n up.
	if power, c := match.WithInt(x, ir.OpAdd); power != nil && c.IsAllOnes() && mask.IsPowerOfTwo() &&
		q.facts.IsPowerOfTwo(power, false) && q.facts.KnownBits(power).MaxActiveBits() <= mask.ActiveBits() {
		return ir.Zero(x.Type())
	}
	return nil
}

// andOfPowerOfTwo simplifies p & -p and p & (p - 1).
func (q Query) andOfPowerOfTwo(p, other *ir.Value) *ir.Value {
	if match.Neg(other) == p && q.facts.IsPowerOfTwo(p, true) {
		return p
	}
	base, c := match.WithInt(other, ir.OpAdd)
	if base == nil || !c.IsAllOnes() {
		return nil
	}
	if shifted, n := match.WithInt(p, ir.OpShl); shifted != nil && base != p {
		if same, m := match.WithInt(base, ir.OpShl); same == shifted && m.Ule(n) {
			base, p = same, same
		}
	}
	return when(base == p && q.facts.IsPowerOfTwo(p, true), ir.Zero(p.Type()))
}

// areComplements reports whether x is a + c and y is ~c - a, which is ~x.
func areComplements(x, y *ir.Value) bool {
	a, c := match.WithInt(x, ir.OpAdd)
	if a == nil || y.Op() != ir.OpSub || y.Operand(1) != a {
		return false
	}
	d, ok := match.Int(y.Operand(0))
	return ok && d.Eq(c.Not())
}

func (q Query) or(x, y *ir.Value) *ir.Value {
	t := x.Type()
	switch {
	case q.isUndef(y) || match.IsAllOnes(y) || areComplements(x, y) || areComplements(y, x):
		return ir.AllOnes(t)
	case x == y || match.IsZero(y) || q.areEqualHere(x, y):
		return x
	}
	if c, ok := match.Int(y); ok {
		k := q.facts.KnownBits(x)
		if c.Not().IsSubsetOf(k.Known()) {
			return ir.ConstAPInt(t, c.Or(k.One))
		}
		return when(c.IsSubsetOf(k.One), x)
	}
	if v := q.byTruthTable(ir.OpOr, x, y); v != nil {
		return v
	}
	if t.Width() == 1 {
		return q.connective(ir.OpOr, x, y)
	}
	return match.EitherWay(x, y, func(x, y *ir.Value) *ir.Value {
		switch {
		case isRotatedOnes(x, y):
			return ir.AllOnes(t)
		case containsShift(x, y):
			return x
		}
		return q.rejoinedSum(x, y)
	})
}

// isRotatedOnes reports whether x is -1 << a and y is -1 >> b, with a + b at most the width.
func isRotatedOnes(x, y *ir.Value) bool {
	if x.Op() != ir.OpShl || y.Op() != ir.OpLShr || !match.IsAllOnes(x.Operand(0)) || !match.IsAllOnes(y.Operand(0)) {
		return false
	}
	complements := func(a, b *ir.Value) bool {
		width := a.Type().Width()
		return a.Op() == ir.OpSub && a.Operand(1) == b && match.IsInt(a.Operand(0), func(c apint.Int) bool { return c.Limited(width+1) <= width })
	}
	return complements(x.Operand(1), y.Operand(1)) || complements(y.Operand(1), x.Operand(1))
}

// containsShift reports whether x is a funnel shift of which the plain shift y is one half.
func containsShift(x, y *ir.Value) bool {
	switch y.Op() {
	case ir.OpShl:
		return match.Call(x, intrinsic.FShl) == y.Operand(0) && x.Operand(2) == y.Operand(1)
	case ir.OpLShr:
		return x.Intrinsic() == intrinsic.FShr && x.Operand(1) == y.Operand(0) && x.Operand(2) == y.Operand(1)
	}
	return false
}

// rejoinedSum simplifies ((a + n) & ~low) | (a & low), where n has none of the low bits.
func (q Query) rejoinedSum(x, y *ir.Value) *ir.Value {
	sum, high := match.WithInt(x, ir.OpAnd)
	a, low := match.WithInt(y, ir.OpAnd)
	if sum == nil || a == nil || !low.IsMask() || !high.Eq(low.Not()) {
		return nil
	}
	n := match.Other(sum, ir.OpAdd, a)
	return when(n != nil && q.facts.MaskIsZero(n, low), sum)
}

func (q Query) xor(x, y *ir.Value) *ir.Value {
	switch t := x.Type(); {
	case q.isUndef(y):
		return y
	case match.IsZero(y):
		return x
	case x == y || q.areEqualHere(x, y):
		return ir.Zero(t)
	case areComplements(x, y) || areComplements(y, x):
		return ir.AllOnes(t)
	case x.HasFlags(ir.NUW) && match.IsInt(y, apint.Int.IsMask) && match.Other(x, ir.OpSub, y) != nil:
		return x.Operand(1)
	}
	return q.byTruthTable(ir.OpXor, x, y)
}
