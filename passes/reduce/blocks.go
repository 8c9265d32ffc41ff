package reduce

import (
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
	"github.com/ir-opt/iropt/passes/internal/local"
)

// cutEdges calls cut and erases the blocks that it cuts off from the entry. Those that were
// unreachable before stay, as they may be just what a pass fails on.
func cutEdges(f *ir.Function, cut func()) {
	var before, after cfg.Order
	before.Compute(f)
	cut()
	after.Compute(f)
	lost := func(b *ir.Block) bool { return before.Contains(b) && !after.Contains(b) }
	eraseBlocks(f, lost)
}

// eraseBlocks makes the branches to the doomed blocks take another of their edges, or else return.
func eraseBlocks(f *ir.Function, doomed func(*ir.Block) bool) {
	var dead []*ir.Block
	for b := range f.Blocks() {
		if doomed(b) {
			dead = append(dead, b)
		} else if slices.ContainsFunc(slices.Collect(b.Succs()), doomed) {
			avoid(b, doomed)
		}
	}
	for _, b := range dead {
		for v := range b.Instrs() {
			if v.HasUses() {
				v.ReplaceAllUsesWith(zero(v.Type()))
			}
		}
	}
	local.EraseBlocks(dead...)
	for b := range f.Blocks() {
		if len(dead) > 0 && !b.HasPreds() {
			local.FoldSingleEntryPhis(b)
		}
	}
}

func avoid(b *ir.Block, doomed func(*ir.Block) bool) {
	if b.Terminator().Op() == ir.OpInvoke {
		invoke, _ := b.Terminator().AsCall()
		local.InvokeToCall(invoke)
	}
	term := b.Terminator()
	if term.HasUses() {
		term.ReplaceAllUsesWith(zero(term.Type()))
	}
	if s, ok := term.AsSwitch(); ok && !doomed(s.Default()) {
		local.RemoveCases(s, func(_ *ir.Value, target *ir.Block) bool { return doomed(target) })
		return
	}
	for succ := range b.Succs() {
		if !doomed(succ) && succ.Pad() == nil {
			local.ReplaceWithBranch(term, succ)
			return
		}
	}
	local.RemovePhiEntriesOfEdges(b, slices.Collect(b.Succs()))
	returnInstead(term, b.Function().Signature().Result())
}

// returnInstead replaces a terminator by a return of zero.
func returnInstead(term *ir.Value, result *ir.Type) {
	if result.IsVoid() {
		ir.Before(term).RetVoid()
	} else {
		ir.Before(term).Ret(zero(result))
	}
	term.Erase()
}

func removeBlocks(f *ir.Function, pick picker) {
	var doomed ir.BlockMap[bool]
	for b := range f.Blocks() {
		doomed.Set(b, !b.IsEntry() && pick())
	}
	cutEdges(f, func() { eraseBlocks(f, doomed.Get) })
}

func removeUnwindEdges(f *ir.Function, pick picker) {
	cutEdges(f, func() {
		for b := range f.Blocks() {
			if b.Terminator().UnwindDest() != nil && pick() {
				local.RemoveUnwindEdge(b)
			}
		}
	})
}

// keepSuccessor returns the edit that makes branches always take one of their edges.
func keepSuccessor(edge func(*ir.Block) int) func(*ir.Function, picker) {
	return func(f *ir.Function, pick picker) {
		cutEdges(f, func() {
			for b := range f.Blocks() {
				term := b.Terminator()
				if op := term.Op(); (op == ir.OpCondBr || op == ir.OpSwitch || op == ir.OpIndirectBr) && b.NumSuccs() > 0 && pick() {
					local.ReplaceWithBranch(term, b.Succ(edge(b)))
				}
			}
		})
	}
}

func removeCases(f *ir.Function, pick picker) {
	cutEdges(f, func() {
		for b := range f.Blocks() {
			if s, ok := b.Terminator().AsSwitch(); ok {
				local.RemoveCases(s, func(*ir.Value, *ir.Block) bool { return pick() })
			}
		}
	})
}

func mergeBlocks(f *ir.Function, pick picker) {
	follows := func(b *ir.Block) bool { return b.UniquePred() != nil && b.UniquePred().UniqueSucc() == b }
	for _, b := range picked(f.Blocks(), pick, follows) {
		local.MergeIntoPredecessor(b, nil)
	}
}

// bypassBlocks removes blocks that do nothing but jump.
func bypassBlocks(f *ir.Function, pick picker) {
	onlyJumps := func(b *ir.Block) bool { return !b.IsEntry() && b.First().Op() == ir.OpBr }
	for _, b := range picked(f.Blocks(), pick, onlyJumps) {
		target, preds := b.Succ(0), slices.Collect(b.Preds())
		if target == b {
			continue
		}
		for _, pred := range preds {
			for phi := range target.Phis() {
				from := b
				if phi.IndexOf(pred) >= 0 { // edges from one block must agree
					from = pred
				}
				phi.AddIncoming(phi.ValueFor(from), pred)
			}
			pred.Terminator().ReplaceSucc(b, target)
		}
		local.EraseBlocks(b)
	}
}
