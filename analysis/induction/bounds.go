package induction

// What the counts of the exits tell about values in all iterations.

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/apint"
	"github.com/ir-opt/iropt/ir/constrange"
)

// maxBounds is how many exits are tried as the bound of a value.
const maxBounds = 4

// travel returns how far a step moves in some iterations, if that is less than once around its type.
func travel(step, iterations apint.Int) (apint.Int, bool) {
	if iterations.ActiveBits() > step.Width() {
		return apint.Int{}, false
	}
	if iterations.Width() > step.Width() {
		iterations = iterations.Trunc(step.Width())
	}
	distance, wraps := iterations.ZExt(step.Width()).UMulOverflow(step.Abs())
	return distance, !wraps
}

// sweep returns the values of r by the maximal count alone.
func (a *Analysis) sweep(r Rec) (values constrange.Range, ok bool) {
	step, constant := r.Step.Const()
	most, bounded := a.MaxCount()
	if !constant || !bounded {
		return values, false
	}
	distance, ok := travel(step, most)
	if !ok {
		return values, false
	}
	moves := constrange.Closed(apint.Zero(step.Width()), distance)
	if step.IsNegative() {
		moves = moves.Neg()
	}
	return a.Range(r.Start).Add(moves, 0), true
}

// last returns a value that r reaches, without wrapping, no sooner than in the last iteration.
func (a *Analysis) last(r Rec, o order, exit *Exit) Expr {
	step, constant := r.Step.Const()
	if !constant || !exit.Count.known {
		return Expr{}
	}
	if _, ok := travel(step, exit.Max); !ok {
		return Expr{}
	}
	towards := ir.ULE
	if step.IsNegative() {
		towards = ir.UGE
	}
	if last := a.At(r, exit.Count); a.Holds(inOrder(towards, o), r.Start, last) {
		return last
	}
	return Expr{}
}

// lasts calls accept with what [Analysis.last] gives for some exits, until it is accepted.
func (a *Analysis) lasts(r Rec, o order, accept func(Expr) bool) bool {
	for i := range a.exits[:min(len(a.exits), maxBounds)] {
		if last := a.last(r, o, &a.exits[i]); last.known && accept(last) {
			return true
		}
	}
	return false
}

// stays reports whether the loop ends before r, which has a constant step then, can wrap.
func (a *Analysis) stays(r Rec, o order) bool {
	if a.counting != finished {
		a.missedExtension = true
		return false
	}
	if values, ok := a.sweep(r); ok && !values.IsFull() && (o == ir.NSW && !values.IsSignWrapped() || o == ir.NUW && !values.IsWrapped()) {
		return true
	}
	return a.lasts(r, o, func(Expr) bool { return true })
}

// NeverWraps reports whether a phi of the header has a constant step, which does not take it across the
// end of the order of noWrap before it is poison.
func (a *Analysis) NeverWraps(phi ir.Phi, noWrap ir.Flags) bool {
	r := a.Rec(phi.Value)
	return r.NoWrap.Has(noWrap) || a.stays(r, noWrap)
}

// Values returns what the integer v can be in any iteration. The range suits the order of noWrap, which
// is ir.NSW or ir.NUW.
func (a *Analysis) Values(v *ir.Value, noWrap ir.Flags) constrange.Range {
	r, all := a.Rec(v), constrange.Full(widthOf(v.Type()))
	step, constant := r.Step.Const()
	if !constant {
		return all
	}
	if step.IsZero() {
		return a.Range(r.Start)
	}
	values, preference := all, constrange.Unsigned
	if noWrap == ir.NSW {
		preference = constrange.Signed
	}
	upTo := func(o order, end constrange.Range) {
		low, high := a.Range(r.Start), end
		if step.IsNegative() {
			low, high = high, low
		}
		least, _ := ends(low, o)
		_, greatest := ends(high, o)
		values = values.IntersectPreferring(constrange.Closed(least, greatest), preference)
	}
	if swept, ok := a.sweep(r); ok {
		values = swept
	}
	for _, o := range [...]order{ir.NSW, ir.NUW} {
		// Only a phi stays poison once it has been.
		if v.Op() == ir.OpPhi && r.NoWrap.Has(o) {
			upTo(o, all)
		}
	}
	if len(r.Start.terms) > 0 || values.IsFull() || !a.hasConstantCount() {
		a.lasts(r, noWrap, func(last Expr) bool { upTo(noWrap, a.Range(last)); return false })
	}
	if values.IsEmpty() {
		return all
	}
	return values
}

func (a *Analysis) hasConstantCount() bool {
	return len(a.exits) == 1 && len(a.exits[0].Count.terms) == 0
}

// OffsetFits reports whether adding the signed c to v never wraps in the order of noWrap.
func (a *Analysis) OffsetFits(v *ir.Value, c apint.Int, noWrap ir.Flags) bool {
	return offsetFits(a.Values(v, noWrap), c, noWrap)
}

// Compare returns the outcome of "x pred y", if that is the same in all iterations.
func (a *Analysis) Compare(pred ir.Predicate, x, y *ir.Value) (truth, known bool) {
	left, right := a.Rec(x), a.Rec(y)
	if !left.IsKnown() || !right.IsKnown() {
		return false, false
	}
	if truth, known = a.Values(x, orderOf(pred)).Compare(pred, a.Values(y, orderOf(pred))); known {
		return truth, true
	}
	if left.IsInvariant() {
		pred, left, right = pred.Swapped(), right, left
	}
	if a.alwaysHolds(pred, left, right) {
		return true, true
	}
	return false, a.alwaysHolds(pred.Inverse(), left, right)
}

func (a *Analysis) alwaysHolds(pred ir.Predicate, x, y Rec) bool {
	if x.Step.Equal(y.Step) && (pred.IsEquality() || x.IsInvariant()) {
		return a.Holds(pred, x.Start, y.Start)
	}
	if !y.IsInvariant() || pred.IsEquality() || !a.Holds(pred, x.Start, y.Start) {
		return false
	}
	return a.lasts(x, orderOf(pred), func(last Expr) bool { return a.Holds(pred, last, y.Start) })
}
