package local

import (
	"cmp"
	"slices"

	"github.com/ir-opt/iropt/cfg"
	"github.com/ir-opt/iropt/ir"
)

// RemoveUnreachableBlocks erases the blocks of f that reachable refuses, and returns how many. That is
// [cfg.Order.Contains] or [cfg.Tree.IsReachable] of a current analysis, which stays true.
func RemoveUnreachableBlocks(f *ir.Function, reachable func(*ir.Block) bool) int {
	var dead []*ir.Block
	for b := range f.Blocks() {
		if !reachable(b) {
			dead = append(dead, b)
		}
	}
	EraseBlocks(dead...)
	return len(dead)
}

// EraseBlocks erases blocks that only each other branch to, and their entries in the phis of others,
// each of which is swept once. A phi may be left with one entry.
func EraseBlocks(dead ...*ir.Block) {
	if len(dead) == 1 {
		removeEdges(dead[0], nil)
		ir.EraseBlocks(dead...)
		return
	}
	var targets []*ir.Block
	for _, b := range dead {
		for succ := range b.Succs() {
			if succ.HasPhis() {
				targets = append(targets, succ)
			}
		}
	}
	ir.EraseBlocks(dead...)
	for _, b := range slices.Compact(sortedByID(targets)) {
		for phi := range b.Phis() {
			phi.RemoveIncomingIf(func(_ *ir.Value, pred *ir.Block) bool { return pred.Function() == nil })
		}
	}
}

func sortedByID(blocks []*ir.Block) []*ir.Block {
	slices.SortFunc(blocks, func(a, b *ir.Block) int { return cmp.Compare(a.ID(), b.ID()) })
	return blocks
}

// MergeIntoPredecessor appends b to the one block that branches to it and nowhere else, erases b, and
// reports whether it could. It takes time in proportion to b, so a chain is best merged from its
// head. It updates the analyses of e, which may be nil.
func MergeIntoPredecessor(b *ir.Block, e *cfg.Editor) bool {
	pred := b.UniquePred()
	if pred == nil || pred == b || b.IsAddressTaken() || pred.UniqueSucc() != b {
		return false
	}
	term := pred.Terminator()
	if op := term.Op(); op != ir.OpBr && op != ir.OpCondBr && op != ir.OpSwitch {
		return false
	}
	FoldSingleEntryPhis(b)
	term.Erase()
	pred.Splice(nil, b.First(), nil)
	succs := make([]*ir.Block, 0, 8)
	for succ := range pred.Succs() {
		if succ.HasPhis() {
			succs = append(succs, succ)
		}
	}
	for _, succ := range slices.Compact(sortedByID(succs)) {
		succ.ReplacePhiBlock(b, pred)
	}
	if pred.Name() == "" {
		pred.SetName(b.Name())
	}
	if e != nil && e.Dom != nil {
		e.Dom.RemoveBlock(b)
	}
	if e != nil && e.Loops != nil {
		e.Loops.SetLoop(b, nil)
	}
	ir.EraseBlocks(b)
	return true
}
