package simplifycfg

// Exception handlers that do nothing, or the same as another.

import (
	"slices"

	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
	"github.com/ir-opt/iropt/passes/internal/reroute"
)

// maxSiblings bounds the search for a landing pad or an invoke that is like another.
const maxSiblings = 64

// cleansNothing reports whether an instruction is followed in its block only by what unwinding implies.
func cleansNothing(after *ir.Value) bool {
	v := after.Next()
	for v.Intrinsic() == intrinsic.LifetimeEnd {
		v = v.Next()
	}
	return v.IsTerminator()
}

// removeEmptyLandingPads makes calls of the invokes whose exceptions go straight to a resume.
func (s *simplifier) removeEmptyLandingPads(resume *ir.Value) bool {
	b, exception := resume.Block(), resume.Operand(0)
	if exception.Block() != b {
		return false
	}
	if exception.Op() == ir.OpLandingPad {
		return cleansNothing(exception) && s.stopUnwindingTo(b)
	}
	phi, ok := exception.AsPhi()
	if !ok || b.Pad() != nil || !cleansNothing(b.FirstNonPhi().Prev()) {
		return false
	}
	changed := false
	for pad, pred := range phi.Incoming() {
		if pad.Op() == ir.OpLandingPad && pad.Block() == pred && pred.Last().Op() == ir.OpBr && cleansNothing(pad) {
			changed = s.stopUnwindingTo(pred) || changed
		}
	}
	return changed
}

// stopUnwindingTo makes what unwinds to b unwind to the caller.
func (s *simplifier) stopUnwindingTo(b *ir.Block) bool {
	preds := s.DistinctPreds(nil, b)
	for _, pred := range preds {
		s.RemoveUnwindEdge(pred)
	}
	s.c.Count("unwind edges to empty cleanups removed", len(preds))
	return len(preds) > 0
}

// mergeLandingPad sends the invokes of a block that has only a landing pad to an equal block.
func (s *simplifier) mergeLandingPad(pad *ir.Value) bool {
	b := pad.Block()
	succ := b.Succ(0)
	if b.HasPhis() || succ.HasPhis() || pad.HasUses() {
		return false
	}
	budget := maxSiblings
	for other := range succ.Preds() {
		if budget--; budget == 0 {
			break
		}
		if other != b && other.Len() == 2 && other.Last().Op() == ir.OpBr && other.First().Identical(pad) {
			other.Last().EraseRecords()
			for _, pred := range s.DistinctPreds(nil, b) {
				s.Redirect(pred.Last(), 1, other, nil)
			}
			return s.did("landing pads merged")
		}
	}
	return false
}

// mergeCleanups joins a cleanup funclet with the one that only it unwinds to.
func (s *simplifier) mergeCleanups(ret *ir.Value) bool {
	next := ret.UnwindDest()
	if next == nil || next.SinglePred() != ret.Block() || next.First().Op() != ir.OpCleanupPad {
		return false
	}
	pad, nextPad := ret.Operand(0), next.First()
	if pad == nextPad || pad.Op() != ir.OpCleanupPad || pad.Operand(0) != nextPad.Operand(0) {
		return false
	}
	nextPad.ReplaceAndErase(pad)
	s.JumpTo(ret, next)
	return s.did("cleanups merged")
}

// removeEmptyCleanup removes a cleanup funclet that does nothing.
func (s *simplifier) removeEmptyCleanup(ret *ir.Value) bool {
	b, pad := ret.Block(), ret.Operand(0)
	if pad.Block() != b || !pad.HasOneUse() || !cleansNothing(pad) {
		return false
	}
	if ret.UnwindDest() == nil {
		return s.stopUnwindingTo(b)
	}
	return s.Bypass(b) && s.did("empty cleanups removed")
}

// mergeInvokes makes one invoke of several that unwind to b, call one function and go on alike.
func (s *simplifier) mergeInvokes(b *ir.Block) bool {
	if b.FirstNonPhi().Op() != ir.OpLandingPad || b.Label().HasAtLeastUses(maxSiblings) {
		return false
	}
	preds := s.DistinctPreds(nil, b)
	for i, pred := range preds {
		first := ir.Call{Value: pred.Last()}
		if !canMerge(first.Value) {
			continue
		}
		group, attrs := []*ir.Value{first.Value}, first.Attrs()
		for _, other := range preds[i+1:] {
			if invoke := other.Last(); s.areAlikeInvokes(first.Value, invoke) {
				if both, ok := attrs.Intersect(s.f.Module(), ir.Call{Value: invoke}.Attrs()); ok {
					group, attrs = append(group, invoke), both
				}
			}
		}
		if len(group) > 1 {
			s.joinInvokes(group)
			return s.did("invokes merged")
		}
	}
	return false
}

func (s *simplifier) areAlikeInvokes(a, b *ir.Value) bool {
	normal := a.Succ(0)
	switch {
	case normal == b.Succ(0):
		if !s.phisAgree(normal, a, b) {
			return false
		}
	case normal.Len() > 1 || b.Succ(0).Len() > 1 || !reroute.IsUnreachable(normal) || !reroute.IsUnreachable(b.Succ(0)):
		return false
	}
	if !a.SameOperation(b, ir.AnyCallAttrs) || !canMerge(b) || !s.phisAgree(a.Succ(1), a, b) {
		return false
	}
	for i, operand := range a.Operands() {
		if operand != b.Operand(i) && operand.Op() != ir.OpBlock && !(canVary(a, i) && canVary(b, i)) {
			return false
		}
	}
	return true
}

// phisAgree reports whether each phi of b gets the same from two terminators, or their own results.
func (s *simplifier) phisAgree(b *ir.Block, first, second *ir.Value) bool {
	for phi := range b.Phis() {
		x, y := s.Incoming(phi, first.Block()), s.Incoming(phi, second.Block())
		if x != y && (x != first || y != second) {
			return false
		}
	}
	return true
}

func (s *simplifier) joinInvokes(group []*ir.Value) {
	first := group[0]
	home := first.Block()
	shared := home.SplitBefore(first, home.Name()+".invoke")
	sources := []*ir.Block{home}
	for _, invoke := range group[1:] {
		sources = append(sources, invoke.Block())
	}
	for i, operand := range first.Operands() {
		if operand.Op() != ir.OpBlock && slices.ContainsFunc(group, func(v *ir.Value) bool { return v.Operand(i) != operand }) {
			phi := shared.NewPhi(operand.Type(), len(group))
			for j, invoke := range group {
				phi.AddIncoming(invoke.Operand(i), sources[j])
			}
			first.SetOperand(i, phi.Value)
		}
	}
	for _, invoke := range group[1:] {
		local.Merge(first, invoke, local.Moves)
		invoke.ReplaceAllUsesWith(first)
		for succ := range invoke.Block().Succs() {
			s.EdgeRemoved(invoke.Block(), succ)
		}
		ir.Before(invoke).Br(shared).TakeRecords(invoke)
		invoke.Erase()
	}
	s.Changed(shared)
}
