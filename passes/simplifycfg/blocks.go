package simplifycfg

// Rewrites of whole blocks that do not depend on a condition.

import (
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/debuginfo"
	"github.com/ir-opt/iropt/ir/intrinsic"
)

// mergeExits makes all rets, or all resumes, one. Their operands then meet in a phi, which the other
// rewrites can turn into a select or a table.
func (s *simplifier) mergeExits(op ir.Opcode) bool {
	if op == ir.OpResume && s.f.Personality == nil {
		return false
	}
	exits := s.pending[:0]
	for b := range s.f.Blocks() {
		if term := b.Last(); term.Op() == op && isMovableExit(term) {
			exits = append(exits, b)
		}
	}
	if s.pending = exits; len(exits) < 2 {
		return false
	}
	common := s.f.NewUnplacedBlock("common." + op.String())
	common.MoveBefore(exits[0])
	exit := common.Append(exits[0].Last().Clone())
	exit.KeepMetadata()
	var phi ir.Phi
	if exit.NumOperands() > 0 {
		phi = common.NewPhi(exit.Operand(0).Type(), len(exits))
		exit.SetOperand(0, phi.SetName(common.Name()+".op"))
	}
	for _, b := range exits {
		term := b.Last()
		if phi.Value != nil {
			phi.AddIncoming(term.Operand(0), b)
		}
		debuginfo.MergeInto(exit, term)
		ir.Before(term).Br(common).TakeRecords(term)
		term.Erase()
	}
	return s.did("exits merged")
}

// isMovableExit reports whether a ret or resume need not directly follow what comes before it.
func isMovableExit(term *ir.Value) bool {
	if term.NumOperands() > 0 && !term.CanBeVariable(0) {
		return false
	}
	before := term.Prev()
	if before != nil && before.Op() == ir.OpBitCast {
		before = before.Prev()
	}
	return before == nil || !before.IsMustTail() && before.Intrinsic() != intrinsic.ExperimentalDeoptimize
}

// simplifyIndirectBranch drops the targets that repeat or have no address, and makes a direct branch
// of what has one target or picks between two.
func (s *simplifier) simplifyIndirectBranch(br *ir.Value) bool {
	var targets []*ir.Block
	s.counts.Reset()
	for succ := range br.Block().Succs() {
		if succ.IsAddressTaken() && s.counts.Get(succ) == 0 {
			s.counts.Set(succ, 1)
			targets = append(targets, succ)
		}
	}
	address := br.Operand(0)
	switch {
	case len(targets) == 0:
		s.JumpTo(br, nil)
	case len(targets) == 1:
		s.JumpTo(br, targets[0])
	case len(targets) < br.NumSuccs():
		s.SetTerminator(br, ir.Before(br).IndirectBr(address, targets...), nil)
	case address.Op() == ir.OpSelect && address.Operand(1).Op() == ir.OpBlockAddress && address.Operand(2).Op() == ir.OpBlockAddress:
		s.branchOnSelect(br, address, s.addressed(address.Operand(1)), s.addressed(address.Operand(2)))
	default:
		return false
	}
	return s.did("indirect branches simplified")
}

// addressed returns the block at an address if it is counted as a target, and otherwise nil.
func (s *simplifier) addressed(address *ir.Value) *ir.Block {
	if f, b, _ := address.AsBlockAddress(); f == s.f && s.counts.Get(b) > 0 {
		return b
	}
	return nil
}

// branchOnSelect replaces a terminator by a branch on the condition of the select that decides it.
// A nil target is one that cannot be taken.
func (s *simplifier) branchOnSelect(term, choice *ir.Value, ifTrue, ifFalse *ir.Block) {
	switch {
	case ifTrue == nil:
		s.JumpTo(term, ifFalse)
	case ifFalse == nil || ifTrue == ifFalse:
		s.JumpTo(term, ifTrue)
	default:
		br := ir.Before(term).CondBr(choice.Operand(0), ifTrue, ifFalse)
		br.CopyMetadata(choice, ir.MDProf, ir.MDUnpredictable)
		s.SetTerminator(term, br, nil)
	}
}
