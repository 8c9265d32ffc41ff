package indvars

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/induction"
	"github.com/ir-opt/iropt/ir"
)

// What may be spent before a loop, in additions.
const (
	cheapExitValue = 4
	maxExitValue   = 24 // if that leaves the loop nothing to do
	cheapLimit     = 3
)

// exitEdge returns which edge of an exit's conditional branch leaves the loop.
func (s *simplifier) exitEdge(exit induction.Exit) int {
	if s.loop.Contains(exit.Block.Succ(0)) {
		return 1
	}
	return 0
}

// An exitValue is an entry of a phi after the loop that can be computed before it.
type exitValue struct {
	phi   ir.Phi
	entry int
	rec   induction.Rec
	final induction.Expr
}

func (s *simplifier) replaceExitValues() {
	mode := exitMode.Get(s.c)
	found, all := s.findExitValues()
	if mode == "never" || len(found) == 0 {
		return
	}
	emptied := all && !s.hasEffects()
	for _, x := range found {
		v, cost := x.phi.Operand(x.entry), s.CostLike(x.rec, x.final)
		switch {
		case cost == 0 || mode == "always" || emptied && cost <= maxExitValue:
		case mode == "cheap" && cost > cheapExitValue || s.feedsEffect(v):
			continue
		}
		x.phi.SetOperand(x.entry, s.ExpandLike(x.rec, x.final))
		s.maybeDead = append(s.maybeDead, v)
		s.note("exit values replaced")
	}
	for _, x := range found {
		if v := x.phi.Operand(0); x.phi.NumIncoming() == 1 && s.editor.CanReplace(x.phi.Value, v) {
			s.replace(x.phi.Value, v)
		}
	}
}

// findExitValues also reports whether it has found all that leaves the loop.
func (s *simplifier) findExitValues() (found []exitValue, all bool) {
	all = true
	for _, exit := range s.Exits() {
		if !exit.Count.IsKnown() {
			all = false
			continue
		}
		for phi := range exit.Block.Succ(s.exitEdge(exit)).Phis() {
			entry := phi.IndexOf(exit.Block)
			if v := phi.Operand(entry); !s.loop.Defines(v) {
				continue
			} else if r := s.Rec(v); r.IsKnown() {
				found = append(found, exitValue{phi, entry, r, s.At(r, exit.Count)})
			} else {
				all = false
			}
		}
	}
	return found, all
}

func (s *simplifier) hasEffects() bool {
	return slices.ContainsFunc(s.loop.Blocks(), func(b *ir.Block) bool {
		for v := range b.Instrs() {
			if v.HasSideEffects() {
				return true
			}
		}
		return false
	})
}

const maxUsesSeen = 32

// feedsEffect reports whether the loop may have to compute v in any case.
func (s *simplifier) feedsEffect(v *ir.Value) bool {
	budget := maxUsesSeen
	s.seen.Reset()
	for work := []*ir.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		for user := range v.Users() {
			if budget--; budget < 0 || s.loop.Defines(user) && user.HasSideEffects() {
				return true
			}
			if s.loop.Defines(user) && !s.seen.Get(user) {
				s.seen.Set(user, true)
				work = append(work, user)
			}
		}
	}
	return false
}

// simplifyExits decides the exits that are taken at once or never, and turns the tests of the others into
// equalities, which code generators can count down to.
func (s *simplifier) simplifyExits() {
	for i, exit := range s.Exits() {
		switch {
		case !exit.Count.IsKnown() || exit.Block.Terminator().Operand(0).IsConstant():
		case exit.Count.IsZero():
			s.decideExit(exit, true)
		case s.isPreempted(i):
			s.decideExit(exit, false)
		case !keepTests.Get(s.c):
			s.testForEquality(exit)
		}
	}
}

// isPreempted reports whether another exit is always taken before exit i.
func (s *simplifier) isPreempted(i int) bool {
	exits := s.Exits()
	for j, other := range exits {
		if j == i || !other.Count.IsKnown() {
			continue
		}
		pred, width := ir.ULT, max(other.Count.Width(), exits[i].Count.Width())
		if j < i {
			pred = ir.ULE
		}
		if s.Holds(pred, s.Resize(other.Count, width), s.Resize(exits[i].Count, width)) {
			return true
		}
	}
	return false
}

func (s *simplifier) setCondition(exit induction.Exit, cond *ir.Value) {
	branch := exit.Block.Terminator()
	s.maybeDead = append(s.maybeDead, branch.Operand(0))
	branch.SetOperand(0, cond)
}

func (s *simplifier) decideExit(exit induction.Exit, taken bool) {
	s.setCondition(exit, exit.Block.Function().Module().Bool(taken == (s.exitEdge(exit) == 0)))
	s.note("exits decided")
}

func (s *simplifier) testForEquality(exit induction.Exit) {
	cmp := exit.Block.Terminator().Operand(0)
	if cmp.Op() != ir.OpICmp || cmp.Predicate().IsEquality() || !cmp.HasOneUse() || !cmp.Operand(0).Type().IsInt() {
		return
	}
	v := cmp.Operand(0)
	if !s.loop.Defines(v) {
		v = cmp.Operand(1)
	}
	r := s.Rec(v)
	// A unit step meets no value twice in as many iterations as its type can count.
	if step, ok := r.Step.Const(); !ok || !step.Abs().IsOne() || exit.Max.ActiveBits() > step.Width() {
		return
	}
	limit := s.At(r, exit.Count)
	if limit.Cost() > cheapLimit || limit.FreezesUndef() {
		return
	}
	pred := ir.NE
	if s.exitEdge(exit) == 0 {
		pred = ir.EQ
	}
	b := ir.Before(exit.Block.Terminator())
	b.Loc = cmp.Loc()
	s.setCondition(exit, b.Cmp(pred, v, s.Expand(limit)).SetName("exitcond"))
	s.note("exit tests replaced")
}
