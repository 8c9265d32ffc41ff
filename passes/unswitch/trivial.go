package unswitch

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/ir/intrinsic"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// maxMoves bounds the exits that one round takes from a loop, each of which costs a walk over it.
const maxMoves = 16

// moveExits follows l from its header for as long as the way is certain and nothing has an effect.
// An invariant branch out of the loop that it meets is taken in the first iteration or never.
func (u *unswitcher) moveExits(l *cfg.Loop) bool {
	b, moves := l.Header(), 0
	u.declarations = u.declarations[:0]
	for range l.Blocks() {
		if !u.canBypass(b) {
			break
		}
		for moves < maxMoves && (u.moveBranch(l, b) || u.moveCases(l, b)) {
			u.c.Count("exits moved before loops", 1)
			moves++
		}
		if b = local.KnownSuccessor(b.Terminator()); b == nil || b == l.Header() || u.Loops.Of(b) != l {
			break
		}
	}
	return moves > 0
}

// canBypass reports whether b has no effect, and notes the scopes that it declares. A token counts as an
// effect, since it may leave a loop without a phi.
func (u *unswitcher) canBypass(b *ir.Block) bool {
	for v := range b.Instrs() {
		switch id := v.Intrinsic(); {
		case id == intrinsic.ExperimentalNoaliasScopeDecl:
			u.declarations = append(u.declarations, v)
		case v.IsConvergent() || v.Type().IsTokenLike() || v.HasSideEffects() && id != intrinsic.Assume:
			return false
		}
	}
	return true
}

// isTrivialExit reports whether the edge from b to exit leaves l with nothing that l has computed.
func isTrivialExit(l *cfg.Loop, b, exit *ir.Block) bool {
	if l.Contains(exit) {
		return false
	}
	for phi := range exit.Phis() {
		if l.Defines(phi.ValueFor(b)) {
			return false
		}
	}
	return true
}

func (u *unswitcher) moveBranch(l *cfg.Loop, b *ir.Block) bool {
	branch := b.Terminator()
	if branch.Op() != ir.OpCondBr {
		return false
	}
	leaves, exit := true, b.Succ(0)
	if l.Contains(exit) {
		leaves, exit = false, b.Succ(1)
	}
	cond := decider(l, branch.Operand(0), leaves, 0)
	if cond == nil || !isTrivialExit(l, b, exit) {
		return false
	}
	guard := branch.Clone()
	if cond != branch.Operand(0) {
		guard.SetOperand(0, u.frozen(cond, l.Preheader()))
		guard.SetMetadata(ir.MDProf, nil)
	}
	u.placeGuard(l, b, guard, func(succ *ir.Block) bool { return succ == exit })
	u.assume(l, cond, !leaves)
	return true
}

func (u *unswitcher) moveCases(l *cfg.Loop, b *ir.Block) bool {
	s, ok := b.Terminator().AsSwitch()
	if !ok || s.Condition().IsConstant() || l.Defines(s.Condition()) || s.NumCases() > maxCases {
		return false
	}
	var exits []*ir.Block
	for succ := range b.Succs() {
		if !slices.Contains(exits, succ) && succ.FirstNonPhi().Op() != ir.OpUnreachable && isTrivialExit(l, b, succ) {
			exits = append(exits, succ)
		}
	}
	if exits == nil {
		return false
	}
	moves := func(succ *ir.Block) bool { return slices.Contains(exits, succ) }
	u.placeGuard(l, b, s.Clone(), moves)
	for succ := range b.Succs() {
		if moves(succ) {
			succ.RemovePhiEntry(b)
		}
	}
	s.RemoveCasesIf(func(_ *ir.Value, target *ir.Block) bool { return moves(target) })
	if moves(s.Default()) { // any case will do, since the default is no longer taken
		_, target := s.Case(0)
		s.SetSucc(0, target)
		target.CopyPhiEntry(b, b)
		s.SetMetadata(ir.MDProf, nil)
	}
	return true
}

// maxCases bounds the switches that are copied.
const maxCases = 256

// placeGuard puts a copy of b's terminator before l. Its edges that moves does not pick enter the loop.
func (u *unswitcher) placeGuard(l *cfg.Loop, b *ir.Block, guard *ir.Value, moves func(*ir.Block) bool) {
	before := l.Preheader()
	preheader := u.SplitBlock(before.Terminator(), before.Name()+".split")
	before.Terminator().Erase()
	for _, v := range u.declarations { // the exit may mention their scopes
		before.Append(v.Clone())
	}
	u.declarations = u.declarations[:0]
	before.Append(guard).SetMetadata(ir.MDLoop, nil)
	for i := range guard.NumSuccs() {
		if succ := guard.Succ(i); moves(succ) {
			succ.CopyPhiEntry(before, b)
		} else {
			guard.SetSucc(i, preheader)
		}
	}
	u.dominated = u.AppendDominated(u.dominated[:0], l, l.Blocks()...)
	u.RaiseDominators(u.dominated)
}
