package sccp

// A branch or assumption narrows the fact of a value at the uses that it dominates. The IR is not changed
// for that: each tested value has a short list of constraints, which is checked when an operand is read.

import (
	"iter"

	"github.com/ir-opt/iropt/analysis"
	"github.com/ir-opt/iropt/internal/dense"
	"github.com/ir-opt/iropt/internal/match"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/constrange"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

const (
	maxConstraints = 16 // of one value
	maxConnectives = 4  // levels of and, or and not in a condition
)

// A constraint says that "v pred other" holds on an edge, or after an assumption.
type constraint struct {
	from, to  *ir.Block
	assume    *ir.Value // if set, it is in to, and from is nil
	other     *ir.Value
	next      int32
	pred      ir.Predicate
	dominates bool // it holds in all that to dominates
}

// A span is a block's interval in the dominator tree, which is copied because a solver outlives the tree.
type span struct{ start, end uint64 }

type constraints struct {
	list  []constraint
	first []int32 // by value ID
	spans []span  // by block ID
}

func (s *solver) findConstraints(cache *analysis.Cache) {
	s.constraints.list = s.constraints.list[:0]
	for b := range s.function.Blocks() {
		for inst := range b.Instrs() {
			if cond := match.Call(inst, intrinsic.Assume); cond != nil {
				s.addCondition(constraint{to: b, assume: inst}, cond, true, maxConnectives)
			}
		}
		switch term := b.Terminator(); {
		case term.Op() == ir.OpCondBr && term.Succ(0) != term.Succ(1):
			s.addCondition(constraint{from: b, to: term.Succ(0)}, term.Operand(0), true, maxConnectives)
			s.addCondition(constraint{from: b, to: term.Succ(1)}, term.Operand(0), false, maxConnectives)
		case term.Op() == ir.OpSwitch:
			for value, target := range (ir.Switch{Value: term}).Cases() {
				if target.SinglePred() != nil {
					s.addConstraint(constraint{from: b, to: target}, term.Operand(0), ir.EQ, value)
				}
			}
		}
	}
	if len(s.constraints.list) == 0 {
		return
	}
	dom := analysis.Dominators.Of(cache)
	s.constraints.spans = dense.Zeroed(s.constraints.spans, len(s.blocks))
	for b := range dom.Preorder() {
		start, end := dom.Span(b)
		s.constraints.spans[b.ID()] = span{start, end}
	}
	for i := range s.constraints.list {
		c := &s.constraints.list[i]
		c.dominates = dom.IsReachable(c.to) && (c.from == nil || c.to.SinglePred() != nil ||
			!c.to.Label().HasAtLeastUses(maxIncoming) && dom.EdgeDominates(c.from, c.to, c.to))
	}
}

func (s *solver) addCondition(place constraint, cond *ir.Value, truth bool, levels int) {
	if cond.HasAtLeastUses(2) {
		s.addConstraint(place, cond, ir.EQ, cond.Module().Bool(truth))
	}
	if pred, x, y := match.Compare(cond, truth); x != nil {
		s.addConstraint(place, x, pred, y)
		s.addConstraint(place, y, pred.Swapped(), x)
	} else if x, y := match.Both(cond, truth); x != nil && levels > 0 {
		s.addCondition(place, x, truth, levels-1)
		s.addCondition(place, y, truth, levels-1)
	} else if x := match.Not(cond); x != nil && levels > 0 {
		s.addCondition(place, x, !truth, levels-1)
	}
}

func (s *solver) addConstraint(c constraint, v *ir.Value, pred ir.Predicate, other *ir.Value) {
	if !v.HasAtLeastUses(2) || s.cells[v.ID()].constraint == maxConstraints || v.Type().IsPointer() && !(pred.IsEquality() && other.IsZero()) {
		return
	}
	if v.Type().IsPointer() && pred == ir.EQ && s.function.NullIsValid(v.Type().AddrSpace()) {
		return // equal addresses need not have equal provenance
	}
	all := &s.constraints
	if len(all.list) == 0 {
		all.first = dense.Zeroed(all.first, len(s.cells))
	}
	c.pred, c.other, c.next = pred, other, all.first[v.ID()]
	all.first[v.ID()] = int32(len(all.list))
	all.list = append(all.list, c)
	s.cells[v.ID()].constraint++
}

// constraintsOf yields the constraints on a value.
func (s *solver) constraintsOf(v *ir.Value) iter.Seq[*constraint] {
	return func(yield func(*constraint) bool) {
		var c *constraint
		for i := range s.cells[v.ID()].constraint {
			if i == 0 {
				c = &s.constraints.list[s.constraints.first[v.ID()]]
			} else {
				c = &s.constraints.list[c.next]
			}
			if !yield(c) {
				return
			}
		}
	}
}

func (s *solver) holdsAt(c *constraint, use *ir.Use) bool {
	user, b := use.User(), use.Block()
	isPhi := user.Op() == ir.OpPhi
	switch {
	case isPhi && b == c.from && user.Block() == c.to:
		return true
	case c.assume != nil && b == c.to:
		return isPhi || c.assume.ComesBefore(user)
	}
	outer, inner := s.constraints.spans[c.to.ID()], s.constraints.spans[b.ID()]
	return c.dominates && outer.start <= inner.start && inner.end <= outer.end
}

// constrain narrows the fact of an operand by the constraints that hold there. To branch on undef is
// undefined, so a constraint also rules that out.
func (s *solver) constrain(use *ir.Use, f fact) fact {
	t := use.Value().Type()
	allowed := constrange.Full(t.Width())
	for c := range s.constraintsOf(use.Value()) {
		switch {
		case !s.holdsAt(c, use):
		case !t.IsPointer():
			allowed = allowed.Intersect(constrange.Allowed(c.pred, s.part(c.other, 0).strictRange(t)))
		case c.pred == ir.NE:
			return fact{level: nonNull}
		case f.level == varying:
			return constantFact(c.other)
		}
	}
	if allowed.IsFull() {
		return f
	}
	if allowed = allowed.Intersect(f.looseRange(t)); allowed.IsEmpty() {
		return f
	}
	return s.fact(t, allowed)
}

// revisitConstrained queues the users of the value that a comparison bounds by one whose fact has risen.
func (s *solver) revisitConstrained(compare, risen *ir.Value) {
	v := compare.Operand(0)
	if v == risen {
		v = compare.Operand(1)
	}
	for c := range s.constraintsOf(v) {
		if c.other == risen {
			for user := range v.Users() {
				s.revisit(user)
			}
			return
		}
	}
}
