package gvn

import (
	"github.com/ir-opt/iropt/analysis/alias"
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/expr"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// A region is what an edge dominates, or with no edge, what follows an instruction.
type region struct {
	from, to *ir.Block
	after    *ir.Value
}

const (
	maxEqualityDepth = 6
	maxEqualityUses  = 128
)

func (n *numbering) learnFromEdges(term *ir.Value) {
	b, m := term.Block(), term.Module()
	if term.Op() == ir.OpCondBr && term.Succ(0) != term.Succ(1) {
		n.equate(term.Operand(0), m.Bool(true), region{from: b, to: term.Succ(0)}, maxEqualityDepth)
		n.equate(term.Operand(0), m.Bool(false), region{from: b, to: term.Succ(1)}, maxEqualityDepth)
	}
	if s, ok := term.AsSwitch(); ok && !s.Condition().HasOneUse() {
		for value, target := range s.Cases() {
			if target.SinglePred() == b || s.NumCases() <= maxEqualityUses && local.EdgesBetween(b, target) == 1 {
				n.equate(s.Condition(), value, region{from: b, to: target}, maxEqualityDepth)
			}
		}
	}
}

func (n *numbering) assume(call *ir.Value) {
	if condition := call.Operand(0); !condition.IsOne() {
		n.equate(condition, call.Module().Bool(true), region{to: call.Block(), after: call}, maxEqualityDepth)
	} else if !(ir.Call{Value: call}).HasBundles() {
		call.Erase()
		n.count("assumptions removed")
	}
}

func (n *numbering) contains(r region, u *ir.Use) bool {
	switch {
	case r.after == nil:
		return n.dom.EdgeDominatesUse(r.from, r.to, u)
	case u.Block() == r.to:
		return u.User().Op() == ir.OpPhi || r.after.ComesBefore(u.User())
	}
	return n.dom.Dominates(r.to, u.Block())
}

// equate makes use of two values being equal in a region. It replaces the younger by the older.
func (n *numbering) equate(x, y *ir.Value, r region, depth int) {
	if n.isOlder(x, y) {
		x, y = y, x
	}
	if x == y || x.IsConstant() || depth == 0 || y.IsConstant() && (y.ContainsUndef() || y.ContainsPoison()) {
		return
	}
	n.replaceIn(r, x, y)
	if y.Op() != ir.OpConstInt {
		return
	}
	if r.after != nil || r.to.SinglePred() == r.from {
		if expr.ClassOf(x) == expr.Pure {
			n.leaders.Add(n.exprOf(x).Hash(), leader{x, y, r.to})
		}
		n.constants.Add(expr.PointerHash(x), leader{x, y, r.to})
	}
	if y.Type().IsBool() && x.IsInstruction() {
		n.learnFromCondition(x, y, r, depth-1)
	}
}

// constantIn returns the integer that v has been found to equal in a block, or else v.
func (n *numbering) constantIn(b *ir.Block, v *ir.Value) *ir.Value {
	for l := range n.constants.Matches(expr.PointerHash(v)) {
		if l.inst == v && n.dom.Dominates(l.scope, b) {
			return l.value
		}
	}
	return v
}

func (n *numbering) isOlder(x, y *ir.Value) bool {
	switch {
	case x.IsConstant() || y.IsConstant():
		return x.IsConstant()
	case !x.IsInstruction():
		return y.IsInstruction() || x.ArgIndex() < y.ArgIndex()
	}
	return y.IsInstruction() && n.dom.InstrDominates(x, y)
}

func (n *numbering) replaceIn(r region, old, with *ir.Value) {
	// Equal addresses are interchangeable only if they give access to the same object.
	onlyCompares := old.Type().IsPointer() && alias.Object(old) != alias.Object(with) &&
		(with.Op() != ir.OpNull || old.Function().NullIsValid(old.Type().AddrSpace()))
	budget := maxEqualityUses
	for u := range old.Uses() {
		if budget--; budget < 0 {
			return
		}
		if user := u.User(); (!onlyCompares || user.Op() == ir.OpICmp) && !user.IsLifetimeMarker() && n.contains(r, u) {
			u.Set(with)
			n.unsettle(user)
			n.count("equalities propagated")
		}
	}
}

func (n *numbering) learnFromCondition(condition, value *ir.Value, r region, depth int) {
	truth := value.IsOne()
	if x, y := match.Both(condition, truth); x != nil {
		n.equate(x, value, r, depth)
		n.equate(y, value, r, depth)
		return
	}
	switch op := condition.Op(); {
	case op == ir.OpXor && condition.Operand(1).IsOne():
		n.equate(condition.Operand(0), expr.Negate(value), r, depth)
	case op == ir.OpTrunc && condition.HasFlags(ir.NUW):
		bit, _ := value.Uint64()
		n.equate(condition.Operand(0), ir.ConstUint(condition.Operand(0).Type(), bit), r, depth)
	case op.IsCompare():
		x, y, p := condition.Operand(0), condition.Operand(1), condition.Predicate()
		if !truth {
			p = p.Inverse()
		}
		// Zeros of different signs are equal, and so may be denormals.
		const ambiguous = ir.FPPosZero | ir.FPNegZero | ir.FPPosSubnormal | ir.FPNegSubnormal
		if p == ir.EQ || p == ir.FloatOEQ && y.IsConstant() && (values.Query{}).NeverIn(y, ambiguous) {
			n.equate(x, y, r, depth)
		}
		n.replaceOpposite(condition, value, r)
	}
}

// replaceOpposite replaces in a region the comparisons so far that are the opposite of one with a value.
func (n *numbering) replaceOpposite(compare, value *ir.Value, r region) {
	e := n.exprOf(compare)
	for l := range n.leaders.Matches(e.Hash()) {
		if l.inst == l.value && e.RelationTo(l.inst) == expr.Opposite {
			n.replaceIn(r, l.inst, expr.Negate(value))
		}
	}
}
