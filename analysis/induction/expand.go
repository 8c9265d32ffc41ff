package induction

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// divideCost is that of a division by a constant that is no power of two.
const divideCost = 4

// Cost estimates the time that computing e takes, where an addition takes 1.
func (e Expr) Cost() int {
	cost := 0
	for i, t := range e.terms {
		if i > 0 || !e.offset.IsZero() || t.factor.IsAllOnes() && len(e.terms) == 1 {
			cost++
		}
		if !t.factor.Abs().IsOne() {
			cost++
		}
		switch cost += t.atom.x.Cost() + t.atom.y.Cost(); t.atom.kind {
		case opaque, trunc, zext, frozen:
		case quotient:
			if cost++; !t.atom.y.offset.IsPowerOfTwo() {
				cost += divideCost - 1
			}
		default:
			cost++
		}
	}
	return cost
}

// Offset returns the bytes by which an address is past base.
func (a *Analysis) Offset(address Expr, base *ir.Value) Expr { return address.Sub(a.opaque(base)) }

// Expand computes e at the end of the preheader. The instructions have no flags and cannot trap, and
// those made for one Analysis share their common atoms, so none may be erased while it is in use.
func (a *Analysis) Expand(e Expr) *ir.Value {
	return expander{ir.Before(a.preheader.Terminator())}.expr(e)
}

// ExpandLike is [Analysis.Expand] for a value of r, which gives a pointer if r is one.
func (a *Analysis) ExpandLike(r Rec, e Expr) *ir.Value {
	if r.Base == nil {
		return a.Expand(e)
	}
	offset := a.Offset(e, r.Base)
	if offset.IsZero() {
		return r.Base
	}
	return ir.Before(a.preheader.Terminator()).PtrAdd(r.Base, a.Expand(offset))
}

// CostLike is the cost of [Analysis.ExpandLike].
func (a *Analysis) CostLike(r Rec, e Expr) int {
	if r.Base == nil {
		return e.Cost()
	}
	offset := a.Offset(e, r.Base)
	if offset.IsZero() {
		return 0
	}
	return offset.Cost() + 1
}

// pin makes all expansions agree on the value of e, even if that is undef.
func (a *Analysis) pin(e Expr) {
	for _, t := range e.terms {
		t.atom.pinned = t.atom.kind == opaque && !a.entry.NeverUndef(t.atom.value)
		a.pin(t.atom.x)
		a.pin(t.atom.y)
	}
}

// FreezesUndef reports whether computing e picks one value for what the loop may see as undef. Comparing
// the result with the loop's own values decides nothing then.
func (e Expr) FreezesUndef() bool {
	return slices.ContainsFunc(e.terms, func(t term) bool { return t.atom.pinned || t.atom.x.FreezesUndef() || t.atom.y.FreezesUndef() })
}

type expander struct{ *ir.Builder }

func (b expander) constant(c apint.Int) *ir.Value { return ir.ConstAPInt(b.Module().Int(c.Width()), c) }

func (b expander) expr(e Expr) *ir.Value {
	var sum *ir.Value
	for _, t := range e.terms {
		switch {
		case t.factor.IsNegative():
		case sum == nil:
			sum = b.scaled(t)
		default:
			sum = b.Add(sum, b.scaled(t))
		}
	}
	offset := e.offset
	if sum == nil {
		sum, offset = b.constant(offset), apint.Zero(e.Width())
	}
	for _, t := range e.terms {
		if t.factor.IsNegative() {
			sum = b.Sub(sum, b.scaled(t))
		}
	}
	if !offset.IsZero() {
		sum = b.Add(sum, b.constant(offset))
	}
	return sum
}

// scaled computes a term without its sign.
func (b expander) scaled(t term) *ir.Value {
	if t.atom.expanded == nil {
		t.atom.expanded = b.atom(t.atom)
	}
	switch v, factor := t.atom.expanded, t.factor.Abs(); {
	case factor.IsOne():
		return v
	case factor.IsPowerOfTwo():
		return b.Shl(v, ir.ConstInt(v.Type(), int64(factor.Log2())))
	default:
		return b.Mul(v, b.constant(factor))
	}
}

var extremes = [...]intrinsic.ID{umin: intrinsic.UMin, umax: intrinsic.UMax, smin: intrinsic.SMin, smax: intrinsic.SMax}

func (b expander) atom(t *atom) *ir.Value {
	typ := b.Module().Int(t.width)
	if t.kind == opaque {
		v := t.value
		if v.Type().IsPointer() {
			v = b.PtrToInt(v, typ)
		}
		if t.pinned {
			v = b.Freeze(v)
		}
		return v
	}
	x := b.expr(t.x)
	switch t.kind {
	case zext, sext, trunc:
		return b.Resize(x, typ, t.kind == sext)
	case frozen:
		return b.Freeze(x)
	case product:
		return b.Mul(x, b.expr(t.y))
	case quotient:
		if t.y.offset.IsPowerOfTwo() {
			return b.LShr(x, ir.ConstInt(typ, int64(t.y.offset.Log2())))
		}
		return b.UDiv(x, b.expr(t.y))
	}
	return b.Intrinsic(extremes[t.kind], []*ir.Type{typ}, x, b.expr(t.y)).Value
}
