package sroa

import (
	"slices"

	"github.com/ir-opt/iropt/analysis/values"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/pipeline"
)

// speculate moves accesses through phis and selects into their arms, if those are all that keeps the
// alloca at hand, which is the one partition p, in memory.
func (s *splitter) speculate(p *partition) {
	var choices []*ir.Value
	for _, sl := range p.slices {
		switch user := sl.user; {
		case user.Op() == ir.OpPhi && canSpeculatePhi(ir.Phi{Value: user}), user.Op() == ir.OpSelect && s.canSpeculateSelect(user):
			choices = append(choices, user)
		case user.Op() == ir.OpPhi || user.Op() == ir.OpSelect || user.IsVolatile() || user.Op() == ir.OpCall && !sl.splittable:
			return
		}
	}
	for _, choice := range choices {
		if choice.Block() == nil {
			continue
		}
		for _, arm := range choice.Operands() {
			s.revisit(arm)
		}
		if phi, ok := choice.AsPhi(); ok {
			s.speculatePhi(phi)
		} else {
			s.speculateSelect(choice)
		}
		choice.Erase()
		s.change |= pipeline.ChangedInstructions
		s.c.Count("phis and selects of pointers removed", 1)
	}
}

// canLoadEarly reports whether a load would be harmless with another pointer, before the instruction at.
func canLoadEarly(load, pointer, at *ir.Value) bool {
	return !load.Function().IsSanitized() && values.At(nil, at).IsSafeToLoad(pointer, load.Type(), load.Align())
}

// canSpeculatePhi reports whether phi is only loaded from, as one type and before anything is written,
// and each predecessor can do that load instead.
func canSpeculatePhi(phi ir.Phi) bool {
	first, left := phi.FirstUse().User(), phi.NumUses()
	for v, budget := phi.Next(), 128; left > 0; v, budget = v.Next(), budget-1 {
		switch {
		case v == nil || budget == 0 || v.MayWrite() || !v.AlwaysContinues():
			return false
		case v.Op() == ir.OpLoad && v.Operand(0) == phi.Value:
			if left--; v.Type() != first.Type() || v.IsAtomic() {
				return false
			}
		}
	}
	for pointer, pred := range phi.Incoming() {
		term := pred.Terminator()
		if term.Op() != ir.OpBr && (term.Op() != ir.OpCondBr && term.Op() != ir.OpSwitch || !canLoadEarly(first, pointer, term)) || pointer == phi.Value {
			return false
		}
	}
	return true
}

func (s *splitter) speculatePhi(phi ir.Phi) {
	loads := slices.Collect(phi.Users())
	first := loads[0]
	merged := phi.Block().NewPhi(first.Type(), phi.NumIncoming())
	merged.SetName(phi.Name() + ".sroa.speculated")
	loadIn := map[*ir.Block]*ir.Value{}
	for pointer, pred := range phi.Incoming() {
		if loadIn[pred] == nil {
			s.builder.MoveBefore(pred.Terminator())
			loadIn[pred] = s.builder.Load(first.Type(), pointer).SetAlign(first.Align()).SetName(phi.Name() + ".sroa.speculate.load")
		}
		merged.AddIncoming(loadIn[pred], pred)
	}
	for _, load := range loads {
		load.ReplaceAndErase(merged.Value)
	}
}

func canLoadBothArms(access, sel *ir.Value) bool {
	return access.Op() == ir.OpLoad && canLoadEarly(access, sel.Operand(1), access) && canLoadEarly(access, sel.Operand(2), access)
}

// mayBranchAt reports whether the block may be split at an access. Static allocas must stay in the entry.
func (s *splitter) mayBranchAt(access *ir.Value) bool {
	for v := access; v != nil && v.Block().IsEntry(); v = v.Next() {
		if v.Op() == ir.OpAlloca {
			return false
		}
	}
	return cfgMode.Get(s.c) == "modify-cfg"
}

func (s *splitter) canSpeculateSelect(sel *ir.Value) bool {
	for access := range sel.Users() {
		if !(ir.Access{Value: access}).IsSimple() || !canLoadBothArms(access, sel) && !s.mayBranchAt(access) {
			return false
		}
	}
	return true
}

func (s *splitter) speculateSelect(sel *ir.Value) {
	for _, access := range slices.Collect(sel.Users()) {
		var arms [2]*ir.Value
		for i := range arms {
			arms[i] = access.Clone()
			ir.Access{Value: arms[i]}.PointerUse().Set(sel.Operand(1 + i))
		}
		if !canLoadBothArms(access, sel) {
			s.branchTo(arms, access, sel)
			continue
		}
		for _, load := range arms {
			load.DropUndefinedBehavior()
			load.InsertBefore(access)
		}
		s.builder.MoveBefore(access)
		chosen := s.builder.Select(sel.Operand(0), arms[0], arms[1]).SetName(access.Name() + ".sroa.speculated")
		chosen.CopyMetadata(sel, ir.MDProf, ir.MDUnpredictable)
		access.ReplaceAndErase(chosen)
	}
}

// branchTo replaces an access through a select by a branch to a block for each of its two arms.
func (s *splitter) branchTo(arms [2]*ir.Value, access, sel *ir.Value) {
	b, head := &s.builder, access.Block()
	tail := head.SplitBefore(access, head.Name()+".cont")
	for i, suffix := range [...]string{".then", ".else"} {
		block := head.Function().NewUnplacedBlock(head.Name() + suffix)
		block.MoveBefore(tail)
		block.Append(arms[i])
		b.MoveToEnd(block)
		b.Loc = access.Loc()
		b.Br(tail)
	}
	head.Terminator().Erase()
	b.MoveToEnd(head)
	condition := sel.Operand(0)
	if !(values.Query{}).NeverUndef(condition) {
		// A select on undef picks an arm, but a branch on it is undefined behavior.
		condition = b.Freeze(condition)
	}
	b.CondBr(condition, arms[0].Block(), arms[1].Block()).CopyMetadata(sel, ir.MDProf, ir.MDUnpredictable)
	if access.HasResult() {
		merged := tail.NewPhi(access.Type(), 2)
		for _, load := range arms {
			merged.AddIncoming(load, load.Block())
		}
		access.ReplaceAllUsesWith(merged.SetName(access.Name()))
	}
	access.Erase()
	s.change = pipeline.ChangedCFG
	s.c.Invalidate(pipeline.ChangedCFG)
}
