package local

import (
	"math"

	"github.com/ir-opt/iropt/ir"
)

// FoldTerminator makes b's terminator an unconditional branch if it can go only one way, or
// unreachable if it can go none, and reports whether it did. The condition is left, and may be dead.
func FoldTerminator(b *ir.Block) bool {
	term := b.Terminator()
	if op := term.Op(); op != ir.OpCondBr && op != ir.OpSwitch && op != ir.OpIndirectBr {
		return false
	}
	target := KnownSuccessor(term)
	switch {
	case target == nil:
		return false
	case term.Op() == ir.OpIndirectBr && EdgesBetween(b, target) == 0:
		ChangeToUnreachable(term)
	default:
		ReplaceWithBranch(term, target)
	}
	return true
}

// KnownSuccessor returns where a branch, switch or indirectbr goes by its constant condition, or
// because it has one target. Otherwise it returns nil.
func KnownSuccessor(term *ir.Value) *ir.Block {
	switch term.Op() {
	case ir.OpBr:
	case ir.OpCondBr, ir.OpSwitch:
		if target := SuccessorFor(term, term.Operand(0)); target != nil {
			return target
		}
	case ir.OpIndirectBr:
		if f, target, ok := term.Operand(0).StripCasts().AsBlockAddress(); ok && f == term.Function() {
			return target
		}
	default:
		return nil
	}
	return term.Block().UniqueSucc()
}

// SuccessorFor returns where a conditional branch or switch goes for a condition, or nil if that is nil
// or no integer constant.
func SuccessorFor(term, condition *ir.Value) *ir.Block {
	switch {
	case condition == nil || condition.Op() != ir.OpConstInt:
		return nil
	case term.Op() == ir.OpSwitch:
		return ir.Switch{Value: term}.Target(condition)
	}
	return Taken(term, condition.IsOne())
}

// Taken returns the block that a conditional branch goes to if its condition has the given truth.
func Taken(br *ir.Value, truth bool) *ir.Block {
	if truth {
		return br.Succ(0)
	}
	return br.Succ(1)
}

// EdgesBetween counts the edges from one block to another, in time proportional to all that leave the first.
func EdgesBetween(from, to *ir.Block) (n int) {
	for succ := range from.Succs() {
		if succ == to {
			n++
		}
	}
	return n
}

// ReplaceWithBranch replaces a terminator without uses by a branch to one of its successors, removes
// the phi entries of the other edges, and returns the branch.
func ReplaceWithBranch(term *ir.Value, target *ir.Block) *ir.Value {
	removeEdges(term.Block(), target)
	branch := ir.Before(term).Br(target)
	branch.CopyMetadata(term, ir.MDLoop, ir.MDAnnotation)
	branch.TakeRecords(term)
	term.Erase()
	return branch
}

// removeEdges removes the phi entries for the edges out of b, but for one edge to keep, which may be nil.
func removeEdges(b, keep *ir.Block) {
	targets := make([]*ir.Block, 0, 8)
	for succ := range b.Succs() {
		if succ == keep {
			keep = nil
		} else if succ.HasPhis() {
			targets = append(targets, succ)
		}
	}
	RemovePhiEntriesOfEdges(b, targets)
}

// RemoveCases removes the cases of a switch that isDead picks, with their phi entries, and returns how many.
func RemoveCases(sw ir.Switch, isDead func(value *ir.Value, target *ir.Block) bool) (removed int) {
	var targets []*ir.Block
	sw.RemoveCasesIf(func(value *ir.Value, target *ir.Block) bool {
		if !isDead(value, target) {
			return false
		}
		targets = append(targets, target)
		return true
	})
	RemovePhiEntriesOfEdges(sw.Block(), targets)
	return len(targets)
}

// RemovePhiEntriesOfEdges removes the phi entries for an edge from b to each of targets, which it reorders.
func RemovePhiEntriesOfEdges(b *ir.Block, targets []*ir.Block) {
	targets = sortedByID(targets)
	for len(targets) > 0 {
		n := 1
		for n < len(targets) && targets[n] == targets[0] {
			n++
		}
		RemovePhiEntries(targets[0], b, n)
		targets = targets[n:]
	}
}

// RemovePhiEntries removes from each phi of b the entries for n of the edges from pred, in one sweep.
// A phi may be left with one entry or none.
func RemovePhiEntries(b, pred *ir.Block, n int) {
	if n == 1 {
		b.RemovePhiEntry(pred)
		return
	}
	for phi := range b.Phis() {
		left := n
		phi.RemoveIncomingIf(func(_ *ir.Value, from *ir.Block) bool {
			if from == pred {
				left--
			}
			return from == pred && left >= 0
		})
	}
}

// ChangeToUnreachable replaces at, which is no phi or pad, and the rest of its block by unreachable,
// and returns how many instructions it erased. What used them gets poison.
func ChangeToUnreachable(at *ir.Value) (erased int) {
	b := at.Block()
	removeEdges(b, nil)
	end := ir.Before(at).Unreachable()
	end.TakeRecords(at)
	for v := end.Next(); v != nil; v = end.Next() {
		if v.HasResult() {
			v.ReplaceAllUsesWith(ir.Poison(v.Type()))
		}
		v.EraseRecords()
		v.Erase()
		erased++
	}
	return erased
}

// InvokeToCall replaces an invoke by a call and a branch to its normal successor, and returns the call.
func InvokeToCall(invoke ir.Call) ir.Call {
	spec := invoke.Spec()
	spec.Op, spec.Targets = ir.OpCall, nil
	call := invoke.Rebuild(spec)
	call.SetMetadata(ir.MDLoop, nil)
	if w, ok := call.BranchWeights(); ok {
		call.SetBranchWeights(ir.BranchWeights{Weights: []uint64{min(w.Total(), math.MaxUint32)}})
	}
	invoke.ReplaceAllUsesWith(call.Value)
	ReplaceWithBranch(invoke.Value, invoke.Succ(0))
	return call
}

// CallToInvoke splits the block after a call, which becomes an invoke that unwinds to unwind, and
// returns the invoke. The phis of unwind are the caller's to give an entry.
func CallToInvoke(call ir.Call, unwind *ir.Block) ir.Call {
	b := call.Block()
	normal := b.SplitBefore(call.Next(), call.Name()+".noexc")
	b.Terminator().Erase()
	spec := call.Spec()
	spec.Op, spec.Targets, spec.Tail = ir.OpInvoke, []*ir.Block{normal, unwind}, 0
	invoke := call.Rebuild(spec)
	call.ReplaceAndErase(invoke.Value)
	return invoke
}

// RemoveUnwindEdge makes the invoke, cleanupret or catchswitch that ends b unwind to the caller, and
// returns the instruction that now does its job.
func RemoveUnwindEdge(b *ir.Block) *ir.Value {
	term := b.Terminator()
	if invoke, ok := term.AsCall(); ok {
		return InvokeToCall(invoke).Value
	}
	term.UnwindDest().RemovePhiEntry(b)
	if term.Op() == ir.OpCatchSwitch {
		term.RemoveOperand(1)
		term.SetMark(ir.MarkHasUnwind, false)
		return term
	}
	made := ir.Before(term).CleanupRet(term.Operand(0), nil)
	made.TakeRecords(term)
	term.Erase()
	return made
}
