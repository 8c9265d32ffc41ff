package simplifycfg

// A path that is certain to end in undefined behavior is never taken, so its edges can go.

import (
	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

const (
	maxUndefinedUses     = 8  // uses of a phi that are searched for undefined behavior
	maxUndefinedDistance = 64 // instructions between the two
)

// spreadUnreachable erases what must run into an unreachable, and if that is the whole block, the
// edges into it.
func (s *simplifier) spreadUnreachable(end *ir.Value) bool {
	b, changed := end.Block(), false
	for v := end.Prev(); v != nil && !v.Op().IsPad() && v.AlwaysContinues(); v = end.Prev() {
		if v.HasUses() {
			v.ReplaceAllUsesWith(ir.Poison(v.Type()))
		}
		v.Erase()
		changed = true
	}
	first := b.FirstNonPhi()
	if first.Op() == ir.OpCatchPad && first.Next() == end {
		return s.removeHandler(first) || changed
	}
	if first != end && (first.Next() != end || first.Op() != ir.OpLandingPad && first.Op() != ir.OpCleanupPad) {
		return changed
	}
	for _, pred := range s.DistinctPreds(nil, b) {
		changed = s.cutEdges(pred, b) || changed
	}
	return changed
}

// removeHandler removes a catch that only runs into unreachable, unless its catchswitch has no other.
func (s *simplifier) removeHandler(pad *ir.Value) bool {
	dispatch, b := pad.Operand(0), pad.Block()
	var handlers []*ir.Block
	for succ := range dispatch.Block().Succs() {
		if succ != b && succ != dispatch.UnwindDest() {
			handlers = append(handlers, succ)
		}
	}
	if len(handlers) == 0 || b.SinglePred() == nil {
		return false
	}
	made := ir.Before(dispatch).CatchSwitch(dispatch.Operand(0), dispatch.UnwindDest(), handlers...)
	made.TakeName(dispatch)
	dispatch.ReplaceAllUsesWith(made)
	s.SetTerminator(dispatch, made, nil)
	return s.did("edges to undefined behavior removed")
}

// cutEdges removes the edges between two blocks, which are never taken, as far as the terminator allows.
// What a branch then no longer tells is kept as an assumption.
func (s *simplifier) cutEdges(from, to *ir.Block) bool {
	switch term := from.Last(); {
	case term.UnwindDest() == to && term.Op() != ir.OpCleanupRet:
		if term = s.RemoveUnwindEdge(from); term.Op() == ir.OpCall {
			ir.Call{Value: term}.AddAttrs(ir.OnFunc, ir.AttrNoUnwind.Attr())
		}
	case term.Op() == ir.OpSwitch:
		sw := ir.Switch{Value: term}
		if !s.RemoveCases(sw, func(_ *ir.Value, target *ir.Block) bool { return target == to }) {
			return false
		}
	case term.Op() != ir.OpBr && term.Op() != ir.OpCondBr && term.Op() != ir.OpCleanupRet:
		return false
	case from.UniqueSucc() == to:
		s.JumpTo(term, nil)
	default:
		at, cond, other := ir.Before(term), term.Operand(0), term.Succ(0)
		if other == to {
			cond, other = not(at, cond), term.Succ(1)
		}
		if !cond.IsOne() {
			at.Intrinsic(intrinsic.Assume, nil, cond)
		}
		s.JumpTo(term, other)
	}
	s.Changed(from)
	return s.did("edges to undefined behavior removed")
}

// cutUndefinedEdge removes the edges on which a phi of b gets a null or undef that b cannot take.
func (s *simplifier) cutUndefinedEdge(b *ir.Block) bool {
	for phi := range b.Phis() {
		var harmless *ir.Value
		for value, pred := range phi.Incoming() {
			if !value.IsConstant() || value == harmless || !value.IsZero() && !value.IsUndefOrPoison() {
				continue
			}
			if !leadsToUndefined(phi.Value, value) {
				harmless = value
				continue
			}
			switch term := pred.Last(); term.Op() {
			case ir.OpBr, ir.OpCondBr:
				return s.cutEdges(pred, b)
			case ir.OpSwitch:
				dead := s.newUnreachable(term, "unreachable")
				made := term.Clone()
				made.InsertBefore(term)
				made.ReplaceSucc(b, dead)
				s.SetTerminator(term, made, nil)
				return s.did("edges to undefined behavior removed")
			}
		}
	}
	return false
}

// newUnreachable returns a new block for the edges of a terminator that are never taken.
func (s *simplifier) newUnreachable(term *ir.Value, name string) *ir.Block {
	b := s.f.NewUnplacedBlock(name)
	b.MoveAfter(term.Block())
	ir.AtEnd(b).Unreachable()
	s.Visit(b)
	return b
}

// leadsToUndefined reports whether the rest of v's block has undefined behavior if v is the given
// constant.
func leadsToUndefined(v, constant *ir.Value) bool {
	if !constant.IsConstant() || !constant.IsZero() && !constant.IsUndefOrPoison() {
		return false
	}
	type derived struct {
		value *ir.Value
		moved bool // an offset may have made it another address
	}
	var room [maxUndefinedUses + 1]derived
	work, budget := append(room[:0], derived{value: v}), maxUndefinedUses
	for i := 0; i < len(work); i++ {
		for use := work[i].value.FirstUse(); use != nil && budget > 0; use, budget = use.Next(), budget-1 {
			user := use.User()
			if user.Block() != v.Block() || user.Op() == ir.OpPhi {
				continue
			}
			if gep, ok := user.AsGEP(); ok && use.Index() == 0 && gep.Type().IsPointer() {
				stays := gep.HasAllZeroIndices() || gep.HasFlags(ir.InBounds) && !v.Function().NullIsValid(gep.Type().AddrSpace())
				work = append(work, derived{user, work[i].moved || !stays})
			} else if forbids(use, constant, work[i].moved) && runsInto(v, user) {
				return true
			}
		}
	}
	return false
}

// forbids reports whether an instruction is undefined if an operand is the zero or undef constant, or
// is at an offset from it.
func forbids(use *ir.Use, constant *ir.Value, moved bool) bool {
	user, i := use.User(), use.Index()
	if access, ok := user.AsAccess(); ok {
		return access.PointerUse() == use && !user.IsVolatile() && !user.Function().NullIsValid(constant.Type().AddrSpace())
	}
	switch {
	case user.Op().IsDivRem():
		return i == 1
	case user.Intrinsic() == intrinsic.Assume:
		return i == 0
	case moved || user.Op() != ir.OpRet && !user.Op().IsCall():
		return false
	case constant.IsUndefOrPoison():
		return values.ForbidsUndef(user, i)
	case !constant.Type().IsPointer() || user.Function().NullIsValid(constant.Type().AddrSpace()):
		return false
	case user.Op().IsCall() && use.IsCallee():
		return true
	case user.Op() == ir.OpRet:
		result := user.Function().Attrs().Result()
		return result.Has(ir.AttrNonNull) && result.Has(ir.AttrNoUndef)
	}
	return values.RequiresNonNull(use)
}

// runsInto reports whether control that passes one instruction soon reaches a later one of its block.
func runsInto(from, to *ir.Value) bool {
	for v, budget := from.Next(), maxUndefinedDistance; v != to; v, budget = v.Next(), budget-1 {
		if v == nil || budget == 0 || !v.AlwaysContinues() {
			return false
		}
	}
	return true
}
