package induction

// The operations that are not linear. Each makes an atom only if it cannot simplify.

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
)

// maxShared bounds the search for an equal atom. A twin that is missed only fails to cancel.
const maxShared = 64

func (a *Analysis) intern(t atom) Expr {
	for _, old := range a.shared {
		if old.kind == t.kind && old.value == t.value && old.width == t.width && old.x.Equal(t.x) && old.y.Equal(t.y) {
			return old.expr()
		}
	}
	made := a.newAtom(t)
	if len(a.shared) < maxShared {
		a.shared = append(a.shared, made)
	}
	return made.expr()
}

func (a *Analysis) newAtom(t atom) *atom {
	a.atoms++
	t.serial, t.size = a.atoms, 1+t.x.size()+t.y.size()
	return &t
}

// opaque returns the expression that is v, an integer or pointer from outside the loop.
func (a *Analysis) opaque(v *ir.Value) Expr {
	t := atom{value: v, width: widthOf(v.Type())}
	if !v.IsLocal() {
		return a.intern(t)
	}
	if a.locals.Get(v) == nil {
		a.locals.Set(v, a.newAtom(t))
	}
	return a.locals.Get(v).expr()
}

// widthOf returns the bits of an integer or an address, or 0 if the type has no arithmetic here.
func widthOf(t *ir.Type) int {
	switch {
	case t.IsInt():
		return t.Width()
	case t.IsPointer() && !t.IsNonIntegral() && t.IndexType() == t.IntPtrType():
		return t.IndexType().Width()
	}
	return 0
}

// Resize returns the unsigned e truncated or extended to a width.
func (a *Analysis) Resize(e Expr, width int) Expr { return a.resize(e, ir.NUW, width) }

func (a *Analysis) resize(e Expr, o order, width int) Expr {
	switch {
	case width == e.Width():
		return e
	case width < e.Width():
		return a.truncate(e, width)
	}
	return a.extend(e, o, width)
}

func (a *Analysis) truncate(e Expr, width int) Expr {
	sum := Const(e.offset.Trunc(width))
	for _, t := range e.terms {
		var part Expr
		switch t.atom.kind {
		case zext, trunc:
			part = a.resize(t.atom.x, ir.NUW, width)
		case sext:
			part = a.resize(t.atom.x, ir.NSW, width)
		default:
			part = a.intern(atom{kind: trunc, x: t.atom.expr(), width: width})
		}
		sum = sum.Add(part.Times(t.factor.Trunc(width)))
	}
	return sum
}

func extendConst(c apint.Int, o order, width int) apint.Int {
	if o == ir.NSW {
		return c.SExt(width)
	}
	return c.ZExt(width)
}

func (a *Analysis) extend(e Expr, o order, width int) Expr {
	if c, ok := e.Const(); ok {
		return Const(extendConst(c, o, width))
	}
	if rest := e.Plus(e.offset.Neg()); !e.offset.IsZero() && offsetFits(a.Range(rest), e.offset, o) {
		return a.extend(rest, o, width).Plus(e.offset.SExt(width))
	}
	if t := e.soleAtom(); t != nil && e.offset.IsZero() {
		if t.kind == zext {
			return a.extend(t.x, ir.NUW, width)
		} else if t.kind == sext && o == ir.NSW {
			return a.extend(t.x, o, width)
		}
	}
	if o == ir.NSW && !a.Range(e).IsAllNonNegative() {
		return a.intern(atom{kind: sext, x: e, width: width})
	}
	return a.intern(atom{kind: zext, x: e, width: width})
}

func (a *Analysis) multiply(x, y Expr) Expr {
	if c, ok := y.Const(); ok {
		return x.Times(c)
	}
	if c, ok := x.Const(); ok {
		return y.Times(c)
	}
	return a.intern(atom{kind: product, x: x, y: y, width: x.Width()})
}

func (a *Analysis) divide(x Expr, by apint.Int) Expr {
	if c, ok := x.Const(); ok {
		return Const(c.UDiv(by))
	}
	if by.IsOne() {
		return x
	}
	return a.intern(atom{kind: quotient, x: x, y: Const(by), width: x.Width()})
}

// divideUp is divide that rounds up.
func (a *Analysis) divideUp(x Expr, by apint.Int) Expr {
	if _, wraps := a.Range(x).UMax().UAddOverflow(by.Dec()); !wraps {
		return a.divide(x.Plus(by.Dec()), by)
	}
	one := a.extreme(ir.ULT, x, Const(apint.One(x.Width())))
	return a.divide(x.Sub(one), by).Add(one)
}

// extreme returns x if "x pred y", and otherwise y.
func (a *Analysis) extreme(pred ir.Predicate, x, y Expr) Expr {
	switch pred = pred.NonStrict(); {
	case a.Holds(pred, x, y):
		return x
	case a.Holds(pred, y, x):
		return y
	}
	kind := umin
	if pred.IsSigned() {
		kind = smin
	}
	if pred.IsGreater() {
		kind++
	}
	return a.intern(atom{kind: kind, x: x, y: y, width: x.Width()})
}

// earlier returns the lesser of two counts, of which the second may be poison if the first is zero.
func (a *Analysis) earlier(first, second Expr) Expr {
	width := max(first.Width(), second.Width())
	first, second = a.Resize(first, width), a.Resize(second, width)
	least := a.extreme(ir.ULT, first, second)
	if least.Equal(first) || len(second.terms) == 0 || !a.Range(first).Contains(apint.Zero(width)) {
		return least
	}
	return a.extreme(ir.ULT, first, a.intern(atom{kind: frozen, x: second, width: width}))
}
