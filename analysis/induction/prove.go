package induction

// What is known of expressions when the loop is entered, by their ranges and the branches that lead there.

import (
	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
)

const (
	maxGuardDistance = 12 // dominators above the loop that are looked at
	maxGuards        = 8
	maxConnectives   = 3 // levels of and, or and not in a condition
)

// A guard is a comparison that is true whenever the loop is entered.
type guard struct {
	pred        ir.Predicate
	x, y        Expr
	left, right *ir.Value // what x and y are of
}

func (g guard) swapped() guard { return guard{g.pred.Swapped(), g.y, g.x, g.right, g.left} }

func (a *Analysis) allGuards() []guard {
	if a.hasGuards {
		return a.guards
	}
	a.hasGuards = true
	dom := analysis.Dominators.Of(a.cache)
	for b, n := a.preheader, 0; n < maxGuardDistance; n++ {
		above := dom.IDom(b)
		if above == nil {
			break
		}
		if branch := above.Terminator(); branch.Op() == ir.OpCondBr && b.SinglePred() == above {
			a.addGuard(branch.Operand(0), branch.Succ(0) == b, maxConnectives)
		}
		b = above
	}
	return a.guards
}

func (a *Analysis) addGuard(cond *ir.Value, truth bool, connectives int) {
	if len(a.guards) == maxGuards {
		return
	}
	if pred, left, right := match.Compare(cond, truth); left != nil {
		if x, y := a.rec(left, maxDepth), a.rec(right, maxDepth); x.IsInvariant() && y.IsInvariant() {
			a.guards = append(a.guards, guard{pred, x.Start, y.Start, left, right})
		}
	} else if x, y := match.Both(cond, truth); x != nil && connectives > 0 {
		a.addGuard(x, truth, connectives-1)
		a.addGuard(y, truth, connectives-1)
	}
}

// Range returns the values that e can have.
func (a *Analysis) Range(e Expr) constrange.Range {
	if c, ok := e.Const(); ok {
		return constrange.Single(c)
	}
	a.allGuards()
	return a.rangeOf(e, true)
}

func (a *Analysis) rangeOf(e Expr, guarded bool) constrange.Range {
	sum := constrange.Single(e.offset)
	for _, t := range e.terms {
		r := a.atomRange(t.atom, guarded)
		switch {
		case t.factor.IsAllOnes():
			r = r.Neg()
		case !t.factor.IsOne():
			r = r.Mul(constrange.Single(t.factor), 0)
		}
		sum = sum.Add(r, 0)
	}
	if guarded && len(e.terms) > 0 {
		for _, g := range a.guards {
			sum = a.narrowBy(a.narrowBy(sum, e, g), e, g.swapped())
		}
	}
	if sum.IsEmpty() { // the loop is never entered, or e is poison
		return constrange.Full(e.Width())
	}
	return sum
}

// narrowBy applies a guard to the range r of e, if its left side is a constant away from e.
func (a *Analysis) narrowBy(r constrange.Range, e Expr, g guard) constrange.Range {
	if d, ok := e.Distance(g.x); ok {
		return r.Intersect(constrange.Allowed(g.pred, a.rangeOf(g.y, false)).Offset(d))
	}
	return r
}

func (a *Analysis) atomRange(t *atom, guarded bool) constrange.Range {
	if t.kind == opaque {
		if !t.hasValues {
			if t.values, t.hasValues = constrange.Full(t.width), true; t.value.Type().IsInt() {
				t.values = a.entry.Range(t.value)
			}
		}
		return t.values
	}
	if t.kind == frozen {
		return constrange.Full(t.width)
	}
	x := a.rangeOf(t.x, guarded)
	switch t.kind {
	case zext, trunc:
		return x.ZExt(t.width)
	case sext:
		return x.SExt(t.width)
	}
	y := a.rangeOf(t.y, guarded)
	switch t.kind {
	case product:
		return x.Mul(y, 0)
	case quotient:
		return x.UDiv(y)
	case umin:
		return constrange.UMinOf(x, y)
	case umax:
		return constrange.UMaxOf(x, y)
	case smin:
		return constrange.SMinOf(x, y)
	}
	return constrange.SMaxOf(x, y)
}

// ends returns the least and the greatest value of a range.
func ends(r constrange.Range, o order) (least, greatest apint.Int) {
	if o == ir.NSW {
		return r.SMin(), r.SMax()
	}
	return r.UMin(), r.UMax()
}

// limits returns the least and the greatest integer of a width.
func limits(width int, o order) (floor, ceiling apint.Int) { return ends(constrange.Full(width), o) }

// offsetFits reports whether no value of r wraps when it is moved by the signed c.
func offsetFits(r constrange.Range, c apint.Int, o order) bool {
	least, greatest := ends(r, o)
	floor, ceiling := limits(c.Width(), o)
	if c.IsNegative() {
		return c.Neg().Ule(least.Sub(floor))
	}
	return c.Ule(ceiling.Sub(greatest))
}

// Holds reports whether "x pred y" is known to be true whenever the loop is entered.
func (a *Analysis) Holds(pred ir.Predicate, x, y Expr) bool {
	if pred.IsGreater() {
		pred, x, y = pred.Swapped(), y, x
	}
	d, parallel := y.Distance(x)
	if parallel && (d.IsZero() || pred.IsEquality()) {
		return d.IsZero() == pred.TrueWhenEqual()
	}
	rx, ry := a.Range(x), a.Range(y)
	if truth, certain := rx.Compare(pred, ry); certain {
		return truth
	}
	switch {
	case pred.IsEquality():
		return pred == ir.NE && (a.Holds(ir.ULT, x, y) || a.Holds(ir.UGT, x, y) || a.Holds(ir.SLT, x, y) || a.Holds(ir.SGT, x, y))
	case parallel:
		return d.IsPositive() && offsetFits(rx, d, orderOf(pred))
	case boundedBy(x, y, pred, umin, smin) || boundedBy(y, x, pred, umax, smax):
		return true
	}
	eitherOrder := rx.IsAllNonNegative() && ry.IsAllNonNegative()
	for _, g := range a.allGuards() {
		if g.pred.IsGreater() {
			g = g.swapped()
		}
		if g.pred.IsLess() && (eitherOrder || orderOf(g.pred) == orderOf(pred)) && a.follows(g, x, y, pred.IsStrict()) {
			return true
		}
	}
	return false
}

// boundedBy reports whether e is a minimum or maximum of the given kind, with bound as an operand.
func boundedBy(e, bound Expr, pred ir.Predicate, unsigned, signed atomKind) bool {
	kind := unsigned
	if pred.IsSigned() {
		kind = signed
	}
	t := e.soleAtom()
	return t != nil && t.kind == kind && e.offset.IsZero() && !pred.IsStrict() && (t.x.Equal(bound) || t.y.Equal(bound))
}

// follows reports whether x is below y, or unless strict equal to it, because they are the two sides
// of a "less" guard moved by constants.
func (a *Analysis) follows(g guard, x, y Expr, strict bool) bool {
	o, width := orderOf(g.pred), x.Width()
	if g.x.Width() < width && g.left.Type().IsInt() {
		g.x, g.y = a.extended(g.left, o, width, maxExtendDepth).Start, a.extended(g.right, o, width, maxExtendDepth).Start
	}
	dx, okX := x.Distance(g.x)
	dy, okY := y.Distance(g.y)
	if !okX || !okY {
		return false
	}
	rx, ry := a.Range(g.x), a.Range(g.y)
	rx, ry = rx.Intersect(constrange.Allowed(g.pred, ry)), ry.Intersect(constrange.Allowed(g.pred.Swapped(), rx))
	if rx.IsEmpty() || ry.IsEmpty() || !offsetFits(rx, dx, o) || !offsetFits(ry, dy, o) {
		return false
	}
	slack := dy.SExt(width + 2).Sub(dx.SExt(width + 2))
	if g.pred.IsStrict() {
		slack = slack.Inc()
	}
	return slack.IsPositive() || !strict && slack.IsZero()
}
